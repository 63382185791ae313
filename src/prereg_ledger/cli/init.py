from typing import Annotated, Literal

from typer import Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import say


def init(
    ci: Annotated[Literal["github", "gitlab"] | None, Option(help="Also write a CI file.")] = None,
    source: Annotated[str | None, Option(metavar="REQUIREMENT", help="What pip installs in CI.")] = None,
    no_hooks: Annotated[bool, Option("--no-hooks", help="Install no hooks.")] = False,
    no_commit: options.NoCommit = False,
) -> None:
    """Set up the config, the hooks and CI. Safe to run twice.

    Example: prereg init --ci github
    """
    say(*api.init(ci=ci, source=source, hooks=not no_hooks, commit=not no_commit))
