import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import say


def restore(id: options.Id) -> None:
    """Put the sealed text back, and save what it replaces.

    Example: prereg restore DEPTH-1
    """
    written = api.restore(id)
    lines = [f"Restored and staged {path}" for path in written.files] or [f"{id} holds its sealed text already."]
    say(*lines, *written.notes)
