from typer import Exit

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import emit
from prereg_ledger.errors import Unproven
from prereg_ledger.render.screen import Screen


def verdict(id: options.Id, format: options.TextOrJson = "text") -> None:
    """Compute the verdict from the frozen gates. Exit 3 if there is none.

    Example: prereg verdict DEPTH-1
    """
    from prereg_ledger.render.jsontext import as_json
    from prereg_ledger.render.verdict import print_verdict

    found = api.verdict(id)
    if format == "json":
        emit(as_json(found))
    else:
        with Screen() as screen:
            print_verdict(screen, found)
    raise Exit(0 if found.decided else Unproven.exit_code)
