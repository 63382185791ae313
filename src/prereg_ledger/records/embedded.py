"""Finds the blocks inside a whole record, where no commit boundary says what was appended.

A plan has sections called `Outcomes` and `Withdrawal` too, so a label alone is not enough here.
"""

import re
from dataclasses import replace

from prereg_ledger.ledger.blocks import Block, make_block
from prereg_ledger.ledger.labels import WITHDRAWN, Kind, Label, log_after, read_label
from prereg_ledger.text.dates import ANY_DATE
from prereg_ledger.text.lines import NUMBERED_HEADING, RULE, Line, reflow, scan
from prereg_ledger.text.patterns import pattern

_ANY_LABEL = ("amend", "addend", "correction", "errat", "corrig", "deviation", "note", "admission", "withdr", "outcome")
_AFTERWARDS = pattern(r"\b(?:appended|recorded|added|landed|post[- ]?(?:hoc|run)|(?:run|written) after)\b", re.I)
_NOT_YET = pattern(
    r"\b(?:to be|will|expected|planned|due|pending|tbd|todo|not yet|none|placeholder|template"
    r"|reserved|fill in|blank)\b",
    re.I,
)
_HAPPENED = pattern(r"\b(?:was|were|passed|failed|confirmed|refuted|rejected|falsified|found|observed|gave)\b", re.I)
_CONDITIONAL = pattern(r"\b(?:if|unless|would|must|shall|should|iff)\b", re.I)
_NUMBERED = pattern(r" ?(?:#?\d|[A-Z]\d*\b)")
_NEVER_A_PLAN = {"amendment", "addendum", "erratum", "corrigendum"}


def find_blocks(text: str) -> list[Block]:
    lowered = text.lower()
    if not any(word in lowered for word in (*_ANY_LABEL, "result", "verdict")):
        return []
    lines, numbers = reflow(text)
    marks = [line for line in scan(lines) if line.fence is None and (line.opens or line.text[0] in "-*")]
    plain_text = not any(line.level for line in marks)
    starts: list[tuple[int, int, Label]] = []
    log: Kind | None = None
    for position, line in enumerate(marks):
        label = read_label(line, log) if position else None
        log = log_after(line, log)
        if not label or (log and label.word.endswith("s") and not label.dated):
            continue
        if starts and line.at < starts[-1][1] and not label.dated and label.word not in _NEVER_A_PLAN:
            continue
        after_rule = bool(RULE.match(marks[position - 1].text))
        end = _end(marks, position, lines, plain_text)
        if _evident(line, label, lines[line.at + 1 : min(end, line.at + 40)], after_rule, end == len(lines)):
            starts.append((marks[position - 1].at if after_rule else line.at, end, label))
    limits = [*(start for start, _, _ in starts[1:]), len(lines)]
    return [
        replace(make_block(lines, start, min(end, limit), label), line=numbers[start])
        for (start, end, label), limit in zip(starts, limits, strict=False)
    ]


def _end(marks: list[Line], position: int, lines: list[str], plain_text: bool) -> int:
    """Where the section, or the quoted banner, that starts at this mark ends."""
    opener = marks[position]
    for following in range(position + 1, min(position + 2000, len(marks))):
        line = marks[following]
        numbered = plain_text and NUMBERED_HEADING.match(line.text) and not "".join(lines[line.at + 1 : line.at + 2])
        if 0 < line.level <= (opener.level or 6) or numbered or (opener.text[:1] == ">" and line.opens):
            return marks[following - 1].at if RULE.match(marks[following - 1].text) else line.at
    return len(lines)


def _evident(line: Line, label: Label, body: list[str], after_rule: bool, last: bool) -> bool:
    """Whether this section tells of something that happened, rather than being part of the plan."""
    body = [text for text in body if text and not RULE.match(text)]
    heading = line.level > 0 or bool(NUMBERED_HEADING.match(line.text))
    title = line.text[:120] if heading else re.split(r"[:.]\*\*|\*\*:|: ", line.text[:120], maxsplit=1)[0]
    opening = body[0][:120] if heading and body else line.text[len(title) :][:60]
    dated = bool(ANY_DATE.search(title) or ANY_DATE.search(opening[:30]))
    if label.kind == "outcome":
        lead = opening[:16] if ANY_DATE.search(title) else opening[:40]
        if _NOT_YET.search(title) or _NOT_YET.search(lead) or (heading and not body):
            return False
        if ANY_DATE.search(title) or _AFTERWARDS.search(title):
            return True
        start = " ".join(body[:3])
        unconditional = not (_NOT_YET.search(start) or _CONDITIONAL.search(start))
        return heading and unconditional and (dated or (last and bool(_HAPPENED.search(start))))
    if dated or (heading and _AFTERWARDS.search(title)) or any(map(WITHDRAWN.match, body[:3])):
        return True
    if label.kind in ("withdrawal", "admission", "note") or label.word.endswith("s"):
        return False
    if _NUMBERED.match(label.rest):
        return heading or line.text.startswith("**")
    bare = not label.rest[:2].strip().isalpha() and not _NOT_YET.search(opening[:40])
    return heading and bare and (label.word in _NEVER_A_PLAN or after_rule)
