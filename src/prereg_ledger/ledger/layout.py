"""Where the ledger lives. The hook's quick path loads this, so it imports nothing."""

LEDGER = ".prereg-ledger"
CONFIG = f"{LEDGER}/config.yaml"
UNOWNED = "_"
"""The folder for disclosures of findings that belong to no record. No ID starts with an underscore."""
DEFAULT_RESULTS = "results/"
FORMAT = 1
"""The format of an entry, unless it uses what only a later one has."""
NEWEST_FORMAT = 2


def freeze_path(record_id: str) -> str:
    return f"{LEDGER}/{record_id}/freeze.yaml"


def owner(path: str) -> str | None:
    """The ID whose entry this path is, if it is an entry."""
    parts = path.split("/")
    return parts[1] if len(parts) == 3 and parts[0] == LEDGER and path.endswith(".yaml") else None


def snapshot_path(record_id: str, path: str) -> str:
    """Where the frozen copy of a file is. Quarto and bookdown render nothing in a folder that starts with `_`."""
    return f"_snapshots/{record_id}/{path}"
