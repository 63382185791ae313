"""`verify` and `status` in a terminal."""

from prereg_ledger.render import phrases
from prereg_ledger.render.facts import remarks
from prereg_ledger.render.findings import print_findings
from prereg_ledger.render.phrases import Study
from prereg_ledger.render.screen import STYLES, Piece, Screen, styled
from prereg_ledger.report.model import Report
from prereg_ledger.text.visible import counted

_VERIFY_STUDIES = 10
_STATUS_MARGIN = 8
"""The lines that `status` needs besides those of its studies."""


def print_verification(screen: Screen, report: Report) -> None:
    """It draws no table, so that the commonest command does not wait for rich to load."""
    if report.source == "staged" and not report.findings:
        return
    print_findings(screen, report.findings)
    if report.source != "staged":
        studies = phrases.studies(report)
        if len(studies) > _VERIFY_STUDIES:
            studies = [study for study in studies if remarks(study)]
        for study in studies[:_VERIFY_STUDIES]:
            _print_line(screen, study, report.source)
        if rest := len(studies[_VERIFY_STUDIES:]):
            screen.text(f"And {rest:,} more with something to note. To see all: prereg status")
    _print_ending(screen, report)


def print_status(screen: Screen, report: Report) -> None:
    studies = phrases.studies(report)
    shown = _fitting(studies, screen.height - _STATUS_MARGIN) if screen.interactive else studies
    if shown:
        _print_table(screen, shown, report.source)
    if rest := len(studies) - len(shown):
        screen.text(f"And {counted(rest, 'study', 'studies')} without trouble. To see all: prereg status | less")
    screen.gap()
    for study in shown:
        notes, step = remarks(study), study.record.next_step
        if notes or step:
            screen.line((study.record.id, "bold"))
        for note in notes:
            screen.text(note, 2, STYLES.get(note.partition(":")[0], ""), lead="- ")
        screen.advice(step, 2, "next: ")
    print_findings(screen, report.findings_by_record()[None])
    _print_ending(screen, report)


def _print_ending(screen: Screen, report: Report) -> None:
    screen.gap()
    if report.records and report.source != "staged":
        screen.text(phrases.totals(report))
    screen.text(phrases.conclusion(report), style={0: "bold green", 1: "bold red"}.get(report.exit_code, "bold yellow"))
    if report.exit_code == 3 and not report.records and not phrases.is_incomplete(report):
        screen.advice("prereg new ID\nprereg freeze RECORD", 0, "Next: ")


def _fitting(studies: list[Study], lines: int) -> list[Study]:
    """Every troubled study, and as many others as the lines allow."""
    shown = []
    for study in studies:
        notes = len(remarks(study)) + bool(study.record.next_step)
        lines -= notes + 2 if notes else 1
        if lines < 0 and not any(study.trouble):
            break
        shown.append(study)
    return shown


def _print_line(screen: Screen, study: Study, source: str) -> None:
    record = study.record
    words = [phrases.state(record, source)]
    if study.results:
        words.append(counted(len(study.results), "result"))
    if verdict := phrases.verdict_of(record):
        words.append(f"verdict {verdict}" if record.verdict and record.verdict.decided else verdict)
    lead = styled(record.stamp or "no result", 15)
    screen.text(f"{record.id}: {', '.join(words)}", lead=lead)
    if notes := remarks(study):
        screen.text("; ".join(notes), 15, "dim")


def _print_table(screen: Screen, studies: list[Study], source: str) -> None:
    columns: dict[str, list[Piece]] = {
        "RECORD": [(study.record.id, "bold") for study in studies],
        "STATE": [(phrases.state(study.record, source), STYLES.get(study.record.state, "")) for study in studies],
        "STAMP": [styled(study.record.stamp or "-") for study in studies],
        "RESULTS": [f"{len(study.results):,}" for study in studies],
        "VERDICT": [phrases.verdict_of(study.record) for study in studies],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    screen.table(list(columns), zip(*columns.values(), strict=True), numeric=["RESULTS"], unbroken=["STATE", "STAMP"])
