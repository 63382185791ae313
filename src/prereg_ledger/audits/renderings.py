"""One plan in several files: its renderings, its copies and its former names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from prereg_ledger.audits import names
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.plans import FoundPlan
from prereg_ledger.audits.results import first_reports
from prereg_ledger.report.audits import FoundBy


def group_renderings(index: DocumentIndex, signs: Mapping[str, FoundBy], chosen: list[str]) -> list[FoundPlan]:
    """One plan for the files of one name in one study folder. Its path is the chosen file, or else the source."""
    signs = {path: signs.get(path, "named-by-you") for path in (*signs, *chosen)}
    groups: dict[tuple[str, names.Words], list[str]] = defaultdict(list)
    for path in signs:
        groups[_place(path)].append(path)
    stems = {path.rpartition(".")[0]: _place(path) for path in signs}
    for path in index.documents:
        if path not in signs and (place := stems.get(path.rpartition(".")[0])) and not index.framed_pdf(path):
            groups[place].append(path)
    plans = []
    for paths in groups.values():
        first, *others = sorted(
            paths, key=lambda path: (path not in chosen, not index.exists(path), names.format_rank(path))
        )
        plans.append(FoundPlan(first, signs.get(first) or signs[paths[0]], first in chosen, others))
    return sorted(_without_copies(index, _without_old_names(index, plans)), key=lambda plan: plan.path)


def absorb(plan: FoundPlan, others: Iterable[FoundPlan]) -> None:
    """Make the other plans, which have no results, files of this one."""
    for other in others:
        plan.files += [other.path, *other.files]


def source_of(index: DocumentIndex, plan: FoundPlan, near: list[FoundPlan]) -> FoundPlan | None:
    """The plan that a PDF or Word file of another name was made from, by the wording that they share."""
    if not names.has_suffix(plan.path, names.PACKED) or not index.exists(plan.path):
        return None
    sources = [other for other in near if names.format_rank(other.path) < names.format_rank(plan.path)]
    if not sources:
        return None

    def phrases(path: str) -> set[tuple[str, ...]]:
        words = re.findall(r"\w+", index.text(path).lower())
        return set(zip(words, words[1:], words[2:], strict=False))

    own = phrases(plan.path)
    shared = {other: len(own & phrases(other.path)) for other in sources}
    best = max(sources, key=shared.__getitem__)
    same_study = names.study_words(plan.path) in ((), names.study_words(best.path))
    return best if same_study and shared[best] > len(own) / 2 else None


def result_commits(index: DocumentIndex, plan: FoundPlan) -> list[int]:
    """The commits of the study's earliest results."""
    firsts = (each.commit for path in plan.results for each in first_reports(index, path, plan.path))
    return index.history.graph.earliest(firsts)


def choose_file(index: DocumentIndex, plan: FoundPlan) -> None:
    """Judge the rendering that stood before the results, if the source did not. A later version is an amendment."""
    if not (files := list(filter(index.exists, plan.files))) or not plan.results:
        return
    graph, commits = index.history.graph, result_commits(index, plan)

    def came_first(path: str) -> bool:
        return all(graph.follows(commit, index.first_commits(path)) for commit in commits)

    renderings = [path for path in files if names.words(path) == names.words(plan.path)]
    if came_first(plan.path):
        # A file of another format is more likely an export than a new version.
        alike = (path for path in files if names.format_rank(path) == names.format_rank(plan.path))
        late = [path for path in alike if path not in renderings and names.names_plan(path) and not came_first(path)]
        plan.amendments += late
        plan.files = [path for path in plan.files if path not in late]
    elif not plan.chosen and (earlier := list(filter(came_first, renderings))):
        plan.files.insert(0, plan.path)
        plan.path = min(earlier, key=names.format_rank)
        plan.files.remove(plan.path)


def _place(path: str) -> tuple[str, names.Words]:
    # A README stands for its own folder alone.
    return names.folder_of(path) if names.is_overview(path) else names.home(path), names.words(path)


def _without_old_names(index: DocumentIndex, plans: list[FoundPlan]) -> list[FoundPlan]:
    """A deleted plan that lives on under another name is a file of its heir, or takes that name."""
    kept = [plan for plan in plans if index.exists(plan.path)]
    if len(kept) == len(plans):
        return plans
    heirs = {path: plan for plan in kept for path in index.all_names(plan.path)}
    for plan in plans:
        if index.exists(plan.path):
            continue
        latest = next(iter(index.latest([plan.path])), plan.path)
        if heir := next((heirs[path] for path in (plan.path, latest, *plan.files) if path in heirs), None):
            absorb(heir, [plan])
        else:
            plan.path, heirs[latest] = latest, plan
            kept.append(plan)
    return kept


def _without_copies(index: DocumentIndex, plans: list[FoundPlan]) -> list[FoundPlan]:
    """A file that has had the name and the content of an older plan is a copy of that one."""
    originals: dict[tuple[str, str], FoundPlan] = {}
    kept = []
    for plan in sorted(plans, key=lambda each: (not index.exists(each.path), index.history.of(each.path)[0].commit)):
        # Two studies can start from one blank form, so a file with a general name is never taken for a copy.
        blobs = index.history.blobs_of([plan.path]) if names.plan_key(plan.path) else []
        keys = [(plan.path.rpartition("/")[2], blob) for blob in blobs]
        original = next((originals[key] for key in keys if key in originals), None)
        if original and not plan.chosen:
            absorb(original, [plan])
        else:
            originals.update(dict.fromkeys(keys, plan))
            kept.append(plan)
    return kept
