"""Evidence that a result existed, and the one test of whether something came before it."""

from typing import NamedTuple

from prereg_ledger.core.graph import Graph
from prereg_ledger.core.stamp import Relation, Source


class Step(NamedTuple):
    """A freeze, a block or a co-sign: something that must come before a result."""

    commits: list[int]


class Sighting(NamedTuple):
    """Evidence, in a commit, that some content existed at a path."""

    commit: int
    path: str
    content: str
    source: Source = "commit"
    copy: str | None = None
    """How the content passed into the result, if that is only possible and not certain."""


def precedes(graph: Graph, step: Step, sighting: Sighting) -> bool:
    return graph.follows(sighting.commit, step.commits)


def relate(graph: Graph, freeze: Step, sighting: Sighting) -> Relation:
    """How one sighting stands to the freeze."""
    if sighting.source == "entry":
        return "seen-at-freeze"
    if precedes(graph, freeze, sighting):
        return "strict-ancestor"
    if any(graph.precedes(sighting.commit, commit) for commit in freeze.commits):
        return "result-first"
    return "same-commit" if sighting.commit in freeze.commits else "parallel"
