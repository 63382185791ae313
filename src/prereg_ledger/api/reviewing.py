"""The report with its exhibits, for a page or a graph."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from prereg_ledger.api.auditing import Pairs, audit_report, survey_history
from prereg_ledger.api.checking import inspect
from prereg_ledger.api.session import find_study
from prereg_ledger.evidence import Evidence
from prereg_ledger.git import details
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.git.scan import Scan
from prereg_ledger.report import Report

if TYPE_CHECKING:
    from prereg_ledger.checks.judgement import Judgement


def status(
    id: str | None = None,
    repo: Directory = ".",
    *,
    rev: str | None = None,
    tsa_roots: Directory | None = None,
    exhibits: bool = False,
) -> Evidence:
    """The report of all records, or of one. With `exhibits`, also their text and their commit graphs."""
    opened = Repo(repo)
    judgement = inspect(opened, rev, tsa_roots=tsa_roots)
    from prereg_ledger.checks.assemble import assemble, conclude

    report = assemble(judgement)
    if id is not None:
        name = find_study(judgement, id).id
        findings = [each for each in report.findings if each.record == name or each.rule == "history-incomplete"]
        records = [record for record in report.records if record.id == name]
        report = conclude(
            replace(report, records=records, results=report.results_by_record()[name], findings=findings), False
        )
    return _evidence(opened, judgement, report, exhibits)


def audit_evidence(
    repo: Directory, pairs: Pairs, records: Sequence[str], rev: str | None, strict: bool, exhibits: bool
) -> Evidence:
    opened = Repo(repo)
    history = Scan(opened, opened.require_commit(rev) if rev else opened.commit("HEAD")).history()
    judgement, survey = survey_history(opened, history, pairs, records)
    return _evidence(opened, judgement, audit_report(judgement, survey, strict), exhibits)


def _evidence(repo: Repo, judgement: "Judgement", report: Report, exhibits: bool) -> Evidence:
    evidence = Evidence(report, os.path.basename(repo.root).removesuffix(".git"))
    if not exhibits:
        return evidence
    from prereg_ledger.checks.exhibits import exhibit

    faults = defaultdict(list)
    for fault in judgement.faults:
        faults[fault.record].append(fault)
    evidence.studies = {
        each.id: exhibit(judgement, judgement.studies[each.id], faults[each.id]) for each in report.records
    }
    nodes = [node for study in evidence.studies.values() for node in study.nodes]
    subjects = details.subjects(repo, {node.commit for node in nodes})
    for node in nodes:
        node.subject = subjects.get(node.commit, "")
    evidence.name, evidence.commit_url = details.on_forge(repo) or (evidence.name, None)
    return evidence


def audit(
    repo: Directory = ".",
    *,
    pairs: Pairs = (),
    records: Sequence[str] = (),
    rev: str | None = None,
    strict: bool = False,
) -> Report:
    """Find records and results, or take them as given, and stamp them. Nothing is written."""
    return audit_evidence(repo, pairs, records, rev, strict, exhibits=False).report
