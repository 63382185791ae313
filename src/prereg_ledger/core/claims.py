"""Which files are a record's results."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prereg_ledger.core.history import Change
from prereg_ledger.core.model import Record
from prereg_ledger.core.moves import File, Moves, Trail
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Link
from prereg_ledger.text import globs

_PLACEHOLDERS = {".gitkeep", ".keep", ".gitignore", ".gitattributes"}


class Claim(NamedTuple):
    globs: tuple[str, ...]
    commits: list[int]


def candidates(patterns: Sequence[str], paths: Sequence[str], ignore_case: bool = False) -> list[str]:
    """The sorted paths that the globs match, without those that only hold a folder's place."""
    return [path for path in globs.select(patterns, paths, ignore_case) if not _is_placeholder(path, patterns)]


def _is_placeholder(path: str, patterns: Sequence[str]) -> bool:
    name = path.rpartition("/")[2]
    if name[:6].lower() == "readme":
        return path not in patterns and globs.escape(path) not in patterns
    return name in _PLACEHOLDERS or path.startswith(layout.LEDGER + "/")


def claims_of(record: Record) -> list[Claim]:
    frozen = record.entry.results + (record.protocol.claimed if record.protocol else ())
    return [
        Claim(frozen, record.freezes),
        *(Claim(rival.results, record.freezes) for rival in record.rivals),
        *(Claim(link.results, committed.commits) for link, committed in record.entries_of(Link)),
        *(Claim(sealed.overrides.claimed, sealed.commits) for sealed in record.blocks if sealed.overrides),
    ]


def claimed_paths(moves: Moves, record: Record, paths: Sequence[str]) -> set[str]:
    """Those of the sorted paths that the record claims. A drop releases only files that come after it."""
    graph, found = moves.history.graph, set()
    drops = [Claim(link.drop, committed.commits) for link, committed in record.entries_of(Link) if link.drop]
    for claim in claims_of(record):
        matched = candidates(claim.globs, paths, record.entry.ignore_case)
        released = {
            path
            for drop in drops
            if not graph.follows(claim.commits[0], drop.commits)
            for path in globs.select(drop.globs, matched, record.entry.ignore_case)
            if all(graph.follows(commit, drop.commits) for commit in moves.trail(path).commits)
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


def claimed_files(moves: Moves, record: Record, records: Mapping[str, Record]) -> list[File]:
    """The record's results. `records` comes from `record_paths`."""
    graph = moves.history.graph

    def is_record(path: str) -> bool:
        """Records are no results, but freezing a retrospective result afterwards does not make it vanish."""
        if path not in records:
            return False
        frozen_later = graph.follows(records[path].freezes[0], record.freezes)
        return not frozen_later or all(graph.follows(commit, record.freezes) for commit in moves.trail(path).commits)

    return moves.follow({path for path in claimed_paths(moves, record, moves.history.paths) if not is_record(path)})


def outcome(moves: Moves, record: Record) -> list[File]:
    """A record's outcome blocks are one result, at the plan's own path."""
    changes = sorted(
        Change(commit, record.entry.path, "", sealed.block.key)
        for sealed in record.blocks
        if sealed.block.kind == "outcome"
        for commit in sealed.commits
    )
    trail = Trail(changes, changes, list(dict.fromkeys([record.path, record.entry.path])))
    return [File(record.path, trail, moves.history.now(record.path), [], inline=True)] if changes else []
