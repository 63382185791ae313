import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.render.screen import Screen


def diff(id: options.Id) -> None:
    """Compare a record's frozen text with today's.

    Example: prereg diff DEPTH-1
    """
    with Screen() as screen:
        screen.diff(api.diff(id) or f"{id} reads as it was frozen.\n")
