"""Follows a sealed file through every commit that descends from its entry."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from prereg_ledger.core.appending import Edit, State, advance
from prereg_ledger.core.graph import Graph
from prereg_ledger.core.moves import Moves
from prereg_ledger.ledger.entries import BlockFile, Freeze, Seal
from prereg_ledger.text.canonical import UTF_8, digest, first_lines, is_opaque, sha256

_COMMIT = itemgetter(0)


@dataclass(frozen=True, eq=False)
class SealedFile:
    """A plan, or a file that is sealed beside it, with its state wherever that can change."""

    seal: Freeze | BlockFile | Seal
    frozen: str
    found: bool
    """Whether some commit holds the text of the digest. If none does, `frozen` is the nearest text."""
    head: State
    states: list[tuple[int, State]]
    mismatches: list[Edit]
    """Where a commit brought the entry without the text of its digest."""
    edits: list[Edit]
    sealed_in: dict[str, list[int]]
    """For each block's key, the commits that sealed it."""
    blobs: dict[str, str]
    """A blob for each text that the file has held."""

    @property
    def paths(self) -> set[str]:
        return {state.path for _, state in self.states}

    @property
    def was_damaged(self) -> bool:
        return bool(self.edits or self.mismatches)

    def at(self, graph: Graph, commit: int) -> State | None:
        """The state at a commit; None if the entry is not among its ancestors."""
        return _state_at(graph, self.states, commit)


def _state_at(graph: Graph, states: list[tuple[int, State]], commit: int) -> State | None:
    found = graph.latest(states, commit, _COMMIT)
    return found[1] if found else None


def follow_seal(
    moves: Moves, seal: Freeze | BlockFile | Seal, version: int, commits: list[int], is_free: Callable[[str, int], bool]
) -> SealedFile:
    """`commits` brought the entry, of format `version`. `is_free` says whether a commit may move a file to a path."""
    history, graph = moves.history, moves.history.graph
    reader = _Reader(moves, seal, version, is_free)
    starts = {commit: reader.path_at_start(commit) for commit in commits}
    frozen, found = reader.find_frozen(starts)
    states: list[tuple[int, State]] = []
    mismatches, edits, sealed_in, watched = [], [], defaultdict(list), set()
    # The state changes only where the file does, and at the merges that bring such commits in.
    waiting = sorted({each for commit in commits for each in (commit, *graph.arrivals(commit))})
    queued = set(waiting)
    while waiting:
        commit = heapq.heappop(waiting)
        parents = [state for parent in graph.parents[commit] if (state := _state_at(graph, states, parent))]
        if parents:
            paths = reader.paths_after(commit, parents)
            steps = [advance(parents, path, reader.text(path, commit), commit) for path in paths]
            state = min(steps, key=lambda step: (bool(step.edit), bool(step.edit and step.edit.commit == commit)))
            if state.edit and state.edit.commit == commit:
                edits.append(state.edit)
        elif path := starts.get(commit):
            state = advance([State(path, frozen, (), frozen)], path, reader.text(path, commit), commit)
            if state.edit or not found:
                mismatches.append(state.edit or Edit(commit, path, frozen, frozen, state.actual))
        else:
            continue
        inherited = {block.key for parent in parents for block in parent.blocks}
        for key in {block.key for block in state.blocks} - inherited:
            sealed_in[key].append(commit)
        states.append((commit, state))
        if state.path not in watched:
            watched.add(state.path)
            later = [change.commit for change in history.of(state.path) if change.commit > commit]
            for each in {each for change in later for each in (change, *graph.arrivals(change))} - queued:
                queued.add(each)
                heapq.heappush(waiting, each)
    head = _state_at(graph, states, graph.head) or states[-1][1]
    return SealedFile(seal, frozen, found, head, states, mismatches, edits, sealed_in, reader.blobs)


class _Reader:
    """Finds one sealed file in a commit, and reads its canonical text."""

    def __init__(
        self, moves: Moves, seal: Freeze | BlockFile | Seal, version: int, is_free: Callable[[str, int], bool]
    ) -> None:
        self._moves, self._history, self._seal = moves, moves.history, seal
        self._version, self._is_free = version, is_free
        self.blobs: dict[str, str] = {}

    def text(self, path: str, commit: int) -> str | None:
        history = self._history
        if not (blob := history.blob(path, commit)):
            return "" if (commit, path) in history.changes.emptied else None
        text = history.text(blob, UTF_8)
        if is_opaque(text):
            # Format 1 sealed a file in another encoding as bytes, so there it is text only if that makes it whole.
            decoded = history.text(blob)
            text = decoded if self._version > 1 or self._frozen_part(decoded) else text
        if self.blobs and text not in self.blobs and (same := self._through_lfs(blob)):
            return same
        self.blobs[text] = blob
        return text

    def _through_lfs(self, blob: str) -> str | None:
        """The text of an earlier version, if this blob is that version moved into Git LFS or out of it."""
        target = self._history.lfs_target
        for text, earlier in islice(reversed(self.blobs.items()), 2):
            for pointer, content in ((blob, earlier), (earlier, blob)):
                if (stated := target(pointer)) and stated.content == sha256(self._history.read(content) or b""):
                    return text
        return None

    def path_at_start(self, commit: int) -> str:
        """Where the file is in its entry's commit. A squash may have folded a move into it."""
        if not self._history.blob(self._seal.path, commit):
            for path, text in self._newcomers(commit, self._seal.path):
                if self._frozen_part(text):
                    return path
        return self._seal.path

    def find_frozen(self, starts: dict[int, str]) -> tuple[str, bool]:
        """The text that the digest stands for, and True; or else the nearest text, and False."""
        nearest = ""
        later = [(change.commit, change.path) for change in self._history.versions(self._seal.path)]
        for commit, path in [*starts.items(), *later]:
            text = self.text(path, commit)
            if frozen := self._frozen_part(text):
                return frozen, True
            nearest = nearest or text or ""
        return nearest, False

    def paths_after(self, commit: int, parents: list[State]) -> list[str]:
        """Where the file may be after a commit: where a parent had it, or else where it was moved to."""
        known = dict.fromkeys(state.path for state in parents)
        if present := [path for path in known if self.text(path, commit) is not None]:
            return present
        for last in [state for state in parents if state.actual][:1]:
            texts = (last.frozen or last.actual or "", last.actual or "")
            if moved := self._moves.successor(last.path, commit, texts, self._newcomers(commit, last.path)):
                return [moved]
        return [parents[0].path]

    def _newcomers(self, commit: int, like: str) -> Iterator[tuple[str, str]]:
        return self._moves.added_texts(commit, like, lambda path: self._is_free(path, commit))

    def _frozen_part(self, text: str | None) -> str | None:
        part = first_lines(text, self._seal.lines) if text else None
        return part if part and digest(part) == self._seal.digest else None
