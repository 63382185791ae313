"""Where else a result's content stood: the same, nearly the same, or in a file that it replaced."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations

from prereg_ledger.core.history import Change
from prereg_ledger.core.listings import Listing
from prereg_ledger.core.moves import File
from prereg_ledger.core.sightings import Likeness, Sighting, Sightings, in_commit, in_entry
from prereg_ledger.text import gist, globs, roles
from prereg_ledger.text.shared_rows import shared_rows

MAX_COMPARED_BYTES = 2**19
COMPARED_VERSIONS = 8
"""Of another file, so many versions are compared by their rows. An exact copy of any version is found."""
_SMALLEST_UNREAD = 48
_SIZE_RATIO = 4


class Copies:
    def __init__(self, sightings: Sightings, files: Iterable[File]) -> None:
        self._moves, self._history, self._contents = sightings.moves, sightings.history, sightings.contents
        self._versions: dict[str, list[Change]] = defaultdict(list)
        for version in (version for file in files if not file.inline for version in file.trail.versions):
            self._versions[roles.suffix(version.path)].append(version)
        own = {version.new for versions in self._versions.values() for version in versions}
        self._listed: dict[str, list[Listing]] = defaultdict(list)
        for listing in sightings.listings:
            for name in {listing.content, *listing.fingerprint.names} - {""}:
                self._listed[name].append(listing)
        self._holders = self._history.holders(own | self._listed.keys())
        self._has_mentions = bool(sightings.mentions)
        for mention in sightings.mentions:
            self._holders[mention.new].append(mention)
        self._others: dict[str, list[str]] = defaultdict(list)
        for path in self._history.paths:
            self._others[roles.suffix(path)].append(path)
        self._alike: dict[Change, list[tuple[Likeness, str]]] = {}
        self._compared: dict[str, dict[str, list[tuple[Likeness, str]]]] = {}
        self._first: dict[str, list[Sighting]] = {}

    def of(self, file: File, is_early: Callable[[Sighting], bool], harmless: set[int]) -> Iterator[Sighting]:
        """The early sightings that may be of this file."""
        for version in file.trail.versions:
            for likeness, sighting in self._candidates(version):
                counts = likeness == "submodule" or (sighting.path not in file.trail.paths and is_early(sighting))
                if counts and (likeness != "same" or self.is_distinctive(version.new)):
                    yield sighting._replace(copy=(likeness, version))
            for sighting in filter(is_early, self._replaced(version, harmless)):
                yield sighting._replace(copy=("replaced", version))

    def _candidates(self, version: Change) -> list[tuple[Likeness, Sighting]]:
        alike, changes = self.alike(version), self._history.changes
        if version.new in changes.symlinks or version.new in changes.submodules:
            return list(self._linked(version))
        if (
            len(alike) == 1
            and version.new not in self._listed
            and all(each.path == version.path for each in self._holders[version.new])
        ):
            return []  # The usual case: this content stands nowhere else.
        return [(likeness, each) for likeness, content in alike for each in self._earliest(content)]

    def is_distinctive(self, content: str) -> bool:
        if (data := self._contents.data(content, MAX_COMPARED_BYTES)) is not None:
            return gist.is_distinctive(data)
        size = self._contents.size(content)
        return size is None or size >= _SMALLEST_UNREAD

    def is_setup(self, sighting: Sighting) -> bool:
        """Whether this copy is one of code, configuration or the listing of an environment."""
        if not sighting.copy or not (roles.is_setup(sighting.path) or roles.is_setup(sighting.copy[1].path)):
            return False
        return not gist.has_measurements(self._contents.data(sighting.copy[1].new, MAX_COMPARED_BYTES) or b"")

    def alike(self, version: Change) -> list[tuple[Likeness, str]]:
        """The contents that say the same as a result's version, or nearly the same, its own among them."""
        if version not in self._alike:
            contents, kind = self._contents, roles.suffix(version.path)
            if kind not in self._compared:
                self._compared[kind] = self._compare(kind)
            names = contents.stated_names(version.new)
            needs_hashes = self._has_mentions or (self._listed and not gist.is_among(names))
            if needs_hashes and 0 < (contents.size(version.new) or 0) <= MAX_COMPARED_BYTES:
                names = contents.names(version.new)
            same: list[tuple[Likeness, str]] = [("same", name) for name in sorted(names)]
            self._alike[version] = same + self._compared[kind].get(version.new, [])
        return self._alike[version]

    def _earliest(self, content: str) -> list[Sighting]:
        """The sightings of a content, without those that cannot be its earliest."""
        if content not in self._first:
            first: dict[int, Sighting] = {}
            for change in sorted(self._holders.get(content, ())):
                if change.commit not in first and not self._history.graph.follows(change.commit, first):
                    first[change.commit] = in_commit(change)
            listed = {
                (each.record, each.run and each.run.commit, each.declared): each
                for each in reversed(self._listed.get(content, []))
            }
            self._first[content] = [
                *first.values(),
                *(each for listing in listed.values() for each in in_entry(listing)),
            ]
        return self._first[content]

    def _compare(self, kind: str) -> dict[str, list[tuple[Likeness, str]]]:
        """For the contents of one kind of file, the others that say the same or nearly the same."""
        history, contents = self._history, self._contents
        own = {version.new for version in self._versions[kind]}
        last = max(version.commit for version in self._versions[kind])
        changes = [
            change
            for path in self._others[kind]
            for change in [
                each for each in history.of(path) if each.new and not history.graph.precedes(last, each.commit)
            ][-COMPARED_VERSIONS:]
            if change.new not in own
        ]
        for change in changes:
            if change.new not in self._listed:
                self._holders[change.new].append(change)
        sizes = {content: contents.size(content) for content in own.union(change.new for change in changes)}
        own_sizes = sorted(filter(None, map(sizes.get, own)))
        near = [content for content, size in sizes.items() if size and _has_near(own_sizes, size)]
        texts = {content: data for content in near if (data := contents.at_hand(content, MAX_COMPARED_BYTES))}
        # What git does not hold is compared by its hashes: with texts, and with the files of its size.
        outside = {sizes[content] for content in near if history.is_outside(content)}
        by_name = defaultdict(list)
        for content in near:
            if outside and (content in texts or sizes[content] in outside):
                for name in contents.names(content):
                    by_name[name].append(content)
        alike: dict[str, list[tuple[Likeness, str]]] = defaultdict(list)
        for content, other in sorted({pair for group in by_name.values() for pair in permutations(group, 2)}):
            alike[content].append(("same", other))
        for content, source, is_same in shared_rows(texts):
            alike[content].append(("same" if is_same else "near", source))
        return alike

    def _linked(self, version: Change) -> Iterator[tuple[Likeness, Sighting]]:
        """A link or a submodule is new itself, and says nothing of the age of what it points at."""
        history = self._history
        if version.new in history.changes.submodules:
            # Its age is unknown, so it is placed in the first commit, which nothing precedes.
            yield "submodule", Sighting(0, version.path, version.new, "pointer")
        else:
            link = history.blobs.read(version.new).decode(errors="replace")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(version.path), link))
            for path in globs.select([globs.escape(target)], history.paths):
                yield from (("link", in_commit(change)) for change in self._moves.trail(path).introductions)

    def _replaced(self, version: Change, harmless: set[int]) -> Iterator[Sighting]:
        """The versions of similar files that the version's commit deletes; through any number of such steps."""
        moves = self._moves
        waiting, reached = [version], {version}
        while waiting:
            if (current := waiting.pop()).commit in harmless:
                continue
            for path in moves.replaced_by(current):
                for change in moves.deleted(current.commit)[path]:
                    if change not in reached:
                        reached.add(change)
                        waiting.append(change)
                        yield in_commit(change)

    def harmless_commits(self, files: Iterable[File], is_early: Callable[[Sighting], bool]) -> set[int]:
        """Of the commits that brought these files, those that need no search for a file which they replace.

        Such a commit deletes only files that are not early, and that came in harmless commits themselves.
        """
        moves, harmless = self._moves, set()
        commits = {version.commit for file in files for version in file.trail.versions}
        for commit in sorted(commits):
            pasts = (change for past in moves.deleted(commit).values() for change in past)
            if not any(
                is_early(in_commit(change)) or (change.commit not in harmless and moves.deleted(change.commit))
                for change in pasts
            ):
                harmless.add(commit)
        return harmless


def _has_near(sizes: list[int], size: int) -> bool:
    """Whether one of the sorted sizes is near enough to this one that a copy could have it."""
    at = bisect_left(sizes, size / _SIZE_RATIO)
    return at < len(sizes) and sizes[at] <= size * _SIZE_RATIO
