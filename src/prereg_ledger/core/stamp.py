"""The stamps, and the one function that gives them."""

from collections.abc import Iterable
from typing import Literal, get_args

Stamp = Literal["prospective", "altered", "unproven", "retrospective"]
STAMPS: tuple[Stamp, ...] = get_args(Stamp)
"""From best to worst."""

Relation = Literal[
    "unknown",
    "result-first",
    "same-commit",
    "parallel",
    "seen-at-freeze",
    "possible-origin",
    "strict-ancestor",
    "no-record",
]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
"""Of a result's sightings, the one whose relation stands first here decides."""

Source = Literal["commit", "pointer", "run", "entry"]
Timing = Literal["frozen", "before-results", "after-results", "unknown"]


def stamp(relation: Relation, altered: bool = False) -> Stamp:
    """`altered` says that the plan or its entry is damaged now, or that the plan was when the result came."""
    if relation == "strict-ancestor":
        return "altered" if altered else "prospective"
    if relation in ("unknown", "possible-origin"):
        return "unproven"
    return "retrospective"


def worst(stamps: Iterable[Stamp | None]) -> Stamp | None:
    return max(filter(None, stamps), key=STAMPS.index, default=None)
