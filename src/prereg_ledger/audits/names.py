"""What a file's name and folder say about its part in a study."""

import posixpath
import re
import unicodedata
from functools import cache

from prereg_ledger.records.ids import stem
from prereg_ledger.text.patterns import pattern

Words = tuple[str, ...]

# Formats, from a source to what is rendered from it.
PROSE = (".rmd", ".qmd", ".rnw", ".md", ".markdown", ".rst", ".org", ".typ", ".tex", ".txt")
PACKED = (".docx", ".odt", ".doc", ".rtf", ".pdf")
DOCUMENTS = (*PROSE, ".ipynb", *PACKED, ".html")
KEYED = (".json", ".yaml", ".yml")

PREREG = "prereg"
"""The one word for every spelling of pre-registration, pre-analysis plan and AsPredicted."""


def word_set(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


STUDY_PLAN_WORDS = word_set("pap sap stage1 analysisplan registration")
PROTOCOL_WORDS = word_set("protocol protocolo protokoll studienprotokoll hypotheses hypothesen")
PLAN_WORDS = STUDY_PLAN_WORDS | PROTOCOL_WORDS | word_set("plan spec contract predictions prediction")
RESULT_WORDS = word_set(
    "result results verdict verdicts outcome outcomes finding findings stage2",
    "resultados resultats resultaten risultati ergebnis ergebnisse",
)
REPORT_WORDS = word_set("report receipt writeup bericht")
AMENDMENT_WORDS = word_set("amendment amendments addendum deviations deviation erratum errata abweichungen")
_ROLE_WORDS = PLAN_WORDS | {PREREG}
_OUTCOME_WORDS = RESULT_WORDS | REPORT_WORDS
_OVERVIEW_WORDS = word_set(
    "readme index changelog news roadmap todo ledger agents claude status contributing runbook checklist"
)

_SYNONYMS = (
    (
        pattern(
            r"(?<![a-z])(?:(?:pre|prae?|prer)[-_ ]?reg(?:ist[a-z]*|s)?|pre[-_ ]?analysis[-_ ]?plans?|as[-_ ]?predicted"
            r"|vorregistrierung|pre[-_ ]?enregistrement)(?![a-z])|pre-?registration"
        ),
        f" {PREREG} ",
    ),
    (
        pattern(
            r"(?<![a-z])(?:(?:statistical|data)[-_ ]?)?(?:analysis|analytic|analyse|auswertungs)[-_ ]?plan(?![a-z])"
        ),
        " analysisplan ",
    ),
    (pattern(r"(?<![a-z])(?:study|studie|estudio|experiment|expt?)[-_ .]?0*(\d{1,2}[a-z]?)(?![a-z\d])"), r" study\1 "),
    (pattern(r"(?<![a-z])stage[-_ ]?([12])(?![a-z\d])"), r" stage\1 "),
    (pattern(r"(?<!\d)((?:19|20)\d\d)[-_.]?([01]\d)[-_.]?([0-3]\d)(?!\d)"), r" \1\2\3 "),
    (pattern(r"(?<!\d)(\d\d)[-_.](\d\d)[-_.](?:20)?(\d\d)(?!\d)"), r" 20\3\2\1 "),
)
_CAMEL = pattern(r"(?<=[a-z]{2})(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_COUNTED = pattern(r"([a-z]+)(\d{1,3})[a-z]?")
_FIGURE = pattern(r"(?:fig(?:ure)?|plot|img|image)s?(?:[a-z]?\d+[a-z]?)?")
_WORD = pattern(r"[^\W_]+")
_NOT_THE_STUDYS = pattern(
    r"(?:^|/)(?:\.[^/]+|node_modules|vendor(?:ed)?|third_party|site-packages|site_libs|libs|renv|packrat|revdep"
    r"|testthat|testdata|fixtures|_extensions|[^/]*[_-]cache|[^/]*_files/figure-\w+)/|(?:^|/)(?:\.|~\$)[^/]*$"
    r"|(?:^|[^a-z])(?:templates?|skeleton|boilerplate|plantilla|vorlage)(?:[^a-z]|$)"
    # `results/test/` holds the scores on a test set.
    r"|^(?:(?!(?:results?|outputs?|runs|data)/)[^/]+/)*(?:tests?|examples?|skills|agents)/",
    re.I,
)
# Folders that sort a study's files by kind, and so do not set one study apart from another.
_KIND_FOLDER_WORDS = (_ROLE_WORDS | _OUTCOME_WORDS | AMENDMENT_WORDS) | word_set(
    "doc docs documents documentation plans protocols specs registrations registered design osf admin materials notes",
    "research experiments study analysis analyses eval evaluation code scripts r rmd vignettes notebooks and files",
    "paper manuscript writing supplement supplementary reports receipts log logs output outputs runs data rendered",
)


def split_words(text: str) -> Words:
    """The words of a name or title, in lower case and without accents. Synonyms and dates have one spelling."""
    text = _CAMEL.sub(" ", text).casefold()
    if not text.isascii():
        text = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    for spellings, word in _SYNONYMS:
        text = spellings.sub(word, text)
    return tuple(_WORD.findall(text))


@cache
def words(path: str) -> Words:
    """The words of a file's name."""
    return split_words(stem(path))


@cache
def folder_words(folder: str) -> Words:
    """The words of a folder's name and of all above it."""
    parent, _, name = folder.rpartition("/")
    return folder_words(parent) + split_words(name) if folder else ()


def path_words(path: str) -> Words:
    return folder_words(folder_of(path)) + words(path)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


@cache
def study_folder(folder: str) -> str:
    """The folder without the kind folders at its end: `naps` for `naps/docs/prereg`."""
    parent, _, name = folder.rpartition("/")
    own = [word for word in split_words(name) if not word.isdigit()]
    return study_folder(parent) if own and _KIND_FOLDER_WORDS.issuperset(own) else folder


def home(path: str) -> str:
    """The folder of the study that a file lies in."""
    return study_folder(folder_of(path))


def readme_of(folder: str) -> str:
    return f"{folder}/README.md".lstrip("/")


def is_filed_by_kind(path: str, near: str) -> bool:
    """Whether the path leaves the way to the folder `near` for a file, or for a folder such as `raw data/`."""
    shared = posixpath.commonpath([folder_of(path), near])
    branch = folder_of(path).removeprefix(shared).lstrip("/").partition("/")[0]
    return not branch or not _KIND_FOLDER_WORDS.isdisjoint(split_words(branch))


def lies_in(path: str, folder: str) -> bool:
    return not folder or path.startswith(folder + "/")


def has_suffix(path: str, suffixes: tuple[str, ...]) -> bool:
    return path.lower().endswith(suffixes)


def format_rank(path: str) -> int:
    """Lower for a source than for what is rendered from it."""
    suffix = posixpath.splitext(path)[1].lower()
    return DOCUMENTS.index(suffix) if suffix in DOCUMENTS else len(DOCUMENTS)


def is_foreign(path: str) -> bool:
    """A template, a test fixture, a cache, or somebody else's package."""
    return bool(_NOT_THE_STUDYS.search(path))


def in_prereg_folder(path: str) -> bool:
    return PREREG in folder_words(folder_of(path))


def names_result(path: str) -> bool:
    """`X_RESULT.md` and `FINDING_prereg_x.md`, but not `RESULT_DIGIT_PREREG.md` or `Registered_Report_Stage1.docx`."""
    own = tuple(word for word in words(path) if not word.isdigit())
    if not own or (own[-1] in REPORT_WORDS and own[-2:-1] in (("registered",), (PREREG,))):
        return False
    if RESULT_WORDS.isdisjoint(own) and is_overview(path):
        return False
    if own[-1] in _OUTCOME_WORDS:
        return own[-1] in RESULT_WORDS or "stage1" not in own
    if own[0] in RESULT_WORDS and own[-1] not in _ROLE_WORDS:
        return True
    return _ROLE_WORDS.isdisjoint(own) and not _OUTCOME_WORDS.isdisjoint(own)


def names_plan(path: str) -> bool:
    return not _ROLE_WORDS.isdisjoint(words(path))


def names_amendment(path: str) -> bool:
    own = path_words(path)
    changes = PREREG in words(path) and not {"changes", "modifications"}.isdisjoint(words(path))
    return (changes or not AMENDMENT_WORDS.isdisjoint(own)) and not names_result(path)


def names_figure(path: str) -> bool:
    return any(map(_FIGURE.fullmatch, path_words(path)))


def is_overview(path: str) -> bool:
    return not _OVERVIEW_WORDS.isdisjoint(words(path))


def is_numbered(word: str) -> bool:
    return any(map(str.isdigit, word))


def numbers(own: Words) -> dict[str, set[str]]:
    """The numbers in each series that these words count in: `study2` and `v3` give `study: 2` and `v: 3`."""
    found: dict[str, set[str]] = {}
    for match in filter(None, map(_COUNTED.fullmatch, own)):
        found.setdefault(match[1], set()).add(match[2])
    return found


def study_words(path: str) -> Words:
    """The words of a path that number a study, as `Exp. 2` and `study_2` do."""
    return tuple(word for word in path_words(path) if word.startswith("study") and word[5:6].isdigit())


def without_dates(own: Words) -> Words:
    return tuple(word for word in own if not (len(word) == 8 and word.isdigit()))


def without_roles(own: Words) -> Words:
    """Without the words that say whether a text is a plan, an amendment or a result."""
    return tuple(word for word in own if not (word in _ROLE_WORDS or word in _OUTCOME_WORDS or word in AMENDMENT_WORDS))


def plan_key(path: str) -> Words:
    """The name without the word that makes it a plan."""
    own = words(path)
    for roles in ({PREREG}, PLAN_WORDS):
        if places := [at for at, word in enumerate(own) if word in roles]:
            return own[: places[-1]] + own[places[-1] + 1 :]
    return own


def result_keys(path: str) -> list[Words]:
    """The plan keys that a result's name answers to, the closest first: `X_RESULT_V2` to `X_V2`, then `X`."""
    own = tuple(word for word in words(path) if word != PREREG)
    places = [at for at, word in enumerate(own) if word in _OUTCOME_WORDS]
    exact = [own[:at] + own[at + 1 :] for at in reversed(places)]
    return exact + [own[:at] for at in reversed(places) if at] if places else [own]
