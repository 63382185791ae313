"""What the checks pass to each other. Commits are their numbers in the graph."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol as Interface
from typing import TypeVar

from prereg_ledger.core.moves import Trail
from prereg_ledger.core.stamp import Relation, Stamp
from prereg_ledger.errors import PreregError
from prereg_ledger.ledger.blocks import Block
from prereg_ledger.ledger.entries import Entry, Freeze
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.ledger.states import RecordState
from prereg_ledger.report.audits import Drift
from prereg_ledger.report.model import TimestampReport
from prereg_ledger.report.verdicts import Verdict

_E = TypeVar("_E", bound=Entry)
FINDING_ID = "\0"
"""Stands in a fix for the finding's id, which is known only once all faults are."""
DISCLOSE = f'prereg disclose {FINDING_ID} --reason "why this happened"'


@dataclass(eq=False)
class Fault:
    """A finding before it has an id. `key` is the content that the id is made from."""

    rule: str
    record: str | None
    path: str | None
    commit: int | None
    message: str
    key: str
    fix: str = DISCLOSE
    line: int | None = None
    diff: str = ""
    standing: bool = False
    """The damage is still there at the head."""
    reason: str | None = None
    """Why it is disclosed, once it is."""
    uncommitted: bool = False
    id: str = ""


def unreadable(rule: str, record: str | None, commit: int | None, error: PreregError, key: str) -> Fault:
    """The fault for a file that could not be read."""
    fix = f"# {error.fix}\n{DISCLOSE}" if error.fix else DISCLOSE
    return Fault(rule, record, error.path, commit, error.message, key, fix, error.line)


@dataclass
class Filed:
    """An entry, with the commits that brought it: cherry-picks make several."""

    path: str
    entry: Entry
    blob: str
    commits: list[int]
    cause: Fault | None = None
    """The fault for which it is edited or missing at the head."""


@dataclass(eq=False)
class SealedBlock:
    block: Block
    key: str
    path: str
    commits: list[int]
    frozen: bool = False
    overrides: Protocol | None = None
    signatures: dict[str, list[int]] = field(default_factory=dict)
    """For each co-signer whose signature is needed, the commits that brought a valid one."""


@dataclass(eq=False, slots=True)
class Result:
    path: str
    trail: Trail
    blob: str
    """What the path holds at the head."""
    losses: list[int]
    inline: bool = False
    """The result is the outcome blocks of the record itself."""
    relation: Relation = "unknown"
    stamp: Stamp = "unproven"
    deciding: int = 0
    governing: tuple[SealedBlock, ...] = ()
    protocol: Protocol | None = None
    audited: bool = False
    """Judged against the record's first commit, and by drift, as it predates any entry."""
    drift: Drift | None = None
    diff: str = ""
    paired_by: str | None = None


@dataclass(eq=False)
class Study:
    """A record, and all that is known of it."""

    id: str
    entry: Freeze
    freezes: list[int]
    path: str
    """Where the record is at the head."""
    filed: list[Filed] = field(default_factory=list)
    rivals: list[Freeze] = field(default_factory=list)
    blocks: list[SealedBlock] = field(default_factory=list)
    protocol: Protocol | None = None
    globs: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    first_commits: list[int] = field(default_factory=list)
    """For an audited or adopted record, the commits that introduced its text."""
    missing: str | None = None
    """Why the study cannot be judged in this clone."""
    deleted: bool = False
    state: RecordState = "frozen"
    verdict: Verdict | None = None
    timestamps: list[TimestampReport] = field(default_factory=list)

    def entries(self, kind: type[_E]) -> list[tuple[_E, Filed]]:
        return [(filed.entry, filed) for filed in self.filed if isinstance(filed.entry, kind)]

    def baseline(self, result: Result) -> list[int]:
        """The commits that count as the freeze for this result."""
        return self.first_commits if result.audited else self.freezes


class TokenChecker(Interface):
    def __call__(self, token: str, digest: str, nonce: int) -> tuple[bool, str | None]:
        """Whether the signature was checked, and the time. Raises ValueError for a bad token."""


@dataclass
class World:
    """What the checks need from outside the history."""

    today: datetime.date
    signature_is_valid: Callable[[bytes, str, str], bool]
    check_token: TokenChecker
