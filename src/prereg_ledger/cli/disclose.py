from typing import Annotated

from typer import Argument, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import announce


def disclose(
    findings: Annotated[list[str], Argument(metavar="FINDING", help="Ids, paths or globs.", show_default=False)],
    reason: Annotated[str, Option(metavar="TEXT", help="What happened. Every report shows it.", show_default=False)],
    accept_current: Annotated[
        bool, Option("--accept-current", help="Accept text that cannot be restored. Its results stay altered.")
    ] = False,
    rule: Annotated[str | None, Option("--rule", metavar="RULE", help="Only the findings of this rule.")] = None,
    base: options.Base = None,
    trusted: options.Trusted = None,
    no_commit: options.NoCommit = False,
) -> None:
    """Own up to findings, so that they no longer fail. No stamp changes.

    Example: prereg disclose results/pilot.csv --reason "The pilot ran before the plan."
    """
    written = api.disclose(
        *findings,
        reason=reason,
        accept_current=accept_current,
        rule=rule,
        base=base,
        trusted=trusted,
        commit=not no_commit,
    )
    announce("Disclosed", written)
