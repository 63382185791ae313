"""Keeps other people's text from steering a terminal, a page or a log."""

import re
import shlex
from collections.abc import Sequence

_HIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Text with its control and bidi characters spelled out. Tabs and line ends stay."""
    return _HIDDEN.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return visible(text).replace("\n", "\\n").replace("\t", " ")


def inert(text: str) -> str:
    """Text in which a CI runner finds no workflow command."""
    if "::" not in text and "##[" not in text:
        return text
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1\\x3a:", text).replace("##[", "#\\x23[")


def quoted(word: str) -> str:
    """Someone's text as one word of a command, for bash and zsh. The result is one line of printable text."""
    if inert(one_line(word)) != word:
        return "$'" + re.sub(r"[^\w ./-]", _as_byte_escapes, word) + "'"
    safe = shlex.quote(word)
    # zsh expands a bare `=name` to the path of a program.
    return f"'{safe}'" if safe.startswith("=") else safe


def _as_byte_escapes(found: re.Match[str]) -> str:
    return "".join(f"\\x{byte:02x}" for byte in found[0].encode(errors="surrogateescape"))


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], limit: int = 5) -> str:
    """`a, b and c`, or past the limit `a, b and 7 more`."""
    shown = [*items[:limit], f"{len(items) - limit:,} more"] if len(items) > limit else list(items)
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)
