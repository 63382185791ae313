"""Follows a sealed document through every commit that descends from its entry."""

import heapq
import posixpath
from collections import defaultdict
from operator import itemgetter

from prereg_ledger.checks import damage
from prereg_ledger.checks.appending import Sealed, advance
from prereg_ledger.checks.model import DISCLOSE, Fault
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.moves import Moves
from prereg_ledger.ledger.entries import BlockFile, Freeze, SealedFile
from prereg_ledger.text.canonical import digest, first_lines, is_opaque

_COMMIT = itemgetter(0)
Taken = dict[str, list[list[int]]]
"""For each path, the freeze commits of each record that was frozen there."""


class Document:
    """A record, an amendment file or a protocol file, with its state wherever that can change."""

    def __init__(
        self,
        moves: Moves,
        record: str,
        file: Freeze | BlockFile | SealedFile,
        commits: list[int],
        taken: Taken,
    ) -> None:
        self._moves, self._history, self._file, self._taken = moves, moves.history, file, taken
        self.record, self.is_block = record, isinstance(file, BlockFile)
        self.faults: list[Fault] = []
        self.paths: set[str] = set()
        self.sealed_by: dict[str, list[int]] = defaultdict(list)
        """For each block's key, the commits that sealed it."""
        self.blobs: dict[str, str] = {}
        """A blob for each text that the file has held."""
        self._states: list[tuple[int, Sealed]] = []
        self._waiting: list[int] = []
        self._queued: set[int] = set()
        self._origins = {commit: self._origin(commit) for commit in commits}
        self.frozen, self.verified = self._find_frozen()
        for commit in commits:
            self._queue(commit)
        while self._waiting:
            self._visit(heapq.heappop(self._waiting))
        self.head = self.at(self._history.graph.head) or self._states[-1][1]
        if self.head.cause and self.verified:
            damage.mark_standing(self.head.cause)

    def at(self, commit: int) -> Sealed | None:
        """The state at a commit; None if the entry is not among its ancestors."""
        found = self._history.graph.latest(self._states, commit, _COMMIT)
        return found[1] if found else None

    def _text(self, path: str, commit: int) -> str | None:
        history = self._history
        if blob := history.blob(path, commit):
            text = history.text(blob)
            self.blobs[text] = blob
            return text
        return "" if (commit, path) in history.changes.emptied else None

    def _frozen_part(self, text: str | None) -> str | None:
        part = first_lines(text, self._file.lines) if text else None
        return part if part and digest(part) == self._file.digest else None

    def _origin(self, commit: int) -> str:
        """Where the file is in its entry's commit. A squash may have folded a move into it."""
        if not self._history.blob(self._file.path, commit):
            for path in self._added(commit, self._file.path):
                if self._frozen_part(self._peek(path, commit)):
                    return path
        return self._file.path

    def _find_frozen(self) -> tuple[str, bool]:
        """The text that the digest stands for. If no commit has it, the nearest text is guarded in its place."""
        texts = [self._text(path, commit) for commit, path in self._origins.items()]
        if frozen := next(filter(None, map(self._frozen_part, texts)), None):
            return frozen, True
        texts += [self._text(change.path, change.commit) for change in self._history.versions(self._file.path)]
        frozen = next(filter(None, map(self._frozen_part, texts)), None)
        return frozen or next(filter(None, texts), ""), frozen is not None

    def _queue(self, commit: int) -> None:
        for each in (commit, *self._history.graph.arrivals(commit)):
            if each not in self._queued:
                self._queued.add(each)
                heapq.heappush(self._waiting, each)

    def _visit(self, commit: int) -> None:
        parents = [state for parent in self._history.graph.parents[commit] if (state := self.at(parent))]
        if parents:
            state = self._step(commit, parents)
        elif commit in self._origins:
            state = self._start(commit)
        else:
            return
        inherited = {piece.key for parent in parents for piece in parent.pieces}
        for piece in state.pieces:
            if piece.key not in inherited:
                self.sealed_by[piece.key].append(commit)
        self._states.append((commit, state))
        if state.path not in self.paths:
            self.paths.add(state.path)
            for change in self._history.of(state.path):
                if change.commit > commit:
                    self._queue(change.commit)

    def _start(self, commit: int) -> Sealed:
        path = self._origins[commit]
        actual = self._text(path, commit)
        state = advance([Sealed(path, self.frozen, [], self.frozen)], path, actual)
        if not (state.intact and self.verified):
            message = "The entry's digest does not match the text in its own commit."
            if actual is None:
                message = "The entry was committed without the file that it seals."
            fault = state.cause = Fault("ledger-invalid", self.record, path, commit, message, actual or "")
            if self.verified:
                fault.diff = damage.describe(state, self.record, commit, self.is_block).diff
            else:
                fault.standing = True
                fault.fix = f"# No commit holds the frozen text. Commit it if you have it; otherwise:\n{DISCLOSE}"
                fault.fix += " --accept-current"
            self.faults.append(fault)
        return state

    def _step(self, commit: int, parents: list[Sealed]) -> Sealed:
        present = [
            path for path in dict.fromkeys(state.path for state in parents) if self._text(path, commit) is not None
        ]
        paths = present or [self._moved_to(commit, parents) or parents[0].path]
        states = [advance(parents, path, self._text(path, commit)) for path in paths]
        state = min(states, key=lambda each: (not each.intact, each.cause is None))
        if not state.intact and not state.cause:
            state.cause = damage.describe(state, self.record, commit, self.is_block)
            self.faults.append(state.cause)
        return state

    def _moved_to(self, commit: int, parents: list[Sealed]) -> str | None:
        """The path that this commit moved the file to, unchanged, appended to, or edited."""
        last = next((state for state in parents if state.actual), None)
        if not last or not last.actual:
            return None
        if targets := self._moves.targets(last.path, commit):
            return targets[0]
        added = {path: text for path in self._added(commit, last.path) if (text := self._peek(path, commit))}
        for path, text in added.items():
            if text.startswith((self.frozen or last.actual, last.actual)):
                return path
        if is_opaque(last.actual):
            return None
        blobs = {path: self._history.blob(path, commit) for path in added}
        return next(iter(self._moves.lookalikes(blobs).similar_to(last.actual.encode())), None)

    def _added(self, commit: int, like: str) -> list[str]:
        """The paths that a commit adds, other than other records; those of the same name first."""
        changes, name = self._history.changes.by_commit.get(commit, ()), posixpath.basename(like)
        added = [change.path for change in changes if not change.old and self._is_free(change.path, commit)]
        return sorted(added, key=lambda path: posixpath.basename(path) != name)

    def _is_free(self, path: str, commit: int) -> bool:
        """A path that is added after its record's freeze had been left, and any file may move there."""
        return all(self._history.graph.follows(commit, freezes) for freezes in self._taken.get(path, ()))

    def _peek(self, path: str, commit: int) -> str | None:
        """A candidate's text. In a clone that lacks only large blobs, an absent one is no record."""
        try:
            return self._history.text(self._history.blob(path, commit))
        except MissingObject:
            if self._history.blobs.omits_small_blobs():
                raise
            return None
