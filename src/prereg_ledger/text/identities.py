"""Finds what identifies a person in a text, and replaces it."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

_PEOPLE = (
    r"(?:co-?|corresponding |first |lead )?authors?|(?:principal )?investigators?|pi|researchers?|contributors?"
    r"|short[ _-]?authors?|autor(?:en|in|innen|es|as?)?|supervisors?|analysts?|experimenters?"
    r"|(?:written|prepared|filed|signed(?:-off)?|approved)[ -]by"
)
_PLACES = (
    r"affiliations?|institut(?:e|ions?)|departments?|contact|e-?mail|orcid|address|funding|acknowledge?ments?"
    r"|author[ _-]?(?:notes?|contributions?)|thanks|correspondence"
)
_LABELS = rf"(?:(?P<people>{_PEOPLE})|{_PLACES})(?:\(s\))?"
_VALUE = r"[ |>]*(?:\n+(?:[ \t]+|[-*] ).*)+|.*"
"""The list below a label that stands alone, or else the rest of the line."""
# Each gives a `label` that stays, and a `value` that goes. A line may start with a diff's mark.
_FIELDS = [
    re.compile(pattern, re.I | re.M)
    for pattern in (
        rf"""^(?P<label>[-+ \t>*_"]{{0,12}}{_LABELS}[*_"]{{0,2}} ?:[*_]{{0,2}})(?P<value>{_VALUE})""",
        rf"^(?P<label>[-+ ]?#{{1,6}} (?:[\d.]+ )?{_LABELS}(?: and \w+)?:?\n)(?P<value>(?:(?![-+ ]?#).*\n)*)",
        rf"^(?P<label>[-+ ]?\|[ *]*{_LABELS}[ *:]*\|)(?P<value>[^|\n]*)(?=\|$)",
        r"(?P<label>\\(?:(?P<people>authors?|shortauthors|authorsnames)|\w*affil\w*|institute|address|thanks|authornote)"
        r"(?=[\[{]))"
        r"(?P<value>(?:\[[^\]\n]{0,80}\])?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})",
    )
]
_NAME_SEPARATORS = re.compile(r"[,;&()\[\]{}<>\n\"|]|\band\b|\\\w+|\w+:|^\W+|[*^$\d]")
_PARTICLES = re.compile(r"v[ao]n|de[lnr]?|della|d[aiu]|dos|l[ae]|bin|of|the|and|bot|labs?|prof|dr|phd|jr", re.I)
_SERVICE_ACCOUNTS = re.compile(r"github(?:-actions)?|gitlab|no-?reply|root|admin|user|info|mail|git|test|me", re.I)
_ADDRESSES = re.compile(
    r"\b(?:[a-z][a-z+]{1,9}://|www\.|doi:\s*)[^\s<>\"'`)\]]*[^\s<>\"'`)\].,;:]"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?::[\w./~-]+)?"
    r"|\b(?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org|osf\.io|aspredicted\.org|zenodo\.org|doi\.org"
    r"|huggingface\.co|wandb\.ai)/[\w./~-]*\w"
    r"|\b10\.\d{4,9}/[^\s<>\"]*\w|\b\d{4}-\d{4}-\d{4}-\d{3}[\dX]\b|\bssh-[\w-]+ AAAA[\w+/=]+"
    r"|(?:(?<=/home/)|(?<=/Users/)|(?<=\\Users\\)|(?<=\\Users\\\\))[\w.-]+",
    re.I,
)
_HASH = re.compile(r"(?<![0-9A-Za-z.])[0-9a-f]{7,64}(?![0-9A-Za-z])|(?<=\.\.)[0-9a-f]{7,64}\b")
_FINDING_ID = re.compile(r"\b[0-9a-f]{10}(?=-\d)")
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_TEX_ACCENT = re.compile(r"""\{\\["'`^~](?:\{[A-Za-z]\}|[A-Za-z])\}|\\["'`^~](?:\{[A-Za-z]\}|[A-Za-z])""")
_INSTITUTION = re.compile(
    r"\b(?:(?:University|Institute|Department|School|Faculty|Cent(?:er|re)|College) (?:of|for)\b"
    r"|(?:University|Institute|College)(?=[,)]|\W*$)|Universi(?:tät|té|tà|teit|dade?)|Instituto?\b)"
)
_FOOTNOTE_MARKS = re.compile(r"[¹²³⁴-⁹†‡]|(?<!\w)\d(?=[A-Z])")
_JOINING_WORDS = re.compile(r"for|für|at|und|y|et|in", re.I)
_BYLINE_WITHIN = 12
"""How many lines, empty ones aside, may stand above a line of names that has no label."""
_NUMBER_OR_WORD = re.compile(r"\d+(?:e\d+)?|[a-f]+")
_DISTINCT_LENGTH = 6
"""A shorter name in lower case may be an ordinary word, such as `will` or `young`. It is hidden in paths only."""


def named_in(text: str, known: Collection[str] = ()) -> Iterator[str]:
    """The names that a text gives in its author lines, and in a byline that holds one of the `known` names."""
    text = _with_plain_accents(text)
    for field in _FIELDS:
        for found in field.finditer(text):
            if found["people"]:
                yield from filter(_is_name, _parts(found["value"]))
    for line in [line for line in text.split("\n") if line.strip()][:_BYLINE_WITHIN]:
        parts = _parts(line) if len(line) < 500 and not line.startswith("#") else []
        if any(part in known for part in parts) and all(map(_is_name, parts)):
            yield from (part for part in parts if " " in part and not _INSTITUTION.search(part))


def _with_plain_accents(text: str) -> str:
    r"""LaTeX's `M\"uller` as `Müller`."""

    def letter(found: re.Match[str]) -> str:
        typed = re.sub(r"[\\{}]", "", found[0])
        return unicodedata.normalize("NFC", typed[1] + _ACCENTS[typed[0]])

    return _TEX_ACCENT.sub(letter, text)


def _parts(names: str) -> list[str]:
    parts = _NAME_SEPARATORS.split(_FOOTNOTE_MARKS.sub(" ", _ADDRESSES.sub(",", names)))
    return list(filter(None, (" ".join(part.strip(" \t-–.'").split()) for part in parts)))


def _is_name(part: str) -> bool:
    words = part.split()
    return len(words) <= 5 and all(not word[0].islower() or _PARTICLES.fullmatch(word) for word in words)


def _is_affiliation(line: str) -> bool:
    """Whether the line names an institution and is no sentence, as under the title of a Word plan."""
    line = _FOOTNOTE_MARKS.sub(" ", line)
    if not _INSTITUTION.search(line) or line.lstrip("+- ").startswith(("#", "|")):
        return False
    words = re.findall(r"[^\W\d_]{2,}", _ADDRESSES.sub("", line))
    return all(word[0].isupper() or _PARTICLES.fullmatch(word) or _JOINING_WORDS.fullmatch(word) for word in words)


class Redactor:
    """Replaces names, addresses and hashes. Each gets a numbered placeholder, so that two stay two."""

    def __init__(self, names: Iterable[str], commits: Sequence[str]) -> None:
        """`commits` are the ids of the history, oldest first."""
        self._names = _pattern_of(names)
        self._commits = {commit[:7]: f"C{number}" for number, commit in enumerate(commits, 1)}
        self._placeholders: dict[str, dict[str, int]] = {"name": {}, "address": {}, "id": {}}
        self._line = cache(self._redact_line)  # The versions of a plan share most of their lines.

    def __call__(self, text: str) -> str:
        for field in _FIELDS:
            text = field.sub(_without_value, text)
        return "\n".join(map(self._line, text.split("\n")))

    def _redact_line(self, text: str) -> str:
        if _is_affiliation(text):
            return f"{text[0] if text[0] in '+-' else ''}⟨hidden⟩"
        text = _ADDRESSES.sub(lambda found: self._placeholder("address", found[0]), text)
        text = _FINDING_ID.sub(lambda found: self._placeholder("id", found[0]), text)
        text = _HASH.sub(self._without_hash, text)
        if self._names and _TEX_ACCENT.search(text) and self._names.search(bare := _with_plain_accents(text)):
            text = bare
        return self._names.sub(lambda found: self._placeholder("name", found[0]), text) if self._names else text

    def _without_hash(self, found: re.Match[str]) -> str:
        if label := self._commits.get(found[0][:7]):
            return label
        return found[0] if _NUMBER_OR_WORD.fullmatch(found[0]) else self._placeholder("id", found[0])

    def _placeholder(self, kind: str, text: str) -> str:
        known = self._placeholders[kind]
        return f"⟨{kind} {known.setdefault(text, len(known) + 1)}⟩"


def _without_value(found: re.Match[str]) -> str:
    """Keeps the number of lines, so that line numbers hold."""
    value = found["value"]
    return found["label"] + (" ⟨hidden⟩" if value.strip() else "") + "\n" * value.count("\n")


def _pattern_of(names: Iterable[str]) -> re.Pattern[str] | None:
    """Matches each name and each part of one, with or without its accents."""
    words: set[str] = set()
    for name in names:
        if _SERVICE_ACCOUNTS.fullmatch(name) or (name.isdigit() and len(name) < _DISTINCT_LENGTH):
            continue
        parts = [part for part in re.findall(r"[^\W\d_]{2,}", name) if not _PARTICLES.fullmatch(part)]
        # Beside capitalised words, one in lower case is no name: `Bo Li (on leave)`.
        parts = [part for part in parts if not part.islower()] or parts
        for word in (name, "".join(name.split()), *parts):
            decomposed = unicodedata.normalize("NFD", word)
            words |= {word, decomposed, "".join(each for each in decomposed if not unicodedata.combining(each))}
            words.add(decomposed.replace("\u0308", "e"))
    patterns = [_spellings(word) for word in sorted(words, key=lambda word: (-len(word), word)) if len(word) > 1]
    return re.compile("|".join(patterns)) if patterns else None


def _spellings(word: str) -> str:
    any_case = "(?i:" + r"\s+".join(map(re.escape, word.split())) + ")"
    if word.lower() == word.upper():
        return any_case  # Scripts without letter case, such as Chinese, put no space around a name.
    if len(word) >= _DISTINCT_LENGTH or " " in word:
        return rf"(?<![^\W\d_]){any_case}(?![a-z])"
    capitalised = "|".join(map(re.escape, {word.title(), word.upper(), word[0].upper() + word[1:]}))
    return rf"(?<![^\W\d_])(?:{capitalised}|(?<=[/_@\\]){any_case}|{any_case}(?=[/_\\]|\.\w|-\w))(?![^\W\d_])"
