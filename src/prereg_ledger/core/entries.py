"""Reads the ledger out of history, and holds it to its one rule: entries are only ever added."""

from dataclasses import dataclass
from typing import Literal

from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.errors import InvalidInput, PreregError
from prereg_ledger.ledger import codec, layout
from prereg_ledger.ledger.entries import Entry
from prereg_ledger.text import globs


@dataclass(frozen=True, eq=False)
class EntryDamage:
    """A commit that broke the rule. A `rival` is another value that a parallel branch gave the same entry."""

    kind: Literal["changed", "removed", "rival", "unreadable"]
    change: Change
    value: Entry | PreregError | None = None
    first_blob: str = ""


@dataclass(frozen=True, eq=False)
class CommittedEntry:
    """The first readable value at a path, with the commits that brought it: cherry-picks make several."""

    path: str
    entry: Entry
    blob: str
    commits: list[int]
    damage: EntryDamage | None
    """Why the head no longer holds it."""


@dataclass(frozen=True)
class Ledger:
    entries: tuple[CommittedEntry, ...] = ()
    damage: tuple[EntryDamage, ...] = ()
    incomplete: tuple[str, ...] = ()
    """The IDs that have an entry which is not in this clone."""


def read_ledger(history: History) -> Ledger:
    entries, damage, incomplete = [], [], []
    for path in globs.select([layout.LEDGER], history.paths):
        if owner := layout.owner(path):
            try:
                committed, own_damage = _follow(history, path)
            except MissingObject:
                incomplete.append(owner)
                continue
            entries += [committed] if committed else []
            damage += own_damage
    return Ledger(tuple(entries), tuple(damage), tuple(dict.fromkeys(incomplete)))


def _load(history: History, change: Change) -> Entry | PreregError:
    try:
        return codec.load(history.read(change.new, codec.MAX_ENTRY_BYTES), change.path)
    except codec.NewerFormat as error:
        if history.now(change.path) == change.new:
            raise
        return error
    except InvalidInput as error:
        return error


def _follow(history: History, path: str) -> tuple[CommittedEntry | None, list[EntryDamage]]:
    graph, versions = history.graph, history.versions(path)
    values = {change.new: _load(history, change) for change in versions}
    readable = ((blob, value) for blob, value in values.items() if not isinstance(value, PreregError))
    first_blob, entry = next(readable, ("", None))
    commits: list[int] = []
    damage: list[EntryDamage] = []
    for change in versions:
        value = values[change.new]
        if any(values.get(blob) == value for blob in history.inherited(change)):
            continue  # Values are compared, so a formatter changes nothing.
        if graph.follows(change.commit, commits):
            if value != entry:
                damage.append(EntryDamage("changed", change, value, first_blob))
        elif value == entry:
            commits.append(change.commit)
        else:
            damage.append(EntryDamage("unreadable" if isinstance(value, PreregError) else "rival", change, value))
    if not entry:
        return None, damage
    losses = [commit for commit in history.losses(path) if graph.follows(commit, commits)]
    damage += [EntryDamage("removed", Change(commit, path, first_blob, "")) for commit in losses]
    now = values.get(history.now(path))
    standing = [each for each in damage if each.kind in ("changed", "removed") and each.value == now]
    return CommittedEntry(path, entry, first_blob, commits, standing[-1] if standing else None), damage
