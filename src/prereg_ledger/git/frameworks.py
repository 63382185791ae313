"""Rebuilds what git tells a pre-push hook, when pre-commit or prek runs the hook instead."""

import os
import subprocess

from prereg_ledger.errors import PreregError
from prereg_ledger.git.program import as_text


def pushed_refs() -> list[str]:
    """Git's line for the one ref that a framework passes on in the environment. Empty if it was run by hand."""
    variables = os.environ
    tip = variables.get("PRE_COMMIT_TO_REF") or variables.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    url = variables.get("PRE_COMMIT_REMOTE_URL") or variables.get("PRE_COMMIT_REMOTE_NAME") or "origin"
    ref = variables.get("PRE_COMMIT_REMOTE_BRANCH")
    # PRE_COMMIT_FROM_REF is no use: it is some local ancestor whenever the remote's tip has not been fetched.
    return [f"- {tip} {ref} {_remote_tip(url, ref)}"] if ref else []


def _remote_tip(url: str, ref: str) -> str:
    """The ref's commit on the remote, or 0 for a new ref. Git may ask for credentials at the terminal."""
    done = subprocess.run(["git", "ls-remote", "--", url, ref], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        fix = "# This hook needs no second connection:\nprereg hook install"
        raise PreregError(f"the remote did not say where {ref} stands, so the push was not checked", fix)
    listed = (line.split("\t") for line in as_text(done.stdout).splitlines())
    return next((commit for commit, name in listed if name == ref), "0")
