"""Findings in a terminal: the place, the commit, why it matters, and the command that mends it."""

import posixpath
from collections import defaultdict

from prereg_ledger.errors import place
from prereg_ledger.render.phrases import short, standing
from prereg_ledger.render.screen import Screen, styled
from prereg_ledger.report.findings import Finding
from prereg_ledger.rules import RULES
from prereg_ledger.text import globs
from prereg_ledger.text.visible import quoted

_UNFOLDED = 3
_DIFF_LINES = 24


def print_findings(screen: Screen, findings: list[Finding]) -> None:
    """Many findings of one rule and record fold into the first."""
    groups: dict[tuple[str, str | None, str | None, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.rule, finding.record, finding.reason, finding.severity].append(finding)
    for group in groups.values():
        folded = len(group) > (1 if group[0].disclosed else _UNFOLDED)
        for finding in group[:1] if folded else group:
            _print_finding(screen, finding)
        if folded:
            _print_rest(screen, group)
    screen.gap()


def _print_finding(screen: Screen, finding: Finding) -> None:
    screen.gap()
    label = styled(standing(finding))
    owner = f" in {finding.record}" if finding.record not in (None, finding.path) else ""
    screen.line(label, " ", (finding.rule, "bold"), owner, (f"  [{finding.id}]", "dim"))
    if finding.path:
        commit = f"commit {short(finding.commit)}" if finding.commit else ""
        screen.text(", ".join(filter(None, [place(finding.path, finding.line), commit])), 2)
    if finding.disclosed:
        screen.text(finding.message, 2)
        screen.text(finding.reason or "", 2, lead="Reason: ")
        return
    screen.text(f"{finding.message} {RULES[finding.rule].why}", 2)
    screen.diff(finding.diff, "  | ", _DIFF_LINES)
    screen.advice(finding.fix, 2, "Fix: ")


def _print_rest(screen: Screen, group: list[Finding]) -> None:
    first, paths = group[0], [finding.path or "" for finding in group]
    folder = posixpath.commonpath(paths)
    where = f" under {folder}" if folder and len(set(paths)) > 1 else ""
    screen.text(f"And {len(group) - 1:,} more like it{where}; --format json lists them.", 2, "bold")
    if folder and not first.disclosed and f"prereg disclose {first.id}" in first.fix and "--trusted" not in first.fix:
        target = quoted(f"/{globs.escape(folder)}{'/**' if where else ''}")
        screen.advice(f'prereg disclose {target} --rule {first.rule} --reason "why this happened"', 2, "All: ")
