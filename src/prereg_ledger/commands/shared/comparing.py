"""Sets the frozen text of each of a record's files beside today's."""

from collections.abc import Iterator
from typing import NamedTuple

from prereg_ledger.core.model import Study
from prereg_ledger.core.moves import Moves
from prereg_ledger.core.outside import ReadCached
from prereg_ledger.git.worktree import WorkingCopy
from prereg_ledger.ledger import layout
from prereg_ledger.records.comparison import Versions, comparable, content_of
from prereg_ledger.text.canonical import canonical


class Difference(NamedTuple):
    """A file that is not as it was frozen."""

    path: str
    gone: bool
    versions: Versions | None
    """None if it is gone, or cannot be read."""
    is_original: bool
    """Whether this is the file that a snapshot was taken of, which is free to change."""


def differences(
    moves: Moves, study: Study, disk: WorkingCopy | None = None, read_cached: ReadCached | None = None
) -> Iterator[Difference]:
    """Today is the head, or the working copy if there is one."""
    history, snapshots = moves.history, layout.snapshot_path(study.id, "")
    for file in study.files:
        paths = [(file.head.path, False)]
        if study.entry.snapshot_of and file.seal.path.startswith(snapshots):
            original = file.seal.path.removeprefix(snapshots)
            moved = moves.follow({original}) if history.of(original) else []
            paths.append((moved[0].path if moved else original, True))
        for path, is_original in paths:
            blob = history.now(path)
            changed = disk.changed({path: blob}) if disk else {}
            content = changed[path] if path in changed else history.read(blob) if blob else None
            if content is None:
                yield Difference(path, path in changed or not blob, None, is_original)
            elif canonical(content) != file.frozen and (is_original or changed or file.head.actual != file.frozen):
                old = content_of(file.frozen, file.blobs, history.read)
                yield Difference(path, False, comparable(path, old, content, read_cached), is_original)
