"""A verdict's numbers, rounded for people, and its facts as the rows that LaTeX and CSV both give."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Context, Decimal
from itertools import pairwise, zip_longest
from typing import Literal, NamedTuple

from prereg_ledger.gates.tables.cells import cell
from prereg_ledger.render import phrases
from prereg_ledger.report.verdicts import Observed, Verdict

TEXT_DIGITS = 6
MAX_DIGITS = 28
_MOST_WHOLE_DIGITS = 15
_EXACT = Context(prec=100, traps=[])


class Figure(NamedTuple):
    kind: Literal["verdict", "metric", "status"]
    name: str
    value: Decimal | str


def readable(verdict: Verdict, digits: int = TEXT_DIGITS) -> Verdict:
    """A copy with its numbers rounded. One keeps more digits where it would meet or pass a threshold or another."""
    shown = [verdict.metrics, *(gate.observed for gate in verdict.gates)]
    thresholds = set(map(Decimal, verdict.thresholds))
    room = _room([value for named in shown for value in named.values()], thresholds)

    def shorten(number: Decimal) -> Decimal:
        if number in thresholds or not number.is_finite():
            return number
        # Each number stays on its own side of the point halfway to its neighbours, so their order cannot change.
        for count in range(digits, MAX_DIGITS):
            short = rounded(number, count)
            if _EXACT.multiply(2, _EXACT.subtract(short, number).copy_abs()) < room.get(number, Decimal("Infinity")):
                return short
        return number

    def each_of(named: dict[str, Observed]) -> dict[str, Observed]:
        return {name: _with_numbers(value, shorten) for name, value in named.items()}

    gates = [replace(gate, observed=each_of(gate.observed)) for gate in verdict.gates]
    return replace(verdict, metrics=each_of(verdict.metrics), gates=gates)


def _room(values: list[Observed], thresholds: set[Decimal]) -> dict[Decimal, Decimal]:
    """How far each number is from the nearest that it may be compared with. Columns are compared row by row."""
    single = thresholds | {number for value in values if (number := _number(value)) is not None}
    rows = zip_longest(*(map(_number, value) for value in values if isinstance(value, list)))
    room: dict[Decimal, Decimal] = {}
    for row in [(), *rows]:
        marks = sorted(each for each in {*single, *row} if each is not None and each.is_finite())
        for low, high in pairwise(marks):
            gap = _EXACT.subtract(high, low)
            room.update({each: min(gap, room.get(each, gap)) for each in (low, high)})
    return room


def rounded(number: Decimal, digits: int) -> Decimal:
    """To this many significant digits. The digits before the point all stay, so that a count is never rounded."""
    if not number.is_finite():
        return number
    whole = number.adjusted() + 1
    if whole > _MOST_WHOLE_DIGITS:
        return Context(prec=digits, traps=[]).plus(number)
    short = Context(prec=max(digits, whole), traps=[]).plus(number)
    return Decimal(f"{short:f}") if short.adjusted() > 0 else short


def figures(verdict: Verdict, digits: int | None) -> Iterator[Figure]:
    """Every verdict and metric, and what a reader must know beside them. With `digits`, 0.5 is padded to 0.500."""

    def for_print(number: Decimal) -> Decimal:
        if not (digits and number.is_finite()):
            return number
        short = rounded(number, digits)
        if not number or number.as_tuple().exponent == 0 or short.adjusted() >= digits:
            return short
        return _EXACT.quantize(short, Decimal((0, (1,), short.adjusted() + 1 - digits)))

    for claim, word in verdict.verdicts.items():
        yield Figure("verdict", claim, (word or "no verdict") + " (preview)" * verdict.preview)
    for name, value in verdict.metrics.items():
        number = _number(value)
        text = phrases.value(_with_numbers(value, for_print))
        yield Figure("metric", name, text if number is None else for_print(number))
    earlier = (f"{phrases.verdicts(each.verdicts)} in commit {phrases.short(each.commit)}" for each in verdict.earlier)
    findings = (f"{each.rule} ({phrases.standing(each)})" for each in verdict.findings)
    status = {
        "stamp": verdict.stamp or ("none: a preview" if verdict.preview else "none"),
        "state": verdict.state or "draft",
        "commit": verdict.commit or "none",
        "findings": "; ".join(dict.fromkeys(findings)) or "none",
        "earlier": "; ".join(earlier) or "none",
        "post-hoc": phrases.verdicts(verdict.post_hoc) if verdict.post_hoc else "none",
        "cause": verdict.cause or "none",
    }
    for name, text in status.items():
        yield Figure("status", name, text)


def _number(value: Observed) -> Decimal | None:
    """A verdict holds its numbers as text. A label never reads as a number, or it would have been one."""
    found = cell(value) if isinstance(value, str) else None
    return found if isinstance(found, Decimal) else None


def _with_numbers(value: Observed, change: Callable[[Decimal], Decimal]) -> Observed:
    def one(each: str | bool | None) -> str | bool | None:
        number = _number(each)
        return each if number is None else str(change(number))

    return list(map(one, value)) if isinstance(value, list) else one(value)
