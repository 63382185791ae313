"""`show`: what is read from a record's file."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Directory, Repo, bundle_at

if TYPE_CHECKING:
    from prereg_ledger.records.includes import Read
    from prereg_ledger.records.model import Reading


def show(file: Directory, repo: Directory = ".") -> "Reading":
    """Parse any record, with the files that it includes. It need not be frozen, nor in a repository."""
    from prereg_ledger.records.reader import read_plan

    name = str(file).encode(errors="replace").decode()
    plan, read = _in_bundle(file, repo) if bundle_at(repo) else _on_disk(file, repo)
    content = read(plan)
    if content is None:
        raise PreregError(f"no such file: {name}", "Name a record's file. For a frozen ID, use `prereg status ID`.")
    return read_plan(plan, content, read).model_copy(update={"path": name})


def _on_disk(file: Directory, folder: Directory) -> tuple[str, "Read"]:
    """The file's path from the root of its repository, or else from its folder, and a reader of such paths."""
    from prereg_ledger.records.summary import check_size

    path = Path(os.path.abspath(Path(folder, file)))
    root = next((each for each in path.parents if os.path.exists(each / ".git")), path.parent)

    def read(relative: str) -> bytes | None:
        if not os.path.isfile(root / relative):
            return None
        check_size((root / relative).stat().st_size, relative)
        return (root / relative).read_bytes()

    return path.relative_to(root).as_posix(), read


def _in_bundle(file: Directory, bundle: Directory) -> tuple[str, "Read"]:
    from prereg_ledger.git.objects import open_blobs

    repo = Repo(bundle)
    head, blobs = repo.require_commit("HEAD"), open_blobs(repo)

    def read(path: str) -> bytes | None:
        blob = repo.blobs_at(head, [path]).get(path)
        return blobs.read(blob) if blob else None

    return Path(file).as_posix(), read
