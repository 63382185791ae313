from typing import Annotated

from typer import Argument

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.formats import Anonymous, StatusFormat
from prereg_ledger.cli.output import deliver, screen_for, warn_if_anonymous
from prereg_ledger.render.formats import formats_of


def status(
    id: Annotated[str | None, Argument(metavar="ID", help="One record, with its commit graph.")] = None,
    rev: options.Rev = None,
    tsa_roots: options.TsaRoots = None,
    format: StatusFormat = "text",
    anonymous: Anonymous = False,
    output: options.Output = None,
) -> None:
    """Show each record's state, stamp, verdict and next step.

    Example: prereg status --format html --output report.html
    """
    chosen = formats_of("status")[format]
    one_study = chosen.on_screen and id is not None
    detailed = chosen.needs_evidence or one_study
    evidence = api.status(id, rev=rev, tsa_roots=tsa_roots, detailed=detailed, anonymous=anonymous)
    warn_if_anonymous(evidence)
    if one_study:
        from prereg_ledger.render.study import print_study

        with screen_for(output) as screen:
            print_study(screen, evidence)
    else:
        deliver(evidence, format, output, by="status")
