"""Reads blobs, and checks each against its id."""

import hashlib
import os
import subprocess
import weakref
from collections.abc import Callable
from typing import TypeVar

from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Repo
from prereg_ledger.history.files import Blobs, MissingObject

try:
    import pygit2
except Exception as error:  # pygit2 sets up TLS on import, and raises its own error type if it cannot.
    raise PreregError(
        f"pygit2 cannot be loaded: {error}",
        f"If this machine has no CA certificates, install them or set SSL_CERT_DIR={os.path.dirname(os.__file__)}",
    ) from None

_T = TypeVar("_T")


def open_blobs(repo: Repo) -> Blobs:
    return _Sha1Store(repo) if repo.hash_name == "sha1" else _Sha256Store(repo)


def _corrupt(blob: str) -> PreregError:
    return PreregError(f"the object {blob} is corrupt", "Run `git fsck`, or clone the repository again.")


class _Store:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._filters: str | None = None

    def omits_small_blobs(self) -> bool:
        """Whether this is a partial clone that leaves out more than large files."""
        if self._filters is None:
            self._filters = self._repo.ask("config", "--get-regexp", r"^remote\..*\.partialclonefilter$") or ""
        return any("blob:limit=" not in line for line in self._filters.splitlines())


class _Sha1Store(_Store):
    """The object store alone: pygit2 cannot open every kind of repository, but it can open this."""

    def __init__(self, repo: Repo) -> None:
        super().__init__(repo)
        self._odb = pygit2.Odb(repo.objects_dir)
        # During pre-receive the objects directory is a quarantine, and the real one is named here.
        for alternate in filter(None, os.environ.get("GIT_ALTERNATE_OBJECT_DIRECTORIES", "").split(os.pathsep)):
            self._odb.add_disk_alternate(alternate)

    def read(self, blob: str) -> bytes:
        return _look_up(self._odb.read, blob)

    def size(self, blob: str) -> int:
        return _look_up(self._odb.read_header, blob)


def _look_up(method: Callable[[str], tuple[object, _T]], blob: str) -> _T:
    try:
        return method(blob)[1]
    except KeyError:
        raise MissingObject(blob) from None
    except (pygit2.GitError, OSError, ValueError):
        raise _corrupt(blob) from None


class _Sha256Store(_Store):
    """pygit2 reads no SHA-256 objects, so one `git cat-file` serves them all."""

    def __init__(self, repo: Repo) -> None:
        super().__init__(repo)
        self._process = repo.spawn("cat-file", "--batch-command", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        weakref.finalize(self, self._process.communicate)

    def read(self, blob: str) -> bytes:
        size = self._request("contents", blob)
        assert self._process.stdout
        data: bytes = self._process.stdout.read(size + 1)[:-1]
        if hashlib.sha256(b"blob %d\0%b" % (size, data)).hexdigest() != blob:
            raise _corrupt(blob)
        return data

    def size(self, blob: str) -> int:
        return self._request("info", blob)

    def _request(self, command: str, blob: str) -> int:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{command} {blob}\n".encode())
        self._process.stdin.flush()
        size = self._process.stdout.readline().rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise MissingObject(blob)
        return int(size)
