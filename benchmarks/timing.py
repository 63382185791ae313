"""Times commands in turns, so that a busy moment hits all of them alike."""

import shlex
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

_STOPWATCH = [sys.executable, "-S", str(Path(__file__).with_name("stopwatch.py"))]
_SLOW_SECONDS, _SLOW_ROUNDS = 1, 3
_VERY_SLOW_SECONDS = 10


@dataclass
class Work:
    name: str
    folder: Path
    command: str
    before: str = ""
    """Shell commands that prepare each run, off the clock."""
    once: str = ""
    """Shell commands that prepare the whole group."""
    exit_codes: tuple[int, ...] = (0,)


class Figure(NamedTuple):
    seconds: float
    processor: float
    megabytes: float


def shell(folder: Path, script: str) -> str:
    done = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Failed in {folder}: {script}\n{done.stdout}{done.stderr}")
    return done.stdout


def in_shell(script: str) -> str:
    return shlex.join(["sh", "-ec", script])


def measure(works: list[Work], rounds: int) -> dict[str, Figure]:
    """The median times and the largest process of each work.

    A first run warms the caches. It counts only where it is the only one: for a very slow work, or with no rounds.
    """
    for work in works:
        shell(work.folder, work.once)
    first = {work.name: _time(work) for work in works}
    runs: dict[str, list[Figure]] = {work.name: [] for work in works}
    for number in range(rounds):
        for work in works:
            seconds = first[work.name].seconds
            if seconds < _SLOW_SECONDS or (seconds < _VERY_SLOW_SECONDS and number % -(-rounds // _SLOW_ROUNDS) == 0):
                runs[work.name].append(_time(work))
    return {name: _summary(own or [first[name]]) for name, own in runs.items()}


def _summary(runs: list[Figure]) -> Figure:
    seconds, processor, megabytes = zip(*runs, strict=True)
    return Figure(statistics.median(seconds), statistics.median(processor), max(megabytes))


def _time(work: Work) -> Figure:
    shell(work.folder, work.before)
    command = [*_STOPWATCH, *shlex.split(work.command)]
    done = subprocess.run(command, cwd=work.folder, capture_output=True, text=True, check=True)
    seconds, processor, peak, code = map(float, done.stdout.split())
    # A crash exits 1, as a finding does.
    if code not in work.exit_codes or "Traceback" in done.stderr:
        sys.exit(f"Exit {code:g} in {work.folder}: {work.command}\n{done.stderr}")
    return Figure(seconds, processor, peak / 1e6)
