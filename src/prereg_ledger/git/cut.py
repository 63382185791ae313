"""Lets the commit hook leave out the history from before the first study.

The engine notes a commit, the cut, with the globs that the records claim. No commit up to the cut holds an entry or
a file under those globs. That is a fact about a commit id, so it cannot go stale.
"""

import copy
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from prereg_ledger.git.notes import read_note, write_note
from prereg_ledger.git.program import as_text
from prereg_ledger.git.repo import Repo


class Cut(NamedTuple):
    commit: str
    globs: frozenset[str]


def write_cut(repo: Repo, cut: Cut | None) -> None:
    write_note(repo, "cut", [cut.commit, *sorted(cut.globs)] if cut else [])


def read_cut(repo: Repo) -> Cut | None:
    fields = read_note(repo, "cut")
    return Cut(fields[0], frozenset(fields[1:])) if fields else None


@contextmanager
def after_cut(repo: Repo, head: str, cut: str) -> Iterator[Repo]:
    """The same repository, in which the head's history starts at the cut, and wherever a branch left before it."""
    listed = as_text(repo.run("rev-list", "--boundary", head, "--not", cut, "--")).split()
    with tempfile.TemporaryDirectory() as folder:
        # Git takes the commits in this file to have no parents, as it does in a shallow clone.
        roots = Path(folder, "roots")
        roots.write_bytes("".join(f"{line[1:]}\n" for line in listed if line.startswith("-")).encode())
        recent = copy.copy(repo)
        recent.environment = {**repo.environment, "GIT_SHALLOW_FILE": str(roots)}
        yield recent
