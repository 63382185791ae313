"""Reads a study's design from its passages: hypotheses, arms, gates, thresholds, seeds, verdicts, non-claims."""

import re
from collections.abc import Callable, Iterable

from prereg_ledger.records.header import Found
from prereg_ledger.records.model import Item
from prereg_ledger.records.passages import OPENING, Passage
from prereg_ledger.records.thresholds import THRESHOLD
from prereg_ledger.text.lines import plain
from prereg_ledger.text.patterns import pattern

_SEPARATOR = r"(?:\s*\([^()]{0,120}\))?(?:\s*[:—–\t]|\.\s|\s-\s|\)\s)"
_HYPOTHESIS = pattern(rf"(?:Hypothesis )?(H\d{{1,2}}[a-z]?|H[-_][A-Z][A-Za-z0-9-]*+|(?<=is )\d+[a-z]?){_SEPARATOR}")
_PREDICTION = pattern(rf"([A-Z]{{1,3}}-?[A-Z]?\d{{1,2}}[a-z]?|P-[A-Z]){_SEPARATOR}")
_GATE = pattern(rf"(?:Gate )?(G-?\d{{1,2}}[a-z]?|(?<=Gate )[A-Z]?\d*+)(?:{_SEPARATOR}|★| [A-Z_]{{3}})")
_LEAD = pattern(r"\*\*(.{1,60}?)[:.]?\*\*|`([^`]{1,40})`\s*[:—–(-]|([^\s:]{1,30}(?: \w{1,12})?)(?::| —) ")
_CLAIM_SECTION = pattern(
    r"^[\W\d]*(?:(?:the|frozen|main|primary|research|(?:pre-?)?registered|our) )*"
    r"(?:hypothes[ie]s|hip[óo]tesis|predictions?|claims?)"
    r"(?: and (?:predictions?|hypothes[ie]s)| under test| being tested)?\s*(?:$|[(:—–]|- )",
    re.I,
)
_ARM_SECTION = pattern(r"^[\W\d]*(?:(?:the|experimental|matched|frozen|study) )*(?:arms|conditions|groups)\b", re.I)
_GATE_SECTION = pattern(r"\b(?:gates?|decision rules?|acceptance|(?:success|kill|inference) criteri\w+)\b", re.I)
_NON_CLAIM = pattern(r"non-?claims?|not claim|out of scope|non-?goals|does not show", re.I)
_BOUNDARY = pattern(r"claim (?:ceiling|boundar)", re.I)
_DISCLAIMS = pattern(r"\b(?:no|not|neither|cannot)\b[^.]{0,80}\b(?:claim|establish|show|prove|license|impl[yi])", re.I)
_ABOUT_CLAIMS = pattern(r"\b(?:predictions|hypotheses)\b|^(?:This is|Any|Each|All of)\b|\bpass would\b|:$", re.I)
_RULING = pattern(r"\b(?:accept|reject|refute|pass|fail|kill|void|invalid|promot\w+|advance|validity|gate)\b", re.I)
_SEEDS = pattern(
    r"(?<!per )(?<!per-)(?<!each )(?<![/×])\bseed(s)?(?: (?:are|is|list|set))?[ :=∈]+[\[{(]?"
    r"(\d{1,19}(?:(?:, ?(?:and )?| and |; ?|/| ?(?:\.\.|–|-) ?)\d{1,19}\b(?![ -][a-z]*s\b))*+)"
    r"(?![\d%×]|\.\d|,\d| x | [a-z]{3,}s\b(?<!across)(?<!uses))",
    re.I,
)
_VOCABULARY = pattern(r"\b(?:verdicts?(?: vocabulary| words| labels)|(?:allowed|possible) verdicts|verdicts)\s*:", re.I)


def hypotheses(found: list[Passage]) -> list[Item]:
    named = []
    for passage, text in _prose(found):
        match = _HYPOTHESIS.match(text) or (_within(passage, _CLAIM_SECTION) and _PREDICTION.match(text))
        if match and not _is_gate_heading(passage):
            named.append(_item(passage, "H" + match[1] if match[1][0].isdigit() else match[1]))
    return _distinct(named) or _section_items(found, _CLAIM_SECTION, lambda text: not _ABOUT_CLAIMS.search(text))


def arms(found: list[Passage]) -> list[Item]:
    named = []
    for passage in found:
        if passage.form == "row" and passage.column.casefold() in ("arm", "arms", "condition", "group"):
            named.append(_item(passage, plain(passage.raw.partition("\t")[0])))
        elif passage.form == "item" and _within(passage, _ARM_SECTION) and (lead := _lead(passage)):
            named.append(_item(passage, lead))
    return _distinct(named)


