"""The files that entries list: what runs wrote, and what was seen at a freeze, an amendment or a link."""

from collections import defaultdict
from dataclasses import dataclass

from prereg_ledger.core.entries import CommittedEntry, Ledger
from prereg_ledger.core.graph import Graph
from prereg_ledger.ledger import layout, pointers
from prereg_ledger.ledger.entries import Fingerprint, Freeze, Output, Run, Seen
from prereg_ledger.ledger.runs import own_outputs


@dataclass(frozen=True, eq=False, slots=True)
class Listing:
    """One file in one entry."""

    record: str
    committed: CommittedEntry
    path: str
    content: str
    """Its SHA-256, or else its blob id. It is empty where the entry gives only a path."""
    fingerprint: Fingerprint
    run: Run | None = None
    kept_outside: bool = False
    """Whether the entry stands for a result that git is not to hold."""
    declared: bool = False
    """Whether its author says that it existed at the freeze."""

    @property
    def time(self) -> str:
        return self.run.started if self.run else getattr(self.committed.entry, "time", None) or ""

    def follows(self, graph: Graph, commit: int) -> bool:
        """Whether its run started from this commit or a later one. After a rebase, the entry's commit must tell."""
        start = graph.number.get(self.run.commit) if self.run else None
        return graph.precedes(commit, self.committed.commits[0]) if start is None else graph.reaches(commit, start)


def read_listings(ledger: Ledger) -> list[Listing]:
    """Each record's runs come in the order of their starts."""
    listings: list[Listing] = []
    runs: dict[str, list[tuple[Run, CommittedEntry]]] = defaultdict(list)
    for committed in ledger.entries:
        entry, record = committed.entry, layout.owner(committed.path) or ""
        if isinstance(entry, Run):
            runs[record].append((entry, committed))
        elif isinstance(entry, Freeze | Seen):
            kept, declared = (entry.kept_outside, entry.before_freeze) if isinstance(entry, Seen) else (False, True)
            listings += [
                Listing(record, committed, path, each.sha256 or each.blob, each, None, kept, declared)
                for each in entry.seen
                for path in pointers.paths_meant(each.file)
            ]
    for record, own in runs.items():
        own.sort(key=lambda pair: pair[0].started)
        for (run, committed), paths in zip(own, own_outputs([run for run, _ in own]), strict=True):
            for path in paths:
                output = run.outputs.get(path) or Output.model_construct()
                kept = output.ignored and run.exit_code == 0
                listings.append(Listing(record, committed, path, run.wrote[path], output, run, kept))
    return listings
