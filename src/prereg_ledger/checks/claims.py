"""Which files are a study's results."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from prereg_ledger.checks.model import Fault, Result, Study
from prereg_ledger.core.history import Change, History
from prereg_ledger.core.moves import Moves, Trail
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Link
from prereg_ledger.text import globs
from prereg_ledger.text.visible import quoted

_PLACEHOLDERS = {".gitkeep", ".keep", ".gitignore", ".gitattributes"}


class Claim(NamedTuple):
    globs: tuple[str, ...]
    commits: list[int]


def candidates(patterns: tuple[str, ...] | list[str], paths: list[str]) -> list[str]:
    """The paths that the globs match, without those that only hold a folder's place."""
    return [path for path in globs.select(patterns, paths) if not _is_placeholder(path, patterns)]


def _is_placeholder(path: str, patterns: tuple[str, ...] | list[str]) -> bool:
    name = path.rpartition("/")[2]
    if name[:6].lower() == "readme":
        return path not in patterns and globs.escape(path) not in patterns
    return name in _PLACEHOLDERS or path.startswith(layout.LEDGER + "/")


def claims_of(study: Study) -> list[Claim]:
    frozen = study.entry.results + (study.protocol.claimed if study.protocol else ())
    return [
        Claim(frozen, study.freezes),
        *(Claim(rival.results, study.freezes) for rival in study.rivals),
        *(Claim(link.results, filed.commits) for link, filed in study.entries(Link)),
        *(Claim(sealed.overrides.claimed, sealed.commits) for sealed in study.blocks if sealed.overrides),
    ]


def claimed_paths(moves: Moves, study: Study, paths: list[str]) -> set[str]:
    """Those of the sorted paths that the study claims. One that was never committed counts as introduced last."""
    graph = moves.history.graph
    found: set[str] = set()
    drops = [Claim(link.drop, filed.commits) for link, filed in study.entries(Link) if link.drop]
    for claim in claims_of(study):
        matched = candidates(claim.globs, paths)
        released = {
            path
            for drop in drops
            if not graph.follows(claim.commits[0], drop.commits)
            for path in globs.select(drop.globs, matched)
            if all(graph.follows(commit, drop.commits) for commit in moves.trail(path).commits)
        }
        found.update(path for path in matched if path not in released)
    return found


def follow(moves: Moves, paths: set[str]) -> list[Result]:
    """The results at these paths, each under the name that it ended up with."""
    history, results = moves.history, []
    waiting: list[tuple[str, int | None]] = [(path, None) for path in paths]
    reached = set(paths)
    while waiting:
        path, since = waiting.pop()
        losses = []
        for commit in history.losses(path):
            if since is not None and history.graph.precedes(commit, since):
                continue
            targets = moves.targets(path, commit)
            losses += [] if targets else [commit]
            waiting += [(target, commit) for target in targets if target not in reached]
            reached.update(targets)
        blob = history.now(path)
        if blob or losses:
            results.append(Result(path, moves.trail(path, since), blob, losses))
    return sorted(results, key=lambda result: result.path)


def outcome_result(history: History, study: Study) -> Iterator[Result]:
    """A record's outcome blocks are one result, at the record's own path."""
    changes = sorted(
        Change(commit, study.entry.path, "", sealed.key)
        for sealed in study.blocks
        if sealed.block.kind == "outcome"
        for commit in sealed.commits
    )
    if changes:
        paths = list(dict.fromkeys([study.path, study.entry.path]))
        yield Result(study.path, Trail(changes, changes, paths), history.now(study.path), [], inline=True)


def check_deletions(history: History, study: Study) -> Iterator[Fault]:
    graph = history.graph
    for result in study.results:
        for commit in result.losses:
            if graph.follows(commit, study.freezes):
                holder = next(parent for parent in graph.parents[commit] if history.blob(result.path, parent))
                key = result.path + history.blob(result.path, holder)
                fault = Fault(
                    "result-deleted", study.id, result.path, commit, "The result was deleted or emptied.", key
                )
                if not result.blob:
                    fault.fix = f"git checkout {graph.ids[holder][:12]} -- {quoted(result.path)}\n{fault.fix}"
                yield fault


def check_shared(studies: list[Study]) -> Iterator[Fault]:
    first: dict[str, Study] = {}
    for study in studies:
        for result in study.results:
            owner = first.setdefault(result.path, study)
            if owner is not study and not (result.inline or result.audited):
                message = f"Both {owner.id} and {study.id} claim this result."
                key = owner.id + result.trail.introductions[0].path
                yield Fault("shared-result", study.id, result.path, result.deciding, message, key)


def unclaimed(moves: Moves, patterns: tuple[str, ...], is_known: Callable[[str], bool]) -> list[Result]:
    """The files in the results folders, at the head, that belong to no record."""
    history = moves.history
    return [
        stray(moves, path) for path in candidates(patterns, history.paths) if not is_known(path) and history.now(path)
    ]


def stray(moves: Moves, path: str) -> Result:
    result = Result(path, moves.trail(path), moves.history.now(path), [])
    result.deciding = result.trail.introductions[0].commit
    if not moves.history.gap:
        result.relation, result.stamp = "no-record", "retrospective"
    return result


def unclaimed_fault(result: Result) -> Fault:
    fix = f"prereg link ID {quoted('/' + globs.escape(result.path))}"
    return Fault(
        "unclaimed-result", None, result.path, result.deciding, "No record claims this file.", result.path, fix
    )
