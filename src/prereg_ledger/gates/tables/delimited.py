"""CSV and TSV as spreadsheets, pandas, polars and R save them."""

import csv
import re
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables import MAX_CELLS, cells
from prereg_ledger.gates.tables.cells import Cell, Field
from prereg_ledger.gates.tables.header import ONE_COLUMN, Row, find_header, has_row_names, is_blank, reader


class Sheet:
    """One file's rows below its header. Title rows above the header, and empty lines, are passed over."""

    def __init__(self, text: str, path: str, wanted: Collection[Field]) -> None:
        if " \n" in text or text.endswith(" "):
            text = re.sub(r"(?m)^ +$", "", text)
        if text.startswith('"') and re.search(r'\\"\w', text):
            # R's write.table puts a backslash before a quote, where CSV doubles the quote.
            text = text.replace('\\"', '""')
        self._text, self._path = text, path
        header = find_header(text, path, set(map(cells.column_name, wanted)))
        self._delimiter, self._header_at = header.delimiter, header.at
        self._quotes = self._uses_quotes(len(header.names))
        rows = self._parse()
        self.titles = [[text.strip() for text in row if text.strip()] for row in rows[: header.at] if not is_blank(row)]
        self._names = [name.strip() for name in rows[header.at]]
        self._rows = rows[header.at + 1 :]
        if has_row_names(text, header, self._rows):
            self._names.insert(0, "")
        self._kept: Sequence[int] = range(len(self._rows))
        if set(map(len, self._rows)) != {len(self._names)} or not all(map(str.strip, self._texts(0))):
            self._drop_blank_rows()
            self._even_out_rows()
        self.size = len(self._rows)
        self._refuse_second_header()
        self._marks = cache(lambda: cells.decimal_marks(chain.from_iterable(self._rows)))

    def column(self, field: Field, labels: Collection[str]) -> list[Cell] | None:
        name = ".".join(field)
        found = cells.positions(name, self._names)
        if len(found) > 1:
            line = self._ends[self._header_at]
            raise InvalidInput(f"two columns are called `{name}`", "Rename one.", path=self._path, line=line)
        if not found:
            return None
        try:
            return cells.column(self._texts(found[0]), labels, self._delimiter, self._marks)
        except cells.Ambiguous as error:
            fix = "Save numbers with one kind of decimal mark and no thousands separator."
            raise self._error(str(error), fix, error.row) from None

    def all_columns(self) -> dict[Field, list[Cell]]:
        columns: dict[Field, list[Cell]] = {}
        for at, name in enumerate(self._names):
            field = (name, str(at)) if (name,) in columns else (name,)
            try:
                columns[field] = cells.column(self._texts(at), (), self._delimiter, self._marks)
            except cells.Ambiguous:
                columns[field] = [text.strip() for text in self._texts(at)]
        return columns

    def texts(self) -> set[str]:
        columns = map(self._texts, range(len(self._names)))
        return set(chain.from_iterable(each for each in columns if not cells.only_digits_and_signs(each)))

    def line(self, row: int) -> int:
        """The line on which a row ends."""
        return self._ends[self._header_at + 1 + self._kept[row]]

    def _texts(self, position: int) -> list[str]:
        return list(map(itemgetter(position), self._rows))

    def _parse(self) -> list[Row]:
        try:
            return list(self._reader())
        except csv.Error as error:
            line = self._ends[-1] + 1 if self._ends else 1
            raise InvalidInput(f"not valid CSV: {error}", "Close the quotes.", path=self._path, line=line) from None

    def _reader(self) -> Any:
        return reader(self._text, self._delimiter, quotes=self._quotes)

    @cached_property
    def _ends(self) -> list[int]:
        """The line on which each row of the file ends, as far as the file can be read."""
        rows, ends = self._reader(), []
        try:
            for _ in rows:
                ends.append(rows.line_num)
        except csv.Error:
            pass
        return ends

    def _uses_quotes(self, width: int) -> bool:
        """False for TSV whose writer quoted nothing: each line is a whole row, and some cell opens a stray quote."""
        if self._delimiter != "\t" or '"' not in self._text:
            return True
        lines = [line for line in islice(self._text.split("\n"), self._header_at, None) if '"' in line]
        if any(line.count("\t") != width - 1 for line in lines):
            return True
        opened = (text for line in lines for text in line.split("\t") if text.lstrip(" ").startswith('"'))
        return all(re.fullmatch(r' *"(?:[^"]|"")*+"', text) for text in opened)

    def _drop_blank_rows(self) -> None:
        """A blank row at the end is padding. Above a row of data it may be a row of missing values, so it is named."""
        one_column = self._delimiter == ONE_COLUMN
        # In one column, pandas writes a missing value as `""`, and polars and R as an empty line.
        kept = [at for at, row in enumerate(self._rows) if (row if one_column else not is_blank(row))]
        double_spaced = not any(self._rows[::2]) and all(self._rows[1::2])
        for at, row in enumerate(self._rows[: kept[-1]] if kept else []):
            if (not row and not double_spaced) if one_column else (len(row) > 1 and is_blank(row)):
                problem = "this empty row is ambiguous: it may be a spacer, or a row of missing values"
                raise self._error(problem, "Remove it, or write NA in its cells.", at)
        self._rows, self._kept = [self._rows[at] for at in kept], kept

    def _even_out_rows(self) -> None:
        """A row may lack, or add, only cells that have no name and no content."""
        width = len(self._names)
        if width * len(self._rows) > max(MAX_CELLS, len(self._text)):
            raise InvalidInput(f"past the limit of {MAX_CELLS:,} cells", "Remove the empty columns.", path=self._path)
        named = max((at for at, name in enumerate(self._names, 1) if name), default=0)
        for at, row in enumerate(self._rows):
            if len(row) < named or not is_blank(row[width:]):
                problem = f"{len(row)} cells in a row, under a header of {width}"
                raise self._error(problem, "Give each row one cell per column, and quote commas.", at)
            row += [""] * (width - len(row))

    def _refuse_second_header(self) -> None:
        first = next((at for at, name in enumerate(self._names) if name), 0)
        if self._names[first] and self._names[first] in self._texts(first):
            for at, row in enumerate(self._rows):
                if _stripped(row[first:]) == self._names[first:]:
                    raise self._error("this row is a second header, not data", "Keep only rows of data.", at)

    def _error(self, problem: str, fix: str, row: int) -> InvalidInput:
        return InvalidInput(problem, fix, path=self._path, line=self.line(row))


def _stripped(row: Row) -> Row:
    return [text.strip() for text in row]
