"""`verify` and `status` in a terminal."""

from collections import Counter

from prereg_ledger.render import phrases
from prereg_ledger.render.findings import print_findings
from prereg_ledger.render.phrases import Study
from prereg_ledger.render.screen import STYLES, Screen, styled
from prereg_ledger.report.model import Report
from prereg_ledger.text.visible import counted

_VERIFY_ROWS = 10
_ID_WIDTH = 24
_NAMED_BLOCKS = 3


def print_verification(screen: Screen, report: Report) -> None:
    if report.source == "staged" and not report.findings:
        return
    print_findings(screen, report.findings)
    if report.source != "staged" and 0 < len(report.records) <= _VERIFY_ROWS:
        _print_table(screen, phrases.studies(report), report.source, details=False)
    print_ending(screen, report)


def print_status(screen: Screen, report: Report) -> None:
    studies = phrases.studies(report)
    shown = studies
    if screen.interactive and len(studies) + sum(bool(each.record.next_step) for each in studies) > screen.height - 6:
        quiet = [each for each in studies if not any(each.trouble)]
        troubled = studies[: len(studies) - len(quiet)]
        shown = troubled + quiet[: max((screen.height - 8 - 3 * len(troubled)) // 2, 0)]
    if shown:
        _print_table(screen, shown, report.source, details=True)
    if len(shown) < len(studies):
        screen.text(
            f"And {counted(len(studies) - len(shown), 'record')} without trouble. To see all: prereg status | less"
        )
    print_findings(screen, report.findings_by_record()[None])
    print_ending(screen, report)


def print_ending(screen: Screen, report: Report) -> None:
    screen.gap()
    if report.records and report.source != "staged":
        screen.text(phrases.totals(report))
    screen.text(phrases.conclusion(report), style={0: "bold green", 1: "bold red"}.get(report.exit_code, "bold yellow"))
    if report.exit_code == 3 and not report.records:
        audit = "prereg audit --pair RECORD RESULT"
        screen.advice(audit if report.source == "audit" else "prereg new ID\nprereg freeze RECORD", 0, "Next: ")


def _print_table(screen: Screen, studies: list[Study], source: str, details: bool) -> None:
    states = [phrases.state(study.record, source) for study in studies]
    id_width = min(max(6, *(len(study.record.id) for study in studies)), _ID_WIDTH)
    state_width = max(5, *map(len, states))
    with_verdict = any(phrases.verdict_of(study.record) for study in studies)
    header = f"{'RECORD':{id_width}}  {'STATE':{state_width}}  {'STAMP':13}  RESULTS{'  VERDICT' * with_verdict}"
    screen.line((header, "dim"))
    for study, state in zip(studies, states, strict=True):
        record, name = study.record, study.record.id
        if len(name) > id_width:
            screen.line((name, "bold"))
            name = ""
        verdict, room = phrases.verdict_of(record), screen.width - id_width - state_width - 28
        screen.line(
            (f"{name:{id_width}}  ", "bold"),
            (f"{state:{state_width}}  ", STYLES.get(record.state, "")),
            styled(record.stamp or "-", 15),
            f"{len(study.results):7,}  ",
            verdict if len(verdict) <= room else "see below",
        )
        if len(verdict) > room:
            screen.text(verdict, 2, lead="verdict: ")
        if details:
            _print_details(screen, study)


def _print_details(screen: Screen, study: Study) -> None:
    record = study.record
    if any(result.stamp != record.stamp for result in study.results):
        screen.text(phrases.tally(study.results), 2, lead="results: ")
    if late := study.late:
        more = [f"{len(late) - _NAMED_BLOCKS} more"] * (len(late) > _NAMED_BLOCKS)
        screen.text(", ".join([*map(phrases.block_name, late[:_NAMED_BLOCKS]), *more]), 2, lead=("late: ", "yellow"))
    if record.verdict and record.verdict.post_hoc:
        screen.text(phrases.verdicts(record.verdict.post_hoc), 2, lead=("post hoc: ", "yellow"))
    if record.timestamps:
        screen.text(
            ", ".join(f"{each.time or '?'} ({each.status})" for each in record.timestamps), 2, lead="timestamp: "
        )
    rules: dict[str, Counter[str]] = {"error": Counter(), "warning": Counter(), "disclosed": Counter()}
    for finding in study.findings:
        rules["disclosed" if finding.disclosed else finding.severity][finding.rule] += 1
    for label, counts in rules.items():
        if counts:
            names = ", ".join(rule if count == 1 else f"{rule} ({count:,})" for rule, count in counts.items())
            screen.text(names, 2, lead=(f"{label}: ", STYLES.get(label, "")))
    screen.advice(record.next_step, 2, "next: ")
