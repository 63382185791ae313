"""Cuts the report of a trial commit down to what that commit brings."""

from dataclasses import replace

from prereg_ledger.judgement.assemble import conclude
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import Report
from prereg_ledger.rules import RULES
from prereg_ledger.rules.integrity import amend_instead
from prereg_ledger.text.visible import quoted

_UNPUSHED = "# If the freeze is your last commit and is not pushed, take it back:\n#   git reset --soft HEAD~"
_DELIBERATE = "# If you mean it, commit with --no-verify and then run `prereg disclose`."


def as_staged(report: Report, parent: str | None, strict: bool) -> Report:
    """The report of a trial commit, cut down to what that commit brings. Only new damage blocks it."""
    trial = report.head
    together = {(each.record, each.path) for each in report.results if each.relation == "same-commit"}
    latest = {record.id for record in report.records if record.freeze_commit == parent}
    findings = []
    for finding in report.findings:
        if finding.commit != trial or finding.disclosed:
            continue
        with_freeze = finding.rule == "retrospective-result" and (finding.record, finding.path) in together
        if with_freeze or RULES[finding.rule].blocks_commit:
            finding = replace(finding, fix=_way_out(finding, finding.record in latest))
        else:
            finding = replace(finding, severity="warning")
        findings.append(replace(finding, commit=None, standing=False))
    return conclude(replace(report, findings=findings, source="staged"), strict, needs_records=False)


def _way_out(finding: Finding, just_frozen: bool) -> str:
    path = quoted(finding.path or "")
    if finding.rule == "retrospective-result":
        return (
            f"prereg freeze RECORD --id {finding.record} --results-seen\n# The result exists, so it is retrospective."
        )
    if finding.rule in ("result-deleted", "result-overwritten"):
        return f"git restore --staged -- {path}\n{_DELIBERATE}"
    if finding.rule in ("ledger-invalid", "protocol-invalid", "timestamp-invalid"):
        advice = [line for line in finding.fix.split("\n") if line.startswith("#") and not finding.standing]
        return "\n".join(advice or ["# Run the prereg command again, so that the entry fits the staged text."])
    return "\n".join([amend_instead(finding.record or ""), *[_UNPUSHED] * just_frozen, _DELIBERATE])
