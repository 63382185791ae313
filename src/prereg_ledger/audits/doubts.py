"""Pairs that the place of a file suggests, and that are too doubtful to stamp."""

from dataclasses import replace

from prereg_ledger.audits import names, reporting, results
from prereg_ledger.audits.by_place import BY_PLACE, Neighbourhood
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.pairing import Pairing
from prereg_ledger.audits.plans import FoundPlan
from prereg_ledger.audits.renderings import result_commits
from prereg_ledger.records.header import status_span
from prereg_ledger.report.audits import PairedBy, Suggestion


def withdraw_guesses(pairing: Pairing, neighbourhood: Neighbourhood, plan: FoundPlan) -> None:
    """Make suggestions of a study's pairs, if they have only weak signs and something speaks against them.

    All go or none, so that a doubt about an old file cannot leave a pass on the younger ones.
    """
    if not plan.results or not all(_is_weak(path, sign) for path, sign in plan.results.items()):
        return
    if doubt := _doubt(pairing, neighbourhood, plan):
        plan.guesses = [Suggestion(plan.path, path, doubt) for path in pairing.index.oldest_first(plan.results)]
        pairing.set_aside += plan.results
        plan.results = {}


def release_side_studies(pairing: Pairing, plan: FoundPlan) -> None:
    """Give up the later results of a folder that has its own `results/` and notes, and that the plan does not name.

    Only files that follow the plan and one of its own results go, so that no study comes to pass by it.
    """
    index, home = pairing.index, names.home(plan.path)
    own = [path for path in plan.results if names.home(path) == home and results.is_labelled_result(path)]
    if not own:
        return
    graph, firsts = index.history.graph, result_commits(index, replace(plan, results=dict.fromkeys(own, "nearest")))
    noted = {names.folder_of(path) for path in index.documents if index.exists(path) and path not in plan.results}
    for path, sign in list(plan.results.items()):
        folder, has_results, _ = path.partition("/results/")
        if sign != "nearest" or not has_results or folder not in noted or names.is_filed_by_kind(path, home):
            continue
        if folder.rpartition("/")[2].lower() in index.text(plan.path).lower():
            continue
        is_later = all(graph.follows(commit, firsts) for commit in index.moves.trail(path).commits)
        if is_later and pairing.roles(plan.path).follows_plan(path):
            del plan.results[path]
            pairing.set_aside.append(path)


def _is_weak(path: str, sign: PairedBy) -> bool:
    """A progress note in `reports/` mentions the plan as readily as a result does."""
    return sign in BY_PLACE or (sign == "mention" and not names.names_result(path))


def _doubt(pairing: Pairing, neighbourhood: Neighbourhood, plan: FoundPlan) -> str | None:
    roles, home = pairing.roles(plan.path), names.home(plan.path)
    if reporting.says_not_run(_status(pairing.index, plan.path)):
        if _status_follows_results(pairing.index, plan):
            return "the plan said afterwards that its study had not run"
        if all(roles.reports_rehearsal(path) and not roles.follows_plan(path) for path in plan.results):
            return "the plan says that its study has not run, and the file tells of a trial run"
    if any(map(roles.is_earlier_work, plan.inputs)) and all(map(results.says_nothing, plan.results)):
        return "the plan follows earlier work, and only its place makes this file a result"
    unnamed = [path for path, sign in plan.results.items() if sign != "shared-name"]
    if unnamed and all(neighbourhood.came_with_rival(plan, path) for path in unnamed):
        return "the file came with several plans, and calls none its own"
    deciding = [path for path in unnamed if not roles.follows_plan(path)]
    if deciding and not any(names.lies_in(path, home) or names.is_filed_by_kind(path, home) for path in deciding):
        return "the older results lie in a folder that may be another study's"
    return None


def _status(index: DocumentIndex, plan: str, blob: str | None = None) -> str:
    text = index.text(plan, blob)
    return text[slice(*span)] if (span := status_span(text)) else ""


def _status_follows_results(index: DocumentIndex, plan: FoundPlan) -> bool:
    """Whether the status was changed to today's when all these files were there. A stale status is no sign."""
    today, versions = _status(index, plan.path), index.moves.trail(plan.path).versions
    since = next((version for version in versions if _status(index, plan.path, version.new) == today), versions[0])
    commits = (each.commit for path in plan.results for each in results.first_reports(index, path, plan.path))
    return since != versions[0] and all(index.history.graph.reaches(commit, since.commit) for commit in commits)
