"""Reads a plan's hypotheses: by their labels, else from their section, else from sentences that state one."""

import re
from itertools import groupby

from prereg_ledger.records.items import as_item, joined, labelled, wholes
from prereg_ledger.records.methods import cells_about
from prereg_ledger.records.model import Item
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.records.passages import label_of
from prereg_ledger.records.predictions import IN_PASSING, STATES, in_sentences, marked
from prereg_ledger.records.topics import GATE_SECTION, heading_topic, named_topic, title_of
from prereg_ledger.text.patterns import pattern

SEPARATOR = r"(?:\s*\([^()]{0,120}\))?(?:\s*[:：—–\t]|\.\s|\s--?\s|\)\s)"
SHORT_NAME = pattern(rf"([A-Z]{{1,3}}-?[A-Z]?\d{{1,2}}[a-z]?|P-[A-Z]){SEPARATOR}")

_NUMBER = r"\d{1,2}(?:\.\d{1,2})?[a-zA-Z]?(?!\w)"
_KIND = r"(?:main|primary|secondary|research|alternat\w+|null|confirmatory|exploratory|directional|specific) "
_WORD = rf"(?i:(?:{_KIND}){{0,2}}(?:hypothes(?:is|e)|hip[óo]tesis))"
_LABEL = pattern(
    rf"(?:[\d.]{{2,8}} )?(?P<rival>Alternative )?\(?(?:(?:{_WORD} \(?)?(?P<name>H{_NUMBER}|H[-_][A-Z][A-Za-z0-9-]*+)"
    rf"|(?:{_WORD} #?|H[ .-])(?P<number>{_NUMBER})"
    rf"|(?P<spelled>(?i:prediction) [#P]?{_NUMBER}|{_WORD} (?:[IVX]{{2,4}}|[A-Z])\b))"
)
_AFTER_LABEL = pattern(rf"{SEPARATOR}|[.)]?$| \[")
_REMARK_ALONE = pattern(r" ?[(（][^()（）]{1,120}[)）]$")
_WORD_AS_NAME = pattern(rf"(H[-_][a-z]{{2,20}}){SEPARATOR}")
_EXPECTS = pattern(r"\b(?:(?:we|I) (?:\w+ ){0,2}(?:expect|predict|anticipate)|(?:is|are) (?:expect|predict)ed)", re.I)
_FORETELLS = pattern(r"(?<![Ww]e )(?<!\bI )\b(?:will|should|would)\b(?! be (?:test|us|analy|measur|report|conduct))")
_ANNOUNCES = pattern(r"\b(?:predict|hypothes|hip[óo]tesis|expect|erwart|following|folgende)\w*", re.I)
_ABOUT_CLAIMS = pattern(r"\b(?:predictions|hypotheses)\b|^(?:This is|Any|Each|All of)\b|\bpass would\b|:$", re.I)
_ELSEWHERE = ("analysis", "sample_size", "sampling", "exclusions", "outcomes")


def read_hypotheses(found: list[Passage]) -> list[Item]:
    named = [(whole[0], as_item(whole, name)) for name, whole in labelled(found, name_of) if _has_words(whole)]
    named = _without_own_id(named, found)
    # `H1: a t-test` in the analysis says how H1 is tested, and counts only if nothing else says what H1 is.
    stated = [(passage, item) for passage, item in named if passage.topic not in _ELSEWHERE]
    prose = [whole for whole in wholes(found) if whole[0].topic not in _ELSEWHERE]
    items = (
        _first_of_each(stated)
        or _in_section(found)
        or _first_of_each(named, by_section=True)
        or in_sentences(prose)
        or in_sentences([whole for whole in wholes(found) if whole[0].topic == "analysis"])
    )
    if any(item.id for item in items):
        return items
    items = _with(items, marked(prose))
    # A section of hypotheses lists them all, and other sections repeat them. Scattered labels promise no such list.
    if not any(passage.form == "heading" and heading_topic(passage.text) == "hypotheses" for passage in found):
        items = _with(items, in_sentences(prose))
    return items


def _with(items: list[Item], further: list[Item]) -> list[Item]:
    """Adds the further items that are no part of one that is known."""
    known = "\n".join(item.text for item in items)
    lines = {item.line for item in items}
    new = [item for item in further if item.line not in lines and item.text not in known]
    return sorted(items + new, key=lambda item: item.line)


