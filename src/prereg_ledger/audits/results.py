"""Which files can be results at all, of what kind, and from which commit."""

from functools import cache
from typing import Literal

from prereg_ledger.audits import contents, names, reporting
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.names import word_set
from prereg_ledger.core.history import Change
from prereg_ledger.text.roles import is_setup

Kind = Literal["write-up", "output", "data", "loose"]
"""`loose` is a table or JSON file whose name and folder say nothing."""

_TABLES = (
    *(".csv", ".csv.gz", ".tsv", ".tab", ".xlsx", ".xls", ".ods", ".parquet", ".feather"),
    *(".sav", ".dta", ".rds", ".rda", ".rdata", ".sas7bdat", ".jasp", ".omv"),
)
_JSON = (".json", ".jsonl", ".ndjson")
_OTHER_DATA: tuple[str, ...] = (
    ".txt",
    ".dat",
    ".npy",
    ".npz",
    ".mat",
    ".pkl",
    ".h5",
    ".nc",
    ".sqlite",
    ".db",
    ".zip",
    ".gz",
)
_OTHER_DATA += (".edf", ".bdf", ".eeg", ".fif", ".xdf", ".snirf", ".nii", ".psydat")
_OTHER_OUTPUT = (".log", ".out", ".png", ".svg", ".jpg", ".eps", ".yaml", ".yml")

_OUTPUT_FOLDER_WORDS = names.RESULT_WORDS | word_set("output outputs out runs logs reports receipts tables")
_OUTPUT_WORDS = names.RESULT_WORDS | names.REPORT_WORDS | word_set("metrics scores summary estimates assessment")
_DATA_WORDS = word_set("data daten datos donnees rawdata rohdaten dataset datasets responses raw")
_MANUSCRIPT_WORDS = word_set(
    "manuscript manuskript paper preprint article thesis ms writeup report analysis analyses auswertung analisis"
)
_PLAN_FOLDER_WORDS = word_set(names.PREREG, "plans specs protocols")
_PAPERWORK_WORDS = word_set("doc docs documents documentation admin design osf")
# What a study is run with, or says about its own files.
_MATERIAL_WORDS = word_set(
    "stimuli stimulus stim stims materials instructions prompts input inputs prepared external",
    "counterbalance randomization randomisation assets static images img fixture fixtures example demo",
    "logo stylesheet consent ethics irb proposal grant letter cover literature reference references",
    "codebook codebooks dictionary metadata schema schemas manifest license licence version",
    "package tsconfig checksums sha256 sha256sums certificate lock",
)
# In the name of a table in a data folder, these are as likely to say what was measured: `reference_group.csv`.
_EVERYDAY_WORDS = word_set("demo reference version letter cover grant package certificate lock static")
# A step before the analysis, and a table about the study rather than from it.
_CHORE_WORDS = word_set("prep prepare preparation preprocess preprocessing build install setup download handoff")
_DESIGN_WORDS = word_set("wording overview hypotheses permutations list conditions variables fields")
_LOOK_UP_WORDS = word_set("lookup lookups crosswalk crosswalks abbreviations keywords stopwords synonyms glossary")
_LONGEST_NAME = 12


@cache
def kind_of(path: str) -> Kind | None:
    """What kind of result the path could be, by its name and folder. Code, settings and materials are none."""
    # A path that ends in a slash is a folder which DVC holds.
    if not names.has_suffix(path, ("/", *names.DOCUMENTS, *_TABLES, *_JSON, *_OTHER_DATA, *_OTHER_OUTPUT)):
        return None
    own, folder = set(names.words(path)), set(names.folder_words(names.folder_of(path)))
    is_document = names.has_suffix(path, names.DOCUMENTS)
    if is_document and names.names_result(path):
        return "write-up"
    if _is_material(path):
        return None
    if "readme" in own or (is_document and (names.is_overview(path) or names.names_amendment(path))):
        return None
    if is_document and not names.has_suffix(path, (".txt",)):
        is_figure = path.lower().endswith(".pdf") and names.names_figure(path)
        if not (is_figure or names.names_plan(path) or folder & _PLAN_FOLDER_WORDS):
            return "write-up"
        return "output" if is_figure and folder & _OUTPUT_FOLDER_WORDS else None
    if folder & _OUTPUT_FOLDER_WORDS:
        return "output"
    if names.has_suffix(path, _OTHER_OUTPUT):
        return None
    if own & _OUTPUT_WORDS:
        return "output"
    if names.PREREG in folder and not names.study_words(path):
        return None
    if (folder | own) & _DATA_WORDS:
        return "data"
    is_loose = names.has_suffix(path, (*_TABLES, *_JSON)) and not folder & (_PLAN_FOLDER_WORDS | _PAPERWORK_WORDS)
    return "loose" if is_loose else None


def _is_material(path: str) -> bool:
    """`prompts/results.csv` is a result, and `results/prompts.csv` is not: the later word decides."""
    if is_setup(path) and names.RESULT_WORDS.isdisjoint(names.words(path)):
        return True
    folder, own = names.folder_words(names.folder_of(path)), names.words(path)
    if is_table(path) and not _DATA_WORDS.isdisjoint(folder):
        own = tuple(word for word in own if word not in _EVERYDAY_WORDS)
    for word in reversed(folder + own):
        if word in _MATERIAL_WORDS:
            return word != "materials" or "data" not in names.path_words(path)
        if word in names.RESULT_WORDS:
            break
    return False


