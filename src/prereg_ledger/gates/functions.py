"""The functions of the expression language. Each is one entry of FUNCTIONS."""

import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from itertools import compress
from typing import Any, NamedTuple

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates import statistics
from prereg_ledger.gates.tables.cells import Cell
from prereg_ledger.gates.values import Kind, Unknown, Value, aligned, by_known_row, by_row, comparable, either

Compute = Callable[..., Value]
_MANY = 1000


class Option(NamedTuple):
    """A setting of a function. It is given by its name, or after the operands."""

    default: Cell
    """None if it must be given."""
    allows: Callable[[Any], bool]
    expected: str


class Function(NamedTuple):
    compute: Compute
    """Takes a Value for each operand, and each option as a keyword. It may raise Unknown."""
    least: int = 1
    most: int = 1
    """How many operands it takes."""
    options: Mapping[str, Option] = {}
    gives: Kind | None = "number"
    """None for the kind of its first operand."""
    cost_per_row: int = 1
    cost_per_call: int = 0
    """In steps of the evaluator, where a step is about one addition."""


def summary(statistic: Callable[..., Decimal], *, of_columns: bool = False, paired: bool = False) -> Compute:
    """One number from lists of known numbers. `of_columns` is for a statistic that has no value for one number."""

    def compute(*operands: Value, **options: Cell) -> Value:
        columns = [each.numbers() for each in operands]
        for each in operands:
            if of_columns and not each.table:
                raise _not_a_column(each)
        if paired:
            aligned(operands)
        if any(each.has_unknown or not each.cells for each in operands):
            return Value([None])
        if paired and len(set(map(len, columns))) > 1:
            raise Unknown("needs two columns of the same rows")
        return Value([statistic(*columns, **options)])

    return compute


def each_row(function: Callable[..., Decimal], reason: str = Value.reason) -> Compute:
    """One number for each row. `reason` says what makes the function raise ArithmeticError."""

    def compute(*operands: Value) -> Value:
        result = by_known_row(function, operands, [each.numbers() for each in operands])
        result.reason = reason
        return result

    return compute


def _extreme(pick: Callable[..., Decimal]) -> Compute:
    """Over the rows of one operand, or by row over several."""
    return lambda *operands: (summary if len(operands) == 1 else each_row)(pick)(*operands)


def _over_flags(decisive: bool) -> Compute:
    return lambda x: Value([either(x.flags(), decisive) if x.cells else None])


def _count(x: Value) -> Value:
    if x.kind == "condition":
        return summary(statistics.total)(x)
    if x.uncountable:
        return Value([None])
    known = sum(cell is not None for cell in x.cells) if x.has_unknown else len(x.cells)
    # Counting a column of texts, such as error messages, asks what happened and not how many rows there are.
    return Value([Decimal(known)], by_size=x.rows_by_size and x.types <= {Decimal, bool})


def _distinct(x: Value) -> Value:
    if x.has_unknown:
        return Value([None])
    different = len(set(comparable(x.cells)))
    return Value([Decimal(different)], by_size=x.rows_by_size and different == len(x.cells))


def _where(x: Value, condition: Value) -> Value:
    if x.table and x.table is condition.table and len(x.rows) < len(condition.rows):
        # An inner `where` has left only some of the condition's rows.
        flag_of = dict(zip(condition.rows, condition.flags(), strict=True))
        if flag_of.keys() >= set(x.rows):
            flags = [flag_of[row] for row in x.rows]
            condition = Value(flags, x.table, x.rows, by_size=condition.by_size, operands=[condition])
    keep = by_row(lambda _, flag: flag, [x, condition], [x.cells, condition.flags()])
    if not keep.table:
        raise _not_a_column(x)
    if keep.has_unknown:
        row = keep.rows[keep.cells.index(None)]
        return Value([None], keep.table, [row], uncountable=True, operands=[condition])
    cells = x.cells if len(x.cells) == len(keep.cells) else x.cells * len(keep.cells)
    return Value(
        list(compress(cells, keep.cells)),
        keep.table,
        list(compress(keep.rows, keep.cells)),
        x.field if keep.table is x.table and cells is x.cells else None,
        rows_by_size=condition.by_size,
        reason="matches no row",
    )


def _holm(own: Value, *others: Value) -> Value:
    if not (others or own.table):
        raise InvalidInput(f"`holm` is given only `{own.text}`, so it adjusts nothing", "Add the other p-values.")
    columns = [each.numbers() for each in (own, *others)]
    if any(each.has_unknown or not each.cells for each in (own, *others)):
        return Value([None] * len(own.cells), own.table, own.rows)
    adjusted = statistics.holm(columns[0], [p for column in columns[1:] for p in column])
    return Value(list(adjusted), own.table, own.rows)


def _not_a_column(x: Value) -> InvalidInput:
    return InvalidInput(f"`{x.text}` is one number, where a column is needed", "Give the rows themselves.")


def _is_number(cell: Cell) -> bool:
    return type(cell) is Decimal


_LEVEL = {"level": Option(Decimal("0.95"), lambda x: _is_number(x) and 0 < x < 1, "between 0 and 1, as 0.95 is")}
_SIDE = {"side": Option("two-sided", statistics.SIDES.__contains__, '"two-sided", "greater" or "less"')}
_SHARE = {"q": Option(None, lambda x: _is_number(x) and 0 <= x <= 1, "from 0 to 1, as 0.25 is")}
_T_DISTRIBUTION = 50_000

FUNCTIONS = {
    "mean": Function(summary(statistics.mean)),
    "median": Function(summary(statistics.median), cost_per_row=5),
    "sum": Function(summary(statistics.total)),
    "min": Function(_extreme(min), most=_MANY, gives="any"),
    "max": Function(_extreme(max), most=_MANY, gives="any"),
    "count": Function(_count),
    "distinct": Function(_distinct, cost_per_row=5),
    "all": Function(_over_flags(False), gives="condition"),
    "any": Function(_over_flags(True), gives="condition"),
    "where": Function(_where, 2, 2, gives=None),
    "abs": Function(each_row(operator.abs)),
    "sqrt": Function(each_row(Decimal.sqrt, "takes the root of a negative number"), cost_per_row=60),
    "log": Function(each_row(statistics.log, "takes the log of 0 or less, or to the base 1"), most=2, cost_per_row=300),
    "sd": Function(summary(statistics.sd, of_columns=True), cost_per_row=5),
    "se": Function(summary(statistics.se, of_columns=True), cost_per_row=5),
    "quantile": Function(summary(statistics.quantile), options=_SHARE, cost_per_row=5),
    "pearson": Function(summary(statistics.pearson, of_columns=True, paired=True), 2, 2, cost_per_row=8),
    "spearman": Function(summary(statistics.spearman, of_columns=True, paired=True), 2, 2, cost_per_row=20),
    "ci_low": Function(summary(statistics.ci_low, of_columns=True), 1, 2, _LEVEL, "number", 5, _T_DISTRIBUTION),
    "ci_high": Function(summary(statistics.ci_high, of_columns=True), 1, 2, _LEVEL, "number", 5, _T_DISTRIBUTION),
    "p_value": Function(summary(statistics.p_value, of_columns=True), 1, 2, _SIDE, "number", 5, _T_DISTRIBUTION),
    "holm": Function(_holm, most=_MANY, cost_per_row=15),
}
