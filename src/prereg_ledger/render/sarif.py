"""Findings as SARIF 2.1.0, for code scanning."""

from urllib.parse import quote

from prereg_ledger import __version__
from prereg_ledger.ledger import layout
from prereg_ledger.render.jsontext import as_json
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import Report
from prereg_ledger.rules import RULES
from prereg_ledger.text.visible import visible


def as_sarif(report: Report) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.meaning},
            "fullDescription": {"text": f"{rule.meaning} {rule.why}"},
            "help": {"text": rule.remedy},
            "defaultConfiguration": {"level": rule.severity},
        }
        for name, rule in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "prereg-ledger", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "exitCode": report.exit_code}],
        "results": [_result(finding) for finding in report.findings if not finding.disclosed],
        # Code scanning ignores `suppressions`, and opens an alert for every result.
        "properties": {"disclosed": [_result(finding) for finding in report.findings if finding.disclosed]},
    }
    return as_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _result(finding: Finding) -> dict[str, object]:
    # Code scanning drops a result without a location.
    artifact = {"uri": quote(finding.path or layout.LEDGER), "uriBaseId": "%SRCROOT%"}
    result: dict[str, object] = {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": _literal(f"{finding.message}\n{finding.fix}")},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": finding.line or 1}}}],
        "partialFingerprints": {"primaryLocationLineHash": finding.id, "preregFinding/v1": finding.id},
        "properties": {"record": finding.record, "commit": finding.commit},
    }
    if finding.disclosed:
        result["suppressions"] = [
            {"kind": "external", "status": "accepted", "justification": visible(finding.reason or "")}
        ]
    return result


def _literal(text: str) -> str:
    """In a message, brackets make a link and braces a placeholder."""
    return visible(text).translate(str.maketrans({"[": r"\[", "]": r"\]", "\\": r"\\", "{": "{{", "}": "}}"}))
