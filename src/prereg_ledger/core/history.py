"""What every path held at every commit."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, Protocol

from prereg_ledger.core.graph import Graph
from prereg_ledger.ledger import pointers
from prereg_ledger.text.canonical import ENCODINGS, MAX_RECORD_BYTES, canonical, opaque

SHALLOW = "this is a shallow clone"
_COMMIT = itemgetter(0)
_KEPT_BYTES = 4096  # Finding a small blob again costs more than keeping it.


class Change(NamedTuple):
    """A path that differs from the commit's first parent. An empty string stands for no file, or an empty one."""

    commit: int
    path: str
    old: str
    new: str


def is_hash(content: str) -> bool:
    """Whether a content is known by a hash of its bytes, such as `sha256:…`, and not by a blob id."""
    return ":" in content


class MissingObject(Exception):
    """A blob that this clone does not hold. Never the same as "no such file"."""


class Blobs(Protocol):
    def read(self, blob: str) -> bytes: ...

    def size(self, blob: str) -> int: ...

    def omits_small_blobs(self) -> bool: ...


@dataclass
class Changes:
    """Every commit's difference from its first parent, which is enough to rebuild any tree."""

    by_path: dict[str, list[Change]] = field(default_factory=lambda: defaultdict(list))
    by_commit: dict[int, list[Change]] = field(default_factory=dict)
    emptied: set[tuple[int, str]] = field(default_factory=set)
    symlinks: set[str] = field(default_factory=set)
    submodules: set[str] = field(default_factory=set)


