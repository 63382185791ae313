"""What a record says of itself: title, ID, date and status."""

import re
from typing import Literal, NamedTuple

from prereg_ledger.ledger.blocks import Block
from prereg_ledger.ledger.frontmatter import body_start
from prereg_ledger.ledger.ids import is_id
from prereg_ledger.text.canonical import line_at
from prereg_ledger.text.dates import DATE, first_date
from prereg_ledger.text.lines import RULE, plain, reflow, scan
from prereg_ledger.text.patterns import pattern

State = Literal["draft", "frozen", "held", "withdrawn", "superseded"]

_HEAD = 6000
_LONGEST_STATUS = 1500
_WRAPPED = 68
_FIELD = r"(?:^[\W_]{0,8}|(?<=[.|·;)*]) +[*_]{0,2})"
_STATUS = pattern(rf"{_FIELD}(?:status|estado)[*_\"]*[ \t]*:[*_]*\s*|^#+ [\d. ]*status\n\s*", re.I | re.M)
_NEXT_FIELD = pattern(r" [|·] |(?<=[.;)*]) +[*_]{0,2}[A-Z][\w -]{1,24}[*_]{0,2}:")
_NEW_LINE = pattern(r"$|[-*+>#|•] |#|\d+\. |[*_]{0,2}[A-Z][\w -]{1,30}[*_]{0,2}:")
_ID_FIELD = pattern(
    r"^[\W_]{0,8}(?:(?:(?:study|record|experiment|protocol|pre-?reg\w*)[ _])?id|protocol|study|experiment)"
    r"[*_\"]*:[*_ `\"']*([\w.-]*[^\W_])[*_`\"',.]*$",
    re.I | re.M,
)
_TITLE_FIELD = pattern(r"^\s{0,4}\"?title\"?: *[\"']?([^|>\n].*?)[\"']?,?$", re.I | re.M)
_ID_TOKEN = pattern(r"(?=.*\d)[A-Z][A-Za-z]{0,9}\d*[a-z]?(?:[-._][A-Za-z0-9]+)*")
_DATED = pattern(
    r"(?<![\w-])(?:filed|frozen|(?:pre-?)?registered|locked|dated?|written|created|fecha)"
    rf"(?: (?:on|at))?[\W_]{{1,8}}({DATE})",
    re.I,
)
_STATES: dict[State, re.Pattern[str]] = {
    "withdrawn": pattern(r"^(?i:withdrawn|retracted)\b|(?<!NOT )(?<!not )\bWITHDRAWN\b"),
    "superseded": pattern(r"^superseded\b", re.I),
    "held": pattern(
        r"(?:(?i:(?:^|[—–;,] ?|- |\b(?:execution|work|runs?|study|is|remains|stays) )(?:held|(?:on )?hold))"
        r"|(?<!NOT )(?<!NO )(?<!not )(?<!longer )\b(?:HELD|HOLD|on hold))"
        r"\b(?!(?i:[- ]?out|[- ]in\b| (?:is |was )?(?:lifted|released|cleared|constant|fixed)))"
    ),
    "draft": pattern(r"^draft\b", re.I),
    "frozen": pattern(r"(?<!not )(?<!yet )(?<!be )\b(?:frozen|locked|sealed|(?:pre-?)?registered)\b", re.I),
}


class Found(NamedTuple):
    value: str
    line: int


def status_span(text: str) -> tuple[int, int] | None:
    """Where the value of the status line starts and ends, with the lines that it wraps onto."""
    label = _STATUS.search(text, 0, _HEAD)
    if not label:
        return None
    start = label.end()
    end = text.find("\n", start)
    while end > 0 and end < start + _LONGEST_STATUS and _wraps(text, end):
        if text[start:end].rstrip("*_").endswith(".") and not label[0].lstrip().startswith("**"):
            break
        end = text.find("\n", end + 1)
    end = min(end if end > 0 else len(text), start + _LONGEST_STATUS)
    field = _NEXT_FIELD.search(text, start, end)
    return start, field.start() if field else end


