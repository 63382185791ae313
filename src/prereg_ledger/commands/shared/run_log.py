"""Makes the entry of one run, from the working copy before its command and after it."""

import os
from collections.abc import Iterable, Sequence

from prereg_ledger.commands.shared.clearance import Clearance, all_runs, changed_pins, results_on_disk
from prereg_ledger.commands.shared.writing import Writer, now
from prereg_ledger.core import claims, protocols
from prereg_ledger.core.model import Study
from prereg_ledger.git.fingerprints import extends, fingerprint
from prereg_ledger.git.program import entry_name
from prereg_ledger.git.worktree import WorkingCopy
from prereg_ledger.ledger import layout, pointers
from prereg_ledger.ledger.entries import Output, Run
from prereg_ledger.text import globs, roles
from prereg_ledger.text.gist import MAX_GIST_BYTES
from prereg_ledger.text.secrets import masked

_Stats = dict[str, tuple[int, ...]]
_Start = tuple[int, str]
"""The size and the SHA-256 of a content that a run may append to."""


class RunLog:
    def __init__(self, writer: Writer, study: Study, outputs: Sequence[str]) -> None:
        self._writer, self._study, self._outputs = writer, study, writer.globs(tuple(outputs))
        self._before = _stats(writer, results_on_disk(writer, study, writer.disk))
        self._reformatted = _reformatted(writer, all_runs(writer, study), self._before)
        listings = writer.judgement.sightings.listings
        self._owners = {each.path: each.record for each in listings if each.run and each.record != study.id}
        self._others_before = _stats(writer, self._owners.keys() - self._before.keys())

    def finished(self, entry: Run, code: int, beside: list[Run]) -> Run:
        """The entry with what came of its command. `beside` are the record's jobs that are still running."""
        writer, study, disk, ended = self._writer, self._study, WorkingCopy(self._writer.repo), now()
        written = _changed(self._before, _stats(writer, results_on_disk(writer, study, disk)))
        own = _own(written, entry, beside, self._outputs)
        entry = _with_outputs(entry, writer, own, all_runs(writer, study), self._reformatted)
        pins = tuple(map(entry_name, changed_pins(writer, study, disk)))
        return entry.model_copy(update={"exit_code": code, "ended": ended, "changed_pins": pins})

    def other_records_touched(self) -> list[str]:
        """The IDs whose logged results changed meanwhile."""
        changed = _changed(self._others_before, _stats(self._writer, self._others_before))
        return sorted({self._owners[path] for path in changed})


def _changed(before: _Stats, after: _Stats) -> list[str]:
    return [path for path, stat in after.items() if before.get(path) != stat]


def _own(paths: list[str], entry: Run, beside: list[Run], outputs: tuple[str, ...]) -> list[str]:
    """Without the files that plainly belong to a job which is still running, and will enter them."""
    if not beside:
        return paths
    mine, theirs = " ".join(entry.command), " ".join(word for run in beside for word in run.command)
    return [
        path
        for path in (globs.select(outputs, sorted(paths)) if outputs else paths)
        if not roles.is_temporary(path) and (path in mine or path not in theirs)
    ]


def entry_at_start(writer: Writer, study: Study, clearance: Clearance, command: Sequence[str]) -> Run:
    words = [word.encode(errors="replace").decode() for word in command]
    blocks, signed = [each for each in study.blocks if not each.frozen], protocols.signed(study)
    return Run(
        format=2,
        entry="run",
        commit=clearance.head,
        digest=clearance.digest,
        command=tuple(masked(words, os.path.expanduser("~"))),
        started=now(),
        sealed=None if study.entry.key == study.entry.digest else study.entry.key,
        blocks=tuple(each.block.key for each in blocks),
        unsigned=tuple(each.block.key for each in blocks if each not in signed),
        uncommitted=_uncommitted(writer),
    )


def _uncommitted(writer: Writer) -> dict[str, str]:
    """The tracked files that differ from HEAD and may bear on a run: not results, prose or bookkeeping."""
    changed = [
        path for path in writer.disk.modified() if not roles.is_prose(path) and not pointers.is_dvc_pointer(path)
    ]
    claimed = [glob for study in writer.judgement.studies.values() for glob in claims.claimed_globs(study)]
    results = claims.result_candidates([glob for glob in claimed if not glob.startswith("!")], changed)
    others = {*results, *globs.select([layout.LEDGER, "**/.git*"], changed)}
    paths = [path for path in changed if path not in others and os.path.getsize(writer.repo.absolute(path))]
    return dict(zip(map(entry_name, paths), writer.disk.blob_ids(paths), strict=True))


def _stats(writer: Writer, paths: Iterable[str]) -> _Stats:
    stats: _Stats = {}
    for path in paths:
        try:
            stat = os.stat(writer.repo.absolute(path))
        except (OSError, ValueError):
            continue  # A job beside this one has removed it.
        stats[path] = stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino
    return stats


def _reformatted(writer: Writer, runs: list[Run], stats: _Stats) -> dict[str, _Start]:
    """The outputs that a formatter has touched since their runs, as they stand now."""
    found = {}
    for path, run in _last_writers(runs).items():
        output = run.outputs[path]
        if output.gist and path in stats and MAX_GIST_BYTES >= stats[path][0] != output.size:
            sha256, keys = fingerprint(writer.repo, path)
            if keys["gist"] == output.gist:
                found[run.wrote[path]] = keys["size"], sha256
    return found


def _last_writers(runs: list[Run]) -> dict[str, Run]:
    return {
        path: run for run in sorted(runs, key=lambda run: run.ended or "") for path in run.outputs if path in run.wrote
    }


def _with_outputs(
    entry: Run, writer: Writer, paths: list[str], others: list[Run], reformatted: dict[str, _Start]
) -> Run:
    """The entry with these files, without those that a job beside it has entered as they are."""
    ignored, last, wrote, outputs = set(writer.disk.ignored(paths)), _last_writers(others), {}, {}
    for path in paths:
        try:
            name, (sha256, keys) = entry_name(path), fingerprint(writer.repo, path)
            if earlier := last.get(name):
                before = earlier.wrote[name]
                if earlier.exit_code == 0 and before == sha256 and (earlier.ended or "") > entry.started:
                    continue
                if extends(writer.repo, path, *reformatted.get(before, (earlier.outputs[name].size or 0, before))):
                    keys["extends"] = before
        except FileNotFoundError:
            continue
        wrote[name], outputs[name] = sha256, Output(ignored=path in ignored, **keys)
    return entry.model_copy(update={"wrote": wrote, "outputs": outputs})
