"""What a heading or a label is about, in English, German and Spanish."""

import re
from functools import lru_cache
from typing import Literal

from prereg_ledger.text.patterns import pattern

Topic = Literal["hypotheses", "sample_size", "outcomes", "exclusions", "analysis", "sampling", "other"]
"""`sampling` may state the sample size among other things. `other` is a usual section that holds none of these."""

GATE_SECTION = pattern(
    r"\b(?:gates?|entscheidungsregeln?|decision rules?|acceptance|(?:success|kill|inference) criteri\w+)\b", re.I
)
_NUMBERING = pattern(r"^[\W_]*(?:(?:[A-Z]{0,2}\d{1,2}[a-z]?(?:\.\d{1,2})*[.):]?|(?:[IVX]{1,4}|[A-Za-z])[.)])\s+)?")
_QUALIFIERS = (
    r"(?:(?:the|our|main|key|primary|secondary|central|core|specific|general|research|study|planned|frozen|formal"
    r"|(?:pre-?)?registered|pre-?specified|confirmatory|statistical|data|target|total|directional|testable|working"
    r"|a priori|final|and|null|alternative|locked|declared|first|second|third"
    r"|die|primäre[rs]?|sekundäre[rs]?|geplante[rs]?|statistische[rs]?|konfirmatorische) )*?"
)
# The first that fits decides, so `Power analysis` is no analysis and `Hypothesis tests` are no hypotheses.
_NAMES: tuple[tuple[Topic, str], ...] = (
    ("other", r"explorat\w+(?: \w+){0,3}|outcome[- ](?:mapping|neutral \w+)|(?:possible|expected) outcomes"),
    (
        "sampling",
        r"sample size (?:rationale|justification)|power(?: analys[ie]s| calculations?)|stopping (?:rule|criteri\w+)s?"
        r"|participants?|subjects|sampl(?:e|ing)(?: plan| strategy)?|recruitment|population|collection(?: procedures?)?"
        r"|stichproben?(?:beschreibung)?|poweranalyse|teilnehme\w+|versuchspersonen|datenerhebung|participantes"
        r"|muestra",
    ),
    (
        "sample_size",
        r"sample[- ]sizes?(?: (?:determination|calculations?|estimation|planning|considerations))?"
        r"|number of (?:participants|subjects|observations|respondents|samples)"
        r"|(?:sample size|n) per \w+|stichproben(?:größe|grösse|umfang|planung)"
        r"|fallzahl\w*|tamaño (?:de (?:la )?muestra|muestral)",
    ),
    (
        "exclusions",
        r"(?:(?:participant|subject|trial|outlier) )?exclusions?(?: (?:criteri\w+|rules?))?|outliers?"
        r"|(?:inclusion ?/ ?|inclusion and )exclusion(?: criteria)?|(?:ein- und |daten)?ausschl[uü]ss\w*|ausreißer"
        r"|(?:criterios de )?exclusi(?:ón|ones)",
    ),
    (
        "analysis",
        r"analys[ie]s(?: (?:plan|strategy|pipeline|methods?))?|analytic(?:al)? (?:plan|strategy|approach)"
        r"|statistical (?:models?|methods?|tests?|techniques?)|inference criteria|hypothes[ie]s test(?:s|ing)"
        r"|(?:inference )?test(?:s|ing)? of (?:the )?hypothes[ie]s"
        r"|(?:daten)?(?:auswertung|analyse)\w*|(?:plan de )?análisis(?: \w+){0,2}",
    ),
    (
        "hypotheses",
        r"(?:haupt|forschungs)?hypothes(?:is|es|en?)(?: under test| being tested)?|hip[óo]tesis|vorhersagen?"
        r"|predicciones|(?:claim|prediction)s? (?:under test|being tested)|what is being tested",
    ),
    (
        "outcomes",
        r"(?:dependent|outcome|measured|response) (?:variable|measure)s?|dvs?|end ?points?|outcomes?"
        r"|abhängige variablen?|zielgrö(?:ß|ss)en?|zielvariablen?|endpunkte?|variables? dependientes?",
    ),
    (
        "other",
        r"title|authors?|description|abstract|summary|introduction|(?:theoretical )?background|motivation|rationale"
        r"|information|questions?|aims?|objectives?|methods?|methodology|(?:experimental )?design(?: plan)?|procedures?"
        r"|materials|stimuli|type(?: of study)?|blinding|randomi[sz]ation|(?:explanation of )?existing data|conditions"
        r"|(?:manipulated |independent |control )?variables?|covariates|indices|missing data|other|references|results"
        r"|discussion|limitations|ethics|timeline|appendix|pilot(?: study| data)?|source|name|titel|einleitung"
        r"|hintergrund|fragestellung|methoden?|ablauf|durchführung|material|unabhängige variablen?|literatur|sonstiges"
        r"|introducción|métodos?|diseño|procedimiento|referencias",
    ),
)
# Everyday words, which name a topic only where they stand alone: `Predictions`, but not `Model predictions`.
_WHOLE_NAMES: tuple[tuple[Topic, str], ...] = (
    ("hypotheses", r"predictions?|claims?|expectations|erwartungen"),
    ("outcomes", r"measures?|metrics?|measured"),
    ("sample_size", r"size|n"),
)
_ALL_NAMES = (*_NAMES, *_WHOLE_NAMES)
_WHOLE = pattern(f"{_QUALIFIERS}(?:{'|'.join(f'({names})' for _, names in _ALL_NAMES)})", re.I)
_WITHIN = [(topic, pattern(rf"(?<![\w-])(?:{names})(?![\w-])", re.I)) for topic, names in _NAMES]
_PARTS = pattern(r",? (?:and|&|und|y|e) |, | ?/ ?")
_BY_WEIGHT: tuple[Topic, ...] = ("hypotheses", "sample_size", "exclusions", "outcomes", "analysis", "sampling", "other")


