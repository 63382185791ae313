"""Builds the repositories that are timed. Each is built once in its folder."""

import json
import random
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

import prereg_ledger
from benchmarks.timing import shell
from prereg_ledger.ledger import codec
from prereg_ledger.ledger.entries import Freeze
from prereg_ledger.text.canonical import digest, line_count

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


def built(folder: Path, build: Callable[[Path], object]) -> Path:
    if not folder.exists():
        draft = folder.with_name(folder.name + ".draft")
        shell(folder.parent, f"rm -rf {draft.name}; git init -q -b main {draft.name}")
        build(draft)
        shell(draft, "git tag built")
        draft.rename(folder)
    return folder


def commit(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shell(folder, "git add --all; git commit -qm Work")


def studies(folder: Path, count: int) -> None:
    """Two commits for each study, made as a user makes them, so the objects are loose."""
    (folder / "plans").mkdir()
    for n in range(count):
        (folder / f"plans/s{n}.md").write_text(plan(n))
        prereg_ledger.freeze(f"plans/s{n}.md", id=f"s{n}", repo=folder)
        commit(folder, {f"results/s{n}/eval.json": result(n)})


def studies_on_top(folder: Path, clone: Path) -> None:
    shell(folder, f"rm -rf .git; git clone -q --shared {shlex.quote(str(clone))} .")
    studies(folder, 3)


def busy_lab(folder: Path, count: int) -> None:
    """Fifty result files for each study. Every other study's come on a branch that is merged after the next freeze."""
    stream: list[str] = []

    def add(mark: int, parents: list[int], files: dict[str, str]) -> None:
        stream.append(f"commit refs/heads/main\nmark :{mark}\ncommitter B <b@example.org> {10**9 + mark} +0000\ndata 0")
        stream.extend(f"{'merge' if at else 'from'} :{parent}" for at, parent in enumerate(parents) if parent)
        stream.extend(f"M 644 inline {name}\ndata {len(text)}\n{text}" for name, text in files.items())

    def frozen(n: int) -> dict[str, str]:
        text, path = plan(n), f"plans/s{n}.md"
        keys = {"digest": digest(text), "lines": line_count(text), "results": (f"results/s{n}/",)}
        entry = Freeze(format=1, entry="freeze", id=f"s{n}", path=path, state="frozen", **keys)
        return {path: text} | {name: data.decode() for name, data in codec.store(entry.id, entry, bool).items()}

    def results(n: int) -> dict[str, str]:
        return {f"results/s{n}/seed_{seed}.json": result(n, seed) for seed in range(50)}

    for n in range(0, count, 2):
        tip = n // 2 * 5
        add(tip + 1, [tip], frozen(n))
        add(tip + 2, [tip + 1], results(n))
        add(tip + 3, [tip + 1], frozen(n + 1))
        add(tip + 4, [tip + 3, tip + 2], results(n))
        add(tip + 5, [tip + 4], results(n + 1))
    subprocess.run(
        ["git", "fast-import", "--quiet", "--force"], cwd=folder, input="\n".join(stream).encode(), check=True
    )
    shell(folder, "git repack -qadf; git reset -q --hard")


def gated(folder: Path, suffix: str, rows: int) -> None:
    """One study whose data are a JSON file for each row, or one CSV file."""
    (folder / "plan.md").write_text(_GATED.format(suffix=suffix))
    prereg_ledger.freeze("plan.md", repo=folder)
    if suffix == "json":
        commit(folder, {f"results/{row}.json": result(row) for row in range(rows)})
    else:
        dice = random.Random(rows)
        lines = (f"{row},{dice.random():.6f},{dice.random():.6f},site {row % 7}\n" for row in range(rows))
        commit(folder, {"results/all.csv": "unit,treated,control,site\n" + "".join(lines)})
