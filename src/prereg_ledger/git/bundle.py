"""Reads a git bundle, by unpacking it into a bare repository in a temporary folder."""

import os
import re
import tempfile
from collections.abc import Callable
from typing import NamedTuple

from prereg_ledger.errors import PreregError, Unproven
from prereg_ledger.git.program import ASK_FOR_HISTORY, Git, GitError, as_text

_SIGNATURES = (b"# v2 git bundle\n", b"# v3 git bundle\n")
_REF = re.compile(r"([0-9a-f]{40}|[0-9a-f]{64}) (HEAD|refs/\S+)")
_MAX_HEADER_BYTES = 2**24
_MAKE_WHOLE = "# Ask for one that was made in a full clone, with:\n#   git bundle create study.bundle --all"


class Unpacked(NamedTuple):
    """`git` runs in the new repository. `branches` lists the candidates, if none of them is clearly the head."""

    git: Git
    remove: Callable[[], None]
    branches: list[str]


def unpack(file: str) -> Unpacked:
    refs = _read_header(file)
    folder = tempfile.TemporaryDirectory(prefix="prereg-", ignore_cleanup_errors=True)
    try:
        git = Git(os.path.realpath(folder.name), alone=True)
        hash_name = "sha1" if len(next(iter(refs.values()))) == 40 else "sha256"
        git.run("init", "--quiet", "--bare", "--template=", f"--object-format={hash_name}")
        _fill(git, file, refs)
        branches = _candidate_heads(git, refs)
        if len(branches) == 1:
            git.run("update-ref", "--no-deref", "HEAD", f"{refs[branches.pop()]}^{{commit}}")
    except BaseException:
        folder.cleanup()
        raise
    return Unpacked(git, folder.cleanup, branches)


def _read_header(file: str) -> dict[str, str]:
    """Ref to object id."""
    with open(file, "rb") as opened:
        if opened.readline(20) not in _SIGNATURES:
            raise PreregError("this is neither a folder nor a git bundle", ASK_FOR_HISTORY, path=file)
        lines = as_text(opened.read(_MAX_HEADER_BYTES).partition(b"\n\n")[0]).split("\n")
    if any(line.startswith(("-", "@filter")) for line in lines):
        raise Unproven("this bundle holds only a part of the history, so nothing can be proven", _MAKE_WHOLE, path=file)
    refs = {found[2]: found[1] for line in lines if (found := _REF.fullmatch(line))}
    if not refs:
        raise _damaged(file, "it names no branch")
    return refs


def _fill(git: Git, file: str, refs: dict[str, str]) -> None:
    updates = "".join(f"update {name} {target}\n" for name, target in refs.items() if name != "HEAD")
    try:
        git.run("bundle", "unbundle", os.path.abspath(file))
    except GitError as error:
        if re.search("No space left|quota exceeded|File too large|died of signal 25", error.message + error.fix):
            fix = "Set TMPDIR to a folder with room for a copy of the bundle."
            raise PreregError("there is no room to unpack this bundle", fix, path=file) from None
        raise _damaged(file, error.message) from None
    try:
        git.run("rev-list", "--objects", "--quiet", "--stdin", feed="\n".join(refs.values()).encode())
    except GitError:
        message = "this bundle lacks commits or files of its own history, as one from a shallow clone does"
        raise Unproven(message, _MAKE_WHOLE, path=file) from None
    try:
        git.run("update-ref", "--stdin", feed=updates.encode())
    except GitError as error:
        raise _damaged(file, error.message) from None


def _candidate_heads(git: Git, refs: dict[str, str]) -> list[str]:
    """HEAD; or else the usual main branch; or else the refs that no other ref contains."""
    for name in ("HEAD", "refs/heads/main", "refs/heads/master"):
        if name in refs:
            return [name]
    tips = {commit: name for name in reversed(refs) if (commit := git.ask("rev-parse", f"{name}^{{commit}}"))}
    newest = (git.ask("merge-base", "--independent", *tips) or "").split()
    return sorted(tips[commit] for commit in newest) or list(refs)


def _damaged(file: str, reason: str) -> PreregError:
    return PreregError(f"this bundle is damaged or cut short ({reason})", "Download or copy it again.", path=file)
