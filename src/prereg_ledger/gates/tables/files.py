"""One result file as rows, whatever its format."""

import typing
from collections.abc import Collection

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables.cells import Cell, Field
from prereg_ledger.text.canonical import decode

JSON_LINES = (".jsonl", ".ndjson")
_SAVE_AS = "Save it as CSV, TSV, JSON, JSON Lines or Parquet."


class Rows(typing.Protocol):
    """What the reader of each format gives."""

    size: int

    def column(self, field: Field, labels: Collection[str]) -> list[Cell] | None:
        """One cell for each row. None if the file has no such column."""

    def all_columns(self) -> dict[Field, list[Cell]]:
        """Every column, also those that no gate reads. A doubtful number stays text."""

    def texts(self) -> set[str]:
        """Every text that is a whole cell, found quickly. It may hold numbers too."""

    def line(self, row: int) -> int:
        """The line of a row, counted from 1."""


def read_rows(path: str, data: bytes, wanted: Collection[Field] | None) -> Rows:
    """The columns in `wanted` help to find the header, and to tell the layouts of JSON apart. None is for all."""
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        from prereg_ledger.gates.tables.parquet import ParquetRows

        return ParquetRows(data, path)
    text, name = decode(data), path.lower()
    if text is None:
        if name.endswith(".parquet"):
            raise InvalidInput("not a whole Parquet file", "Write it again.", path=path)
        raise InvalidInput("not a text table", _SAVE_AS, path=path, line=1)
    if text.startswith("version https://git-lfs"):
        raise InvalidInput("a Git LFS pointer, not the data", "Fetch it with `git lfs pull`.", path=path, line=1)
    is_log = name.endswith(JSON_LINES)
    if not (is_log or text.strip()):
        raise InvalidInput("blank, so it holds no table", "Write the header, or `[]`, if there are no rows.", path=path)
    if is_log or name.endswith(".json") or (not name.endswith((".csv", ".tsv")) and text.lstrip()[0] in "{["):
        from prereg_ledger.gates.tables.jsonrows import JsonRows

        return JsonRows(text, path, wanted)
    from prereg_ledger.gates.tables.delimited import Sheet

    return Sheet(text, path, wanted or ())
