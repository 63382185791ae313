"""Evidence that a result existed, and the one test of what came before it."""

import typing
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from prereg_ledger.core.contents import Contents
from prereg_ledger.core.graph import Graph
from prereg_ledger.core.history import Change
from prereg_ledger.core.listings import Listing
from prereg_ledger.core.moves import File, Moves
from prereg_ledger.core.stamp import Relation, Source

Likeness = Literal["same", "near", "replaced", "link", "submodule"]


class Step(typing.Protocol):
    """Something that should come before a result: a block, or an event."""

    @property
    def commits(self) -> list[int]: ...

    @property
    def key(self) -> str | None:
        """The name under which a run entry says that it was in force."""


@dataclass(frozen=True, eq=False)
class Event:
    """A freeze, a co-sign or a link."""

    commits: list[int]
    key: str | None = None


class Sighting(NamedTuple):
    """Evidence, in a commit, that some content existed at a path."""

    commit: int
    path: str
    content: str
    source: Source
    listing: Listing | None = None
    copy: tuple[Likeness, Change] | None = None
    """For another file's content: how it may have passed into which version of the result."""

    def is_declared_by(self, record: str) -> bool:
        return bool(self.listing and self.listing.declared and self.listing.record == record)


def in_commit(change: Change) -> Sighting:
    return Sighting(change.commit, change.path, change.new, "pointer" if change.new.startswith("md5:") else "commit")


def in_entry(listing: Listing) -> list[Sighting]:
    source: Source = "run" if listing.run else "entry"
    return [Sighting(commit, listing.path, listing.content, source, listing) for commit in listing.committed.commits]


class Sightings:
    """Finds the sightings of a file under its own paths. `copies` finds those under others."""

    def __init__(
        self, moves: Moves, contents: Contents, listings: list[Listing], mentions: Sequence[Change] = ()
    ) -> None:
        self.mentions = mentions
        self.moves, self.history, self.contents, self.listings = moves, moves.history, contents, listings
        self._at: dict[str, list[Listing]] = defaultdict(list)
        self._by: dict[str, list[Listing]] = defaultdict(list)
        self._folders = [each for each in listings if each.path.endswith("/")]
        for listing in listings:
            self._at[listing.path].append(listing)
            self._by[listing.record].append(listing)

    def listed_at(self, path: str) -> list[Listing]:
        return self._at.get(path, [])

    def listed_by(self, record: str) -> list[Listing]:
        return self._by.get(record, [])

    def of(self, record: str, file: File) -> list[Sighting]:
        """Its introductions, and then the entries that list it.

        What the record's own entries saw at the path counts even if it was replaced. What a failed run or another
        record lists counts only if the file came to hold that content.
        """
        found, same = list(map(in_commit, file.trail.introductions)), self.contents.same
        for listing in (each for path in file.trail.paths for each in self.listed_at(path)):
            if _is_result_of(record, listing) or any(same(each.new, listing.content) for each in file.trail.versions):
                found += in_entry(listing)
        # A DVC folder that was declared without its listing stands for the files that it held then.
        for listing in self._folders:
            if (
                found
                and file.path.startswith(listing.path)
                and not self.history.graph.follows(found[0].commit, listing.committed.commits)
            ):
                found += in_entry(listing)
        return found

    def unkept(self, record: str, kept: set[str]) -> Iterator[Sighting]:
        """What the record's entries saw at paths that no result has had."""
        for listing in self.listed_by(record):
            if listing.path not in kept and _is_result_of(record, listing) and not listing.declared:
                yield from in_entry(listing)


def _is_result_of(record: str, listing: Listing) -> bool:
    return listing.record == record and not (listing.run and listing.run.exit_code != 0)


class Timeline:
    """The steps of one record."""

    def __init__(self, graph: Graph, record: str, steps: Iterable[Step]) -> None:
        self._graph, self._record = graph, record
        placed = sorted(((commit, step) for step in steps for commit in step.commits), key=lambda pair: pair[0])
        self._commits, self._steps = [commit for commit, _ in placed], [step for _, step in placed]
        self.steps = frozenset(self._steps)
        self._before: dict[object, frozenset[Step]] = {}

    def before(self, sighting: Sighting) -> frozenset[Step]:
        """The steps that precede a sighting. A run lies at its start, and never later than its entry."""
        if sighting.is_declared_by(self._record):
            return frozenset()
        listing = sighting.listing
        place = sighting.commit, listing and listing.committed
        if place not in self._before:
            steps = self._ancestors_of(sighting.commit)
            if listing and (run := listing.run):
                start = self._graph.number.get(run.commit)
                in_force = run.in_force if listing.record == self._record else None
                steps = {step for step in steps if self._at_start(step, start, in_force)}
            self._before[place] = frozenset(steps)
        return self._before[place]

    def before_all(self, sightings: Iterable[Sighting]) -> frozenset[Step]:
        return self.steps.intersection(*map(self.before, sightings))

    def _at_start(self, step: Step, start: int | None, in_force: set[str] | None) -> bool:
        if step.key and in_force:
            return step.key in in_force
        # After a rebase the commit that the run started from is gone, and the entry's own commit must do.
        return start is None or any(self._graph.reaches(commit, start) for commit in step.commits)

    def _ancestors_of(self, commit: int) -> set[Step]:
        certain = bisect_left(self._commits, min(self._graph.floor(commit), commit))
        others = range(certain, bisect_left(self._commits, commit))
        found = set(self._steps[:certain])
        found.update(self._steps[at] for at in others if self._graph.precedes(self._commits[at], commit))
        return found


def relate(graph: Graph, freeze: Step, sighting: Sighting) -> Relation:
    """How a sighting that the freeze does not precede stands to it."""
    if sighting.copy:
        return "possible-origin"
    if sighting.source == "entry":
        return "seen-at-freeze"
    if graph.follows(sighting.commit, freeze.commits):
        return "result-first"  # A run that started without the freeze.
    if any(graph.precedes(sighting.commit, commit) for commit in freeze.commits):
        return "result-first"
    return "same-commit" if sighting.commit in freeze.commits else "parallel"
