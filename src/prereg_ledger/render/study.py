"""One study in a terminal: `status ID`."""

from prereg_ledger.render import phrases
from prereg_ledger.render.findings import print_findings
from prereg_ledger.render.lanes import lay_out
from prereg_ledger.render.screen import STYLES, Screen, styled
from prereg_ledger.render.verdict import print_verdict
from prereg_ledger.report.evidence import Evidence, Node
from prereg_ledger.report.model import ResultReport
from prereg_ledger.text.visible import counted, quoted, shorten

_LISTED = 10


def print_study(screen: Screen, evidence: Evidence) -> None:
    report = evidence.report
    (study,) = phrases.studies(report)
    record, exhibit = study.record, evidence.studies[study.record.id]
    screen.text(record.title or record.id, style="bold")
    screen.line(f"{record.id}  {phrases.state(record, report.source)}  ", styled(record.stamp or "no results yet"))
    screen.text(record.path, lead="record:  ")
    screen.text(", ".join(record.globs), lead="claims:  ")
    for glob, reason in record.dropped.items():
        screen.text(f"{glob}: {reason}", lead="dropped: ")
    screen.line((f"digest:  {record.digest}", "dim"))
    screen.gap()
    _print_graph(screen, exhibit.nodes)
    if exhibit.left_out:
        screen.line((f"… and {counted(exhibit.left_out, 'more commit')}", "dim"))
    screen.gap()
    for block in record.blocks:
        timing = phrases.TIMINGS["outcome" if block.kind == "outcome" else block.timing]
        signed = f"; co-signed by {', '.join(block.cosigned_by)}" if block.cosigned_by else ""
        screen.text(f"{phrases.block_name(block)}: {timing}{signed}", style=STYLES.get(block.timing, ""))
    for stamp in record.timestamps:
        screen.text(f"timestamp {stamp.time or '?'} by {stamp.authority}: {stamp.status}")
    for run in record.runs[-_LISTED:]:
        ending = "killed" if run.exit_code is None else f"exit {run.exit_code}"
        screen.text(shorten(" ".join(map(quoted, run.command)), 200), lead=f"run {run.started[:16]}, {ending}: ")
    screen.gap()
    print_results(screen, study.results, 0)
    if record.verdict and study.results:
        screen.gap()
        print_verdict(screen, record.verdict)
    print_findings(screen, report.findings)
    screen.advice(record.next_step, 0, "Next: ")


def print_results(screen: Screen, results: list[ResultReport], indent: int) -> None:
    """The worst come first, and the rest fold into a line."""
    shown = results if len(results) <= _LISTED else results[: _LISTED // 2]
    for result in shown:
        screen.line(" " * indent, styled(result.stamp or "-", 14), result.path)
        screen.text(f"{phrases.short(result.introduced)}: {phrases.result_notes(result)}", indent + 14, "dim")
    if rest := results[len(shown) :]:
        screen.text(f"… and {counted(len(rest), 'more result')}: {phrases.tally(rest)}", indent)


def _print_graph(screen: Screen, nodes: list[Node]) -> None:
    lanes, edges, width = lay_out(nodes)

    def gutter(passing: set[int], marks: dict[int, str], bridge: tuple[int, int] = (0, 0)) -> str:
        cells = []
        for lane in range(width):
            crossed = bridge[0] < lane < bridge[1]
            line = ("┼" if crossed else "│") if lane in passing else "─" if crossed else " "
            cells.append(marks.get(lane, line) + ("─" if bridge[0] <= lane < bridge[1] else " "))
        return "".join(cells)

    def branch(own: int, others: set[int], passing: set[int], corners: str) -> None:
        if others := others - {own}:
            low, high = min(own, *others), max(own, *others)
            marks = {lane: corners[0 if lane == low else 2 if lane == high else 1] for lane in others}
            marks[own] = "├" if own == low else "┤" if own == high else "┼"
            screen.line(gutter(passing, marks, (low, high)))

    for row, node in enumerate(nodes):
        passing = {edge.lane for edge in edges if edge.parent < row < edge.child}
        leaving = {edge.lane for edge in edges if edge.parent == row}
        branch(lanes[row], {edge.lane for edge in edges if edge.child == row}, passing, "╰┴╯")
        for number, event in enumerate(node.events):
            start = f"{phrases.short(node.commit)} {phrases.day(node.time)}  "
            mark = "●" if not number else "│" if leaving else " "
            flag = f"  {phrases.TIMINGS.get(event.flag, event.flag)}" if event.flag else ""
            screen.line(
                gutter(passing, {lanes[row]: mark}),
                ("and ".rjust(len(start)) if number else start, "dim"),
                (event.label, "red" if event.kind == "edit" else ""),
                (flag, STYLES.get(event.flag, "")),
            )
        branch(lanes[row], leaving, passing, "╭┬╮")
