"""What every writing command shares: the lock, the judgement of HEAD, and a commit that is checked."""

import datetime
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from prereg_ledger.commands.shared.session import examine_head
from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git import transaction
from prereg_ledger.git.repo import Directory, Repo, open_working_copy
from prereg_ledger.git.worktree import WorkingCopy
from prereg_ledger.judgement.model import Judgement
from prereg_ledger.ledger import codec
from prereg_ledger.ledger.entries import Entry
from prereg_ledger.text import globs

_FORMATTER_ADVICE = (
    "Commit the draft with git first, so that it is formatted before it is frozen, "
    "and keep formatters away from frozen files."
)


@dataclass
class Written:
    """What a command wrote. `commit` is None where the files were only staged."""

    files: list[str]
    commit: str | None
    notes: list[str] = field(default_factory=list)


class Writer:
    def __init__(self, repo: Repo, judgement: Judgement) -> None:
        self.repo, self.judgement, self.history = repo, judgement, judgement.history
        self.disk = WorkingCopy(repo)
        self.files: dict[str, bytes | None] = {}
        self.sealed: dict[str, str] = {}
        """Text that the committed files must begin with."""
        self.notes: list[str] = []

    def add_entry(self, record_id: str, entry: Entry) -> None:
        self.files.update(codec.store(record_id, entry, self.history.of))

    def globs(self, typed: list[str] | tuple[str, ...]) -> tuple[str, ...]:
        """Globs as typed where the command was started, made relative to the root."""
        root = self.repo.root + os.sep
        try:
            return tuple(globs.normalise(glob.replace(root, "/", 1), self.repo.prefix) for glob in typed)
        except ValueError as error:
            raise PreregError(str(error), "Write globs as in results/run-*/metrics.json or results/**.") from None

    def finish(self, message: str, commit: bool) -> Written:
        made = transaction.apply(self.repo, self.files, message if commit else None, self._check)
        return Written(list(self.files), made, self.notes)

    def _check(self, commit: str) -> None:
        """A formatter hook may have changed the text on its way into the commit."""
        blobs = self.repo.blobs_at(commit, list(self.sealed)) if self.sealed else {}
        for path, text in self.sealed.items():
            if path not in blobs or not self.history.text(blobs[path]).startswith(text):
                message = "a commit hook changed the sealed text, so the commit was taken back"
                raise Refusal(message, _FORMATTER_ADVICE, path=path)


def now() -> str:
    """The time as entries give it, which sorts as text."""
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _for_writing(repo: Repo) -> Judgement:
    return examine_head(repo, damage_only=True)


@contextmanager
def writing(directory: Directory, examine: Callable[[Repo], Judgement] = _for_writing) -> Iterator[Writer]:
    repo = open_working_copy(directory)
    with transaction.exclusive(repo):
        yield Writer(repo, examine(repo))