def title_of(heading: str) -> str:
    """A heading without its number and its remarks: `Sample size` for `3.1 Sample size (required)*`."""
    title = re.sub(r"\s*\([^()]*\)", "", _NUMBERING.sub("", heading[:200]))
    return re.split(r"\s[—–-]\s|[—:]", title.replace("_", " "), maxsplit=1)[0].strip(" *.?")


@lru_cache(maxsize=1024)
def named_topic(label: str) -> Topic | None:
    """The topic, if the label is nothing but the name of one, or of several: `Aims and hypotheses`."""
    title = title_of(label)
    if topic := _whole(title):
        return topic
    topics = [_whole(part) for part in _PARTS.split(title)]
    return _weightiest(topics) if all(topics) else None


def heading_topic(heading: str) -> Topic | None:
    """The topic of a real heading, which may say more: `Exclusions at the level of trials`."""
    if re.search(r"explorat", heading, re.I) and not re.search(r"[ck]onfirmator|hypothes", heading, re.I):
        return "other"
    if topic := named_topic(heading):
        return topic
    title, _, subtitle = re.sub(r"\s[—–-]\s", ":", heading[:200]).partition(":")
    parts = _PARTS.split(title_of(title))
    topics = [_whole(part) or _mentioned(part) for part in parts if part.count(" ") < 8]
    return _weightiest(topics) or named_topic(subtitle)


def _whole(title: str) -> Topic | None:
    found = _WHOLE.fullmatch(title)
    return _ALL_NAMES[(found.lastindex or 1) - 1][0] if found else None


def _mentioned(title: str) -> Topic | None:
    """A word of `other` inside a longer heading says too little to end the section above it."""
    found = [(mention.start(), topic) for topic, names in _WITHIN[:-1] if (mention := names.search(title))]
    topics = [topic for _, topic in sorted(found, key=lambda each: each[0])]
    if "exclusions" in topics:
        return "exclusions"
    return topics[0] if topics else None


def _weightiest(topics: list[Topic | None]) -> Topic | None:
    return next((topic for topic in _BY_WEIGHT if topic in topics), None)
