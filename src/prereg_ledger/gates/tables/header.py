"""Finds the delimiter and the header row of a delimited file."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables.cells import cell, is_number, loose_name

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
    """The header of a table whose rows are only counted. None where a title or a row of data could be taken for it."""
    found = []
    for delimiter, rows in tops.items():
        first = Header(delimiter, 0, rows[0])
        if has_row_names(text, first, rows[1:]) and (text.startswith('"') or _has_number(rows[1])):
            return first
        if (at := _header_among(rows)) is not None and len(rows[at]) > 1:
            found.append(Header(delimiter, at, rows[at]))
    if found:
        return min(found, key=lambda header: (header.at, -len(header.names)))
    rows = [[",".join(row)] if is_number(",".join(row)) else row for row in tops[","]]
    at = _header_among(rows)
    if at is None or any(len(row) > 1 or re.search(r"[;\t|]", row[0]) for row in rows[at:] if not is_blank(row)):
        return None
    below = [row[0] for row in rows[at + 1 :] if not is_blank(row)]
    if (
        len(below) > 1
        and isinstance(cell(below[0]), str)
        and not is_number(below[0])
        and all(map(is_number, below[1:]))
    ):
        return None
    return Header(ONE_COLUMN, at, rows[at])


def _header_among(rows: list[Row]) -> int | None:
    """The first row that names every column, if each row below has as many cells and those above are titles."""
    filled = [at for at, row in enumerate(rows) if not is_blank(row)]
    if not filled:
        return None
    size = len(rows[filled[-1]])
    full = [at for at in filled if len(rows[at]) == size and not rows[at][0].startswith(("# ", "sep="))]
    width = max((_width(rows[at]) for at in full), default=0)
    for number, at in enumerate(full):
        row, above = rows[at], [rows[each] for each in filled if each < at]
        below = [rows[each] for each in full[number + 1 :]]
        # A title can be as wide as the table. Then a blank row follows it, and then words that stand above numbers.
        is_title = (
            below and is_blank(rows[at + 1]) and not _has_number(below[0]) and any(map(_has_number, [row, *below]))
        )
        if is_title or _width(row) < width:
            continue
        if all(map(is_number, row)) or len(above) + 1 + len(below) < len(filled):
            return None
        if not above or is_blank(rows[at - 1]) or above[-1][0].startswith(("#", "sep=")):
            return at
        is_padded = all(len(each) == size for each in above)
        is_plain = not _has_number(row) and (is_padded or any(map(_has_number, below)))
        return at if is_plain and all(_width(each) == 1 for each in above) else None
    return None


def _has_number(row: Row) -> bool:
    return any(map(is_number, row))


def _only_titles(above: list[Row], width: int) -> bool:
    """Whether these rows are set off from the header by a blank row, or are comments or narrower than it."""
    if above and is_blank(above[-1]):
        return True
    return all(_width(row) < width or row[0].startswith(("#", "sep=")) for row in above)


def _width(row: Row) -> int:
    """The number of cells up to the last one that is filled."""
    return max((at for at, text in enumerate(row, 1) if text.strip()), default=0)
