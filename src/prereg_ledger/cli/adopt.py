from typing import Annotated

from typer import Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import landing, say
from prereg_ledger.text.visible import counted


def adopt(
    pair: options.Pair = None,
    records: options.Records = None,
    frozen_at: options.FrozenAt = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would be adopted, and write nothing.")] = False,
    no_commit: options.NoCommit = False,
) -> None:
    """Put what an audit finds into the ledger. No stamp improves.

    Example: prereg adopt --dry-run
    """
    from prereg_ledger.render.phrases import tally

    adoption = api.adopt(
        pairs=options.pairs(pair), records=records or (), frozen_at=frozen_at, dry_run=dry_run, commit=not no_commit
    )
    results, count = adoption.audit.results_by_record(), counted(len(adoption.entries), "record")
    say(
        *(f"{entry.path} as {entry.id}: {tally(results[entry.path]) or 'no result'}" for entry in adoption.entries),
        *adoption.notes,
        f"Would adopt {count}. Nothing was written." if dry_run else f"Adopted {count}, {landing(adoption.commit)}.",
    )
