"""Which files are a record's results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from prereg_ledger.core.history import Change
from prereg_ledger.core.model import Record
from prereg_ledger.core.moves import File, Moves, Trail
from prereg_ledger.core.sightings import Event, Sightings, Timeline
from prereg_ledger.ledger import layout, pointers
from prereg_ledger.ledger.entries import Link
from prereg_ledger.text import globs, roles

_PLACEHOLDERS = {".gitkeep", ".keep", ".gitignore", ".gitattributes", ".dvcignore", ".DS_Store"}


class Claim(NamedTuple):
    globs: tuple[str, ...]
    commits: list[int]


def candidates(patterns: Sequence[str], paths: Sequence[str], ignore_case: bool = False) -> list[str]:
    """The sorted paths that the globs match, without pointers and files that only hold a folder's place."""
    return [path for path in globs.select(patterns, paths, ignore_case) if not _is_placeholder(path, patterns)]


def _is_placeholder(path: str, patterns: Sequence[str]) -> bool:
    name = path.rpartition("/")[2]
    if name[:6].lower() == "readme":
        return not _is_named(path, patterns)
    return name in _PLACEHOLDERS or path.startswith(layout.LEDGER + "/") or pointers.is_dvc_pointer(path)


def _is_named(path: str, patterns: Sequence[str]) -> bool:
    return path in patterns or globs.escape(path) in patterns


def result_candidates(patterns: Sequence[str], paths: Sequence[str], ignore_case: bool = False) -> list[str]:
    """Those candidates that can be results. A script is one only where it is named in full."""
    found = candidates(patterns, paths, ignore_case)
    return [path for path in found if not roles.is_code(path) or _is_named(path, patterns)]


def claims_of(record: Record) -> list[Claim]:
    frozen = record.entry.results + (record.protocol.claimed if record.protocol else ())
    return [
        Claim(frozen, record.freezes),
        *(Claim(rival.results, record.freezes) for rival in record.rivals),
        *(Claim(link.results, committed.commits) for link, committed in record.entries_of(Link)),
        *(Claim(sealed.overrides.claimed, sealed.commits) for sealed in record.blocks if sealed.overrides),
    ]


def claimed_globs(record: Record) -> tuple[str, ...]:
    return tuple(dict.fromkeys(glob for claim in claims_of(record) for glob in claim.globs))


def table_globs(record: Record) -> list[str]:
    """What the gates read, under the frozen keys or any amendment's."""
    protocols = [record.protocol, *(sealed.overrides for sealed in record.blocks)]
    return [glob for protocol in protocols if protocol for glob in protocol.table_globs.values()]


def claimed_paths(record: Record, paths: Sequence[str], sightings: Sightings) -> set[str]:
    """Those of the sorted paths that the record claims. A drop releases only files that it precedes."""
    graph, ignore_case, found = sightings.history.graph, record.entry.ignore_case, set()
    drops = {Event(committed.commits): link.drop for link, committed in record.entries_of(Link) if link.drop}
    timeline = Timeline(graph, record.id, drops)
    for claim in claims_of(record):
        matched = result_candidates(claim.globs, paths, ignore_case)
        matched += globs.may_hold(claim.globs, sightings.history.folders)
        released = {
            path
            for drop, dropped in drops.items()
            if not graph.follows(claim.commits[0], drop.commits)
            for path in globs.select(dropped, sorted(matched), ignore_case)
            if drop in timeline.before_all(sightings.of(record.id, sightings.moves.file(path)))
        }
        found |= set(matched) - released
    return found


def record_paths(records: Sequence[Record]) -> dict[str, Record]:
    """Every path that a plan, or a file sealed beside it, has had."""
    paths = {record.entry.path: record for record in records}
    for record in records:
        paths.update({path: record for file in record.files for path in file.paths})
    for record in records:
        paths.update(dict.fromkeys(record.baseline.paths if record.baseline else (), record))
    return paths


def claimed_files(record: Record, records: Mapping[str, Record], sightings: Sightings) -> list[File]:
    """The record's results. `records` comes from `record_paths`."""
    moves, graph, tables = sightings.moves, sightings.history.graph, table_globs(record)

    def is_record(path: str) -> bool:
        """Records are no results, but freezing data or a retrospective result afterwards does not make it vanish."""
        if path not in records or (records[path] is not record and globs.select(tables, [path])):
            return False
        frozen_later = graph.follows(records[path].freezes[0], record.freezes)
        return not frozen_later or all(graph.follows(commit, record.freezes) for commit in moves.trail(path).commits)

    paths = {path for path in claimed_paths(record, moves.history.paths, sightings) if not is_record(path)}
    files = moves.follow(paths)
    known = {path for file in files for path in file.trail.paths}
    return sorted([*files, *_beside_moved_tables(moves, tables, files, known)], key=lambda file: file.path)


def _beside_moved_tables(moves: Moves, tables: list[str], files: list[File], known: set[str]) -> Iterator[File]:
    """The files that joined a table after its whole folder was moved. Each also goes by its name in the old folder."""
    history = moves.history
    for glob in tables:
        old = globs.literal_prefix(glob).rpartition("/")[0] + "/"
        moved: dict[str, int] = {}
        for file in files:
            for source in globs.select([glob], sorted(file.trail.paths[1:])):
                for path in file.trail.paths:
                    if path != source and ("/" + path).endswith("/" + source.removeprefix(old)):
                        moved.setdefault(path.removesuffix(source.removeprefix(old)), history.of(path)[0].commit)
        for new, commit in moved.items():
            if any(history.blob(path, commit) for path in globs.select([glob], history.paths)):
                continue
            for path in candidates([globs.escape(new) + glob.removeprefix(old)], history.paths):
                if path not in known and not history.graph.precedes(history.of(path)[0].commit, commit):
                    for file in moves.follow({path}):
                        known.update(file.trail.paths)
                        names = [*file.trail.paths, old + path.removeprefix(new)]
                        yield replace(file, trail=replace(file.trail, paths=names))


def data_files(record: Record, files: Sequence[File]) -> set[File]:
    """The results that the gates read."""
    if not (patterns := table_globs(record)):
        return set()
    paths = sorted({path for file in files for path in file.trail.paths})
    read = {*globs.select(patterns, paths, record.entry.ignore_case), *globs.may_hold(patterns, paths)}
    return {file for file in files if not file.inline and not read.isdisjoint(file.trail.paths)}


def outcome(moves: Moves, record: Record) -> list[File]:
    """A record's outcome blocks are one result, at the plan's own path."""
    changes = sorted(
        Change(commit, record.entry.path, "", sealed.block.key)
        for sealed in record.blocks
        if sealed.block.kind == "outcome"
        for commit in sealed.commits
    )
    # A Word or PDF plan has no blocks, so its entry declares the outcome by naming the plan itself.
    has_block = any(sealed.frozen and sealed.block.kind == "outcome" for sealed in record.blocks)
    if not has_block and any(each.file == record.entry.path for each in record.entry.seen):
        changes[:0] = [Change(commit, record.entry.path, "", record.entry.digest) for commit in record.freezes]
    trail = Trail(changes, changes, list(dict.fromkeys([record.path, record.entry.path])))
    return [File(record.path, trail, moves.history.now(record.path), [], inline=True)] if changes else []
