from typing import Annotated

from typer import Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import announce


def cosign(
    id: options.Id,
    key: Annotated[str | None, Option(metavar="FILE", help="Your SSH key. Default: git's, or ssh's own.")] = None,
    line: Annotated[int | None, Option(metavar="N", help="Sign only the block that starts at this line.")] = None,
    no_commit: options.NoCommit = False,
) -> None:
    """Sign the amendments and admissions that wait for you.

    Example: prereg cosign DEPTH-1 --key ~/.ssh/id_ed25519
    """
    announce(f"Co-signed {id}", api.cosign(id, key=key, line=line, commit=not no_commit))
