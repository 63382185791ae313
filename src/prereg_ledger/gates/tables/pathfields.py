"""The values that a file's path gives to the `{name}` fields of its table."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables.cells import literal, loose_name
from prereg_ledger.ledger.protocol import PATH_FIELD, DataTable
from prereg_ledger.text import globs

Reading = tuple[tuple[str, str], ...]
"""Each field's name and text."""

_BRACKET = r"\[[!^]?+\]?+(?:\[:\w+:\]|[^\]])*+\]"
_PIECE = rf"(?<![^/])\*\*(?:/|$)|\*+|\?|{_BRACKET}|\{{[^{{}}]*\}}|[^*?\[{{]+?(?=[*?\[{{]|$)|."
_READINGS_KEPT = 8


def path_fields(table: DataTable, path: str) -> dict[str, str]:
    """Where a path reads two ways, as `a_b_c` does for `{x}_{y}`, the promised values decide."""
    if not PATH_FIELD.search(table.files):
        return {}
    readings = _readings(table, path, promised_only=True) or _readings(table, path, promised_only=False)
    if not readings:
        problem = f"the path does not fit `{table.files}`: a field is empty, or has two values"
        raise InvalidInput(problem, "Rename the file.", path=path)
    if len(readings) > 1:
        one, other = (", ".join(f"{name} = {text}" for name, text in each) for each in readings[:2])
        fix = "List the values under `key`, or put a `/` between the fields."
        raise InvalidInput(f"the path reads two ways: {one}; or {other}", fix, path=path)
    return dict(readings[0])


def _readings(table: DataTable, path: str, promised_only: bool) -> list[Reading]:
    files, path = (unicodedata.normalize("NFC", text) for text in (table.files, path))
    pieces = re.findall(_PIECE, files + "**" * files.endswith("/"))
    allowed = {loose_name(name): set(map(literal, values)) for name, values in table.promised.items() if promised_only}

    @cache
    def read(number: int, start: int) -> list[Reading]:
        """The ways in which the pieces from this one on match the path from `start` on."""
        if number == len(pieces):
            return [()] if start == len(path) else []
        field = PATH_FIELD.fullmatch(pieces[number])
        found: dict[Reading, None] = {}
        for end in _ends(pieces[number], path, start):
            text = path[start:end]
            for rest in read(number + 1, end):
                if not field or (field[1], text) in rest:
                    found[rest] = None
                elif field[1] not in dict(rest) and is_allowed(field[1], text):
                    found[((field[1], text), *rest)] = None
        return list(found)[:_READINGS_KEPT]

    def is_allowed(name: str, text: str) -> bool:
        return loose_name(name) not in allowed or literal(text) in allowed[loose_name(name)]

    try:
        return read(0, 0)
    except RecursionError:
        return []


def _ends(piece: str, path: str, start: int) -> Iterator[int]:
    """The offsets at which a piece of the glob that starts here can end."""
    segment_end = (path + "/").index("/", start)
    if piece == "**/":
        yield from [start, *(at + 1 for at in range(start, len(path)) if path[at] == "/")]
    elif piece == "**" and path[start - 1 : start] in ("", "/"):
        yield len(path)
    elif piece.startswith("*"):
        yield from range(start, segment_end + 1)
    elif PATH_FIELD.fullmatch(piece):
        yield from range(start + 1, segment_end + 1)
    elif piece == "?" or re.fullmatch(_BRACKET, piece):
        if start < segment_end and globs.select([piece], [path[start]]):
            yield start + 1
    elif path[start : start + len(piece)].lower() == piece.lower():
        yield start + len(piece)
