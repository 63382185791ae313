"""Statistics of known numbers, in decimal arithmetic. Each raises Unknown where it has no value."""

import operator
from decimal import Decimal
from itertools import groupby

from prereg_ledger.gates.values import ZERO, Unknown, comparable, was_rounded, without_noise

Numbers = list[Decimal]
SIDES = ("two-sided", "greater", "less")
_FLOAT_NOISE = Decimal("1e-13")


def total(x: Numbers) -> Decimal:
    result = sum(x, ZERO)
    return without_noise(result, max(map(abs, x))) if was_rounded() else result


def mean(x: Numbers) -> Decimal:
    return total(x) / len(x)


def median(x: Numbers) -> Decimal:
    return mean(sorted(x)[(len(x) - 1) // 2 : len(x) // 2 + 1])


def quantile(x: Numbers, q: Decimal) -> Decimal:
    """Linear between the two nearest values: R's type 7, and NumPy's default."""
    ordered = sorted(x)
    (position,) = comparable([(len(x) - 1) * q])
    below, share = divmod(position, 1)
    if not share:
        return ordered[int(below)]
    return total([ordered[int(below)] * (1 - share), ordered[int(below) + 1] * share])


def variance(x: Numbers) -> Decimal:
    deviations = _deviations(x)
    return _dot(deviations, deviations) / (len(x) - 1)


def sd(x: Numbers) -> Decimal:
    return variance(x).sqrt()


def se(x: Numbers) -> Decimal:
    return (variance(x) / len(x)).sqrt()


def log(x: Decimal, base: Decimal | None = None) -> Decimal:
    if x <= 0 or (base is not None and base <= 0):
        raise Unknown
    return x.ln() if base is None else x.ln() / base.ln()


def pearson(x: Numbers, y: Numbers) -> Decimal:
    dx, dy = _deviations(x), _deviations(y)
    if _is_constant(x) or _is_constant(y):
        raise Unknown("has no value for a constant column")
    return total(list(map(operator.mul, dx, dy))) / (_dot(dx, dx) * _dot(dy, dy)).sqrt()


def spearman(x: Numbers, y: Numbers) -> Decimal:
    if len(x) > 1 and (_is_constant(x) or _is_constant(y)):
        raise Unknown("has no value for a constant column")
    return pearson(_ranks(x), _ranks(y))


def ci_low(x: Numbers, y: Numbers | None = None, *, level: Decimal) -> Decimal:
    estimate, margin = _interval(x, y, level)
    return estimate - margin


def ci_high(x: Numbers, y: Numbers | None = None, *, level: Decimal) -> Decimal:
    estimate, margin = _interval(x, y, level)
    return estimate + margin


def p_value(x: Numbers, y: Numbers | None = None, *, side: str) -> Decimal:
    from prereg_ledger.gates.student import upper_tail

    estimate, error, df = _t_test(x, y)
    tail = upper_tail(abs(estimate) / error, df)
    if side == "two-sided":
        return 2 * tail
    return tail if (estimate > 0) == (side == "greater") else 1 - tail


def holm(own: Numbers, others: Numbers) -> Numbers:
    """The p-values in `own`, adjusted within the family that both lists make up."""
    family = sorted(own + others)
    if family[0] < 0 or family[-1] > 1:
        raise Unknown("is given a p-value that is not between 0 and 1")
    adjusted, highest = {}, ZERO
    for rank, p in enumerate(family):
        adjusted[p] = highest = max(highest, min((len(family) - rank) * p, Decimal(1)))
    return [adjusted[p] for p in own]


def _t_test(x: Numbers, y: Numbers | None) -> tuple[Decimal, Decimal, Decimal]:
    """The estimate, its standard error and the degrees of freedom: Student's for one column, Welch's for two."""
    samples = [x] if y is None else [x, y]
    shares = [variance(each) / len(each) for each in samples]
    squared_error = sum(shares, ZERO)
    if all(map(_is_constant, samples)):
        raise Unknown("has no value for a constant column")
    if y is None:
        return mean(x), squared_error.sqrt(), Decimal(len(x) - 1)
    df = squared_error**2 / (shares[0] ** 2 / (len(x) - 1) + shares[1] ** 2 / (len(y) - 1))
    return total([mean(x), -mean(y)]), squared_error.sqrt(), df


def _interval(x: Numbers, y: Numbers | None, level: Decimal) -> tuple[Decimal, Decimal]:
    from prereg_ledger.gates.student import critical_value

    estimate, error, df = _t_test(x, y)
    return estimate, error * critical_value((1 - level) / 2, df)


def _is_constant(x: Numbers) -> bool:
    """Also where only the last digits of floats differ, as in 59/60 - 58/60 and 58/60 - 57/60."""
    ends: Numbers = comparable([min(x), max(x)])
    least, greatest = ends
    return least == greatest or greatest - least < min(_FLOAT_NOISE, abs(least).scaleb(-10))


def _deviations(x: Numbers) -> Numbers:
    """Each number less the mean. All are exactly zero for a constant column."""
    if len(x) < 2:
        raise Unknown("needs at least 2 rows")
    least, greatest = comparable([min(x), max(x)])
    if not (least.is_finite() and greatest.is_finite()):
        raise Unknown("is given an infinite value")
    centre = sum(x, ZERO) / len(x)
    return [ZERO] * len(x) if least == greatest else [each - centre for each in x]


def _dot(x: Numbers, y: Numbers) -> Decimal:
    return sum(map(operator.mul, x, y), ZERO)


def _ranks(x: Numbers) -> Numbers:
    """Twice each number's rank, so that the mean rank of a tie stays whole."""
    x = comparable(x)
    ranks, below = [ZERO] * len(x), 0
    for _, group in groupby(sorted(range(len(x)), key=x.__getitem__), key=x.__getitem__):
        tied = list(group)
        rank = Decimal(2 * below + len(tied) + 1)
        for at in tied:
            ranks[at] = rank
        below += len(tied)
    return ranks
