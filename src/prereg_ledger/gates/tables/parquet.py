"""Parquet as rows, through the `parquet` extra."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables import MAX_CELLS, MAX_TABLE_BYTES
from prereg_ledger.gates.tables.cells import Cell, Field, cell, plain_numbers, positions


class ParquetRows:
    """A float is read as its shortest decimal, so the verdict is that of the same table saved as CSV."""

    def __init__(self, data: bytes, path: str) -> None:
        try:
            import pyarrow.parquet
        except ImportError:
            fix = "Install it: pip install 'prereg-ledger[parquet]'"
            raise InvalidInput("reading Parquet needs the `parquet` extra", fix, path=path) from None
        self._arrow: Any = pyarrow
        self._path = path
        with self._reading():
            file = self._arrow.parquet.ParquetFile(self._arrow.BufferReader(data))
            about = file.metadata
            unpacked = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
            if unpacked > MAX_TABLE_BYTES or about.num_rows * max(about.num_columns, 1) > MAX_CELLS:
                limit = f"past the limit of {MAX_TABLE_BYTES // 2**20} MiB unpacked, or {MAX_CELLS:,} cells"
                raise InvalidInput(limit, "Summarise it with a pinned script.", path=path)
            self._table = file.read(use_threads=False)
            while any(self._arrow.types.is_struct(kind) for kind in self._table.schema.types):
                self._table = self._table.flatten()
        self.size: int = self._table.num_rows

    def column(self, field: Field, labels: Collection[str]) -> list[Cell] | None:
        name = ".".join(field)
        found = positions(name, self._table.column_names)
        if len(found) > 1:
            raise InvalidInput(f"two columns are called `{name}`", "Rename one.", path=self._path)
        if not found:
            return None
        if self._arrow.types.is_nested(self._table.schema.types[found[0]]):
            raise InvalidInput(f"`{name}` holds several values, not one", "Give one value per row.", path=self._path)
        return self._cells(found[0], labels)

    def all_columns(self) -> dict[Field, list[Cell]]:
        columns: dict[Field, list[Cell]] = {}
        for at, field in enumerate(self._table.schema):
            # pandas' own name for an index that has none.
            name = "" if field.name == "__index_level_0__" else field.name
            try:
                columns[name,] = self._cells(at, ())
            except InvalidInput:
                columns[name,] = [repr(value) for value in self._table.column(at).to_pylist()]
        return columns

    def texts(self) -> set[str]:
        kinds = enumerate(self._table.schema.types)
        return {
            text
            for at, kind in kinds
            if not self._arrow.types.is_nested(kind) and "string" in str(kind)
            for text in self._texts(at)
        }

    def line(self, row: int) -> int:
        """A Parquet file has no lines, so this is the number of the row."""
        return row + 1

    def _cells(self, position: int, labels: Collection[str]) -> list[Cell]:
        texts = self._texts(position)
        if numbers := plain_numbers(texts):
            return numbers
        values = {text: cell(text, labels) for text in set(texts)}
        return [values[text] for text in texts]

    def _texts(self, position: int) -> list[str]:
        with self._reading():
            return [text or "" for text in self._table.column(position).cast(self._arrow.large_string()).to_pylist()]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (self._arrow.ArrowException, OSError, ValueError) as error:
            problem = f"cannot be read as Parquet: {str(error).strip()[:200]}"
            raise InvalidInput(problem, "Write it again.", path=self._path) from None
