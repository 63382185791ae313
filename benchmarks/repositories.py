"""Makes the repositories that are timed."""

import shutil
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path

from benchmarks.timing import shell

_AUTO_GC_OBJECTS = 6700
_LATER_THAN_ANY_FREEZE = 2_000_000_000


def built(folder: Path, build: Callable[[Path], object]) -> Path:
    """The repository in this folder, which is built if it is not there. The tag `built` marks its state."""
    if not folder.exists():
        draft = folder.with_name(folder.name + ".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        shell(draft, "git init -q -b main")
        build(draft)
        shell(draft, "git tag built")
        draft.rename(folder)
    return folder


def write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def commit(folder: Path, files: Mapping[str, str]) -> None:
    write(folder, files)
    shell(folder, "git add --all; git commit -qm Work")


class Commits:
    """Many commits on main, made by one `git fast-import`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stream: list[str] = []
        self._count = 0
        self.tip = shell(folder, "git rev-parse -q --verify HEAD || true").strip()

    def add(self, files: Mapping[str, str | None], *parents: str) -> str:
        """A commit on these parents, or else on the last commit. None deletes a file. Returns its name as a parent."""
        self._count += 1
        committer = f"Benchmark <benchmark@example.org> {_LATER_THAN_ANY_FREEZE + self._count} +0000"
        self._stream.append(f"commit refs/heads/main\nmark :{self._count}\ncommitter {committer}\ndata 0")
        for position, parent in enumerate(filter(None, parents or [self.tip])):
            self._stream.append(f"{'merge' if position else 'from'} {parent}")
        for name, text in files.items():
            self._stream.append(f"D {name}" if text is None else f"M 644 inline {name}\ndata {len(text)}\n{text}")
        self.tip = f":{self._count}"
        return self.tip

    def finish(self) -> None:
        """Few objects stay loose and many are packed, as git's own maintenance would leave them."""
        command = ["git", "-c", f"fastimport.unpackLimit={_AUTO_GC_OBJECTS}", "fast-import", "--quiet", "--force"]
        subprocess.run(command, cwd=self._folder, input="\n".join(self._stream).encode("ascii"), check=True)
        shell(self._folder, "git reset -q --hard; if ls .git/objects/pack/*.pack; then git repack -qadf; fi")
