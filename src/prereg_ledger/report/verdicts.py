"""What a record's gates gave."""

from dataclasses import dataclass, field

from prereg_ledger.core.stamp import Stamp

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
