"""The speed targets. Each is a ratio of two figures from one group, so it holds on any machine."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.shapes import SHAPES
from benchmarks.timing import Figure


class Target(NamedTuple):
    """`top` divided by `bottom` lies within the bounds. Without `bottom`, the figure itself does."""

    top: str
    bottom: str | None
    at_most: float = float("inf")
    at_least: float = 0
    memory: bool = False

    def __str__(self) -> str:
        return "/".join(filter(None, (self.top, self.bottom))) + (", memory" if self.memory else "")


TARGETS = [
    *(Target(f"{shape.__name__}_1000", f"{shape.__name__}_100", at_most=12) for shape in SHAPES),
    Target("busy_2000", "busy_200", at_most=12),
    Target("busy_2000", "busy_200", at_most=12, memory=True),
    Target("working_lab", "imports", at_most=2),
    Target("newlife_200", "ours_200", at_least=200),
    Target("groundwork_200", "ours_200", at_least=70),
    Target("strict_200", "prereg_200", at_most=1),
    Target("strict_2000", "prereg_2000", at_most=1),
    Target("hook_peer", "hook", at_least=2),
    Target("hook_long_result", "git_scan", at_most=0.25),
    Target("verify_long", "git_scan", at_most=1),
    Target("verify_long", None, at_most=400, memory=True),
    Target("freeze_2000", "frozen_2000", at_most=3),
    Target("run_10gb", "sha256sum_10gb", at_most=2),
    Target("run_10gb", "run_1gb", at_most=1.1, memory=True),
    Target("audit", "shell_loop", at_most=0.5),
    Target("verdict_paired", "pandas_paired", at_most=2),
]


def reached(figures: dict[str, Figure], clock: str) -> Iterator[tuple[Target, float]]:
    """The value of each target whose works were timed. `clock` names the field of a figure that is its time."""
    for target in TARGETS:
        field = "megabytes" if target.memory else clock
        if target.top in figures and (target.bottom is None or target.bottom in figures):
            bottom = getattr(figures[target.bottom], field) if target.bottom else 1
            yield target, getattr(figures[target.top], field) / bottom
