from typing import Annotated

from typer import Argument

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import emit
from prereg_ledger.render.screen import Screen


def show(
    file: Annotated[str, Argument(metavar="FILE", help="A record, frozen or not.", show_default=False)],
    format: options.TextOrJson = "text",
) -> None:
    """Show what is read from a record.

    Example: prereg show plan.md --format json
    """
    from prereg_ledger.render.jsontext import as_json
    from prereg_ledger.render.record import print_record

    record = api.show(file)
    if format == "json":
        emit(as_json(record.model_dump(mode="json", by_alias=True)))
    else:
        with Screen() as screen:
            print_record(screen, record)
