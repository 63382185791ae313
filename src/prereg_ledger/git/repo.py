"""Finds a repository, and answers questions about it. The commit hook loads this, so it imports little."""

import os
from contextvars import ContextVar

from prereg_ledger.errors import PreregError
from prereg_ledger.git.program import ASK_FOR_HISTORY, Git, GitError, as_text
from prereg_ledger.ledger import layout

_EMPTY_BLOBS = {
    "sha1": "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "sha256": "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}
_NAMES_THAT_SAY_NOTHING = ("", "repo", "repository", "git", ".bare")
Directory = str | os.PathLike[str]

current_bundle: ContextVar[str | None] = ContextVar("current_bundle", default=None)
"""The bundle that `-C` named. It stands for the current directory's repository, as no process can enter a file."""


class NoRepository(PreregError):
    """The directory has no history."""


def bundle_at(directory: Directory) -> str | None:
    """The bundle file that is meant, if one is."""
    if directory == ".":
        return current_bundle.get()
    return os.fspath(directory) if os.path.isfile(directory) else None


class Repo(Git):
    """The repository that holds a directory, or the one in a bundle file."""

    def __init__(self, directory: Directory = ".") -> None:
        self.bundle = bundle_at(directory)
        self.start = os.path.realpath("." if self.bundle else directory)
        """Where the paths that the user types start from."""
        self._rival_heads: list[str] = []
        if self.bundle:
            self._open_bundle(self.bundle)
        elif os.path.isdir(self.start):
            super().__init__(self.start)
        else:
            raise PreregError(f"no such directory: {directory}", "Name a folder inside a git repository, or a bundle.")
        lines = self._locate()
        self.git_dir, self.common_dir, self.objects_dir, self.index_file, self.hooks_dir = lines[:5]
        self.has_worktree, self.shallow, self.hash_name = lines[5] == "true", lines[6] == "true", lines[7]
        self.prefix = "\n".join(lines[8:-1])
        self.root = os.path.normpath(os.path.join(self.root, *[".."] * self.prefix.count("/")))
        self.empty_blob = _EMPTY_BLOBS[self.hash_name]

    def _open_bundle(self, file: str) -> None:
        import weakref

        from prereg_ledger.git.bundle import unpack

        git, remove, self._rival_heads = unpack(file)
        weakref.finalize(self, remove)
        super().__init__(git.root, alone=True)

    def _locate(self) -> list[str]:
        places = [word for name in ("objects", "index", "hooks") for word in ("--git-path", name)]
        facts = ["--is-inside-work-tree", "--is-shallow-repository", "--show-object-format", "--show-prefix"]
        try:
            output = self.run("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", *places, *facts)
        except GitError as error:
            if "not a git repository" not in error.message:
                raise
            message = f"{self.start} is not inside a git repository, so it has no history"
            raise NoRepository(message, ASK_FOR_HISTORY) from None
        if output.startswith(b"--"):
            raise PreregError("this git is too old", "Install git 2.34 or newer.")
        return os.fsdecode(output).split("\n")

    @property
    def name(self) -> str:
        """What to call it in a report: the bundle's name, or the folder's. A bare clone is named by its origin."""
        if self.bundle:
            return os.path.basename(self.bundle).removesuffix(".bundle")
        if self.has_worktree:
            return os.path.basename(self.root)
        origin = self.setting("remote.origin.url").partition("?")[0].rstrip("/")
        for place in (origin.rpartition("@")[2], self.common_dir):
            for part in reversed(place.replace("\\", "/").replace(":", "/").split("/")):
                if (name := part.removesuffix(".git")) not in _NAMES_THAT_SAY_NOTHING:
                    return name.removesuffix(".bundle")
        return "repository"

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
        if revision == "HEAD" and self._rival_heads:
            fix = f"Choose one with --rev: {', '.join(self._rival_heads[:20])}"
            raise PreregError("this bundle has several branches, and no HEAD", fix, path=self.bundle)
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def require_commit(self, revision: str) -> str:
        if found := self.commit(revision):
            return found
        raise PreregError(f"`{revision}` names no commit in this repository", "Check the name, or run `git fetch`.")

    def require_worktree(self) -> None:
        if self.bundle:
            fix = "Clone it with `git clone FILE FOLDER`, and run the command there."
            raise PreregError("this command needs a working copy, and a bundle can only be read", fix, path=self.bundle)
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
        try:
            inside = os.path.relpath(os.path.join(os.path.realpath(folder), name), self.root).replace(os.sep, "/")
        except ValueError:  # On Windows, a path on another drive.
            inside = ".."
        if inside.split("/")[0] in ("..", ".git"):
            raise PreregError(f"{path} is outside the working copy at {self.root}", "Move it into the repository.")
        return inside

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)


def open_working_copy(directory: Directory) -> Repo:
    """For a command that writes. Only here is a new repository the right advice, and not for someone's ledger."""
    try:
        repo = Repo(directory)
    except NoRepository as error:
        folder = os.path.realpath(directory)
        while not os.path.isdir(os.path.join(folder, layout.LEDGER)):
            if folder == (folder := os.path.dirname(folder)):
                raise NoRepository(error.message, "Run `git init` there, or name one with -C DIR.") from None
        raise
    repo.require_worktree()
    return repo
