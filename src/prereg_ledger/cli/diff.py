import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.render.difference import print_difference
from prereg_ledger.render.screen import Screen


def diff(id: options.Id) -> None:
    """Compare a record's frozen text with today's, word by word.

    Example: prereg diff DEPTH-1
    """
    with Screen() as screen:
        print_difference(screen, api.diff(id) or f"{id} reads as it was frozen.\n")
