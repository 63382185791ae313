"""`show`: what is read from a record's file."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Directory

if TYPE_CHECKING:
    from prereg_ledger.records.model import Reading


def show(file: Directory, repo: Directory = ".") -> "Reading":
    """Parse any record, with the files that it includes. It need not be frozen, nor in a repository."""
    from prereg_ledger.records.reader import read_plan
    from prereg_ledger.records.summary import check_size

    path, name = Path(os.path.abspath(Path(repo, file))), str(file).encode(errors="replace").decode()
    if not path.is_file():
        raise PreregError(f"no such file: {name}", "Name a record's file. For a frozen ID, use `prereg status ID`.")
    root = next((folder for folder in path.parents if (folder / ".git").exists()), path.parent)

    def read(relative: str) -> bytes | None:
        if not os.path.isfile(root / relative):
            return None
        check_size((root / relative).stat().st_size, relative)
        return (root / relative).read_bytes()

    plan = path.relative_to(root).as_posix()
    return read_plan(plan, read(plan) or b"", read).model_copy(update={"path": name})
