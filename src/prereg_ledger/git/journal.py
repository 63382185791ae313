"""Keeps each run entry inside the git directory until a commit holds it, so that no reset or crash loses one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from prereg_ledger.core.history import History
from prereg_ledger.errors import PreregError
from prereg_ledger.git import transaction
from prereg_ledger.git.repo import Repo
from prereg_ledger.ledger import codec, layout
from prereg_ledger.ledger.entries import Run
from prereg_ledger.ledger.runs import own_outputs
from prereg_ledger.text import yamlio


class Note(NamedTuple):
    """A run that no commit of any branch holds. `path` is its place in the ledger."""

    record: str
    path: str
    run: Run
    is_running: bool


class Journal:
    """A note is named like its entry in the ledger. A lock beside it is held while its command runs."""

    def __init__(self, repo: Repo, history: History) -> None:
        self._repo, self._history = repo, history
        self._folder = Path(repo.git_dir, "prereg", "runs")

    @contextmanager
    def running(self, record: str, entry: Run) -> Iterator[str]:
        """Note the run before it starts, and give its path. If `prereg` is killed, the note is entered as it is."""
        path = f"{layout.LEDGER}/{record}/run-{os.urandom(6).hex()}.yaml"
        lock = self._file(path).with_suffix(".lock")
        lock.parent.mkdir(parents=True, exist_ok=True)
        with transaction.locked(lock, 0):
            self.write(path, entry)
            yield path
        lock.unlink(missing_ok=True)

    def write(self, path: str, entry: Run) -> bytes:
        draft, data = self._file(path).with_suffix(f".{os.getpid()}"), yamlio.dump(entry)
        draft.write_bytes(data)
        draft.replace(self._file(path))
        return data

    def notes(self, record: str = "*") -> list[Note]:
        paths = [f"{layout.LEDGER}/{file.parent.name}/{file.name}" for file in self._folder.glob(f"{record}/*.yaml")]
        notes = []
        for path in sorted(set(paths) - self._committed(paths)):
            try:
                if isinstance(entry := codec.load(self._file(path).read_bytes(), path), Run):
                    is_running = entry.exit_code is None and self._is_locked(path)
                    notes.append(Note(layout.owner(path) or "", path, entry, is_running))
            except (PreregError, FileNotFoundError):
                continue
        return notes

    def entries_to_stage(self, record: str) -> dict[str, bytes]:
        """The record's finished runs, each with only its own files. Notes that HEAD's history holds are dropped."""
        for file in self._folder.glob(f"{record}/*.yaml"):
            if self._history.of(f"{layout.LEDGER}/{record}/{file.name}"):
                file.unlink(missing_ok=True)
        notes, entries = [note for note in self.notes(record) if not note.is_running], {}
        for (_, path, run, _), own in zip(notes, own_outputs([note.run for note in notes]), strict=True):
            wrote, outputs = ({name: each[name] for name in own if name in each} for each in (run.wrote, run.outputs))
            trimmed = run.model_copy(update={"wrote": wrote, "outputs": outputs})
            entries[path] = self._file(path).read_bytes() if trimmed == run else self.write(path, trimmed)
        return entries

    def _file(self, path: str) -> Path:
        return self._folder / path.removeprefix(f"{layout.LEDGER}/")

    def _committed(self, paths: list[str]) -> set[str]:
        """HEAD may have moved since the history was read."""
        found = {path for path in paths if self._history.of(path)}
        if len(found) < len(paths):
            known = [f"^{head}" for head in self._history.graph.ids[-1:]]
            commits = self._repo.run(
                "rev-list", "--branches", "--remotes", "--tags", *["HEAD"] * len(known), *known, "--"
            )
            names = ("--stdin", "--no-commit-id", "-z", "-r", "--name-only", "--", layout.LEDGER)
            found.update(self._repo.fields("diff-tree", *names, feed=commits) if commits else ())
        return found

    def _is_locked(self, path: str) -> bool:
        try:
            with transaction.locked(self._file(path).with_suffix(".lock"), 0):
                return False
        except transaction.Busy:
            return True
