"""What a record's pinned files must hold."""

from collections.abc import Sequence

from prereg_ledger.core.history import History
from prereg_ledger.core.model import Record, SealedBlock
from prereg_ledger.text import globs


class Pins:
    """A pin takes its file as it is in the commit of the freeze, or of the last amendment that restates `pins`."""

    def __init__(self, history: History, record: Record) -> None:
        self._history, self._record = history, record
        self._held: dict[tuple[tuple[str, ...], int], dict[str, str]] = {}

    def taken_at(self, blocks: Sequence[SealedBlock], commit: int) -> int:
        """The commit whose files count at a commit for which these blocks are in force."""
        restated = [each for each in blocks if each.overrides and "pins" in each.overrides.model_fields_set]
        copies = restated[-1].commits if restated else self._record.freezes
        return next((copy for copy in copies if self._history.graph.reaches(copy, commit)), copies[0])

    def held(self, pins: tuple[str, ...], commit: int) -> dict[str, str]:
        """Path to content, for the files under these globs in a commit."""
        if (pins, commit) not in self._held:
            blobs = {path: self._history.blob(path, commit) for path in globs.select(pins, self._history.paths)}
            self._held[pins, commit] = {path: blob for path, blob in blobs.items() if blob}
        return self._held[pins, commit]
