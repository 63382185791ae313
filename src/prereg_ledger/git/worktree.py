"""The working copy, the index and the other local branches."""

import os
from collections.abc import Iterable, Iterator

from prereg_ledger.core.history import Changes
from prereg_ledger.errors import PreregError
from prereg_ledger.git.batch import blob_id
from prereg_ledger.git.repo import Repo, as_text
from prereg_ledger.git.scan import DIFF_TREE, add_changes
from prereg_ledger.text.canonical import MAX_RECORD_BYTES
from prereg_ledger.text.globs import literal_prefix, select

_TRIAL_IDENTITY = {f"GIT_{role}_{key}": "prereg" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
_MAX_PATHSPECS = 100


class WorkingCopy:
    def __init__(self, repo: Repo) -> None:
        repo.require_worktree()
        self._repo = repo
        self._newcomers: list[str] | None = None

    def raw(self, path: str) -> bytes | None:
        try:
            with open(self._repo.absolute(path), "rb") as file:
                return file.read()
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            return None

    def blob_ids(self, paths: list[str], write: bool = False) -> list[str]:
        """The blobs that `git add` would make of these files, filters and line-end settings applied."""
        quoted = (
            os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n") for path in paths
        )
        feed = b"".join(b'"%b"\n' % path for path in quoted)
        return (
            as_text(self._repo.run("hash-object", *["-w"] * write, "--stdin-paths", feed=feed)).split() if paths else []
        )

    def checked_out(self, path: str, blob: str) -> bytes:
        return self._repo.run("cat-file", "--filters", f"--path={path}", blob)

    def changed(self, blobs: dict[str, str]) -> dict[str, bytes | None]:
        found: dict[str, bytes | None] = {}
        for path, blob in blobs.items():
            data = self.raw(path)
            if data is None or blob_id(self._repo, data) != blob:
                found[path] = data
        present = [path for path, data in found.items() if data is not None]
        same = {path for path, blob in zip(present, self.blob_ids(present), strict=True) if blob == blobs[path]}
        if len(present) < len(found):
            # A sparse checkout leaves files out on purpose, and marks them S.
            left_out = {line[2:] for line in self._repo.fields("ls-files", "-z", "-t") if line[0] == "S"}
            same |= {path for path in left_out if path in found and found[path] is None}
        return {path: data for path, data in found.items() if path not in same}

    def differing(self, pins: tuple[str, ...], blobs: dict[str, str]) -> list[str]:
        """The files under these globs that are not these blobs: changed, missing or new."""
        new = [path for path in select(pins, self.files_near(pins, ignored=False)) if path not in blobs]
        return sorted([*self.changed(blobs), *new])

    def newcomers(self) -> Iterator[tuple[str, bytes]]:
        if self._newcomers is None:
            staged = self._repo.fields("diff-index", "-z", "--cached", "--name-only", "--diff-filter=A", "HEAD", "--")
            self._newcomers = staged + self._repo.fields("ls-files", "-z", "--others", "--exclude-standard")
        for path in self._newcomers:
            full = self._repo.absolute(path)
            if os.path.isfile(full) and os.path.getsize(full) <= MAX_RECORD_BYTES:
                yield path, self.raw(path) or b""

    def files_near(self, globs: Iterable[str], ignored: bool = True) -> list[str]:
        """The sorted non-empty files on disk in the folders that these globs start in."""
        prefixes = {literal_prefix(glob) for glob in globs if not glob.startswith("!")}
        if not prefixes:
            return []
        # A pathspec cannot end in the middle of a name, so such a prefix becomes a pattern over one folder.
        specs = [f":(glob){prefix}{rest}" for prefix in sorted(prefixes) for rest in ("*", "*/**")]
        specs = specs if len(specs) <= _MAX_PATHSPECS else []
        flags = ["--cached", "--others", *([] if ignored else ["--exclude-standard"])]
        listed = self._repo.run("ls-files", "-z", *flags, "--", *specs, env={"GIT_LITERAL_PATHSPECS": "0"})
        paths = {path for path in os.fsdecode(listed).split("\0") if path and path.startswith(tuple(prefixes))}
        return sorted(
            path for path in paths if os.path.isfile(full := self._repo.absolute(path)) and os.path.getsize(full)
        )

    def elsewhere(self, head: str | None) -> dict[str, str]:
        """Path to blob, for the files that other local branches and stashes have added."""
        stashes = (self._repo.ask("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()
        commits = self._repo.run("rev-list", "--branches", *stashes, *([f"^{head}"] if head else []), "--")
        changes = Changes()
        if commits:
            lines = self._repo.run("rev-list", "--no-walk=unsorted", "--parents", "--stdin", feed=commits).splitlines()
            feed = b"".join(b" ".join(line.split()[:2]) + b"\n" for line in lines)
            output = self._repo.run(*DIFF_TREE, feed=feed)
            numbers: dict[str, int] = {}
            add_changes(changes, output, lambda commit: numbers.setdefault(commit, len(numbers)), self._repo.empty_blob)
        return {path: change.new for path, own in changes.by_path.items() for change in own if change.new}

    def ignored(self, paths: list[str]) -> list[str]:
        """Those of the paths that git ignores. It ignores no file that is in the index."""
        flags = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--")
        listed = self._repo.fields(*flags, *(paths if len(paths) <= _MAX_PATHSPECS else [])) if paths else []
        return sorted(set(listed) & set(paths))

    def unmerged(self, path: str) -> bool:
        return bool(self._repo.fields("ls-files", "-z", "--unmerged", "--", path))

    def staged_blobs(self) -> dict[str, str]:
        rows = (line.split("\t", 1) for line in self._repo.fields("ls-files", "-z", "--stage"))
        return {path: mode_and_blob.split()[1] for mode_and_blob, path in rows}


def trial_commit(repo: Repo, head: str | None) -> str:
    """What is staged, as a commit that no ref points at, so that it can be judged as history is."""
    if repo.fields("ls-files", "-z", "--unmerged"):
        raise PreregError("the index has unresolved conflicts", "Resolve them; for a record, run `prereg restore ID`.")
    tree = as_text(repo.run("write-tree")).strip()
    parents = [word for parent in dict.fromkeys([head, *repo.merge_heads()] if head else []) for word in ("-p", parent)]
    return as_text(repo.run("commit-tree", "--no-gpg-sign", "-m", "trial", *parents, tree, env=_TRIAL_IDENTITY)).strip()
