"""Keeps other people's text from steering a terminal, a page or a log."""

import re
import shlex

_HIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Text with its control and bidi characters spelled out. Tabs and line ends stay."""
    return _HIDDEN.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return visible(text).replace("\n", "\\n").replace("\t", " ")


def inert(text: str) -> str:
    """Text in which a CI runner finds no workflow command."""
    return (
        re.sub(r"(?m)^([^\S\n]*)::", r"\1\\x3a:", text).replace("##[", "#\\x23[")
        if "::" in text or "##[" in text
        else text
    )


def quoted(word: str) -> str:
    """Someone's text as one word of a suggested command."""
    return shlex.quote(word.replace("\n", "?"))


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
