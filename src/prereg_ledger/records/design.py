"""Reads a study's design from its passages: arms, gates, thresholds, seeds, verdicts and non-claims."""

import re

from prereg_ledger.records.header import Found
from prereg_ledger.records.hypotheses import SEPARATOR, SHORT_NAME
from prereg_ledger.records.items import as_item, joined, labelled, wholes
from prereg_ledger.records.markup import unmarked_fragment
from prereg_ledger.records.model import Item, Threshold
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.records.sentences import sentences
from prereg_ledger.records.thresholds import comparisons
from prereg_ledger.records.topics import GATE_SECTION
from prereg_ledger.text.lines import plain
from prereg_ledger.text.patterns import pattern

_GATE = pattern(rf"(?:Gate )?(G-?\d{{1,2}}[a-z]?|(?<=Gate )[A-Z]?\d*+)(?:{SEPARATOR}|★| [A-Z_]{{3}})")
_LEAD = pattern(r"\*\*(.{1,60}?)[:.]?\*\*|`([^`]{1,40})`\s*[:—–(-]|([^\s:]{1,30}(?: \w{1,12})?)(?::| —) ")
_ARM_SECTION = pattern(
    r"^[\W\d]*(?:(?:the|experimental|matched|frozen|study) )*(?:arms|conditions|groups|bedingungen|condiciones)\b", re.I
)
_NON_CLAIM = pattern(r"non-?claims?|not claim|out of scope|non-?goals|does not show", re.I)
_BOUNDARY = pattern(r"claim (?:ceiling|boundar)", re.I)
_DISCLAIMS = pattern(r"\b(?:no|not|neither|cannot)\b[^.]{0,80}\b(?:claim|establish|show|prove|license|impl[yi])", re.I)
_RULING = pattern(r"\b(?:accept|reject|refute|pass|fail|kill|void|invalid|promot\w+|advance|validity|gate)\b", re.I)
_SEEDS = pattern(
    r"(?<!per )(?<!per-)(?<!each )(?<![/×])\bseed(s)?(?: (?:are|is|list|set))?[ :=∈]+[\[{(]?"
    r"(\d{1,19}(?:(?:, ?(?:and )?| and |; ?|/| ?(?:\.\.|–|-) ?)\d{1,19}\b(?![ -][a-z]*s\b))*+)"
    r"(?![\d%×]|\.\d|,\d| x | [a-z]{3,}s\b(?<!across)(?<!uses))",
    re.I,
)
_VOCABULARY = pattern(r"\b(?:verdicts?(?: vocabulary| words| labels)|(?:allowed|possible) verdicts|verdicts)\s*:", re.I)


def arms(found: list[Passage]) -> list[Item]:
    return _distinct([as_item(whole, name) for name, whole in labelled(found, _arm_name)])


def gates(found: list[Passage]) -> list[Item]:
    """The gates that have a name. Failing those, the rulings in a section about gates."""
    if named := [as_item(whole, name) for name, whole in labelled(found, _gate_name)]:
        return _distinct(named)
    items = []
    for whole in _entries([each for each in found if GATE_SECTION.search(each.section) or each.form == "heading"]):
        lead, text = _lead(whole[0]) or "", joined(whole)
        if _RULING.search(lead) and lead.count(" ") < 4 and not text.endswith(":"):
            items.append(as_item(whole, lead))
        elif any(comparisons(text)) and (whole[0].form != "paragraph" or _RULING.search(text)):
            items.append(as_item(whole))
    return items


def thresholds(found: list[Passage]) -> list[Threshold]:
    return [
        Threshold(
            id=None,
            text=unmarked_fragment(each.words),
            line=passage.line + each.breaks,
            operator=each.operator,
            value=each.value,
            unit=each.unit,
        )
        for passage in found
        if passage.form not in ("heading", "program")
        for each in comparisons(passage.raw)
    ]


def seeds(found: list[Passage]) -> dict[int, int]:
    """Seed to line. `Seeds: 5` is a count, and is left out."""
    lines: dict[int, int] = {}
    for passage in found:
        for match in _SEEDS.finditer(passage.text):
            values: list[int] = []
            # One seed with commas in it has thousands separators.
            listed = match[2] if match[1] or " " in match[2] else re.sub(r",(?=\d{3}\b)", "", match[2])
            for low, high in re.findall(r"(\d+)(?: ?(?:\.\.|–|-) ?(\d+))?", listed):
                span = range(int(low), int(high or low) + 1)
                values += span if span.stop - span.start <= 1000 else ()
            if len(values) > 1 or (values and (not match[1] or values[0] > 1000)):
                lines.update({seed: passage.line for seed in values if seed not in lines})
    return lines


def verdict_vocabulary(found: list[Passage]) -> list[Found]:
    for passage in found:
        if passage.form not in ("code", "program") and (label := _VOCABULARY.search(passage.text)):
            listed = re.split(r"\.(?:\s|$)", passage.text[label.end() :], maxsplit=1)[0]
            words = [word.strip(" \"'") for word in re.split(r"/|\||, or |,| or ", listed)]
            if len(words) > 1 and all(re.fullmatch(r"[\w-]+(?: [\w-]+)?", word) for word in words):
                return [Found(word, passage.line) for word in words]
    return []


def non_claims(found: list[Passage]) -> list[Item]:
    """A claim boundary says what is claimed too, so only its denials count."""
    section = _entries([each for each in found if _NON_CLAIM.search(each.section)])
    if chosen := [whole for whole in section if whole[0].form == "item"] or section[:1]:
        return [as_item(whole) for whole in chosen]
    items = []
    for whole in wholes(found):
        first, lead = whole[0], _lead(whole[0]) or ""
        if first.form == "paragraph" and _NON_CLAIM.search(lead):
            items.append(as_item(whole))
        elif _BOUNDARY.search(first.section) or _BOUNDARY.search(lead):
            denials = [each for each in sentences(joined(whole)) if _DISCLAIMS.search(each) and each[-1] != ":"]
            items += [Item(id=None, text=each, line=first.line) for each in denials]
    return items


def _entries(section: list[Passage]) -> list[list[Passage]]:
    """A section's whole items. A paragraph that only introduces a list gives way to the list's items."""
    items: list[list[Passage]] = []
    for whole in wholes(section):
        introduces = whole[0].form == "paragraph" and len(whole) > 1 and whole[-1].form in ("item", "row")
        conditional = re.search(r"\b(?:iff?|when|unless|requires?)\b", whole[0].text[-200:])
        items += wholes(whole[1:]) if introduces and not conditional else [whole]
    return items


def _arm_name(passage: Passage) -> str | None:
    if passage.header and passage.header[0].casefold() in ("arm", "arms", "condition", "group"):
        return plain(passage.raw.partition("\t")[0])
    return (
        _lead(passage)
        if passage.form == "item" and passage.depth == 1 and _ARM_SECTION.search(passage.section)
        else None
    )


def _gate_name(passage: Passage) -> str | None:
    name = _GATE.match(passage.text) if passage.form != "program" else None
    if not (name and name[1]) and passage.form == "heading" and GATE_SECTION.search(passage.raw[:80]):
        name = SHORT_NAME.match(passage.text)
    if not name:
        return None
    return f"Gate {name[1]}" if name[1].isdigit() else name[1]


def _lead(passage: Passage) -> str | None:
    match = _LEAD.match(passage.raw)
    return plain(match[1] or match[2] or match[3]) if match else None


def _distinct(items: list[Item]) -> list[Item]:
    first = {item.id: item for item in reversed(items)}
    return [item for item in items if first[item.id] is item]
