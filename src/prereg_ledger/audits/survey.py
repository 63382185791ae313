"""Finds the records in a history, and the files that belong to each."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass, field

from prereg_ledger.audits import contents, names
from prereg_ledger.audits.shelf import Shelf
from prereg_ledger.audits.stems import pair_by_name
from prereg_ledger.core import claims
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.moves import Moves
from prereg_ledger.ledger import layout
from prereg_ledger.records.outputs import beside, read_result_paths
from prereg_ledger.report.audits import Suggestion
from prereg_ledger.text import globs

_MAX_CITED = 3


@dataclass
class Find:
    """A record, with each result and the rule that paired it."""

    results: dict[str, str] = field(default_factory=dict)
    amendments: list[str] = field(default_factory=list)


class Survey:
    def __init__(self, moves: Moves) -> None:
        self.shelf, self._history = Shelf(moves), moves.history
        self.finds: dict[str, Find] = {}
        self.suggestions: list[Suggestion] = []

    def discover(self, chosen: list[str] | None) -> None:
        """Fill in the finds. With `chosen`, those are the records, and no others are looked for."""
        records = self.shelf.records() if chosen is None else chosen
        self.finds = {path: Find() for path in records}
        for record, result, rule in pair_by_name(self.shelf, records, chosen is None):
            self._pair(record, result, rule)
        for path in self.shelf.documents:
            if names.has_suffix(path, names.PROSE) and path not in self.finds and self._history.now(path):
                self._pair_by_citation(path, chosen is None)
        self._drop_renamed()
        self._pair_by_named_path()
        self._suggest_folders()
        self.suggestions = [
            each
            for each in {(each.record, each.result): each for each in self.suggestions}.values()
            if each.record in self.finds and each.result not in self.finds[each.record].results
        ]

    def unpaired(self) -> list[str]:
        """The files at the head that are named or filed as results, and have no record."""
        prose = [path for path in self.shelf.documents if names.has_suffix(path, names.PROSE)]
        named = [
            path
            for path in prose
            if names.names_result(path) and names.LOOSE_RESULT_WORDS.isdisjoint(names.words(path))
        ]
        filed = claims.candidates([layout.DEFAULT_RESULTS], self._history.paths)
        return [path for path in sorted({*named, *filed}) if path not in self.finds and self._history.now(path)]

    def attach_amendments(self) -> None:
        """An amendment file belongs to the record in its folder whose name it starts with, or to the only one."""
        folders = self._by_folder()
        for path in self.shelf.documents:
            beside_it = folders.get(posixpath.dirname(path), [])
            if not (beside_it and names.has_suffix(path, names.DOCUMENTS) and names.names_amendment(path)):
                continue
            key = tuple(word for word in names.words(path) if word not in {names.PREREG, *names.AMENDMENT_WORDS})
            owners = [each for each in beside_it if (own := names.record_key(each)) and key[: len(own)] == own]
            owners = owners or [each for each in beside_it if not names.record_key(each)]
            opening = self.shelf.text(path)[: contents.OPENING]
            owners = owners or [each for each in beside_it if posixpath.basename(each) in opening][:1]
            if not owners and len(beside_it) == 1 and not any(map(str.isalpha, key)):
                owners = beside_it
            if owners and path not in self.finds and self._history.now(path):
                self.finds[max(owners, key=lambda each: len(names.record_key(each)))].amendments.append(path)

    def _by_folder(self) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for record in self.finds:
            folders[posixpath.dirname(record)].append(record)
        return folders

    def _pair(self, record: str, result: str, rule: str) -> None:
        if result not in self.finds and result != record:
            self.finds.setdefault(record, Find()).results.setdefault(result, rule)

    def _pair_by_citation(self, path: str, may_add: bool) -> None:
        shelf = self.shelf
        text, is_result = shelf.text(path), shelf.is_result(path)
        if names.names_amendment(path) or (not is_result and (names.is_overview(path) or names.names_plan(path))):
            return
        cited: dict[str, str | None] = {}
        for name, label in dict.fromkeys(contents.mentions(text, is_result)):
            if (label or is_result) and (target := self._resolve(name, path)):
                cited[target] = cited.get(target) or label
        labelled = [target for target, label in cited.items() if label and self._is_citable(target, label, may_add)]
        if labelled and not is_result:
            # A roadmap gains citations as it grows. A result names its plan at the top, from the start.
            opening = "" if contents.is_titled_as_plan(text) else shelf.first_text(path)[: contents.OPENING]
            labelled = [target for target in labelled if posixpath.basename(target) in opening]
        for target in labelled if len(labelled) <= _MAX_CITED else ():
            self._pair(target, path, "citation")
        if len(cited) <= 2 * _MAX_CITED and not names.is_overview(path):
            self.suggestions += [Suggestion(target, path, "the result mentions the record") for target in cited]

    def _is_citable(self, path: str, label: str, may_add: bool) -> bool:
        if path in self.finds or not may_add:
            return path in self.finds
        other_role = names.names_result(path) or names.names_amendment(path) or names.is_overview(path)
        return not other_role if label == "registered" else self.shelf.could_be_record(path)

    def _resolve(self, name: str, citing: str) -> str | None:
        """The one document that a file name, or a record's ID, means."""
        if "." in name:
            found = self.shelf.resolve(name, citing)
        else:
            start = names.words(name + ".md")
            found = [path for path in self.finds if names.words(path)[: len(start)] == start]
        latest = self.shelf.latest(found)
        return latest[0] if len(latest) == 1 and citing not in latest else None

    def _drop_renamed(self) -> None:
        """A deleted record that lives on under another name hands its results over."""
        history = self._history
        if gone := [path for path in self.finds if not history.now(path)]:
            heirs = {old: path for path in self.finds if history.now(path) for old in self._old_names(path)}
            for path in gone:
                moved = [name for name in self.shelf.latest([path]) if name != path]
                if heir := heirs.get(path) or next(iter(moved), None):
                    results = self.finds.pop(path).results
                    self.finds.setdefault(heir, Find()).results.update(results)

    def _old_names(self, path: str) -> list[str]:
        try:
            return self.shelf.draft(path).paths
        except MissingObject:
            return []

    def _pair_by_named_path(self) -> None:
        """A path counts if one record alone names it, and did so before any file was there."""
        namers: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for record in self.finds:
            for named, _ in read_result_paths(self.shelf.text(record)):
                namers[beside(record, named)].append((record, named))
        for glob, records in namers.items():
            paths = [path for path in claims.candidates([glob], self._history.paths) if path not in self.finds]
            record, named = records[0]
            if paths and len(records) == 1 and self._named_in_advance(record, named, paths):
                for path in paths:
                    self._pair(record, path, "named-path")
            elif len(paths) <= _MAX_CITED:
                hint = "the record names the path, but not in advance or not alone"
                self.suggestions += [Suggestion(record, path, hint) for record, _ in records for path in paths]

    def _named_in_advance(self, record: str, named: str, paths: list[str]) -> bool:
        shelf, history, needle = self.shelf, self._history, globs.literal_prefix(named)
        try:
            naming = [each.commit for each in shelf.draft(record).versions if needle in history.text(each.new)]
        except MissingObject:
            return False
        # A record that came in a plain result's own commit is no better for being left out of the audit.
        together = set(shelf.draft(record).first_commits).intersection(naming)
        return all(
            history.graph.follows(commit, naming) or (commit in together and shelf.is_result(path))
            for path in paths
            for commit in shelf.moves.trail(path).commits
        )

    def _suggest_folders(self) -> None:
        for folder, records in self._by_folder().items():
            if len(records) == 1 and not self.finds[records[0]].results:
                for parent in dict.fromkeys([folder, "" if len(self.finds) == 1 else folder]):
                    results = posixpath.join(parent, layout.DEFAULT_RESULTS)
                    if claims.candidates([globs.escape(results)], self._history.paths):
                        self.suggestions.append(Suggestion(records[0], results, "no other record is near this folder"))
