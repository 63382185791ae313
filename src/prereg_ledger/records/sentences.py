"""Finds the sentences of a plan that say a given thing."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable

from prereg_ledger.records.items import joined
from prereg_ledger.records.model import Item
from prereg_ledger.records.paragraphs import Passage, parse
from prereg_ledger.text.patterns import pattern

_BREAK = pattern(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bal\.)(?<!\bvs\.)(?<!\bca\.)(?<!\bcf\.) (?=[A-ZÄÖÜ¿])")


def sentences(text: str) -> list[str]:
    return _BREAK.split(text)


def saying(wholes: Iterable[list[Passage]], says: Callable[[str], object], cues: str = "") -> list[Item]:
    """Each sentence that passes the test, with the line of its paragraph. One that opens a list keeps the list.

    `cues` is a pattern in lower case that such a sentence must hold. It is quick, and spares most paragraphs the test.
    """
    items, has_cue = [], re.compile(cues).search
    for whole in wholes:
        if not any(has_cue(passage.text.lower()) for passage in whole):
            continue
        runs_on = all(each.form == "paragraph" for each in whole[1:]) and not whole[0].text.endswith(":")
        cut = len(whole) if runs_on else 1
        own, rest = sentences(joined(whole[:cut])), whole[cut:]
        if rest:
            own[-1] += (" • " if rest[0].form == "item" else " ") + joined(rest)
        items += [Item(id=None, text=sentence, line=whole[0].line) for sentence in own if says(sentence[:2000])]
    return items


def as_sentences(fragments: Iterable[Item], text: str) -> list[Item]:
    """Each fragment of the text as the whole sentence that holds it. One from a table stays as it is."""
    lines = text.split("\n")
    found = list(parse(lines, list(range(1, len(lines) + 1))))
    starts, items = [passage.line for passage in found], []
    for fragment in fragments:
        at = bisect_right(starts, fragment.line)
        around = sentences(found[at - 1].text) if at and found[at - 1].form != "row" else []
        whole = next((sentence for sentence in around if fragment.text in sentence), None)
        items.append(Item(id=None, text=whole, line=starts[at - 1]) if whole else fragment)
    return items
