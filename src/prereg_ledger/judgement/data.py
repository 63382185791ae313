"""The files that a study's gates read, at the head or at an earlier commit."""

from collections.abc import Iterator
from typing import NamedTuple

from prereg_ledger.core.contents import Contents, hashes_of
from prereg_ledger.core.history import Change, History, MissingObject, is_hash
from prereg_ledger.core.model import Result, Study
from prereg_ledger.core.outside import ReadCached
from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.decide import decide
from prereg_ledger.gates.tables import MAX_TABLE_BYTES
from prereg_ledger.gates.tables.table import Cache
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.report.verdicts import Verdict
from prereg_ledger.text import globs

DataState = dict[Result, str]
"""The content of each data file that exists at some commit."""


class DataReader(NamedTuple):
    history: History
    read_cached: ReadCached

    def read(self, path: str, content: str) -> bytes:
        """Raises InvalidInput, with the way to fetch it, for a content that this clone lacks."""
        try:
            pointed = None if is_hash(content) else self.history.lfs_target(content)
            if not (pointed or is_hash(content)):
                if (data := self.history.read(content, MAX_TABLE_BYTES)) is None:
                    raise _too_large(path)
                return data
        except MissingObject:
            raise InvalidInput("its content is not in this clone", "Clone without --filter.", path=path) from None
        if not path.endswith("/") and (data := self.read_cached(path, pointed.content if pointed else content)):
            return data
        fix = (
            "Run `dvc pull`"
            if content.startswith("md5:")
            else "Put that file there. If you changed it, enter it again with `prereg link ID PATH --hash`"
        )
        message = "it is kept outside git, and is not here as it was entered"
        raise InvalidInput(message, "Run `git lfs pull`" if pointed else fix, path=path)


def _too_large(path: str) -> InvalidInput:
    message = f"past the limit of {MAX_TABLE_BYTES // 2**20} MiB for a table"
    return InvalidInput(message, "Summarise it with a pinned script.", path=path)


class Data:
    def __init__(self, study: Study, protocol: Protocol, reader: DataReader, contents: Contents) -> None:
        self._contents = contents
        self.study, self.protocol, self.history, self._reader = study, protocol, reader.history, reader
        by_path: dict[str, list[Result]] = {}
        for result in (result for result in study.results if result.is_data):
            for path in result.trail.paths:
                by_path.setdefault(path, []).append(result)
        paths = sorted(by_path)
        self._tables: dict[str, dict[Result, str]] = {}
        for table, glob in protocol.table_globs.items():
            # A moved file goes by the name that the glob matches, as that name may fill columns.
            names = self._tables[table] = {}
            for path in [*globs.select([glob], paths, study.entry.ignore_case), *globs.may_hold([glob], paths)]:
                for result in by_path[path]:
                    if result not in names or result.path == path:
                        names[result] = path if len(by_path[path]) == 1 else result.path
        self.results = list(dict.fromkeys(result for names in self._tables.values() for result in names))
        changes = {change.commit for result in self.results for change in result.trail.versions}
        self.commits = sorted(changes.union(*(result.losses for result in self.results)))
        """Those that changed the data."""
        self._parsed: Cache = {}
        self._read: dict[str, bytes] = {}

    def same(self, one: str, other: str) -> bool:
        return self._contents.same(one, other, exact=True)

    def at_head(self) -> DataState:
        return {result: result.blob for result in self.results if result.blob}

    def at(self, commit: int) -> DataState:
        state = {}
        for result in self.results:
            for path in result.trail.paths:
                content = self.history.blob(path, commit)
                if content and any(content == version.new for version in result.trail.versions):
                    state[result] = content
                    break
        return state

    def read(self, result: Result, content: str) -> bytes:
        if content not in self._read:
            try:
                self._read[content] = self._reader.read(result.path, content)
            except InvalidInput:
                size = self._contents.size(content)
                if size and size > MAX_TABLE_BYTES:
                    raise _too_large(result.path) from None
                if not (size and content != result.blob and (start := self._start_of(result, content, size))):
                    raise
                self._read[content] = start
        return self._read[content]

    def _start_of(self, result: Result, content: str, size: int) -> bytes | None:
        """An earlier content that this clone lacks, if today's file was only appended to it."""
        start = self.read(result, result.blob)[:size] if result.blob else b""
        return start if self._contents.stated_names(content) & hashes_of(start) else None

    def unread(self, with_head: bool) -> Iterator[Change]:
        """Of each data file, the last version that this clone cannot read and that another replaced, or replaces."""
        for result in self.results:
            for version in reversed(result.trail.versions):
                try:
                    if (
                        (version.new != result.blob or (with_head and version.old))
                        and not result.path.endswith("/")
                        and self.history.is_outside(version.new)
                    ):
                        self.read(result, version.new)
                except InvalidInput:
                    yield version
                    break

    def decide(self, state: DataState) -> Verdict:
        files = {
            table: {name: self.read(result, state[result]) for result, name in names.items() if result in state}
            for table, names in self._tables.items()
        }
        return decide(self.study.id, self.protocol, files, self._parsed)
