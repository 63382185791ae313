"""Picks the commits and the text that a reviewer needs to see for one study."""

from collections import Counter, defaultdict

from prereg_ledger.core.graph import Graph
from prereg_ledger.core.model import Study
from prereg_ledger.core.studies import timing
from prereg_ledger.drafts.draft import Draft
from prereg_ledger.judgement.model import Judgement
from prereg_ledger.report.evidence import Event, Node, Section, StudyEvidence
from prereg_ledger.report.findings import Finding
from prereg_ledger.text.canonical import is_opaque

MAX_NODES = 24
_EDITS = {
    "frozen-text-edited": "frozen text edited",
    "block-edited": "block edited",
    "record-deleted": "record deleted",
    "ledger-rewritten": "ledger rewritten",
    "record-drifted": "record last changed",
    "result-deleted": "result deleted",
    "result-overwritten": "result overwritten",
    "pin-changed": "pin differs",
}


def exhibit(judgement: Judgement, study: Study, findings: list[Finding]) -> StudyEvidence:
    events = _events(judgement.graph, study, findings)

    def routine(commit: int) -> bool:
        return all(event.flag == "prospective" for event in events[commit])

    chosen = sorted(
        sorted(events, key=lambda commit: (commit not in study.freezes, routine(commit), commit))[:MAX_NODES]
    )
    nodes = _reduce(judgement.graph, chosen, events)
    return StudyEvidence(
        nodes, len(events) - len(chosen), _sections(judgement, study), study.entry.path, study.entry.lines
    )


def _events(graph: Graph, study: Study, findings: list[Finding]) -> dict[int, list[Event]]:
    events: dict[int, list[Event]] = defaultdict(list)
    first_commits = study.baseline.first_commits if study.baseline else []
    for commit in first_commits:
        events[commit].append(Event("freeze", "record first committed"))
    for commit in study.freezes if study.freezes != first_commits else ():
        events[commit].append(Event("freeze", "adopted" if study.entry.adopted else "frozen"))
    for sealed in study.blocks:
        for commit in () if sealed.frozen or sealed.block.kind == "outcome" else sealed.commits:
            events[commit].append(Event("block", sealed.block.kind, timing(study, sealed)))
    arrivals = [
        (commit, result) for result in study.results for commit in {*result.trail.commits, result.deciding.commit}
    ]
    counts = Counter((commit, result.stamp) for commit, result in arrivals)
    for commit, result in arrivals:
        if count := counts.pop((commit, result.stamp), 0):
            name = "outcome in the record" if result.inline else result.path.rpartition("/")[2]
            events[commit].append(Event("result", name if count == 1 else f"{count:,} results", result.stamp))
    for named, rule in dict.fromkeys((finding.commit, finding.rule) for finding in findings):
        if named and rule in _EDITS:
            events[graph.number[named]].append(Event("edit", _EDITS[rule]))
    return events


def _reduce(graph: Graph, commits: list[int], events: dict[int, list[Event]]) -> list[Node]:
    """The graph of these commits alone. Where their branches have no common end, the head is added as one."""
    if not all(graph.reaches(commit, commits[-1]) for commit in commits):
        commits = [*commits, graph.head]
    nodes = []
    for position, commit in enumerate(commits):
        before = [at for at in range(position) if graph.precedes(commits[at], commit)]
        nearest = [at for at in before if not any(graph.precedes(commits[at], commits[other]) for other in before)]
        own = events.get(commit) or [Event("join", "head: the branches have met")]
        nodes.append(Node(graph.ids[commit], graph.time(commit), own, nearest))
    return nodes


def _sections(judgement: Judgement, study: Study) -> list[Section]:
    ids, documents = judgement.graph.ids, study.files
    draft = study.baseline if isinstance(study.baseline, Draft) else None
    if not (documents or draft):
        return []
    text = documents[0].frozen if documents else draft.last_text if draft else ""
    title = "Text at the head" if not documents else "Text at adoption" if study.entry.adopted else "Frozen text"
    commit = ids[study.freezes[0] if documents or not draft else draft.versions[-1].commit]
    lines, done, sections = [] if is_opaque(text) else text.split("\n"), 0, []
    later = [sealed for sealed in study.blocks if not sealed.frozen]
    for sealed in later:
        block = sealed.block
        if sealed.path == study.path and done < block.line < len(lines):
            sections.append(Section(title, "frozen", commit, "\n".join(lines[done : block.line - 1])))
            done = block.line - 1 + block.text.count("\n")
        elif done < len(lines):
            sections.append(Section(title, "frozen", commit, "\n".join(lines[done:])))
            done = len(lines)
        name = " ".join(
            filter(None, [block.kind.capitalize(), block.date, f"({sealed.path})" * (sealed.path != study.path)])
        )
        when = "outcome" if block.kind == "outcome" else timing(study, sealed)
        sections.append(Section(name, when, ids[sealed.commits[0]], block.text.strip() or "(not text)"))
    sections.append(Section(title, "frozen", commit, "\n".join(lines[done:])))
    return [section for section in sections if section.text.strip()]
