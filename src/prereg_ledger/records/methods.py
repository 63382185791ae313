"""Reads a plan's sample size, outcomes, exclusions and analysis: from their sections, else from single sentences."""

import re
from itertools import groupby, takewhile

from prereg_ledger.records.forms import is_placeholder
from prereg_ledger.records.items import as_item, joined, wholes
from prereg_ledger.records.model import Item
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.records.sentences import ABOUT_THE_PAST, saying
from prereg_ledger.records.thresholds import THRESHOLD
from prereg_ledger.records.topics import GATE_SECTION, Topic, named_topic
from prereg_ledger.text.lines import plain
from prereg_ledger.text.patterns import pattern

_COUNT = r"(?:(?<![\d.])\d[\d,.]*+(?! ?%)|\b(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?|hundred)\b)"
_UNITS = (
    r"(?:participants|subjects|people|persons|individuals|respondents|patients|children|infants|adults|students"
    r"|volunteers|observations|responses|dyads|pairs|couples|households|families|schools|workers|users|women|men"
    r"|animals|mice|rats|\w*personen|teilnehme\w+|proband\w+|kinder|studierende|participantes|personas|sujetos)"
)
_ROUGHLY = r"(?:(?:approximately|about|around|roughly|at least|up to|exactly|etwa|ca\.|mindestens|N ?=) ?|[~≈])?"
_N = rf"(?<![\w/])[Nn]\$?(?: ?[=≥≈:] ?| is )\$?~?{_COUNT}"
_PLURAL = r"(?:[\w-]+ ){0,3}?(?!(?:second|minute|hour|day|week|month|year|trial|item|condition|point)s\b)\w{3,}s\b"
_HEADCOUNT = pattern(rf"{_COUNT}\)? (?:[\w-]+ ){{0,3}}{_UNITS}\b|{_N}", re.I)
_PLANNED_SIZE = pattern(
    rf"\b(?:sample[- ]size|sample|stichprobe\w*|muestra)(?: (?:of|is|will be|von|beträgt|de)|:) "
    rf"{_ROUGHLY}(?:{_COUNT}|r )"
    rf"|\b(?:recruit|enroll?)(?: a total of)? {_ROUGHLY}{_COUNT}"
    rf"|{_COUNT} {_PLURAL}[^.]{{0,30}} will (?:be (?:recruited|enrolled|sampled)|participate|take part)",
    re.I,
)
_SIZE_ALONE = pattern(rf"{_N}(?: (?:\w+ )?per |\W*$)|\b(?:effective|target|total|planned) {_N}", re.I)
_UNITS_PER = pattern(rf"^{_COUNT} \w+s per \w")
_RECRUITS = pattern(
    r"\b(?:recruit|collect|enrol|sampled|aim|plan|target|stop|until|total|invit|need|requir|will (?:test|run|be)"
    r"|we test|take part|erheb|erhob|rekrutier|teste|befrag|reclut)\w*",
    re.I,
)
_OWN_PLAN = pattern(r"\b(?:we|I) (?:will|plan|aim|intend)\b", re.I)
_SUPPOSES = pattern(r"(?:Assuming|Suppose|If) (?!.*\b(?:need|requir|recruit))")
_CUES: dict[Topic, str] = {
    "outcomes": "outcome|endpoint|metric|dependent|abhängige|zielgröße",
    "exclusions": "exclu|ausgeschlossen",
    "analysis": "will ",
    "sample_size": r"sampl|recruit|participate|take part|enrol|stichprobe|muestra|n\$? ?[=≥≈:]|n is|"
    + _UNITS.replace(r"\w*", ""),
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
    return _in_sections(found, topic) or saying(wholes(found), _SAYS[topic].search, _CUES[topic])


def read_sample_size(found: list[Passage]) -> list[Item]:
    """Where its section gives no number, the sentences that do: first those about sampling, then any."""
    items = _in_sections(found, "sample_size")
    if any(re.search(r"\d", item.text) for item in items):
        return items
    prose = [whole for whole in wholes(found) if whole[0].topic not in ("exclusions", "outcomes", "sample_size")]
    sampling = [whole for whole in prose if whole[0].topic == "sampling"]
    return items + (saying(sampling, _gives_a_size) or saying(prose, _plans_a_size, _CUES["sample_size"]))


def cells_about(found: list[Passage], topic: Topic) -> list[Item]:
    """The cells in this topic's column of a Registered Report's design table, whose columns are several topics."""
    items = []
    for row in found:
        topics = [named_topic(name) for name in row.header]
        if topic in topics and "hypotheses" in topics and len(set(topics) - {None}) > 1:
            cells = [plain(cell) for cell, about in zip(row.raw.split("\t"), topics, strict=False) if about == topic]
            items += [Item(id=None, text=cell, line=row.line) for cell in cells if not is_placeholder(cell)]
    return items


def _in_sections(found: list[Passage], topic: Topic) -> list[Item]:
    inside = [passage for passage in found if passage.topic == topic or passage.form == "heading"]
    items = []
    for section, own in groupby(wholes(inside), lambda whole: whole[0].section):
        # `Metrics and gates` goes on from what is measured to how it is judged.
        if topic == "outcomes" and GATE_SECTION.search(section):
            own = takewhile(lambda whole: not THRESHOLD.search(joined(whole)), own)
        items += [as_item(whole) for whole in own]
    return items or cells_about(found, topic)


def _gives_a_size(sentence: str) -> bool:
    """In a section on sampling, any count of people does."""
    counts = _HEADCOUNT.search(sentence) or _UNITS_PER.match(sentence)
    return _plans_a_size(sentence) or bool(
        counts and not (ABOUT_THE_PAST.search(sentence) or _SUPPOSES.match(sentence))
    )


def _plans_a_size(sentence: str) -> bool:
    if _SUPPOSES.match(sentence):
        return False
    planned = _PLANNED_SIZE.search(sentence) or _SIZE_ALONE.search(sentence)
    found = planned or (_RECRUITS.search(sentence) and _HEADCOUNT.search(sentence))
    # `As in the original study, we will recruit 80` is a plan, and `the pilot had 12 participants` is none.
    return bool(found) and (not ABOUT_THE_PAST.search(sentence) or bool(planned and _OWN_PLAN.search(sentence)))
