"""Hashes a file of any size once, in constant memory, under each name that it may later go by."""

import hashlib
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

from prereg_ledger.git.repo import Repo
from prereg_ledger.text.gist import MAX_GIST_BYTES, gist

_CHUNK = 2**22
_CLOSINGS = (b"]", b"}")


def fingerprint(repo: Repo, path: str) -> tuple[str, dict[str, Any]]:
    """The file's SHA-256, and the keys of its `Fingerprint`. An MD5 is needed only where DVC is in use."""
    with open(repo.absolute(path), "rb") as file:
        size = os.fstat(file.fileno()).st_size
        hashes = {"sha256": hashlib.sha256(), "blob": hashlib.new(repo.hash_name, b"blob %d\0" % size)}
        if os.path.isdir(repo.absolute(".dvc")):
            hashes["md5"] = hashlib.md5(usedforsecurity=False)
        keys: dict[str, Any] = {"size": size}
        if size <= MAX_GIST_BYTES:
            keys["gist"] = gist(data := file.read(size))
            for running in hashes.values():
                running.update(data)
        else:
            _hash_side_by_side(file, size, hashes.values())
    keys["blob"] = hashes["blob"].hexdigest()
    keys["md5"] = f"md5:{hashes['md5'].hexdigest()}" if "md5" in hashes else None
    return f"sha256:{hashes['sha256'].hexdigest()}", keys


def _hash_side_by_side(file: BinaryIO, size: int, hashes: Iterable[Any]) -> None:
    with ThreadPoolExecutor() as pool:
        chunk = file.read(min(size, _CHUNK))
        while chunk:
            jobs = [pool.submit(running.update, chunk) for running in hashes]
            size -= len(chunk)
            chunk = file.read(min(size, _CHUNK))
            for job in jobs:
                job.result()


def extends(repo: Repo, path: str, size: int, sha256: str) -> bool:
    """Whether the file only adds to an earlier content: at its end, or before the bracket that closed it."""
    with open(repo.absolute(path), "rb") as file:
        start, left = hashlib.sha256(), max(size - 4, 0)
        while left and (chunk := file.read(min(left, _CHUNK))):
            start.update(chunk)
            left -= len(chunk)
        last, following = file.read(min(size, 4)), file.read(1)
    endings = [last] if following else []
    for closing in (
        before + bracket + after for bracket in _CLOSINGS for before in (b"", b"\n") for after in (b"", b"\n")
    ):
        if last[-len(closing) :].startswith(b","):
            endings.append(last[: -len(closing)] + closing)
    for ending in endings:
        whole = start.copy()
        whole.update(ending)
        if sha256 == f"sha256:{whole.hexdigest()}":
            return True
    return False
