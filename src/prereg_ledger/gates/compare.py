"""Compares two contents of one table file, row by row."""

from collections import Counter
from collections.abc import Collection
from decimal import Context, Decimal

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables.cells import Cell, Field
from prereg_ledger.gates.tables.files import Rows, read_rows
from prereg_ledger.text.canonical import decode

# A script that reads a table, adds rows and writes it back can change the last digits of a float.
_FLOAT_DIGITS = Context(prec=12, traps=[])
_INDEX = ("",)


def same_rows(path: str, one: bytes, other: bytes) -> bool:
    """Whether two contents hold the same rows in the same order, whatever their layout and the order of columns."""
    if one == other:
        return True
    try:
        first, second = read_rows(path, one, None), read_rows(path, other, None)
        if getattr(first, "titles", []) != getattr(second, "titles", []):
            return False
        return _listed(first, first.all_columns()) == _listed(second, second.all_columns())
    except (InvalidInput, RecursionError):
        return False


def only_grew(path: str, old: bytes, new: bytes) -> bool:
    """Whether every row of `old` is still in `new`. Rows and columns may have been added."""
    if old == new or _lines_were_appended(old, new):
        return True
    try:
        before, after = read_rows(path, old, None), read_rows(path, new, None)
        earlier, later = before.all_columns(), after.all_columns()
    except (InvalidInput, RecursionError):
        return False
    # pandas numbers its rows afresh when it joins two tables.
    if earlier.get(_INDEX) == list(range(before.size)):
        del earlier[_INDEX]
    if after.size > before.size:
        earlier, later = ({field: _rounded(cells) for field, cells in each.items()} for each in (earlier, later))
    later = {field: later[field] for field in earlier if field in later}
    return Counter(_listed(before, earlier)) <= Counter(_listed(after, later))


def _lines_were_appended(old: bytes, new: bytes) -> bool:
    before, after = decode(old), decode(new)
    if before is None or after is None:
        return False
    return not before.strip() or (after + "\n").startswith(before.rstrip("\n") + "\n")


def _rounded(cells: Collection[Cell]) -> list[Cell]:
    return [_FLOAT_DIGITS.plus(cell) if isinstance(cell, Decimal) else cell for cell in cells]


def _listed(rows: Rows, columns: dict[Field, list[Cell]]) -> list[frozenset[tuple[Field, Cell]]]:
    """The cells of each row. A missing cell and an absent one are the same."""
    return [
        frozenset((field, cells[row]) for field, cells in columns.items() if cells[row] is not None)
        for row in range(rows.size)
    ]
