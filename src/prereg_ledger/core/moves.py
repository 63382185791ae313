"""Follows files through moves: commits that delete one path and add the identical blob at another."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.text.similarity import Lookalikes


@dataclass(slots=True)
class Trail:
    """A file's past under all of its names, oldest first."""

    introductions: list[Change]
    versions: list[Change]
    paths: list[str]

    @property
    def commits(self) -> list[int]:
        return [change.commit for change in self.introductions]


@dataclass
class _Moved:
    sources: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    targets: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class Moves:
    def __init__(self, history: History) -> None:
        self.history = history
        self._moved: dict[int, _Moved] = {}

    def targets(self, path: str, commit: int) -> list[str]:
        """Where the commit moved this path to."""
        return self._at(commit).targets.get(path, [])

    def trail(self, path: str, since: int | None = None) -> Trail:
        """The path's introductions and versions, with those of every file that was moved onto it.

        With `since`, what the path held before that commit is another file's past, and is left out.
        """
        history, precedes = self.history, self.history.graph.precedes
        waiting = history.versions(path)
        if since is not None:
            waiting = [change for change in waiting if not precedes(change.commit, since)]
        trail, done = Trail([], [], [path]), set(waiting)
        while waiting:
            change = waiting.pop()
            if history.introduces(change):
                if sources := self._at(change.commit).sources.get(change.path):
                    trail.paths += [source for source in sources if source not in trail.paths]
                    earlier = {
                        version
                        for source in sources
                        for version in history.versions(source)
                        if precedes(version.commit, change.commit)
                    }
                    waiting += earlier - done
                    done |= earlier
                    continue
                trail.introductions.append(change)
            trail.versions.append(change)
        trail.introductions.sort()
        trail.versions.sort()
        return trail

    def lookalikes(self, blobs: dict[str, str]) -> Lookalikes:
        """An index of those of these files that are at hand and small enough to be records."""
        contents = {}
        for path, blob in blobs.items():
            try:
                if data := self.history.read(blob):
                    contents[path] = data
            except MissingObject:
                continue
        return Lookalikes(contents)

    def _at(self, commit: int) -> _Moved:
        if commit not in self._moved:
            moved = self._moved[commit] = _Moved()
            sides: dict[str, tuple[list[str], list[str]]] = {}
            for path, blob in self.history.removed(commit).items():
                sides.setdefault(blob, ([], []))[0].append(path)
            for change in self.history.changes.by_commit.get(commit, ()) if sides else ():
                if change.new in sides and self.history.introduces(change):
                    sides[change.new][1].append(change.path)
            for gone, added in sides.values():
                for source, target in _pair(gone, added):
                    moved.sources[target].append(source)
                    moved.targets[source].append(target)
        return self._moved[commit]


def _pair(gone: list[str], added: list[str]) -> Iterator[tuple[str, str]]:
    """Match up files of identical content. None is left without a partner, so no past is shed."""
    if gone and added:
        shared = set(map(posixpath.basename, gone)) & set(map(posixpath.basename, added))

        def order(path: str) -> tuple[bool, str, str]:
            name = posixpath.basename(path)
            return (name not in shared, name if name in shared else "", path)

        gone, added = sorted(gone, key=order), sorted(added, key=order)
        for position in range(max(len(gone), len(added))):
            yield gone[min(position, len(gone) - 1)], added[min(position, len(added) - 1)]
