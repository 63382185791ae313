"""Lists the files on disk where globs may match, whether git ignores them or not."""

import os
import unicodedata
from collections.abc import Iterable, Iterator

from prereg_ledger.text import globs


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Folders:
    """Each folder is read once, so this is a view of one moment."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._read: dict[str, tuple[list[str], dict[str, list[os.DirEntry[str]]]]] = {}

    def files_near(self, patterns: Iterable[str]) -> list[str]:
        """The sorted non-empty files whose paths start like a glob, in any letter case."""
        found: set[str] = set()
        for prefix in {globs.literal_prefix(glob) for glob in patterns if not glob.startswith("!")}:
            *parents, start = _folded(prefix).split("/")
            folders = [""]
            for name in parents:  # These may be links, as to a cluster's scratch space.
                folders = [
                    f"{folder}{each.name}/" for folder in folders for each in self._list(folder)[1].get(name, ())
                ]
            for folder in folders:
                found.update(self._walk(folder, start))
        return sorted(found)

    def _walk(self, folder: str, start: str) -> Iterator[str]:
        names, entries = self._list(folder)
        for entry in (entry for name in globs.below(start, names) for entry in entries[name]):
            try:
                if entry.is_dir(follow_symlinks=False):
                    yield from self._walk(f"{folder}{entry.name}/", "")
                elif entry.is_file() and entry.stat().st_size:
                    yield folder + entry.name
            except OSError:
                continue  # A running job has removed it.

    def _list(self, folder: str) -> tuple[list[str], dict[str, list[os.DirEntry[str]]]]:
        if folder not in self._read:
            entries: dict[str, list[os.DirEntry[str]]] = {}
            try:
                with os.scandir(os.path.join(self._root, folder)) as listing:
                    for entry in listing:
                        entries.setdefault(_folded(entry.name), []).append(entry)
            except (FileNotFoundError, NotADirectoryError):
                pass
            if entries.pop(".git", None) and folder:
                entries = {}  # Another repository.
            entries.pop(".dvc", None)
            self._read[folder] = sorted(entries), entries
        return self._read[folder]
