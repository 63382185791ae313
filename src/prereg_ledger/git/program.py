"""Runs git's plumbing, so that no setting changes its answers. The commit hook loads this, so it imports little."""

import os
import subprocess
from io import BufferedRandom

from prereg_ledger.errors import PreregError

# Grafts, replace refs and a commit-graph file can each fake a parent; none of them travels with a clone.
_GIT = ["git", "--no-replace-objects", "-c", "core.commitGraph=false", "-c", "advice.graftFileDeprecated=false"]
# Our files have LF line ends on every system, which core.safecrlf would refuse beside core.autocrlf.
ANY_LINE_ENDS = ["-c", "core.safecrlf=false"]
_ENVIRONMENT = {
    "GIT_GRAFT_FILE": os.devnull,
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_PLACES = (
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
)
_NO_HOOKS = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": os.devnull}
ASK_FOR_HISTORY = """\
# If an archive has a .git folder, unpack it and clone that. The files alone hold no history: ask for a bundle,
#   git bundle create study.bundle --all
# and read it with `prereg -C study.bundle verify` or `prereg audit study.bundle`."""


class GitError(PreregError):
    """Git itself failed."""


def as_text(output: bytes) -> str:
    return output.decode(errors="backslashreplace")


def entry_name(path: str) -> str:
    """A path on disk as the history and the ledger spell it, also if it is not UTF-8."""
    return as_text(os.fsencode(path))


def nul_joined(paths: list[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


class Git:
    """Git, started in `root`. With `alone`, that is a bare repository, and no other one or hook plays a part."""

    def __init__(self, root: str, alone: bool = False) -> None:
        self.root = root
        inherited = dict(os.environ)
        if alone:
            inherited = {name: value for name, value in inherited.items() if name not in _PLACES}
            inherited.update(_NO_HOOKS, GIT_DIR=root)
        self.environment = {**inherited, **_ENVIRONMENT}

    def spawn(
        self, *args: str, stdin: int | BufferedRandom, stdout: int | BufferedRandom, env: dict[str, str] | None = None
    ) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(
                [*_GIT, *ANY_LINE_ENDS, *args],
                cwd=self.root,
                env={**self.environment, **(env or {})},
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise PreregError("git is not on PATH", "Install git 2.34 or newer.") from None

    def run(self, *args: str, feed: bytes = b"", env: dict[str, str] | None = None) -> bytes:
        return output_of(self.spawn(*args, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env), args[0], feed)

    def ask(self, *args: str) -> str | None:
        """One line of output, or None where git says no."""
        try:
            return as_text(self.run(*args)).strip()
        except GitError:
            return None

    def fields(self, *args: str, feed: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return as_text(self.run(*args, feed=feed)).split("\0")[:-1]


def output_of(process: "subprocess.Popen[bytes]", command: str, feed: bytes | None = None) -> bytes:
    """Wait for a git command, and raise GitError if it failed."""
    with process:
        output, complaint = process.communicate(feed)
    if process.returncode:
        first, _, rest = as_text(complaint).strip().partition("\n")
        raise GitError(f"git {command} failed: {first.removeprefix('fatal: ') or 'it gave no reason'}", rest.strip())
    return output
