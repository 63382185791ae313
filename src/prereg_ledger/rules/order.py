"""Rules on what came first: the freeze, a block, or a result."""

from collections.abc import Iterator

from prereg_ledger.core.graph import Graph
from prereg_ledger.core.model import Study
from prereg_ledger.core.sightings import Sighting, precedes
from prereg_ledger.core.stamp import Relation
from prereg_ledger.core.studies import timing
from prereg_ledger.judgement.model import DISCLOSE, Breach, Judgement
from prereg_ledger.ledger.labels import AMENDING
from prereg_ledger.rules.registry import DISCLOSE_IT, each_study, rule
from prereg_ledger.text import globs
from prereg_ledger.text.visible import counted, quoted

CLOCK_SKEW = 120
"""The seconds by which two clocks may differ."""
_RELATIONS: dict[Relation, str] = {
    "result-first": "The result was committed before the freeze.",
    "same-commit": "The result and the freeze came in one commit.",
    "parallel": "The result came on a branch that did not have the freeze.",
    "seen-at-freeze": "The result existed already when the record was frozen.",
}


@rule(
    "retrospective-result",
    "error",
    meaning="The freeze is not a strict ancestor of the result, or the result existed at the freeze.",
    why="The history does not show that the plan was fixed before this result was known.",
    remedy=f"{DISCLOSE_IT} The stamp stays. For a prospective result, run again into a new path.",
)
@each_study
def retrospective_result(judgement: Judgement, study: Study) -> Iterator[Breach]:
    declared = {seen.file for seen in study.entry.seen}
    for result in study.results:
        if result.stamp == "retrospective" and (freeze := result.freeze):
            early = [each for each in result.sightings if not precedes(judgement.graph, freeze, each)]
            seen = any(each.source == "entry" for each in result.sightings)
            is_declared = seen and all(each.path in declared for each in early)
            reason = "Declared at the freeze, with --results-seen." if is_declared else None
            key = _key(early or [result.deciding])
            yield Breach(study.id, result.path, result.deciding.commit, _RELATIONS[result.relation], key, reason=reason)


@rule(
    "possible-origin",
    "error",
    meaning="The result's content may be older than the freeze.",
    why="It may be an old result under a new name, or a baseline that always comes out the same.",
    remedy=f"{DISCLOSE_IT} Next time, list such a baseline under `pins`.",
)
@each_study
def possible_origin(judgement: Judgement, study: Study) -> Iterator[Breach]:
    for result in study.results:
        if result.relation == "possible-origin":
            yield Breach(
                study.id, result.path, result.deciding.commit, result.deciding.copy or "", _key([result.deciding])
            )


@rule(
    "record-drifted",
    "error",
    meaning="In an audit, text was inserted or rewritten after the result came.",
    why="Today's text is not the plan that stood before the result.",
    remedy="Read the diff. Authors can put the old text back and append the change as a labelled block.",
)
@each_study
def record_drifted(judgement: Judgement, study: Study) -> Iterator[Breach]:
    if study.baseline:
        from prereg_ledger.drafts.baseline import changes_after_results

        for commit, message, diff, line in changes_after_results(study):
            yield Breach(study.id, study.path, commit, message, diff, line=line, diff=diff)


@rule(
    "result-deleted",
    "error",
    meaning="A result was deleted or emptied after the freeze.",
    why="A report is complete only if it accounts for every result that existed.",
    remedy="Bring the file back if you can, and disclose the finding. An unchanged `git mv` is no deletion.",
    blocks_commit=True,
)
@each_study
def result_deleted(judgement: Judgement, study: Study) -> Iterator[Breach]:
    history, graph = judgement.history, judgement.graph
    for result in study.results:
        for commit in result.losses:
            if graph.follows(commit, study.freezes):
                holder = next(parent for parent in graph.parents[commit] if history.blob(result.path, parent))
                key = result.path + history.blob(result.path, holder)
                put_back = "" if result.blob else f"git checkout {graph.ids[holder][:12]} -- {quoted(result.path)}\n"
                yield Breach(
                    study.id, result.path, commit, "The result was deleted or emptied.", key, put_back + DISCLOSE
                )


@rule(
    "late-amendment",
    "warning",
    meaning="An amendment or correction does not precede all of the record's results.",
    why="It came after a result, so it does not govern that result.",
    remedy="Report it as post hoc. Disclose it to give the reason.",
)
@each_study
def late_amendment(judgement: Judgement, study: Study) -> Iterator[Breach]:
    for sealed in study.blocks:
        block = sealed.block
        if block.kind in AMENDING and timing(study, sealed) == "after-results":
            late = [result.path for result in study.results if sealed not in result.governing]
            others = f" and {counted(len(late) - 1, 'other result')}" if len(late) > 1 else ""
            message = f"This {block.kind} does not precede {late[0]}{others}."
            yield Breach(study.id, sealed.path, sealed.commits[0], message, block.key, line=block.line)


