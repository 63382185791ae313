"""The studies that are timed: plain ones, a busy lab, and studies with large tables."""

import json
import random
import shlex
import tempfile
from pathlib import Path

import prereg_ledger
from benchmarks.repositories import Commits, commit, write
from benchmarks.timing import shell

_PROSE = """\
# Study {n}: a longer warm-up

Date: 2027-01-04

## Hypothesis

H1: A warm-up of {n} more steps lowers the held-out loss.

## Method

{method}
## Decision rule

Accept if the median gain is at least 0.05. Seeds: 11, 12, 13.
"""
_GATED = """\
---
prereg:
  id: T
  data: {{t: results/*.{suffix}}}
  metrics: {{gain: median(t.treated - t.control)}}
  gates:
    - {{id: better, verdict: ACCEPT, when: gain >= 0.05 and count(t.treated) > 0}}
    - {{id: otherwise, verdict: REFUTE}}
---
H1: The treatment helps.
"""
_PAIRED = """\
---
prereg:
  id: T
  data:
    t: {files: results/all.csv, key: [arm, unit], pair: arm}
  metrics:
    gain: t.treated.score - t.control.score
    average: mean(gain)
    low: ci_low(gain)
    high: ci_high(gain)
    p: p_value(gain)
  gates:
    - {id: better, verdict: ACCEPT, when: low > 0}
    - {id: otherwise, verdict: REFUTE}
---
H1: The treatment helps.
"""


def plan(n: int, paragraphs: int = 12) -> str:
    """Some 1.5 kB. Every other plan has front matter, as one from a template does."""
    method = "".join(
        f"Step {step} trains both arms of study {n} on the same batches,\nand scores the held-out split.\n\n"
        for step in range(paragraphs)
    )
    keys = f"---\nprereg:\n  id: s{n}\n  results: [results/s{n}/]\n---\n"
    return keys * (n % 2) + _PROSE.format(n=n, method=method)


def result(*seed: int) -> str:
    dice = random.Random(str(seed))
    return json.dumps({name: round(dice.random(), 6) for name in ("treated", "control", *"abcdefghij")}) + "\n"


def drafts(folder: Path, count: int) -> None:
    """Plans that are committed, and not frozen."""
    commit(folder, {f"plans/s{n}.md": plan(n) for n in range(count)})


def freezes(count: int) -> list[dict[str, str]]:
    """The files that the freeze of each plain study commits. One real `freeze` writes them all."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, paths = Path(scratch), [f"plans/s{n}.md" for n in range(count)]
        shell(folder, "git init -q")
        drafts(folder, count)
        prereg_ledger.freeze(*paths, repo=folder)
        names = [(path, f".prereg-ledger/s{n}/freeze.yaml") for n, path in enumerate(paths)]
        return [{name: (folder / name).read_text() for name in own} for own in names]


def studies(folder: Path, count: int) -> None:
    """Two commits for each study: its freeze, and its one result."""
    commits = Commits(folder)
    for n, frozen in enumerate(freezes(count)):
        commits.add(frozen)
        commits.add({f"results/s{n}/eval.json": result(n)})
    commits.finish()


def studies_on_top(folder: Path, clone: Path) -> None:
    shell(folder, f"rm -rf .git; git clone -q --shared {shlex.quote(str(clone))} .")
    for n, frozen in enumerate(freezes(3)):
        commit(folder, frozen)
        commit(folder, {f"results/s{n}/eval.json": result(n)})


def busy_lab(folder: Path, count: int) -> None:
    """Fifty result files for each study. Every other study's come on a branch that is merged after the next freeze."""

    def results(n: int) -> dict[str, str]:
        return {f"results/s{n}/seed_{seed}.json": result(n, seed) for seed in range(50)}

    commits, frozen = Commits(folder), freezes(count)
    for n in range(0, count, 2):
        fork = commits.add(frozen[n])
        branch = commits.add(results(n))
        trunk = commits.add(frozen[n + 1], fork)
        commits.add(results(n), trunk, branch)
        commits.add(results(n + 1))
    commits.finish()


def json_files(folder: Path, rows: int) -> None:
    """One study whose table is a JSON file for each row."""
    _gated(folder, _GATED.format(suffix="json"), {f"results/{row}.json": result(row) for row in range(rows)})


def csv_file(folder: Path, rows: int) -> None:
    dice = random.Random(rows)
    lines = (f"{row},{dice.random():.6f},{dice.random():.6f},site {row % 7}\n" for row in range(rows))
    _gated(folder, _GATED.format(suffix="csv"), {"results/all.csv": "unit,treated,control,site\n" + "".join(lines)})


def paired(folder: Path, rows: int) -> None:
    """One study whose CSV file has a row for each arm and unit, in no order."""
    dice = random.Random(rows)
    means = {"treated": 0.51, "control": 0.5}
    lines = [f"{arm},{unit},{dice.gauss(mean, 0.1):.6f}\n" for arm, mean in means.items() for unit in range(rows // 2)]
    dice.shuffle(lines)
    _gated(folder, _PAIRED, {"results/all.csv": "arm,unit,score\n" + "".join(lines)})


def _gated(folder: Path, record: str, results: dict[str, str]) -> None:
    write(folder, {"plan.md": record})
    prereg_ledger.freeze("plan.md", repo=folder)
    commit(folder, results)
