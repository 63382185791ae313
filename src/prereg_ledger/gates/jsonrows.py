"""JSON and JSON Lines as rows."""

import json
from decimal import Decimal
from typing import Any

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.cells import Cell, cell, loose_name
from prereg_ledger.gates.expressions import Field


class _Repeated(ValueError):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen: set[str] = set()
        raise _Repeated(next(key for key, _ in pairs if key in seen or seen.add(key)))  # type: ignore[func-returns-value]
    return mapping


_DECODER = json.JSONDecoder(
    parse_float=Decimal,
    parse_int=Decimal,
    parse_constant=lambda name: None if name == "NaN" else Decimal(name),
    object_pairs_hook=_object,
)
_SPACE = json.decoder.WHITESPACE.match  # type: ignore[attr-defined]


class JsonRows:
    """An object is one row; an array, or one object after another, is many."""

    def __init__(self, text: str, path: str) -> None:
        self._text, self._path = text, path
        self.rows: list[dict[str, Any]] = []
        self._offsets: list[int] = []
        at = _SPACE(text).end()
        while at < len(text):
            value, end = self._decode(at)
            rows = value if isinstance(value, list) else [value]
            if not all(type(row) is dict for row in rows):
                raise self._error("expected an object, or an array of objects", at)
            self.rows += rows
            self._offsets += [at] * len(rows)
            at = _SPACE(text, end).end()
        self.size = len(self.rows)

    def column(self, field: Field) -> list[Cell]:
        values: list[Any] = self.rows
        for key in field:
            values = [row.get(key) if type(row) is dict and key in row else _loosely(row, key) for row in values]
        for row, value in enumerate(values):
            if type(value) is str:
                values[row] = cell(value)
            elif type(value) in (list, dict):
                fix = "Give one value per row, in an array of objects."
                problem = f"`{'.'.join(field)}` holds several values, not one"
                raise InvalidInput(problem, fix, path=self._path, line=self.line(row))
        return values

    def line(self, row: int) -> int:
        """The line on which a row starts."""
        at = self._offsets[row]
        if self._text[at] == "[":
            for _ in range(row - self._offsets.index(at)):
                at = self._decode(self._text.index("{", at))[1]
            at = self._text.index("{", at)
        return self._text.count("\n", 0, at) + 1

    def _decode(self, at: int) -> tuple[Any, int]:
        try:
            return _DECODER.raw_decode(self._text, at)
        except json.JSONDecodeError as error:
            raise self._error(f"not valid JSON: {error.msg}", error.pos) from None
        except _Repeated as error:
            raise self._error(f"the key `{error}` stands twice in one object", at) from None
        except (RecursionError, ArithmeticError):
            raise self._error("nested too deeply, or a number is out of range", at) from None

    def _error(self, problem: str, offset: int) -> InvalidInput:
        line = self._text.count("\n", 0, offset) + 1
        return InvalidInput(problem, "Correct the file and commit it.", path=self._path, line=line)


def _loosely(row: Any, key: str) -> Any:
    """The value of the one key that differs in spelling alone."""
    found = [name for name in row if loose_name(name) == loose_name(key)] if type(row) is dict else []
    return row[found[0]] if len(found) == 1 else None
