"""Reads a plan's versions from history: its text at one commit, and each later edit."""

from collections.abc import Iterator, Sequence

from prereg_ledger.core.graph import Graph
from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.core.outside import ReadCached
from prereg_ledger.core.stamp import Timing
from prereg_ledger.ledger.pointers import lfs_target
from prereg_ledger.records.comparison import Versions, comparable
from prereg_ledger.records.formats import Readable, readable
from prereg_ledger.report.evidence import Edit, PlanText
from prereg_ledger.report.model import ResultReport
from prereg_ledger.text.canonical import canonical, is_opaque

UNREADABLE = "The file changed, and cannot be read."
_ABSENT = "Its text is too large, or is not in this copy of the history."


def precedes_results(graph: Graph, commit: int, results: list[ResultReport]) -> bool:
    """Whether it precedes the commit of every result. A result may have existed before its commit."""
    return all(graph.precedes(commit, graph.number[each.introduced]) for each in results if each.introduced)


def version_before(history: History, versions: Sequence[Change], results: list[ResultReport]) -> Change:
    """The last version that precedes every result; the first, if none does."""
    earlier = (each for each in reversed(versions) if precedes_results(history.graph, each.commit, results))
    return next(earlier, versions[0])


class PlanTexts:
    """`read_cached` gives the file that a Git LFS pointer stands for."""

    def __init__(self, history: History, read_cached: ReadCached) -> None:
        self._history, self._read_cached = history, read_cached

    def text_at(self, path: str, commit: int) -> PlanText:
        content = self._content(self._history.blob(path, commit))
        is_text = content is None or not (lfs_target(content) or is_opaque(canonical(content)))
        if content and (target := lfs_target(content)):
            content = self._read_cached(path, target.content)
        found = Readable(None, _ABSENT) if content is None else readable(path, content)
        return PlanText(path, self._history.graph.ids[commit], found.text or "", found.note, is_text)

    def edits_since(
        self, versions: Sequence[Change], since: int, results: list[ResultReport], block_texts: list[str]
    ) -> Iterator[Edit]:
        """An edit for each version after the commit `since`. Appending a block is none."""
        history = self._history
        block_lines = {line for text in block_texts for line in text.split("\n")} | {"", "---"}
        first = next((each.new for each in reversed(versions) if history.graph.reaches(each.commit, since)), "")
        for at, version in enumerate(versions):
            if not at or history.graph.reaches(version.commit, since):
                continue
            # After a move or a deletion, no parent has the file under this name.
            blobs = [blob for blob in history.inherited(version) if blob] or [versions[at - 1].new]
            if version.new in blobs:
                continue
            commit = history.graph.ids[version.commit]
            is_early = precedes_results(history.graph, version.commit, results)
            timing: Timing = "before-results" if is_early else "after-results"
            parents = [self._compared(version, blob) for blob in blobs]
            if not (texts := parents[0]):
                yield Edit(commit, version.path, "", "", timing, UNREADABLE)
                continue
            appends = texts.old != texts.new and _only_appends(texts, block_lines)
            is_same = texts.old == texts.new and not texts.extracted
            if not (is_same or appends) and not _only_merges(texts.new, [each.old for each in parents if each]):
                edit = Edit(commit, version.path, texts.old, texts.new, timing, texts.no_word_changed or "")
                edit.restores = self._is_as_at_first(version, first, block_lines)
                yield edit

    def _is_as_at_first(self, version: Change, first: str, block_lines: set[str]) -> bool:
        """Whether the version is the blob `first`, but for appended blocks."""
        texts = self._compared(version, first)
        return version.new == first or bool(texts and not texts.extracted and _only_appends(texts, block_lines))

    def _content(self, blob: str) -> bytes | None:
        try:
            return self._history.read(blob) if blob else None
        except MissingObject:
            return None

    def _compared(self, version: Change, earlier: str) -> Versions | None:
        """None if either cannot be read."""
        old, new = self._content(earlier), self._content(version.new)
        return comparable(version.path, old, new, self._read_cached) if old and new else None


def _only_appends(texts: Versions, block_lines: set[str]) -> bool:
    return texts.new.startswith(texts.old) and block_lines.issuperset(texts.new.removeprefix(texts.old).split("\n"))


def _only_merges(text: str, parents: list[str]) -> bool:
    """Whether a merge added no line of its own, and kept every line that all of its parents had."""
    if len(parents) < 2:
        return False
    lines, sides = set(text.split("\n")), [set(parent.split("\n")) for parent in parents]
    return set.intersection(*sides) <= lines <= set.union(*sides)
