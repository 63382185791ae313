"""A record's lines, with no Markdown parser: what is fenced, and what is a heading."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prereg_ledger.text.dates import DATE
from prereg_ledger.text.patterns import pattern

_FENCE = pattern(r" {0,3}(`{3,}+(?!.*`)|~{3,})\s*(\S*)")
_HEADING = pattern(r" {0,3}(#{1,6})[ \t]+(.*)")
RULE = pattern(r" {0,3}(?:-{3,}|\*{3,}|_{3,}|={3,})$")
NUMBERED_HEADING = pattern(r"\d{1,2}(?:\.\d{1,2})*[.)] +[^\W\d].{0,150}(?<![.,;:])$")
_LOST_BREAK = pattern(
    rf" (?=#{{1,6}} |\*\*{DATE}|- (?:\*\*|[A-Z])|\d\d?\. (?:\*\*|`)"
    r"|(?:\*\*)?(?:Status|Filed|Frozen|Date|Pre-?regist\w+|Protocol|Authors?):)"
)


class Line(NamedTuple):
    at: int
    """The index into the list of lines."""
    text: str
    level: int
    """1 to 6 for a heading, whose marks `text` no longer has; otherwise 0."""
    opens: bool
    """Whether a paragraph starts here."""
    fence: str | None
    """Inside a code fence, its language (which may be empty)."""


def scan(lines: list[str]) -> Iterator[Line]:
    """Every line that is not blank. A fence's own lines come as empty text."""
    closer, language, opens = "", "", True
    for at, text in enumerate(lines):
        if not text:
            opens = True
            continue
        fence = _FENCE.match(text) if text[0] in " `~" else None
        if closer:
            closes = fence is not None and fence[1].startswith(closer) and not fence[2]
            yield Line(at, "" if closes else text, 0, False, language)
            closer, opens = ("", True) if closes else (closer, False)
        elif fence:
            closer, language = fence[1], fence[2].casefold()
            yield Line(at, "", 0, True, language)
        elif text[0] in " #" and (heading := _HEADING.match(text)):
            yield Line(at, heading[2].rstrip("# "), len(heading[1]), True, None)
            opens = True
        else:
            below = lines[at + 1] if opens and at + 1 < len(lines) else ""
            underlined = below.startswith(("===", "---")) and RULE.match(below) and not RULE.match(text)
            yield Line(at, text, (1 if below[0] == "=" else 2) if underlined else 0, opens, None)
            opens = text[0] in " -*_=" and bool(RULE.match(text))


def reflow(text: str) -> tuple[list[str], list[int]]:
    """The lines of a text and the number of each, with breaks put back where a paste has lost them."""
    lines = text.split("\n")[:-1]
    if " ## " not in text:
        return lines, list(range(1, len(lines) + 1))
    pieces, numbers = [], []
    for number, line in enumerate(lines, 1):
        parts = _LOST_BREAK.sub("\n\n", line).split("\n") if line.count(" ## ") > 1 else [line]
        pieces += parts
        numbers += [number] * len(parts)
    return pieces, numbers


def spaced(text: str) -> str:
    """With plain spaces for the no-break ones that word processors leave."""
    return text.replace("\xa0", " ")


def plain(text: str) -> str:
    """One line of text without links, emphasis or code marks."""
    text = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    return " ".join(re.sub(r"\*\*|__|`|(?<![\w*])\*(?=\w)|(?<=[\w.:)])\*(?![\w*])", "", text).split())
