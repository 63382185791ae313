"""The one scan of history: every commit's difference from its first parent, from a few git processes."""

import os
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from prereg_ledger.core.graph import Graph
from prereg_ledger.core.history import SHALLOW, Change, Changes, History
from prereg_ledger.git.objects import open_blobs
from prereg_ledger.git.program import GitError, as_text, output_of
from prereg_ledger.git.repo import Repo

DIFF_TREE = ("diff-tree", "--stdin", "-z", "-r", "--raw", "--root", "--no-renames", "--no-abbrev")
_ABSENT_TREE = ("unable to read", "fetch", "bad tree", "missing", "not allowed")
_SMALLEST_BATCH, _LARGEST_BATCH = 100, 4000
_WORKERS = min(os.cpu_count() or 1, 8)

progress: ContextVar[Callable[[int, int], None] | None] = ContextVar("progress", default=None)
"""Told the commits read so far and their total, after each batch."""


class _Batch:
    """One running `git diff-tree`. It writes to a file, so it never waits for Python."""

    def __init__(self, repo: Repo, graph: Graph, commits: range) -> None:
        ids, parents = graph.ids, graph.parents
        self.commits = commits
        lines = [f"{ids[n]} {ids[parents[n][0]]}\n" if len(parents[n]) > 1 else f"{ids[n]}\n" for n in commits]
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        with tempfile.TemporaryFile() as request:
            # Newest first is the order in which a pack stores its deltas.
            request.write("".join(reversed(lines)).encode())
            request.seek(0)
            self._process = repo.spawn(*DIFF_TREE, "--ignore-submodules=none", stdin=request, stdout=self._output)

    def result(self) -> bytes:
        with self._output:
            output_of(self._process, "diff-tree")
            self._output.seek(0)
            return self._output.read()

    def cancel(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._output.close()


class Scan:
    """Starts git at once, so that the caller can load its libraries while git works."""

    def __init__(self, repo: Repo, head: str | None) -> None:
        self._repo = repo
        self._graph = Graph(None, {}, {})
        self._gap: str | None = None
        self._failure: Exception | None = None
        self._waiting: deque[range] = deque()
        self._running: deque[_Batch] = deque()
        # While Python has its libraries to load, a short scan leaves it a core.
        workers = max(_WORKERS - ("pydantic" not in sys.modules), 1)
        self._starter = threading.Thread(target=self._start, name="prereg scan", args=(head, workers), daemon=True)
        self._starter.start()

    def _start(self, head: str | None, workers: int) -> None:
        """List the commits, and hand the first batches to git. `history` raises what goes wrong here."""
        try:
            self._graph = _read_graph(self._repo, head)
            total = len(self._graph.ids)
            size = min(max(-(-total // workers), _SMALLEST_BATCH), _LARGEST_BATCH)
            self._waiting += (range(start, min(start + size, total)) for start in range(0, total, size))
            self._start_batches()
        except GitError as error:
            self._gap = error.message
        except Exception as error:
            self._failure = error

    def history(self) -> History:
        changes = Changes()
        blobs = open_blobs(self._repo)  # Its library loads while git works.
        try:
            self._starter.join()
            if self._failure:
                raise self._failure
            while self._running:
                batch = self._running.popleft()
                output = batch.result()
                self._start_batches()
                add_changes(changes, output, self._graph.number.__getitem__, self._repo.empty_blob)
                if tell := progress.get():
                    tell(batch.commits.stop, len(self._graph.ids))
        except GitError as error:
            if not any(sign in error.message for sign in _ABSENT_TREE):
                raise
            changes, self._gap = Changes(), error.message
        finally:
            for batch in self._running:
                batch.cancel()
        return History(self._graph, changes, blobs, self._gap or self._shallow())

    def _start_batches(self) -> None:
        while self._waiting and len(self._running) < _WORKERS:
            self._running.append(_Batch(self._repo, self._graph, self._waiting.popleft()))

    def _shallow(self) -> str | None:
        """A shallow clone matters only if the cut runs through this head's own history."""
        if self._repo.shallow:
            for commit, parents in zip(self._graph.ids, self._graph.parents, strict=True):
                if not parents and b"\nparent " in self._repo.run("cat-file", "commit", commit).partition(b"\n\n")[0]:
                    return SHALLOW
        return None


def _read_graph(repo: Repo, head: str | None) -> Graph:
    listed = repo.run("rev-list", "--parents", "--encoding=none", "--format=t%at", head, "--") if head else b""
    parents: dict[str, list[str]] = {}
    times: dict[str, str] = {}
    lines = iter(as_text(listed).splitlines())
    for header, time in zip(lines, lines, strict=True):
        _, commit, *own = header.split()
        parents[commit], times[commit] = own, time[1:]
    return Graph(head, parents, times)


def add_changes(changes: Changes, output: bytes, number_of: Callable[[str], int], empty_blob: str) -> None:
    """Enter the output of `git diff-tree`, which lists later commits first."""
    width = len(empty_blob)
    old_at, new_at = slice(15, 15 + width), slice(16 + width, 16 + 2 * width)
    nothing = {"0" * width, empty_blob}
    commits: list[list[Change]] = []
    tokens: Iterator[str] = iter(as_text(output).split("\0")[:-1])
    new_change, commit = tuple.__new__, -1
    try:
        for token in tokens:
            if token[0] != ":":
                commit = number_of(token)
                commits.append(changes.by_commit.setdefault(commit, []))
                continue
            path, old, new = next(tokens), token[old_at], token[new_at]
            if token[9] == "2":
                changes.symlinks.add(new)
            elif token[9] == "6":
                changes.submodules.add(new)
            if new in nothing:
                if new == empty_blob:
                    changes.emptied.add((commit, path))
                new = ""
            if old in nothing:
                old = ""
            if old != new:
                commits[-1].append(new_change(Change, (commit, path, old, new)))
    except (StopIteration, LookupError):
        raise GitError("git diff-tree printed something unexpected", "Check that `git` is git 2.34 or newer.") from None
    by_path = changes.by_path
    for listed in reversed(commits):
        for change in listed:
            by_path[change[1]].append(change)
