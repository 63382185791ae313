"""`show`: what is read from a record's file."""

from pathlib import Path
from typing import TYPE_CHECKING

from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Directory
from prereg_ledger.text.canonical import canonical

if TYPE_CHECKING:
    from prereg_ledger.records.model import Record


def show(file: Directory, repo: Directory = ".") -> "Record":
    """Parse any record. It need not be frozen, nor in a repository."""
    from prereg_ledger.records.reader import read_record
    from prereg_ledger.records.summary import check_size

    path, name = Path(repo, file), str(file).encode(errors="replace").decode()
    if not path.is_file():
        raise PreregError(f"no such file: {name}", "Name a record's file. For a frozen ID, use `prereg status ID`.")
    check_size(path.stat().st_size, name)
    return read_record(canonical(path.read_bytes()), name)
