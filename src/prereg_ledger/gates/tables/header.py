"""Finds the delimiter and the header row of a delimited file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables.cells import is_number, loose_name

ONE_COLUMN = "\x1f"
"""The delimiter of a file that has none."""
_HEADER_WITHIN = 30
_LONGEST_CELL = 2**31 - 1
_FIX = "Put the column names in one row, split by commas, semicolons or tabs."

Row = list[str]


class Header(NamedTuple):
    delimiter: str
    at: int
    """How many rows stand above it."""
    names: Row


def reader(text: str, delimiter: str, *, strict: bool = True, quotes: bool = True) -> Iterator[Row]:
    csv.field_size_limit(_LONGEST_CELL)
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(io.StringIO(text), delimiter=delimiter, strict=strict, quoting=quoting, skipinitialspace=True)


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def find_header(text: str, path: str, wanted: set[str]) -> Header:
    """The row that names the most wanted columns or, if none is wanted, the first row that names every column."""
    # R's write.table splits by spaces, and quotes each name.
    delimiters = ",;\t|" + " " * bool(re.match(r'"[^"\n]*"(?: "[^"\n]*")*\n"[^"\n]*" ', text))
    start = "\n".join(text.split("\n", 50 * _HEADER_WITHIN)[: 50 * _HEADER_WITHIN])
    tops = {
        each: list(islice(reader(start, each, strict=False), _HEADER_WITHIN))
        for each in delimiters
        if each in start or each == ","
    }
    header = _by_names(tops, wanted) if wanted else _by_shape(text, tops)
    if not header:
        problem = f"no header row names the column `{min(wanted)}`" if wanted else "no row is plainly the header"
        raise InvalidInput(problem, _FIX, path=path, line=1)
    if len(header.names) == 1 and not has_row_names(text, header, tops.get(header.delimiter, [])[header.at + 1 :]):
        return header._replace(delimiter=ONE_COLUMN)
    return header


def has_row_names(text: str, header: Header, rows: list[Row]) -> bool:
    """Whether each row starts with a name for which the header has no cell, as R's write.table leaves it."""
    if not rows or len(rows[0]) != len(header.names) + 1:
        return False
    # Decimal commas also make each row longer than the header, so there the names must be in quotes.
    if header.delimiter != "\t" and not re.match(r'"[^\n]*\n"', text):
        return False
    rows = [row for row in rows if row]
    return (
        all(len(row) == len(header.names) + 1 for row in rows)
        and len({row[0] for row in rows}) == len(rows)
        and any(row[-1] for row in rows)
    )


def _by_names(tops: dict[str, list[Row]], wanted: set[str]) -> Header | None:
    best, found = (0, 0, 0, 0), None
    for delimiter, rows in tops.items():
        for at, row in enumerate(rows):
            named = [position for position, name in enumerate(row) if loose_name(name) in wanted]
            if not named:
                continue
            below = next((each for each in rows[at + 1 :] if not is_blank(each)), [])
            score = (len({loose_name(row[position]) for position in named}), -at, len(row), len(below))
            # A row of data can hold a wanted name too. It has the real header above it, and no numbers under the name.
            heads_numbers = any(is_number(below[position]) for position in named if position < len(below))
            if score > best and (heads_numbers or _only_titles(rows[:at], _width(row))):
                best, found = score, Header(delimiter, at, row)
    return found


def _by_shape(text: str, tops: dict[str, list[Row]]) -> Header | None:
    def rows_of_usual_width(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in tops[delimiter] if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    delimiter = max(tops, key=rows_of_usual_width)
    rows = tops[delimiter]
    if has_row_names(text, Header(delimiter, 0, rows[0]), rows[1:]):
        return Header(delimiter, 0, rows[0])
    filled = [at for at, row in enumerate(rows) if not is_blank(row) and not row[0].startswith("# ")]
    width = max((_width(rows[at]) for at in filled), default=0)
    candidates = [at for at in filled if _width(rows[at]) == width]
    if not candidates:
        return None
    if len(candidates) > 2:
        first, second, third = candidates[:3]
        # A title can be as wide as the table. Then a blank row follows it, then words, then numbers.
        if is_blank(rows[first + 1]) and not any(map(is_number, rows[second])) and any(map(is_number, rows[third])):
            del candidates[0]
    at = candidates[0]
    if all(map(is_number, rows[at])):
        # Either there is no header, or this is one column with decimal commas.
        is_one_column = at > 0 and width == 2 and delimiter == "," and len(rows[at - 1]) == 1
        return Header(ONE_COLUMN, at - 1, rows[at - 1]) if is_one_column else None
    is_plain = at == 0 or is_blank(rows[at - 1]) or not any(map(is_number, rows[at]))
    return Header(delimiter, at, rows[at]) if is_plain and _only_titles(rows[:at], width) else None


def _only_titles(above: list[Row], width: int) -> bool:
    """Whether these rows are set off from the header by a blank row, or are comments or narrower than it."""
    if above and is_blank(above[-1]):
        return True
    return all(_width(row) < width or row[0].startswith("#") for row in above)


def _width(row: Row) -> int:
    """The number of cells up to the last one that is filled."""
    return max((at for at, text in enumerate(row, 1) if text.strip()), default=0)
