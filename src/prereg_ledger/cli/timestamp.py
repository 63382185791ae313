from typing import Annotated

from typer import Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import announce


def timestamp(
    id: options.Id,
    tsa: Annotated[str, Option(metavar="URL", help="An RFC 3161 authority. There is no default.", show_default=False)],
    tsa_roots: options.TsaRoots = None,
    timeout: Annotated[float, Option(metavar="SECONDS", min=0.1, max=3600, help="How long to wait.")] = 30,
    no_commit: options.NoCommit = False,
) -> None:
    """Have an outside authority date the sealed text. Only a digest is sent.

    Example: prereg timestamp DEPTH-1 --tsa https://tsa.example.org --tsa-roots root.pem
    """
    announce(
        f"Timestamped {id}", api.timestamp(id, tsa=tsa, tsa_roots=tsa_roots, timeout=timeout, commit=not no_commit)
    )
