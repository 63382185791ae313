"""The output of `diff` in a terminal, with its marks in colour."""

import re

from prereg_ledger.render.screen import Piece, Screen

_MARKED = re.compile(r"(\[-.*?(?:-\]|\Z)|\{\+.*?(?:\+\}|\Z)|^(?:===|@@) [^\n]*)", re.S | re.M)
_STYLES = {"[": "red", "{": "green", "=": "bold", "@": "dim"}


def print_difference(screen: Screen, text: str) -> None:
    lines: list[list[Piece]] = [[]]
    for number, part in enumerate(_MARKED.split(text.removesuffix("\n"))):
        style = _STYLES[part[0]] if number % 2 else ""
        first, *others = part.split("\n")
        lines[-1].append((first, style))
        lines += [[(row, style)] for row in others]
    for line in lines:
        screen.line(*line)
