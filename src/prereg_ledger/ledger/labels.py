"""The grammar of a block's label. It is part of the ledger format: a change here changes old answers."""

import re
from typing import Literal, NamedTuple

from prereg_ledger.text.dates import ANY_DATE, DATE
from prereg_ledger.text.lines import Line, scan
from prereg_ledger.text.patterns import pattern

Kind = Literal["amendment", "correction", "deviation", "note", "admission", "withdrawal", "outcome"]
AMENDING = ("amendment", "correction")
"""The kinds that may restate protocol keys."""

_WORDS: dict[Kind, str] = {
    "amendment": "amendment amendments addendum addenda",
    "correction": "correction corrections erratum errata corrigendum",
    "deviation": "deviation deviations",
    "note": "note notes",
    "admission": "admission",
    "withdrawal": "withdrawal withdrawn",
    "outcome": "outcome outcomes result results verdict",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_LABEL = pattern(
    rf"[\W_]{{0,12}}+(?:{DATE}(?: \(\w+\))?[\W_]{{1,6}}|(?:\d{{1,3}}|[A-Z](?=\.))(?:\.\d{{1,3}})*[.)]? [\W_]{{0,4}})?"
    rf"((?:[\w/-]+ ){{0,4}}?)((?i:{'|'.join(_KINDS)}))(?![^\W_])[*_]*(.*)",
    re.A,
)
_BARE = pattern(rf"$|\s*[:.,(\[—–#\d]|\s+(?:-|(?:[A-Z]\d*|v\d+|[IVX]+)\b|(?i:(?:on|of|dated|recorded) )?{DATE})")
_ANYTHING = pattern(" ")
# What else may follow the word in a heading or a bold lead. `Outcome mapping` and `Withdrawal criteria` are no labels.
_CONTINUATIONS = {
    "amendment": _ANYTHING,
    "deviation": _ANYTHING,
    "note": _ANYTHING,
    "correction": pattern(r" (?:to|of|on|after|before)\b", re.I),
    "admission": pattern(r" (?:granted|notice)\b", re.I),
    "withdrawal": pattern(r" (?:notice|of (?:this|the) (?:record|study|plan|pre-?registration))\b", re.I),
    "outcome": pattern(r" (?:of|from|after|recorded)\b", re.I),
}
_COMPOUNDS = {("audit ", "note"), ("recorded ", "outcome")}
_RECORDED = pattern(rf" \((?i:recorded) {DATE}")
_FORESEEN = pattern("regist|plan|expect|predict|possible")
_BOLD = pattern(r"[>\s]*(?:[-*•] )?(?:\*\*|__)")
_DATE_FIRST = pattern(rf"[\W_]{{0,6}}{DATE}")
_LOGS = r"(?:(audit notes)\b|(amendment|correction|deviation)(?:s| log)\b\W*(?:\(.*)?$)"
_ANY_LOG = pattern(_LOGS, re.M | re.A)
_LOG_HEADING = pattern(rf"[\W\d_]{{0,12}}{_LOGS}", re.I | re.A)
WITHDRAWN = pattern(r"[\W_]{0,8}status[*_ ]*:[\W_]{0,8}withdrawn\b", re.I)


class Label(NamedTuple):
    kind: Kind
    word: str
    rest: str
    dated: bool


def read_label(line: Line, log: Kind | None) -> Label | None:
    """The label that a line gives, if any. `log` is the kind of a dated paragraph under the last heading."""
    text = line.text[:300]
    if line.fence is not None or not (line.opens or (log and text.startswith(("- ", "* ")))):
        return None
    if found := _LABEL.match(text):
        before, word, rest = found[1].casefold(), found[2].casefold(), found[3]
        kind = _KINDS[word]
        marked = line.level > 0 or bool(_BOLD.match(text))
        qualified = (before, kind) in _COMPOUNDS or (line.level > 0 and _takes_any_name(kind, before, rest))
        if (not before or qualified) and (_BARE.match(rest) or (marked and _CONTINUATIONS[kind].match(rest))):
            return Label(kind, word, rest, bool(ANY_DATE.search(text, 0, found.end(2) + 80)))
    if log and _DATE_FIRST.match(text):
        return Label(log, "", text, True)
    return None


def _takes_any_name(kind: Kind, before: str, rest: str) -> bool:
    """`Protocol amendment` is a label, and so is `Pilot outcomes (recorded 2027-01-05)`."""
    return kind == "amendment" or (kind == "outcome" and bool(_RECORDED.match(rest)) and not _FORESEEN.search(before))


def log_after(line: Line, log: Kind | None) -> Kind | None:
    """The kind that dated paragraphs take below this line: `note` under `Audit Notes`, and so on."""
    if line.fence is None and line.opens:
        found = _LOG_HEADING.match(line.text)
        if found and (line.level or len(line.text) < 40):
            return "note" if found[1] else _KINDS[found[2].casefold()]
        if line.level and not _DATE_FIRST.match(line.text):
            return None
    return log


def log_at_end(text: str) -> Kind | None:
    lower = text.lower()
    starts = [at for word in ("audit notes", "amendment", "correction", "deviation") if (at := lower.find(word)) >= 0]
    if not (starts and _ANY_LOG.search(lower, min(starts))):
        return None
    log = None
    for line in scan(text.split("\n")):
        log = log_after(line, log)
    return log
