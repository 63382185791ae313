"""What a file's name and folder say about its part in a study."""

import posixpath
import re
from functools import cache

from prereg_ledger.records.ids import PREREG_WORD, stem
from prereg_ledger.text.patterns import pattern

PROSE = (".md", ".markdown", ".txt", ".rmd", ".qmd", ".rst", ".org", ".tex")
DOCUMENTS = (*PROSE, ".pdf", ".docx", ".doc", ".odt")
DATA = (".json", ".yaml", ".yml")
OUTPUTS = (*DOCUMENTS, *DATA, ".jsonl", ".csv", ".tsv", ".html", ".log", ".ipynb")
PREREG = "prereg"
PLAN_WORDS = {"spec", "protocol", "plan", "contract", "predictions", "prediction", "hypotheses", "protocolo"}
LOOSE_RESULT_WORDS = {"report", "receipt", "writeup"}
"""A file named with one of these may be paired, but is never listed as a result without a record."""
RESULT_WORDS = {"result", "results", "verdict", "verdicts", "outcome", "outcomes", "findings", "resultados"}
RESULT_WORDS |= LOOSE_RESULT_WORDS
AMENDMENT_WORDS = {"amendment", "amendments", "addendum", "deviations", "deviation", "erratum", "errata"}
_OVERVIEWS = {
    "readme",
    "index",
    "changelog",
    "news",
    "roadmap",
    "todo",
    "ledger",
    "agents",
    "claude",
    "contributing",
    "status",
}
_NOT_OURS = pattern(
    r"(?:^|/)(?:\.[^/]+|node_modules|vendor|third_party|site-packages|revdep|tests?|testdata|fixtures|skills|agents)/"
    r"|(?:^|[^a-z])(?:templates?|prereg[-_]form|skeleton|boilerplate|plantilla)(?:[^a-z]|$)",
    re.I,
)
_ROLE_FOLDER = pattern(r"docs?|plans?|protocols?|specs?|research|experiments|analysis", re.I)
_RESULT_FOLDER = pattern(r"(?:^|[/_-])(?:results?|logs?|reports?|receipts|findings|outputs?|runs)/", re.I)


@cache
def words(path: str) -> tuple[str, ...]:
    """The words of a file's name in lower case. Every spelling of pre-registration is the one word `prereg`."""
    name = PREREG_WORD.sub(f" {PREREG} ", re.sub(r"(?i)pre[-_ ]?analysis[-_ ]plan", PREREG, stem(path)))
    return tuple(re.findall(r"[^\W_]+", name.casefold()))


def is_foreign(path: str) -> bool:
    """A template, a test fixture, or somebody else's package."""
    return bool(_NOT_OURS.search(path))


def has_suffix(path: str, suffixes: tuple[str, ...]) -> bool:
    return path.lower().endswith(suffixes)


def in_prereg_folder(path: str) -> bool:
    return bool(PREREG_WORD.search(posixpath.dirname(path)))


def in_result_folder(path: str) -> bool:
    return bool(_RESULT_FOLDER.search(path))


def names_result(path: str) -> bool:
    """`X_RESULT.md` and `VERDICT-X.md`, but not `RESULT_DIGIT_PREREG.md`."""
    own = words(path)
    if not own or own[-1] in RESULT_WORDS:
        return bool(own)
    return not {PREREG, *PLAN_WORDS}.intersection(own) and not RESULT_WORDS.isdisjoint(own)


def names_plan(path: str) -> bool:
    return not {PREREG, *PLAN_WORDS}.isdisjoint(words(path))


def is_overview(path: str) -> bool:
    return not _OVERVIEWS.isdisjoint(words(path))


def is_numbered(word: str) -> bool:
    return any(map(str.isdigit, word))


def are_neighbours(record: str, result: str) -> bool:
    """Whether the folders differ in nothing but their roles, as `x/prereg` and `x/results` do."""

    def place(path: str) -> list[str]:
        folders = path.split("/")[:-1]
        return [
            name
            for name in folders
            if not (_ROLE_FOLDER.fullmatch(name) or in_result_folder(name + "/") or PREREG_WORD.search(name))
        ]

    return place(record) == place(result)


def names_amendment(path: str) -> bool:
    return not AMENDMENT_WORDS.isdisjoint(words(path)) and not names_result(path)


def record_key(path: str) -> tuple[str, ...]:
    """The name without the word that makes it a record."""
    own = words(path)
    for roles in ({PREREG}, PLAN_WORDS):
        if places := [at for at, word in enumerate(own) if word in roles]:
            return own[: places[-1]] + own[places[-1] + 1 :]
    return own


def result_keys(path: str) -> list[tuple[str, ...]]:
    """The record keys that a result's name answers to, the closest first: `X_RESULT_V2` to `X_V2`, then `X`."""
    own = tuple(word for word in words(path) if word != PREREG)
    places = [at for at, word in enumerate(own) if word in RESULT_WORDS]
    return [own[:at] + own[at + 1 :] for at in reversed(places)] + [own[:at] for at in reversed(places) if at]
