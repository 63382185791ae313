"""What a reviewer should know of an audited study beyond its stamp."""

from collections.abc import Iterator

from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.plans import FoundPlan
from prereg_ledger.audits.registration import Registration, registry
from prereg_ledger.core.model import Study
from prereg_ledger.drafts.baseline import DraftBaseline
from prereg_ledger.report.audits import StudyAudit
from prereg_ledger.text.visible import counted, listed

_MANY_FILES = 15
_VERY_MANY_FILES = 200


def describe(index: DocumentIndex, plan: FoundPlan, study: Study, registered: Registration | None) -> StudyAudit:
    audit, baseline, ids = StudyAudit([], plan.found_by, inputs=plan.inputs), study.baseline, index.history.graph.ids
    audit.guesses = plan.guessed_paths()
    if study.missing or not isinstance(baseline, DraftBaseline):
        return audit
    if baseline.registered and registered:
        audit.registered_by = registered.name
    if versions := baseline.starting_versions(study.results):
        audit.plan_commit = ids[versions[0].commit]
        audit.rewrites = [ids[commit] for commit in baseline.rewrites_before(versions[0])]
    if study.results:
        audit.registry, audit.bulk_import = registry(index, plan.path), _came_in_bulk(index, study, baseline)
    audit.notes = [*_version_notes(audit, study), *_dating_notes(audit), *_result_notes(index, audit, study)]
    audit.notes += [*_other_file_notes(index, plan, study), *_guess_notes(audit, plan)]
    return audit


def _came_in_bulk(index: DocumentIndex, study: Study, baseline: DraftBaseline) -> bool:
    """Whether the plan came in a commit that brings most files of the repository, or very many."""
    commit, history = baseline.versions[0].commit, index.history
    if not history.graph.parents[commit] and any(commit in result.trail.commits for result in study.results):
        return True
    added = sum(not change.old for change in history.changes.by_commit[commit])
    if added < _MANY_FILES:
        return False
    return added >= _VERY_MANY_FILES or added > sum(history.of(path)[0].commit < commit for path in history.paths)


def _version_notes(audit: StudyAudit, study: Study) -> Iterator[str]:
    commit = (audit.plan_commit or "")[:7]
    if audit.registered_by:
        yield f"The registered version of the plan is the one at {audit.registered_by}, from commit {commit}."
    elif commit and all(result.relation == "strict-ancestor" for result in study.results):
        yield f"The version of the plan that stood before the results is that of commit {commit}."
    if audit.rewrites:
        commits = listed([each[:7] for each in audit.rewrites])
        yield f"Up to that version, the plan was rewritten in {counted(len(audit.rewrites), 'commit')}: {commits}."


def _dating_notes(audit: StudyAudit) -> Iterator[str]:
    if audit.registry:
        yield (
            f"A registry is cited for the plan ({audit.registry}; not checked). "
            "Git cannot date the plan's writing, only its arrival here: look at the registry's date."
        )
    if audit.bulk_import:
        yield "The plan came in a bulk import, so git cannot date its writing."


def _result_notes(index: DocumentIndex, audit: StudyAudit, study: Study) -> Iterator[str]:
    graph = index.history.graph
    for result in study.results:
        if result.inline or not result.trail.introductions[0].old:
            continue
        if not graph.follows(index.moves.trail(result.path).commits[0], study.freezes):
            commit = graph.ids[result.trail.commits[0]][:7]
            yield f"{result.path} began as a draft, and counts from commit {commit}, where it first reports results."
    if audit.inputs:
        yield (
            f"Not stamped, though no younger than the plan: {counted(len(audit.inputs), 'file')} taken for "
            f"pilot data, input or earlier work ({listed(audit.inputs, 3)})."
        )


def _other_file_notes(index: DocumentIndex, plan: FoundPlan, study: Study) -> Iterator[str]:
    """Drift is that of one file. A rendering may be made again for no reason, so the others are only named."""
    history, commits = index.history, {commit for result in study.results for commit in result.trail.commits}
    changed = [
        path
        for path in plan.files
        if any(each.old and any(history.graph.reaches(at, each.commit) for at in commits) for each in history.of(path))
    ]
    if changed:
        yield f"Also of this plan, changed with or after a result, and not compared: {listed(changed, 3)}."


def _guess_notes(audit: StudyAudit, plan: FoundPlan) -> Iterator[str]:
    if audit.guesses and plan.results:
        yield f"Not stamped, but no younger than the plan and perhaps of its study: {listed(audit.guesses, 3)}."
    elif audit.guesses:
        yield f"Not stamped, because {plan.guesses[0].hint}: {listed(audit.guesses, 3)}."
