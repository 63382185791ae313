from typing import Annotated

from typer import Argument, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import announce


def link(
    id: options.Id,
    globs: Annotated[
        list[str] | None, Argument(metavar="GLOB", help="Paths or globs of results.", show_default=False)
    ] = None,
    drop: Annotated[bool, Option("--drop", help="Release the globs, for files that come later.")] = False,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why; --drop needs it.")] = None,
    hash: Annotated[bool, Option("--hash", help="Enter the files by their hashes, and keep them out of git.")] = False,
    results_seen: Annotated[
        bool, Option("--results-seen", help="Claim files that are older than the freeze. They are retrospective.")
    ] = False,
    registration: Annotated[str | None, Option(metavar="URL", help="The record's address at a registry.")] = None,
    no_commit: options.NoCommit = False,
) -> None:
    """Claim more results for a record. No stamp improves.

    Example: prereg link DEPTH-1 'logs/depth-*.csv'
    """
    written = api.link(
        id,
        *globs or (),
        drop=drop,
        reason=reason,
        hash=hash,
        results_seen=results_seen,
        registration=registration,
        commit=not no_commit,
    )
    claimed = f"{'releases' if drop else 'claims'} {', '.join(globs)}" if globs else f"names {registration}"
    announce(f"{id} {claimed}", written)
