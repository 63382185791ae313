"""The report: the one answer that every command and format is made from."""

from dataclasses import dataclass, field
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
Timing = Literal["frozen", "before-results", "after-results", "unknown"]
Drift = Literal["none", "appended", "status-only", "inserted", "rewritten"]
RecordState = Literal["frozen", "held", "withdrawn", "superseded"]
Severity = Literal["error", "warning"]
Observed = str | bool | None | list[str | bool | None]
"""A computed value. Numbers are strings, so that they stay exact."""

STAMPS: tuple[Stamp, ...] = ("prospective", "altered", "unproven", "retrospective")
"""From best to worst."""


@dataclass
class Finding:
    """A broken rule. `commit` is null for one that lies in no commit. `fix` is commands and `#` remarks."""

    id: str
    rule: str
    severity: Severity
    record: str | None
    path: str | None
    line: int | None
    commit: str | None
    message: str
    fix: str
    disclosed: bool = False
    reason: str | None = None
    standing: bool = False
    diff: str = ""

    @property
    def fails(self) -> bool:
        return self.severity == "error" and not self.disclosed


@dataclass
class ResultReport:
    """One result of one record. The stamp comes from how the commit `introduced` stands to the commit `freeze`."""

    path: str
    record: str | None
    stamp: Stamp
    relation: Relation
    introduced: str | None
    deleted: bool = False
    former_paths: list[str] = field(default_factory=list)
    blobs: list[str] = field(default_factory=list)
    drift: Drift | None = None
    diff: str = ""
    paired_by: str | None = None
    freeze: str | None = None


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


@dataclass
class TimestampReport:
    """`unchecked` means that the verifier named no roots, so the time is only the token's own claim."""

    status: Literal["valid", "unchecked", "invalid"]
    time: str | None
    authority: str
    digest: str


@dataclass
class RunReport:
    started: str
    command: list[str]
    exit_code: int | None
    commit: str


@dataclass
class GateReport:
    """`outcome` is null where it is unknown."""

    id: str
    verdict: str
    when: str | None
    claims: list[str]
    outcome: bool | None
    observed: dict[str, Observed]


@dataclass
class Verdict:
    """What the gates say of the committed data. `stamp` is the worst among the files read."""

    record: str
    verdicts: dict[str, str | None]
    metrics: dict[str, Observed] = field(default_factory=dict)
    gates: list[GateReport] = field(default_factory=list)
    stamp: Stamp | None = None
    cause: str | None = None
    post_hoc: dict[str, str | None] | None = None

    @property
    def decided(self) -> bool:
        return any(self.verdicts.values())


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


@dataclass
class DisclosureReport:
    findings: list[str]
    reason: str
    commit: str


@dataclass
class Suggestion:
    """A pair that an audit only suspects. It is never stamped."""

    record: str
    result: str
    hint: str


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


def worst(stamps: list[Stamp]) -> Stamp | None:
    return max(set(stamps), key=STAMPS.index, default=None)
