"""Comparisons with a number, as prose writes them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from prereg_ledger.text.patterns import pattern

Operator = Literal["<", "<=", ">", ">="]

# The first spelling that fits decides, so the longer ones come first.
_SPELLINGS: tuple[tuple[Operator, str], ...] = (
    (">=", r"(?<![-=<>])>=|[≥⩾]|at least|not? (?:less|fewer|lower|smaller) than|(?:greater|more) than or equal to"),
    (">=", r"a minimum of|mindestens|al menos|como mínimo"),
    ("<=", r"<=|[≤⩽]|at most|not? (?:more|greater|higher|larger) than|less than or equal to|not exceed(?:ing)?"),
    ("<=", r"a maximum of|within|höchstens|maximal|como máximo"),
    (">", r"(?<![-=<>\n])(?<!^)>|(?:more|greater|higher|larger|longer|older) than|exceed(?:s|ing)?|above|over"),
    (">", r"(?:mehr|größer) als|über|más de|mayor (?:que|a)"),
    ("<", r"(?<!<)<(?!-\d+\b(?!\.))|(?:less|fewer|lower|smaller|shorter|younger) than|below|under"),
    ("<", r"(?:weniger|kleiner) als|unter|menos de|menor (?:que|a)"),
)
_NUMBER = r"[+−-]?(?:\d{1,30}|(?=\.\d))(?:[,./]\d{1,30}){0,6}+(?:e[+−-]?\d{1,3})?(?!\d)"
_ANY_SPELLING = "|".join(words for _, words in _SPELLINGS).replace(" ", r"\s")
# The look for a digit ahead is quick, and spares most words the long list of spellings.
THRESHOLD = pattern(rf"(?:\b(?=\w)|(?=[<>≤≥⩽⩾]))(?=\D{{1,32}}+\d)(?:{_ANY_SPELLING})[\s*`$]{{0,4}}{_NUMBER}", re.I)
_PARTS = pattern(rf"(.*?)[\s*`$]*({_NUMBER})", re.I | re.S)
_POWER_OF_TEN = pattern(r"(?: ?[×x*] ?10)?\^\{?([−-]?\d{1,3})\}?")
_MEASURE = pattern(
    r"[\s*`$-]{0,4}(%|°|×|(?:percentage\spoints?|per\s?cent|standard\sdeviations?|(?:point|degree|(?:milli)?second"
    r"|minute|hour|day|week|month|year|SD)s?|pp|ms|s|sec|min|h|Hz|dB|[KMG]i?B|[mck]m|[mk]g|Prozent|Sekunden|Minuten"
    r"|Stunden|Tagen?|Jahren?|Standardabweichungen|segundos|minutos|horas|días|años)\b)"
)
_COUNTED = pattern(r"[\s*`$]{1,4}(participants|people|trials|items|words|seeds|tokens|runs|epochs|steps|Personen)\b")
_ALSO_A_PREPOSITION = ("within", "above", "below", "over", "under", "über", "unter")
_RANGE_OR_FORMULA = pattern(r"[*`]*(?:\s(?:to|bis)\s\d|–\d|-\d|\s?[*/+^]\s?[a-zA-Z(\\]|[a-z(\\])")
_STATISTIC = pattern(r"(?:\b(?:[tFrzdbBUWZ]|OR|χ2|χ²|β|rho|beta)[*$]*(?: ?\([\d., N=]+\))?[*$]* ?= ?[−-]?\.?\d)")
_REPORTS = pattern(r"\b(?:found|showed|reported|observed|revealed|yielded|fanden|zeigten?)\b", re.I)
_RULE = pattern(r"\b(?:if|unless|when|will|must|shall|should|is|are|wenn|falls)\b", re.I)
_FORMULA = pattern(r"\$\$[^$]*\$\$|\$(?!\s)[^$]*(?<!\s)\$(?!\d)")


class Comparison(NamedTuple):
    operator: Operator
    value: str
    unit: str | None
    words: str
    """The comparison with the words that lead up to it."""
    breaks: int
    """How many line breaks lie before it."""


def comparisons(paragraph: str) -> Iterator[Comparison]:
    """The bars that a paragraph sets. Reported statistics, ranges and the terms of an equation are left out."""
    paragraph, breaks, counted = _without_equations(paragraph), 0, 0
    for found in THRESHOLD.finditer(paragraph):
        breaks, counted = breaks + paragraph.count("\n", counted, found.start()), found.start()
        parts = _PARTS.fullmatch(found[0])
        assert parts
        spelling, end = " ".join(parts[1].split()), found.end()
        value = _value(parts[2])
        if value is None:
            continue
        if power := _POWER_OF_TEN.match(paragraph, end):
            exponent, end = int(power[1].replace("−", "-")), power.end()
            value = value**exponent if power[0].startswith("^") and value else value.scaleb(exponent)
        measure = _MEASURE.match(paragraph, end)
        unit = measure or _COUNTED.match(paragraph, end)
        # `over 5 seeds` sets no bar, and `under 10 minutes` or `below 0.5` does.
        if (
            spelling.lower() in _ALSO_A_PREPOSITION
            and not measure
            and parts[2].isdigit()
            and _names_a_thing(paragraph, end)
        ):
            continue
        sentence = re.split(r"[.;:]\s", paragraph[max(found.start() - 300, 0) : found.start()])[-1]
        if (not unit and _RANGE_OR_FORMULA.match(paragraph, end)) or _is_reported(sentence):
            continue
        clause = re.split(r",\s(?:and|or|AND|OR|while)\s", sentence)[-1]
        words = " ".join([*clause.split()[-8:], paragraph[found.start() : unit.end() if unit else end]])
        operator = next(
            sign for sign, spelled in _SPELLINGS if re.fullmatch(spelled, spelling, re.I) or sign == spelling
        )
        yield Comparison(operator, f"{value:f}", unit and " ".join(unit[1].split()), words, breaks)


def _value(number: str) -> Decimal | None:
    """`1,000` is a thousand and `0,05` a twentieth. A date or a version is no number."""
    number = number.replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", number):
        number = number.replace(",", "")
    above, slash, below = number.replace(",", ".").partition("/")
    try:
        return round(Decimal(above) / Decimal(below), 6).normalize() if slash else Decimal(above)
    except ArithmeticError:
        return None


def _names_a_thing(paragraph: str, offset: int) -> bool:
    return bool(re.match(r"\s(?!(?:and|or|is|are|will|in|on|for|und|oder)\b)\w", paragraph[offset : offset + 12]))


def _is_reported(sentence: str) -> bool:
    """`t(28) = 2.4, p <` and `they found a gain, p <` tell of a result."""
    after_statistic = _STATISTIC.search(sentence[-60:]) and re.search(r"\bps?\W*$", sentence[-8:])
    return bool(after_statistic or (_REPORTS.search(sentence) and not _RULE.search(sentence)))


def _without_equations(paragraph: str) -> str:
    """A TeX formula that defines something has constraints on its terms, and no bars. Its line breaks stay."""

    def blanked(formula: re.Match[str]) -> str:
        return "\n" * formula[0].count("\n") if re.search(r"(?<![<>])=|\\sim", formula[0]) else formula[0]

    return _FORMULA.sub(blanked, paragraph)
