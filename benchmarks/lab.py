"""A working lab: every study has a long plan, gates, a pin, an amendment and a logged run of five seeds."""

import shlex
from pathlib import Path

import prereg_ledger
from benchmarks.inputs import plan, result
from benchmarks.repositories import commit, write
from benchmarks.timing import shell

_STUDIES_PER_BRANCH = 20
_KEYS = """\
---
prereg:
  id: s{n}
  pins: [scripts/s{n}.sh]
  data:
    runs: results/s{n}/seed_*.json
  metrics:
    gain: mean(runs.treated - runs.control)
  gates:
    - {{id: better, verdict: ACCEPT, when: gain >= 0.05 and count(runs) == 5}}
    - {{id: otherwise, verdict: REFUTE}}
---
"""


def working_lab(folder: Path, count: int) -> None:
    """Made by the real commands. The studies come on branches of twenty, which are then merged."""
    commit(folder, {"README.md": "A lab.\n"})
    starts = range(0, count, _STUDIES_PER_BRANCH)
    for start in starts:
        shell(folder, f"git switch -qc from-{start} main")
        for n in range(start, min(start + _STUDIES_PER_BRANCH, count)):
            _study(folder, n)
        # Out of sight until the end, so that each command has a short history to read.
        shell(folder, f"git update-ref refs/done/{start} HEAD; git switch -q main; git branch -qD from-{start}")
    for start in starts:
        shell(folder, f"git merge -q --no-edit refs/done/{start}; git update-ref -d refs/done/{start}")


def _study(folder: Path, n: int) -> None:
    seeds = [f"printf %s {shlex.quote(result(n, seed))} > results/s{n}/seed_{seed}.json\n" for seed in range(5)]
    commit(folder, {f"scripts/s{n}.sh": f"mkdir -p results/s{n}\n" + "".join(seeds)})
    prose = plan(n, paragraphs=100).rpartition("---\n")[2]
    write(folder, {f"plans/s{n}.md": _KEYS.format(n=n) + prose})
    prereg_ledger.freeze(f"plans/s{n}.md", repo=folder)
    prereg_ledger.amend(f"s{n}", text="The batch size is halved, to fit the memory.", repo=folder)
    prereg_ledger.run(f"s{n}", ["sh", f"scripts/s{n}.sh"], repo=folder)
    commit(folder, {})
