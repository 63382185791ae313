"""`status`: the report, for a reader."""

from dataclasses import replace

from prereg_ledger.commands.shared.evidence import gather_evidence
from prereg_ledger.commands.shared.misplaced import require_ledger_at_root
from prereg_ledger.commands.shared.session import find_study
from prereg_ledger.commands.verify import inspect
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.report.evidence import Evidence


def status(
    id: str | None = None,
    repo: Directory = ".",
    *,
    rev: str | None = None,
    tsa_roots: Directory | None = None,
    detailed: bool = False,
    anonymous: bool = False,
) -> Evidence:
    """The report of all records, or of one. `detailed` adds their texts and commits; `anonymous` hides the authors."""
    opened = Repo(repo)
    judgement = inspect(opened, rev, tsa_roots=tsa_roots)
    require_ledger_at_root(judgement, None if rev else opened)
    from prereg_ledger.judgement.assemble import assemble, conclude

    report = assemble(judgement)
    if id is not None:
        name = find_study(judgement, id).id
        findings = [each for each in report.findings if each.record == name or each.rule == "history-incomplete"]
        records = [record for record in report.records if record.id == name]
        report = conclude(
            replace(report, records=records, results=report.results_by_record()[name], findings=findings), False
        )
    return gather_evidence(opened, judgement, report, detailed, anonymous)
