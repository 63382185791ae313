"""The words of a form, as opposed to its answers: questions, guidance and placeholders."""

import re
from collections.abc import Iterator

from prereg_ledger.records.topics import Topic, named_topic
from prereg_ledger.text.patterns import pattern

# AsPredicted's questions, by their opening and closing words. OSF's are headings, which topics.py knows.
_QUESTIONS: tuple[tuple[Topic, str], ...] = (
    ("other", r"have any data been collected …\?"),
    ("hypotheses", r"what(?:['’]s| is) the main question …\?"),
    ("outcomes", r"describe the key dependent variable…measured\.?"),
    ("other", r"how many and which conditions …\?"),
    ("analysis", r"specify exactly which analyses …hypothesis\.?"),
    ("other", r"any secondary analyses\?"),
    ("exclusions", r"describe exactly how outliers …observations\.?"),
    ("sample_size", r"how many observations will be …\?(?:[* ]*no need to justify …determined\.?)?"),
    ("other", r"anything else you would like to …\?(?:[* ]*\(e\.g\.…\))?"),
)
_ANY_QUESTION = "|".join(f"({words})" for _, words in _QUESTIONS)
_QUESTION = pattern(
    rf"(?:{_ANY_QUESTION})\**".replace("[* ]", r"[*\s]").replace(" ", r"\s+").replace("…", ".{0,150}?"), re.I | re.S
)
_BEFORE_QUESTION = pattern(r"(?:(?<![^\s*])\**\d{1,2}[.)][* ]+(?:[A-Z][\w ]{0,25}[.:])?)?[*\s]*$")
_PLACEHOLDER = pattern(
    r"\W*(?:(?:(?:click (?:or tap )?here to )?(?:enter|insert|type|write|add|put) )?"
    r"(?:your (?:response|answer|text)|text)(?: goes)?(?: here)?|click here to enter text"
    r"|no (?:response|data|files? selected)|empty|this field can.t be blank|todo|tb[acd]|x{3,}|lorem ipsum.*"
    r"|(?:hier )?(?:ihre )?antwort(?: hier)? (?:eingeben|einfügen)|escrib[ae] (?:su|tu) respuesta aquí"
    r"|(?<=[\[<])(?:fill in|insert|enter|describe|your)\b[^\]>]*|)\W*",
    re.I | re.S,
)
_SUBJECT = (
    r"\b(?:your?|hypothes[ie]s|variables?|sample|analys[ie]s|exclu\w+|outliers?|study|design|conditions|criteria)\b"
)
_GUIDANCE = pattern(
    r"\W*(?:(?:please|briefly) )*(?:describe|specify|list|state|provide|explain|indicate|give|justify)"
    rf" (?:the|your|all|any|each|how|what|which|whether|why|exactly|specific|here|if|an?)\b(?=[^.]*{_SUBJECT})"
    r"|\W*(?:how|what|which|if|in this section)\b[^.?]{0,120}\b(?:will you|you (?:will|plan|are|can|indicate))\b"
    rf"(?=.*{_SUBJECT})|\W*(?:bitte )?(?:beschreiben|nennen|geben|erläutern|formulieren) sie\b"
    r"|\W*(?:describa|especifique|indique|enumere|no need to justify) ",
    re.I | re.S,
)
_EXAMPLE = pattern(r"\W*(?:examples?(?: \d)?|more info(?:rmation)?|beispiel|ejemplo)\W{0,3}:", re.I)
_OWN_VOICE = pattern(r"\b(?:[Ww]e|I|[Oo]ur|[Ww]ir)\b(?!['’]ll ask)")


def split_questions(paragraph: str) -> Iterator[tuple[int, str, Topic | None]]:
    """The parts of a paragraph, each with its offset. A form's question has a topic, and other text has none."""
    done, lower = 0, paragraph.lower()
    may_ask = "?" in lower or "describe" in lower or "specify" in lower  # Far quicker than the pattern.
    questions = list(_QUESTION.finditer(paragraph)) if may_ask else []
    for question in questions:
        before = paragraph[done : question.start()]
        if not named_topic(before):
            yield done, before[:-40] + _BEFORE_QUESTION.sub("", before[-40:], count=1), None
        yield question.start(), question[0], _QUESTIONS[(question.lastindex or 1) - 1][0]
        done = question.end()
    yield done, paragraph[done:], None


def is_placeholder(text: str) -> bool:
    """Whether this only marks the place for an answer."""
    return len(text) < 600 and bool(_PLACEHOLDER.fullmatch(text))


def is_guidance(text: str) -> bool:
    """Whether this paragraph, at the start of a section, tells the author what to write or gives an example."""
    return bool(_EXAMPLE.match(text) or (_GUIDANCE.match(text[:600]) and not _OWN_VOICE.search(text)))


def is_asking(numbered: str) -> bool:
    """Whether a numbered line is a question of some form."""
    return numbered.endswith("?") or is_guidance(numbered.partition(" ")[2])
