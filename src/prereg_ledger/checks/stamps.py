"""Gives each result its relation to the freeze, and its stamp."""

from collections.abc import Callable, Iterator

from prereg_ledger.checks.model import Fault, Result, Study
from prereg_ledger.checks.origins import SMALLEST_TWIN, Origins, Setting
from prereg_ledger.core.graph import Graph
from prereg_ledger.core.history import Change, History
from prereg_ledger.core.stamp import Relation

RELATIONS: dict[Relation, str] = {
    "result-first": "The result was committed before the freeze.",
    "same-commit": "The result and the freeze came in one commit.",
    "parallel": "The result came on a branch that did not have the freeze.",
    "seen-at-freeze": "The result existed already when the record was frozen.",
}
_RANK = list(RELATIONS)


def relate(graph: Graph, freezes: list[int], commit: int) -> Relation:
    """How one introduction stands to the commits that brought a freeze."""
    if graph.follows(commit, freezes):
        return "strict-ancestor"
    if any(graph.precedes(commit, freeze) for freeze in freezes):
        return "result-first"
    return "same-commit" if commit in freezes else "parallel"


def stamp_results(
    history: History,
    study: Study,
    origins: Origins,
    exempt: Callable[[Result], set[str]],
    altered: Callable[[Result], bool],
) -> Iterator[Fault]:
    """`exempt` gives the blobs that are no origin; `altered` is asked once the order holds."""
    seen_paths = {seen.file for seen in study.entry.seen}
    seen_blobs = {seen.blob for seen in study.entry.seen if seen.blob}
    for result in study.results:
        freezes, trail = study.baseline(result), result.trail
        related = [(relate(history.graph, freezes, change.commit), change) for change in trail.introductions]
        early = [(relation, change) for relation, change in related if relation != "strict-ancestor"]
        seen = bool(seen_paths) and not result.audited and _was_seen(history, result, seen_paths, seen_blobs)
        if early or seen:
            result.relation, deciding = min(
                early, key=lambda pair: _RANK.index(pair[0]), default=("seen-at-freeze", trail.introductions[0])
            )
            result.stamp, result.deciding = "retrospective", deciding.commit
            key = _key([change for _, change in early] or [deciding])
            fault = Fault(
                "retrospective-result", study.id, result.path, deciding.commit, RELATIONS[result.relation], key
            )
            if seen and all(change.path in seen_paths for _, change in early):
                fault.reason = "Declared at the freeze, with --results-seen."
            yield fault
        elif origin := origins.find(result, Setting(freezes, exempt(result), seen_paths)):
            result.relation, result.stamp, result.deciding = "possible-origin", "unproven", origin.version.commit
            yield Fault(
                "possible-origin", study.id, result.path, result.deciding, origin.account, _key([origin.version])
            )
        else:
            result.relation, result.deciding = "strict-ancestor", trail.introductions[0].commit
            result.stamp = "altered" if altered(result) else "prospective"


def _was_seen(history: History, result: Result, paths: set[str], blobs: set[str]) -> bool:
    """By its name, or by its bytes if it was renamed before it was first committed."""
    return not paths.isdisjoint(result.trail.paths) or any(
        version.new in blobs and history.blobs.size(version.new) >= SMALLEST_TWIN for version in result.trail.versions
    )


def _key(changes: list[Change]) -> str:
    return "\n".join(sorted({change.path + change.new for change in changes}))
