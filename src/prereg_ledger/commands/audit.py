"""Surveys and judges a history that has no ledger, for `audit` and `adopt`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from prereg_ledger.commands.shared.evidence import gather_evidence
from prereg_ledger.commands.shared.session import inputs
from prereg_ledger.core.history import History
from prereg_ledger.errors import PreregError, did_you_mean
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.git.scan import Scan
from prereg_ledger.report.evidence import Evidence
from prereg_ledger.report.model import Report
from prereg_ledger.text import globs

if TYPE_CHECKING:
    from prereg_ledger.audits.survey import Survey
    from prereg_ledger.judgement.model import Judgement

Pairs = Sequence[tuple[str, str]]


def survey_history(repo: Repo, history: History, pairs: Pairs, records: Sequence[str]) -> tuple["Judgement", "Survey"]:
    from prereg_ledger.audits.auditing import judge_survey
    from prereg_ledger.audits.survey import Find, Survey
    from prereg_ledger.core.moves import Moves

    survey = Survey(Moves(history))

    def latest(typed: str) -> list[str]:
        return survey.shelf.latest(_matching(repo, history, typed))

    if history.paths and (records or not pairs):
        survey.discover([path for glob in records for path in latest(glob)] if records else None)
    for record, result in pairs if history.paths else ():
        for path in latest(record):
            results = [each for each in _matching(repo, history, result) if each != path]
            survey.finds.setdefault(path, Find()).results.update(dict.fromkeys(results, "named-by-you"))
    survey.attach_amendments()
    return judge_survey(survey, inputs(), with_unpaired=not (pairs or records)), survey


def audit_report(judgement: "Judgement", survey: "Survey", strict: bool = False) -> Report:
    from prereg_ledger.judgement.assemble import assemble

    report = assemble(judgement, strict)
    report.source, report.suggestions = "audit", survey.suggestions
    for record in report.records:
        record.next_step = ""
    for result in report.results:
        if result.record:
            named = survey.finds[result.record].results
            names = [name for name in (result.path, *result.former_paths, *named) if name in named]
            result.paired_by = "own-outcome" if result.path == result.record else named[names[0]]
    return report


def _matching(repo: Repo, history: History, typed: str) -> list[str]:
    """The paths, at any time in history, that a path or glob means: from here, or else from the root."""
    from prereg_ledger.core.claims import candidates

    for folder in (repo.prefix, ""):
        try:
            if found := candidates([globs.normalise(typed, folder)], history.paths):
                return found
        except ValueError as error:
            raise PreregError(str(error), "Give a path or a glob inside the repository.") from None
    raise PreregError(f"no commit holds a file that matches `{typed}`", did_you_mean(typed, history.paths[:5000]))


def audit_evidence(
    repo: Directory,
    pairs: Pairs,
    records: Sequence[str],
    rev: str | None,
    strict: bool,
    detailed: bool,
    anonymous: bool = False,
) -> Evidence:
    opened = Repo(repo)
    history = Scan(opened, opened.require_commit(rev) if rev else opened.commit("HEAD")).history()
    judgement, survey = survey_history(opened, history, pairs, records)
    return gather_evidence(opened, judgement, audit_report(judgement, survey, strict), detailed, anonymous)


def audit(
    repo: Directory = ".",
    *,
    pairs: Pairs = (),
    records: Sequence[str] = (),
    rev: str | None = None,
    strict: bool = False,
) -> Report:
    """Find records and results, or take them as given, and stamp them. Nothing is written."""
    return audit_evidence(repo, pairs, records, rev, strict, detailed=False).report
