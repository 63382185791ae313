"""What a file's text says about its part in a study."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prereg_ledger.audits.names import PLAN_WORDS
from prereg_ledger.records.ids import PREREG_WORD
from prereg_ledger.text.dates import DATE
from prereg_ledger.text.patterns import pattern

OPENING = 1500
_DECLARED = pattern(
    rf"^\W{{0,6}}(?:pre-?registered(?: on)?\W{{1,6}}{DATE}|status\W{{1,8}}(?:[\w-]+\W{{1,4}})?pre-?regist|prereg:\n)",
    re.I | re.M,
)
_BEFOREHAND = pattern(
    r"\bpre-?registered\b|\b(?:frozen|locked|written|fixed|committed|filed)\b[^.]{0,60}\bbefore\b", re.I
)
_PLAN_SIGNS = (
    "hypothes",
    "hipótes",
    "predict",
    "accept if",
    "falsif",
    "threshold",
    "decision rule",
    "pre-regist",
    "prereg",
)
_ABOUT_TITLE = pattern(
    r"\b(?:how to|what is|why pre|guide|guidance|guidelines|tutorial|workflow|checklist|faq|template|framework"
    r"|introduction|handbook|about|best practices?)\b",
    re.I,
)
_ADVICE = pattern(
    r"\b(?:you|your|how to|should (?:include|contain|specify)|pre-?registration is (?:a|the)|use this)\b", re.I
)
_RESULT_TITLE = pattern(r"\b(?:results?|verdict|outcome|findings|receipt|report)\b", re.I)
_MENTION = pattern(r"\.(?:md|markdown|txt|[Rq]md|rst|pdf|docx|ya?ml)\b")
_NAME_BEFORE = pattern(r"[\w./@+-]*")
_LABEL = pattern(
    r"(?:^|[.|·;*] )\W{0,8}(?:(?:(?P<strong>pre-?reg\w*|registered)"
    r"(?: (?:spec\w*|plan|protocol|design|record|doc\w*|file|in|at))?"
    r"|(?:(?:frozen|executed|source|locked|governing|study|experiment) )?"
    r"(?:spec(?:ification)?|protocol|analysis plan|contract)"
    r"|frozen (?:plan|design))(?: \([^()]{0,60}\))?)[*_]*\s*[:|][\s*_`\[<\"']*(?:[^\[\]]{0,120}\]\()?$",
    re.I,
)
# A label in the running text of a result's opening: `Pre-registered in X.md`, `against the frozen spec X.md`.
_RUNNING_LABEL = pattern(
    r"\b(?:(?P<strong>pre-?reg\w*)|frozen (?:spec|protocol|plan))(?: (?:in|at|as|is))?"
    r"[\s*_`\[(>]+(?:[^\[\]]{0,100}\]\()?$",
    re.I,
)
_ANOTHER = pattern(r"\b(?:earlier|previous|prior|next|new|parent|follow-up|sibling|other|separate|see)\b[^.;]*$", re.I)
_BY_ID = pattern(r"^\W{0,6}pre-?reg\w*[*_]*:[\s*_`]+([A-Z]+-?\d[\w-]*)(?![\w.-]*\.\w)", re.I | re.M)


class Mention(NamedTuple):
    name: str
    label: str | None
    """`registered` after `Pre-registered:` and the like, `spec` after `Spec:` and the like."""


def title(text: str) -> str:
    found = re.search(r"^(?:# |title:)(.*)", text[:OPENING], re.M) or re.match(r"\s*(.*)", text)
    return found[1][:200] if found else ""


def without_file_names(text: str) -> str:
    return " ".join(word for word in text.split() if not _MENTION.search(word))


def declares_itself(text: str) -> bool:
    """Its title or opening calls it a pre-registration."""
    named = PREREG_WORD.search(without_file_names(title(text))) and not reports_result(text)
    return bool(named or _DECLARED.search(text, 0, OPENING))


def claims_priority(text: str) -> bool:
    return bool(_BEFOREHAND.search(text, 0, OPENING))


def reads_as_plan(text: str) -> bool:
    lowered = text.lower()
    return any(sign in lowered for sign in _PLAN_SIGNS)


def reports_result(text: str) -> bool:
    return bool(_RESULT_TITLE.search(title(text)))


def is_titled_as_plan(text: str) -> bool:
    return not PLAN_WORDS.isdisjoint(title(text).lower().split())


def is_general(heading: str) -> bool:
    """A title too short to name one study."""
    return len(PREREG_WORD.sub("", heading).split()) <= 4


def is_about_preregistration(text: str) -> bool:
    """Advice to a reader, rather than one study's plan."""
    heading = title(text)
    advice = len(_ADVICE.findall(text, 0, 2 * OPENING)) + ("\nUse this " in text[:200])
    return "[FILL IN" in text or (is_general(heading) and (bool(_ABOUT_TITLE.search(heading)) or advice >= 2))


def mentions(text: str, is_result: bool) -> Iterator[Mention]:
    """Each document that the text names, and each record that it names by ID after a label."""
    for suffix in _MENTION.finditer(text):
        before = text[max(suffix.start() - 300, 0) : suffix.start()]
        length = _NAME_BEFORE.match(before[::-1]).end()  # type: ignore[union-attr]
        name, lead = before[len(before) - length :], before[: len(before) - length]
        lines = lead.rstrip("`[ ").rsplit("\n", 2)
        line = (lines[-1] or (lines[-2] if len(lines) > 1 else ""))[-200:]
        label = _LABEL.search(line) if ":" in line or "|" in line else None
        if not label and is_result and suffix.start() < OPENING and not _ANOTHER.search(lead[-80:]):
            label = _RUNNING_LABEL.search(lead[-120:])
        if name:
            yield Mention(name + suffix[0], ("registered" if label["strong"] else "spec") if label else None)
    for found in _BY_ID.finditer(text, 0, OPENING):
        yield Mention(found[1], "registered")
