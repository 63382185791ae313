"""Files that stand for content outside git: those of Git LFS and DVC."""

import hashlib
import json
import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from prereg_ledger.errors import InvalidInput
from prereg_ledger.text import yamlio
from prereg_ledger.text.patterns import pattern

LFS_POINTER_SIZES = range(120, 1024)
_LFS = pattern(
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:ext-.*\n)*"
    rb"oid (sha256:[0-9a-f]{64})\r?\nsize (\d{1,19})\s*"
)
_ANY_MD5 = pattern(rb"md5: ([0-9a-f]{32})\b(?!\.dir)")
_MD5 = pattern(r"[0-9a-f]{32}(?:\.dir)?")


class Target(NamedTuple):
    """Content that is known by its hash. That of a DVC folder is the hash of a listing, and ends in `.dir`."""

    content: str
    size: int | None = None


def lfs_target(data: bytes) -> Target | None:
    found = _LFS.fullmatch(data)
    return Target(found[1].decode(), int(found[2])) if found else None


def is_dvc_pointer(path: str) -> bool:
    return path.endswith((".dvc", "/dvc.lock")) or path == "dvc.lock"


def paths_meant(path: str) -> list[str]:
    """A `.dvc` file stands for the file or the folder of its name."""
    return [path[:-4], path[:-4] + "/"] if path.endswith(".dvc") else [path]


def dvc_targets(data: bytes | None, path: str, pipeline: bytes | None) -> dict[str, Target]:
    """The outputs of a `.dvc` file or a `dvc.lock`, by path. `pipeline` is the `dvc.yaml` beside it."""
    if data is None:
        raise InvalidInput("too large for a DVC pointer", "Split the pipeline.", path=path)
    parsed = yamlio.parse_file(data, path)
    targets: dict[str, Target] = {}
    try:
        for folder, stage in _stages(parsed.value, path, pipeline):
            for out in stage.get("outs") or ():
                place = posixpath.normpath(posixpath.join(posixpath.dirname(path), folder, out["path"]))
                if "://" not in out["path"] and not place.startswith(("/", "..")):
                    targets.update(_files(place, out))
    except (AttributeError, KeyError, TypeError, ValueError):
        fix = "Each item under `outs` needs a `path` and an `md5` of 32 hex digits. `dvc commit` writes them."
        raise parsed.error(("outs",), "not a DVC pointer", fix) from None
    return targets


def dvc_listing(data: bytes, folder: str) -> dict[str, Target]:
    """The files of a folder, from its listing in DVC's cache."""
    try:
        return dict(_files(folder, {"files": json.loads(data)}))
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise InvalidInput("DVC's listing of this folder cannot be read", "Run `dvc commit`.", path=folder) from None


def dvc_folder_hash(files: dict[str, Target], folder: str) -> str:
    """The hash that DVC gives a folder of these files."""
    rows = [{"md5": files[path].content[4:], "relpath": path.removeprefix(folder + "/")} for path in sorted(files)]
    return f"md5:{hashlib.md5(json.dumps(rows).encode(), usedforsecurity=False).hexdigest()}.dir"


def hashes_in(data: bytes) -> set[str]:
    return {f"md5:{found.decode()}" for found in _ANY_MD5.findall(data)}


def _files(place: str, out: dict[str, Any]) -> Iterator[tuple[str, Target]]:
    if "files" in out:
        for file in out["files"]:
            inner = posixpath.normpath(posixpath.join(place, file["relpath"]))
            if not inner.startswith(place + "/"):
                raise ValueError(inner)
            yield from _files(inner, {"md5": file["md5"], "size": file.get("size")})
    elif not out.keys() & {"etag", "checksum"}:  # Those stand for files in a cloud.
        if not _MD5.fullmatch(md5 := out["md5"]):
            raise ValueError(md5)
        yield place, Target(f"md5:{md5}", None if out.get("size") is None else int(out["size"]))


def _stages(pointer: Any, path: str, pipeline: bytes | None) -> Iterator[tuple[str, Any]]:
    """Each stage, with the folder that its paths start from."""
    if path.endswith(".dvc"):
        yield pointer.get("wdir", "."), {"outs": pointer["outs"]}
        return
    # A lock file leaves out each stage's working folder.
    folders = _working_folders(pipeline.decode(errors="replace")) if pipeline and b"wdir" in pipeline else {}
    for name, stage in ((pointer["stages"] if "schema" in pointer else pointer) or {}).items():
        yield folders.get(name.partition("@")[0], "."), stage


def _working_folders(pipeline: str) -> dict[str, str]:
    import yaml

    try:
        stages = yaml.safe_load(pipeline)["stages"]
    except (yaml.YAMLError, RecursionError):
        return {}
    return {name: stage.get("do", stage).get("wdir", ".") for name, stage in stages.items()}