class History:
    """The graph, the changes and the blobs of one head."""

    def __init__(self, graph: Graph, changes: Changes, blobs: Blobs, gap: str | None = None) -> None:
        self.graph, self.changes, self.blobs = graph, changes, blobs
        self.gap = gap
        """Why commits or trees are missing, if they are."""
        self._texts: dict[tuple[str, tuple[str, ...]], str] = {}
        self._small: dict[str, bytes] = {}
        self._sizes: dict[str, int | None] = {}
        self._lfs_targets: dict[str, pointers.Target | None] = {}

    def with_changes(self, by_path: dict[str, list[Change]], gap: str | None) -> "History":
        """This history, with these in place of the paths' own changes."""
        if not (by_path or gap):
            return self
        by_commit = dict(self.changes.by_commit)
        added: dict[int, list[Change]] = {change.commit: [] for path in by_path for change in self.of(path)}
        for change in (change for changes in by_path.values() for change in changes):
            added.setdefault(change.commit, []).append(change)
        for commit, changes in added.items():
            by_commit[commit] = [each for each in by_commit.get(commit, ()) if each.path not in by_path] + changes
        changed = replace(self.changes, by_path={**self.changes.by_path, **by_path}, by_commit=by_commit)
        return History(self.graph, changed, self.blobs, self.gap or gap)

    @cached_property
    def paths(self) -> list[str]:
        """Every path that ever held a non-empty file, sorted."""
        return sorted(self.changes.by_path)

    @cached_property
    def folders(self) -> list[str]:
        """The paths that stand for a DVC folder whose listing is not at hand."""
        return [path for path in self.paths if path.endswith("/")]

    def of(self, path: str) -> list[Change]:
        return self.changes.by_path.get(path, [])

    def blob(self, path: str, commit: int) -> str:
        change = self.graph.latest(self.of(path), commit, _COMMIT)
        return change.new if change else ""

    def now(self, path: str) -> str:
        """The blob at the head."""
        changes = self.of(path)
        if len(changes) == 1 and not self.graph.arrivals(changes[0].commit):
            return changes[0].new
        return self.blob(path, self.graph.head) if changes else ""

    def blobs_of(self, paths: Iterable[str]) -> list[str]:
        """All that these paths ever held."""
        return [change.new for path in paths for change in self.of(path) if change.new]

    def size(self, blob: str) -> int | None:
        """None for what is no blob, and for a blob that this clone left out because it is large."""
        if blob not in self._sizes:
            try:
                self._sizes[blob] = self.blobs.size(blob) if self.holds(blob) else None
            except MissingObject:
                if self.blobs.omits_small_blobs():
                    raise
                return None
        return self._sizes[blob]

    def holds(self, content: str) -> bool:
        """Whether the content is a blob."""
        return bool(content) and not (is_hash(content) or content in self.changes.submodules)

    def lfs_target(self, blob: str) -> pointers.Target | None:
        """What the blob stands for, if it is a pointer of Git LFS."""
        if blob not in self._lfs_targets:
            may_point = (self.size(blob) or 0) in pointers.LFS_POINTER_SIZES
            self._lfs_targets[blob] = pointers.lfs_target(self.read(blob) or b"") if may_point else None
        return self._lfs_targets[blob]

    def is_outside(self, content: str) -> bool:
        """Whether git holds only a hash of the content."""
        return is_hash(content) or bool(self.lfs_target(content))

    def read(self, blob: str, limit: int = MAX_RECORD_BYTES) -> bytes | None:
        """A blob's bytes; None if there are more than the limit, or if it is no blob."""
        data = self._small.get(blob)
        if data is None and self.holds(blob) and (self._sizes.get(blob) or self.blobs.size(blob)) <= limit:
            data = self.blobs.read(blob)
            if len(data) <= _KEPT_BYTES:
                self._small[blob] = data
        return data

    def text(self, blob: str, encodings: tuple[str, ...] = ENCODINGS) -> str:
        """A blob's canonical text. A submodule, or a file too large to be a record, is opaque."""
        if (blob, encodings) not in self._texts:
            data = self.read(blob)
            self._texts[blob, encodings] = opaque(blob) if data is None else canonical(data, encodings)
        return self._texts[blob, encodings]

    def inherited(self, change: Change) -> list[str]:
        """What each parent held at the changed path."""
        others = self.graph.parents[change.commit][1:]
        return [change.old, *(self.blob(change.path, parent) for parent in others)] if others else [change.old]

    def versions(self, path: str) -> list[Change]:
        """The changes that put a blob at the path which no parent had there."""
        return [change for change in self.of(path) if change.new and change.new not in self.inherited(change)]

    def introduces(self, version: Change) -> bool:
        return not version.old and not any(self.inherited(version))

    def losses(self, path: str) -> list[int]:
        """The commits to blame for the path's absence: deletions, and merges that leave one side's file out."""
        graph, changes = self.graph, self.of(path)
        suspects = {change.commit for change in changes if not change.new}
        for change in changes:
            if not change.old:
                suspects.update(graph.arrivals(change.commit))
        suspects.difference_update(change.commit for change in changes if change.new)
        if not suspects:
            return []
        introductions = [version.commit for version in self.versions(path) if self.introduces(version)]
        return [commit for commit in sorted(suspects) if self._loses(path, commit, introductions)]

    def _loses(self, path: str, commit: int, introductions: list[int]) -> bool:
        if self.blob(path, commit):
            return False
        graph = self.graph
        holding = [parent for parent in graph.parents[commit] if self.blob(path, parent)]
        lacking = [parent for parent in graph.parents[commit] if parent not in holding]
        # A side that lacks a file it once had has deleted it, and the merge only passes that on.
        return any(
            any(graph.reaches(start, parent) for parent in holding)
            and not any(graph.reaches(start, parent) for parent in lacking)
            for start in introductions
        )

    def removed(self, commit: int) -> dict[str, str]:
        """Path to blob, for each file that some parent has and the commit lacks."""
        by_commit, parents = self.changes.by_commit, self.graph.parents[commit]
        gone = {change.path: change.old for change in by_commit.get(commit, ()) if not change.new}
        if len(parents) > 1:
            side = {change.path for other in self.graph.merged_by(commit) for change in by_commit.get(other, ())}
            for path in sorted(side):
                if not self.blob(path, commit):
                    gone.update((path, blob) for parent in parents[1:] if (blob := self.blob(path, parent)))
        return gone

    def holders(self, blobs: set[str]) -> dict[str, list[Change]]:
        """Every change that brought one of these blobs, under any path."""
        found: dict[str, list[Change]] = defaultdict(list)
        if blobs:
            for changes in self.changes.by_commit.values():
                for change in changes:
                    if change.new in blobs:
                        found[change.new].append(change)
        return found
