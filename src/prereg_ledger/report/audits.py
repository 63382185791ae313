"""The parts of a report that only an audit fills in."""

from dataclasses import dataclass
from typing import Literal

Drift = Literal["none", "appended", "status-only", "inserted", "rewritten"]


@dataclass
class Suggestion:
    """A pair that an audit only suspects. It is never stamped."""

    record: str
    result: str
    hint: str


@dataclass
class StudyAudit:
    """What an audit knows of one study beyond its stamp."""

    notes: list[str]
