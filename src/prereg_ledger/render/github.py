"""Annotations and a step summary for GitHub Actions."""

from prereg_ledger.errors import place
from prereg_ledger.render import phrases
from prereg_ledger.render.facts import remarks
from prereg_ledger.render.markdown import standing, table
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import Report
from prereg_ledger.text.visible import counted, inert, shorten, visible

_PER_LEVEL = 10
_SUMMARY_BYTES = 1_000_000  # A larger summary is dropped whole.
_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY = {**_DATA, ":": "%3A", ",": "%2C"}


def as_annotations(report: Report) -> str:
    """A step shows ten annotations of each level; the summary has them all."""
    levels: dict[str, list[Finding]] = {"error": [], "warning": [], "notice": []}
    for finding in report.findings:
        levels["notice" if finding.disclosed else finding.severity].append(finding)
    lines = [_annotation(level, finding) for level, own in levels.items() for finding in own[:_PER_LEVEL]]
    if left_out := len(report.findings) - len(lines):
        lines.append(f"And {counted(left_out, 'more finding')}, in the step summary.")
    if report.exit_code == 3:
        lines.append(f"::error title=prereg::{phrases.conclusion(report)}")
    return "\n".join([*lines, phrases.totals(report), phrases.conclusion(report)]) + "\n"


def as_summary(report: Report) -> str:
    parts = ["## prereg", f"{phrases.totals(report)} {phrases.conclusion(report)}"]
    if report.findings:
        rows = (
            [
                f"{each.severity} {each.rule}",
                each.record or "",
                f"{place(each.path, each.line)} {phrases.short(each.commit)}",
                each.message,
                standing(each) if each.disclosed else each.fix.replace("\n", "; "),
            ]
            for each in report.findings
        )
        parts.append(table(["Finding", "Record", "Where", "What", "Fix"], rows))
    if report.records:
        rows = (
            [
                study.record.id,
                phrases.state(study.record, report.source),
                study.record.stamp or "",
                phrases.verdict_of(study.record),
                "; ".join(remarks(study)),
            ]
            for study in phrases.studies(report)
        )
        parts.append(table(["Record", "State", "Stamp", "Verdict", "Remarks"], rows))
    data = "\n\n".join(parts).encode()
    if len(data) > _SUMMARY_BYTES:
        data = data[: data.rindex(b"\n", 0, _SUMMARY_BYTES)] + b"\n\nThe rest is cut. `--format json` has all of it."
    return data.decode() + "\n"


def _annotation(level: str, finding: Finding) -> str:
    title = f"{finding.rule} in {finding.record}" if finding.record else finding.rule
    properties = {"file": finding.path, "line": finding.line, "title": title}
    listed = ",".join(f"{key}={_escape(str(value), _PROPERTY)}" for key, value in properties.items() if value)
    commit = f" Commit {phrases.short(finding.commit)}." if finding.commit else ""
    advice = standing(finding) if finding.disclosed else shorten(finding.diff, 2000) + finding.fix
    return f"::{level} {listed}::" + _escape(f"{finding.message}{commit}\n{advice}", _DATA)


def _escape(text: str, table: dict[str, str]) -> str:
    return inert(visible(text)).translate(str.maketrans(table))
