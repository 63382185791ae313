import os
from typing import Annotated, Literal

from typer import Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import say
from prereg_ledger.text.visible import quoted


def new(
    id: options.Id,
    template: Annotated[
        Literal["short", "ml", "osf"], Option(help="A short plan, an ML experiment, or the topics of OSF.")
    ] = "short",
    path: Annotated[str | None, Option(metavar="FILE", help="Where to write it. Default: ID.md.")] = None,
) -> None:
    """Write a draft from a template.

    Example: prereg new DEPTH-1 --template ml
    """
    draft = os.path.relpath(api.new(id, template=template, path=path))
    say(f"Wrote {draft}. Replace each [FILL IN: …], and then:", f"prereg freeze {quoted(draft)}")
