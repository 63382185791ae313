"""The documents of a history: their text, their past, and which one a name means."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

from prereg_ledger.audits import contents, names
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.moves import Moves
from prereg_ledger.drafts.draft import Draft
from prereg_ledger.records.formats import readable
from prereg_ledger.text.canonical import MAX_RECORD_BYTES, decode


class DocumentIndex:
    def __init__(self, moves: Moves) -> None:
        self.moves, self.history = moves, moves.history
        self._texts: dict[str, str] = {}
        self._drafts: dict[str, Draft] = {}

    @cached_property
    def files(self) -> list[str]:
        """Every path that could belong to a study, deleted ones too."""
        return [path for path in self.history.paths if not names.is_foreign(path)]

    @cached_property
    def documents(self) -> list[str]:
        return [path for path in self.files if names.has_suffix(path, names.DOCUMENTS)]

    def exists(self, path: str) -> bool:
        return bool(self.history.now(path))

    def draft(self, path: str) -> Draft:
        if path not in self._drafts:
            self._drafts[path] = Draft(self.moves, path, self.history.graph.head)
        return self._drafts[path]

    def first_commits(self, path: str) -> list[int]:
        """The commits that introduced a plan, under any of its names."""
        try:
            return self.draft(path).first_commits
        except MissingObject:
            return self.moves.trail(path).commits

    def all_names(self, path: str) -> list[str]:
        """A plan's path, and those that it had before."""
        try:
            return self.draft(path).paths
        except MissingObject:
            return self.moves.trail(path).paths

    def last_blob(self, path: str) -> str:
        """What the path holds at the head, or held when it was last seen."""
        return self.history.now(path) or self.history.versions(path)[-1].new

    def text(self, path: str, blob: str | None = None) -> str:
        """The text of a document, by default its last. It is empty where it cannot be read."""
        blob = blob or self.last_blob(path)
        if blob not in self._texts:
            data = self.read(blob) or b""
            # LaTeX and HTML are searched as they stand: their readers take a process for each file.
            converted = data and names.has_suffix(path, (*names.PACKED, ".ipynb"))
            self._texts[blob] = (readable(path, data).text if converted else decode(data)) or ""
        return self._texts[blob]

    def prose(self, path: str) -> str:
        """The text of a file that is quick to read, and nothing for any other."""
        return self.text(path) if names.has_suffix(path, names.PROSE) else ""

    def read(self, blob: str, limit: int = MAX_RECORD_BYTES) -> bytes | None:
        """A blob's bytes; None if it is over the limit or not in this clone."""
        try:
            return None if blob in self.history.changes.submodules else self.history.read(blob, limit)
        except MissingObject:
            return None

    def resolve(self, name: str, citing: str) -> list[str]:
        """The files that a name may mean: from the citing file, from the root, or anywhere."""
        same = self._by_name.get(posixpath.basename(name), [])
        exact = (posixpath.normpath(posixpath.join(names.folder_of(citing), name)), name.lstrip("./"))
        return [path for path in exact if path in same][:1] or [path for path in same if path.endswith("/" + name)]

    def framed_pdf(self, path: str) -> str | None:
        """The PDF of this repository that a page does nothing but show."""
        text = self.prose(path)
        if path.endswith(".html"):
            # A site builder wraps a page in menus and scripts, so its source is read if there is one.
            stem = posixpath.basename(path).removesuffix(".html")
            sources = (each for suffix in (".Rmd", ".qmd", ".md") for each in self._by_name.get(stem + suffix, ()))
            text = self.text(next(sources, path))
        name = contents.framed_pdf(text)
        found = self.resolve(unquote(name), path) if name else []
        return found[0] if len(found) == 1 and not names.names_figure(found[0]) else None

    def with_stem(self, stem: str) -> list[str]:
        """The documents whose path is this one and a suffix."""
        return [path for path in self.documents if path.rpartition(".")[0] == stem]

    def latest(self, paths: Iterable[str]) -> list[str]:
        """The names that these files ended up with."""
        return [file.path for file in self.moves.follow(set(paths))]

    def oldest_first(self, paths: Iterable[str]) -> list[str]:
        return sorted(paths, key=lambda path: (self.moves.trail(path).commits[0], path))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self.files:
            index[path.rpartition("/")[2]].append(path)
        return index
