"""Finds a repository and runs git's plumbing in it. The hook's quick path loads this, so it imports little."""

import os
import subprocess
from io import BufferedRandom

from prereg_ledger.errors import PreregError

# Grafts, replace refs and a commit-graph file can each fake a parent; none of them travels with a clone.
_GIT = ["git", "--no-replace-objects", "-c", "core.commitGraph=false", "-c", "advice.graftFileDeprecated=false"]
_ENVIRONMENT = {
    "GIT_GRAFT_FILE": os.devnull,
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_EMPTY_BLOBS = {
    "sha1": "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "sha256": "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}
Directory = str | os.PathLike[str]


class GitError(PreregError):
    """Git itself failed."""


def as_text(output: bytes) -> str:
    return output.decode(errors="backslashreplace")


def nul_joined(paths: list[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


class Repo:
    """The repository that holds a directory."""

    def __init__(self, directory: Directory = ".") -> None:
        self.start = self.root = os.path.realpath(directory)
        self._environment = {**os.environ, **_ENVIRONMENT}
        if not os.path.isdir(self.start):
            raise PreregError(f"no such directory: {directory}", "Name a folder inside a git repository.")
        places = [word for name in ("objects", "index", "hooks") for word in ("--git-path", name)]
        facts = ["--is-inside-work-tree", "--is-shallow-repository", "--show-object-format", "--show-prefix"]
        try:
            output = self.run("rev-parse", "--path-format=absolute", "--git-dir", *places, *facts)
        except GitError as error:
            if "not a git repository" not in error.message:
                raise
            raise PreregError(
                f"{self.start} is not inside a git repository", "Run `git init` there, or name one with -C DIR."
            ) from None
        lines = os.fsdecode(output).split("\n")
        if lines[0].startswith("--"):
            raise PreregError("this git is too old", "Install git 2.34 or newer.")
        self.git_dir, self.objects_dir, self.index_file, self.hooks_dir, inside, shallow, self.hash_name = lines[:7]
        self.has_worktree, self.shallow = inside == "true", shallow == "true"
        self.prefix = "\n".join(lines[7:-1])
        self.root = os.path.normpath(os.path.join(self.start, *[".."] * self.prefix.count("/")))
        self.empty_blob = _EMPTY_BLOBS[self.hash_name]

    def spawn(
        self, *args: str, stdin: int | BufferedRandom, stdout: int | BufferedRandom, env: dict[str, str] | None = None
    ) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(
                [*_GIT, *args],
                cwd=self.root,
                env={**self._environment, **(env or {})},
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

    def blobs_at(self, commit: str, paths: list[str]) -> dict[str, str]:
        """Path to blob, for the files at or below these paths."""
        rows = (row.split("\t", 1) for row in self.fields("ls-tree", "-z", "-r", commit, "--", *paths))
        return {path: meta.split()[2] for meta, path in rows}

    def setting(self, key: str) -> str:
        return self.ask("config", "--get", key) or ""

    def commits_since(self, tip: str, known: str) -> list[str]:
        """The tip's commits that `known` lacks: a commit, or a set of refs such as `--all`."""
        return as_text(self.run("rev-list", tip, "--not", known, "--")).split()

    def commit(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def require_commit(self, revision: str) -> str:
        if found := self.commit(revision):
            return found
        raise PreregError(f"`{revision}` names no commit in this repository", "Check the name, or run `git fetch`.")

    def require_worktree(self) -> None:
        if not self.has_worktree:
            raise PreregError("this command needs a working copy", "Run it in a clone that is not bare.")

    def merge_heads(self) -> list[str]:
        """The other sides of a merge under way. Before MERGE_HEAD exists, git names them in the environment."""
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
                return file.read().split()
        except FileNotFoundError:
            if "--squash" in os.environ.get("GIT_REFLOG_ACTION", ""):
                return []
            return [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]

    def relative(self, path: Directory) -> str:
        """A path as typed where the command was started, as git names it."""
        folder, name = os.path.split(os.path.normpath(os.path.join(self.start, path)))
        inside = os.path.relpath(os.path.join(os.path.realpath(folder), name), self.root).replace(os.sep, "/")
        if inside.split("/")[0] in ("..", ".git"):
            raise PreregError(f"{path} is outside the working copy at {self.root}", "Move it into the repository.")
        return inside

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)


def output_of(process: "subprocess.Popen[bytes]", command: str, feed: bytes | None = None) -> bytes:
    """Wait for a git command, and raise GitError if it failed."""
    with process:
        output, complaint = process.communicate(feed)
    if process.returncode:
        first, _, rest = as_text(complaint).strip().partition("\n")
        raise GitError(f"git {command} failed: {first.removeprefix('fatal: ') or 'it gave no reason'}", rest.strip())
    return output
