"""One study in a terminal: `status ID`."""

from prereg_ledger.render import phrases
from prereg_ledger.render.account import account
from prereg_ledger.render.changes import compare
from prereg_ledger.render.facts import facts
from prereg_ledger.render.findings import print_findings
from prereg_ledger.render.graph import print_graph
from prereg_ledger.render.reviewing import manuscript_fact
from prereg_ledger.render.screen import STYLES, Screen, styled
from prereg_ledger.render.verdict import print_verdict
from prereg_ledger.report.evidence import Evidence
from prereg_ledger.report.model import RecordReport, ResultReport
from prereg_ledger.text.visible import counted, listed, one_line, quoted, shorten

_LISTED = 10
_STAMP_WIDTH = 14


def print_study(screen: Screen, evidence: Evidence) -> None:
    report = evidence.report
    (study,) = phrases.studies(report)
    record, details = study.record, evidence.studies[study.record.id]
    screen.text(record.title or record.id, style="bold")
    screen.line(f"{record.id}  {phrases.state(record, report.source)}  ", styled(record.stamp or "no result yet"))
    screen.text(record.path, lead="record:  ")
    screen.text(", ".join(record.globs), lead="claims:  ")
    if record.digest:
        screen.line((f"digest:  {record.digest}", "dim"))
    screen.gap()
    screen.text(account(study))
    for fact in facts(study):
        if fact.sentence and fact.topic in ("plan", "results"):
            screen.text(fact.sentence, lead="- ")
    if manuscript := manuscript_fact([compare(edit) for edit in details.edits if edit.is_snapshot]):
        screen.text(manuscript.sentence, lead="- ")
        screen.advice(f"prereg diff {quoted(record.id)}", 2)
    screen.gap()
    print_graph(screen, details.nodes, evidence)
    if details.left_out:
        screen.line((f"… and {counted(details.left_out, 'more commit')}", "dim"))
    screen.gap()
    _print_blocks(screen, record)
    _print_runs(screen, record)
    screen.gap()
    _print_results(screen, study.results)
    if record.verdict and study.results:
        screen.gap()
        print_verdict(screen, record.verdict)
    print_findings(screen, report.findings)
    screen.advice(record.next_step, 0, "Next: ")


def _print_results(screen: Screen, results: list[ResultReport]) -> None:
    """The worst come first, and the rest fold into a line."""
    shown = results if len(results) <= _LISTED else results[: _LISTED // 2]
    for result in shown:
        screen.line(styled(result.stamp or "-", _STAMP_WIDTH), result.path)
        screen.text(f"{phrases.short(result.introduced)}: {phrases.result_notes(result)}", _STAMP_WIDTH, "dim")
    if rest := results[len(shown) :]:
        screen.text(f"… and {counted(len(rest), 'more result')}: {phrases.tally(rest)}")


def _print_blocks(screen: Screen, record: RecordReport) -> None:
    for block in record.blocks:
        notes = [phrases.block_timing(block)]
        if block.overrides:
            notes.append(f"restates {listed(block.overrides)}")
        if block.cosigned_by:
            notes.append(f"co-signed by {listed(block.cosigned_by)}")
        style = STYLES.get(block.timing, "") if phrases.changes_plan(block) else ""
        screen.text(f"{phrases.block_name(block)}: {'; '.join(notes)}", style=style)


def _print_runs(screen: Screen, record: RecordReport) -> None:
    if earlier := len(record.runs[:-_LISTED]):
        screen.line((f"… {counted(earlier, 'earlier run')}; --format json lists them", "dim"))
    for run in record.runs[-_LISTED:]:
        screen.line(f"run {run.started[:16]}: {phrases.ending(run)}")
        screen.line(" " * 4, (shorten(one_line(phrases.command_line(run)), screen.width - 4), "dim"))
        if run.wrote:
            screen.text(listed(run.wrote, 3), 4, "dim", lead=("wrote ", "dim"))
