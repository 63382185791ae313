"""Holds a table to its key and its promised rows, and pairs its rows."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice, product

from prereg_ledger.errors import InvalidInput, place
from prereg_ledger.gates.tables.cells import Cell, literal
from prereg_ledger.ledger.protocol import DataTable

Key = tuple[Cell, ...]
_ROWS_NAMED = 3


class Keys:
    """The key of each row. Making one raises InvalidInput for a row that is missing, repeated or extra."""

    def __init__(
        self, name: str, table: DataTable, columns: list[list[Cell]], where: Callable[[int], tuple[str, int]]
    ) -> None:
        self._name, self._table, self._columns, self._where = name, table, columns, where
        self._keys: list[Key] = list(zip(*columns, strict=True))
        for column, cells in zip(table.key, columns, strict=True):
            if type(None) in set(map(type, cells)):
                fix = "Give it one or, if the row is a summary or empty, remove it."
                raise self._error(f"this row has no value for the key `{column}`", fix, cells.index(None))
        self._present = set(self._keys)
        if len(self._present) < len(self._keys):
            self._refuse_repeat()
        if table.promised:
            self._check_promise([list(dict.fromkeys(map(literal, values))) for values in table.promised.values()])

    def pairs(self) -> dict[Cell, list[int]]:
        """For each value of the `pair` column, its row for each combination of the other keys."""
        at = list(self._table.key).index(self._table.pair or "")
        rest = self._columns[:at] + self._columns[at + 1 :]
        others: list[Key] = list(zip(*rest, strict=True)) if rest else [()] * len(self._keys)
        rows: dict[Cell, dict[Key, int]] = defaultdict(dict)
        for row, (value, other) in enumerate(zip(self._columns[at], others, strict=True)):
            rows[value][other] = row
        order = dict.fromkeys(others)
        if lacking := len(order) * len(rows) - len(self._keys):
            every = ((*other[:at], value, *other[at:]) for value in rows for other in order)
            raise self._missing(every, lacking, "has no partner for some rows, and lacks")
        return {value: list(map(found.__getitem__, order)) for value, found in rows.items()}

    def _refuse_repeat(self) -> None:
        first: dict[Key, int] = {}
        for row, key in enumerate(self._keys):
            if first.setdefault(key, row) != row:
                problem = (
                    f"the row for {self._describe(key)} is repeated; it is also at {place(*self._where(first[key]))}"
                )
                raise self._error(problem, "Each combination of the key may stand once.", row)

    def _check_promise(self, promised: list[list[Cell]]) -> None:
        for cells, values in zip(self._columns, promised, strict=True):
            if extra := set(cells) - set(values):
                row = next(row for row, cell in enumerate(cells) if cell in extra)
                problem = f"the row for {self._describe(self._keys[row])} was not promised"
                raise self._error(problem, "The table must hold exactly the rows that its `key` lists.", row)
        total = math.prod(map(len, promised))
        if total > len(self._keys):
            raise self._missing(
                product(*promised),
                total - len(self._keys),
                f"has {len(self._keys):,} of its {total:,} promised rows, and lacks",
            )

    def _missing(self, every: Iterable[Key], count: int, problem: str) -> InvalidInput:
        named = [self._describe(key) for key in islice((key for key in every if key not in self._present), _ROWS_NAMED)]
        more = [f"{count - len(named):,} more"] if count > len(named) else []
        return InvalidInput(f"the table `{self._name}` {problem}: {'; '.join(named + more)}")

    def _describe(self, key: Key) -> str:
        return ", ".join(f"{column} = {str(value)[:60]}" for column, value in zip(self._table.key, key, strict=True))

    def _error(self, problem: str, fix: str, row: int) -> InvalidInput:
        path, line = self._where(row)
        return InvalidInput(problem, fix, path=path, line=line)
