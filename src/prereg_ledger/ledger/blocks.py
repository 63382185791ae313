"""Cuts what a commit appended into blocks, by lines alone."""

import re
from dataclasses import dataclass, replace

from prereg_ledger.ledger.labels import WITHDRAWN, Kind, Label, log_after, log_at_end, read_label
from prereg_ledger.text.dates import first_date
from prereg_ledger.text.lines import RULE, Line, scan
from prereg_ledger.text.patterns import pattern

_CONFLICT = pattern(r"^(?:<{7}|>{7})(?: |$)", re.M)


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    """Whole lines, the first and last of them not blank."""
    line: int
    date: str | None = None
    labelled: bool = True
    withdraws: bool = False
    key: str = ""
    """Once it is sealed, its digest; numbered if the same text stands twice."""
    gap: int = 0
    """The blank lines above it."""


def has_conflict_markers(text: str) -> bool:
    return bool(_CONFLICT.search(text))


def split_appended(before: str, tail: str) -> list[Block]:
    """The blocks of `tail`, which was appended to `before`. Every line that is not blank is in one of them."""
    log = log_at_end(before) if tail else None
    lines = tail.split("\n")
    parts: list[_Part] = []
    rule: int | None = None
    for line in scan(lines):
        if line.opens and line.fence is None and RULE.match(line.text):
            rule = line.at if rule is None else rule
            continue
        label = read_label(line, log)
        log = log_after(line, log)
        if not parts or parts[-1].ends_at(line, label, rule is not None):
            parts.append(_Part(line.at if rule is None else rule, line, label))
        else:
            parts[-1].take(line, label)
        rule = None
    first = before.count("\n") + 1
    if not parts:
        return [] if rule is None else [make_block(lines, rule, len(lines), None, first)]
    ends = [part.start for part in parts[1:]] + [len(lines)]
    return [make_block(lines, part.start, end, part.label, first) for part, end in zip(parts, ends, strict=True)]


def make_block(lines: list[str], start: int, end: int, label: Label | None, first_line: int = 1) -> Block:
    own = lines[start:end]
    words = [line.text for line in scan(own) if line.fence is None and not RULE.match(line.text)]
    says_withdrawn = any(map(WITHDRAWN.match, words))
    date = first_date(words[0][:300]) if words else None
    if not date and len(words) > 1:
        date = first_date(words[1][:45])
    block = Block("amendment", "\n".join(own).rstrip("\n") + "\n", first_line + start, date, False, says_withdrawn)
    if label:
        return replace(block, kind=label.kind, labelled=True, withdraws=says_withdrawn or label.kind == "withdrawal")
    return block


@dataclass
class _Part:
    start: int
    opener: Line
    label: Label | None
    has_body: bool = False

    def ends_at(self, line: Line, label: Label | None, after_rule: bool) -> bool:
        if self.opener.level and not self.has_body and not 0 < line.level <= self.opener.level:
            return False
        if not self.label:
            return label is not None and (line.level > 0 or label.dated or after_rule)
        if line.level and line.level <= (self.opener.level or 6):
            return True
        return label is not None and (label.dated or after_rule)

    def take(self, line: Line, label: Label | None) -> None:
        # A heading that only opens a section, such as `## Updates`, leaves the label to the heading below it.
        if label and line.level and not self.has_body and not self.label:
            self.label = label
        self.has_body = self.has_body or not (line.level or RULE.match(line.text))
