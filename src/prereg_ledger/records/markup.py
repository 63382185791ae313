"""Brings the many ways to type a plan closer to plain Markdown. No line is added or removed."""

import html
import re

from prereg_ledger.records.formats.markdown import without_comments
from prereg_ledger.records.topics import title_of
from prereg_ledger.text.lines import NUMBERED_HEADING
from prereg_ledger.text.patterns import pattern

_BULLET = pattern(r"^(\s*)(?:[•◦▪‣·●○■–]|o(?=\t))\s+")
_LAYOUT_LINE = pattern(
    r"\s*(?::::.*|\{\{<.*>\}\}"
    r"|(?:\\(?:newpage|clearpage|noindent|[vh]space|setlength|(?:begin|end)group)\b\*?(?:\{[^{}]*\})*+ ?)+)$"
)
_ATTRIBUTES = pattern(r" ?\{(?:[#.][A-Za-z][^{}\n]{0,200}|-)\}")
_TAG = pattern(r"</?(?:a|b|br|center|details|div|em|font|i|li|mark|ol|p|span|strong|su[bp]|summary|u|ul)\b[^<>]*>")
_SUBSCRIPT = pattern(r"\$?\bH\$?(?:_\{?|~)(\d{1,2}[a-z]?)[}~]?\$?|\bH([₀-₉]{1,2})")
_TEX_SIGN = pattern(r"\\(geq?|leq?|gt|lt|alpha|times)(?:slant)?(?![a-z])")
_SIGNS = {"ge": "≥", "geq": "≥", "le": "≤", "leq": "≤", "gt": ">", "lt": "<", "alpha": "α", "times": "×"}
_ESCAPE = pattern(r"\\([<>%&#_.()\[\]'\"~-]|$)", re.M)
_EMPHASIS = pattern(r"(?<![\w\\])_([^\W_][^_\n]{0,200})_(?!\w)")
_CODE_SPAN = pattern(r"(`{1,3})([^`]+)\1")
_LINK = pattern(r"!?\[(?P<text>[^\[\]]*)\]\([^()]*\)")
_STRONG = pattern(
    r"(?:(?<![\w/])|(?=\*\*(?:[^\W\d]{2}|[.:,;] ?\*\*)))(\*\*|__)(?P<text>[^\s/](?:(?!\1).){0,2000}?\*?)\1(?!\*)", re.S
)
_SLANTED = pattern(r"(?<![\w*/])\*(?P<text>[^\s*](?:[^*]{0,2000}[^\s*])?)\*(?![\w*])")
_LONE_MARK = pattern(r"`|(?<![\w)/*])\*++(?=[^\s/])|(?<=[^\s*/])\*++(?![\w(/])")
_LITERAL_STAR = "\0"  # No text holds it.
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def as_markdown(lines: list[str]) -> list[str]:
    """Blanks comments and layout. Plain text has bullets and headings too; they get the marks that the parser knows."""
    lines = [line.rstrip() for line in without_comments("\n".join(lines)).split("\n")]
    has_headings = any(line.startswith("#") for line in lines)
    marked = []
    for at, line in enumerate(lines):
        if _LAYOUT_LINE.match(line):
            marked.append("")
        elif line and not has_headings and _is_plain_heading(lines, at):
            number = re.match(r"[\d.]*\d", line)
            marked.append("#" * min(2 + (number[0].count(".") if number else 0), 6) + " " + line)
        elif re.fullmatch(r"\d{2,9}\.", line):
            marked.append(line.replace(".", "\\."))  # The answer `120.` is no empty list item.
        else:
            marked.append(_BULLET.sub(r"\1- ", line))
    return marked


def tidied(source: str) -> str:
    """A paragraph without attributes, tags and escapes, and with `$H_1$` as `H1`."""
    source = _TAG.sub(lambda tag: " " if tag[0].startswith("<br") else "", _ATTRIBUTES.sub("", source))
    source = _SUBSCRIPT.sub(lambda found: "H" + (found[1] or found[2].translate(_DIGITS)), source)
    source = _EMPHASIS.sub(r"*\1*", _TEX_SIGN.sub(lambda sign: _SIGNS[sign[1]], source))
    return re.sub(
        r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]).replace("\n", " "), _ESCAPE.sub(r"\1", source)
    )


def unmarked(source: str) -> str:
    """One line without links and paired marks. `x**2`, `out/**` and what stands in backticks stay as typed."""
    source = _CODE_SPAN.sub(lambda code: code[2].replace("*", _LITERAL_STAR), source)
    for marks in (_LINK, _STRONG, _SLANTED):
        source = marks.sub(lambda found: found["text"], source)
    return " ".join(source.replace(_LITERAL_STAR, "*").split())


def unmarked_fragment(source: str) -> str:
    """As `unmarked`, for words that were cut from a sentence, so that a mark may have lost its partner."""
    return _LONE_MARK.sub("", unmarked(source)).strip()


def _is_plain_heading(lines: list[str], at: int) -> bool:
    line = lines[at]
    if at and line.isupper() and len(line) < 50 and line.replace(" ", "").replace("-", "").isalpha():
        return True
    alone = not "".join(lines[max(at - 1, 0) : at] + lines[at + 1 : at + 2])
    return alone and bool(NUMBERED_HEADING.match(line)) and (line.isupper() or title_of(line).count(" ") < 5)
