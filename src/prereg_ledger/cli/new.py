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
        Literal["short", "ml", "osf"] | None,
        Option(help="A short plan (the default), an ML experiment, or the topics of OSF."),
    ] = None,
    from_url: Annotated[
        str | None, Option("--from", metavar="URL", help="Fetch the text of this public OSF registration.")
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", min=0.1, max=3600, help="How long to wait for OSF.")] = 60,
    path: Annotated[str | None, Option(metavar="FILE", help="Where to write it. Default: ID.md.")] = None,
) -> None:
    """Write a draft from a template, or from an OSF registration.

    Example: prereg new DEPTH-1 --template ml
    """
    draft = os.path.relpath(api.new(id, template=template, from_url=from_url, timeout=timeout, path=path))
    task = "Say under `results:` where its results will go" if from_url else "Replace each [FILL IN: …]"
    say(f"Wrote {draft}. {task}, and then:", f"prereg freeze {quoted(draft)}")
