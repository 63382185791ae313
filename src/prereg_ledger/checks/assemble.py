"""Turns a judgement into the report."""

from prereg_ledger.checks import blocks
from prereg_ledger.checks.judgement import Judgement
from prereg_ledger.checks.model import Fault, Result, SealedBlock, Study
from prereg_ledger.core.graph import Graph
from prereg_ledger.core.stamp import worst
from prereg_ledger.ledger.entries import Link, Run
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import BlockReport, DisclosureReport, RecordReport, Report, ResultReport, RunReport
from prereg_ledger.rules import RULES

SCHEMA = 1


def assemble(judgement: Judgement, strict: bool = False) -> Report:
    ids = judgement.graph.ids
    studies = list(judgement.studies.values())
    findings = sorted(
        (_finding(fault, ids) for fault in judgement.faults), key=lambda each: (each.disclosed, not each.fails)
    )
    results = [_result(result, study, judgement.graph) for study in studies for result in study.results]
    results += [_result(result, None, judgement.graph) for result in judgement.strays]
    report = Report(
        SCHEMA, ids[-1] if ids else None, False, [_record(study, ids) for study in studies], results, findings
    )
    report.disclosures = [
        DisclosureReport(list(entry.findings), entry.reason, ids[filed.commits[0]])
        for entry, filed in judgement.disclosures
    ]
    by_record = report.findings_by_record()
    for record, study in zip(report.records, studies, strict=True):
        record.next_step = _next_step(study, by_record[record.id], by_record[None])
    return conclude(report, strict)


def conclude(report: Report, strict: bool, needs_records: bool = True) -> Report:
    """Set the exit code from the findings."""
    incomplete = [finding for finding in report.findings if finding.rule == "history-incomplete"]
    open_findings = [each for each in report.findings if not each.disclosed and each.rule != "history-incomplete"]
    if any(finding.fails or strict for finding in open_findings):
        report.exit_code = 1
    else:
        report.exit_code = 3 if needs_records and (incomplete or not report.records) else 0
    report.ok = report.exit_code == 0
    return report


def _finding(fault: Fault, ids: list[str]) -> Finding:
    return Finding(
        id=fault.id,
        rule=fault.rule,
        severity=RULES[fault.rule].severity,
        record=fault.record,
        path=fault.path,
        line=fault.line,
        commit=None if fault.commit is None else ids[fault.commit],
        message=fault.message,
        fix=fault.fix,
        disclosed=fault.reason is not None,
        reason=fault.reason,
        standing=fault.standing,
        diff=fault.diff,
    )


def _result(result: Result, study: Study | None, graph: Graph) -> ResultReport:
    ids, copies = graph.ids, study.baseline(result) if study else []
    if len(copies) > 1:
        copies = [copy for copy in copies if graph.reaches(copy, result.deciding)] or copies
    return ResultReport(
        result.path,
        study.id if study else None,
        result.stamp,
        result.relation,
        ids[result.deciding],
        not result.blob,
        result.trail.paths[1:],
        [version.new for version in result.trail.versions],
        result.drift,
        result.diff,
        result.paired_by,
        ids[copies[0]] if copies else None,
    )


def _block(study: Study, sealed: SealedBlock, ids: list[str]) -> BlockReport:
    block, timing = sealed.block, blocks.timing(study, sealed)
    report = BlockReport(block.kind, block.date, ids[sealed.commits[0]], timing, sealed.path, block.line, sealed.key)
    for result in () if study.missing else study.results:
        (report.governs if sealed in result.governing else report.late_for).append(result.path)
    report.cosigned_by = [name for name, commits in sealed.signatures.items() if commits]
    return report


def _record(study: Study, ids: list[str]) -> RecordReport:
    runs = sorted((run for run, _ in study.entries(Run)), key=lambda run: run.started)
    return RecordReport(
        id=study.id,
        path=study.path,
        state=study.state,
        stamp=worst([result.stamp for result in study.results]),
        digest=study.entry.digest,
        freeze_commit=ids[study.freezes[0]],
        adopted=study.entry.adopted,
        blocks=[_block(study, sealed, ids) for sealed in study.blocks],
        title=study.entry.title,
        deleted=study.deleted,
        globs=study.globs,
        seen=[seen.file for seen in study.entry.seen],
        dropped={glob: link.reason or "" for link, _ in study.entries(Link) for glob in link.drop},
        verdict=study.verdict,
        timestamps=study.timestamps,
        runs=[RunReport(run.started, list(run.command), run.exit_code, run.commit) for run in runs],
    )


def _next_step(study: Study, own: list[Finding], general: list[Finding]) -> str:
    pressing = [finding for finding in own if finding.fails or (finding.rule == "overdue" and not finding.disclosed)]
    pressing += [finding for finding in general if study.missing and finding.rule == "history-incomplete"]
    if pressing:
        lines = pressing[0].fix.split("\n")
        return next((line for line in lines if not line.startswith("#")), lines[0])
    if study.state == "held":
        return f'prereg amend {study.id} --kind admission -m "why it may now run"'
    if study.state == "frozen" and not study.results:
        return f"prereg run {study.id} -- COMMAND"
    if study.state == "frozen" and study.verdict and not study.verdict.decided:
        return f"prereg verdict {study.id}"
    return ""
