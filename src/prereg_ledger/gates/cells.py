"""Turns the text of table cells into exact values, and never guesses at a number."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from prereg_ledger.text.patterns import pattern

Cell = Decimal | bool | str | None
"""None is unknown: missing, or not a number."""

_UNKNOWN = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "<na>"}
_TRUTH = {"true": True, "false": False}
_NUMBER = pattern(r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,9})?|inf|infinity)", re.I | re.A)
_COMMA = pattern(r"[+-]?\d+,\d+(?:e[+-]?\d{1,9})?", re.I | re.A)
_POINT = pattern(r"[+-]?\d*\.\d+(?:e[+-]?\d{1,9})?", re.I | re.A)
_GROUPED = pattern(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.A)


class Ambiguous(ValueError):
    """A cell that reads as two different numbers."""

    def __init__(self, row: int, text: str) -> None:
        super().__init__(f"`{text}` is ambiguous: the mark may be a decimal or a thousands separator")
        self.row = row


def cell(text: str) -> Cell:
    text = unicodedata.normalize("NFC", text.strip())
    number = text.replace("−", "-")
    if _NUMBER.fullmatch(number):
        return Decimal(number)
    folded = text.casefold()
    return None if folded in _UNKNOWN else _TRUTH.get(folded, text)


def loose_name(name: str) -> str:
    """A column's name without what people vary: letter case, accents' encoding, and the marks between words."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks that some cell plainly uses as a decimal separator."""
    marks: set[str] = set()
    for text in map(_bare, set(texts)):
        if not _GROUPED.fullmatch(text):
            marks.update("," if _COMMA.fullmatch(text) else "." if _POINT.fullmatch(text) else "")
    return marks


def column(texts: list[str], delimiter: str, file_marks: Callable[[], set[str]]) -> list[Cell]:
    """One column of a delimited file. `1,234`, or `1.234` beside decimal commas, needs evidence from other cells."""
    joined = "\n".join(texts)
    doubtful = "." in joined and (delimiter == ";" or (delimiter == "\t" and _only_grouped(texts)))
    if not doubtful and not re.search(r"[^0-9.eE+\n-]", joined):
        with suppress(InvalidOperation):
            return list(map(Decimal, texts))
    values: list[Cell] = []
    for row, text in enumerate(texts):
        bare = _bare(text)
        if _GROUPED.fullmatch(bare):
            mark, marks = bare[-4], file_marks()
            if marks != {mark} and (marks or mark == "," or delimiter == ";"):
                raise Ambiguous(row, bare)
        values.append(cell(bare.replace(",", ".") if _COMMA.fullmatch(bare) else text))
    return values


def _bare(text: str) -> str:
    return text.strip().replace("−", "-")


def _only_grouped(texts: list[str]) -> bool:
    return all(_GROUPED.fullmatch(text) or "." not in text for text in texts)
