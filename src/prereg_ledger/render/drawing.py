"""The geometry of a study's commit graph on the page."""

from typing import NamedTuple

from prereg_ledger.render.lanes import lay_out
from prereg_ledger.report.evidence import Node

LINE = 22
"""The height of a line of the list beside the drawing. The style sheet is given the same number."""
_LANE = 20
_SPACING = 10


class Dot(NamedTuple):
    x: int
    y: int
    kinds: list[str]


class Drawing(NamedTuple):
    width: int
    height: int
    paths: list[str]
    dots: list[Dot]
    spacing: int = _SPACING


def draw(nodes: list[Node]) -> Drawing:
    """A commit takes a line for each event, and one for its subject."""
    lanes, edges, width = lay_out(nodes)
    dots, top = [], 0
    for node, lane in zip(nodes, lanes, strict=True):
        dots.append(Dot(_x(lane), top + LINE // 2, list(dict.fromkeys(event.kind for event in node.events))))
        top += LINE * (len(node.events) + 1) + _SPACING
    paths = []
    for parent, child, lane in edges:
        start, end, x = dots[parent], dots[child], _x(lane)
        below, above = start.y + LINE, end.y - LINE
        paths.append(
            f"M{start.x} {start.y}C{start.x} {below} {x} {start.y} {x} {below}"
            f"V{above}C{x} {end.y} {end.x} {above} {end.x} {end.y}"
        )
    return Drawing(_LANE * width + 4, top, paths, dots)


def _x(lane: int) -> int:
    return _LANE * lane + _LANE // 2 + 2
