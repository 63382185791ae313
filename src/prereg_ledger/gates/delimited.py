"""CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from functools import cache
from itertools import chain, islice
from operator import itemgetter

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates import cells
from prereg_ledger.gates.cells import Cell, loose_name
from prereg_ledger.gates.expressions import Field
from prereg_ledger.text.patterns import pattern

_HEADER_WITHIN = 30
_SUMMARY = pattern(r"^[ \t]*(?:(?:grand |sub)?totals?|sum|mean|average|avg|median)[ \t]*:?[ \t]*$", re.I | re.M)


class Sheet:
    """One file's rows below its header. Title rows above the header, and blank rows, are passed over."""

    def __init__(self, text: str, path: str, fields: set[Field]) -> None:
        self._text, self._path = text, path
        wanted = {loose_name(".".join(field)) for field in fields if field}
        try:
            self._delimiter, self._skipped = self._find_header(wanted)
            header, *rows = islice(self._reader(self._delimiter), self._skipped, None)
        except csv.Error as error:
            raise self._error(f"not valid CSV: {error}", self._broken_line(), "Close the quotes.") from None
        self._header = [name.strip() for name in header]
        width = len(header)
        regular = set(map(len, rows)) == {width} and all(map(str.strip, map(itemgetter(0), rows)))
        self._rows = rows if regular else [row for row in rows if "".join(row).strip()]
        self.size = len(self._rows)
        for number, row in enumerate(() if regular else self._rows):
            named = max(at for at, name in enumerate(["_", *self._header]) if name)
            if len(row) < named or "".join(row[width:]).strip():
                problem = f"{len(row)} cells in a row, under a header of {width}"
                raise self._error(problem, self.line(number), "Give each row one cell per column, and quote commas.")
            row += [""] * (width - len(row))
        self._check_labels()
        self._marks = cache(lambda: cells.decimal_marks(chain.from_iterable(self._rows)))

    def column(self, field: Field) -> list[Cell]:
        name = ".".join(field)
        found = [at for at, each in enumerate(self._header) if each == name] or [
            at for at, each in enumerate(self._header) if loose_name(each) == loose_name(name)
        ]
        if len(found) > 1:
            raise self._error(f"two columns are called `{name}`", self.line(-1), "Rename one.")
        if not found:
            return [None] * self.size
        try:
            return cells.column(list(map(itemgetter(found[0]), self._rows)), self._delimiter, self._marks)
        except cells.Ambiguous as error:
            fix = "Save numbers with one kind of decimal mark and no thousands separator."
            raise self._error(str(error), self.line(error.row), fix) from None

    def line(self, row: int) -> int:
        """The line on which a row ends; -1 is the header."""
        reader = self._reader(self._delimiter)
        lines = (reader.line_num for each in islice(reader, self._skipped, None) if "".join(each).strip())
        return next(islice(lines, row + 1, None), 1)

    def _reader(self, delimiter: str, strict: bool = True) -> "csv.Reader":  # type: ignore[name-defined]
        return csv.reader(io.StringIO(self._text), delimiter=delimiter, strict=strict, skipinitialspace=True)

    def _find_header(self, wanted: set[str]) -> tuple[str, int]:
        """The delimiter and row that show the most wanted names; the widest and earliest such row."""
        best, found = (0, 0), (";", 0)
        for delimiter in ";\t,":
            for at, row in enumerate(islice(self._reader(delimiter, strict=False), _HEADER_WITHIN)):
                names = set(map(loose_name, row)) - {""}
                score = (len(wanted & names), len(names))
                if score[0] > best[0] or (score > best and (not wanted or at == found[1])):
                    best, found = score, (delimiter, at)
        if wanted and not best[0]:
            problem = f"no header row names the column `{min(wanted)}`"
            raise self._error(problem, 1, "Put the column names in one row, split by commas, semicolons or tabs.")
        return found

    def _check_labels(self) -> None:
        """A row of totals, or a repeated header, would be read as data."""
        first = next((at for at, name in enumerate(self._header) if name), 0)
        for at in {0, first} if self.size > 1 else ():
            labels = list(map(itemgetter(at), self._rows))
            ending = max(self.size - 5, 1)
            rows = [row for row in range(ending, self.size) if _SUMMARY.fullmatch(labels[row])]
            if self._header[at] and self._header[at] in labels:
                rows += [row for row, each in enumerate(self._rows) if [*map(str.strip, each)] == self._header]
            if rows:
                problem = f"the row `{labels[rows[0]].strip()}` is a summary or a second header, not data"
                raise self._error(problem, self.line(rows[0]), "Keep only rows of data below the header.")

    def _broken_line(self) -> int:
        reader, line = self._reader(getattr(self, "_delimiter", ",")), 1
        try:
            for _ in reader:
                line = reader.line_num + 1
        except csv.Error:
            pass
        return line

    def _error(self, problem: str, line: int, fix: str) -> InvalidInput:
        return InvalidInput(problem, fix, path=self._path, line=line)
