"""Gathers what a reviewer is shown beyond the report."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from prereg_ledger.git import details
from prereg_ledger.git.repo import Repo
from prereg_ledger.report.evidence import Evidence
from prereg_ledger.report.model import Report
from prereg_ledger.text.canonical import canonical

if TYPE_CHECKING:
    from prereg_ledger.judgement.model import Judgement


def gather_evidence(
    repo: Repo, judgement: "Judgement", report: Report, detailed: bool, anonymous: bool = False
) -> Evidence:
    """Without `detailed`, it holds only the report and the repository's name."""
    evidence = Evidence(report, repo.name)
    if not (detailed or anonymous):
        return evidence
    from prereg_ledger.commands.shared.study_evidence import study_evidence
    from prereg_ledger.git.caches import read_cached

    results, findings = report.results_by_record(), report.findings_by_record()
    for record in report.records:
        study = judgement.studies[record.id]
        evidence.studies[record.id] = study_evidence(
            judgement.moves, partial(read_cached, repo), study, record, results[record.id], findings[record.id]
        )
    evidence.commits = details.describe(repo, _dated_commits(evidence))
    remotes = details.remotes(repo)
    if anonymous:
        from prereg_ledger.commands.shared.anonymous import anonymised

        projects = [remote.project for remote in remotes]
        people, sources = details.people(repo, report.head), _sources(judgement, evidence)
        return anonymised(evidence, people, projects, judgement.graph.ids, sources)
    if remotes:
        evidence.name, evidence.clone_url, evidence.commit_url = remotes[0]
    return evidence


def _sources(judgement: "Judgement", evidence: Evidence) -> Iterator[str]:
    """The source of each plan that is shown as extracted text, such as one in LaTeX."""
    from prereg_ledger.records.formats import format_of

    history = judgement.history
    for study in evidence.studies.values():
        for file in (study.plan, *study.other_files):
            if file.text and file.is_text and format_of(file.path).convert:
                yield canonical(history.read(history.blob(file.path, history.graph.number[file.commit])) or b"")


def _dated_commits(evidence: Evidence) -> set[str]:
    report = evidence.report
    commits = [report.head, *(finding.commit for finding in report.findings)]
    for record in report.records:
        study = evidence.studies[record.id]
        commits += [record.freeze_commit, *(block.commit for block in record.blocks)]
        commits += [link.commit for link in record.links]
        commits += [node.commit for node in study.nodes] + [edit.commit for edit in study.edits]
    return {commit for commit in commits if commit}
