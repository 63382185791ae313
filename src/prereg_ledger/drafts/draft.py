"""A record that nobody froze: its versions through history, and what changed after each result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from prereg_ledger.core.history import Change
from prereg_ledger.core.model import Result, SealedBlock, Study
from prereg_ledger.core.moves import File, Moves
from prereg_ledger.ledger.blocks import Block, split_appended
from prereg_ledger.records.embedded import find_blocks
from prereg_ledger.records.header import status_span
from prereg_ledger.records.thresholds import THRESHOLD
from prereg_ledger.report.audits import Drift
from prereg_ledger.text import diffs
from prereg_ledger.text.canonical import digest, is_opaque

DRIFTS: tuple[Drift, ...] = ("none", "appended", "status-only", "inserted", "rewritten")
ALTERING = DRIFTS[3:]


class Draft:
    """A file's past up to the commit `until`, through moves, edited ones too."""

    def __init__(self, moves: Moves, path: str, until: int) -> None:
        history = self._history = moves.history
        graph, self.path, self.until = history.graph, path, until
        self.paths: list[str] = []
        self.versions: list[Change] = []
        introductions: list[int] = []
        waiting = [(path, until)]
        while waiting:
            name, limit = waiting.pop()
            trail = moves.trail(name)
            self.paths += [each for each in trail.paths if each not in self.paths]
            fresh = [each for each in trail.versions if graph.reaches(each.commit, limit) and each not in self.versions]
            self.versions += fresh
            for change in set(fresh) & set(trail.introductions):
                source = self._renamed_from(moves, change)
                waiting += [(source, change.commit)] if source else []
                introductions += [] if source else [change.commit]
        self.versions.sort()
        self.first_commits = sorted({each for each in introductions if not graph.follows(each, introductions)})
        self.first_commits = self.first_commits or [self.versions[0].commit]
        self.text = self.at(until)
        self.last_text = history.text(self.versions[-1].new) if self.text is None else self.text
        self._drifts: dict[str | None, tuple[Drift, str]] = {}

    def at(self, commit: int) -> str | None:
        blob = next(filter(None, (self._history.blob(path, commit) for path in self.paths)), None)
        return self._history.text(blob) if blob else None

    def blocks(self) -> list[SealedBlock]:
        """The blocks of the last text, each with the commits that first held it word for word."""
        text = self.last_text
        if is_opaque(text):
            return []
        found = {block.line: block for block in find_blocks(text)}
        covered = {line + n for line, block in found.items() for n in range(block.text.count("\n"))}
        texts = {self._history.text(version.new) for version in self.versions}
        for shorter, longer in pairwise(sorted(filter(text.startswith, texts), key=len)):
            # What was plainly appended needs no further evidence than its label.
            added = split_appended(shorter, longer[len(shorter) :])
            found.update((block.line, block) for block in added if block.labelled and block.line not in covered)
        blocks = [self.timed(found[line]) for line in sorted(found)]
        return [sealed for sealed in blocks if sealed.commits]

    def dated(self, file: File) -> File:
        return file

    def was_altered(self, file: File, files: Sequence[File]) -> bool:
        return self.drift(file)[0] in ALTERING

    def drift(self, result: File) -> tuple[Drift, str]:
        """The worst difference between a text that stood just before an introduction and the last text."""
        graph, befores = self._history.graph, set()
        for commit in result.trail.commits:
            held = {text for parent in graph.parents[commit] if (text := self.at(parent)) is not None}
            gone = graph.follows(commit, self.first_commits)
            befores |= held or {"" if gone else self._history.text(self.versions[0].new)}
        for before in befores - self._drifts.keys():
            self._drifts[before] = classify(before, self.text or ""), diffs.unified(before, self.text or "")
        return max((self._drifts[before] for before in befores), key=lambda pair: (DRIFTS.index(pair[0]), pair[1]))

    def timed(self, block: Block) -> SealedBlock:
        """A block of the last text, with the commits that first held it."""
        history = self._history
        # An outcome counts from its first line on: rewording it later must not make it younger.
        opening = next((line for line in block.text.split("\n") if line.strip("-*_=")), "") + "\n"
        needle = opening if block.kind == "outcome" and any(map(str.isdigit, opening)) else block.text.lstrip("-\n")
        commits: list[int] = []
        for version in self.versions:
            if not (commits and history.graph.follows(version.commit, commits)) and needle in history.text(version.new):
                commits.append(version.commit)
        return SealedBlock(
            replace(block, key=digest(block.text)), self.path, commits, frozen=commits == self.first_commits
        )

    def _renamed_from(self, moves: Moves, change: Change) -> str | None:
        history = self._history
        suffix = change.path[change.path.rfind(".") :]
        gone = {path: blob for path, blob in history.removed(change.commit).items() if path.endswith(suffix)}
        gone = {path: blob for path, blob in gone.items() if not moves.targets(path, change.commit)}
        if not gone:
            return None
        return next(iter(moves.lookalikes(gone).similar_to(history.text(change.new).encode())), None)


def classify(before: str, after: str) -> Drift:
    if before == after:
        return "none"
    if not before or not after or is_opaque(before) or is_opaque(after):
        return "rewritten"
    if _only_blocks_added(before, after):
        return "appended"
    old, new = status_span(before), status_span(after)
    if old and new and set(THRESHOLD.findall(before, *old)) <= set(THRESHOLD.findall(after, *new)):
        before = before[: old[0]] + after[new[0] : new[1]] + before[old[1] :]
        if _only_blocks_added(before, after):
            return "status-only"
    lines = iter(after.split("\n"))
    return "inserted" if all(line in lines for line in before.split("\n") if line) else "rewritten"


def _only_blocks_added(before: str, after: str) -> bool:
    return after.startswith(before) and all(block.labelled for block in split_appended(before, after[len(before) :]))


def as_block(draft: Draft, block: Block) -> SealedBlock:
    """A separate amendment file as one block, timed by its last wording."""
    whole = "" if is_opaque(draft.last_text) else draft.last_text
    commits = [version.commit for version in draft.versions if version.new == draft.versions[-1].new]
    return SealedBlock(replace(block, text=whole, key=digest(draft.last_text)), draft.path, commits)


def drifts(study: Study) -> dict[Result, tuple[Drift, str]]:
    """The drift and the diff of each result that is judged against the study's draft."""
    draft = study.baseline
    return {each: draft.drift(each) for each in study.results if each.audited} if isinstance(draft, Draft) else {}


def changes_after_results(study: Study) -> Iterator[tuple[int, str, str, int | None]]:
    """The commit, a message, the diff and its line, for each distinct change, however many results it touches."""
    if not isinstance(draft := study.baseline, Draft):
        return
    altering = [(result, *each) for result, each in drifts(study).items() if each[0] in ALTERING]
    for result, drift, diff in {each[2]: each for each in reversed(altering) if each[0].stamp == "altered"}.values():
        what = "was deleted" if draft.text is None else "gained text" if drift == "inserted" else "was rewritten"
        message = f"The record {what} with or after {'its outcome' if result.inline else result.path}."
        line = int(diff.split("+", 1)[1].split(",", 1)[0]) if diff and draft.text else None
        yield draft.versions[-1].commit, message, diff, line
