"""A second look before a study passes: older data and results that no sign has paired."""

from collections.abc import Iterator

from prereg_ledger.audits import names, reporting, results
from prereg_ledger.audits.pairing import Pairing
from prereg_ledger.audits.plans import FoundPlan
from prereg_ledger.audits.renderings import result_commits
from prereg_ledger.report.audits import Suggestion

_MOST_READ = 5
_HINT = "the file is no younger than the plan, and may be of its study"


def claim_older_files(pairing: Pairing, plan: FoundPlan, nearby: list[str], is_alone: bool) -> None:
    """Of the `nearby` files that would cost the study its pass, pair its own and suggest the doubtful ones."""
    index, firsts = pairing.index, pairing.index.first_commits(plan.path)
    if not all(index.history.graph.follows(commit, firsts) for commit in result_commits(index, plan)):
        return
    older = index.oldest_first(_older_results(pairing, plan, nearby))
    if is_alone:
        home = names.home(plan.path)
        # A folder with only the plan and its write-ups has its data elsewhere.
        has_data = any(results.kind_of(path) != "write-up" for path in plan.results)
        own = [
            path
            for path in older
            if results.kind_of(path)
            and not results.says_nothing(path)
            and (names.lies_in(path, home) or (not has_data and names.is_filed_by_kind(path, home)))
        ]
        pairing.place((plan, path, "nearest") for path in own)
    plan.guesses = [Suggestion(plan.path, path, _HINT) for path in older if path not in pairing.claimed]


def _older_results(pairing: Pairing, plan: FoundPlan, paths: list[str]) -> Iterator[str]:
    """The files, deleted ones too, that held data or results no later than the plan came."""
    index, roles = pairing.index, pairing.roles(plan.path)
    readme = names.readme_of(names.home(plan.path))
    older = [
        path
        for path in paths
        if (results.kind_of(path) or path == readme)
        and not (roles.follows_plan(path) or roles.prepares(path))
        and index.latest([path]) == [path]
    ]
    # Word files are slow to read, so of those whose names say nothing only a few are tried.
    unnamed = [path for path in older if path.lower().endswith(".docx") and results.says_nothing(path)][:_MOST_READ]
    for path in older:
        if path in unnamed or path == readme:
            is_result = reporting.reports_results(index.text(path)) and not roles.reports_after_plan(path)
        elif results.kind_of(path) == "write-up":
            is_result = results.is_write_up(index, path) and not roles.reports_after_plan(path)
        else:
            is_result = not roles.may_be_data_set(path) and bool(results.first_reports(index, path))
        if is_result:
            yield path
