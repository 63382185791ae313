"""What a file's text says about whether it is a plan."""

import re

from prereg_ledger.audits import names
from prereg_ledger.text.dates import DATE
from prereg_ledger.text.patterns import pattern

OPENING = 1500
"""How many characters count as the opening of a text."""
_LONGEST_TITLE = 200
_TITLE = pattern(r"^(?:# |title:|\\title\{)(.*)", re.M)
_FIRST_LINE = pattern(r"\s*(.*)")
_FILE_NAME = pattern(r"(?<!\S)\S{1,300}\.(?:md|markdown|txt|[Rq]md|rst|pdf|docx|ya?ml|json)\b\S*")
_NOT_OTHER_WORK = r"(?! (?:studies|experiments|work|runs|tests)\b)"
_DECLARED = pattern(
    rf"^\W{{0,6}}(?:pre-?registered(?: on)?\W{{1,6}}{DATE}|prereg:\n|status\W{{1,8}}(?:[\w-]+\W{{1,4}})?"
    rf"pre-?regist\w*\b{_NOT_OTHER_WORK})",
    re.I | re.M,
)
_TITLED = pattern(
    r"(?:^|[:(—–·|-])\W*(?:[\w.]+ ){0,2}?(?:pr[eéä]-?reg(?:istr(?:at|o|ier)\w*)?|pre-?analysis plan)\b"
    r"(?! (?:is|as|in|and|can)\b)"
    r"|\b(?:pre-?reg(?:istration)?|pre-?analysis plan)\W*(?:$|[:(—–·|]| - |v?\d)"
    r"|\bpre-?registered(?:\W*$|\)| (?:[\w-]+ )?(?:plan|protocol|spec|design|hypothes|prediction))"
    r"|\baspredicted\b",
    re.I,
)
_BEFOREHAND = pattern(
    r"\b(?:frozen|locked|written|fixed|committed|filed|(?:pre-?)?registered|declared|finali[sz]ed|specified)\b"
    r"[^.]{0,60}\b(?:before|prior to|in advance)\b",
    re.I,
)
_REGISTERED = pattern(r"\bpre-?(?:registered|specified|stated|outcome)\b" + _NOT_OTHER_WORK, re.I)
_STUDY_SIGNS = (
    *("hypothes", "hypothès", "hipótes", "accept if", "falsif", "decision rule", "we predict", "h1:"),
    *("pre-regist", "prereg", "primary outcome", "primary endpoint", "sample size", "analysis plan"),
)
_ABOUT_TITLE = pattern(
    r"\b(?:how to|what is|why pre|guide|guidance|guidelines|tutorial|workflow|checklist|faq|template|framework"
    r"|introduction|handbook|about|best practices?)\b",
    re.I,
)
_ADVICE = pattern(
    r"\b(?:you|your|how to|should (?:include|contain|specify)|pre-?registration is (?:a|the)|use this)\b", re.I
)
_OWN_STUDY = pattern(r"\b(?:we (?:will|expect|predict|hypothesi|plan|aim)|participants will|H1\b|accept if)", re.I)
_REVIEW_TITLE = pattern(r"\b(?:audit|review)\b", re.I)
_OF_CODE = pattern(
    r"\b(?:code (?:review|audit|quality)|security (?:review|audit)|pull request|codebase|lines of code|\d+ ?k?LOC"
    r"|(?:audited|reviewed) (?:sha|commit))\b",
    re.I,
)
_HASH = pattern(r"\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,64}\b")
_COMMENT = pattern(r"<!--.*?(?:-->|\Z)", re.S)
_EMBEDDED_PDF = pattern(
    r"(?:<(?:iframe|embed|object)\b[^>]{0,300}?\b(?:src|data)=|include_graphics\(|\\includepdf(?:\[[^]]{0,300}\])?\{"
    r"|!\[[^]]{0,300}\]\(|\{\{< pdf )[\"']?([^\"'<>(){}\n]{1,300}\.pdf)",
    re.I,
)
_PEOPLE = pattern(
    r"participant|respondent|patient|subjects|student|survey|questionnaire|recruit|consent|children|household"
    r"|teilnehme|proband|versuchsperson"
)
_MACHINES = pattern(r"\bllms?\b|\bseeds?\b|checkpoint|benchmark|\bgpus?\b|token|fine-?tun|epochs?\b|held-?out|harness")


