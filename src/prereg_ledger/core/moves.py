"""The one tracer of moves. A move is a commit that deletes one path and adds the same content at another."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.text.canonical import is_opaque
from prereg_ledger.text.gist import is_trivial
from prereg_ledger.text.similarity import Lookalikes

_SMALLEST_REPLACED = 128


@dataclass(frozen=True, slots=True)
class Trail:
    """A file's past under all of its names, oldest first."""

    introductions: list[Change]
    versions: list[Change]
    paths: list[str]

    @property
    def commits(self) -> list[int]:
        return [change.commit for change in self.introductions]


@dataclass(frozen=True, eq=False, slots=True)
class File:
    """A file under the name that it ended up with."""

    path: str
    trail: Trail
    blob: str
    """What the path holds at the head."""
    losses: list[int]
    """The commits that deleted or emptied it."""
    inline: bool
    """Whether it stands for the outcome blocks of the plan at this path."""

    @property
    def latest(self) -> Change:
        """The version at the head; of a deleted file, the last one."""
        last = self.trail.versions[-1]
        return (
            last
            if last.new == self.blob
            else next((each for each in reversed(self.trail.versions) if each.new == self.blob), last)
        )


@dataclass
class _Moved:
    sources: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    targets: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class Moves:
    def __init__(self, history: History) -> None:
        self.history = history
        self._moved: dict[int, _Moved] = {}
        self._deleted: dict[int, dict[str, list[Change]]] = {}
        self._replaced: dict[Change, list[str]] = {}
        self._replaceable: dict[int, Lookalikes] = {}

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
        introductions, versions, paths, done = [], [], [path], set(waiting)
        while waiting:
            change = waiting.pop()
            if history.introduces(change):
                if sources := self._at(change.commit).sources.get(change.path):
                    paths += [source for source in sources if source not in paths]
                    earlier = {
                        version
                        for source in sources
                        for version in history.versions(source)
                        if precedes(version.commit, change.commit)
                    }
                    waiting += earlier - done
                    done |= earlier
                    continue
                introductions.append(change)
            versions.append(change)
        return Trail(sorted(introductions), sorted(versions), paths)

    def file(self, path: str) -> File:
        """The file that is at this path at the head."""
        return File(path, self.trail(path), self.history.now(path), [], inline=False)

    def follow(self, paths: set[str]) -> list[File]:
        """The files that these paths have held, wherever they went."""
        history, files, reached = self.history, [], set(paths)
        waiting: list[tuple[str, int | None]] = [(path, None) for path in paths]
        while waiting:
            path, since = waiting.pop()
            losses = []
            for commit in history.losses(path):
                if since is None or not history.graph.precedes(commit, since):
                    targets = self.targets(path, commit)
                    losses += [] if targets else [commit]
                    waiting += [(target, commit) for target in targets if target not in reached]
                    reached.update(targets)
            if (blob := history.now(path)) or losses:
                files.append(File(path, self.trail(path, since), blob, losses, inline=False))
        return sorted(files, key=lambda file: file.path)

    def added_texts(self, commit: int, like: str, allowed: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        """The path and text of each file that a commit adds; those named like the given path first."""
        history, name = self.history, posixpath.basename(like)
        added = [change for change in history.changes.by_commit.get(commit, ()) if not change.old]
        for change in sorted(added, key=lambda change: posixpath.basename(change.path) != name):
            if allowed(change.path) and history.size(change.new) is not None:
                yield change.path, history.text(change.new)

    def successor(self, path: str, commit: int, texts: tuple[str, str], added: Iterable[tuple[str, str]]) -> str | None:
        """Where a commit moved a text file, be it unchanged, appended to or edited. `texts` are its first and last."""
        if targets := self.targets(path, commit):
            return targets[0]
        others = {}
        for other, text in added:
            if text.startswith(texts):
                return other
            others[other] = self.history.blob(other, commit)
        return None if is_opaque(texts[1]) else next(iter(self.lookalikes(others).similar_to(texts[1].encode())), None)

    def deleted(self, commit: int) -> dict[str, list[Change]]:
        """The files that a commit deletes and does not move, each with its versions until then."""
        if commit not in self._deleted:
            precedes = self.history.graph.precedes
            self._deleted[commit] = {
                path: [version for version in self.trail(path).versions if precedes(version.commit, commit)]
                for path in self.history.removed(commit)
                if not self.targets(path, commit)
            }
        return self._deleted[commit]

    def replaced_by(self, version: Change) -> list[str]:
        """The files that a version's commit deletes and that are at least half like it, the closest first."""
        history, commit = self.history, version.commit
        if version in self._replaced:
            return self._replaced[version]
        if not self.deleted(commit) or history.size(version.new) is None or history.lfs_target(version.new):
            return []
        if commit not in self._replaceable:
            gone = {path: blob for path, blob in history.removed(commit).items() if path in self.deleted(commit)}
            sized = {path: blob for path, blob in gone.items() if (history.size(blob) or 0) >= _SMALLEST_REPLACED}
            self._replaceable[commit] = Lookalikes({path: history.blobs.read(blob) for path, blob in sized.items()})
        return self._replaced.setdefault(version, self._replaceable[commit].similar_to(history.blobs.read(version.new)))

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
            for change in self.history.changes.by_commit.get(commit, ()):
                if change.new in sides and self.history.introduces(change):
                    sides[change.new][1].append(change.path)
            pairs = [(blob, *pair) for blob, (gone, added) in sides.items() for pair in _pair(gone, added)]
            folders = Counter(_folders(source, target) for _, source, target in pairs)
            for blob, source, target in pairs:
                # Two markers such as `[]` are one file only if their names or their neighbours say so.
                old, new = _folders(source, target)
                if old == new or folders[old, new] > 1 or _stem(source) == _stem(target) or not self._is_marker(blob):
                    moved.sources[target].append(source)
                    moved.targets[source].append(target)
        return self._moved[commit]

    def _is_marker(self, blob: str) -> bool:
        try:
            data = self.history.read(blob, 32)
        except MissingObject:
            return self.history.blobs.omits_small_blobs()
        return data is not None and is_trivial(data)


def _folders(source: str, target: str) -> tuple[str, str]:
    return posixpath.dirname(source), posixpath.dirname(target)


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _pair(gone: list[str], added: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a deleted and an added path of one content. Every path is in some pair, by its name if possible."""
    if gone and added:
        shared = set(map(posixpath.basename, gone)) & set(map(posixpath.basename, added))

        def order(path: str) -> tuple[bool, str, str]:
            name = posixpath.basename(path)
            return (name not in shared, name if name in shared else "", path)

        gone, added = sorted(gone, key=order), sorted(added, key=order)
        for position in range(max(len(gone), len(added))):
            yield gone[min(position, len(gone) - 1)], added[min(position, len(added) - 1)]
