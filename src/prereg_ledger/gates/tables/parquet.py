"""Parquet as rows, through the `parquet` extra."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables import MAX_CELLS, MAX_TABLE_BYTES
from prereg_ledger.gates.tables.cells import Cell, Field, cell, plain_numbers, positions

MAX_ROWS = 5_000_000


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
            about = self._arrow.parquet.read_metadata(self._arrow.BufferReader(data))
            self._check_size(about)
            # A long text that stands in many rows is stored once. Read as a dictionary, it stays so.
            leaves = [about.schema.column(at).path for at in range(about.num_columns)]
            file = self._arrow.parquet.ParquetFile(self._arrow.BufferReader(data), read_dictionary=leaves)
            self._table = file.read(use_threads=False)
            self._table.validate(full=True)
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

    def _check_size(self, about: Any) -> None:
        groups = [about.row_group(at) for at in range(about.num_row_groups)]
        # The metadata of single columns is left alone: where it is damaged, pyarrow aborts the whole process.
        rows = max(about.num_rows, sum(group.num_rows for group in groups))
        for size, limit, unit in (
            (sum(group.total_byte_size for group in groups), MAX_TABLE_BYTES, "bytes, unpacked"),
            (rows, MAX_ROWS, "rows"),
            (rows * about.num_columns, MAX_CELLS, "cells"),
        ):
            if size > limit:
                fix = "Summarise it with a pinned script."
                raise InvalidInput(f"past the limit of {limit:,} {unit}", fix, path=self._path)

    def _cells(self, position: int, labels: Collection[str]) -> list[Cell]:
        texts = self._texts(position)
        distinct = list(set(texts))
        values = dict(zip(distinct, plain_numbers(distinct) or [cell(text, labels) for text in distinct], strict=True))
        return [values[text] for text in texts]

    def _texts(self, position: int) -> list[str]:
        def as_texts(array: Any) -> list[str]:
            return [text or "" for text in array.cast(self._arrow.large_string()).to_pylist()]

        texts = []
        with self._reading():
            for chunk in self._table.column(position).chunks:
                if self._arrow.types.is_dictionary(chunk.type):
                    words = as_texts(chunk.dictionary)
                    texts += ["" if at is None else words[at] for at in chunk.indices.to_pylist()]
                else:
                    texts += as_texts(chunk)
        return texts

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (self._arrow.ArrowException, OSError, ValueError) as error:
            problem = f"cannot be read as Parquet: {str(error).strip()[:200]}"
            raise InvalidInput(problem, "Write it again.", path=self._path) from None
