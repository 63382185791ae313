"""Which documents are plans, and which of them are one plan in several files."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from prereg_ledger.audits import contents, names, reporting
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.report.audits import FoundBy, PairedBy, Suggestion

_ANALYSIS_WORDS = names.word_set("analysis analyses analyse models tests code script")
_GENERAL_WORDS = names.word_set("main manuscript paper")
_PREDICTION_WORDS = names.PROTOCOL_WORDS | {"predictions"}
_SEAL_WORDS = names.word_set("lock seal hash hashes sha256 manifest schema")
_PAPERWORK_WORDS = names.word_set("manifest chronology timeline")
_MOST_UNNAMED_READ = 12


@dataclass(eq=False)
class FoundPlan:
    """A plan, and the files that belong to its study."""

    path: str
    found_by: FoundBy
    chosen: bool = False
    """Whether the user named this file, which then stays the plan's path."""
    files: list[str] = field(default_factory=list)
    """Its renderings, copies and other versions."""
    amendments: list[str] = field(default_factory=list)
    results: dict[str, PairedBy] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    """Files that would be its results, but are older than it and are taken for what it reads."""
    guesses: list[Suggestion] = field(default_factory=list)
    """Files that may be its results and get no stamp, the oldest first."""

    def guessed_paths(self) -> list[str]:
        """The guesses that the user has not named as pairs since."""
        return [guess.result for guess in self.guesses if guess.result not in self.results]


def find_plans(index: DocumentIndex) -> dict[str, FoundBy]:
    """Each file that is a plan by its own name, folder or text, and which of these says so."""
    signs: dict[str, FoundBy] = {path: sign for path in index.documents if (sign := _sign(index, path))}
    for page in list(signs):
        if shown := index.framed_pdf(page):
            signs.setdefault(shown, "text")
            del signs[page]
    signs |= {
        path: "name" for path in index.files if names.has_suffix(path, names.KEYED) and _is_keyed_plan(index, path)
    }
    signs = {path: sign for path, sign in signs.items() if not _is_about_another(index, path, signs)}
    folders = {names.folder_of(path) for path in signs if not names.is_overview(path)}
    for path in list(filter(names.is_overview, signs)):
        # Beside other plans, a README with a general title is their index.
        if names.folder_of(path) in folders and contents.has_general_title(index.text(path)):
            del signs[path]
    return signs or dict(_less_plain_plans(index))


def could_be_plan(index: DocumentIndex, path: str) -> bool:
    """Whether a file that something else ties to a result may be its plan."""
    if names.names_result(path) or names.names_amendment(path) or names.is_overview(path):
        return False
    return contents.reads_as_plan(index.prose(path)) and not contents.is_advice(index.prose(path))


def _is_about_another(index: DocumentIndex, path: str, plans: Collection[str]) -> bool:
    """Whether it is paperwork on another plan, as `prereg_timeline.md` and `prereg_check.json` are on `prereg.md`."""
    own = names.words(path)
    is_paperwork = not _PAPERWORK_WORDS.isdisjoint(own[-1:])
    if not is_paperwork and (not path.endswith(".json") or all(map(names.is_numbered, names.without_roles(own)))):
        return False
    near = (other for other in plans if names.folder_of(other) == names.folder_of(path) and names.words(other) != own)
    subjects = (other for other in near if is_paperwork or own[: len(names.words(other))] == names.words(other))
    return any(other.rpartition("/")[2] in index.text(path) for other in subjects)


def _less_plain_plans(index: DocumentIndex) -> Iterator[tuple[str, FoundBy]]:
    """Where no plan was found: a protocol that states hypotheses, or a Word or PDF file with a telling title."""
    documents = sorted(filter(index.exists, index.documents), key=lambda path: path.count("/"))
    for path in documents:
        if _PREDICTION_WORDS.isdisjoint(names.words(path)) or names.names_result(path):
            continue
        if contents.states_hypotheses(index.text(path)) and not contents.is_advice(index.text(path)):
            yield path, "plan-name"
    for path in [each for each in documents if names.has_suffix(each, names.PACKED)][:_MOST_UNNAMED_READ]:
        if contents.declares_itself(index.text(path)) and not reporting.reports_results(index.text(path)):
            yield path, "text"


def _is_keyed_plan(index: DocumentIndex, path: str) -> bool:
    """A JSON or YAML plan. `prereg_tests.json` beside `prereg_tests.py` is that script's output."""
    if "reg" not in path.lower():
        return False
    own = names.words(path)
    if names.PREREG not in (*own[:1], *own[-1:]) or len(own) >= 8 or names.names_result(path):
        return False
    if not _SEAL_WORDS.isdisjoint(own):
        return False
    return not any(index.history.of(path.rpartition(".")[0] + suffix) for suffix in (".py", ".R"))


def _sign(index: DocumentIndex, path: str) -> FoundBy | None:
    if names.names_result(path) or names.names_amendment(path) or _is_illustration(path):
        return None
    own = set(names.words(path))
    if names.PREREG in own:
        # `preregistered_analyses.Rmd` carries out a plan.
        if own & _ANALYSIS_WORDS and "plan" not in own and _is_analysis(index, path):
            return None
        text = index.prose(path)
        return None if contents.is_advice(text) or contents.is_hash_note(text) else "name"
    if names.is_overview(path):
        text = index.prose(path)
        declared = "/" in path and contents.declares_itself(text) and "hypothes" in text.lower()
        return "text" if declared and not contents.is_advice(text) else None
    # `stage1/manuscript.Rmd` and `pap/main.tex` are named by their folder.
    label = own | set(names.folder_words(names.folder_of(path))[-1:]) if own <= _GENERAL_WORDS else own
    named = bool(label & names.STUDY_PLAN_WORDS) or {"registered", "report"} <= own
    filed = names.in_prereg_folder(path) and not own & _ANALYSIS_WORDS
    trial = bool(own & names.PROTOCOL_WORDS)
    text = index.text(path) if (named or filed or trial) and not path.endswith(".html") else index.prose(path)
    if not text:
        # A scan, or a format that has no reader, is judged by its name and folder alone.
        if not names.has_suffix(path, names.PACKED):
            return None
        return "plan-name" if own & {"pap", "sap", "analysisplan"} else "folder" if filed else None
    sign: FoundBy | None = None
    if contents.declares_itself(text):
        sign = "text"
    elif "analysisplan" in own or (named and contents.states_hypotheses(text)):
        sign = "plan-name"
    elif (names.names_plan(path) and contents.claims_priority(text)) or (trial and _enrols_people(text)):
        sign = "plan-name" if contents.reads_as_plan(text) else None
    elif filed and (contents.reads_as_plan(contents.without_file_names(text)) or "frozen" in text.lower()):
        sign = "folder"
    if not sign or contents.is_advice(text) or (not named and contents.is_titled_as_result(text)):
        return None
    return sign


def _is_illustration(path: str) -> bool:
    return path.lower().endswith(".pdf") and names.names_figure(path)


def _enrols_people(text: str) -> bool:
    return contents.is_about_people(text) and text.count(" will ") >= 5


def _is_analysis(index: DocumentIndex, path: str) -> bool:
    if "registered" in path.rpartition("/")[2].lower():
        return True
    text = index.prose(path)
    return path.lower().endswith(".ipynb") or len(reporting.prose(text)) * 2 < len(text)
