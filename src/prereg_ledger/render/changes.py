"""Edits to a plan, word by word, and how they are fitted into a document without losing a number."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from prereg_ledger.report.evidence import Edit
from prereg_ledger.text.diffs import Span, word_diff
from prereg_ledger.text.lines import plain, scan

_NUMBER = re.compile(
    r"\d|[<>≤≥]|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty"
    r"|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million|half)\b",
    re.I,
)
_BLANK_LINE = re.compile(r"\s*\n[ \t]*\n\s*")
_CONTEXT_WORDS = 12
_WORDS_KEPT = 5
"""How many words stay on each side of a change or a number, where a text must be shortened."""
_MARKUP_COST = 30
_SHORT_CHANGE = 3000
_GAP = "[…]"


@dataclass(frozen=True)
class Passage:
    heading: str
    """The nearest heading above it."""
    spans: tuple[Span, ...]

    def words(self, *kinds: str) -> str:
        return " ".join(span.text for span in self.spans if span.kind in kinds)

    @property
    def size(self) -> int:
        return sum(len(span.text) + _MARKUP_COST for span in self.spans)

    @property
    def has_number(self) -> bool:
        return bool(_NUMBER.search(self.words("removed", "added")))

    @property
    def replaces_number(self) -> bool:
        return bool(_NUMBER.search(self.words("removed")))


@dataclass(frozen=True)
class Change:
    """An edit, with the passages that are shown of it."""

    edit: Edit
    passages: list[Passage]
    shortened: bool = False
    left_out: int = 0
    """Passages that are not shown. None of them changes a number."""

    @property
    def size(self) -> int:
        return sum(passage.size for passage in self.passages)

    def by_weight(self) -> tuple[list[Passage], list[Passage]]:
        """The passages to read first, and the others. A short change is read whole."""
        if self.size <= _SHORT_CHANGE:
            return self.passages, []
        first = [passage for passage in self.passages if passage.replaces_number]
        return first, [passage for passage in self.passages if not passage.replaces_number]


def compare(edit: Edit) -> Change:
    lines = edit.after.split("\n")
    headings = [line for line in scan(lines) if line.level]
    titles = {lines[line.at].strip(): plain(line.text) for line in headings}
    starts = [line.at + 1 for line in headings]
    passages: list[Passage] = []
    for hunk in word_diff(edit.before, edit.after, _CONTEXT_WORDS):
        above = bisect_right(starts, hunk.new_line)
        passages += _by_paragraph(plain(headings[above - 1].text) if above else "", hunk.spans, titles)
    return Change(edit, [_without_own_heading(passage, titles) for passage in passages])


def _without_own_heading(passage: Passage, titles: dict[str, str]) -> Passage:
    first, *rest = passage.spans
    repeats = first.kind == "same" and titles.get(first.text) == passage.heading
    return replace(passage, spans=tuple(rest)) if repeats else passage


def _by_paragraph(heading: str, spans: tuple[Span, ...], titles: dict[str, str]) -> Iterator[Passage]:
    """Parts a hunk where unchanged text has a blank line. `titles` gives the title for each line that is a heading."""
    current: list[Span] = []
    latest = heading
    for at, span in enumerate(spans):
        if at and span.kind != "removed":
            latest = next((titles[line] for line in reversed(span.text.split("\n")) if line in titles), latest)
        first, *others = _BLANK_LINE.split(span.text) if span.kind == "same" else [span.text]
        current.append(replace(span, text=first))
        if others:
            if at:
                yield Passage(heading, tuple(current))
            heading, current = latest, [replace(span, text=others[-1])]
    if any(span.kind != "same" for span in current):
        yield Passage(heading, tuple(current))


def changes_within(edits: list[list[Edit]], budget: int) -> list[list[Change]]:
    """The edits of several studies, shortened to about `budget` characters in all."""
    compared = [[compare(edit) for edit in own] for own in edits]
    allowance = fair_share([change.size for own in compared for change in own], budget)
    return [[_fitted(change, allowance) for change in own] for own in compared]


def fair_share(sizes: list[int], budget: int) -> int:
    """The largest allowance for each item that keeps the sum in budget. Small items leave their rest to large ones."""
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) > budget:
            return budget // (len(sizes) - done)
        budget -= size
    return max(sizes, default=0)


def _fitted(change: Change, allowance: int) -> Change:
    """Shortens the wording to the allowance. Every changed number stays, even past it."""
    if change.size <= allowance:
        return change
    singles = [single for passage in change.passages for single in _single_changes(passage)]
    room = allowance - sum(_condensed(single).size for single in singles if single.has_number)
    kept = []
    for single in singles:
        short = _condensed(single)
        room += short.size if single.has_number else 0
        shown = single if single.size <= room else short
        if single.has_number or shown.size <= room:
            kept.append(shown)
            room -= shown.size
    return replace(change, passages=kept, shortened=True, left_out=len(singles) - len(kept))


def _single_changes(passage: Passage) -> Iterator[Passage]:
    """A passage for each replacement, with a few words on each side."""
    runs = [list(run) for _, run in groupby(passage.spans, key=lambda span: span.kind == "same")]
    for at, run in enumerate(runs):
        if run[0].kind == "same":
            continue
        before = runs[at - 1][0].text.split()[-_WORDS_KEPT:] if at else []
        after = runs[at + 1][0].text.split()[:_WORDS_KEPT] if at + 1 < len(runs) else []
        spans = Span("same", " ".join(before)), *run, Span("same", " ".join(after))
        yield Passage(passage.heading, tuple(span for span in spans if span.text))


def _condensed(passage: Passage) -> Passage:
    return replace(passage, spans=tuple(Span(span.kind, _near_numbers(span.text)) for span in passage.spans))


def _near_numbers(text: str) -> str:
    """The words at both ends and around each number, with a mark for each gap."""
    words = text.split()
    anchors = [0, len(words) - 1, *(at for at, word in enumerate(words) if _NUMBER.search(word))]
    near = {at + step for at in anchors for step in range(-_WORDS_KEPT, _WORDS_KEPT + 1)}
    runs = groupby(enumerate(words), key=lambda pair: pair[0] in near)
    return " ".join(" ".join(word for _, word in run) if is_near else _GAP for is_near, run in runs)
