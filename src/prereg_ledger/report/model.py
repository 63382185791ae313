"""The report: the one answer that every command and format is made from."""

from dataclasses import dataclass, field
from typing import Literal

from prereg_ledger.core.stamp import Relation, Source, Stamp, Timing
from prereg_ledger.ledger.states import RecordState
from prereg_ledger.report.audits import Drift, StudyAudit, Suggestion
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.verdicts import Verdict


@dataclass
class ResultReport:
    """One result of one record. The stamp comes from how the commit `introduced` stands to the commit `freeze`."""

    path: str
    record: str | None
    stamp: Stamp | None
    """Null for a file that no record claims, in an audit."""
    relation: Relation
    introduced: str | None
    deleted: bool = False
    former_paths: list[str] = field(default_factory=list)
    blobs: list[str] = field(default_factory=list)
    drift: Drift | None = None
    diff: str = ""
    paired_by: str | None = None
    freeze: str | None = None
    versions: int = 1
    """How many different contents the result has had."""
    latest: str | None = None
    """The commit that brought the last of them, which is the one that gates read."""
    in_git: bool = True
    """False for a result that is known by its hash alone."""
    sighted_by: Source = "commit"
    """Where the result's earliest sighting lies."""


@dataclass
class BlockReport:
    """A block, with the results that it governs and those that it came too late for."""

    kind: str
    date: str | None
    commit: str | None
    timing: Timing
    path: str = ""
    line: int = 1
    digest: str = ""
    governs: list[str] = field(default_factory=list)
    late_for: list[str] = field(default_factory=list)
    cosigned_by: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
    """The protocol keys that the block restates."""


@dataclass
class TimestampReport:
    """`unchecked` means that the verifier named no roots, so the time is only the token's own claim."""

    status: Literal["valid", "unchecked", "invalid"]
    time: str | None
    authority: str
    digest: str
    leaves_out: list[str] = field(default_factory=list)
    """Files of the record that were sealed before it, and that it does not cover."""


@dataclass
class RunReport:
    started: str
    command: list[str]
    exit_code: int | None
    commit: str
    ended: str | None = None
    wrote: list[str] = field(default_factory=list)


@dataclass
class LinkReport:
    """Globs that were claimed or released after the freeze. It is late if one of their results was sighted by then."""

    globs: list[str]
    drop: bool
    reason: str | None
    commit: str
    late: bool


@dataclass
class RecordReport:
    """One record. Its stamp is the worst among its results, and null while it has none."""

    id: str
    path: str
    state: RecordState
    stamp: Stamp | None
    digest: str
    freeze_commit: str | None
    adopted: bool = False
    blocks: list[BlockReport] = field(default_factory=list)
    title: str | None = None
    deleted: bool = False
    globs: list[str] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    verdict: Verdict | None = None
    timestamps: list[TimestampReport] = field(default_factory=list)
    runs: list[RunReport] = field(default_factory=list)
    next_step: str = ""
    links: list[LinkReport] = field(default_factory=list)
    data_at_freeze: list[str] = field(default_factory=list)
    """Data files that the plan names or pins, and that existed when it was frozen. That is no fault."""
    not_entered: list[str] = field(default_factory=list)
    """Claimed files in this working copy that git ignores, and that no entry lists."""
    files: list[str] = field(default_factory=list)
    """Other files that were frozen with the plan, such as its renderings and what it includes."""
    snapshot_of: str | None = None
    """The file that goes on changing, if the record is a frozen copy of it."""
    registrations: list[str] = field(default_factory=list)
    """Addresses at a registry. They are the author's statement, and are not checked."""
    superseded_by: list[str] = field(default_factory=list)
    audit: StudyAudit | None = None


@dataclass
class DisclosureReport:
    findings: list[str]
    reason: str
    commit: str


@dataclass
class Report:
    """The answer of `verify`, `status` and `audit`."""

    schema: int
    head: str | None
    ok: bool
    records: list[RecordReport]
    results: list[ResultReport]
    findings: list[Finding]
    exit_code: int = 0
    source: Literal["ledger", "audit", "staged"] = "ledger"
    disclosures: list[DisclosureReport] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)
    unclaimed: dict[str, int] = field(default_factory=dict)
    """In an audit, for each folder, how many results no record claims."""

    def results_by_record(self) -> dict[str | None, list[ResultReport]]:
        grouped: dict[str | None, list[ResultReport]] = {None: [], **{record.id: [] for record in self.records}}
        for result in self.results:
            grouped.setdefault(result.record, []).append(result)
        return grouped

    def findings_by_record(self) -> dict[str | None, list[Finding]]:
        grouped: dict[str | None, list[Finding]] = {None: [], **{record.id: [] for record in self.records}}
        for finding in self.findings:
            grouped[finding.record if finding.record in grouped else None].append(finding)
        return grouped
