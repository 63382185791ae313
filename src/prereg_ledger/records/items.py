"""Puts passages together into whole items: one is never cut at a list or at the end of a line."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

from prereg_ledger.records.markup import unmarked
from prereg_ledger.records.model import Item
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.text.patterns import pattern

SENTENCE_END = pattern(r"[.!?][\"'”’)\]]*$")
_L = TypeVar("_L")


def end_of(found: list[Passage], start: int) -> int:
    """The index after all that belongs to a passage: sub-items, the list that it opens, the rest of its sentence."""
    first = last_prose = found[start]
    if first.form not in ("heading", "paragraph", "item"):
        return start + 1
    for end in range(start + 1, len(found)):
        following = found[end]
        if following.form == "heading":
            return end
        in_item = first.form == "item" and following.depth == first.depth and following.form != "item"
        if first.form == "heading" or in_item or (first.form == "item" and following.depth > first.depth):
            continue
        if SENTENCE_END.search(last_prose.text[-8:]):
            return end
        if following.depth > first.depth or (following.depth == first.depth and following.form in ("code", "row")):
            continue
        announced = found[end - 1] is last_prose and (
            last_prose.text.endswith(":") or last_prose.raw.endswith("**") or following.raw.startswith("$$")
        )
        if following.form != "paragraph" or not (announced or following.text[:1].islower()):
            return end
        last_prose = following
    return len(found)


def joined(found: Iterable[Passage]) -> str:
    """The text of passages that make one item."""
    bullets = {"item": "• "}
    texts = [
        bullets.get(each.form, "") + unmarked(each.raw.replace("\t", " | " if each.form == "row" else " "))
        for each in found
        if each.form != "program"
    ]
    return " ".join(filter(None, texts)).removeprefix("• ")


def wholes(found: list[Passage]) -> Iterator[list[Passage]]:
    """The prose below the headings, as whole items that do not overlap."""
    start = 0
    while start < len(found):
        is_prose = found[start].form in ("paragraph", "item", "row")
        end = end_of(found, start) if is_prose else start + 1
        if is_prose:
            yield found[start:end]
        start = end


def labelled(found: list[Passage], label_of: Callable[[Passage], _L | None]) -> Iterator[tuple[_L, list[Passage]]]:
    """Each label with the whole item that it opens. That ends at the next label, at the latest."""
    labels = {start: label for start, passage in enumerate(found) if (label := label_of(passage))}
    for start, following in pairwise([*labels, len(found)]):
        rest = found[start:following]
        yield labels[start], rest[: end_of(rest, 0)]


def as_item(whole: list[Passage], name: str | None = None) -> Item:
    return Item(id=name, text=joined(whole), line=whole[0].line)