def name_of(passage: Passage) -> str | None:
    """The name that a passage gives itself as a hypothesis: `H1` for `Hypothesis 1: …`."""
    text = passage.text[:300]
    if passage.form in ("code", "program") or (passage.form == "heading" and GATE_SECTION.search(text[:80])):
        return None
    in_section = passage.topic == "hypotheses"
    if label := _LABEL.match(text):
        rest = text[label.end() :]
        spelled_out = not label[0].lstrip("0123456789. ").startswith(label["name"] or "\0")
        set_apart = (passage.form == "heading" and spelled_out) or label_of(passage).startswith(label[0])
        if (
            _AFTER_LABEL.match(rest)
            or (set_apart and re.match(r" (?![A-Z]+:)[A-Z(]", rest))
            or (passage.form == "heading" and _REMARK_ALONE.match(rest))
            or (in_section and rest[1:2].isupper())
        ):
            return (label["rival"] or "") + (label["name"] or label["spelled"] or f"H{label['number']}")
    if in_section and (word := _WORD_AS_NAME.match(text)):
        return word[1]
    short = SHORT_NAME.match(text, len("Alternative ") * text.startswith("Alternative ")) if in_section else None
    return text[: short.end(1)] if short and not short[1].startswith(("RQ", "Q")) else None


def is_stated_in_heading(passage: Passage) -> bool:
    """`Hypothesis: naps improve recall`, with no number."""
    label, _, statement = passage.text.partition(": ")
    is_one = passage.form == "heading" and re.fullmatch(_WORD, title_of(label))
    return bool(is_one) and statement.count(" ") > 0


def _without_own_id(named: list[tuple[Passage, Item]], found: list[Passage]) -> list[tuple[Passage, Item]]:
    """Under the title `H1.2 Pilot`, H1.2 names the study, and headings such as `H1.2a` name its parts."""
    title = found[0].text if found and found[0].level == 1 else ""
    label = _LABEL.match(title)
    if not label or title[label.end() :].startswith(":"):
        return named
    return [(passage, item) for passage, item in named if passage.form != "heading"]


def _has_words(whole: list[Passage]) -> bool:
    return bool(_LABEL.sub("", joined(whole), count=1).strip(" :.|)"))


def _first_of_each(named: list[tuple[Passage, Item]], by_section: bool = False) -> list[Item]:
    """A name that recurs refers back, unless each of several studies has its own section of hypotheses.

    With `by_section`, each section may have an H1 of its own, as each of several tests does.
    """
    in_section = {item.id for passage, item in named if passage.topic == "hypotheses"}
    kept: dict[tuple[str | None, str], Item] = {}
    for passage, item in named:
        if passage.topic == "hypotheses":
            kept.setdefault((item.id, item.text), item)
        elif item.id not in in_section:
            kept.setdefault((item.id, passage.section if by_section else ""), item)
    return list(kept.values())


def _in_section(found: list[Passage]) -> list[Item]:
    items = cells_about(found, "hypotheses")
    for (topic, heading), section in groupby(found, lambda passage: (passage.topic, passage.section)):
        if topic == "hypotheses":
            inside = list(section)
            items += [as_item([each]) for each in inside if is_stated_in_heading(each)]
            own = list(wholes(inside))
            # Under `Analysis and predictions`, most of what `will` be is method.
            if re.search(r"analys", heading, re.I):
                own = [each for each in own if STATES.search(joined(each)) or _EXPECTS.search(joined(each))]
            items += [_item(whole) for whole in _statements(own)]
    return sorted(items, key=lambda item: item.line)


def _statements(section: list[list[Passage]]) -> list[list[Passage]]:
    """A section's lists, and the paragraphs that foretell something. Failing those, its first paragraph."""
    chosen: list[list[Passage]] = []
    for whole in section:
        first = whole[0]
        announces = first.text.endswith(":") and (_ANNOUNCES.search(first.text) or named_topic(first.text))
        if announces and len(whole) > 1 and (whole[1].form in ("item", "row") or _names_itself(whole[1])):
            chosen += wholes(whole[1:])
        elif first.form != "paragraph" or _foretells(joined(whole)) or _names_itself(first):
            chosen.append(whole)
    opening = section[0] if section else None
    plain_claim = opening and opening[0].form == "paragraph" and not _ABOUT_CLAIMS.search(joined(opening))
    return chosen or ([opening] if opening and plain_claim else [])


def _names_itself(paragraph: Passage) -> bool:
    """`Null hypothesis: …`, or a number that was typed by hand: `(2) …`."""
    return bool(named_topic(label_of(paragraph)) or re.match(r"\(?\d{1,2}[a-z]?[.)] [A-Z]", paragraph.text))


def _foretells(text: str) -> bool:
    return any(sign.search(text) for sign in (STATES, _EXPECTS, _FORETELLS, IN_PASSING))


def _item(whole: list[Passage]) -> Item:
    numbers = set(IN_PASSING.findall(joined(whole)))
    return as_item(whole, f"H{numbers.pop()}" if len(numbers) == 1 else None)
