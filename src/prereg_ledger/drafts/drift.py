"""How much of a plan's own text changed between two versions."""

import re
from typing import Literal, cast, get_args

from prereg_ledger.ledger.blocks import split_appended
from prereg_ledger.ledger.labels import Kind, read_label
from prereg_ledger.records.forms import is_placeholder
from prereg_ledger.records.header import status_span
from prereg_ledger.records.thresholds import THRESHOLD
from prereg_ledger.report.audits import Drift
from prereg_ledger.text.canonical import is_opaque
from prereg_ledger.text.lines import RULE, Line, scan
from prereg_ledger.text.patterns import pattern

DRIFTS: tuple[Drift, ...] = get_args(Drift)
"""From the smallest change to the largest."""
ALTERING: tuple[Drift, ...] = ("inserted", "rewritten")

_Passage = Literal["outcome", "block"]

_OUTCOME = (
    r"outcomes?|results?|verdicts?|findings?|conclusions?|closure|closed|close-?out|post-?(?:run|mortem|script)"
    r"|adjudication|disposition|what happened|ergebnis(?:se)?|resultados?"
)
_OUTCOME_HEADING = pattern(rf"\b(?:{_OUTCOME})\b|^\W*(?:[\w-]+ )?status\b", re.I)
_BANNER = pattern(
    rf"\W{{0,12}}(?:[\w-]+ ){{0,2}}?(?:{_OUTCOME}|status|superseded|withdrawn)\b[*_ ]*(?:[:(—–.-]|\d|$)", re.I
)
_BULLET = pattern(r"( *)[-*+•] +")
_STATUS = pattern(r"[\W\d]{0,8}status[*_ ]*(?::|$)", re.I)
_LOG = pattern(
    r"[\W\d]{0,12}(amendment|deviation|correction)(?:s|s? log|s? from (?:the |this )?(?:plan|protocol|pre-?reg\w*))"
    r"\W*(?:\(.*)?",
    re.I | re.A,
)
_FORESEEN = pattern(
    r"\b(?:expected|predicted|planned|anticipated|possible|primary|secondary|measures?|rules?|criteria|pre-?registration)\b",
    re.I,
)
# Wording that sets a rule or makes a prediction is a change of plan, under whatever heading it stands.
_PLANS_SOMETHING = pattern(
    r"\b(?:(?:accept|reject)(?:ed)? (?:only )?if|we (?:now |also )?(?:predict|hypothesi[sz]e|expect)\b"
    r"|(?:threshold|criterion|bar|outcome) (?:is|was) (?:now|lowered|raised|changed))",
    re.I,
)
_NOT_YET = pattern(
    r"\W*(?:pending|not (?:yet )?run|none(?: yet| so far)?|no (?:deviations|amendments)"
    r"|(?:to|will) be (?:filled|added|appended|recorded))\b.{0,80}",
    re.I,
)


def classify(before: str, after: str) -> Drift:
    if before == after:
        return "none"
    if not before or not after or is_opaque(before) or is_opaque(after):
        return "rewritten"
    if _only_blocks_added(before, after):
        return "appended"
    restated = _with_status_of(after, before)
    if restated != before and _only_blocks_added(restated, after):
        return "status-only"
    for old in before, restated:
        if (added := _additions(old, after)) is not None:
            return "outcome-only" if "outcome" in added else "appended" if old == before else "status-only"
    lines = iter(after.split("\n"))
    return "inserted" if all(line in lines for line in restated.split("\n") if line) else "rewritten"


def with_plain_bullets(text: str) -> str:
    """The text with `-` as the mark of each list item. A sign in code or in a wrapped sentence stays."""
    lines, in_list, last = text.split("\n"), False, ""
    for line in scan(lines):
        in_list = in_list or line.opens or last.endswith(":")
        if line.fence is None and in_list and (bullet := _BULLET.match(line.text)) and not line.level:
            lines[line.at] = f"{bullet[1]}- {line.text[bullet.end() :]}"
        else:
            in_list = in_list and not line.opens and line.text.startswith(" ")
        last = line.text
    return "\n".join(lines)


def _with_status_of(after: str, before: str) -> str:
    """The old text with the new status, unless that drops a threshold which the old status held."""
    old, new = status_span(before), status_span(after)
    if old and new and set(THRESHOLD.findall(before, *old)) <= set(THRESHOLD.findall(after, *new)):
        return before[: old[0]] + after[new[0] : new[1]] + before[old[1] :]
    return before


def _only_blocks_added(before: str, after: str) -> bool:
    return after.startswith(before) and all(block.labelled for block in split_appended(before, after[len(before) :]))


def _additions(before: str, after: str) -> set[_Passage] | None:
    """What kinds of passage the new lines lie in. None if one lies elsewhere, or an old line is gone."""
    old, kept, added = _lines(before), 0, set[_Passage]()
    opener: Line | None = None  # The first line of the passage that new lines may lie in.
    passage: _Passage = "outcome"
    for line in _lines(after):
        if kept < len(old) and _is_kept(old[kept], line):
            if line.text != old[kept].text:
                added.add("outcome")
            kept += 1
            if opener and (passage == "block" or _STATUS.match(opener.text)) and _continues(opener, line):
                continue  # A status, or a log of deviations, may grow around its old lines.
            opener = None
            body = kept + (kept < len(old) and _holds_place(old[kept]))
            is_blank = line.level and (body == len(old) or 0 < old[body].level <= line.level)
            if log_kind(line):
                opener, passage, kept = line, "block", body
            elif is_blank and _opens_outcome(line):
                opener, passage, kept = line, "outcome", body
            elif _STATUS.match(line.text):
                opener, passage = line, "outcome"
            continue
        if not (opener and _continues(opener, line)):
            if _opens_outcome(line):
                opener, passage = line, "outcome"
            elif (label := read_label(line, None)) and (kept == len(old) or (line.level and label.dated)):
                opener, passage = line, "block"
            else:
                return None
        if passage == "outcome" and _PLANS_SOMETHING.search(line.text):
            return None
        added.add(passage)
    return added if added and kept == len(old) else None


def log_kind(line: Line) -> Kind | None:
    """The kind of change that this heading opens a list of, as `Deviations` and `Amendment log` do."""
    found = _LOG.fullmatch(line.text) if line.level else None
    return cast("Kind", found[1].lower()) if found else None


def _lines(text: str) -> list[Line]:
    return [line for line in scan(text.split("\n")) if line.text and not RULE.match(line.text)]


def _is_kept(old: Line, new: Line) -> bool:
    """Whether a line is as it was, or has only gained a status at its end."""
    if old.level != new.level or not new.text.startswith(old.text):
        return False
    added = new.text[len(old.text) :]
    return not added or (added[0] == " " and bool(_STATUS.match(added)) and not _PLANS_SOMETHING.search(added))


def _opens_outcome(line: Line) -> bool:
    if line.fence is not None:
        return False
    if line.level:
        return bool(_OUTCOME_HEADING.search(line.text)) and not _FORESEEN.search(line.text)
    banner = _BANNER.match(line.text)
    return bool(banner and not _FORESEEN.search(banner[0]))


def _continues(opener: Line, line: Line) -> bool:
    """A section runs to the next heading of its level. A banner is one paragraph, or one quotation."""
    if opener.level:
        return not 0 < line.level <= opener.level
    return not line.opens or (opener.text.startswith(">") and line.text.startswith(">"))


def _holds_place(line: Line) -> bool:
    return not line.level and (is_placeholder(line.text) or bool(_NOT_YET.fullmatch(line.text)))
