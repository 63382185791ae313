"""Reads blobs, and checks each against its id."""

import hashlib
import os
import subprocess
import weakref
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from prereg_ledger.core.history import Blobs, MissingObject
from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Repo

_T = TypeVar("_T")


def blob_id(repo: Repo, data: bytes) -> str:
    return hashlib.new(repo.hash_name, b"blob %d\0%b" % (len(data), data)).hexdigest()


def open_blobs(repo: Repo) -> Blobs:
    """pygit2 reads no SHA-256 objects, and cannot be loaded on a machine without CA certificates."""
    try:
        return _Pygit2(repo) if repo.hash_name == "sha1" else _CatFile(repo)
    except Exception:  # On import, pygit2 raises an error type of its own.
        return _CatFile(repo)


def _corrupt(blob: str) -> PreregError:
    return PreregError(f"the object {blob} is corrupt", "Run `git fsck`, or clone the repository again.")


class _Store:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    @cached_property
    def _filters(self) -> list[str]:
        return (self._repo.ask("config", "--get-regexp", r"^remote\..*\.partialclonefilter$") or "").splitlines()

    def omits_small_blobs(self) -> bool:
        """Whether this is a partial clone that leaves out more than large files."""
        return any("blob:limit=" not in line for line in self._filters)


class _Pygit2(_Store):
    """The object store alone: pygit2 cannot open every kind of repository, but it can open this."""

    def __init__(self, repo: Repo) -> None:
        import pygit2

        super().__init__(repo)
        self._damage = (pygit2.GitError, OSError, ValueError)
        self._odb = pygit2.Odb(repo.objects_dir)
        # During pre-receive the objects directory is a quarantine, and the real one is named here.
        for alternate in filter(None, repo.environment.get("GIT_ALTERNATE_OBJECT_DIRECTORIES", "").split(os.pathsep)):
            self._odb.add_disk_alternate(alternate)

    def read(self, blob: str) -> bytes:
        return self._look_up(self._odb.read, blob)

    def size(self, blob: str) -> int:
        return self._look_up(self._odb.read_header, blob)

    def _look_up(self, method: Callable[[str], tuple[object, _T]], blob: str) -> _T:
        try:
            return method(blob)[1]
        except KeyError:
            raise MissingObject(blob) from None
        except self._damage:
            raise _corrupt(blob) from None


class _CatFile(_Store):
    """One running `git cat-file` for contents, and one for sizes."""

    def __init__(self, repo: Repo) -> None:
        super().__init__(repo)
        self._servers: dict[str, subprocess.Popen[bytes]] = {}

    def read(self, blob: str) -> bytes:
        size, answer = self._request("--batch", blob)
        data = answer(size + 1)[:-1]
        if blob_id(self._repo, data) != blob:
            raise _corrupt(blob)
        return data

    def size(self, blob: str) -> int:
        return self._request("--batch-check", blob)[0]

    def _request(self, mode: str, blob: str) -> tuple[int, Callable[[int], bytes]]:
        if mode not in self._servers:
            self._servers[mode] = self._repo.spawn("cat-file", mode, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            weakref.finalize(self, self._servers[mode].communicate)
        server = self._servers[mode]
        assert server.stdin and server.stdout
        server.stdin.write(f"{blob}\n".encode())
        server.stdin.flush()
        size = server.stdout.readline().rpartition(b" ")[2].strip()
        if not size:
            del self._servers[mode]  # In a partial clone, git stops at an absent blob.
        if not size.isdigit():
            raise MissingObject(blob)
        return int(size), server.stdout.read
