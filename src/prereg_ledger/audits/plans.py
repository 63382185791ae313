"""Which documents are plans, and which of them are one plan in several files."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from prereg_ledger.audits import contents, names, reporting
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.core.history import MissingObject
from prereg_ledger.report.audits import FoundBy, PairedBy

# These names mean a study's plan. `plan`, `spec` and `contract` are as often about software.
_STUDY_PLAN_WORDS = {"pap", "sap", "stage1", "analysisplan", "registration"}
_TRIAL_WORDS = {"protocol", "protocolo", "protokoll", "hypotheses", "hypothesen"}
_ANALYSIS_WORDS = {"analysis", "analyses", "analyse", "models", "tests", "code", "script"}
_SEAL_WORDS = {"lock", "seal", "hash", "hashes", "sha256", "manifest", "schema"}
_MOST_UNNAMED_READ = 12


@dataclass(eq=False)
class FoundPlan:
    """A plan, and the files that belong to its study."""

    path: str
    found_by: FoundBy
    files: list[str] = field(default_factory=list)
    """Its renderings, copies and other versions."""
    amendments: list[str] = field(default_factory=list)
    results: dict[str, PairedBy] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    """Files that would be its results, but are older than it and are taken for what it reads."""


def find_plans(index: DocumentIndex, chosen: list[str]) -> list[FoundPlan]:
    keyed = [path for path in index.files if names.has_suffix(path, names.KEYED) and _is_keyed_plan(index, path)]
    signs: dict[str, FoundBy] = {path: sign for path in index.documents if (sign := _sign(index, path))}
    signs.update(dict.fromkeys(keyed, "name"))
    if not (signs or chosen):
        packed = [path for path in index.documents if names.has_suffix(path, names.PACKED) and index.exists(path)]
        for path in sorted(packed, key=lambda each: each.count("/"))[:_MOST_UNNAMED_READ]:
            if contents.declares_itself(index.text(path)) and not reporting.reports_results(index.text(path)):
                signs[path] = "text"
    folders = {names.folder_of(path) for path in signs if not names.is_overview(path)}
    for path in list(signs):
        # Beside other plans, a README with a general title is their index.
        if (
            names.is_overview(path)
            and names.folder_of(path) in folders
            and contents.has_general_title(index.text(path))
        ):
            del signs[path]
    signs.update(dict.fromkeys(chosen, "named-by-you"))
    return _group_renderings(index, signs)


def could_be_plan(index: DocumentIndex, path: str) -> bool:
    """Whether a file that something else ties to a result may be its plan."""
    if names.names_result(path) or names.names_amendment(path) or names.is_overview(path):
        return False
    return contents.reads_as_plan(index.prose(path)) and not contents.is_advice(index.prose(path))


def _group_renderings(index: DocumentIndex, signs: dict[str, FoundBy]) -> list[FoundPlan]:
    """One plan for the files of one name in one study folder, with its copies elsewhere and its former names."""

    def rank(path: str) -> tuple[bool, bool, int, str]:
        return signs.get(path) != "named-by-you", not index.exists(path), names.format_rank(path), path

    groups: dict[tuple[str, names.Words], list[str]] = defaultdict(list)
    for path in signs:
        groups[_place(path)].append(path)
    stems = {path.rpartition(".")[0]: _place(path) for path in signs}
    for path in index.documents:
        if path not in signs and (place := stems.get(path.rpartition(".")[0])):
            groups[place].append(path)
    plans = []
    for paths in groups.values():
        first, *others = sorted(paths, key=rank)
        plans.append(FoundPlan(first, signs.get(first) or signs[paths[0]], others))
    return _without_copies(index, plans)


def former_names(index: DocumentIndex, path: str) -> list[str]:
    try:
        return index.draft(path).paths[1:]
    except MissingObject:
        return []


def absorb(plan: FoundPlan, others: Iterable[FoundPlan]) -> None:
    """Make the other plans files of this one."""
    for other in others:
        plan.files += [other.path, *other.files]
        plan.results = other.results | plan.results


def _place(path: str) -> tuple[str, names.Words]:
    # A README stands for its own folder alone.
    return names.folder_of(path) if names.is_overview(path) else names.home(path), names.words(path)


def _without_copies(index: DocumentIndex, plans: list[FoundPlan]) -> list[FoundPlan]:
    """A plan that was moved belongs to its heir, and a copy of the same name to the oldest original."""
    owners: dict[object, FoundPlan] = {}
    if not all(index.exists(plan.path) for plan in plans):
        for plan in plans:
            if index.exists(plan.path):
                owners.update(dict.fromkeys(former_names(index, plan.path), plan))
    kept = []
    for plan in sorted(plans, key=lambda each: (not index.exists(each.path), index.history.of(each.path)[0].commit)):
        name = plan.path.rpartition("/")[2]
        # Two studies can start from one blank form, so a file with a general name is never taken for a copy.
        blobs = index.history.blobs_of([plan.path]) if names.plan_key(plan.path) else []
        known = [(name, blob) for blob in blobs]
        heir = None
        if not index.exists(plan.path):
            heir = owners.get(plan.path) or next((owners[each] for each in plan.files if each in owners), None)
            plan.path = next(iter(index.latest([plan.path])), plan.path) if not heir else plan.path
        owner = heir or next((owners[each] for each in known if each in owners), None)
        if owner and plan.found_by != "named-by-you":
            absorb(owner, [plan])
        else:
            owners.update(dict.fromkeys([*known, plan.path], plan))
            kept.append(plan)
    return sorted(kept, key=lambda plan: plan.path)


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
        return None if contents.is_advice(index.prose(path)) else "name"
    if names.is_overview(path):
        text = index.prose(path)
        declared = "/" in path and contents.declares_itself(text) and "hypothes" in text.lower()
        return "text" if declared and not contents.is_advice(text) else None
    named = bool(own & _STUDY_PLAN_WORDS) or {"registered", "report"} <= own
    filed = names.in_prereg_folder(path) and not own & _ANALYSIS_WORDS
    trial = bool(own & _TRIAL_WORDS)
    text = index.text(path) if (named or filed or trial) and not path.endswith(".html") else index.prose(path)
    if not text:
        # A scan, or a format that has no reader, is judged by its name and folder alone.
        if not names.has_suffix(path, names.PACKED):
            return None
        return "plan-name" if own & {"pap", "sap", "analysisplan"} else "folder" if filed else None
    sign: FoundBy | None = None
    if contents.declares_itself(text):
        sign = "text"
    elif named or (names.names_plan(path) and contents.claims_priority(text)) or (trial and _enrols_people(text)):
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
