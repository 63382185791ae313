"""The same studies, set up as each peer wants them. A peer lives in a venv of its own, and gets no network work."""

import shlex
from pathlib import Path

from benchmarks.inputs import plan, result
from benchmarks.repositories import commit
from benchmarks.timing import in_shell, shell

PACKAGES = {"prereg": "prereg", "newlife": "newlife", "groundwork": "groundwork-research"}
_HEADINGS = (
    "What is held fixed",
    "What changes",
    "Pre-stated analysis",
    "Stopping rule",
    "Both outcomes",
    "What was known when this was written",
)


def executable(venvs: Path | None, peer: str) -> str | None:
    tool = venvs and venvs.resolve() / PACKAGES[peer] / "bin" / peer
    return shlex.quote(str(tool)) if tool and tool.exists() else None


def set_up(folder: Path, peer: str, tool: str, count: int) -> None:
    for n in range(count):
        if peer == "prereg":
            commit(folder, {f"s{n}/PREREG.md": plan(2 * n)})
            shell(folder / f"s{n}", f"PROVENANCE_CALENDARS= {tool} freeze")
        elif peer == "newlife":
            shell(folder, f"{tool} init s{n}")
            for name, gate in ("goal", "goal"), ("prereg", "pilot"):
                file = folder / f"questions/s{n}/{name}.md"
                file.write_text(f"<!--@{gate}_gate: not_applicable - a benchmark-->\n" + file.read_text())
            shell(folder, f"{tool} freeze questions/s{n}")
        else:
            commit(
                folder, {f"s{n}/plan.md": plan(2 * n) + "".join(f"\n## {name}\n\nAs above.\n" for name in _HEADINGS)}
            )
            shell(folder, f"{tool} prereg seal s{n}/plan.md; git add --all; git commit -qm Seal")
        commit(folder, {f"{'questions/' * (peer == 'newlife')}s{n}/results/eval.json": result(n)})
    if count > 1000:
        shell(folder, "git gc -q")  # As git's own maintenance would.


def check(peer: str, tool: str, count: int) -> str:
    """The command that checks every study. Two of the peers take one study at a time."""
    if peer == "prereg":
        return f"{tool} check"
    each = (
        "audit questions/s{0}" if peer == "newlife" else "prereg verify s{0}/plan.md --results s{0}/results/eval.json"
    )
    return in_shell("\n".join(f"{tool} {each.format(n)}" for n in range(count)))
