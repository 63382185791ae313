"""What committing the working copy would do to sealed files and entries."""

import typing
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from prereg_ledger.core.appending import Edit, State, advance
from prereg_ledger.core.entries import CommittedEntry, Ledger
from prereg_ledger.core.history import History
from prereg_ledger.core.model import Record
from prereg_ledger.core.seals import SealedFile
from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import codec
from prereg_ledger.text.canonical import UTF_8, canonical, is_opaque


class Disk(typing.Protocol):
    """The working copy."""

    def changed(self, blobs: dict[str, str]) -> dict[str, bytes | None]:
        """Of these paths, the ones that do not hold these blobs, with what they hold. None is no file."""

    def newcomers(self) -> Iterator[tuple[str, bytes]]:
        """The files that the head does not have."""

    def files_near(self, globs: Iterable[str]) -> list[str]:
        """The sorted files where these globs may match."""

    def unstaged_runs(self, history: History) -> list[tuple[str, str]]:
        """The ID and the ledger path of each finished run whose entry is in no commit, and not in the index."""

    def may_ignore(self, globs: Iterable[str]) -> bool:
        """Whether git ignores something on disk where these globs may match."""

    def ignored(self, paths: list[str]) -> list[str]:
        """Those of the paths that git ignores."""


class Uncommitted(NamedTuple):
    edits: dict[SealedFile, Edit]
    entries: dict[CommittedEntry, bytes | None]
    """The entries that are changed or gone, with what their files hold."""
    contents: dict[str, bytes | None]
    """What each changed path holds."""


def on_disk(file: SealedFile, data: bytes | None, disk: Disk) -> State:
    """The state that committing the working copy would give."""
    head = file.head

    def text(content: bytes) -> str:
        return canonical(content, UTF_8) if is_opaque(file.frozen) else canonical(content)

    if data is None and head.actual:
        for path, content in disk.newcomers():
            if text(content).startswith(head.actual):
                return advance([head], path, text(content), None)
    return advance([head], head.path, None if data is None else text(data), None)


def read_uncommitted(history: History, ledger: Ledger, records: Iterable[Record], disk: Disk | None) -> Uncommitted:
    if not disk:
        return Uncommitted({}, {}, {})
    files = [file for record in records for file in record.files if file.found]
    paths = [*(file.head.path for file in files), *(each.path for each in ledger.entries)]
    changed = disk.changed({path: blob for path in paths if (blob := history.now(path))})
    edits = {file: on_disk(file, changed[file.head.path], disk).edit for file in files if file.head.path in changed}
    return Uncommitted(
        {file: edit for file, edit in edits.items() if edit and edit.commit is None},
        {
            each: changed[each.path]
            for each in ledger.entries
            if each.path in changed and _differs(each, changed[each.path])
        },
        changed,
    )


def _differs(committed: CommittedEntry, data: bytes | None) -> bool:
    try:
        return data is None or codec.load(data, committed.path) != committed.entry
    except InvalidInput:
        return True
