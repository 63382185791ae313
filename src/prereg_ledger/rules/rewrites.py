"""Rules that compare today's history with another point: a pull request's base, or a state trusted earlier."""

from collections.abc import Iterator

from prereg_ledger.judgement.assemble import assemble
from prereg_ledger.judgement.model import DISCLOSE, Breach, Judgement
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Config
from prereg_ledger.report.model import RecordReport, Report, ResultReport
from prereg_ledger.rules.registry import rule
from prereg_ledger.text.visible import quoted


@rule(
    "squash-would-lose-order",
    "error",
    meaning="A result and the freeze or block before it are both new since `--base`.",
    why="A squash merge would fold them into one commit, and the order would be lost for good.",
    remedy="Merge the plan in a pull request of its own first. If you never squash, set `squash_merges: false`.",
)
def squash_would_lose_order(judgement: Judgement) -> Iterator[Breach]:
    graph, config = judgement.graph, judgement.config
    new = {graph.number[commit] for commit in judgement.inputs.new_commits & graph.number.keys()}
    if not new or (isinstance(config, Config) and not config.squash_merges):
        return
    for study in judgement.judged:
        for result in study.results:
            if not result.freeze or result.stamp == "retrospective" or new.isdisjoint(result.trail.commits):
                continue
            governing = [each for each in study.blocks if each in result.governing]
            ahead = [("freeze", result.freeze.commits)]
            ahead += [(each.block.kind, each.commits) for each in governing if not each.frozen]
            ahead += [("co-sign", commits) for each in governing for commits in each.signatures.values() if commits]
            if at_risk := next((each for each in ahead if new.issuperset(each[1])), None):
                name, commits = at_risk
                message = f"This result and the {name} before it are both new; a squash would lose their order."
                fix = (
                    f"# Merge {graph.ids[commits[0]][:7]} in a pull request of its own first. If you never squash:\n"
                    f"# put `squash_merges: false` in {layout.CONFIG}"
                )
                yield Breach(study.id, result.path, min(new & {*result.trail.commits}), message, result.path, fix)


@rule(
    "history-rewritten",
    "error",
    meaning="Something known at `--trusted` is gone, or now looks better than it did.",
    why="A rewritten history can put any plan before any result.",
    remedy="Merge the trusted commit back in. If the rewrite was needed, run `prereg disclose` with that `--trusted`.",
)
def history_rewritten(judgement: Judgement) -> Iterator[Breach]:
    """A descendant of the trusted state needs no comparison: all that was known then is in its history."""
    if judgement.inputs.trusted and not judgement.history.gap:
        name, old = judgement.inputs.trusted
        if old.head not in judgement.graph.number:
            yield from _losses(old, assemble(judgement), name)


def _losses(old: Report, new: Report, name: str) -> Iterator[Breach]:
    """What the trusted report knew must still be known, and must not have come to look better."""
    records = {record.id: record for record in new.records}
    successors: dict[tuple[str | None, str], list[ResultReport]] = {}
    for result in new.results:
        for path in (result.path, *result.former_paths):
            successors.setdefault((result.record, path), []).append(result)
    losses = [
        (record.id, record.path, loss)
        for record in old.records
        for loss in _record_losses(record, records.get(record.id), successors)
    ]
    known = {record.id for record in old.records}
    improved = {path for (record, path), own in successors.items() if record not in known and _any_ordered(own)}
    for result in old.results:
        if result.record is None:
            if result.path in improved and result.stamp == "retrospective":
                losses.append(("", result.path, "This result was there before the freeze that now precedes it."))
        elif record := records.get(result.record):
            inline = any(each.id == record.id and each.path == result.path for each in old.records)
            if loss := _result_loss(result, successors.get((record.id, record.path if inline else result.path), [])):
                losses.append((record.id, result.path, loss))
    commit = old.head or name
    fix = f"git merge {commit[:12]}\n# Or, if the rewrite was needed:\n{DISCLOSE} --trusted {quoted(name)}"
    for owner, path, message in losses:
        yield Breach(owner or None, path, None, message, "\n".join([commit, path, message]), fix)


def _any_ordered(results: list[ResultReport]) -> bool:
    return any(result.stamp != "retrospective" for result in results)


def _record_losses(
    old: RecordReport, new: RecordReport | None, successors: dict[tuple[str | None, str], list[ResultReport]]
) -> Iterator[str]:
    if not new or new.digest != old.digest:
        yield f"The freeze of {old.id} is gone, or is of another text."
        return
    for position, block in enumerate(old.blocks):
        same = [each for each in new.blocks if each.digest == block.digest] if block.digest else new.blocks[position:]
        name = f"The {block.kind} of {block.date}" if block.date else f"The {block.kind} at line {block.line}"
        if not same:
            yield f"{name} is gone, or was changed."
            continue
        late = {result.path for path in block.late_for for result in successors.get((old.id, path), [])}
        if late.intersection(same[0].governs) or (block.timing, same[0].timing) == ("after-results", "before-results"):
            yield f"{name} came after a result, and now comes before it."


def _result_loss(old: ResultReport, successors: list[ResultReport]) -> str | None:
    if not successors:
        return "This result is gone from history."
    if not {blob for result in successors for blob in result.blobs}.issuperset(old.blobs):
        return "A version of this result is gone from history."
    stamps = {result.stamp or "" for result in successors}
    if old.stamp == "retrospective" and "retrospective" not in stamps:
        return f"This result was retrospective, and is now {min(stamps)}."
    if old.relation == "possible-origin" and stamps == {"prospective"}:
        return "This result had a possible origin before the freeze, which is gone."
    return None
