"""Builds the inputs, and prints whole-process medians, peak memory and ratios."""

import argparse
import json
import os
import sysconfig
import tempfile
from pathlib import Path

from benchmarks.cases import GROUPS, Cases
from benchmarks.ratios import ratios
from benchmarks.timing import Figure, measure


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, help="time these groups alone")
    parser.add_argument("--peers", type=Path, help="a folder with a venv for each peer, named after its package")
    parser.add_argument("--long-history", type=Path, help="a clone to put three studies on, such as git/git")
    parser.add_argument("--audit", type=Path, help="a clone to audit, such as GodlyDonuts/shohin")
    parser.add_argument("--keep", type=Path, help="build the inputs in this folder, and use them again")
    parser.add_argument("--rounds", type=int, default=15, help="runs of each command; of a slow one, three")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    options = parser.parse_args()

    figures: dict[str, Figure] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        _isolate(folder)
        cases = Cases(folder, options.peers, options.long_history, options.audit)
        for group in options.only:
            for name, figure in measure(list(getattr(cases, group)()), options.rounds).items():
                figures[name] = figure
                print(f"{name:20}{figure.seconds:9.3f} s{figure.megabytes:7.0f} MB", flush=True)
    quotients = {name: round(value, 3) for name, value in ratios(figures)}
    print("", *(f"{name:42}{value:8.2f}" for name, value in quotients.items()), sep="\n")
    if options.json:
        columns = {
            key: {name: round(getattr(each, key), 4) for name, each in figures.items()} for key in Figure._fields
        }
        options.json.parent.mkdir(parents=True, exist_ok=True)
        options.json.write_text(json.dumps({**columns, "ratio": quotients}, indent=2) + "\n")


def _isolate(folder: Path) -> None:
    """Cached bytecode for every tool, none of the user's git settings, and no calendar for the peer to contact."""
    settings = folder / "gitconfig"
    settings.write_text("[user]\n\tname = Benchmark\n\temail = benchmark@example.org\n[maintenance]\n\tauto = false\n")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(GIT_CONFIG_GLOBAL=str(settings), GIT_CONFIG_NOSYSTEM="1", PROVENANCE_CALENDARS="")
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


if __name__ == "__main__":
    main()
