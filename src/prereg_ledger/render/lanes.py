"""Lays a reduced commit graph out in lanes, oldest first. The terminal and the page draw the same layout."""

from typing import NamedTuple

from prereg_ledger.report.evidence import Node


class Edge(NamedTuple):
    parent: int
    child: int
    lane: int


class Layout(NamedTuple):
    lanes: list[int]
    """The lane of each node."""
    edges: list[Edge]
    width: int


def lay_out(nodes: list[Node]) -> Layout:
    """Each edge keeps a lane of its own from end to end, so no line passes through a commit that it skips."""
    lanes: list[int] = []
    edges: list[Edge] = []

    def free_lane(row: int) -> int:
        taken = {edge.lane for edge in edges if edge.child > row}
        return next(lane for lane in range(len(taken) + 1) if lane not in taken)

    for row in range(len(nodes)):
        lanes.append(min((edge.lane for edge in edges if edge.child == row), default=free_lane(row)))
        children = [at for at, node in enumerate(nodes) if row in node.parents]
        for child in children:
            edges.append(Edge(row, child, lanes[row] if child == children[0] else free_lane(row)))
    return Layout(lanes, edges, max([*lanes, *(edge.lane for edge in edges)], default=0) + 1)
