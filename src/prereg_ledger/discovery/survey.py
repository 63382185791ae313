"""Finds the records in a history, and the files that belong to each."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from prereg_ledger.checks import claims
from prereg_ledger.checks.drafts import Draft
from prereg_ledger.discovery import contents, names
from prereg_ledger.history.files import MissingObject
from prereg_ledger.history.moves import Moves
from prereg_ledger.ledger import layout
from prereg_ledger.records.outputs import beside, read_result_paths
from prereg_ledger.report import Suggestion
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import MAX_RECORD_BYTES, decode

_OVERVIEWS = {"readme", "index", "changelog", "roadmap", "todo", "ledger", "agents", "claude", "contributing", "status"}
_MAX_CITED = 3


@dataclass
class Find:
    """A record, with each result and the rule that paired it."""

    results: dict[str, str] = field(default_factory=dict)
    amendments: list[str] = field(default_factory=list)


class Survey:
    def __init__(self, moves: Moves) -> None:
        self._moves, self._history = moves, moves.history
        self.finds: dict[str, Find] = {}
        self.suggestions: list[Suggestion] = []
        self._texts: dict[str, str] = {}
        self._drafts: dict[str, Draft] = {}

    def draft(self, path: str) -> Draft:
        if path not in self._drafts:
            self._drafts[path] = Draft(self._moves, path, self._history.graph.head)
        return self._drafts[path]

    def discover(self, chosen: list[str] | None) -> None:
        """Fill in the finds. With `chosen`, those are the records, and no others are looked for."""
        records = [path for path in self._documents if self._is_record(path)] if chosen is None else chosen
        self.finds = {path: Find() for path in records}
        self._pair_by_stem(chosen is None)
        self._pair_by_citation(chosen is None)
        self._drop_renamed()
        self._pair_by_named_path()
        self.suggestions = [
            each
            for each in {(each.record, each.result): each for each in self.suggestions}.values()
            if each.record in self.finds and each.result not in self.finds[each.record].results
        ]

    def unpaired(self) -> list[str]:
        """The files at the head that are named or filed as results, and have no record."""
        named = [path for path in self._documents if names.names_result(path) and names.has_suffix(path, names.PROSE)]
        named = [path for path in named if "report" not in names.words(path)]
        filed = claims.candidates([layout.DEFAULT_RESULTS], self._history.paths)
        return [path for path in sorted({*named, *filed}) if path not in self.finds and self._history.now(path)]

    @cached_property
    def _documents(self) -> list[str]:
        """Every path, deleted ones too, that could be a record or a written result."""
        paths = (path for path in self._history.paths if names.has_suffix(path, names.OUTPUTS))
        return [path for path in paths if not names.is_foreign(path)]

    def _text(self, path: str) -> str:
        """The text of a prose file at the head, or when it was last seen."""
        if path not in self._texts:
            store, blob = self._history.blobs, self._history.now(path) or self._history.versions(path)[-1].new
            try:
                readable = names.has_suffix(path, names.PROSE) and store.size(blob) <= MAX_RECORD_BYTES
                self._texts[path] = (decode(store.read(blob)) or "") if readable else ""
            except MissingObject:
                self._texts[path] = ""
        return self._texts[path]

    def _is_record(self, path: str) -> bool:
        is_data = names.has_suffix(path, names.DATA)
        if not (is_data or names.has_suffix(path, names.DOCUMENTS)):
            return False
        words = names.words(path)
        if is_data:
            return names.PREREG in (*words[:1], *words[-1:]) and len(words) < 8 and not names.names_result(path)
        if names.names_result(path) or names.names_amendment(path):
            return False
        if names.PREREG in words:
            return not contents.is_about_preregistration(self._text(path))
        text = self._text(path)
        if not text or contents.reports_result(text) or names.in_result_folder(path):
            return False
        if _OVERVIEWS.intersection(words):
            found = "/" in path and contents.declares_itself(text) and "hypothes" in text.lower()
        elif names.in_prereg_folder(path):
            found = contents.reads_as_plan(text) or "frozen" in text.lower()
        else:
            planned = names.PLAN_WORDS.intersection(words) and contents.claims_priority(text)
            found = contents.declares_itself(text) or bool(planned and contents.reads_as_plan(text))
        return found and not contents.is_about_preregistration(text)

    def _pair(self, record: str, result: str, rule: str) -> None:
        if result not in self.finds and result != record:
            self.finds.setdefault(record, Find()).results.setdefault(result, rule)

    def _pair_by_stem(self, may_add: bool) -> None:
        by_key: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
        for path in self._documents if may_add else ():
            named = {names.PREREG, *names.PLAN_WORDS}.intersection(names.words(path))
            if named and path not in self.finds and names.has_suffix(path, names.DOCUMENTS):
                by_key[posixpath.dirname(path), names.record_key(path)].append(path)
        for path in self.finds:
            by_key[posixpath.dirname(path), names.record_key(path)].insert(0, path)
        for path in filter(names.names_result, self._documents):
            keys = [(posixpath.dirname(path), key) for key in names.result_keys(path)]
            partners = next((by_key[key] for key in keys if key in by_key), [])
            partners = [each for each in partners if each in self.finds or self._could_be_record(each)]
            # `X_PREREG.md` outranks `X_SPEC.md`, its own PDF, and a name that has been deleted.
            if partners:
                self._pair(min(partners, key=self._rank), path, "same-stem")

    def _rank(self, path: str) -> tuple[bool, ...]:
        return (
            not self._history.now(path),
            names.PREREG not in names.words(path),
            not names.has_suffix(path, names.PROSE),
        )

    def _could_be_record(self, path: str) -> bool:
        if names.names_result(path) or names.names_amendment(path):
            return False
        return names.PREREG in names.words(path) or contents.reads_as_plan(self._text(path))

    def _pair_by_citation(self, may_add: bool) -> None:
        citing = [
            path
            for path in self._documents
            if names.has_suffix(path, names.PROSE) and path not in self.finds and self._history.now(path)
        ]
        for path in citing:
            words, text = names.words(path), self._text(path)
            is_result = names.names_result(path) or names.in_result_folder(path) or contents.reports_result(text)
            if names.names_amendment(path) or (not is_result and {*_OVERVIEWS, *names.PLAN_WORDS}.intersection(words)):
                continue
            cited: dict[str, str | None] = {}
            for name, label in dict.fromkeys(contents.mentions(text)):
                if (label or is_result) and (target := self._resolve(name, path)):
                    cited[target] = cited.get(target) or label
            labelled = [
                target
                for target, label in cited.items()
                if label and (target in self.finds or (may_add and self._is_citable(target, label)))
            ]
            sure = len(labelled) <= _MAX_CITED and (is_result or not self._is_a_plan(text))
            for target in labelled if sure else ():
                self._pair(target, path, "citation")
            if len(cited) <= 2 * _MAX_CITED and not _OVERVIEWS.intersection(words):
                self.suggestions += [Suggestion(target, path, "the result mentions the record") for target in cited]

    def _is_citable(self, path: str, label: str) -> bool:
        if names.names_result(path) or names.names_amendment(path) or _OVERVIEWS.intersection(names.words(path)):
            return False
        return label == "registered" or contents.reads_as_plan(self._text(path))

    @staticmethod
    def _is_a_plan(text: str) -> bool:
        return bool(names.PLAN_WORDS.intersection(contents.title(text).lower().split()))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._documents:
            index[posixpath.basename(path)].append(path)
        return index

    def _resolve(self, name: str, citing: str) -> str | None:
        """The document that a name means: from the citing file, from the root, or the only one so called."""
        if "." not in name:
            start = names.words(name + ".md")
            found = [path for path in self.finds if names.words(path)[: len(start)] == start]
        else:
            same = self._by_name.get(posixpath.basename(name), [])
            exact = (posixpath.normpath(posixpath.join(posixpath.dirname(citing), name)), name.lstrip("./"))
            found = [path for path in exact if path in same][:1] or [path for path in same if path.endswith("/" + name)]
        latest = {result.path for path in found for result in claims.follow(self._moves, {path})}
        return latest.pop() if len(latest) == 1 and citing not in latest else None

    def _drop_renamed(self) -> None:
        """A deleted record that lives on under another name hands its results over."""
        history = self._history
        if gone := [path for path in self.finds if not history.now(path)]:
            heirs = {old: path for path in self.finds if history.now(path) for old in self._old_names(path)}
            for path in gone:
                moved = [result.path for result in claims.follow(self._moves, {path}) if result.path != path]
                if heir := heirs.get(path) or next(iter(moved), None):
                    results = self.finds.pop(path).results
                    self.finds.setdefault(heir, Find()).results.update(results)

    def _old_names(self, path: str) -> list[str]:
        try:
            return self.draft(path).paths
        except MissingObject:
            return []

    def _pair_by_named_path(self) -> None:
        """A path counts if one record alone names it, and did so before any file was there."""
        namers: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for record in self.finds:
            for named, _ in read_result_paths(self._text(record)):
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
        history, needle = self._history, globs.literal_prefix(named)
        try:
            naming = [each.commit for each in self.draft(record).versions if needle in history.text(each.new)]
        except MissingObject:
            return False
        first = self.draft(record).first_commits
        # A record that came in the result's own commit is no better for being left out of the audit.
        return all(
            history.graph.follows(commit, naming) or (commit in first and commit in naming)
            for path in paths
            for commit in self._moves.trail(path).commits
        )

    def attach_amendments(self) -> None:
        """An amendment file belongs to the record in its folder whose name it starts with, or to the only one."""
        folders: dict[str, list[str]] = defaultdict(list)
        for record in self.finds:
            folders[posixpath.dirname(record)].append(record)
        for path in self._documents:
            beside_it = folders.get(posixpath.dirname(path), [])
            if not (beside_it and names.has_suffix(path, names.DOCUMENTS) and names.names_amendment(path)):
                continue
            key = tuple(word for word in names.words(path) if word not in {names.PREREG, *names.AMENDMENT_WORDS})
            owners = [each for each in beside_it if (own := names.record_key(each)) and key[: len(own)] == own]
            owners = owners or [each for each in beside_it if not names.record_key(each)]
            owners = owners or [each for each in beside_it if posixpath.basename(each) in self._text(path)[:1500]][:1]
            if not owners and len(beside_it) == 1 and not any(map(str.isalpha, key)):
                owners = beside_it
            if owners and path not in self.finds and self._history.now(path):
                self.finds[max(owners, key=lambda each: len(names.record_key(each)))].amendments.append(path)
