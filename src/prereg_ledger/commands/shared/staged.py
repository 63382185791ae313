"""Judges what is staged, as a trial commit. Only new damage blocks it."""

import posixpath
from dataclasses import replace

from prereg_ledger.commands.shared.session import examine
from prereg_ledger.commit_hook import is_run_by_hand
from prereg_ledger.core import claims
from prereg_ledger.git.cut import Cut, write_cut
from prereg_ledger.git.guards import write_guards
from prereg_ledger.git.repo import Repo
from prereg_ledger.git.worktree import trial_commit
from prereg_ledger.judgement.assemble import assemble, conclude
from prereg_ledger.judgement.model import Judgement
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Config
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import RecordReport, Report
from prereg_ledger.rules import RULES
from prereg_ledger.rules.integrity import amend_instead
from prereg_ledger.text import globs
from prereg_ledger.text.pathspecs import pathspec
from prereg_ledger.text.visible import quoted

_UNPUSHED = "# If the freeze is your last commit and is not pushed, take it back:\n#   git reset --soft HEAD~"
_DELIBERATE = "# If you mean it, commit with --no-verify and then run `prereg disclose`."
_SHORTEST_CUT_HISTORY = 500
_POINTERS = ("**/*.dvc", "**/dvc.lock")


def verify_staged(repo: Repo, strict: bool) -> Report:
    repo.require_worktree()
    head, by_hand = repo.commit("HEAD"), is_run_by_hand()
    judgement = examine(repo, trial := trial_commit(repo, head), working_copy=by_hand)
    report = assemble(judgement)
    leave_guards(repo, judgement, head)
    write_cut(repo, _cut(judgement) if is_whole(judgement) else None)
    findings = report.findings if by_hand else _brought(report, head)
    unchecked = _touches_unjudged(judgement) or (by_hand and len(judgement.judged) < len(judgement.studies))
    if unchecked and not by_hand:
        findings += [finding for finding in report.findings if finding.rule == "history-incomplete"]
    findings = [replace(each, commit=None) if each.commit == trial else each for each in findings]
    report = conclude(replace(report, head=head, findings=findings, source="staged"), strict, needs_records=False)
    return replace(report, ok=False, exit_code=3) if unchecked and report.ok else report


def is_whole(judgement: Judgement) -> bool:
    return not any(finding.rule == "history-incomplete" for finding in judgement.findings)


def claimed_globs(judgement: Judgement) -> list[str]:
    studies = judgement.studies.values()
    return [glob for study in studies for glob in claims.claimed_globs(study) if not glob.startswith("!")]


def leave_guards(repo: Repo, judgement: Judgement, head: str | None) -> None:
    """Note what is guarded in a trial commit and its parent, unless this clone cannot say."""
    unread = judgement.ledger.incomplete or any(not study.files for study in judgement.studies.values())
    if judgement.history.paths and not unread:
        write_guards(repo, [judgement.graph.ids[-1], *filter(None, [head])], _guarded(judgement))


def _cut(judgement: Judgement) -> Cut | None:
    """The last commit on the first-parent line that comes before every entry and every claimed file."""
    history, graph, claimed = judgement.history, judgement.graph, claimed_globs(judgement)
    paths = [*globs.select([layout.LEDGER, *claimed], history.paths, ignore_case=True), *history.folders]
    first = min((change.commit for path in paths for change in history.of(path)), default=graph.head)
    commit = graph.head
    while commit >= first and graph.parents[commit]:
        commit = graph.parents[commit][0]
    return Cut(graph.ids[commit], frozenset(claimed)) if _SHORTEST_CUT_HISTORY <= commit < first else None


def _guarded(judgement: Judgement) -> list[str]:
    """Globs for every path whose change the engine would stop, or warn of."""
    studies, config = list(judgement.studies.values()), judgement.config
    results = [result for study in studies for result in study.results]
    claimed = claimed_globs(judgement)
    claimed += config.results if isinstance(config, Config) else [layout.DEFAULT_RESULTS]
    paths = sorted({*claims.record_paths(studies), *(path for result in results for path in result.trail.paths)})
    moved_tables = {posixpath.dirname(each.path) or "." for each in results if each.is_data and each.trail.paths[1:]}
    others = sorted({*paths, *moved_tables} - set(globs.select(claimed, paths)))
    patterns = [
        *claimed,
        *(globs.normalise(globs.escape(path)) if path == "." else globs.escape(path) for path in others),
    ]
    return [layout.LEDGER, *_POINTERS, *(glob for glob in dict.fromkeys(patterns) if not glob.startswith("!"))]


def _touches_unjudged(judgement: Judgement) -> bool:
    """Whether the commit changes or removes a file whose rules this clone cannot check."""
    history, studies = judgement.history, judgement.studies.values()
    changed = {change.path for change in history.changes.by_commit.get(history.graph.head, ()) if change.old}
    if judgement.ledger.incomplete or any(not study.files for study in studies) or (history.gap and not history.paths):
        return bool(changed) or not history.paths
    results = (result for study in studies if study.missing for result in study.results if not result.inline)
    return any(result.path in changed and not result.blob for result in results)


def _brought(report: Report, parent: str | None) -> list[Finding]:
    together = {(each.record, each.path) for each in report.results if each.relation == "same-commit"}
    records, findings = {record.id: record for record in report.records}, []
    for finding in report.findings:
        if finding.commit == report.head and not finding.disclosed:
            with_freeze = finding.rule == "retrospective-result" and (finding.record, finding.path) in together
            if with_freeze or RULES[finding.rule].blocks_commit:
                finding = replace(finding, fix=_way_out(finding, records.get(finding.record or ""), parent))
            else:
                finding = replace(finding, severity="warning")
            findings.append(replace(finding, standing=False))
    return findings


def _way_out(finding: Finding, record: RecordReport | None, parent: str | None) -> str:
    path = finding.path or ""
    if finding.rule == "retrospective-result" and record:
        claimed = (quoted(f"!/{glob[1:]}" if glob.startswith("!") else f"/{glob}") for glob in record.globs)
        again = f"prereg freeze RECORD --id {record.id} {' '.join(f'--results {glob}' for glob in claimed)}"
        return f"{again} --results-seen\n# The result exists, so it is retrospective."
    if finding.rule == "result-deleted":
        disclose = f'prereg disclose {quoted("/" + globs.escape(path))} --reason "why it must go"'
        return f"git restore --staged --worktree -- {pathspec(path)}\n# Or, if it must go:\n#   {disclose}"
    if finding.rule == "result-overwritten":
        return f"git restore --staged -- {pathspec(path)}\n{_DELIBERATE}"
    if finding.rule in ("ledger-invalid", "protocol-invalid", "timestamp-invalid"):
        advice = [line for line in finding.fix.split("\n") if line.startswith("#") and not finding.standing]
        return "\n".join(advice or ["# Run the prereg command again, so that the entry fits the staged text."])
    just_frozen = bool(record and record.freeze_commit == parent)
    record_id = finding.record or ""
    # An amendment is the way to say what was meant, if words changed at all.
    has_new_words = finding.rule != "ledger-rewritten" and "No word changed" not in finding.message
    mend = amend_instead(record_id) if has_new_words else f"prereg restore {quoted(record_id)}"
    return "\n".join([mend, *[_UNPUSHED] * just_frozen, _DELIBERATE])
