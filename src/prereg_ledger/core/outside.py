"""Adds results that git does not hold to the history, under their own paths, so that every step treats them alike."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.core.listings import Listing
from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import pointers
from prereg_ledger.ledger.pointers import Target

ReadCached = Callable[[str, str], bytes | None]
"""From a path and a hash, the content, if the working copy or a cache of this clone has it."""
_Events = dict[str, dict[int, str]]
"""For each path, what it comes to hold in each commit that changes it."""


@dataclass(frozen=True)
class Pointers:
    """What DVC's pointers say. A folder whose listing is not at hand is one file, whose path ends in a slash."""

    events: _Events = field(default_factory=lambda: defaultdict(dict))
    sizes: dict[str, int] = field(default_factory=dict)
    invalid: dict[Change, InvalidInput | MissingObject] = field(default_factory=dict)


def read_pointers(history: History, read_cached: ReadCached) -> Pointers:
    found = Pointers()
    for path in filter(pointers.is_dvc_pointer, history.paths):
        files: dict[str, dict[str, str]] = {"": {}}
        for change in history.of(path):
            before = files[change.old]
            if change.new not in files:
                try:
                    targets = _targets(history, change, read_cached)
                except (InvalidInput, MissingObject) as error:
                    found.invalid[change], files[change.new] = error, before
                    continue
                # What a folder held is taken to stay while its new listing is not at hand.
                unlisted = tuple(name for name in targets if name.endswith("/"))
                files[change.new] = {name: content for name, content in before.items() if name.startswith(unlisted)}
                files[change.new].update({name: target.content for name, target in targets.items()})
                found.sizes.update({content: size for content, size in targets.values() if size is not None})
            after = files[change.new]
            for name in before.keys() | after.keys():
                if before.get(name) != after.get(name) and not found.events[name].get(change.commit):
                    found.events[name][change.commit] = after.get(name, "")
    return found


def _targets(history: History, change: Change, read_cached: ReadCached) -> dict[str, Target]:
    pipeline = history.blob(posixpath.join(posixpath.dirname(change.path), "dvc.yaml"), change.commit)
    if (data := history.read(change.new)) is None:
        raise InvalidInput("too large for a DVC pointer", "Split the pipeline.", path=change.path)
    targets = {}
    for path, target in pointers.dvc_targets(data, change.path, history.read(pipeline) if pipeline else None).items():
        if not target.content.endswith(".dir"):
            targets[path] = target
        elif listing := read_cached(path, target.content):
            targets.update(pointers.dvc_listing(listing, path))
        else:
            targets[path + "/"] = target
    return targets


def with_outside(history: History, found: Pointers, listings: Iterable[Listing]) -> History:
    """Where git holds a path, its own file counts. An entry stands only for a path that nothing else ever held."""
    graph, folders = history.graph, tuple(path for path in found.events if path.endswith("/"))
    arriving: dict[str, dict[int, list[Listing]]] = defaultdict(lambda: defaultdict(list))
    for listing in listings:
        is_held = history.of(listing.path) or listing.path in found.events or listing.path.startswith(folders)
        if listing.kept_outside and not is_held:
            for change in history.of(listing.committed.path):
                arriving[listing.path][change.commit].append(listing)
    events = dict(found.events)
    for path, by_commit in arriving.items():
        newest: list[tuple[int, Listing]] = []
        for commit in sorted(by_commit):
            earlier = [each[1] for each in [graph.latest(newest, commit, lambda each: each[0])] if each]
            newest.append((commit, max([*earlier, *by_commit[commit]], key=_entered)))
        events[path] = {commit: listing.content for commit, listing in newest}
    merged = {path: changes for path, own in events.items() if (changes := _merged(history, path, own))}
    absent = any(isinstance(error, MissingObject) for error in found.invalid.values())
    return history.with_changes(merged, "a DVC pointer is not in this clone" if absent else None)


def _entered(listing: Listing) -> str:
    return listing.run.started if listing.run else getattr(listing.committed.entry, "time", None) or ""


def _merged(history: History, path: str, events: dict[int, str]) -> list[Change]:
    graph, outside = history.graph, sorted(events.items())

    def held(commit: int) -> str:
        event = graph.latest(outside, commit, lambda each: each[0])
        return history.blob(path, commit) or (event[1] if event else "")

    commits = sorted({*events, *(change.commit for change in history.of(path))})
    changes = [Change(at, path, held(graph.parents[at][0]) if graph.parents[at] else "", held(at)) for at in commits]
    return [change for change in changes if change.old != change.new]
