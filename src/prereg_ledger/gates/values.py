"""What an expression gives: one cell, or one for each of some rows of a table. And why a cell is unknown."""

import decimal
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from typing import Any, Literal

from prereg_ledger.errors import InvalidInput, place
from prereg_ledger.gates.tables.cells import Cell, Field
from prereg_ledger.gates.tables.table import Table

DIGITS = 100
"""The precision of all arithmetic. Sums, differences and products of real data fit in it, so they are exact."""
_TRUSTED = decimal.Context(prec=80, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])
ZERO = Decimal(0)

Kind = Literal["number", "condition", "any"]


class Unknown(ArithmeticError):
    """A function has no value for these numbers. The message ends a sentence that starts with the expression."""


@dataclass(eq=False)
class Value:
    cells: list[Cell]
    table: Table | None = None
    rows: Sequence[int] = ()
    """The row of the table that each cell belongs to."""
    field: Field | None = None
    """The column, if the cells come straight from one."""
    kind: Kind = "any"
    text: str = ""
    uncountable: bool = False
    """Not even its rows are known: no file has the column, or `where` met an unknown condition."""
    by_size: bool = False
    """The cells follow from which rows the tables have, and from nothing that was measured."""
    rows_by_size: bool = True
    """The same, for the choice of rows."""
    operands: Sequence["Value"] = ()
    reason: str = "divides by zero, or overflows"
    """Why a cell is unknown, if no operand is."""

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self.cells))

    @property
    def has_unknown(self) -> bool:
        return type(None) in self.types

    def numbers(self) -> list[Any]:
        """The cells as decimals or None. A flag counts as 1 or 0."""
        if str in self.types:
            raise self.refusal(str, "which is not a number", "Write plain numbers, without units or %.")
        if bool in self.types:
            return [Decimal(cell) if isinstance(cell, bool) else cell for cell in self.cells]
        return self.cells

    def flags(self) -> list[Any]:
        """The cells as true, false or None. The numbers 1 and 0 serve too."""
        if self.types <= {bool, type(None)}:
            return self.cells
        for at, cell in enumerate(self.cells):
            if cell is not None and cell not in (0, 1):
                raise self.refusal(at, "which is neither true nor false", "Compare it with a threshold or a label.")
        return [None if cell is None else bool(cell) for cell in self.cells]

    def refusal(self, which: int | type, problem: str, fix: str) -> InvalidInput:
        """An error about the cell at a position, or about the first cell of a type."""
        at = which if isinstance(which, int) else list(map(type, self.cells)).index(which)
        path, line = self.table.place(self.field, self.rows[at]) if self.table and self.field else (None, None)
        return InvalidInput(f"`{self.text}` is `{str(self.cells[at])[:40]}`, {problem}", fix, path=path, line=line)


def aligned(operands: Sequence[Value]) -> Value:
    """The operand whose rows a result by row has. A column of one row serves as a number."""
    long = [each for each in operands if len(each.cells) != 1]
    for other in long[1:]:
        if other.table is not long[0].table:
            names = " and ".join(sorted(f"`{each.table.name}`" for each in (long[0], other) if each.table))
            raise InvalidInput(
                f"the rows of {names} cannot be paired", "Reduce each with mean(), median() or the like."
            )
        if other.rows is not long[0].rows and list(other.rows) != list(long[0].rows):
            problem = f"`{long[0].text}` and `{other.text}` are different rows, which cannot be paired by position"
            raise InvalidInput(problem, "Give the table a `key` and a `pair`, or reduce each with mean().")
    return long[0] if long else next((each for each in operands if each.table), operands[0])


def by_row(function: Callable[..., Cell], operands: Sequence[Value], columns: Iterable[list[Any]]) -> Value:
    """Apply a function to each row of the operands' `columns`, unknown cells included."""
    shape = aligned(operands)
    size = len(shape.cells)
    spread = [repeat(column[0], size) if len(column) == 1 else column for column in columns]
    return Value(list(map(function, *spread)), shape.table, shape.rows)


def by_known_row(function: Callable[..., Cell], operands: Sequence[Value], columns: list[list[Any]]) -> Value:
    """As `by_row`, but an unknown operand, or an error of arithmetic, gives unknown."""

    def careful(*row: Cell) -> Cell:
        try:
            return None if any(cell is None for cell in row) else function(*row)
        except ArithmeticError:
            return None

    if not any(each.has_unknown for each in operands):
        try:
            return by_row(function, operands, columns)
        except ArithmeticError:
            pass
    return by_row(careful, operands, columns)


def either(flags: Iterable[bool | None], decisive: bool) -> bool | None:
    """`or` if `decisive` is true and `and` if it is false, in three-valued logic."""
    seen = set(flags)
    return decisive if decisive in seen else None if None in seen else not decisive


def was_rounded() -> bool:
    """Whether any step so far, such as a division, had to round. From then on the last digits are noise."""
    return decimal.getcontext().flags[decimal.Inexact]


def comparable(cells: list[Any]) -> list[Any]:
    """The cells without their noise, so that `1 / 3 * 3` equals 1."""
    if not was_rounded():
        return cells
    return [_TRUSTED.plus(cell) if type(cell) is Decimal else cell for cell in cells]


def without_noise(result: Decimal, operand: Decimal) -> Decimal:
    """Zero for a sum that is only the noise of its operands, as `1 / 3 * 3 - 1` is."""
    is_noise = result.is_finite() and operand and result.adjusted() < operand.adjusted() - _TRUSTED.prec
    return ZERO if is_noise else result


def why_unknown(value: Value) -> str:
    """Follow the first unknown cell back to where it arose."""
    at = _unknown_at(value, None)
    while value.field is None or value.operands:
        row = value.rows[at] if value.table and at is not None else None
        for operand in value.operands:
            found = _unknown_at(operand, row if operand.table is value.table else None)
            if not operand.cells or (found is not None and value.cells):
                value, at = operand, found
                break
        else:
            return f"`{value.text}` {value.reason}"
    assert value.table
    if at is None:
        return f"the table `{value.table.name}` has no rows"
    if value.uncountable:
        return f"no file has the column `{value.text}`{value.table.known_columns}"
    return f"`{value.text}` is missing or NaN at {place(*value.table.place(value.field, value.rows[at]))}"


def _unknown_at(value: Value, row: int | None) -> int | None:
    """The position of the unknown cell in this row or, if the value has no such row, of the first one."""
    if row is not None and row in value.rows:
        at = value.rows.index(row)
        return at if value.cells[at] is None else None
    return next((at for at, cell in enumerate(value.cells) if cell is None), None)
