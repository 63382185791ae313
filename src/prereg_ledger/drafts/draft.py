"""A plan that nobody froze: its versions through history, and the age of its blocks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise

from prereg_ledger.core.history import Change, History
from prereg_ledger.core.model import SealedBlock
from prereg_ledger.core.moves import Moves
from prereg_ledger.drafts.drift import log_kind
from prereg_ledger.ledger.blocks import Block, split_appended
from prereg_ledger.records.embedded import find_blocks
from prereg_ledger.text.canonical import digest, is_opaque
from prereg_ledger.text.lines import Line, scan
from prereg_ledger.text.patterns import pattern

_BACKGROUND = pattern(r"(?i)[\W\d]*(?:introduction|background|motivation|(?:prior|previous|related) work)\b")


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
                source = self._renamed_from(moves, change) or self._restored_from(change)
                waiting += [(source, change.commit)] if source else []
                introductions += [] if source else [change.commit]
        self.versions.sort()
        self.first_commits = graph.earliest(introductions) or [self.versions[0].commit]
        blob = self.blob_at(until)
        self.text = history.text(blob) if blob else None
        self.last_text = history.text(self.versions[-1].new) if self.text is None else self.text

    def blob_at(self, commit: int) -> str:
        return next(filter(None, (self._history.blob(path, commit) for path in self.paths)), "")

    def version_at(self, commit: int) -> Change | None:
        """The version that a commit holds or, while the file is deleted, the last one before."""
        blob, graph = self.blob_at(commit), self._history.graph
        earlier = [each for each in reversed(self.versions) if graph.reaches(each.commit, commit)]
        return next((each for each in earlier if each.new == blob), earlier[0] if earlier else None)

    def blocks(self) -> list[SealedBlock]:
        """The blocks of the last text, each with the commits that first held it word for word."""
        text = self.last_text
        if is_opaque(text):
            return []
        found = {block.line: block for block in _without_background(text, find_blocks(text))}
        covered = {line + n for line, block in found.items() for n in range(block.text.count("\n"))}
        texts = {self._history.text(version.new) for version in self.versions}
        for shorter, longer in pairwise(sorted(filter(text.startswith, texts), key=len)):
            # What was plainly appended needs no further evidence than its label.
            added = split_appended(shorter, longer[len(shorter) :])
            found.update((block.line, block) for block in added if block.labelled and block.line not in covered)
        found.update((entry.line, entry) for entry in self._log_entries(list(found.values())))
        blocks = [self.timed(found[line]) for line in sorted(found)]
        return [sealed for sealed in blocks if sealed.commits]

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
        frozen = all(any(history.graph.reaches(each, first) for first in self.first_commits) for each in commits)
        return SealedBlock(replace(block, key=digest(block.text)), self.path, commits, frozen)

    def _log_entries(self, known: list[Block]) -> Iterator[Block]:
        """What sections such as `Deviations` have gained since the first version, apart from the known blocks."""
        first = self._history.text(self.versions[0].new)
        if first == self.last_text:
            return
        lines = self.last_text.split("\n")[:-1]
        covered = {block.line - 1 + n for block in known for n in range(block.text.count("\n"))}
        headings = [line for line in scan(lines) if line.level]
        for position, heading in enumerate(headings):
            if not (kind := log_kind(heading)):
                continue
            end = _section_end(headings, position) or len(lines)
            for is_covered, run in groupby(range(heading.at + 1, end), covered.__contains__):
                numbers = [at for at in run if lines[at]]
                text = "\n".join(lines[numbers[0] : numbers[-1] + 1]) + "\n" if numbers else ""
                if not is_covered and text not in first:
                    yield Block(kind, text, numbers[0] + 1, None)

    def _restored_from(self, change: Change) -> str | None:
        """An older file of the same content that was deleted in another commit, as a move in a browser does it."""
        history = self._history
        for path in _deleted(history).get(change.new, ()):
            same = (each.commit for each in history.of(path) if each.new == change.new)
            if (
                path not in self.paths
                and not history.blob(path, self.until)
                and history.graph.follows(change.commit, same)
            ):
                return path
        return None

    def _renamed_from(self, moves: Moves, change: Change) -> str | None:
        history = self._history
        suffix = change.path[change.path.rfind(".") :]
        gone = {path: blob for path, blob in history.removed(change.commit).items() if path.endswith(suffix)}
        gone = {path: blob for path, blob in gone.items() if not moves.targets(path, change.commit)}
        if not gone:
            return None
        return next(iter(moves.lookalikes(gone).similar_to(history.text(change.new).encode())), None)


def _without_background(text: str, blocks: list[Block]) -> list[Block]:
    """Results in a plan's introduction are what it builds on, and not its outcome."""
    if not any(block.kind == "outcome" for block in blocks):
        return blocks
    # The first heading is the plan's title. The last section may have gained a real outcome at its end.
    headings = [line for line in scan(text.split("\n")) if line.level][1:]
    sections = [
        range(heading.at, end)
        for position, heading in enumerate(headings)
        if _BACKGROUND.match(heading.text) and (end := _section_end(headings, position))
    ]

    def is_background(block: Block) -> bool:
        last = block.line - 1 + block.text.rstrip().count("\n")
        return block.kind == "outcome" and any(block.line - 1 in each and last in each for each in sections)

    return [block for block in blocks if not is_background(block)]


def _section_end(headings: list[Line], position: int) -> int | None:
    """The line of the next heading that is not under the one at this position."""
    return next((each.at for each in headings[position + 1 :] if each.level <= headings[position].level), None)


@lru_cache(maxsize=1)
def _deleted(history: History) -> dict[str, list[str]]:
    """For each content, the paths that were deleted while they held it."""
    found: dict[str, list[str]] = {}
    for changes in history.changes.by_commit.values():
        for change in changes:
            if not change.new:
                found.setdefault(change.old, []).append(change.path)
    return found


def as_block(draft: Draft, block: Block) -> SealedBlock:
    """A separate amendment file as one block, timed by its last wording."""
    whole = "" if is_opaque(draft.last_text) else draft.last_text
    commits = [version.commit for version in draft.versions if version.new == draft.versions[-1].new]
    return SealedBlock(replace(block, text=whole, key=digest(draft.last_text)), draft.path, commits)
