"""Entries to and from bytes."""

import hashlib
from collections.abc import Callable

from prereg_ledger.errors import InvalidInput, PreregError
from prereg_ledger.ledger import entries, layout
from prereg_ledger.ledger.entries import Entry, Freeze
from prereg_ledger.text import yamlio

MAX_ENTRY_BYTES = 64 * 2**20
_MODELS: dict[str, type[Entry]] = {
    "freeze": Freeze,
    "link": entries.Link,
    "block": entries.BlockFile,
    "disclosure": entries.Disclosure,
    "run": entries.Run,
    "seen": entries.Seen,
    "cosign": entries.Cosign,
    "timestamp": entries.Timestamp,
}


class NewerFormat(PreregError):
    """An entry that only a later release can read."""


def parse(data: bytes | None, path: str) -> yamlio.Parsed:
    """None stands for a file that was too large to read."""
    if data is None:
        raise InvalidInput(f"past the limit of {MAX_ENTRY_BYTES // 2**20} MiB", "Remove the file.", path=path)
    return yamlio.parse_file(data, path)


def load(data: bytes | None, path: str) -> Entry:
    parsed = parse(data, path)
    fix = "Entries are written by prereg's own commands."
    if not isinstance(parsed.value, dict):
        raise parsed.error((), "not a ledger entry", fix)
    version = str(parsed.value.get("format"))
    if version.isascii() and version.isdigit() and int(version[:9]) > layout.NEWEST_FORMAT:
        message = f"written in ledger format {version[:9]}, and this release reads format {layout.NEWEST_FORMAT}"
        raise NewerFormat(message, "Please upgrade prereg-ledger.", path=path)
    model = _MODELS.get(str(parsed.value.get("entry")))
    if not model:
        raise parsed.error(("entry",), f"`entry` must be one of {', '.join(_MODELS)}", fix)
    entry = parsed.model(model)
    if isinstance(entry, Freeze) and path != layout.freeze_path(entry.id):
        raise InvalidInput(f"the freeze of {entry.id} belongs at {layout.freeze_path(entry.id)}", fix, path=path)
    if not isinstance(entry, Freeze) and path.endswith("/freeze.yaml"):
        raise parsed.error(("entry",), "not a freeze", fix)
    return entry


def store(record_id: str, entry: Entry, taken: Callable[[str], object]) -> dict[str, bytes]:
    """The entry's path and bytes. It is named after its content, so parallel branches do not conflict."""
    fingerprinted = isinstance(entry, Freeze) and any(seen.sha256 for seen in entry.seen)
    if fingerprinted or any(getattr(entry, key) for key in entries.FORMAT_2_KEYS.get(entry.entry, ())):
        entry = entry.model_copy(update={"format": 2})
    data = yamlio.dump(entry)
    if isinstance(entry, Freeze):
        return {layout.freeze_path(record_id): data}
    name = f"{layout.LEDGER}/{record_id}/{entry.entry}-{hashlib.sha256(data).hexdigest()[:12]}"
    path, copy = f"{name}.yaml", 1
    while taken(path):
        copy += 1
        path = f"{name}-{copy}.yaml"
    return {path: data}
