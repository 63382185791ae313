"""A study's commit graph in a terminal."""

from prereg_ledger.render import phrases
from prereg_ledger.render.lanes import lay_out
from prereg_ledger.render.screen import STYLES, Screen
from prereg_ledger.report.evidence import Evidence, Node

_JOIN = ("╰", "┴", "╯")
_FORK = ("╭", "┬", "╮")


def print_graph(screen: Screen, nodes: list[Node], evidence: Evidence) -> None:
    lanes, edges, width = lay_out(nodes)
    for row, (node, lane) in enumerate(zip(nodes, lanes, strict=True)):
        passing = {edge.lane for edge in edges if edge.parent < row < edge.child}
        arriving = {edge.lane for edge in edges if edge.child == row}
        leaving = {edge.lane for edge in edges if edge.parent == row}
        if arriving - {lane}:
            screen.line(_bridge(width, passing, lane, arriving, _JOIN))
        start = f"{phrases.short(node.commit)} {evidence.day(node.commit)}  "
        mark = "●"
        for event in node.events:
            flag = f"  {phrases.TIMINGS.get(event.flag, event.flag)}" if event.flag else ""
            screen.line(
                _gutter(width, passing, {lane: mark}),
                (start, "dim"),
                (event.label, "red" if event.kind == "edit" else ""),
                (flag, STYLES.get(event.flag, "")),
            )
            start, mark = "and ".rjust(len(start)), "│" if leaving else " "
        if leaving - {lane}:
            screen.line(_bridge(width, passing, lane, leaving, _FORK))


def _bridge(width: int, passing: set[int], own: int, others: set[int], corners: tuple[str, str, str]) -> str:
    """The line that connects a commit's lane with other lanes."""
    low, high = min(own, *others), max(own, *others)
    left, middle, right = corners
    marks = {lane: {low: left, high: right}.get(lane, middle) for lane in others}
    marks[own] = {low: "├", high: "┤"}.get(own, "┼")
    return _gutter(width, passing, marks, range(low, high))


def _gutter(width: int, passing: set[int], marks: dict[int, str], bridged: range = range(0)) -> str:
    """Two characters for each lane. A horizontal line leads right from each `bridged` lane."""
    cells = []
    for lane in range(width):
        line, blank, beside = ("┼", "─", "─") if lane in bridged else ("│", " ", " ")
        cells.append(marks.get(lane, line if lane in passing else blank) + beside)
    return "".join(cells)
