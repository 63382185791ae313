"""Finds content that git does not hold: in the working copy, and in the caches of Git LFS and DVC."""

import configparser
import hashlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePosixPath

from prereg_ledger.git.repo import Repo

MAX_CACHED_BYTES = 256 * 2**20


def read_cached(repo: Repo, path: str, content: str) -> bytes | None:
    """The bytes whose hash is `content`, if this clone has them. `path` is where they belong."""
    kind, _, name = content.partition(":")
    for place in _places(repo, path, kind, name):
        try:
            if not place.is_file() or place.stat().st_size > MAX_CACHED_BYTES:
                continue
            data = place.read_bytes()
        except (OSError, ValueError):
            continue
        # DVC 2 hashed text with LF line ends.
        spellings = [data, data.replace(b"\r\n", b"\n")] if kind == "md5" else [data]
        if any(
            hashlib.new(kind, each, usedforsecurity=False).hexdigest() == name.removesuffix(".dir")
            for each in spellings
        ):
            return data
    return None


def _places(repo: Repo, path: str, kind: str, name: str) -> Iterator[Path]:
    if repo.has_worktree:
        yield Path(repo.root, path)
    if kind == "sha256":
        yield Path(repo.common_dir, _lfs_storage(repo), "objects", name[:2], name[2:4], name)
        return
    for project in PurePosixPath(path).parents:
        if (folder := Path(repo.root, project, ".dvc")).is_dir():
            cache = folder / _dvc_cache(folder)
            yield from (cache / "files" / "md5" / name[:2] / name[2:], cache / name[:2] / name[2:])


@lru_cache(maxsize=1)
def _lfs_storage(repo: Repo) -> str:
    return repo.setting("lfs.storage") or "lfs"


def _dvc_cache(folder: Path) -> str:
    settings = configparser.ConfigParser(interpolation=None)
    try:
        settings.read([folder / "config", folder / "config.local"], "utf-8")
    except (configparser.Error, ValueError):
        return "cache"
    return settings.get("cache", "dir", fallback="cache").strip("\"'")
