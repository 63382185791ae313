"""The documents of a history: their text, which of them are records, and which one a name means."""

import posixpath
from collections import defaultdict
from functools import cached_property

from prereg_ledger.audits import contents, names
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.moves import Moves
from prereg_ledger.drafts.draft import Draft
from prereg_ledger.text.canonical import decode


class Shelf:
    def __init__(self, moves: Moves) -> None:
        self.moves, self.history = moves, moves.history
        self._texts: dict[str, str] = {}
        self._drafts: dict[str, Draft] = {}

    @cached_property
    def documents(self) -> list[str]:
        """Every path, deleted ones too, that could be a record or a written result."""
        paths = (path for path in self.history.paths if names.has_suffix(path, names.OUTPUTS))
        return [path for path in paths if not names.is_foreign(path)]

    def draft(self, path: str) -> Draft:
        if path not in self._drafts:
            self._drafts[path] = Draft(self.moves, path, self.history.graph.head)
        return self._drafts[path]

    def text(self, path: str) -> str:
        """The text of a prose file at the head, or when it was last seen."""
        if path not in self._texts:
            self._texts[path] = self._read(path, self.history.now(path) or self.history.versions(path)[-1].new)
        return self._texts[path]

    def first_text(self, path: str) -> str:
        return self._read(path, self.moves.trail(path).versions[0].new)

    def records(self) -> list[str]:
        found = [path for path in self.documents if self._is_record(path)]
        folders = {posixpath.dirname(path) for path in found if not names.is_overview(path)}
        # Beside other records, a README is their index.
        return [
            path
            for path in found
            if not (names.is_overview(path) and posixpath.dirname(path) in folders and self._is_untitled(path))
        ]

    def could_be_record(self, path: str) -> bool:
        """Whether a file that something else ties to a result may be its plan."""
        if names.names_result(path) or names.names_amendment(path) or names.is_overview(path):
            return False
        return names.PREREG in names.words(path) or contents.reads_as_plan(self.text(path))

    def is_result(self, path: str) -> bool:
        return names.names_result(path) or names.in_result_folder(path) or contents.reports_result(self.text(path))

    def resolve(self, name: str, citing: str) -> list[str]:
        """The documents that a file name may mean: from the citing file, from the root, or anywhere."""
        same = self._by_name.get(posixpath.basename(name), [])
        exact = (posixpath.normpath(posixpath.join(posixpath.dirname(citing), name)), name.lstrip("./"))
        return [path for path in exact if path in same][:1] or [path for path in same if path.endswith("/" + name)]

    def latest(self, paths: list[str]) -> list[str]:
        """The names that these files ended up with."""
        return [result.path for result in self.moves.follow(set(paths))]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self.documents:
            index[posixpath.basename(path)].append(path)
        return index

    def _read(self, path: str, blob: str) -> str:
        try:
            data = self.history.read(blob) if names.has_suffix(path, names.PROSE) else None
            return decode(data or b"") or ""
        except MissingObject:
            return ""

    def _is_untitled(self, path: str) -> bool:
        return contents.is_general(contents.title(self.text(path)))

    def _is_record(self, path: str) -> bool:
        is_data = names.has_suffix(path, names.DATA)
        if not (is_data or names.has_suffix(path, names.DOCUMENTS)) or names.names_result(path):
            return False
        words = names.words(path)
        if is_data:
            return names.PREREG in (*words[:1], *words[-1:]) and len(words) < 8
        if names.names_amendment(path):
            return False
        text = self.text(path)
        if names.PREREG in words:
            return not contents.is_about_preregistration(text)
        if not text or self.is_result(path):
            return False
        if names.is_overview(path):
            found = "/" in path and contents.declares_itself(text) and "hypothes" in text.lower()
        elif names.in_prereg_folder(path):
            found = contents.reads_as_plan(contents.without_file_names(text)) or "frozen" in text.lower()
        else:
            planned = names.names_plan(path) and contents.claims_priority(text)
            found = contents.declares_itself(text) or (planned and contents.reads_as_plan(text))
        return found and not contents.is_about_preregistration(text)
