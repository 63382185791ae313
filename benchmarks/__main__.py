"""Builds the inputs, and prints whole-process medians, peak memory, and how each target stands."""

import argparse
import json
import os
import shutil
import sysconfig
import tempfile
from pathlib import Path

from benchmarks.cases import GROUPS, Cases
from benchmarks.targets import reached
from benchmarks.timing import Figure, measure


def main() -> None:
    options = _parser().parse_args()
    figures: dict[str, Figure] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        if options.rebuild:
            shutil.rmtree(folder / "ours", ignore_errors=True)
        _isolate(folder)
        cases = Cases(folder, options.peers, options.long_history, options.audit, 10 if options.quick else 1)
        for group in options.only:
            works = list(getattr(cases, group)())
            if options.build_only:
                continue
            for name, figure in measure(works, 0 if options.quick else options.rounds).items():
                figures[name] = figure
                row = f"{figure.seconds:9.3f} s{figure.processor:9.3f} s of processor{figure.megabytes:7.0f} MB"
                print(f"{name:20}{row}", flush=True)
    _report(figures, options.clock, options.json)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, help="time these groups alone")
    parser.add_argument("--quick", action="store_true", help="a tenth of each size, run once: a trial of the benchmark")
    parser.add_argument("--peers", type=Path, help="a folder with a venv for each peer, named after its package")
    parser.add_argument("--long-history", type=Path, help="a clone to put three studies on, such as git/git")
    parser.add_argument("--audit", type=Path, help="a clone to audit, such as GodlyDonuts/shohin")
    parser.add_argument("--keep", type=Path, help="build the inputs in this folder, and use them again")
    parser.add_argument("--rebuild", action="store_true", help="build our kept inputs again, but not the peers'")
    parser.add_argument("--build-only", action="store_true", help="time nothing")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each command that takes under a second")
    parser.add_argument("--clock", choices=("seconds", "processor"), default="seconds", help="what the ratios compare")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    return parser


def _report(figures: dict[str, Figure], clock: str, file: Path | None) -> None:
    values = dict(reached(figures, clock))
    print()
    for target, value in values.items():
        bound = f"at least {target.at_least:g}" if target.at_least else f"at most {target.at_most:g}"
        print(
            f"{target!s:36}{value:8.2f}  {bound:14}{'met' if target.at_least <= value <= target.at_most else 'MISSED'}"
        )
    if file:
        saved = {key: {name: round(getattr(each, key), 4) for name, each in figures.items()} for key in Figure._fields}
        saved["ratio"] = {str(target): round(value, 3) for target, value in values.items()}
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(saved, indent=2) + "\n")


def _isolate(folder: Path) -> None:
    """Cached bytecode for every tool, none of the user's git settings, and no calendar for the peer to contact."""
    settings = folder / "gitconfig"
    settings.write_text("[user]\n\tname = Benchmark\n\temail = benchmark@example.org\n[maintenance]\n\tauto = false\n")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(GIT_CONFIG_GLOBAL=str(settings), GIT_CONFIG_NOSYSTEM="1", PROVENANCE_CALENDARS="")
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


if __name__ == "__main__":
    main()
