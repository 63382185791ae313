"""What a reviewer is shown beyond the report: each study's texts, its edits, and the commits that matter to it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from prereg_ledger.core.stamp import Timing
from prereg_ledger.report.model import Report


@dataclass
class Event:
    kind: Literal["freeze", "block", "result", "version", "edit", "join"]
    label: str
    flag: str = ""
    """A result's stamp, a block's timing, or nothing."""


@dataclass
class Node:
    """A commit in a reduced graph. `parents` are positions in the same list, and come earlier."""

    commit: str
    events: list[Event]
    parents: list[int]


@dataclass
class PlanText:
    """A file of the plan as one commit holds it. `note` says why the text is empty, if it is."""

    path: str
    commit: str
    text: str
    note: str = ""
    is_text: bool = True
    """False where git holds bytes, as of a Word file, or only a Git LFS pointer."""


@dataclass
class RestatedKey:
    """A key of the protocol, in words, before and after a block that restates it."""

    key: str
    before: str
    after: str


@dataclass
class Edit:
    """What one commit did to the text of a plan. `note` says why no changed word can be shown, if so."""

    commit: str
    path: str
    before: str
    after: str
    timing: Timing
    note: str = ""
    is_snapshot: bool = False
    """It compares a snapshot with the file that goes on changing. `commit` last changed that. It is no fault."""
    restores: bool = False
    """It puts back the text that earlier edits changed."""


@dataclass
class StudyEvidence:
    nodes: list[Node]
    left_out: int
    """Commits that matter but are not drawn."""
    plan: PlanText
    """The frozen text. In an audit, the text that stood before the results."""
    other_files: list[PlanText]
    """What was frozen with the plan."""
    block_texts: list[str]
    """One for each of the record's blocks, in their order."""
    edits: list[Edit]
    restated: list[list[RestatedKey]]
    """One list for each of the record's blocks."""


class CommitDetails(NamedTuple):
    day: str
    """The author's date, in the author's time zone."""
    subject: str


@dataclass
class Evidence:
    report: Report
    name: str
    studies: dict[str, StudyEvidence] = field(default_factory=dict)
    commits: dict[str, CommitDetails] = field(default_factory=dict)
    clone_url: str | None = None
    commit_url: str | None = None
    """With a commit's id appended, its address on the web."""
    anonymous: bool = False

    def day(self, commit: str | None) -> str:
        return self.commits[commit].day if commit in self.commits else ""
