"""Reads a plan's sample size: from its section, else from sentences that count what will be collected."""

import re

from prereg_ledger.records.items import as_item, wholes
from prereg_ledger.records.methods import in_sections
from prereg_ledger.records.model import Item
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.records.sentences import saying
from prereg_ledger.records.topics import named_topic
from prereg_ledger.text.patterns import pattern

_COUNT = r"(?:(?<![\d.])\d[\d,.]*+(?! ?%)|\b(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?|hundred)\b)"
_PEOPLE = (
    r"(?:participants|subjects|people|persons|individuals|respondents|patients|children|infants|adults|students"
    r"|volunteers|observations|responses|dyads|pairs|couples|households|families|schools|workers|users|women|men"
    r"|animals|mice|rats|\w*personen|teilnehme\w+|proband\w+|kinder|studierende|participantes|personas|sujetos)"
)
_ROUGHLY = (
    r"(?:(?:approximately|about|around|roughly|at least|up to|exactly|the first|a (?:total|minimum) of"
    r"|etwa|ca\.|mindestens|N ?=) ?|[~≈])?"
)
_N = rf"(?<![\w/])[Nn]\$?(?: ?[=≥≈:] ?| is )\$?~?{_COUNT}"
_PLURAL = r"(?:[\w-]+ ){0,3}?(?!(?:second|minute|hour|day|week|month|year|trial|item|condition|point)s\b)\w{3,}s\b"
_HEADCOUNT = pattern(rf"{_COUNT}\)? (?:[\w-]+ ){{0,3}}{_PEOPLE}\b|{_N}", re.I)
_PLANNED_SIZE = pattern(
    rf"\b(?:sample[- ]size|sample|stichprobe\w*|muestra)"
    rf"(?: (?:of|is|will be|von|beträgt|de|(?:will )?(?:consists? of|(?:comprise|constitute|include|contain)s?))|:) "
    rf"{_ROUGHLY}(?:{_COUNT}|r )"
    rf"|\b(?:recruit|enroll?|(?:will|we|randomly) sample) {_ROUGHLY}{_COUNT}"
    rf"|{_COUNT} {_PLURAL}[^.]{{0,30}} will (?:be (?:recruited|enrolled|sampled)|participate|take part)",
    re.I,
)
_SIZE_ALONE = pattern(rf"{_N}(?: (?:\w+ )?per |\W*$)|\b(?:effective|target|total|planned) {_N}", re.I)
_COUNT_PER = pattern(rf"^{_COUNT} \w+s per \w")
_CASES = (
    r"(?:samples|examples|cases|instances|items|prompts|questions|problems|tasks|runs|episodes|records|documents|texts"
    r"|images|videos|articles|papers|studies|journals|sites|plots|firms|countries|repositories)"
)
_CASE_COUNT = pattern(
    rf"(?<![\w.,–-])(?:\d[\d,]++|\d[\d.]*+(?:[KM]| million)) (?:(?:[\w-]+ ){{0,2}}(?:{_CASES}|{_PEOPLE})|in total)\b",
    re.I,
)
_DRAWS = pattern(
    r"\b(?:total|sampled|drawn?|selected|per (?:condition|arm|cell|group)|data ?set|corpus|n(?= ?=))\b", re.I
)
_DATA_SECTION = pattern(r"\b(?:data(?: ?sets?| sources?)?|corpus|cohort)\b", re.I)
_LABELLED_COUNT = pattern(rf"(?:{_PEOPLE}|sample) ?[:|] {_ROUGHLY}{_COUNT}", re.I)
_RECRUITS = pattern(
    r"\b(?:recruit|collect|enrol|sampled|aim|plan|target|stop|until|total|invit|need|requir|will (?:test|run|be)"
    r"|power analys|we test|take part|erheb|erhob|rekrutier|teste|befrag|reclut)\w*",
    re.I,
)
_SIZE_RULE = pattern(
    r"\b(?:sample[- ]size|power|stop|until|recruit|replac|per (?:condition|arm|cell|group)|stichprobe|muestra)", re.I
)
_SHORT_ANSWER = 100
_OWN_PLAN = pattern(r"\b(?:we|I) (?:will|plan|aim|intend)\b", re.I)
_SUPPOSES = pattern(r"(?:Assuming|Suppose|If) (?!.*\b(?:need|requir|recruit))")
_ABOUT_THE_PAST = pattern(
    r"\b(?:pilot|previous(?:ly)?|prior (?:stud|work|research)\w*|earlier|original (?:study|paper|experiment)|et al"
    r"|found|showed|reported|observed|vorstudie|fanden|zeigten?|encontr\w+)\b",
    re.I,
)
_CUES = r"sampl|recruit|participate|take part|enrol|stichprobe|muestra|n\$? ?[=≥≈:]|n is|" + _PEOPLE.replace(r"\w*", "")


