"""The documents that a text names, and whether it calls one its plan."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from prereg_ledger.audits.contents import OPENING
from prereg_ledger.text.patterns import pattern

_SUFFIX = pattern(r"\.(?:md|markdown|txt|[Rq]md|rst|pdf|docx|tex|ya?ml)\b")
_NAME_BACKWARDS = pattern(r"[\w./@+-]*")
_LABEL = pattern(
    r"(?:^|[.|·;*] )\W{0,8}(?:(?:(?P<strong>pre-?reg\w*|registered)"
    r"(?: (?:spec\w*|plan|protocol|design|record|doc\w*|file|in|at))?"
    r"|(?:(?:frozen|executed|source|locked|governing|study|experiment) )?"
    r"(?:spec(?:ification)?|protocol|analysis plan|contract)"
    r"|frozen (?:plan|design))(?: \([^()]{0,60}\))?)[*_]*\s*[:|][\s*_`\[<\"']*(?:[^\[\]]{0,120}\]\()?$",
    re.I,
)
# A label in the running text of a result's opening: `Pre-registered as X.md`, `against the frozen spec X.md`.
_RUNNING_LABEL = pattern(
    r"\b(?:(?P<strong>pre-?reg\w*|(?:declared|registered|pre-?specified)(?= in))|frozen (?:spec|protocol|plan))"
    r"(?: (?:in|at|as|is))?[\s*_`\[(>]+(?:[^\[\]]{0,100}\]\()?$",
    re.I,
)
_ANOTHER_STUDY = pattern(
    r"\b(?:earlier|previous|prior|next|new|parent|follow-up|follows|sibling|other|separate|see|unlike|extends|builds"
    r"|companion|successor|predecessor|supersed\w+)\b(?:[^.;]|\.\w)*$",
    re.I,
)
_WITHOUT_SUFFIX = pattern(
    r"(?:^\W{0,6}pre-?reg\w*[*_]*:|\bpre-?registered as)[\s*_`]+([\w-]*[^\W_])(?![\w./-]*\.\w)", re.I | re.M
)


class Mention(NamedTuple):
    name: str
    """A file's name, or the ID or stem of a plan."""
    label: Literal["registered", "spec", "opening"] | None
    """`registered` after `Pre-registered:` and the like, `spec` after `Spec:`, `opening` for a bare early mention."""


def mentions(text: str, is_result: bool) -> Iterator[Mention]:
    """Only in a result does running text count as a label."""
    for suffix in _SUFFIX.finditer(text):
        before = text[max(suffix.start() - 300, 0) : suffix.start()]
        length = _NAME_BACKWARDS.match(before[::-1]).end()  # type: ignore[union-attr]
        if not length:
            continue
        name, lead = before[-length:] + suffix[0], before[:-length]
        lines = lead.rstrip("`[ ").rsplit("\n", 2)
        line = (lines[-1] or (lines[-2] if len(lines) > 1 else ""))[-200:]
        label = _LABEL.search(line) if ":" in line or "|" in line else None
        early = is_result and suffix.start() < OPENING and not _ANOTHER_STUDY.search(lead[-80:])
        if early and not label:
            label = _RUNNING_LABEL.search(lead[-120:])
        if label:
            yield Mention(name, "registered" if label["strong"] else "spec")
        else:
            yield Mention(name, "opening" if early else None)
    for found in _WITHOUT_SUFFIX.finditer(text, 0, OPENING):
        yield Mention(found[1], "registered")
