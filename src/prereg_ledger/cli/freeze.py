from typing import Annotated

from typer import Argument, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import landing
from prereg_ledger.render.screen import Screen
from prereg_ledger.text.visible import counted


def freeze(
    records: Annotated[
        list[str],
        Argument(
            metavar="RECORD",
            help="The files to freeze. Those of one stem, or with --id, are one record.",
            show_default=False,
        ),
    ],
    id: Annotated[str | None, Option("--id", metavar="ID", help="Default: from the record, or its name.")] = None,
    results: Annotated[list[str] | None, Option(metavar="GLOB", help="Where the results will be. Repeatable.")] = None,
    protocol: Annotated[str | None, Option(metavar="FILE", help="Take the protocol keys from a second file.")] = None,
    snapshot: Annotated[
        bool, Option("--snapshot", help="Freeze a copy, for a manuscript that must go on changing.")
    ] = False,
    results_seen: Annotated[
        bool, Option("--results-seen", help="Freeze although results exist. They are stamped retrospective.")
    ] = False,
    no_commit: options.NoCommit = False,
) -> None:
    """Freeze a record, before its experiment.

    Example: prereg freeze plan.md --id DEPTH-1 --results 'results/depth/**'
    """
    frozen = api.freeze(
        *records,
        id=id,
        results=results or (),
        protocol=protocol,
        snapshot=snapshot,
        results_seen=results_seen,
        commit=not no_commit,
    )
    with Screen() as screen:
        for each in frozen:
            entry = each.entry
            screen.gap()
            screen.text(f"Froze {entry.path} as {entry.id}, {landing(each.commit)}.", style="bold")
            screen.line(f"  digest {entry.digest}")
            if entry.snapshot_of:
                screen.text(f"{entry.snapshot_of}, which you may go on changing", 2, lead="copies ")
            if entry.files:
                screen.text(", ".join(seal.path for seal in entry.files), 2, lead="with   ")
            held = ": no result may come before an admission" if entry.state == "held" else ""
            screen.text(entry.state + held, 2, lead="state  ")
            screen.text(", ".join(entry.results), 2, lead="claims ")
            if entry.data_at_freeze:
                screen.text(f"{', '.join(entry.data_at_freeze)}: there already, as reports will say", 2, lead="data   ")
            if entry.seen:
                screen.text(f"{counted(len(entry.seen), 'result')}, retrospective and disclosed", 2, lead="seen   ")
            for note in each.notes:
                screen.text(note, 2, lead=("note   ", "yellow"))
        if frozen[0].commit:
            screen.text("Next: push this commit, run the experiment, and commit its results.")
