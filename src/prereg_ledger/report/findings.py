"""A broken rule, as a report gives it."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning"]
DECLARED = "Declared at the freeze."
"""The reason of a finding that `--results-seen` disclosed. These are not the authors' words."""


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
