"""What a rule is, and the one list of them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from prereg_ledger.core.model import Study
from prereg_ledger.judgement.model import Breach, Judgement
from prereg_ledger.report.findings import Severity

Check = Callable[[Judgement], Iterable[Breach]]
DISCLOSE_IT = "History cannot be mended: run `prereg disclose FINDING --reason TEXT`."


class Rule(NamedTuple):
    severity: Severity
    meaning: str
    why: str
    remedy: str
    blocks_commit: bool
    """Whether the commit hook stops a commit that would newly break it."""
    check: Check


RULES: dict[str, Rule] = {}


def rule(
    name: str, severity: Severity, *, meaning: str, why: str, remedy: str = DISCLOSE_IT, blocks_commit: bool = False
) -> Callable[[Check], Check]:
    """Define a rule, with the decorated function as its check."""

    def define(check: Check) -> Check:
        RULES[name] = Rule(severity, meaning, why, remedy, blocks_commit, check)
        return check

    return define


def each_study(check: Callable[[Judgement, Study], Iterable[Breach]]) -> Check:
    """Run a check on every study that can be judged. What predates an adoption needs no disclosure."""

    def check_all(judgement: Judgement) -> Iterator[Breach]:
        for study in judgement.judged:
            for breach in check(judgement, study):
                commit = breach.commit
                early = (
                    study.entry.adopted and commit is not None and judgement.graph.precedes(commit, study.freezes[0])
                )
                yield breach._replace(reason="It predates the record's adoption.") if early else breach

    return check_all


def apply_rules(judgement: Judgement, damage_only: bool = False) -> Judgement:
    """A command that only writes needs to know of damage, which is what blocks a commit, and of gaps in the clone."""
    for name, each in RULES.items():
        if each.blocks_commit or name == "history-incomplete" or not damage_only:
            judgement.add(name, each.severity, each.check(judgement))
    return judgement
