"""Finds the sentences of a plan that say a given thing."""

import re
from collections.abc import Callable, Iterable

from prereg_ledger.records.items import joined
from prereg_ledger.records.model import Item
from prereg_ledger.records.paragraphs import Passage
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
        own, rest = sentences(joined(whole[:1])), whole[1:]
        if rest:
            own[-1] += (" • " if rest[0].form == "item" else " ") + joined(rest)
        items += [Item(id=None, text=sentence, line=whole[0].line) for sentence in own if says(sentence[:2000])]
    return items
