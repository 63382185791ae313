import sys
from typing import Annotated

from typer import Argument, Exit, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.render.screen import Screen


def run(
    id: options.Id,
    command: Annotated[list[str], Argument(metavar="COMMAND", help="The experiment, after `--`.", show_default=False)],
    output: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Under one_attempt, what this run writes. Repeatable.")
    ] = None,
) -> None:
    """Run an experiment if its record is in force, and log the run.

    Example: prereg run DEPTH-1 -- python train.py --seed 1
    """
    raise Exit(api.run(id, command, outputs=output or (), say=_say))


def _say(line: str) -> None:
    """The standard output is the experiment's own."""
    with Screen(sys.stderr) as screen:
        screen.text(line, lead="prereg: ")