def title(text: str) -> str:
    found = _TITLE.search(text, 0, OPENING) or _FIRST_LINE.match(text)
    return found[1][:_LONGEST_TITLE] if found else ""


def title_words(text: str) -> names.Words:
    return names.split_words(without_file_names(title(text)))


def without_file_names(text: str) -> str:
    return _FILE_NAME.sub("", text) if "." in text else text


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def declares_itself(text: str) -> bool:
    """Whether its title or opening calls it a pre-registration. `A preregistered study of naps` is a paper."""
    heading = title(text)
    cites_another = _FILE_NAME.search(heading) and not _TITLE.search(text, 0, OPENING)
    named = _TITLED.search(without_file_names(heading)) and not (cites_another or is_titled_as_result(text))
    return bool(named or _DECLARED.search(text, 0, OPENING))


def framed_pdf(text: str) -> str | None:
    """The name of the PDF that a short page shows, if the page says nothing of a study itself."""
    found = _EMBEDDED_PDF.search(text) if len(text) < OPENING else None
    return found[1] if found and not _OWN_STUDY.search(text) else None


def claims_priority(text: str) -> bool:
    """Whether its opening says that it was written beforehand."""
    return bool(_BEFOREHAND.search(text, 0, OPENING) or _REGISTERED.search(text, 0, OPENING // 5))


def states_hypotheses(text: str) -> bool:
    """Whether it has wording that is found in the plan of a study, and seldom in one of software."""
    lowered = text.lower()
    return any(sign in lowered for sign in _STUDY_SIGNS)


def reads_as_plan(text: str) -> bool:
    """A weaker test, for a text that has another sign of being a plan."""
    return states_hypotheses(text) or "predict" in text.lower() or "threshold" in text.lower()


def is_titled_as_result(text: str) -> bool:
    """A text that opens with a paragraph has no title."""
    if len(title(text)) == _LONGEST_TITLE and not _TITLE.search(text, 0, OPENING):
        return False
    return not (names.RESULT_WORDS | names.REPORT_WORDS).isdisjoint(title_words(text))


def is_titled_as_plan(text: str) -> bool:
    return not names.PLAN_WORDS.isdisjoint(title_words(text))


def has_general_title(text: str) -> bool:
    """Whether the title is too short to name one study."""
    return len([word for word in title_words(text) if word != names.PREREG]) <= 4


def is_advice(text: str) -> bool:
    """Whether it tells a reader how to write a plan. A filled form keeps its prompts, and is no advice."""
    if "[FILL IN" in text:
        return True
    if not has_general_title(text):
        return False
    if _ABOUT_TITLE.search(title(text)) and "<!--" not in text:
        return True
    own = without_comments(text)
    advice = len(_ADVICE.findall(own, 0, 2 * OPENING)) + ("\nUse this " in own[:200])
    return advice >= 2 and len(_OWN_STUDY.findall(own)) < 2


def is_code_review(text: str) -> bool:
    """Whether it reviews the study's code. An audit study or a systematic review does not."""
    return bool(_REVIEW_TITLE.search(title(text)) and _OF_CODE.search(text, 0, OPENING // 3))


def is_hash_note(text: str) -> bool:
    """Whether it holds only a commit's or a file's hash and a label."""
    return len(text.split()) <= 8 and bool(_HASH.search(text))


def is_computational(text: str) -> bool:
    """Whether the plan tests programs or models. Such a study reads a data set, where others collect one."""
    lowered = text.lower()
    return len(_MACHINES.findall(lowered)) > len(_PEOPLE.findall(lowered))


def is_about_people(text: str) -> bool:
    return len(_PEOPLE.findall(text.lower())) >= 3 and not is_computational(text)
