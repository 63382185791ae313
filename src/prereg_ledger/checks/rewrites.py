"""Compares today's history with another point: a pull request's base, or a state trusted earlier."""

from collections.abc import Iterator

from prereg_ledger.checks.judgement import Judgement
from prereg_ledger.checks.model import DISCLOSE, Fault
from prereg_ledger.ledger import layout
from prereg_ledger.report.model import RecordReport, Report, ResultReport
from prereg_ledger.text.visible import quoted


def check_squash(judgement: Judgement, new: set[int]) -> Iterator[Fault]:
    """`new` holds the commits that the base lacks, which a squash would fold into one."""
    graph, config = judgement.graph, judgement.ledger.config
    for study in judgement.studies.values() if not config or config.squash_merges else ():
        for result in study.results:
            if result.relation not in ("strict-ancestor", "possible-origin"):
                continue
            ahead = [("freeze", study.baseline(result))]
            ahead += [(each.block.kind, each.commits) for each in result.governing if not each.frozen]
            ahead += [
                ("co-sign", commits) for each in result.governing for commits in each.signatures.values() if commits
            ]
            at_risk = (
                (name, copies[0], commit)
                for name, copies in ahead
                for commit in result.trail.commits
                if commit in new and new.issuperset(copies)
            )
            for name, copy, commit in at_risk:
                message = f"This result and the {name} before it are both new; a squash would lose their order."
                fix = (
                    f"# Merge {graph.ids[copy][:7]} in a pull request of its own first. If you never squash:\n"
                    f"# put `squash_merges: false` in {layout.CONFIG}"
                )
                yield Fault("squash-would-lose-order", study.id, result.path, commit, message, result.path, fix)
                break


def check_trusted(old: Report, new: Report, name: str) -> Iterator[Fault]:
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
        yield Fault("history-rewritten", owner or None, path, None, message, "\n".join([commit, path, message]), fix)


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
