"""What a record's gates gave."""

from dataclasses import dataclass, field

from prereg_ledger.core.stamp import Stamp
from prereg_ledger.ledger.states import RecordState
from prereg_ledger.report.findings import Finding

Observed = str | bool | None | list[str | bool | None]
"""A computed value. Numbers are strings, so that they stay exact."""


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
class EarlierVerdict:
    """What the gates gave on the data of an earlier commit. `replaced` is false where they have only grown since."""

    commit: str
    verdicts: dict[str, str | None]
    replaced: bool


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
    commit: str | None = None
    """The last commit that changed the data which the gates read."""
    state: RecordState | None = None
    findings: list[Finding] = field(default_factory=list)
    earlier: list[EarlierVerdict] = field(default_factory=list)
    unknown: dict[str, str] = field(default_factory=dict)
    """Why each metric or observed value is unknown, also where another gate decided."""
    by_size: list[str] = field(default_factory=list)
    """The claims that the sizes of tables alone decided."""
    thresholds: list[str] = field(default_factory=list)
    """The numbers that stand in comparisons. A figure that is rounded must not cross one."""
    preview: bool = False
    """Whether the data were read from disk, so that nothing is proven of them."""
    notes: list[str] = field(default_factory=list)

    @property
    def decided(self) -> bool:
        return any(self.verdicts.values())

    @property
    def exit_code(self) -> int:
        """1 while the record has an undisclosed error, or else 0 for any verdict and 3 for none."""
        return 1 if any(finding.fails for finding in self.findings) else 0 if self.decided else 3
