"""The files that entries list: what runs wrote, and what was seen at a freeze, an amendment or a link."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from prereg_ledger.core.entries import CommittedEntry, Ledger
from prereg_ledger.core.history import History
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Fingerprint, Freeze, Output, Run, Seen
from prereg_ledger.ledger.runs import own_outputs
from prereg_ledger.text.roles import suffix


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


def read_listings(history: History, ledger: Ledger) -> list[Listing]:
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
                Listing(record, committed, each.file, each.sha256 or each.blob, each, None, kept, declared)
                for each in entry.seen
            ]
    for record, own in runs.items():
        listings += _outputs(history, record, sorted(own, key=lambda pair: pair[0].started))
    return listings


def _outputs(history: History, record: str, runs: list[tuple[Run, CommittedEntry]]) -> Iterator[Listing]:
    # Format 1 does not say what git ignored. An output counts as that if git holds none of its kind.
    kinds_in_git = {suffix(path) for run, _ in runs if run.format == 1 for path in run.wrote if history.of(path)}
    for (run, committed), paths in zip(runs, own_outputs([run for run, _ in runs]), strict=True):
        for path in paths:
            output = run.outputs.get(path) or Output.model_construct(ignored=suffix(path) not in kinds_in_git)
            yield Listing(record, committed, path, run.wrote[path], output, run, output.ignored and run.exit_code == 0)
