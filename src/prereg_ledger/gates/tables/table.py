"""A table: the rows of one or more result files, held to what the protocol promises of them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from itertools import accumulate
from typing import Any

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables.cells import Cell, Field, cell, column_name, loose_name
from prereg_ledger.gates.tables.files import Rows, read_rows
from prereg_ledger.gates.tables.request import Request, paired_value
from prereg_ledger.ledger.protocol import PATH_FIELD, DataTable
from prereg_ledger.text.visible import listed

_COLUMNS_NAMED = 8
Cache = dict[Any, Any]
"""What was read of each file. Its owner only keeps it between calls."""


@dataclass
class _File:
    path: str
    rows: Rows
    columns: dict[Field, list[Cell] | None]
    from_path: dict[str, Cell]
    suspect: bool
    """Whether some cell could label a summary."""
    summaries: dict[int, str]


class Table:
    def __init__(self, request: Request, files: dict[str, bytes], cache: Cache) -> None:
        self.request, self.name = request, request.name
        asked = (repr(request.promise), frozenset(request.fields), frozenset(request.labels.items()))
        self._files: list[_File] = []
        for path, data in files.items():
            if (path, data, asked) not in cache:
                cache[path, data, asked] = self._read(path, data)
            self._files.append(cache[path, data, asked])
        self.size = sum(file.rows.size for file in self._files)
        self._summaries = self._gather_summaries()
        self._columns = {field: self._joined(field) for field in sorted(request.fields)}
        self._pairs: dict[Cell, list[int]] = {}
        if request.promise:
            self._keep_promise(request.promise)

    def column(self, field: Field) -> list[Cell] | None:
        """None if no file has it. The empty field stands for the rows themselves."""
        if not field:
            return [True] * self.size
        cells = self._columns[self.request.split(field)[1]]
        return list(map(cells.__getitem__, self._paired_rows(field))) if cells and self._pairs else cells

    def key_column(self, name: str) -> list[Cell]:
        """The cells of a key column, before any pairing."""
        return self._columns[tuple(name.split("."))] or []

    def place(self, field: Field, row: int) -> tuple[str, int]:
        """The file and line of a cell."""
        return _place(self._files, self._paired_rows(field)[row] if self._pairs else row)

    @cached_property
    def known_columns(self) -> str:
        """The end of a message about a column that no file has."""
        first = next((file for file in self._files if file.rows.size), None)
        with suppress(InvalidInput):
            if first and (names := [".".join(field)[:40] for field in first.rows.all_columns() if any(field)]):
                return f"; {first.path} has {listed([f'`{name}`' for name in names], _COLUMNS_NAMED)}"
        return ""

    def refuse_summaries(self, rows: Iterable[int]) -> None:
        """Raise InvalidInput if a row of means or totals is among these. One that `where` leaves out is harmless."""
        if self._summaries and (found := self._summaries.keys() & rows):
            path, line = _place(self._files, min(found))
            if label := self._summaries[min(found)]:
                problem = f"the row `{label}` looks like a summary, not data"
                fix = "Keep only rows of data. If it is one, list the label under `key`, or compare its column with it."
            else:
                problem = "the row has no label of its own, and holds the mean or sum of the rows above it"
                fix = "Keep only rows of data. If it is one, label it like the others."
            raise InvalidInput(problem, fix, path=path, line=line)

    def _read(self, path: str, data: bytes) -> _File:
        request, texts = self.request, {}
        if request.promise and PATH_FIELD.search(request.promise.files):
            from prereg_ledger.gates.tables.pathfields import path_fields

            texts = {loose_name(name): text for name, text in path_fields(request.promise, path).items()}
        from_path = {name: cell(text, request.labels.get(name, ())) for name, text in texts.items()}
        rows = read_rows(path, data, [field for field in request.fields if column_name(field) not in from_path])
        columns = {}
        for each in sorted(request.fields):
            name = column_name(each)
            columns[each] = cells = rows.column(each, request.labels.get(name, ()))
            if name in from_path:
                for row, value in enumerate(cells or []):
                    if value not in (None, from_path[name]):
                        problem = f"`{name}` is `{str(value)[:40]}` in the file, and `{texts[name]}` in its path"
                        raise InvalidInput(problem, "Make them agree.", path=path, line=rows.line(row))
                columns[each] = [from_path[name]] * rows.size
        suspect = False
        if words := rows.texts() | set(texts.values()):
            from prereg_ledger.gates.tables.summaries import summary_labels

            suspect = bool(summary_labels(words))
        summaries = self._find_summaries(rows.all_columns(), in_order=True) if suspect and rows.size > 1 else {}
        if not summaries and rows.size > 1:
            summaries = self._find_unlabelled_summary(rows, columns)
        return _File(path, rows, columns, from_path, suspect, summaries)

    def _gather_summaries(self) -> dict[int, str]:
        """The summary rows within each file, and those among the files of one row."""
        starts = list(accumulate((file.rows.size for file in self._files), initial=0))
        files = list(zip(starts, self._files, strict=False))
        found = {start + row: word for start, file in files for row, word in file.summaries.items()}
        single = {start: file for start, file in files if file.rows.size == 1}
        if len(single) > 1 and any(file.suspect for file in single.values()):
            rows = [
                file.rows.all_columns() | {(name,): [value] for name, value in file.from_path.items()}
                for file in single.values()
            ]
            names = dict.fromkeys(name for row in rows for name in row)
            columns = {name: [row.get(name, [None])[0] for row in rows] for name in names}
            places = list(single)
            found |= {places[row]: word for row, word in self._find_summaries(columns, in_order=False).items()}
        return found

    def _find_summaries(self, columns: dict[Field, list[Cell]], in_order: bool) -> dict[int, str]:
        from prereg_ledger.gates.tables.summaries import find_summaries

        wanted = {column_name(each) for each in self.request.fields if not self.request.is_key(each)}
        # Its rounding must not mark the arithmetic of the gates as inexact.
        with localcontext():
            return find_summaries(columns, wanted, self.request.labels, in_order)

    def _find_unlabelled_summary(self, rows: Rows, columns: dict[Field, list[Cell] | None]) -> dict[int, str]:
        from prereg_ledger.gates.tables.summaries import unlabelled_summary

        figures = [cells for field, cells in columns.items() if cells and not self.request.is_key(field)]
        with localcontext(), suppress(ArithmeticError):
            if (row := unlabelled_summary(figures, rows.all_columns)) is not None:
                return {row: ""}
        return {}

    def _joined(self, field: Field) -> list[Cell] | None:
        telling = [file for file in self._files if file.rows.size] or self._files
        if telling and all(file.columns[field] is None for file in telling):
            return None
        cells: list[Cell] = []
        for file in self._files:
            cells += file.columns[field] or [None] * file.rows.size
        return _settle_none(cells, self.request.labels.get(column_name(field)))

    def _keep_promise(self, promise: DataTable) -> None:
        if promise.pair or promise.rows is not None:
            self.refuse_summaries(range(self.size))
        if promise.key:
            from prereg_ledger.gates.tables.keys import Keys

            for key in self.request.keys:
                if self._columns[key] is None:
                    problem = f"no file of the table `{self.name}` has the key `{'.'.join(key)}`"
                    raise InvalidInput(problem, f"Add the column, or write {{{'.'.join(key)}}} in the table's glob.")
            columns = [self._columns[key] or [] for key in self.request.keys]
            keys = Keys(self.name, promise, columns, lambda row: _place(self._files, row))
            self._pairs = keys.pairs() if promise.pair else {}
        if promise.rows not in (None, self.size):
            problem = f"the table `{self.name}` has {self.size:,} rows, and {promise.rows:,} were promised"
            if promise.rows < self.size:
                path, line = _place(self._files, promise.rows)
                raise InvalidInput(f"{problem}; this is the first extra row", path=path, line=line)
            raise InvalidInput(problem)
        if self._pairs:
            self.size = len(next(iter(self._pairs.values())))

    def _paired_rows(self, field: Field) -> list[int]:
        name = self.request.split(field)[0]
        if name is None:
            return next(iter(self._pairs.values()))
        return self._pairs[paired_value(name, self._pairs, self.name)]


def _place(files: list[_File], row: int) -> tuple[str, int]:
    for file in files:
        if row < file.rows.size:
            return file.path, file.rows.line(row)
        row -= file.rows.size
    raise IndexError(row)


def _settle_none(cells: list[Cell], labels: frozenset[str] | None) -> list[Cell]:
    """`None` is how Python writes a missing value, and `none` is a common label. The rest of the column decides."""
    kinds = set(map(type, cells))
    if str not in kinds:
        return cells
    texts = {each for each in set(cells) if isinstance(each, str)}
    nones = {text for text in texts if text.casefold() == "none"}
    if labels is not None:
        missing = nones - labels if Decimal in kinds else set()
    else:
        missing = nones if nones == texts else nones - {"none"}
    return [None if each in missing else each for each in cells] if missing else cells