def _wraps(text: str, end: int) -> bool:
    """Whether the line that ends here does so only because the next word would not fit."""
    following = text[end + 1 : end + 200].partition("\n")[0]
    width = end - text.rfind("\n", 0, end) + len(following.partition(" ")[0])
    return width > _WRAPPED and not _NEW_LINE.match(following)


def read_status(text: str) -> Found | None:
    """The first sentence of the status line."""
    span = status_span(text)
    if not span:
        return None
    value = re.split(r"(?<=\.) ", plain(text[span[0] : span[1]]), maxsplit=1)[0]
    return Found(re.sub(r"^\W+", "", value), line_at(text, span[0]))


def read_state(text: str, blocks: list[Block]) -> tuple[State, int] | None:
    for block in blocks:
        if block.withdraws:
            return "withdrawn", block.line
    status = read_status(text)
    if not status:
        return None
    state = next((state for state, sign in _STATES.items() if sign.search(status.value)), None)
    admission = next((block for block in blocks if block.kind == "admission"), None)
    if state == "held" and admission:
        return "frozen", admission.line
    return (state, status.line) if state else None


def read_title(text: str, is_data: bool = False) -> Found | None:
    start = len(text) if is_data else body_start(text)
    if field := _TITLE_FIELD.search(text, 0, min(start, _HEAD)):
        return Found(plain(field[1]), line_at(text, field.start(1)))
    lines, numbers = reflow(text[start : start + _HEAD] + "\n")
    opening = [line for line in scan(lines[:30]) if line.opens and line.fence is None and not RULE.match(line.text)]
    headings = [line for line in opening if line.level]
    for line in [line for line in headings if line.level == 1] or opening[:1]:
        is_sentence = not line.level and (line.text.endswith(".") or re.match(r"\W*H\d+[a-z]?\W*:", line.text))
        if len(line.text) <= 300 and not is_sentence and not _STATUS.match(line.text):
            return Found(plain(line.text), line_at(text, start) + numbers[line.at] - 1)
    return None


def read_id(text: str, title: Found | None) -> Found | None:
    """A labelled ID; else one that stands apart in the title; else one that title and status line share."""
    for field in _ID_FIELD.finditer(text, 0, _HEAD):
        labelled = "id" in field[0].partition(":")[0].casefold()
        is_file = re.search(r"\.[a-zA-Z]{2,4}$", field[1])
        if is_id(field[1]) and not is_file and (labelled or _ID_TOKEN.fullmatch(field[1])):
            return Found(field[1], line_at(text, field.start(1)))
    if not title:
        return None
    for part in re.split(r"\s[-/|]\s|[—–:()\[\],]", title.value):
        token = re.sub(r"(?i)^pre-?reg\w* | pre-?reg\w*$", "", part.strip())
        if _ID_TOKEN.fullmatch(token) and is_id(token):
            return Found(token, title.line)
    status = read_status(text)
    word = status.value.partition(" ")[0] if status else ""
    if _ID_TOKEN.fullmatch(word) and is_id(word):
        spelled = re.escape(word).replace(r"\-", "[- ]")
        if shared := re.search(rf"\b{spelled}\b", title.value, re.I | re.A):
            return Found(shared[0].replace(" ", "-"), title.line)
    return None


def read_date(text: str, blocks: list[Block]) -> Found | None:
    """The date of registration, from the lines above the record's second section."""
    sections = [heading.start() for heading in re.finditer(r"(?m)(?:^| )## ", text[:_HEAD])]
    for found in _DATED.finditer(text, 0, sections[1] if len(sections) > 1 else _HEAD):
        line = line_at(text, found.start(1))
        in_block = any(0 <= line - block.line < block.text.count("\n") and found[0] in block.text for block in blocks)
        if not in_block:
            date = first_date(found[1])
            return Found(date, line) if date else None
    return None
