"""Keeps each run entry inside the git directory until a commit holds it, so that no reset or crash loses one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from prereg_ledger.commands.shared.writing import Writer
from prereg_ledger.core.model import Study
from prereg_ledger.errors import PreregError
from prereg_ledger.git import transaction
from prereg_ledger.ledger import codec, layout
from prereg_ledger.ledger.entries import Run
from prereg_ledger.ledger.runs import own_outputs
from prereg_ledger.text import yamlio


class Journal:
    """A note is named like its entry in the ledger. A lock beside it is held while its command runs."""

    def __init__(self, writer: Writer, study: Study) -> None:
        self._writer, self._study = writer, study
        self._folder = Path(writer.repo.git_dir, "prereg", "runs", study.id)

    @contextmanager
    def running(self, entry: Run) -> Iterator[Path]:
        """Note the run before it starts. If `prereg` is killed, the note is entered as it is."""
        self._folder.mkdir(parents=True, exist_ok=True)
        note = self._folder / f"run-{secrets.token_hex(6)}.yaml"
        with transaction.locked(note.with_suffix(".lock"), 0):
            self.write(note, entry)
            yield note
        note.with_suffix(".lock").unlink(missing_ok=True)

    def write(self, note: Path, entry: Run) -> None:
        note.with_suffix(".new").write_bytes(yamlio.dump(entry))
        note.with_suffix(".new").replace(note)

    def waiting(self) -> dict[Path, Run]:
        """The runs that are over, and that no commit of any branch holds."""
        notes = {self._ledger_path(note): note for note in sorted(self._folder.glob("*.yaml"))}
        runs = {}
        for path in self._committed(list(notes)):
            notes.pop(path).unlink(missing_ok=True)
        for note in notes.values():
            try:
                entry = codec.load(note.read_bytes(), note.name)
                if isinstance(entry, Run) and (entry.exit_code is not None or self._was_killed(note)):
                    runs[note] = entry
            except (PreregError, FileNotFoundError):
                continue
        return runs

    def all_runs(self) -> list[Run]:
        return [*(run for run, _ in self._study.entries_of(Run)), *self.waiting().values()]

    def stage(self) -> int:
        """Put the waiting entries into the index, each with only its own files, and say how many there are."""
        waiting = self.waiting()
        for (note, run), paths in zip(waiting.items(), own_outputs(list(waiting.values())), strict=True):
            if len(paths) < len(run.wrote):
                outputs = {path: run.outputs[path] for path in paths if path in run.outputs}
                self.write(
                    note,
                    run.model_copy(update={"wrote": {path: run.wrote[path] for path in paths}, "outputs": outputs}),
                )
            self._writer.files[self._ledger_path(note)] = note.read_bytes()
        if waiting:
            self._writer.finish("", commit=False)
        return len(waiting)

    def _ledger_path(self, note: Path) -> str:
        return f"{layout.LEDGER}/{self._study.id}/{note.name}"

    def _committed(self, paths: list[str]) -> set[str]:
        """HEAD may have moved since the history was read."""
        found = {path for path in paths if self._writer.history.of(path)}
        if len(found) < len(paths):
            repo, known = self._writer.repo, self._writer.history.graph.ids[-1]
            commits = repo.run("rev-list", "HEAD", "--branches", "--remotes", "--tags", f"^{known}", "--")
            names = ("--stdin", "--no-commit-id", "-z", "-r", "--name-only", "--", f"{layout.LEDGER}/{self._study.id}")
            found.update(set(paths).intersection(repo.fields("diff-tree", *names, feed=commits) if commits else ()))
        return found

    def _was_killed(self, note: Path) -> bool:
        try:
            with transaction.locked(note.with_suffix(".lock"), 0):
                return True
        except transaction.Busy:
            return False
