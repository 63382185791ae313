"""`prereg-commit-hook`: `prereg verify --staged`, unless nothing guarded is staged. Then no library is loaded."""

import os
import sys

from prereg_ledger.errors import PreregError
from prereg_ledger.git.guards import nothing_guarded_is_staged
from prereg_ledger.git.repo import Repo


def is_run_by_hand() -> bool:
    """Whether pre-commit or prek runs the hook outside a commit, as `run --all-files` does. Nothing is staged then."""
    return "PRE_COMMIT" in os.environ and "GIT_INDEX_FILE" not in os.environ


def has_nothing_to_check() -> bool:
    try:
        return not is_run_by_hand() and nothing_guarded_is_staged(Repo())
    except (PreregError, OSError, ValueError):
        return False


def main() -> None:
    if not has_nothing_to_check():
        import runpy

        sys.argv[1:] = ["verify", "--staged"]
        runpy.run_module("prereg_ledger", run_name="__main__")
