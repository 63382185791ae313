from typing import Annotated

from typer import Argument, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import announce


def link(
    id: options.Id,
    globs: Annotated[list[str], Argument(metavar="GLOB", help="Paths or globs of results.", show_default=False)],
    drop: Annotated[bool, Option("--drop", help="Release the globs, for files that come later.")] = False,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why; --drop needs it.")] = None,
    no_commit: options.NoCommit = False,
) -> None:
    """Claim more results for a record. No stamp improves.

    Example: prereg link DEPTH-1 'logs/depth-*.csv'
    """
    written = api.link(id, *globs, drop=drop, reason=reason, commit=not no_commit)
    announce(f"{id} {'releases' if drop else 'claims'} {', '.join(globs)}", written)
