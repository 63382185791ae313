"""JSON and JSON Lines as rows."""

import json
from collections import Counter
from collections.abc import Collection
from decimal import Decimal
from functools import cached_property
from typing import Any

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.tables import MAX_CELLS
from prereg_ledger.gates.tables.cells import Cell, Field, cell, loose_name
from prereg_ledger.gates.tables.files import JSON_LINES

Object = dict[str, Any]
_ABSENT = object()


class _RepeatedKey(ValueError):
    pass


def _object(pairs: list[tuple[str, Any]]) -> Object:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise _RepeatedKey(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return mapping


_DECODER = json.JSONDecoder(
    parse_float=Decimal,
    parse_int=Decimal,
    parse_constant=lambda name: None if name == "NaN" else Decimal(name),
    object_pairs_hook=_object,
)
_SPACE = json.decoder.WHITESPACE.match  # type: ignore[attr-defined]


class JsonRows:
    """An object is one row, unless it is a whole data frame. An array, or one object after another, is many."""

    def __init__(self, text: str, path: str, wanted: Collection[Field] | None) -> None:
        self._text, self._path = text, path
        self._rows: list[Object] = []
        self._values: list[tuple[int, int]] = []
        """The offset of each value at the top of the file, and how many rows it gives."""
        at = _SPACE(text).end()
        while at < len(text):
            value, end = self._decode(at)
            end = _SPACE(text, end).end()
            if type(value) is dict:
                is_whole_file = not self._values and end == len(text) and not path.lower().endswith(JSON_LINES)
                rows = _frame_rows(value, wanted) if is_whole_file else [value]
                if rows is None:
                    raise self._error("an object of arrays may count as one row or as many", at)
            elif type(value) is list and all(type(row) is dict for row in value):
                rows = value
            else:
                raise self._error("expected an object, or an array of objects", at)
            self._rows += rows
            self._values.append((at, len(rows)))
            at = end
        self.size = len(self._rows)

    def column(self, field: Field, labels: Collection[str]) -> list[Cell] | None:
        values: list[Any] = self._rows
        if len(field) > 1 and any(".".join(field) in row for row in values):
            field = (".".join(field),)
        for key in field:
            values = [row[key] if type(row) is dict and key in row else _member(row, key) for row in values]
        if values and all(value is _ABSENT for value in values):
            return None
        if set(map(type, values)) == {Decimal}:
            return values
        for row, value in enumerate(map(_unboxed, values)):
            if type(value) in (list, dict) and value:
                problem = f"`{'.'.join(field)}` holds several values, not one"
                fix = "Name one of them, or give one value per row, in an array of objects."
                raise InvalidInput(problem, fix, path=self._path, line=self.line(row))
            values[row] = _cell(value, labels)
        return values

    def all_columns(self) -> dict[Field, list[Cell]]:
        columns: dict[Field, list[Cell]] = {}
        for at, row in enumerate(self._rows):
            waiting: list[tuple[Field, Any]] = [((), row)]
            while waiting:
                field, value = waiting.pop()
                value = _unboxed(value)
                if type(value) is dict:
                    waiting += [((*field, key), each) for key, each in value.items()]
                    continue
                if field not in columns:
                    if len(columns) * self.size > MAX_CELLS:
                        raise self._error(f"its rows and keys make more than {MAX_CELLS:,} cells", 0)
                    columns[field] = [None] * self.size
                # An array stays one cell, so that a long one does not become as many columns.
                is_array = type(value) is list and value
                columns[field][at] = json.dumps(value, default=float, sort_keys=True) if is_array else _cell(value, ())
        return columns

    def texts(self) -> set[str]:
        return {value for row in self._rows for value in row.values() if type(value) is str}

    def line(self, row: int) -> int:
        """The line on which a row starts."""
        return self._text.count("\n", 0, self._starts[row]) + 1

    @cached_property
    def _starts(self) -> list[int]:
        starts = []
        for at, count in self._values:
            if self._text[at] != "[":
                starts += [at] * count
                continue
            for _ in range(count):
                starts.append(self._text.index("{", at))
                at = self._decode(starts[-1])[1]
        return starts

    def _decode(self, at: int) -> tuple[Any, int]:
        try:
            return _DECODER.raw_decode(self._text, at)
        except json.JSONDecodeError as error:
            raise self._error(f"not valid JSON: {error.msg}", error.pos) from None
        except _RepeatedKey as error:
            raise self._error(f"the key `{error}` stands twice in one object", at) from None
        except (RecursionError, ArithmeticError):
            raise self._error("nested too deeply, or a number is out of range", at) from None

    def _error(self, problem: str, offset: int) -> InvalidInput:
        line = self._text.count("\n", 0, offset) + 1
        return InvalidInput(problem, "Correct the file and commit it.", path=self._path, line=line)


def _frame_rows(top: Object, wanted: Collection[Field] | None) -> list[Object] | None:
    """The rows of an object that is a data frame, in a layout of pandas or R. Any other object is one row.

    As in CSV, the column of row numbers has an empty name. None if only the wanted columns could tell.
    """
    members = list(top.values())
    kinds = set(map(type, members))
    if top.keys() == {"schema", "data"} and _is_array_of(dict, top["data"]):
        return list(top["data"])
    if top.keys() - {"index"} == {"columns", "data"} and _is_array_of(list, top["data"]):
        names = top["columns"]
        if _is_array_of(str, names) and all(len(row) == len(set(names)) == len(names) for row in top["data"]):
            return [dict(zip(names, row, strict=True)) for row in top["data"]]
    # `t.acc["10"]` picks one member, so the numbers in such an object are names and not row numbers.
    if kinds == {dict} and not any(key.isdigit() for field in wanted or () for key in field):
        index = members[0].keys()
        if all(map(str.isdigit, index)) and all(each.keys() == index for each in members):
            return [{"": row} | {name: column[row] for name, column in top.items()} for row in index]
        if all(map(str.isdigit, top)):
            return [{"": row} | cells for row, cells in top.items()]
    if kinds == {list} and len(set(map(len, members))) == 1 and len(members[0]) > 1:
        if wanted is not None and not wanted:
            return None
        return [dict(zip(top, row, strict=True)) for row in zip(*members, strict=True)]
    return [top]


def _is_array_of(kind: type, value: Any) -> bool:
    return type(value) is list and all(type(each) is kind for each in value)


def _member(value: Any, key: str) -> Any:
    """The member with this key, or with the one key that differs in spelling alone."""
    value = _unboxed(value)
    if type(value) is not dict:
        return _ABSENT
    found = [key] if key in value else [name for name in value if loose_name(name) == loose_name(key)]
    return value[found[0]] if len(found) == 1 else _ABSENT


def _unboxed(value: Any) -> Any:
    """R writes a single value as an array of one."""
    return value[0] if type(value) is list and len(value) == 1 else value


def _cell(value: Any, labels: Collection[str]) -> Cell:
    """R writes NULL as an empty object."""
    return cell(value, labels) if type(value) is str else value if type(value) in (Decimal, bool) else None
