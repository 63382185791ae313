"""Whether a result that came after the freeze may have been made before it."""

import posixpath
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from prereg_ledger.core.history import Change, MissingObject
from prereg_ledger.core.moves import File, Moves
from prereg_ledger.text import globs
from prereg_ledger.text.similarity import Lookalikes

SMALLEST_TWIN = 128


class Origin(NamedTuple):
    version: Change
    account: str


class Setting(NamedTuple):
    """What makes a file old for one study, and which old blobs are no origin."""

    freezes: list[int]
    exempt: set[str]
    seen: set[str]


class Copies:
    def __init__(self, moves: Moves, results: Iterable[File]) -> None:
        self._moves, self._history = moves, moves.history
        self._holders = self._history.holders({version.new for result in results for version in result.trail.versions})
        for changes in self._holders.values():
            changes.sort(key=itemgetter(0))
        self._removed: dict[int, dict[str, str]] = {}
        self._lookalikes: dict[int, Lookalikes] = {}

    def find(self, result: File, setting: Setting) -> Origin | None:
        for version in () if result.inline else result.trail.versions:
            if version.new not in setting.exempt:
                account = self._pointer(version, setting) or self._twin(version, result, setting)
                if account := account or self._rework(version, setting):
                    return Origin(version, account)
        return None

    def _is_old(self, change: Change, setting: Setting) -> bool:
        return not self._history.graph.follows(change.commit, setting.freezes)

    def _name(self, change: Change) -> str:
        return f"{change.path} in {self._history.graph.ids[change.commit][:7]}"

    def _size(self, blob: str) -> int | None:
        """None for an absent blob, which is a large one unless the clone leaves out small ones too."""
        try:
            return self._history.blobs.size(blob)
        except MissingObject:
            if self._history.blobs.omits_small_blobs():
                raise
            return None

    def _is_tiny(self, blob: str) -> bool:
        size = self._size(blob)
        return size is not None and size < SMALLEST_TWIN

    def _twin(self, version: Change, result: File, setting: Setting) -> str | None:
        holders = self._holders[version.new]
        if len(holders) > 1:
            older = (each for each in holders if each.path not in result.trail.paths and self._is_old(each, setting))
            twin = next(older, None) if len(holders) < 20 or not self._is_tiny(version.new) else None
            if twin and not self._is_tiny(version.new):
                return f"The same bytes came in as {self._name(twin)}, which does not descend from the freeze."
        return None

    def _pointer(self, version: Change, setting: Setting) -> str | None:
        """A link or a submodule is new itself, and says nothing of the age of what it points at."""
        history = self._history
        if version.new in history.changes.submodules:
            return "It is a submodule, whose own history is not checked."
        if version.new in history.changes.symlinks:
            link = history.blobs.read(version.new).decode(errors="replace")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(version.path), link))
            for path in globs.select([globs.escape(target)], history.paths):
                for change in self._moves.trail(path).introductions:
                    if self._is_old(change, setting) and change.new not in setting.exempt:
                        return f"It links to {self._name(change)}, which does not descend from the freeze."
        return None

    def _rework(self, version: Change, setting: Setting) -> str | None:
        """An older, similar file that the version's commit deletes; through any number of such steps."""
        waiting, done = [version], {version}
        while waiting:
            for path, blob in self._replaced(waiting.pop()):
                if blob in setting.exempt:
                    continue
                for change in self._moves.trail(path).versions:
                    if change in done or not self._history.graph.precedes(change.commit, version.commit):
                        continue
                    if self._is_old(change, setting) or change.path in setting.seen:
                        return f"It replaces a similar file, {self._name(change)}, which is older than the freeze."
                    done.add(change)
                    waiting.append(change)
        return None

    def _replaced(self, version: Change) -> list[tuple[str, str]]:
        commit = version.commit
        if commit not in self._removed:
            gone = self._history.removed(commit)
            self._removed[commit] = {path: blob for path, blob in gone.items() if not self._moves.targets(path, commit)}
        removed = self._removed[commit]
        if not removed or self._size(version.new) is None:
            return []
        if commit not in self._lookalikes:
            sized = {path: blob for path, blob in removed.items() if (self._size(blob) or 0) >= SMALLEST_TWIN}
            self._lookalikes[commit] = Lookalikes(
                {path: self._history.blobs.read(blob) for path, blob in sized.items()}
            )
        similar = self._lookalikes[commit].similar_to(self._history.blobs.read(version.new))
        return [(path, removed[path]) for path in similar]
