"""`run` and `require_frozen`: nothing starts before its record is in force."""

import os
from collections.abc import Callable, Iterable, Sequence

from prereg_ledger.commands.shared.clearance import Clearance, all_runs, changed_pins, clear, results_on_disk
from prereg_ledger.commands.shared.process import execute
from prereg_ledger.commands.shared.writing import Writer, now
from prereg_ledger.core import claims, protocols
from prereg_ledger.core.model import Study
from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git import transaction
from prereg_ledger.git.fingerprints import extends, fingerprint
from prereg_ledger.git.journal import Journal
from prereg_ledger.git.program import entry_name
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.git.worktree import WorkingCopy
from prereg_ledger.ledger import layout, pointers
from prereg_ledger.ledger.entries import Output, Run
from prereg_ledger.text import globs, roles
from prereg_ledger.text.gist import MAX_GIST_BYTES
from prereg_ledger.text.secrets import masked
from prereg_ledger.text.visible import counted, listed, quoted

_Stats = dict[str, tuple[int, ...]]
_Start = tuple[int, str]
"""The size and the SHA-256 of a content that a run may append to."""


def require_frozen(id: str, repo: Directory = ".", *, outputs: Sequence[str] = ()) -> Clearance:
    """Raise Refusal unless the experiment may start. Under `one_attempt`, `outputs` names what this run writes."""
    return clear(Repo(repo), id, outputs)[2]


def run(
    id: str,
    command: Sequence[str],
    repo: Directory = ".",
    *,
    outputs: Sequence[str] = (),
    say: Callable[[str], None] = lambda line: None,
) -> int:
    """Run a command if the record is in force, stage an entry for it, and return its exit code.

    `say` is told what was logged.
    """
    if not command:
        raise PreregError("there is no command to run", f"prereg run {quoted(id)} -- python train.py")
    opened = Repo(repo)
    try:
        writer, study, clearance = clear(opened, id, outputs)
    except Refusal:
        with transaction.exclusive(opened):  # Another command may have been halfway through its commit.
            writer, study, clearance = clear(opened, id, outputs)
    journal, entry = Journal(opened, writer.history), _entry_at_start(writer, study, clearance, command)
    before = _stats(writer, results_on_disk(writer, study, writer.disk))
    others = {
        each.path: each.record for each in writer.judgement.sightings.listings if each.run and each.record != study.id
    }
    reformatted = _reformatted(writer, all_runs(writer, study), before)
    others_before = _stats(writer, others)
    variables = {"PREREG_ID": clearance.id, "PREREG_DIGEST": clearance.digest, "PREREG_COMMIT": clearance.commit}
    with journal.running(study.id, entry) as place:
        code = execute(command, opened.start, variables)
        entry, disk = entry.model_copy(update={"exit_code": code, "ended": now()}), WorkingCopy(opened)
        written = _changed(before, _stats(writer, results_on_disk(writer, study, disk)))
        beside = [note.run for note in journal.notes(study.id) if note.is_running and note.path != place]
        entry = _with_outputs(
            entry,
            writer,
            _own(written, entry, beside, writer.globs(tuple(outputs))),
            all_runs(writer, study),
            reformatted,
        )
        entry = entry.model_copy(update={"changed_pins": tuple(map(entry_name, changed_pins(writer, study, disk)))})
        journal.write(place, entry)
    say(_logged(study, entry))
    if names := sorted(
        {others[path] for path in _changed(others_before, _stats(writer, others)) if path not in written}
    ):
        nested = f"prereg run {names[0]} -- prereg run {study.id} -- COMMAND"
        say(f"Results of {listed(names)} changed meanwhile, and this entry does not log them. To log both: {nested}")
    try:
        with transaction.exclusive(opened):
            writer.files.update(journal.entries_to_stage(study.id))
            writer.finish("", commit=False)
        say(f"Staged {counted(len(writer.files), 'run entry', 'run entries')}, to commit with the results.")
    except PreregError as error:
        say(f"The entry could not be staged: {error}. It is kept, and `prereg restore {study.id}` stages it.")
    return code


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


def _entry_at_start(writer: Writer, study: Study, clearance: Clearance, command: Sequence[str]) -> Run:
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
        stats[path] = stat.st_size, stat.st_mtime_ns, stat.st_ino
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


def _logged(study: Study, entry: Run) -> str:
    said = f"Logged a run of {study.id} with exit code {entry.exit_code}. "
    if entry.wrote:
        said += f"It wrote {listed(list(entry.wrote), 3)}."
    else:
        said += f"It wrote nothing under {listed(claims.claimed_globs(study), 3)}."
    if ignored := sum(output.ignored for output in entry.outputs.values()):
        said += f" Git ignores {ignored:,} of these, so the entry holds only the hash."
    if entry.uncommitted:
        said += f" It ran with uncommitted changes to {listed(list(entry.uncommitted), 3)}: commit them as they are."
    if entry.changed_pins:
        said += f" Pinned files changed meanwhile: {listed(entry.changed_pins, 3)}."
    return said
