"""What a page shows beyond the report: each study's text, and the commits that matter to it."""

from dataclasses import dataclass, field

from prereg_ledger.report.model import Report


@dataclass
class Event:
    """`kind` is freeze, block, result, edit or join. `flag` is a stamp, a timing, or empty."""

    kind: str
    label: str
    flag: str = ""


@dataclass
class Node:
    """A commit in a reduced graph. `parents` are positions in the same list, and come earlier."""

    commit: str
    time: int
    events: list[Event]
    parents: list[int]
    subject: str = ""


@dataclass
class Section:
    """A stretch of a record: the frozen text, or one block."""

    title: str
    timing: str
    commit: str
    text: str


@dataclass
class StudyEvidence:
    nodes: list[Node]
    left_out: int
    """Commits that matter but are not drawn."""
    sections: list[Section]
    frozen_path: str
    lines: int


@dataclass
class Evidence:
    report: Report
    name: str
    studies: dict[str, StudyEvidence] = field(default_factory=dict)
    commit_url: str | None = None
