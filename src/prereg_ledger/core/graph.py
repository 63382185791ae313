"""The commit graph. Commits are numbered so that parents come first, and most questions are a comparison."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

_T = TypeVar("_T")


class Graph:
    """The ancestors of one head, numbered depth first with first parents first.

    In that order a commit on the head's first-parent line (the spine) has every lower number as an
    ancestor. Any other commit has all numbers up to some floor, and a short bit set above it.
    """

    def __init__(self, head: str | None, parents: Mapping[str, Sequence[str]], times: Mapping[str, str]) -> None:
        self.ids: list[str] = []
        self.number: dict[str, int] = {}
        self.parents: list[tuple[int, ...]] = []
        self._times = times
        number, stack = self.number, [head] if head else []
        while stack:
            own = parents[stack[-1]]
            for parent in own:
                if parent not in number:
                    stack.append(parent)
                    break
            else:
                commit = stack.pop()
                number[commit] = len(self.ids)
                self.ids.append(commit)
                self.parents.append(tuple([number[parent] for parent in own]))
        self.head = len(self.ids) - 1
        self._reach: dict[int, tuple[int, int]] = {}
        spine: Sequence[int] = [self.head] if head else []
        while spine:
            self._reach[spine[0]] = (spine[0] + 1, 0)
            spine = self.parents[spine[0]]
        self._unvisited_merges = [commit for commit, own in enumerate(self.parents) if len(own) > 1]
        self._arrivals: dict[int, list[int]] = defaultdict(list)

    def time(self, commit: int) -> int:
        """The author date, in seconds since 1970."""
        text = self._times[self.ids[commit]]
        return int(text) if text.isdecimal() else 0

    def precedes(self, earlier: int, later: int) -> bool:
        """Whether `earlier` is a strict ancestor of `later`."""
        if earlier >= later:
            return False
        floor, above = self._reach.get(later) or self._ancestors(later)
        return earlier < floor or bool(above >> (earlier - floor) & 1)

    def floor(self, commit: int) -> int:
        """Every commit with a lower number is this commit or its ancestor."""
        return self._ancestors(commit)[0]

    def reaches(self, earlier: int, later: int) -> bool:
        return earlier == later or self.precedes(earlier, later)

    def follows(self, commit: int, copies: Iterable[int]) -> bool:
        """Whether some one of `copies` is a strict ancestor of the commit."""
        return any(self.precedes(copy, commit) for copy in copies)

    def earliest(self, commits: Iterable[int]) -> list[int]:
        """Those of the commits that follow none of the others."""
        found: list[int] = []
        for commit in sorted(set(commits)):
            if not self.follows(commit, found):
                found.append(commit)
        return found

    def latest(self, events: Sequence[_T], commit: int, key: Callable[[_T], Any]) -> _T | None:
        """Of events sorted by commit, the last one on this commit's first-parent line."""
        enter, leave = self._intervals
        here = enter[commit]
        for position in range(bisect_right(events, commit, key=key) - 1, -1, -1):
            at = key(events[position])
            if enter[at] <= here < leave[at]:
                return events[position]
        return None

    def merged_by(self, merge: int) -> list[int]:
        """The commits that a merge brings in, which its first parent lacks."""
        floor, had = self._ancestors(self.parents[merge][0])
        own_floor, above = self._ancestors(merge)
        lift = own_floor - floor
        new = (above << lift | (1 << lift) - 1) & ~had
        bits, found, at = bin(new)[:1:-1], [], -1
        while (at := bits.find("1", at + 1)) >= 0:
            found.append(floor + at)
        return found[:-1]

    def arrivals(self, commit: int) -> list[int]:
        """The merges that bring this commit in through a later parent."""
        while self._unvisited_merges and self._unvisited_merges[-1] > commit:
            merge = self._unvisited_merges.pop()
            for brought in self.merged_by(merge):
                self._arrivals[brought].append(merge)
        return self._arrivals.get(commit, [])

    def _ancestors(self, commit: int) -> tuple[int, int]:
        """The commit and its ancestors: every number below a floor, and a bit for each from the floor up."""
        reach, stack = self._reach, [commit]
        while commit not in reach:
            top = stack[-1]
            if waiting := [parent for parent in self.parents[top] if parent not in reach]:
                stack += waiting
                continue
            known = [reach[parent] for parent in self.parents[stack.pop()]]
            floor = max((low for low, _ in known), default=0)
            above = 1 << (top - floor)
            for low, bits in known:
                above |= bits >> (floor - low)
            reach[top] = (floor, above)
        return reach[commit]

    @cached_property
    def _intervals(self) -> tuple[list[int], list[int]]:
        """Each commit's span in a walk of the tree that first parents form."""
        size = [1] * len(self.ids)
        for commit in range(self.head, -1, -1):
            if self.parents[commit]:
                size[self.parents[commit][0]] += size[commit]
        enter: list[int] = []
        free: list[int] = []
        next_root = 0
        for own, span in zip(self.parents, size, strict=True):
            if own:
                start = free[own[0]]
                free[own[0]] += span
            else:
                start, next_root = next_root, next_root + span
            enter.append(start)
            free.append(start + 1)
        return enter, free
