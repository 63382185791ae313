"""Finds the verdicts and figures that a write-up declares."""

import json
import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import NamedTuple

from prereg_ledger.text.canonical import line_at
from prereg_ledger.text.lines import plain, scan
from prereg_ledger.text.patterns import pattern

_DECLARATION = pattern(
    r"[\W\d]{0,8}(?:(?:final|overall|primary) |([\w.-]+) )?verdicts?"
    r"(?: (?:for |on |of )?\(?([\w.-]+)\)?)?\s*(?:[:=|—]\W*(.*))?$",
    re.I,
)
_FIGURE = r"[\s*_`$}]*(?:[:=≈|&]|is|was|of)[\s*_`${]*([-−+]?\d*\.?\d+(?:[eE][-+]?\d{1,3})?)(?![\w]|[.,]\d)\s?(\\?%)?"


class Declaration(NamedTuple):
    """`claim` is empty where none is named."""

    claim: str
    verdict: str
    line: int


def in_plain_words(text: str, record: str) -> str:
    """With what `verdict --format latex` and `csv` write of this record turned into `name: value` lines."""
    name = re.escape(record)
    text = re.sub(rf"(?m)^\\preregDefine\{{{name}/(verdict|metric)/(.+?)\}}\{{(.*)\}}$", _as_line, text)
    return re.sub(rf"(?m)^{name},(verdict|metric),([^,\n]+),(.*)$", _as_line, text)


def _as_line(found: re.Match[str]) -> str:
    value = re.sub(r"\\times10\^", "e", found[3].replace("\\ensuremath", "")).translate(dict.fromkeys(b"\\{}"))
    return f"Verdict of {found[2]}: {value}" if found[1] == "verdict" else f"{found[2]}: {value}"


def declared_verdicts(
    text: str, record: str, vocabulary: tuple[str, ...], claims: Collection[str]
) -> Iterator[Declaration]:
    if text.lstrip().startswith("{"):
        yield from _in_json(text, vocabulary, claims)
        return
    heading, named = False, {claim.casefold(): claim for claim in claims}
    for line in scan(text.split("\n")):
        words = plain(line.text[:400]) if line.fence is None else ""
        if not words:
            continue
        found = _DECLARATION.match(words) if "verdict" in words[:80].lower() else None
        subject = (found[1] or found[2] or "") if found else ""
        subject = (
            "" if subject.casefold() == record.casefold() and subject.casefold() not in named else subject.casefold()
        )
        value = found[3] if found else re.sub(r"^\W+", "", words) if heading else None
        heading = bool(found and line.level and not value and not subject)
        if subject and subject not in named:
            continue  # The verdict of another study.
        if by_claim := list(_by_claim(value or words, vocabulary, named, loosely=bool(value))):
            yield from (Declaration(claim, verdict, line.at + 1) for claim, verdict in by_claim)
        elif value and (verdict := _verdict_in(value, vocabulary)):
            yield Declaration(named.get(subject, ""), verdict, line.at + 1)


def _by_claim(
    words: str, vocabulary: tuple[str, ...], named: dict[str, str], loosely: bool
) -> Iterator[tuple[str, str]]:
    """Pairs such as `H1: ACCEPT` or `| H2 | REFUTE |`. Outside a declaration, the line must hold nothing else."""
    if not named or not any(claim in words.casefold() for claim in named):
        return
    verdicts = {re.sub("[_ -]", " ", verdict).casefold(): verdict for verdict in vocabulary}
    spelled = "|".join(re.escape(word).replace("\\ ", "[_ -]") for word in sorted(verdicts, key=len, reverse=True))
    pair = (
        rf"(?<![\w.-])({'|'.join(map(re.escape, named))})\W{{1,6}}(?:(?:is|was|verdict)\W{{1,6}})?({spelled})(?![\w-])"
    )
    if loosely or not re.search(r"[^\W\d]", re.sub(pair, "", words, flags=re.I)):
        for found in re.finditer(pair, words, re.I):
            claim, verdict = named.get(found[1].casefold()), verdicts.get(re.sub("[_ -]", " ", found[2]).casefold())
            if claim and verdict:
                yield claim, verdict


def _in_json(text: str, vocabulary: tuple[str, ...], claims: Collection[str]) -> Iterator[Declaration]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return
    for key, value in document.items():
        if key.lower() in ("verdict", "verdicts"):
            line = line_at(text, max(text.find(f'"{key}"'), 0))
            for claim, declared in value.items() if isinstance(value, dict) else [("", value)]:
                if isinstance(declared, str) and declared and (not claim or claim in claims):
                    yield Declaration(claim, _verdict_in(declared, vocabulary) or declared[:60], line)


def _verdict_in(value: str, vocabulary: tuple[str, ...]) -> str | None:
    """A word of the vocabulary, or else one that is set as a verdict: alone, or in capitals. Prose declares nothing."""
    for verdict in sorted(vocabulary, key=len, reverse=True):
        if re.match(re.escape(verdict).replace("_", "[_ -]") + r"(?![\w-])", value, re.I):
            return verdict
    found = re.match(r"([A-Z][A-Z_-]{2,}(?: [A-Z_-]{2,})*)\b|([^\W\d]{3,})\W*$", value)
    return found[1] or found[2] if found else None


def unmatched_figure(text: str, metric: str, value: Decimal) -> tuple[str, int] | None:
    """The first figure given for a metric, and its line, if none of them is the value at its printed precision."""
    name = r"(?:\\?_| )".join(map(re.escape, metric.split("_")))
    figures = list(re.finditer(rf"(?<![\w.-]){name}(?![^\W_]){_FIGURE}", text, re.I if len(metric) > 3 else 0))
    for found in figures:
        printed = Decimal(found[1].replace("−", "-"))
        half_step = Decimal(5).scaleb(int(printed.as_tuple().exponent) - 1)
        if any(abs(printed - each) <= half_step for each in ([value * 100, value] if found[2] else [value])):
            return None
    return (figures[0][1] + ("%" if figures[0][2] else ""), line_at(text, figures[0].start())) if figures else None
