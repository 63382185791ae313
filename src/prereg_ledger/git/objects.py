"""Reads blobs, and checks each against its id."""

import os
import subprocess
import weakref
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from prereg_ledger.core.history import Blobs, MissingObject
from prereg_ledger.errors import PreregError
from prereg_ledger.git.batch import blob_id, read_many
from prereg_ledger.git.repo import Repo

if TYPE_CHECKING:
    import pygit2

_T = TypeVar("_T")


def open_blobs(repo: Repo) -> Blobs:
    return _Sha1Store(repo) if repo.hash_name == "sha1" else _Sha256Store(repo)


def _corrupt(blob: str) -> PreregError:
    return PreregError(f"the object {blob} is corrupt", "Run `git fsck`, or clone the repository again.")


class _Store:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._filters: str | None = None

    def read_many(self, blobs: Iterable[str], limit: int) -> dict[str, bytes | None]:
        return read_many(self._repo, blobs, limit)

    def omits_small_blobs(self) -> bool:
        """Whether this is a partial clone that leaves out more than large files."""
        if self._filters is None:
            self._filters = self._repo.ask("config", "--get-regexp", r"^remote\..*\.partialclonefilter$") or ""
        return any("blob:limit=" not in line for line in self._filters.splitlines())


class _Sha1Store(_Store):
    """The object store alone: pygit2 cannot open every kind of repository, but it can open this."""

    def read(self, blob: str) -> bytes:
        return self._look_up(self._odb.read, blob)

    def size(self, blob: str) -> int:
        return self._look_up(self._odb.read_header, blob)

    @cached_property
    def _odb(self) -> "pygit2.Odb":
        try:
            import pygit2
        except Exception as error:  # pygit2 sets up TLS on import, and raises its own error type if it cannot.
            fix = f"If CA certificates are missing, install them or set SSL_CERT_DIR={os.path.dirname(os.__file__)}"
            raise PreregError(f"pygit2 cannot be loaded: {error}", fix) from None
        self._damage = (pygit2.GitError, OSError, ValueError)
        odb = pygit2.Odb(self._repo.objects_dir)
        # During pre-receive the objects directory is a quarantine, and the real one is named here.
        for alternate in filter(None, os.environ.get("GIT_ALTERNATE_OBJECT_DIRECTORIES", "").split(os.pathsep)):
            odb.add_disk_alternate(alternate)
        return odb

    def _look_up(self, method: Callable[[str], tuple[object, _T]], blob: str) -> _T:
        try:
            return method(blob)[1]
        except KeyError:
            raise MissingObject(blob) from None
        except self._damage:
            raise _corrupt(blob) from None


class _Sha256Store(_Store):
    """pygit2 reads no SHA-256 objects, so `git cat-file` serves them all."""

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
