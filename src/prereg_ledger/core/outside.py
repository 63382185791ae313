"""Adds results that git does not hold to the history, under their own paths, so that every step treats them alike."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter

from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.core.listings import Listing
from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import pointers
from prereg_ledger.ledger.pointers import Target

ReadCached = Callable[[str, str], bytes | None]
"""From a path and a hash, the content, if the working copy or a cache of this clone has it."""
_Events = list[tuple[int, str]]
"""What one path comes to hold in each commit that changes it, by one pointer or by entries."""


@dataclass(frozen=True)
class Pointers:
    """What DVC's pointers say. A folder whose listing is not at hand is one file, whose path ends in a slash."""

    events: dict[str, list[_Events]] = field(default_factory=lambda: defaultdict(list))
    sizes: dict[str, int] = field(default_factory=dict)
    mentions: list[Change] = field(default_factory=list)
    """Hashes that a pointer holds besides its outputs: of its inputs, or because it cannot be read."""
    invalid: dict[Change, InvalidInput | MissingObject] = field(default_factory=dict)


def read_pointers(history: History, listings: list[Listing], read_cached: ReadCached) -> Pointers:
    found = Pointers()
    for path in filter(pointers.is_dvc_pointer, history.paths):
        files: dict[str, dict[str, str]] = {"": {}}
        events: dict[str, _Events] = defaultdict(list)
        for change in history.of(path):
            before = files[change.old]
            if change.new not in files:
                files[change.new] = _read(history, change, before, found, _Folders(listings, read_cached))
            after = files[change.new]
            for name in before.keys() | after.keys():
                if before.get(name) != after.get(name):
                    events[name].append((change.commit, after.get(name, "")))
        for name, own in events.items():
            found.events[name].append(own)
    return found


@dataclass(frozen=True)
class _Folders:
    """Finds a DVC folder's files: in DVC's cache, or else in run entries that add up to its hash."""

    listings: list[Listing]
    read_cached: ReadCached

    def files(self, folder: str, target: Target) -> dict[str, Target]:
        if cached := self.read_cached(folder, target.content):
            return pointers.dvc_listing(cached, folder)
        inside = [each for each in self.listings if each.path.startswith(folder + "/") and each.fingerprint.md5]
        files = {}
        for listing, following in zip(inside, [*inside[1:], None], strict=False):
            files[listing.path] = Target(listing.fingerprint.md5 or "", listing.fingerprint.size)
            is_last_of_entry = not following or following.committed is not listing.committed
            if is_last_of_entry and pointers.dvc_folder_hash(files, folder) == target.content:
                return files
        return {folder + "/": target}


def _read(
    history: History, change: Change, before: dict[str, str], found: Pointers, folders: _Folders
) -> dict[str, str]:
    """The files that one version of a pointer stands for. What cannot be read is taken to stay as it was."""
    pipeline, data = history.blob(posixpath.join(posixpath.dirname(change.path), "dvc.yaml"), change.commit), None
    try:
        data, targets = history.read(change.new), {}
        for path, target in pointers.dvc_targets(data, change.path, history.read(pipeline)).items():
            targets.update(folders.files(path, target) if target.content.endswith(".dir") else {path: target})
    except (InvalidInput, MissingObject) as error:
        found.invalid[change], files = error, before
    else:
        found.sizes.update({content: size for content, size in targets.values() if size is not None})
        unlisted = tuple(name for name in targets if name.endswith("/"))
        files = {name: content for name, content in before.items() if name.startswith(unlisted)}
        files.update({name: target.content for name, target in targets.items()})
    found.mentions.extend(change._replace(new=each) for each in pointers.hashes_in(data or b"") - set(files.values()))
    return files


def with_outside(history: History, found: Pointers, listings: list[Listing]) -> History:
    """Where git holds a path, its own file counts. Entries stand for a path until git holds it, if DVC never does."""
    folders = tuple(path for path in found.events if path.endswith("/"))
    entered = defaultdict(list)
    for listing in listings:
        if listing.kept_outside and listing.path not in found.events and not listing.path.startswith(folders):
            entered[listing.path].append(listing)
    events = {**found.events, **{path: [sorted(_newest(history, path, own))] for path, own in entered.items()}}
    merged = {path: changes for path, layers in events.items() if (changes := _merged(history, path, layers))}
    absent = any(isinstance(error, MissingObject) for error in found.invalid.values())
    return history.with_changes(merged, "a DVC pointer is not in this clone" if absent else None)


def _newest(history: History, path: str, listings: list[Listing]) -> Iterator[tuple[int, str]]:
    """In each commit that brings an entry, the newest content that entries give the path."""
    graph, in_git = history.graph, {change.commit for change in history.of(path)}
    arriving = defaultdict(list)
    for listing in listings:
        for change in history.of(listing.committed.path):
            if not any(graph.reaches(commit, change.commit) for commit in in_git):
                arriving[change.commit].append(listing)
    newest: list[tuple[int, Listing]] = []
    for commit in sorted(arriving):
        earlier = graph.latest(newest, commit, itemgetter(0))
        newest.append(
            (
                commit,
                max([*earlier[1:], *arriving[commit]] if earlier else arriving[commit], key=lambda each: each.time),
            )
        )
        yield commit, newest[-1][1].content
    yield from ((commit, "") for commit in in_git)


def _merged(history: History, path: str, layers: list[_Events]) -> list[Change]:
    graph = history.graph

    def held(commit: int) -> str:
        events = [event for layer in layers if (event := graph.latest(layer, commit, itemgetter(0))) and event[1]]
        return history.blob(path, commit) or max(events, default=(0, ""))[1]

    commits = sorted(
        {*(commit for layer in layers for commit, _ in layer), *(each.commit for each in history.of(path))}
    )
    changes = [Change(at, path, held(graph.parents[at][0]) if graph.parents[at] else "", held(at)) for at in commits]
    return [change for change in changes if change.old != change.new]
