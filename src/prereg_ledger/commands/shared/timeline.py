"""Picks the commits that matter to one study, and reduces the graph to them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from prereg_ledger.commands.shared.plan_texts import precedes_results
from prereg_ledger.core.graph import Graph
from prereg_ledger.report.evidence import Edit, Event, Node
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import RecordReport, ResultReport

MAX_NODES = 24
_DAMAGE = {
    "frozen-text-edited": "plan edited",
    "block-edited": "plan edited",
    "record-deleted": "plan deleted",
    "ledger-rewritten": "ledger rewritten",
    "result-deleted": "result deleted",
    "pin-changed": "pinned file differs",
}


def timeline(
    graph: Graph, record: RecordReport, results: list[ResultReport], findings: list[Finding], edits: list[Edit]
) -> tuple[list[Node], int]:
    """The nodes to draw, and how many were left out. Routine results are left out first."""
    events: dict[int, list[Event]] = defaultdict(list)
    found = [*_plan_events(graph, record, results), *_result_events(record, results), *_changes(findings, edits)]
    for commit, event in found:
        if commit in graph.number and event not in events[graph.number[commit]]:
            events[graph.number[commit]].append(event)

    def rank(commit: int) -> tuple[bool, bool, int]:
        own = events[commit]
        is_routine = all(event.flag == "prospective" or event.kind == "version" for event in own)
        return own[0].kind != "freeze", is_routine and commit != first_result, commit

    first_result = min((at for at, own in events.items() if any(event.kind == "result" for event in own)), default=None)
    chosen = sorted(sorted(events, key=rank)[:MAX_NODES])
    return _reduce(graph, chosen, events), len(events) - len(chosen)


def _plan_events(graph: Graph, record: RecordReport, results: list[ResultReport]) -> Iterator[tuple[str | None, Event]]:
    frozen = "plan put on record" if record.audit or any(result.drift for result in results) else "plan frozen"
    if record.audit and record.audit.registered_by:
        frozen = "registered version"
    yield record.freeze_commit, Event("freeze", "plan adopted" if record.adopted else frozen)
    if record.audit:
        yield from ((commit, Event("version", "plan revised")) for commit in record.audit.rewrites)
    for commit in {result.freeze for result in results} - {record.freeze_commit}:
        yield commit, Event("freeze", frozen)
    for block in record.blocks:
        if block.commit and block.timing != "frozen" and block.kind != "outcome":
            label = block.kind
            if block.timing == "after-results" and precedes_results(graph, graph.number[block.commit], results):
                label += " (a result existed, uncommitted)"
            yield block.commit, Event("block", label, block.timing)
    for link in record.links:
        label = "files released" if link.drop else "files linked"
        yield link.commit, Event("block", label, "after-results" if link.late else "")


def _result_events(record: RecordReport, results: list[ResultReport]) -> Iterator[tuple[str | None, Event]]:
    arrivals: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    replacements: dict[str | None, list[str]] = defaultdict(list)
    for result in results:
        name = "outcome in the plan" if result.path == record.path else posixpath.basename(result.path)
        arrivals[result.introduced, result.stamp or ""].append(name)
        if result.versions > 1 and result.path != record.path:
            replacements[result.latest].append(name)
    for (commit, stamp), names in arrivals.items():
        yield commit, Event("result", _named(names), stamp)
    for commit, names in replacements.items():
        yield commit, Event("version", f"last version of {_named(names)}")


def _named(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{len(names):,} results"


def _changes(findings: list[Finding], edits: list[Edit]) -> Iterator[tuple[str | None, Event]]:
    for edit in edits:
        if not edit.is_snapshot:
            yield edit.commit, Event("edit", "plan put back" if edit.restores else "plan edited")
    for finding in findings:
        if finding.rule in _DAMAGE:
            yield finding.commit, Event("edit", _DAMAGE[finding.rule])


def _reduce(graph: Graph, commits: list[int], events: dict[int, list[Event]]) -> list[Node]:
    """The graph of these commits alone. Where their branches have no common end, the head is added as one."""
    if not all(graph.reaches(commit, commits[-1]) for commit in commits):
        commits = [*commits, graph.head]
    nodes = []
    for position, commit in enumerate(commits):
        before = [at for at in range(position) if graph.precedes(commits[at], commit)]
        nearest = [at for at in before if not any(graph.precedes(commits[at], commits[other]) for other in before)]
        own = events.get(commit) or [Event("join", "latest commit: the branches have met")]
        nodes.append(Node(graph.ids[commit], own, nearest))
    return nodes
