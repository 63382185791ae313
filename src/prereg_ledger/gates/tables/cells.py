"""Turns the text of table cells into exact values, and never guesses at a number."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import lru_cache

from prereg_ledger.text.patterns import pattern

Cell = Decimal | bool | str | None
"""None is unknown: missing, or NaN."""
Field = tuple[str, ...]
"""A column's name, or the keys that lead to a nested JSON value."""

# `none` is not among these: whether it is missing or a label depends on its whole column. See `table.py`.
_MISSING = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "<na>"}
_FLAGS = {"true": True, "false": False}
# As German, French and Spanish spreadsheets write them, always in capitals.
_SPREADSHEET_FLAGS = {"WAHR": True, "FALSCH": False, "VRAI": True, "FAUX": False, "VERDADERO": True, "FALSO": False}
_NUMBER = pattern(r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,9})?|inf|infinity)", re.I | re.A)
_COMMA = pattern(r"[+-]?\d+,\d+(?:e[+-]?\d{1,9})?", re.I | re.A)
_POINT = pattern(r"[+-]?\d*\.\d+(?:e[+-]?\d{1,9})?", re.I | re.A)
_GROUPED = pattern(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.A)


class Ambiguous(ValueError):
    """A cell that reads as two different numbers."""

    def __init__(self, row: int, text: str) -> None:
        super().__init__(f"`{text}` is ambiguous: the mark may be a decimal or a thousands separator")
        self.row = row


def cell(text: str, labels: Collection[str] = ()) -> Cell:
    """The value of a cell. A word among `labels` stays text even if it usually means missing, as `NA` does."""
    text = unicodedata.normalize("NFC", text.strip())
    number = text.replace("−", "-")
    if _NUMBER.fullmatch(number):
        return Decimal(number)
    folded = text.casefold()
    if folded in _MISSING:
        return text if text and text in labels else None
    return _FLAGS.get(folded, _SPREADSHEET_FLAGS.get(text, text))


def literal(text: str) -> Cell:
    """The cell that a quoted text, or a promised value, stands for."""
    found = cell(text)
    return text.strip() if found is None else found


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(_bare(text).replace(",", ".")))


@lru_cache(maxsize=4096)
def loose_name(name: str) -> str:
    """A column's name without what people vary: letter case, accents' encoding, and the marks between words."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def column_name(field: Field) -> str:
    """The one name that all spellings of a field share."""
    return loose_name(".".join(field))


def positions(name: str, names: list[str]) -> list[int]:
    """Where a name stands among names: as it is written, or else in another spelling."""
    exact = [at for at, each in enumerate(names) if each == name]
    return exact or [at for at, each in enumerate(names) if loose_name(each) == loose_name(name)]


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks that some cell plainly uses as a decimal separator."""
    marks: set[str] = set()
    for text in map(_bare, set(texts)):
        if not _GROUPED.fullmatch(text):
            marks.update("," if _COMMA.fullmatch(text) else "." if _POINT.fullmatch(text) else "")
    return marks


def only_digits_and_signs(texts: list[str]) -> bool:
    joined = "".join(texts)
    return joined.isascii() and not joined.encode().translate(None, b"0123456789.eE+-")


def plain_numbers(texts: list[str]) -> list[Cell] | None:
    """The usual column, read at speed. None if any cell is something else."""
    if only_digits_and_signs(texts):
        with suppress(InvalidOperation):
            return list(map(Decimal, texts))
    return None


def column(texts: list[str], labels: Collection[str], delimiter: str, file_marks: Callable[[], set[str]]) -> list[Cell]:
    """One column of a delimited file. `1,234`, or `1.234` beside decimal commas, needs evidence from other cells."""
    points_are_decimal = delimiter == "," or any("." in text and not _GROUPED.fullmatch(text) for text in texts)
    if (points_are_decimal or "." not in "".join(texts)) and (numbers := plain_numbers(texts)):
        return numbers
    values: dict[str, Cell] = {}
    for text in dict.fromkeys(texts):
        bare = _bare(text)
        if _GROUPED.fullmatch(bare):
            mark, marks = bare[-4], file_marks()
            if marks != {mark} and (marks or mark == "," or delimiter == ";"):
                raise Ambiguous(texts.index(text), bare)
        values[text] = cell(bare.replace(",", ".") if _COMMA.fullmatch(bare) else text, labels)
    return list(map(values.__getitem__, texts))


def _bare(text: str) -> str:
    return text.strip().replace("−", "-")