def read_sample_size(found: list[Passage]) -> list[Item]:
    """Where its section gives no number, the sentences that do: first those about sampling, then any."""
    items = in_sections(found, "sample_size")
    if any(re.search(r"\d", item.text) for item in items):
        return _without_asides(items)
    prose = [whole for whole in wholes(found) if whole[0].topic not in ("exclusions", "outcomes", "sample_size")]
    sampling = [whole for whole in prose if whole[0].topic == "sampling"]
    return items + (
        saying(sampling, _gives_a_size) or saying(prose, _plans_a_size, _CUES) or _in_tables(prose) or _of_cases(prose)
    )


def _without_asides(items: list[Item]) -> list[Item]:
    """Once a section states the size, its paragraphs on other things, such as the survey's length, are left out."""
    if not any(_HEADCOUNT.search(item.text) for item in items):
        return items
    signs = (_HEADCOUNT, _PLANNED_SIZE, _COUNT_PER, _LABELLED_COUNT, _SIZE_RULE)
    return [item for item in items if len(item.text) < _SHORT_ANSWER or any(sign.search(item.text) for sign in signs)]


def _in_tables(prose: list[list[Passage]]) -> list[Item]:
    """The rows of a table that has a column such as `Planned N`. A bare `n` counts only in a section on sampling."""
    rows = [row for whole in prose for row in whole if row.header and not _ABOUT_THE_PAST.search(row.section)]
    return [
        as_item([row])
        for row in rows
        if any(
            named_topic(name) == "sample_size" and (" " in name or row.topic == "sampling") and re.search(r"\d", cell)
            for name, cell in zip(row.header, row.raw.split("\t"), strict=False)
        )
    ]


def _of_cases(prose: list[list[Passage]]) -> list[Item]:
    """A study without recruits counts its prompts, papers or plots. The first such count is the size."""
    about_data = [whole for whole in prose if whole[0].topic == "sampling" or _DATA_SECTION.search(whole[0].section)]
    counts = saying(about_data, _counts_cases, f"{_CASES}|in total") or saying(
        prose, lambda sentence: _DRAWS.search(sentence) and _counts_cases(sentence), _CASES
    )
    return counts[:1]


def _counts_cases(sentence: str) -> bool:
    return bool(_CASE_COUNT.search(sentence)) and not (_ABOUT_THE_PAST.search(sentence) or _SUPPOSES.match(sentence))


def _gives_a_size(sentence: str) -> bool:
    """In a section on sampling, any count of people does."""
    counts = any(sign.search(sentence) for sign in (_HEADCOUNT, _COUNT_PER, _LABELLED_COUNT))
    return _plans_a_size(sentence) or bool(
        counts and not (_ABOUT_THE_PAST.search(sentence) or _SUPPOSES.match(sentence))
    )


def _plans_a_size(sentence: str) -> bool:
    if _SUPPOSES.match(sentence):
        return False
    planned = _PLANNED_SIZE.search(sentence) or _SIZE_ALONE.search(sentence)
    found = planned or (_RECRUITS.search(sentence) and _HEADCOUNT.search(sentence))
    # `As in the original study, we will recruit 80` is a plan, and `the pilot had 12 participants` is none.
    return bool(found) and (not _ABOUT_THE_PAST.search(sentence) or bool(planned and _OWN_PLAN.search(sentence)))
