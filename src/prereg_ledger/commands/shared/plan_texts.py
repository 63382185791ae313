"""Reads a plan's versions from history: its text at one commit, and each later edit."""

from collections.abc import Iterator, Sequence

from prereg_ledger.core.graph import Graph
from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.core.stamp import Timing
from prereg_ledger.records.comparison import Versions, comparable
from prereg_ledger.records.formats import Readable, readable
from prereg_ledger.report.evidence import Edit, PlanText
from prereg_ledger.report.model import ResultReport

UNREADABLE = "The file changed, and cannot be read."
_ABSENT = "Its text is too large, or is not in this copy of the history."


def text_at(history: History, path: str, commit: int) -> PlanText:
    content = _content(history, history.blob(path, commit))
    found = Readable(None, _ABSENT) if content is None else readable(path, content)
    return PlanText(path, history.graph.ids[commit], found.text or "", found.note)


def precedes_results(graph: Graph, commit: int, results: list[ResultReport]) -> bool:
    """Whether it precedes the commit of every result. A result may have existed before its commit."""
    return all(graph.precedes(commit, graph.number[each.introduced]) for each in results if each.introduced)


def version_before(history: History, versions: Sequence[Change], results: list[ResultReport]) -> Change:
    """The last version that precedes every result; the first, if none does."""
    earlier = (each for each in reversed(versions) if precedes_results(history.graph, each.commit, results))
    return next(earlier, versions[0])


def edits_since(
    history: History, versions: Sequence[Change], since: int, results: list[ResultReport], block_texts: list[str]
) -> Iterator[Edit]:
    """An edit for each version after the commit `since`. Appending a block is none: blocks are shown by themselves."""
    block_lines = {line for text in block_texts for line in text.split("\n")} | {"", "---"}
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
        parents = [_compared(history, version, blob) for blob in blobs]
        if not (texts := parents[0]):
            yield Edit(commit, version.path, "", "", timing, UNREADABLE)
            continue
        added = texts.new.removeprefix(texts.old)
        appends = texts.new.startswith(texts.old) and added and block_lines.issuperset(added.split("\n"))
        is_same = texts.old == texts.new and not texts.extracted
        if not (is_same or appends) and not _only_merges(texts.new, [each.old for each in parents if each]):
            yield Edit(commit, version.path, texts.old, texts.new, timing, texts.no_word_changed or "")


def _content(history: History, blob: str) -> bytes | None:
    try:
        return history.read(blob) if blob else None
    except MissingObject:
        return None


def _compared(history: History, version: Change, earlier: str) -> Versions | None:
    """None if either cannot be read."""
    old, new = _content(history, earlier), _content(history, version.new)
    return comparable(version.path, old, new) if old and new else None


def _only_merges(text: str, parents: list[str]) -> bool:
    """Whether a merge added no line of its own, and kept every line that all of its parents had."""
    if len(parents) < 2:
        return False
    lines, sides = set(text.split("\n")), [set(parent.split("\n")) for parent in parents]
    return set.intersection(*sides) <= lines <= set.union(*sides)
