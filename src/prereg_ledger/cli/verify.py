from typing import Annotated

from typer import Exit, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.formats import VerifyFormat
from prereg_ledger.cli.output import deliver


def verify(
    rev: options.Rev = None,
    staged: Annotated[bool, Option("--staged", help="Judge what is about to be committed.")] = False,
    strict: options.Strict = False,
    base: options.Base = None,
    trusted: options.Trusted = None,
    tsa_roots: options.TsaRoots = None,
    format: VerifyFormat = "text",
    output: options.Output = None,
) -> None:
    """Check every record and result against the history.

    Example: prereg verify --base origin/main --format github
    """
    if staged and format == "text" and not (strict or rev or base or trusted or output) and _passes_in_silence():
        return
    report = api.verify(rev=rev, staged=staged, strict=strict, base=base, trusted=trusted, tsa_roots=tsa_roots)
    raise Exit(deliver(report, format, output))


def _passes_in_silence() -> bool:
    """A staged commit that passes prints nothing, so it needs no report, and seldom the whole history."""
    from prereg_ledger.commands.shared.recent import recent_history_passes
    from prereg_ledger.commit_hook import has_nothing_to_check
    from prereg_ledger.git.repo import Repo, bundle_at

    return not bundle_at(".") and (has_nothing_to_check() or recent_history_passes(Repo()))
