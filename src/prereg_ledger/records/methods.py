"""Reads a plan's outcomes, exclusions and analysis: from their sections, else from single sentences."""

import re
from itertools import groupby, takewhile

from prereg_ledger.records.forms import is_placeholder
from prereg_ledger.records.items import as_item, joined, wholes
from prereg_ledger.records.markup import unmarked
from prereg_ledger.records.model import Item
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.records.sentences import saying
from prereg_ledger.records.thresholds import THRESHOLD
from prereg_ledger.records.topics import GATE_SECTION, Topic, named_topic
from prereg_ledger.text.patterns import pattern

_CUES: dict[Topic, str] = {
    "outcomes": "outcome|endpoint|metric|dependent|abhängige|zielgröße",
    "exclusions": "exclu|ausgeschlossen",
    "analysis": "will ",
}
_SAYS: dict[Topic, re.Pattern[str]] = {
    "outcomes": pattern(
        r"\b(?:(?:primary|secondary|main|key) (?:outcome|endpoint|metric)|(?:dependent|outcome) (?:variable|measure))s?"
        r" (?:is|are|will be)\b|\b(?:abhängige variable|zielgröße)n? (?:ist|sind)\b",
        re.I,
    ),
    "exclusions": pattern(
        r"\bwe (?:will )?(?:also )?exclude\b|\b(?:will be|are|is) excluded\b|\bausgeschlossen\b|\bexcluir\w+", re.I
    ),
    "analysis": pattern(
        r"\b(?:we will|will be) (?:use|run|fit|conduct|perform|test|analy[sz]e|compare|estimate)\w*\b[^.]{0,120}"
        r"\b(?:t[- ]tests?|anc?ova|regressions?|mixed[- ](?:effects? )?models?|chi-squared?|wilcoxon)\b",
        re.I,
    ),
}


def read_topic(found: list[Passage], topic: Topic) -> list[Item]:
    """`topic` is `outcomes`, `exclusions` or `analysis`."""
    return in_sections(found, topic) or saying(wholes(found), _SAYS[topic].search, _CUES[topic])


def cells_about(found: list[Passage], topic: Topic) -> list[Item]:
    """The cells in this topic's column of a Registered Report's design table, whose columns are several topics."""
    items = []
    for row in found:
        topics = [named_topic(name) for name in row.header]
        if topic in topics and "hypotheses" in topics and len(set(topics) - {None}) > 1:
            cells = [unmarked(cell) for cell, about in zip(row.raw.split("\t"), topics, strict=False) if about == topic]
            items += [Item(id=None, text=cell, line=row.line) for cell in cells if not is_placeholder(cell)]
    return items


def in_sections(found: list[Passage], topic: Topic) -> list[Item]:
    """The whole items under the topic's headings and labels."""
    inside = [passage for passage in found if passage.topic == topic or passage.form == "heading"]
    items = []
    for section, own in groupby(wholes(inside), lambda whole: whole[0].section):
        # `Metrics and gates` goes on from what is measured to how it is judged.
        if topic == "outcomes" and GATE_SECTION.search(section):
            own = takewhile(lambda whole: not THRESHOLD.search(joined(whole)), own)
        items += [as_item(whole) for whole in own]
    return items or cells_about(found, topic)
