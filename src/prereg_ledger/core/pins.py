"""What a record's pinned files must hold."""

from collections.abc import Sequence

from prereg_ledger.core.history import Change, History
from prereg_ledger.core.model import Record, SealedBlock
from prereg_ledger.text import globs


class Pins:
    """A pin takes its file as it is in the commit of the freeze, or of the last amendment that restates `pins`."""

    def __init__(self, history: History, record: Record) -> None:
        self._history, self._record = history, record
        self._held: dict[tuple[tuple[str, ...], int], dict[str, str]] = {}
        self._touched: dict[tuple[str, ...], list[Change]] = {}

    def taken_at(self, blocks: Sequence[SealedBlock], commit: int) -> int:
        """The commit whose files count at a commit for which these blocks are in force."""
        restated = [each for each in blocks if each.overrides and "pins" in each.overrides.model_fields_set]
        copies = restated[-1].commits if restated else self._record.freezes
        return next((copy for copy in copies if self._history.graph.reaches(copy, commit)), copies[0])

    def changes(self, pins: tuple[str, ...], taken: int, commit: int) -> list[tuple[str, str, str]]:
        """Each pinned path that differs between the two commits, with both contents."""
        history = self._history
        if pins not in self._touched:
            changes = (change for path in globs.select(pins, history.paths) for change in history.of(path))
            # What was there at the freeze is the same in all that descends from it, until a later change.
            self._touched[pins] = [each for each in changes if not self._is_settled(each.commit)]
        paths = sorted({change.path for change in self._touched[pins]})
        compared = ((path, history.blob(path, taken), history.blob(path, commit)) for path in paths)
        return [each for each in compared if each[1] != each[2] and not history.blob(f"{each[0]}.dvc", commit)]

    def _is_settled(self, commit: int) -> bool:
        """Whether the freeze has this commit behind it, and no later merge brings it in from the side."""
        graph, freezes = self._history.graph, self._record.freezes
        arrivals = [commit, *graph.arrivals(commit)]
        return all(graph.reaches(each, freeze) for each in arrivals for freeze in freezes)

    def held(self, pins: tuple[str, ...], commit: int) -> dict[str, str]:
        """Path to content, for the files under these globs in a commit."""
        if (pins, commit) not in self._held:
            blobs = {path: self._history.blob(path, commit) for path in globs.select(pins, self._history.paths)}
            self._held[pins, commit] = {path: blob for path, blob in blobs.items() if blob}
        return self._held[pins, commit]