def gates(found: list[Passage]) -> list[Item]:
    named, unnamed = [], []
    for passage, text in _prose(found, code=True):
        if ((match := _GATE.match(text)) and match[1]) or (
            _is_gate_heading(passage) and (match := _PREDICTION.match(text))
        ):
            named.append(_item(passage, f"Gate {match[1]}" if match[1].isdigit() else match[1]))
        elif passage.form not in ("heading", "code") and _within(passage, _GATE_SECTION):
            lead = _lead(passage) or ""
            if _RULING.search(lead) and lead.count(" ") < 4 and not text.endswith(":"):
                unnamed.append(_item(passage, lead))
            elif THRESHOLD.search(text) and (passage.form != "paragraph" or _RULING.search(text)):
                unnamed.append(_item(passage, None))
    return _distinct(named) or unnamed


def thresholds(found: list[Passage]) -> list[Item]:
    """Each comparison with a number, in the words around it."""
    items = []
    for passage in found:
        raw = passage.raw[:OPENING]
        for match in THRESHOLD.finditer(raw) if passage.form != "heading" else ():
            before = re.split(r"[.;:]\s|,\s(?:and|or|AND|OR|while)\s", raw[: match.start()])[-1]
            after = re.match(r"[ *`]*(?:%|percentage\spoints|points|pp\b|degrees?|min\b|ms\b)?", raw[match.end() :])
            words = [*before.split()[-8:], match[0] + (after[0] if after else "")]
            line = passage.line + raw.count("\n", 0, match.start())
            items.append(Item(id=None, text=plain(" ".join(words)), line=line))
    return items


def seeds(found: list[Passage]) -> dict[int, int]:
    """Seed to line. `Seeds: 5` is a count, and is left out."""
    lines: dict[int, int] = {}
    for passage, text in _prose(found, code=True):
        for match in _SEEDS.finditer(text):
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
    for passage, text in _prose(found):
        if label := _VOCABULARY.search(text):
            listed = re.split(r"\.(?:\s|$)", text[label.end() :], maxsplit=1)[0]
            words = [word.strip(" \"'") for word in re.split(r"/|\||, or |,| or ", listed)]
            if len(words) > 1 and all(re.fullmatch(r"[\w-]+(?: [\w-]+)?", word) for word in words):
                return [Found(word, passage.line) for word in words]
    return []


def non_claims(found: list[Passage]) -> list[Item]:
    """A claim boundary says what is claimed too, so only its denials count."""
    items = _section_items(found, _NON_CLAIM, lambda text: True)
    for passage, text in () if items else _prose(found):
        lead = _lead(passage) or ""
        if passage.form == "paragraph" and _NON_CLAIM.search(lead):
            items.append(_item(passage, None))
        elif passage.form != "heading" and (_within(passage, _BOUNDARY) or _BOUNDARY.search(lead)):
            denials = [each for each in re.split(r"(?<=\.) ", text) if _DISCLAIMS.search(each) and each[-1] != ":"]
            items += [Item(id=None, text=each, line=passage.line) for each in denials]
    return items


def _prose(found: list[Passage], code: bool = False) -> Iterable[tuple[Passage, str]]:
    return ((passage, passage.text) for passage in found if code or passage.form != "code")


def _within(passage: Passage, section: re.Pattern[str]) -> bool:
    return bool(passage.sections and section.search(passage.sections[-1]))


def _is_gate_heading(passage: Passage) -> bool:
    return passage.form == "heading" and bool(_GATE_SECTION.search(passage.raw[:80]))


def _lead(passage: Passage) -> str | None:
    match = _LEAD.match(passage.raw)
    return plain(match[1] or match[2] or match[3]) if match else None


def _item(passage: Passage, name: str | None) -> Item:
    return Item(id=name, text=plain(passage.raw[:OPENING].replace("\t", " | ")), line=passage.line)


def _distinct(items: list[Item]) -> list[Item]:
    first = {item.id: item for item in reversed(items)}
    return [item for item in items if first[item.id] is item]


def _section_items(found: list[Passage], section: re.Pattern[str], stands_alone: Callable[[str], bool]) -> list[Item]:
    """The list under such a heading, or else its first paragraph."""
    inside = [passage for passage in found if _within(passage, section)]
    listed = [passage for passage in inside if passage.form == "item"]
    whole = [passage for passage in inside if passage.form == "paragraph" and not passage.raw.endswith(":")][:1]
    whole = [passage for passage in whole if stands_alone(passage.text)]
    chosen = whole if whole and (not listed or whole[0].line < listed[0].line) else listed
    return [_item(passage, None) for passage in chosen]
