"""Reads the ledger out of history, and holds it to its one rule: entries are only ever added."""

from collections import defaultdict
from dataclasses import dataclass, field

from prereg_ledger.checks import damage
from prereg_ledger.checks.model import DISCLOSE, Fault, Filed, Study, unreadable
from prereg_ledger.core.history import Change, History, MissingObject
from prereg_ledger.errors import InvalidInput, PreregError
from prereg_ledger.ledger import codec, layout
from prereg_ledger.ledger.entries import Config, Entry, Freeze
from prereg_ledger.text import diffs, globs, yamlio


@dataclass
class Ledger:
    studies: dict[str, Study] = field(default_factory=dict)
    filed: list[Filed] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    config: Config | None = None
    missing: dict[str, str] = field(default_factory=dict)
    """For each ID with an entry whose blob is absent, that entry's path."""


def read_ledger(history: History) -> Ledger:
    ledger = Ledger()
    folders: dict[str, list[Filed]] = defaultdict(list)
    rivals: dict[str, list[Freeze]] = defaultdict(list)
    paths = globs.select([layout.LEDGER], history.paths)
    history.prefetch(history.blobs_of(paths))
    for path in paths:
        owner = layout.owner(path)
        try:
            if path == layout.CONFIG:
                ledger.config = _read_config(history, ledger.faults)
            elif owner and (filed := _follow(history, path, owner, ledger.faults, rivals[owner])):
                folders[owner].append(filed)
                ledger.filed.append(filed)
        except MissingObject:
            ledger.missing[owner or layout.UNOWNED] = path
    freezes = [(filed.entry, filed) for filed in ledger.filed if isinstance(filed.entry, Freeze)]
    spelled: dict[str, str] = {}
    for entry, filed in sorted(freezes, key=lambda pair: pair[1].commits[0]):
        own = sorted(folders[entry.id], key=lambda each: each.commits[0])
        study = ledger.studies[entry.id] = Study(entry.id, entry, filed.commits, entry.path, own, rivals[entry.id])
        study.missing = ledger.missing.get(entry.id)
        if (first := spelled.setdefault(entry.id.casefold(), entry.id)) != entry.id:
            message = f"The ID {entry.id} differs from {first} in letter case alone."
            ledger.faults.append(Fault("ledger-invalid", entry.id, filed.path, filed.commits[0], message, "case"))
    return ledger


def _read_config(history: History, faults: list[Fault]) -> Config | None:
    blob = history.now(layout.CONFIG)
    try:
        return yamlio.parse_file(_read(history, blob, layout.CONFIG), layout.CONFIG).model(Config) if blob else None
    except InvalidInput as error:
        faults.append(unreadable("ledger-invalid", None, history.versions(layout.CONFIG)[-1].commit, error, blob))
        faults[-1].fix = f"# {error.fix}"
        return None


def _read(history: History, blob: str, path: str) -> bytes:
    if (data := history.read(blob, codec.MAX_ENTRY_BYTES)) is None:
        raise InvalidInput(f"past the limit of {codec.MAX_ENTRY_BYTES // 2**20} MiB", "Remove the file.", path=path)
    return data


def _load(history: History, change: Change) -> Entry | PreregError:
    try:
        return codec.load(_read(history, change.new, change.path), change.path)
    except codec.NewerFormat as error:
        if history.now(change.path) == change.new:
            raise
        return error
    except InvalidInput as error:
        return error


def _follow(history: History, path: str, owner: str, faults: list[Fault], rivals: list[Freeze]) -> Filed | None:
    """The entry at a path is its first readable value. Any later value, and any removal, is a fault."""
    graph, versions = history.graph, history.versions(path)
    values = {change.new: _load(history, change) for change in versions}
    readable = [(change, value) for change in versions if not isinstance(value := values[change.new], PreregError)]
    filed = None
    if readable:
        first, entry = readable[0]
        filed = Filed(path, entry, first.new, [])
    causes: dict[str, Fault] = {}
    for change in versions:
        value = values[change.new]
        if any(values.get(blob) == value for blob in history.inherited(change)):
            continue
        if filed and value == filed.entry:
            if not graph.follows(change.commit, filed.commits):
                filed.commits.append(change.commit)
        elif filed and graph.follows(change.commit, filed.commits):
            diff = diffs.unified(history.text(filed.blob), history.text(change.new))
            fault = Fault("ledger-rewritten", owner, path, change.commit, "The entry was changed.", path + change.new)
            fault.diff = diff
            faults.append(fault)
            causes[change.new] = fault
        elif isinstance(value, PreregError):
            faults.append(unreadable("ledger-invalid", owner, change.commit, value, path + change.new))
        else:
            message = "Another branch wrote a different entry under this name."
            fix = f"# The first one stands.\n{DISCLOSE} --accept-current"
            faults.append(
                Fault("ledger-rewritten", owner, path, change.commit, message, change.new, fix, standing=True)
            )
            rivals += [value] if isinstance(value, Freeze) else []
    if not filed:
        return None
    for commit in history.losses(path):
        if graph.follows(commit, filed.commits):
            causes[""] = Fault("ledger-rewritten", owner, path, commit, "The entry was removed.", path)
            faults.append(causes[""])
    now = history.now(path)
    if values.get(now) != filed.entry:
        alike = [fault for blob, fault in causes.items() if blob == now or values.get(blob) == values.get(now)]
        if alike:
            filed.cause = alike[-1]
            damage.mark_standing(filed.cause)
    return filed
