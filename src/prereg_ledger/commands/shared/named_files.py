"""The data and the scripts that a plan names, and that exist already."""

import glob
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from prereg_ledger.commands.shared.writing import Writer
from prereg_ledger.text import globs
from prereg_ledger.text.patterns import pattern
from prereg_ledger.text.roles import is_code, is_setup

_NAME = pattern(r"(?<![\w./*:-])[\w.*-]++(?:/[\w.*-]*+)*+|(?<=[`\"'])[\w./-]+(?: [\w./-]+){1,6}\.\w+(?=[`\"'])")
_DOT_OR_SLASH = pattern(r"/|\.[A-Za-z]")
_DATA = pattern(
    r"\.(?:csv|tsv|jsonl?|parquet|feather|arrow|rds|rda|rdata|sav|dta|sas7bdat|xlsx?|ods|np[yz]|h5|hdf5|nc|mat|pkl"
    r"|sqlite|db|dat|edf|nii|fast[aq]|zip)(?:\.gz)?$|(?:^|/)data/.*\.txt$"
)
_MOST_OF_ONE_NAME = 20
_MOST_NAMES = 5000
_MOST_ON_DISK = 1000


class NamedFiles:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def find(self, plan: str, words: str, pins: tuple[str, ...]) -> tuple[list[str], list[str]]:
        """The data that the text names or pins, and the scripts that it names and does not pin."""
        data, scripts = [], []
        lines = [line for line in words.split("\n") if _DOT_OR_SLASH.search(line)]
        names = {found.rstrip(".").removeprefix("./") for line in lines for found in _NAME.findall(line)}
        wanted = [name for name in sorted(names) if "/" in name or _is_data(name) or is_code(name)]
        for name, paths in [*((name, self._resolve(plan, name)) for name in wanted[:_MOST_NAMES]), *self._pinned(pins)]:
            own = [path for path in paths if _is_data(path)]
            # A folder with many files stands for them.
            data += own if len(own) <= _MOST_OF_ONE_NAME else [posixpath.commonpath(own) + "/"]
            scripts += [path for path in paths if is_code(path) and is_code(name)]
        return sorted(set(data)), sorted(set(scripts).difference(globs.select(pins, sorted(scripts))))

    def _pinned(self, pins: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
        for pin in pins:
            if not pin.startswith("!"):
                yield pin, globs.select([pin, *(each for each in pins if each.startswith("!"))], self._committed)

    def _resolve(self, plan: str, name: str) -> list[str]:
        """A name starts at the plan's folder or at the root. A bare one may also lie in `data`, or be unique."""
        folders = [posixpath.dirname(plan), ""]
        for folder in folders if "/" in name else [*folders, *(posixpath.join(each, "data") for each in folders)]:
            path = posixpath.normpath(posixpath.join(folder, name))
            if path.startswith((".", "*")) or path.count("*") > 3 or "**" in path:
                continue
            if found := sorted({*globs.select([path], self._committed), *self._on_disk(path)}):
                return found
        namesakes = self._by_name.get(name, [])
        return namesakes if len(namesakes) == 1 else []

    def _on_disk(self, pattern: str) -> list[str]:
        """Private data are ignored by git, and are there all the same."""
        root = self._writer.repo.root
        if "*" not in pattern and not os.path.lexists(os.path.join(root, pattern)):
            return []
        matches = chain.from_iterable(
            glob.iglob(each, root_dir=root, recursive=True) for each in (pattern, f"{pattern}/**/*.*")
        )
        paths = [path.replace(os.sep, "/") for path in islice(matches, _MOST_ON_DISK)]
        return [path for path in paths if path.isprintable() and os.path.isfile(os.path.join(root, path))]

    @cached_property
    def _committed(self) -> list[str]:
        """The files of the head. A DVC pointer stands for its file."""
        history = self._writer.history
        return sorted({path.removesuffix(".dvc") for path in history.paths if history.now(path) and path.isprintable()})

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._committed:
            by_name[posixpath.basename(path)].append(path)
        return by_name


def _is_data(path: str) -> bool:
    return bool(_DATA.search(path.lower())) and not is_setup(path)
