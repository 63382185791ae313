"""Histories of one study that tempt a check to grow faster than its input. Each takes its size."""

import random
from collections.abc import Callable
from pathlib import Path

import prereg_ledger
from benchmarks.repositories import Commits, commit, write

_PLAN = "# Warm-up\n\nH1: A longer warm-up lowers the held-out loss.\n"
_GATE = "  data: {t: out/*.json}\n  gates: [{id: above, verdict: ACCEPT, when: mean(t.score) > 0}]\n"


def _log(seed: int) -> str:
    """Twenty settings that every run shares, and one figure of its own."""
    settings = [f'  "setting_{n}": "choice_{n}",' for n in range(20)]
    return "\n".join(["{", *settings, f'  "score": {random.Random(str(seed)).random():.14f}', "}", ""])


def _freeze(folder: Path, keys: str = "") -> Commits:
    write(folder, {"plan.md": f"---\nprereg:\n  id: S\n  results: [out/]\n{keys}---\n{_PLAN}"})
    prereg_ledger.freeze("plan.md", repo=folder)
    return Commits(folder)


def copies(folder: Path, size: int) -> None:
    """Every seed's folder holds the same file."""
    commits = _freeze(folder)
    commits.add({f"out/{seed}/settings.json": _log(0) for seed in range(5 * size)})
    commits.finish()


def checkpoints(folder: Path, size: int) -> None:
    """Each commit adds a result, and deletes the one before, which is much like it."""
    commits = _freeze(folder)
    commits.add({"out/0.json": _log(0)})
    for step in range(1, size):
        commits.add({f"out/{step - 1}.json": None, f"out/{step}.json": _log(step)})
    commits.finish()


def swap(folder: Path, size: int) -> None:
    """One commit deletes many scratch files, and adds as many results that resemble them."""
    commits = _freeze(folder)
    commits.add({f"scratch/{n}.json": _log(n) for n in range(size)})
    commits.add(
        {f"scratch/{n}.json": None for n in range(size)} | {f"out/{n}.json": _log(size + n) for n in range(size)}
    )
    commits.finish()


def notes(folder: Path, size: int) -> None:
    """Each result comes with a note at the end of the plan."""
    commits = _freeze(folder)
    text = (folder / "plan.md").read_text()
    for n in range(size):
        text += f"\n## Note 2027-01-05\n\nSeed {n} has ended.\n"
        commits.add({"plan.md": text, f"out/{n}.json": _log(n)})
    commits.finish()


def pins(folder: Path, size: int) -> None:
    """Many pinned files, and as many commits with a result."""
    commit(folder, {f"inputs/{n}.txt": f"{n}\n" for n in range(2 * size)})
    _one_result_per_commit(_freeze(folder, "  pins: [inputs/]\n"), 2 * size)


def seeds(folder: Path, size: int) -> None:
    """A gate over a table that grows by one file in each commit."""
    _one_result_per_commit(_freeze(folder, _GATE), 2 * size)


def _one_result_per_commit(commits: Commits, count: int) -> None:
    for n in range(count):
        commits.add({f"out/{n}.json": _log(n)})
    commits.finish()


SHAPES: list[Callable[[Path, int], None]] = [copies, checkpoints, swap, notes, pins, seeds]
