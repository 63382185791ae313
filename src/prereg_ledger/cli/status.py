from typing import Annotated

from typer import Argument

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import document, emit, screen_for


def status(
    id: Annotated[str | None, Argument(metavar="ID", help="One record, with its commit graph.")] = None,
    rev: options.Rev = None,
    tsa_roots: options.TsaRoots = None,
    format: options.ReviewFormat = "text",
    output: options.Output = None,
) -> None:
    """Show each record's state, stamp, verdict and next step.

    Example: prereg status --format html --output report.html
    """
    evidence = api.status(id, rev=rev, tsa_roots=tsa_roots, exhibits=format == "html" or id is not None)
    if format != "text":
        emit(document(evidence, format), output)
        return
    with screen_for(output) as screen:
        if id is None:
            from prereg_ledger.render.overview import print_status

            print_status(screen, evidence.report)
        else:
            from prereg_ledger.render.study import print_study

            print_study(screen, evidence)
