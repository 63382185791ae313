"""The parts of a report that only an audit fills in."""

from dataclasses import dataclass, field
from typing import Literal

Drift = Literal["none", "appended", "status-only", "outcome-only", "inserted", "rewritten"]
FoundBy = Literal["name", "text", "plan-name", "folder", "result", "named-by-you"]
PairedBy = Literal[
    "same-stem",
    "same-id",
    "citation",
    "same-title",
    "mention",
    "sibling",
    "named-path",
    "shared-name",
    "section",
    "nearest",
    "own-outcome",
    "named-by-you",
]
FOUND_BY: dict[FoundBy, str] = {
    "name": "its name calls it a pre-registration",
    "text": "its title or opening calls it a pre-registration",
    "plan-name": "it is named as a plan or protocol, and reads like one",
    "folder": "it lies in a folder of pre-registrations",
    "result": "a result cites it as its plan, or is named after it",
    "named-by-you": "you named it",
}
PAIRED_BY: dict[PairedBy, str] = {
    "same-stem": "the result is named after the plan",
    "same-id": "the result's name has the plan's number",
    "citation": "the result calls it its plan",
    "same-title": "the result has the plan's title",
    "mention": "the result names this plan alone in its opening",
    "sibling": "the result is named like another of the study",
    "named-path": "the plan says that results go there",
    "shared-name": "the result's path has the name of the study",
    "section": "the manuscript has a part on this study",
    "nearest": "no other plan is as near",
    "own-outcome": "the plan holds its own outcome",
    "named-by-you": "you named the pair",
}
"""Why a file is taken for a plan's result, from the strongest sign to the weakest."""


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
    """The facts below, as sentences for a reviewer."""
    found_by: FoundBy = "name"
    """Why the file is taken for a plan."""
    plan_commit: str | None = None
    """The commit of the registered version, or else of the version that stood before the earliest result."""
    registered_by: str | None = None
    """The tag or revision that marks the registered version."""
    rewrites: list[str] = field(default_factory=list)
    """The commits up to `plan_commit` that changed the plan's text other than by appending."""
    registry: str | None = None
    """The registry entry that is cited for the plan. It is not checked."""
    bulk_import: bool = False
    inputs: list[str] = field(default_factory=list)
    """Files that look like results and are no younger than the plan, but are taken for pilots or its input."""
    guesses: list[str] = field(default_factory=list)
    """Files that may be its results and have no stamp, the oldest first. `suggestions` gives the reason."""
