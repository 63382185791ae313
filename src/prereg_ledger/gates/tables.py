"""A table: the rows of one or more result files."""

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.cells import Cell
from prereg_ledger.gates.delimited import Sheet
from prereg_ledger.gates.expressions import Field
from prereg_ledger.gates.jsonrows import JsonRows
from prereg_ledger.text.canonical import decode

MAX_TABLE_BYTES = 256 * 2**20


class Table:
    def __init__(self, files: dict[str, bytes], fields: set[Field]) -> None:
        self._parts = {path: _read(data, path, fields) for path, data in files.items()}
        self.size = sum(part.size for part in self._parts.values())
        self.columns: dict[Field, list[Cell]] = {}
        for field in fields:
            values = self.columns[field] = []
            for part in self._parts.values():
                values += part.column(field) if field else [True] * part.size

    def place(self, row: int) -> tuple[str, int]:
        """The file and line of a row."""
        for path, part in self._parts.items():
            if row < part.size:
                return path, part.line(row)
            row -= part.size
        raise IndexError(row)


def _read(data: bytes, path: str, fields: set[Field]) -> Sheet | JsonRows:
    text = decode(data)
    if text is None:
        raise InvalidInput("not UTF-8 text", "Save it as UTF-8 CSV, TSV, JSON or JSON Lines.", path=path, line=1)
    if text.startswith("version https://git-lfs"):
        raise InvalidInput("a Git LFS pointer, not the data", "Commit the table without LFS.", path=path, line=1)
    name = path.lower()
    if name.endswith((".json", ".jsonl", ".ndjson")) or (not name.endswith((".csv", ".tsv")) and text[:1] in "{["):
        return JsonRows(text, path)
    return Sheet(text, path, fields)