@rule(
    "unlabelled-block",
    "warning",
    meaning="Appended text has no label, and counts as an amendment.",
    why="A reader cannot tell it from the frozen plan.",
    remedy="Append with `prereg amend`, or start with a heading such as `## Amendment 2027-01-05`.",
)
@each_study
def unlabelled_block(judgement: Judgement, study: Study) -> Iterator[Breach]:
    for sealed in study.blocks:
        if not sealed.block.labelled:
            message = "The appended text has no label, and counts as an amendment."
            fix = f"# Next time, append with `prereg amend {study.id}`.\n{DISCLOSE}"
            yield Breach(study.id, sealed.path, sealed.commits[0], message, sealed.block.key, fix, sealed.block.line)


@rule(
    "result-after-withdrawal",
    "error",
    meaning="A result was introduced after its record was withdrawn.",
    why="No plan was in force for this result.",
    remedy=f"{DISCLOSE_IT} Freeze a new record for new work.",
)
@each_study
def result_after_withdrawal(judgement: Judgement, study: Study) -> Iterator[Breach]:
    withdrawals = [commit for sealed in study.blocks if sealed.block.withdraws for commit in sealed.commits]
    withdrawals += study.freezes if study.entry.state == "withdrawn" else []
    if not withdrawals:
        return
    for result in study.results:
        # Putting a deleted result back is a remedy, not a new result.
        known = {each.new for each in result.trail.versions if not judgement.graph.follows(each.commit, withdrawals)}
        if change := next((each for each in result.trail.introductions if each.new not in known), None):
            message = "This result came after the record was withdrawn."
            yield Breach(study.id, result.path, change.commit, message, change.path + change.new)


@rule(
    "dates-disagree",
    "error",
    meaning="A result's author date is over two minutes before that of the freeze, or of a block that governs it.",
    why="Rebasing an old result onto a new plan leaves this trace. So does a wrong clock.",
)
@each_study
def dates_disagree(judgement: Judgement, study: Study) -> Iterator[Breach]:
    graph = judgement.graph
    for result in study.results:
        if not result.freeze or result.stamp == "retrospective":
            continue
        ahead = [("the freeze", result.freeze.commits)]
        governing = [each for each in study.blocks if each in result.governing and not each.frozen]
        ahead += [(f"the {each.block.kind} above it", each.commits) for each in governing]
        leads = (
            (_lead(graph, commits, each.commit), name, each)
            for each in result.trail.introductions
            for name, commits in ahead
        )
        if found := next((each for each in leads if each[0] > CLOCK_SKEW), None):
            lead, name, change = found
            span = counted(lead // 86400, "day") if lead >= 86400 else counted(lead // 60, "minute")
            message = f"The result was authored {span} before {name}, though the graph puts it after."
            yield Breach(study.id, result.path, change.commit, message, change.path + change.new)


@rule(
    "shared-result",
    "warning",
    meaning="Several records claim one result.",
    why="A reader needs to know every plan that the result was tested against.",
    remedy="Disclose why, or narrow a claim for later files with `prereg link ID --drop GLOB`.",
)
def shared_result(judgement: Judgement) -> Iterator[Breach]:
    first: dict[str, Study] = {}
    for study in judgement.judged:
        for result in study.results:
            owner = first.setdefault(result.path, study)
            if owner is not study and not (result.inline or result.audited):
                message = f"Both {owner.id} and {study.id} claim this result."
                key = owner.id + result.trail.introductions[0].path
                yield Breach(study.id, result.path, result.deciding.commit, message, key)


@rule(
    "unclaimed-result",
    "warning",
    meaning="A file under `results/` belongs to no record.",
    why="No frozen plan covers it.",
    remedy="Claim it with `prereg link ID GLOB`, or set `results` in the config.",
)
def unclaimed_result(judgement: Judgement) -> Iterator[Breach]:
    for result in judgement.unclaimed:
        if result.relation == "no-record":
            fix = f"prereg link ID {quoted('/' + globs.escape(result.path))}"
            yield Breach(None, result.path, result.deciding.commit, "No record claims this file.", result.path, fix)


def _key(sightings: list[Sighting]) -> str:
    return "\n".join(sorted({each.path + each.content for each in sightings}))


def _lead(graph: Graph, commits: list[int], commit: int) -> int:
    """By how many seconds the commit was authored before the earliest of these commits that precede it."""
    return min(graph.time(each) for each in commits if graph.precedes(each, commit)) - graph.time(commit)
