"""Differences between two texts, by lines and by words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, zip_longest
from typing import Literal, NamedTuple

from prereg_ledger.text.canonical import is_opaque

SpanKind = Literal["same", "removed", "added"]

NO_WORD_CHANGED = "No word changed"
"""Opens each sentence that says so."""
_CONTEXT = 2
_MAX_ALIGNED_PARTS = 3000  # difflib is quadratic; a larger change is shown as one replacement.
_CONTEXT_WORDS = 8
_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


@dataclass(frozen=True)
class Span:
    kind: SpanKind
    text: str
    """Whole words, with the white space between them and none around them."""
    ends_line: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Hunk:
    """Changes that lie close together, with a few unchanged words around them. White space parts its spans."""

    old_line: int
    new_line: int
    """Where its first change is, in each text."""
    spans: tuple[Span, ...]


class _Change(NamedTuple):
    """The range of old parts that a range of new parts replaces."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def first_difference(old: str, new: str) -> int:
    """The number of the first line that differs."""
    return _shared(old.split("\n"), new.split("\n")) + 1


def unified(old: str, new: str) -> str:
    """A unified diff without file headers; empty for equal or opaque files."""
    if old == new or is_opaque(old) or is_opaque(new):
        return ""
    before, after = old.split("\n")[:-1], new.split("\n")[:-1]
    same = _shared(before, after)
    start = max(same - _CONTEXT, 0)
    end = max(_shared(before[same:][::-1], after[same:][::-1]) - _CONTEXT, 0)
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    if max(len(before), len(after)) > _MAX_ALIGNED_PARTS:
        hunks = [[("replace", 0, len(before), 0, len(after))]]
    else:
        matcher = SequenceMatcher(None, before, after)
        hunks = [list(hunk) for hunk in matcher.get_grouped_opcodes(_CONTEXT)]
    lines = []
    for hunk in hunks:
        (_, a, _, b, _), (_, _, a_end, _, b_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{start + a + 1},{a_end - a} +{start + b + 1},{b_end - b} @@")
        for tag, a, a_end, b, b_end in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in before[a:a_end]]
            lines += ["+" + line for line in after[b:b_end] if tag != "equal"]
    return "\n".join(lines) + "\n"


def same_words(old: str, new: str) -> bool:
    """Whether the texts differ in white space at most."""
    return old.split() == new.split()


def word_diff(old: str, new: str, context: int = _CONTEXT_WORDS) -> list[Hunk]:
    """What changed, word by word, however the lines are wrapped. It is empty exactly if no word changed."""
    old_lines, new_lines = old.split("\n"), new.split("\n")
    start = _shared(old_lines, new_lines)
    end = _shared(old_lines[start:][::-1], new_lines[start:][::-1])
    # Of the lines that both texts start and end with, only those with the context are cut into words.
    start -= _lines_holding(context, old_lines[:start][::-1])
    end -= _lines_holding(context, old_lines[len(old_lines) - end :])
    before, after = (_Words(lines[start : len(lines) - end], start + 1) for lines in (old_lines, new_lines))
    groups: list[list[_Change]] = []
    for change in _changed_words(before.words, after.words):
        if not groups or change.old_start - groups[-1][-1].old_end > 2 * context:
            groups.append([])
        groups[-1].append(change)
    hunks = []
    for group in groups:
        spans, done = [], max(group[0].new_start - context, 0)
        for change in group:
            spans.append(after.span("same", done, change.new_start))
            spans.append(before.span("removed", change.old_start, change.old_end))
            spans.append(after.span("added", change.new_start, change.new_end))
            done = change.new_end
        spans.append(after.span("same", done, done + context))
        lines = before.line(group[0].old_start), after.line(group[0].new_start)
        hunks.append(Hunk(*lines, tuple(span for span in spans if span.text)))
    return hunks


def marked(hunks: Sequence[Hunk]) -> str:
    """As `git diff --word-diff` writes it: `We test [-120-] {+80+} people.`"""
    parts = []
    for hunk in hunks:
        parts.append(f"@@ -{hunk.old_line} +{hunk.new_line} @@\n")
        for span, following in zip_longest(hunk.spans, hunk.spans[1:]):
            is_replaced = span.kind == "removed" and following and following.kind == "added"
            breaks = not following or (span.ends_line and not is_replaced)
            parts.append(_MARKS[span.kind].format(span.text) + ("\n" if breaks else " "))
    return "".join(parts)


def _lines_holding(words: int, lines: list[str]) -> int:
    """How many of the first lines it takes to have this many words."""
    counts = accumulate(len(line.split()) for line in lines)
    return next((number for number, count in enumerate(counts, 1) if count >= words), len(lines))


class _Words:
    """A text's words, each with the white space that follows it."""

    def __init__(self, lines: list[str], first_line: int) -> None:
        text = "\n".join(lines)
        self._spaced = re.findall(r"\S+\s*", text)
        self.words = [word.rstrip() for word in self._spaced]
        first = text.count("\n", 0, len(text) - len(text.lstrip())) + first_line
        self._lines = list(accumulate((word.count("\n") for word in self._spaced[:-1]), initial=first))

    def span(self, kind: SpanKind, start: int, end: int) -> Span:
        spaced = "".join(self._spaced[start:end])
        return Span(kind, spaced.rstrip(), spaced.rstrip(" \t").endswith("\n"))

    def line(self, index: int) -> int:
        return self._lines[min(index, len(self._lines) - 1)]


def _changed_words(old: list[str], new: list[str]) -> Iterator[_Change]:
    """Aligns sentences first, and then the words of those that differ: far fewer pairs to compare."""
    old_starts, new_starts = _sentence_starts(old), _sentence_starts(new)
    old_sentences = [" ".join(old[start:end]) for start, end in pairwise(old_starts)]
    new_sentences = [" ".join(new[start:end]) for start, end in pairwise(new_starts)]
    for sentences in _changes(old_sentences, new_sentences):
        a, b = old_starts[sentences.old_start], new_starts[sentences.new_start]
        for words in _changes(old[a : old_starts[sentences.old_end]], new[b : new_starts[sentences.new_end]]):
            yield _Change(a + words.old_start, a + words.old_end, b + words.new_start, b + words.new_end)


def _sentence_starts(words: list[str]) -> list[int]:
    """The index of each sentence's first word, and the number of words at the end."""
    return [0, *(n for n, word in enumerate(words[:-1], 1) if word[-1] in ".:?!|"), len(words)]


def _changes(old: list[str], new: list[str]) -> list[_Change]:
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > _MAX_ALIGNED_PARTS:
        return [_Change(start, start + len(old), start, start + len(new))]
    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    return [
        _Change(start + a, start + a_end, start + b, start + b_end)
        for tag, a, a_end, b, b_end in opcodes
        if tag != "equal"
    ]


def _shared(one: list[str], other: list[str]) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
