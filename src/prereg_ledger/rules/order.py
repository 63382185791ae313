"""Rules on what came first: the freeze, a block, or a result."""

from collections.abc import Iterator

from prereg_ledger.core.graph import Graph
from prereg_ledger.core.history import Change, is_hash
from prereg_ledger.core.model import Result, SealedBlock, Study
from prereg_ledger.core.sightings import Likeness, Step
from prereg_ledger.core.stamp import Relation
from prereg_ledger.core.studies import timing
from prereg_ledger.judgement.model import DISCLOSE, Breach, Judgement
from prereg_ledger.ledger import pointers
from prereg_ledger.ledger.labels import AMENDING
from prereg_ledger.report.findings import DECLARED
from prereg_ledger.rules.registry import DISCLOSE_IT, each_study, rule
from prereg_ledger.text import globs, roles
from prereg_ledger.text.pathspecs import pathspec
from prereg_ledger.text.visible import counted, quoted

CLOCK_SKEW = 120
"""The seconds by which two clocks may differ."""
_RELATIONS: dict[Relation, str] = {
    "result-first": "The result was committed before the freeze.",
    "same-commit": "The result and the freeze came in one commit.",
    "parallel": "The result came on a branch that did not have the freeze.",
    "seen-at-freeze": "The result existed already when the record was frozen.",
}
_SOURCES = {"pointer": "A DVC pointer", "run": "A logged run", "entry": "An entry"}
_LIKENESSES: dict[Likeness, str] = {
    "same": "The same content came in as {}, which does not descend from the freeze.",
    "near": "Nearly the same rows came in as {}, which does not descend from the freeze.",
    "replaced": "It replaces a similar file, {}, which is older than the freeze.",
    "link": "It links to {}, which does not descend from the freeze.",
    "submodule": "It is a submodule, whose own history is not checked.",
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
    declared = {each.path for each in judgement.sightings.listed_by(study.id) if each.declared}
    for result in study.results:
        if result.stamp == "retrospective" and (freeze := result.freeze):
            # A DVC pointer gives the id, as it is the same in a clone that cannot list a folder.
            pointer = judgement.moves.trail(result.path.rstrip("/") + ".dvc").introductions
            introductions = pointer if pointer and result.deciding.source != "commit" else result.trail.introductions
            early = [each for each in introductions if not judgement.graph.follows(each.commit, freeze.commits)]
            is_declared = result.declared and all(_is_among(each.path, declared) for each in early)
            reason = DECLARED if is_declared else None
            message = _RELATIONS[result.relation]
            if result.deciding.source != "commit" and result.relation != "seen-at-freeze":
                message = f"{_SOURCES[result.deciding.source]} shows this result, and does not come after the freeze."
            yield Breach(
                study.id, result.path, result.introduced, message, _key(early or introductions[:1]), reason=reason
            )


@rule(
    "possible-origin",
    "error",
    meaning="The result's content may be older than the freeze.",
    why="It may be an old result under a new name, or a baseline that always comes out the same.",
    remedy=f"{DISCLOSE_IT} A baseline that no gate reads can be listed under `pins`.",
)
@each_study
def possible_origin(judgement: Judgement, study: Study) -> Iterator[Breach]:
    for result in study.results:
        if result.relation == "possible-origin" and (copy := result.deciding.copy):
            likeness, version = copy
            source = f"{result.deciding.path} in {judgement.graph.ids[result.deciding.commit][:7]}"
            yield Breach(study.id, result.path, version.commit, _LIKENESSES[likeness].format(source), _key([version]))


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
            # It may have gone into a DVC folder that this clone cannot list.
            unlisted = any(result.path.startswith(each) and history.blob(each, commit) for each in history.folders)
            if graph.follows(commit, study.freezes) and not result.path.endswith("/") and not unlisted:
                holder = next(parent for parent in graph.parents[commit] if history.blob(result.path, parent))
                key = result.path + history.blob(result.path, holder)
                put_back = (
                    ""
                    if result.blob or is_hash(history.blob(result.path, holder))
                    else f"git checkout {graph.ids[holder][:12]} -- {pathspec(result.path)}\n"
                )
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
            late = late or list(dict.fromkeys(each.path for each in study.unkept))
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
    blocks = [sealed for sealed in study.blocks if sealed.block.withdraws]
    withdrawals = [commit for sealed in blocks for commit in sealed.commits]
    withdrawals += study.freezes if study.entry.state == "withdrawn" else []
    if not withdrawals:
        return
    for result in study.results:
        if any(each.listing for each in result.sightings) and result.governing.isdisjoint(blocks) and blocks:
            continue  # An entry shows that it existed by then.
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
    graph, blocks = judgement.graph, [each for each in study.blocks if not each.frozen]
    freezes: set[Step] = {result.freeze for result in study.results if result.freeze}
    latest: dict[Step, int] = {step: max(map(graph.time, step.commits)) for step in freezes.union(blocks)}
    for result in study.results:
        if not result.freeze or result.relation not in ("strict-ancestor", "possible-origin"):
            continue
        runs = [each.listing for each in result.sightings if each.listing and each.listing.run]
        if any(each.record == study.id and not each.follows(graph, result.trail.commits[0]) for each in runs):
            continue  # The entry of the run that wrote it says what was in force.
        steps = [result.freeze, *filter(result.governing.__contains__, blocks)]
        for change in result.trail.introductions:
            if graph.time(change.commit) >= max(map(latest.__getitem__, steps)) - CLOCK_SKEW:
                continue
            leads = ((_lead(graph, step.commits, change.commit), step) for step in steps)
            if found := next((each for each in leads if each[0] > CLOCK_SKEW), None):
                lead, step = found
                name = f"the {step.block.kind} above it" if isinstance(step, SealedBlock) else "the freeze"
                span = counted(lead // 86400, "day") if lead >= 86400 else counted(lead // 60, "minute")
                message = f"The result was authored {span} before {name}, though the graph puts it after."
                yield Breach(study.id, result.path, change.commit, message, change.path + change.new)
                break


@rule(
    "shared-result",
    "warning",
    meaning="Several records claim one result, or results that say the same.",
    why="A reader needs to know every plan that the result was tested against.",
    remedy="Disclose why, or narrow a claim for later files with `prereg link ID --drop GLOB`.",
)
def shared_result(judgement: Judgement) -> Iterator[Breach]:
    if len(judgement.judged) < 2:
        return
    first: dict[str, tuple[Study, str]] = {}
    for study in judgement.judged:
        for result in study.results:
            names = [result.path, *_contents(judgement, result)]
            owners = [first.setdefault(name, (study, result.path)) for name in names]
            owner, path = next((each for each in owners if each[0] is not study), owners[0])
            if owner is study or result.inline or result.audited:
                continue
            message = f"Both {owner.id} and {study.id} claim this result."
            if path != result.path:
                if result.relation == "possible-origin" or not judgement.copies.is_distinctive(result.blob):
                    continue
                message = f"It says the same as {path}, which {owner.id} claims."
            yield Breach(
                study.id, result.path, result.introduced, message, owner.id + result.trail.introductions[0].path
            )


def _contents(judgement: Judgement, result: Result) -> list[str]:
    """The contents that say what this result says now. Settings are the same in many studies."""
    if not result.blob or result.inline or roles.is_setup(result.path):
        return []
    if result.stamp == "retrospective":
        return [result.blob]
    return [content for likeness, content in judgement.copies.alike(result.latest) if likeness == "same"]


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
            yield Breach(None, result.path, result.introduced, "No record claims this file.", result.path, fix)


def _is_among(path: str, declared: set[str]) -> bool:
    folders = (path[: at + 1] for at, letter in enumerate(path) if letter == "/")
    return not declared.isdisjoint([*pointers.paths_meant(path), *folders])


def _key(changes: list[Change]) -> str:
    return "\n".join(sorted({each.path + each.new for each in changes}))


def _lead(graph: Graph, commits: list[int], commit: int) -> int:
    """By how many seconds the commit was authored before the earliest of these commits that precede it."""
    return min(graph.time(each) for each in commits if graph.precedes(each, commit)) - graph.time(commit)
