"""The working copy and the index."""

import hashlib
import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from prereg_ledger.core.history import History, is_hash
from prereg_ledger.errors import PreregError
from prereg_ledger.git.folders import Folders
from prereg_ledger.git.objects import blob_id
from prereg_ledger.git.program import as_text, entry_name
from prereg_ledger.git.repo import Repo
from prereg_ledger.ledger.layout import LEDGER
from prereg_ledger.text.canonical import MAX_RECORD_BYTES
from prereg_ledger.text.globs import below, forms, literal_prefix, select
from prereg_ledger.text.roles import is_litter

_TRIAL_IDENTITY = {f"GIT_{role}_{key}": "prereg" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
_MAX_PATHSPECS = 100


class WorkingCopy:
    def __init__(self, repo: Repo) -> None:
        repo.require_worktree()
        self._repo, self._folders = repo, Folders(repo.root)
        self._newcomers: list[str] | None = None

    def raw(self, path: str) -> bytes | None:
        try:
            with open(self._repo.absolute(path), "rb", buffering=0) as file:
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

    def differing(self, pins: tuple[str, ...], contents: dict[str, str]) -> list[str]:
        """The files under these globs that do not hold these contents: changed, missing or new."""
        new = [path for path in select(pins, self.files_near(pins)) if path not in contents and not is_litter(path)]
        hashed = {path: content for path, content in contents.items() if is_hash(content) and not path.endswith("/")}
        blobs = {path: content for path, content in contents.items() if not is_hash(content)}
        unlike = [path for path, content in hashed.items() if not self._has_hash(path, content)]
        return sorted({*self.changed(blobs), *unlike, *new} - set(self.ignored(new)))

    def _has_hash(self, path: str, content: str) -> bool:
        kind, _, expected = content.partition(":")
        try:
            with open(self._repo.absolute(path), "rb") as file:
                return (
                    hashlib.file_digest(file, lambda: hashlib.new(kind, usedforsecurity=False)).hexdigest() == expected
                )
        except (FileNotFoundError, IsADirectoryError):
            return False

    def modified(self) -> list[str]:
        """The sorted tracked files that exist, and differ from HEAD."""
        flags = ("-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-relative", "--ignore-submodules=all")
        listed = self._repo.run(
            "-c", "diff.autoRefreshIndex=true", "diff", *flags, "HEAD", "--", env={"GIT_OPTIONAL_LOCKS": "0"}
        )
        paths = filter(None, os.fsdecode(listed).split("\0"))
        return sorted(path for path in paths if os.path.isfile(self._repo.absolute(path)))

    def newcomers(self) -> Iterator[tuple[str, bytes]]:
        if self._newcomers is None:
            staged = self._repo.fields("diff-index", "-z", "--cached", "--name-only", "--diff-filter=A", "HEAD", "--")
            self._newcomers = staged + self._repo.fields("ls-files", "-z", "--others", "--exclude-standard")
        for path in self._newcomers:
            full = self._repo.absolute(path)
            if os.path.isfile(full) and os.path.getsize(full) <= MAX_RECORD_BYTES:
                yield path, self.raw(path) or b""

    def files_near(self, globs: Iterable[str]) -> list[str]:
        """The sorted non-empty files on disk where these globs may match, as they were when first asked for."""
        return self._folders.files_near(globs)

    def may_ignore(self, globs: Iterable[str]) -> bool:
        if not (places := self._ignored_places):
            return False
        prefixes = {literal_prefix(form).lower() for glob in globs for form in forms(glob)}
        folders = {prefix[:at] for prefix in prefixes for at, letter in enumerate(prefix) if letter == "/"}
        is_in_ignored_folder = any(places[bisect_right(places, folder) - 1] == folder for folder in folders)
        return is_in_ignored_folder or any(below(prefix, places) for prefix in prefixes)

    @cached_property
    def _ignored_places(self) -> list[str]:
        """Ignored files and whole folders, in lower case. A folder stands with its slash, and without."""
        listed = self._repo.fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return sorted({name for path in listed for name in (path.lower(), path.lower().rstrip("/"))})

    def ignored(self, paths: list[str]) -> list[str]:
        """Those of these existing files that git would not add. It ignores no file that is in the index."""
        if not paths:
            return []
        places = paths if len(paths) <= _MAX_PATHSPECS else sorted({path.partition("/")[0] for path in paths})
        flags = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--")
        listed = self._repo.fields(*flags, *(places if len(places) <= _MAX_PATHSPECS else []))
        known = {form for path in listed for form in forms(path)}
        return sorted(path for path in paths if entry_name(path) not in known)

    def unstaged_runs(self, history: History) -> list[tuple[str, str]]:
        if not os.path.isdir(os.path.join(self._repo.git_dir, "prereg", "runs")):
            return []
        from prereg_ledger.git.journal import Journal

        notes = [note for note in Journal(self._repo, history).notes() if not note.is_running]
        staged = set(self._repo.fields("ls-files", "-z", "--", LEDGER)) if notes else ()
        return [(note.record, note.path) for note in notes if note.path not in staged]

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
