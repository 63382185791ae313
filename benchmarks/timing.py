"""Times commands in turns, so that a busy moment hits all of them alike."""

import shlex
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

_STOPWATCH = [sys.executable, "-S", str(Path(__file__).with_name("stopwatch.py"))]
_SLOW_SECONDS, _SLOW_ROUNDS = 3, 3


@dataclass
class Work:
    name: str
    folder: Path
    command: str
    before: str = ""
    """Shell commands that prepare each run, off the clock."""
    exit_code: int = 0


class Figure(NamedTuple):
    seconds: float
    megabytes: float


def shell(folder: Path, script: str) -> None:
    done = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Failed in {folder}: {script}\n{done.stdout}{done.stderr}")


def in_shell(script: str) -> str:
    return shlex.join(["sh", "-ec", script])


def measure(works: list[Work], rounds: int) -> dict[str, Figure]:
    """The median time and the largest process of each work, after one run to warm the caches."""
    slow = {work.name for work in works if _once(work).seconds > _SLOW_SECONDS}
    runs: dict[str, list[Figure]] = {work.name: [] for work in works}
    for number in range(rounds):
        for work in works:
            if work.name not in slow or number % -(-rounds // _SLOW_ROUNDS) == 0:
                runs[work.name].append(_once(work))
    return {
        name: Figure(statistics.median(run.seconds for run in own), max(run.megabytes for run in own))
        for name, own in runs.items()
    }


def _once(work: Work) -> Figure:
    if work.before:
        shell(work.folder, work.before)
    seconds, peak, code = subprocess.check_output([*_STOPWATCH, *shlex.split(work.command)], cwd=work.folder).split()
    if int(code) != work.exit_code:
        sys.exit(f"Exit {int(code)}, not {work.exit_code}, in {work.folder}: {work.command}")
    return Figure(float(seconds), int(peak) / 1e6)
