"""Reads a plan's versions from history: its text at one commit, and each later edit."""

from collections.abc import Iterator, Sequence

from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.core.stamp import Timing
from prereg_ledger.records.formats import Readable, readable
from prereg_ledger.report.evidence import Edit, PlanText
from prereg_ledger.report.model import ResultReport


def read(history: History, path: str, blob: str) -> Readable:
    try:
        content = history.read(blob) if blob else None
    except MissingObject:
        content = None
    if content is None:
        return Readable(None, "Its text is too large, or is not in this copy of the history.")
    return readable(path, content)


def text_at(history: History, path: str, commit: int) -> PlanText:
    found = read(history, path, history.blob(path, commit))
    return PlanText(path, history.graph.ids[commit], found.text or "", found.note)


def version_before(history: History, versions: Sequence[Change], results: list[ResultReport]) -> Change:
    """The last version that precedes every result; the first, if none does."""
    graph = history.graph
    sighted = {graph.number[result.introduced] for result in results if result.introduced}
    earlier = [each for each in versions if all(graph.precedes(each.commit, commit) for commit in sighted)]
    return earlier[-1] if earlier else versions[0]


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
        parents = [read(history, version.path, blob) for blob in blobs]
        old, new = parents[0], read(history, version.path, version.new)
        commit, timing = history.graph.ids[version.commit], _timing(history, version.commit, results)
        if old.text is None or new.text is None:
            yield Edit(commit, version.path, "", "", timing, f"The file changed. {old.note or new.note}")
            continue
        appends = new.text.startswith(old.text) and block_lines.issuperset(new.text[len(old.text) :].split("\n"))
        if not appends and not _only_merges(new.text, [parent.text or "" for parent in parents]):
            yield Edit(commit, version.path, old.text, new.text, timing)


def since_snapshot(history: History, plan: PlanText, path: str) -> Iterator[Edit]:
    """How the file that a snapshot was taken of differs from it now, if it does."""
    if not history.of(path):
        return
    commit, now = history.graph.ids[history.of(path)[-1].commit], read(history, path, history.now(path))
    if now.text is None:
        note = now.note if history.now(path) else "The file is gone."
        yield Edit(commit, path, "", "", "unknown", note, is_snapshot=True)
    elif now.text != plan.text:
        yield Edit(commit, path, plan.text, now.text, "unknown", is_snapshot=True)


def _only_merges(text: str, parents: list[str]) -> bool:
    """Whether a merge added no line of its own, and kept every line that all of its parents had."""
    if len(parents) < 2:
        return False
    lines, sides = set(text.split("\n")), [set(parent.split("\n")) for parent in parents]
    return set.intersection(*sides) <= lines <= set.union(*sides)


def _timing(history: History, commit: int, results: list[ResultReport]) -> Timing:
    graph = history.graph
    before = all(graph.precedes(commit, graph.number[each.introduced]) for each in results if each.introduced)
    return "before-results" if before else "after-results"
