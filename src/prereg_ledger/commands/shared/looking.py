"""Looks for results that HEAD's history does not have: on disk, in waiting run entries, and on other refs."""

from collections.abc import Callable, Sequence
from functools import cached_property

from prereg_ledger.commands.shared.writing import Writer
from prereg_ledger.core import claims
from prereg_ledger.core.model import Study
from prereg_ledger.errors import InvalidInput
from prereg_ledger.git.fingerprints import fingerprint
from prereg_ledger.git.journal import Journal
from prereg_ledger.git.other_refs import Elsewhere, files_elsewhere
from prereg_ledger.git.program import entry_name
from prereg_ledger.ledger.entries import Run, Seen, SeenResult
from prereg_ledger.text import globs


class Looking:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._sealed = writer.judgement.sealed_paths()

    def on_disk(self, patterns: Sequence[str], ignore_case: bool) -> list[str]:
        found = claims.result_candidates(patterns, self._writer.disk.files_near(patterns), ignore_case)
        return [path for path in found if path not in self._sealed]

    def elsewhere(self, patterns: Sequence[str], ignore_case: bool) -> dict[str, list[Elsewhere]]:
        found = claims.result_candidates(patterns, self._paths_elsewhere, ignore_case)
        found += globs.may_hold(patterns, self._folders_elsewhere)
        return {path: self._elsewhere[path] for path in found if path not in self._sealed}

    def outside_history(
        self, patterns: Sequence[str], ignore_case: bool, is_known: Callable[[str], bool]
    ) -> list[SeenResult]:
        """One item for each path. A file on disk outranks a run's entry, and that outranks other refs."""
        found = {path: _by_content(path, own[0].content) for path, own in self.elsewhere(patterns, ignore_case).items()}
        for path in claims.result_candidates(patterns, self._paths_written, ignore_case):
            found[path] = SeenResult(file=path, sha256=self._written[path])
        found.update({path: self.seen(path) for path in self.on_disk(patterns, ignore_case) if not is_known(path)})
        return [each for path, each in sorted(found.items()) if not is_known(path)]

    def seen(self, path: str) -> SeenResult:
        sha256, keys = fingerprint(self._writer.repo, path)
        return SeenResult(file=entry_name(path), sha256=sha256, **keys)

    def enter_unsighted(self, study: Study, patterns: Sequence[str]) -> list[str]:
        """Add an entry for the study's results that no commit shows yet, and give their paths."""
        history = self._writer.history
        known = {
            *(path for result in study.results for path in result.trail.paths),
            *(each.path for each in study.unkept),
        }
        found = self.outside_history(
            patterns, study.entry.ignore_case, lambda path: path in known or bool(history.now(path))
        )
        runs = [*(run for run, _ in study.entries_of(Run)), *self._waiting]
        succeeded = {path for run in runs if run.exit_code == 0 for path in run.wrote}
        failed = {pair for run in runs if run.exit_code != 0 for pair in run.wrote.items() if pair[0] not in succeeded}
        found = [each for each in found if (each.file, each.sha256) not in failed or self._has_rows(study, each.file)]
        if found:
            self._writer.add_entry(study.id, Seen(format=2, entry="seen", seen=tuple(found)))
        return [each.file for each in found]

    def _has_rows(self, study: Study, path: str) -> bool:
        """What a failed run left behind is a result only if the gates could read something from it."""
        if not globs.select(claims.table_globs(study), [path]):
            return False
        from prereg_ledger.gates.tables.files import read_rows

        try:
            return bool(read_rows(path, self._writer.disk.raw(path) or b"", ()).size)
        except InvalidInput:
            return False

    @cached_property
    def _waiting(self) -> list[Run]:
        return [note.run for note in Journal(self._writer.repo, self._writer.history).notes()]

    @cached_property
    def _written(self) -> dict[str, str]:
        return {path: sha256 for run in self._waiting if run.exit_code == 0 for path, sha256 in run.wrote.items()}

    @cached_property
    def _paths_written(self) -> list[str]:
        return sorted(self._written)

    @cached_property
    def _elsewhere(self) -> dict[str, list[Elsewhere]]:
        return files_elsewhere(self._writer.repo, self._writer.history)

    @cached_property
    def _paths_elsewhere(self) -> list[str]:
        return sorted(self._elsewhere)

    @cached_property
    def _folders_elsewhere(self) -> list[str]:
        return [path for path in self._elsewhere if path.endswith("/")]


def _by_content(path: str, content: str) -> SeenResult:
    if content.startswith("md5:"):
        return SeenResult(file=path, md5=None if content.endswith(".dir") else content)
    return SeenResult(file=path, blob=content)
