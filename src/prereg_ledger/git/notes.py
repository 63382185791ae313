"""Small files in the git directory that the engine leaves for the commit hook. A lost one only costs time."""

import os

from prereg_ledger import __version__
from prereg_ledger.git.program import as_text
from prereg_ledger.git.repo import Repo


def write_note(repo: Repo, name: str, fields: list[str]) -> None:
    file = os.path.join(repo.git_dir, "prereg", name)
    draft = f"{file}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(file), exist_ok=True)
        with open(draft, "wb") as opened:
            opened.write("\0".join([__version__, *fields, "end"]).encode(errors="backslashreplace"))
        os.replace(draft, file)
    except OSError:
        return


def read_note(repo: Repo, name: str) -> list[str]:
    """Empty if there is none, or if it is cut short or from another version."""
    try:
        with open(os.path.join(repo.git_dir, "prereg", name), "rb") as opened:
            fields = as_text(opened.read()).split("\0")
    except OSError:
        return []
    return fields[1:-1] if (fields[0], fields[-1]) == (__version__, "end") else []
