"""An audit in a terminal."""

from prereg_ledger.render import phrases
from prereg_ledger.render.findings import print_findings
from prereg_ledger.render.overview import print_ending
from prereg_ledger.render.screen import Screen
from prereg_ledger.render.study import print_results
from prereg_ledger.report.model import Report

_LISTED = 15
_DIFF_LINES = 12
# The rows of a record say this already.
_SHOWN_ABOVE = ("retrospective-result", "unclaimed-result", "late-amendment", "record-drifted")


def print_audit(screen: Screen, report: Report) -> None:
    studies = phrases.studies(report)
    for study in studies:
        if not study.results:
            continue
        state = phrases.state(study.record, report.source)
        screen.gap()
        screen.line((study.record.path, "bold"), "" if state == "found" else f"  ({state})")
        print_results(screen, study.results, 2)
        for block in study.record.blocks:
            if block.kind != "outcome" and block.timing != "frozen":
                counts = f"before {len(block.governs)} and after {len(block.late_for)} of the results"
                timing = counts if block.governs and block.late_for else phrases.TIMINGS[block.timing]
                screen.text(f"{phrases.block_name(block)}, {phrases.short(block.commit)}: {timing}", 2)
        for finding in study.findings:
            if finding.rule == "record-drifted":
                screen.text(finding.message, 2)
                screen.diff(finding.diff, "  | ", _DIFF_LINES)
    print_findings(screen, [finding for finding in report.findings if finding.rule not in _SHOWN_ABOVE])
    waiting = [each.record.path for each in studies if not each.results and not each.record.deleted]
    _print_list(screen, "Records without a result", waiting)
    _print_list(screen, "Records that were deleted", [record.path for record in report.records if record.deleted])
    _print_list(screen, "Results without a record", [result.path for result in report.results if not result.record])
    hints = [f"{each.record} and {each.result}" for each in report.suggestions]
    _print_list(screen, "Possible pairs, not stamped; confirm one with --pair", hints)
    print_ending(screen, report)


def _print_list(screen: Screen, title: str, items: list[str]) -> None:
    if items:
        screen.gap()
        screen.line((f"{title} ({len(items):,})", "bold"))
        for item in items[:_LISTED]:
            screen.text(item, lead="  - ")
        if len(items) > _LISTED:
            screen.line((f"  … and {len(items) - _LISTED:,} more; --format json lists them", "dim"))
