"""Student's t distribution. mpmath computes it with integers, so each machine gives the same digits."""

from decimal import Decimal
from functools import lru_cache
from typing import Any

import mpmath

from prereg_ledger.gates.values import Unknown

_DIGITS = 30
_MOST_STEPS = 200
_mp = mpmath.MPContext()
_mp.dps = 50


def upper_tail(t: Decimal, df: Decimal) -> Decimal:
    """The probability of a value above `t`, which is not negative."""
    return _decimal(_tail(_mp.mpf(str(t)), _mp.mpf(str(df))))


@lru_cache(maxsize=1024)
def critical_value(tail: Decimal, df: Decimal) -> Decimal:
    """The `t` that has this upper tail, which is below one half."""
    target, freedom, t = _mp.mpf(str(tail)), _mp.mpf(str(df)), _mp.mpf(2)
    # Newton's method on log t and the log of the tail, which is concave there, so it converges from any start.
    for _ in range(_MOST_STEPS):
        found = _tail(t, freedom)
        step = _mp.log(found / target) * found / (t * _density(t, freedom))
        t *= _mp.exp(step)
        if abs(step) < _mp.mpf(10) ** -(_DIGITS // 2 + 3):
            return _decimal(t)
    raise Unknown("has a level too near 0 or 1")


def _tail(t: Any, df: Any) -> Any:
    if t <= 30 or df < 500:
        # For a tiny t, the fraction is so near 1 that it needs twice the digits.
        with _mp.workdps(2 * _mp.dps if t < 0.01 else _mp.dps):
            return _mp.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True) / 2
    # Far out in a large sample, the series behind betainc is slow. There the density falls like exp(-x / width).
    width, top = (df + t * t) / ((df + 1) * t), _log_kernel(t, df)
    area = _mp.quad(lambda x: _mp.exp(_log_kernel(t + x * width, df) - top), [0, _mp.inf])
    return area * width * _density(t, df)


def _density(t: Any, df: Any) -> Any:
    return _mp.exp(_log_kernel(t, df)) / (_mp.sqrt(df) * _mp.beta(df / 2, 0.5))


def _log_kernel(t: Any, df: Any) -> Any:
    return -(df + 1) / 2 * _mp.log1p(t * t / df)


def _decimal(number: Any) -> Decimal:
    return Decimal(_mp.nstr(number, _DIGITS))