def is_labelled_result(path: str) -> bool:
    """Whether the file's name or folder calls it a result."""
    kind = kind_of(path)
    if kind != "write-up":
        return kind == "output"
    return names.names_result(path) or not _OUTPUT_FOLDER_WORDS.isdisjoint(names.folder_words(names.folder_of(path)))


def says_nothing(path: str) -> bool:
    """Whether only its content could make this file a result."""
    kind = kind_of(path)
    return kind == "loose" or (kind == "write-up" and not (is_labelled_result(path) or is_manuscript(path)))


def is_side_file(path: str) -> bool:
    """Whether it is named as a chore, a part of the design or a look-up table: `data_prep.ipynb`, `item_list.csv`."""
    own = names.words(path)
    if not _OUTPUT_WORDS.isdisjoint(own):
        return False
    if kind_of(path) == "write-up" or path.lower().endswith(".log"):
        return not _CHORE_WORDS.isdisjoint(own) and _MANUSCRIPT_WORDS.isdisjoint(own)
    # `all_conditions.csv` holds the data of every condition.
    names_data = not (_DATA_WORDS | {"all", "by", "both"}).isdisjoint(own)
    is_look_up = not _LOOK_UP_WORDS.isdisjoint(own[-1:] + names.folder_words(names.folder_of(path))[-1:])
    return kind_of(path) != "output" and not names_data and (is_look_up or not _DESIGN_WORDS.isdisjoint(own[-1:]))


def is_stray_pdf(index: DocumentIndex, path: str) -> bool:
    """Whether it is a downloaded paper, named by its title, or a picture that lies beside the manuscript."""
    if not path.lower().endswith(".pdf") or is_labelled_result(path) or len(index.with_stem(path[:-4])) > 1:
        return False
    own = names.words(path)
    return len(own) > _LONGEST_NAME or (_MANUSCRIPT_WORDS.isdisjoint(own) and not index.text(path).strip())


def is_table(path: str) -> bool:
    return names.has_suffix(path, _TABLES)


def is_manuscript(path: str) -> bool:
    """A paper or an analysis, which is begun before there is anything to report."""
    own = names.words(path)
    if names.RESULT_WORDS.intersection(own) - {"stage2"}:
        return False
    return not _MANUSCRIPT_WORDS.isdisjoint(names.path_words(path)) or not {"stage2", "readme"}.isdisjoint(own)


def is_write_up(index: DocumentIndex, path: str) -> bool:
    """Whether a document that nothing ties to a plan tells of results."""
    text = index.prose(path)
    if contents.is_code_review(text):
        return False
    if is_labelled_result(path) or is_manuscript(path) or path.lower().endswith(".ipynb"):
        return bool(first_reports(index, path))
    return reporting.reports_results(text) or (contents.is_titled_as_result(text) and not reporting.is_stub(text))


def first_reports(index: DocumentIndex, path: str, plan: str = "") -> list[Change]:
    """The versions from which a file counts as a result: the first that hold one. Empty if none does.

    A manuscript with a part for each study counts, for a numbered plan, from when that part reports results.
    """
    study = names.study_words(plan)[-1:]
    by_part = bool(study) and reports_study(index, path, study[0])
    graph, found = index.history.graph, list[Change]()
    for version in index.moves.trail(path).versions:
        if graph.follows(version.commit, (each.commit for each in found)):
            continue
        if reports_study(index, path, study[0], version.new) if by_part else _holds_result(index, path, version):
            found.append(version)
    return found


def reports_study(index: DocumentIndex, path: str, study: str, blob: str | None = None) -> bool:
    """Whether this is a manuscript of several studies whose part on this one reports results."""
    if kind_of(path) != "write-up" or not is_manuscript(path) or names.study_words(path):
        return False
    return reporting.reports_results(reporting.part_on(index.text(path, blob), study))


def _holds_result(index: DocumentIndex, path: str, version: Change) -> bool:
    """What cannot be read counts as a result, so that no file is made younger unseen."""
    if not names.has_suffix(path, names.DOCUMENTS):
        data = index.read(version.new, 200)
        return data is None or not reporting.is_empty_table(data)
    if path.lower().endswith(".ipynb"):
        data = index.read(version.new)
        return data is None or b'"output_type"' in data
    if is_labelled_result(path) and not is_manuscript(path) and not names.has_suffix(path, names.PROSE):
        return True
    text = index.text(path, version.new)
    if not text:
        return True
    if is_manuscript(path) and (not is_labelled_result(path) or path.lower().endswith((".rmd", ".qmd", ".tex"))):
        if reporting.reports_results(text):
            return True
        return reporting.holds_figures(text) and not (names.is_overview(path) or _renders_skeleton(index, version))
    return not reporting.is_stub(text)


def _renders_skeleton(index: DocumentIndex, version: Change) -> bool:
    """A PDF can lose its headings, so its source tells whether its decimals are results or only settings."""
    stem = version.path.rpartition(".")[0]
    sources = (path for path in index.with_stem(stem) if names.has_suffix(path, names.PROSE))
    source = min(sources, key=names.format_rank, default=None)
    blob = source and index.history.blob(source, version.commit)
    return bool(source and blob and reporting.has_blank_results(index.text(source, blob)))
