"""The ratios that the speed targets are about."""

from collections.abc import Iterator

from benchmarks.timing import Figure

_QUOTIENTS = [
    ("verify_200", "imports"),
    *((f"{peer}_{count}", f"verify_{count}") for count in (200, 1) for peer in ("newlife", "groundwork", "prereg")),
    ("hook_peer", "hook"),
    ("verify_long", "git_scan"),
    ("busy_2000", "busy_200"),
    *((name, "verify") for name in ("freeze", "amend", "link", "status", "run", "require_frozen", "page")),
    ("audit", "shell_loop"),
]


def ratios(figures: dict[str, Figure]) -> Iterator[tuple[str, float]]:
    seconds = {name: figure.seconds for name, figure in figures.items()}
    for top, bottom in _QUOTIENTS:
        if top in seconds and bottom in seconds:
            yield f"{top}/{bottom}", seconds[top] / seconds[bottom]
    if "busy_200" in figures:
        yield "busy_2000/busy_200, memory", figures["busy_2000"].megabytes / figures["busy_200"].megabytes
    for kind in ("json", "csv") if "python" in seconds else ():
        ours, theirs = (
            seconds[f"verdict_{kind}"] - seconds["verdict_one_row"],
            seconds[f"read_{kind}"] - seconds["python"],
        )
        yield f"verdict_{kind}/read_{kind}, after start-up", ours / theirs
