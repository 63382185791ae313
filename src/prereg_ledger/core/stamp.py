"""The stamps, and the relations that they follow from."""

from typing import Literal

Stamp = Literal["prospective", "altered", "unproven", "retrospective"]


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


Source = Literal["commit", "pointer", "run", "entry"]
Timing = Literal["frozen", "before-results", "after-results", "unknown"]


STAMPS: tuple[Stamp, ...] = ("prospective", "altered", "unproven", "retrospective")
"""From best to worst."""


def worst(stamps: list[Stamp | None]) -> Stamp | None:
    return max(filter(None, stamps), key=STAMPS.index, default=None)
