"""Gathers what a page shows beyond the report."""

from typing import TYPE_CHECKING

from prereg_ledger.git import details
from prereg_ledger.git.repo import Repo
from prereg_ledger.report.evidence import Evidence
from prereg_ledger.report.model import Report

if TYPE_CHECKING:
    from prereg_ledger.judgement.model import Judgement


def gather_evidence(repo: Repo, judgement: "Judgement", report: Report, exhibits: bool) -> Evidence:
    evidence = Evidence(report, repo.name)
    if not exhibits:
        return evidence
    from prereg_ledger.commands.shared.exhibits import exhibit

    findings = report.findings_by_record()
    evidence.studies = {
        each.id: exhibit(judgement, judgement.studies[each.id], findings[each.id]) for each in report.records
    }
    nodes = [node for study in evidence.studies.values() for node in study.nodes]
    subjects = details.subjects(repo, {node.commit for node in nodes})
    for node in nodes:
        node.subject = subjects.get(node.commit, "")
    evidence.name, evidence.commit_url = details.on_forge(repo) or (evidence.name, None)
    return evidence
