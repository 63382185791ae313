import sys
from typing import Annotated, get_args

from typer import Argument, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import announce
from prereg_ledger.errors import PreregError
from prereg_ledger.ledger.labels import Kind


def amend(
    ids: Annotated[list[str], Argument(metavar="ID", help="The records to append to.", show_default=False)],
    kind: Annotated[Kind, Option(metavar="KIND", help=f"One of {', '.join(get_args(Kind))}.")] = "amendment",
    message: Annotated[list[str] | None, Option("--message", "-m", metavar="TEXT", help="A paragraph.")] = None,
    file: Annotated[str | None, Option("--file", metavar="FILE", help="Take the block from this file.")] = None,
    repin: Annotated[
        list[str] | None, Option(metavar="FILE", help="Commit this changed pinned file, and pin it again. Repeatable.")
    ] = None,
    no_commit: options.NoCommit = False,
) -> None:
    """Append a dated block to a frozen record.

    Example: prereg amend DEPTH-1 --kind deviation -m "Seed 3 crashed and was run again."
    """
    draft = None
    if not message and not file:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise PreregError("there is no text, and no terminal for an editor", "Give -m TEXT or --file FILE.")
        from prereg_ledger.git.editor import compose
        from prereg_ledger.git.repo import Repo
        from prereg_ledger.ledger.deviations import TEMPLATE

        draft = compose(Repo(), TEMPLATE if kind == "deviation" else "")
    text = "\n\n".join(message) if message else None
    try:
        written = api.amend(*ids, kind=kind, text=text, file=draft or file, repin=repin or (), commit=not no_commit)
    except PreregError as error:
        error.fix += f"\nYour text is kept in {draft}" if draft else ""
        raise
    if draft:
        draft.unlink()
    announce(f"Added the {kind} to {', '.join(ids)}", written)
