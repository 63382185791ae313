"""`run` and `require_frozen`: nothing starts before its record is in force."""

import datetime
import hashlib
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from prereg_ledger.commands.shared.process import execute
from prereg_ledger.commands.shared.session import examine_head, find_study, require_readable
from prereg_ledger.commands.shared.writing import Writer
from prereg_ledger.core import claims, protocols
from prereg_ledger.core.model import Study
from prereg_ledger.core.pins import Pins
from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git import transaction
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.judgement.working_copy import on_disk
from prereg_ledger.ledger import codec, layout
from prereg_ledger.ledger.entries import Run
from prereg_ledger.text import yamlio
from prereg_ledger.text.visible import quoted


@dataclass(frozen=True)
class Clearance:
    """A record that is in force. `commit` is its freeze; `head` is what is checked out."""

    id: str
    digest: str
    commit: str
    head: str


def require_frozen(id: str, repo: Directory = ".", *, outputs: Sequence[str] = ()) -> Clearance:
    """Raise Refusal unless the experiment may start. Under `one_attempt`, `outputs` names what this run writes."""
    return _clear(Repo(repo), id, outputs)[2]


def run(id: str, command: Sequence[str], repo: Directory = ".", *, outputs: Sequence[str] = ()) -> int:
    """Run a command if the record is in force, stage an entry for it, and return its exit code."""
    if not command:
        raise PreregError("there is no command to run", f"prereg run {quoted(id)} -- python train.py")
    opened = Repo(repo)
    try:
        writer, study, clearance = _clear(opened, id, outputs)
    except Refusal:
        with transaction.exclusive(opened):  # Another command may have been halfway through its commit.
            writer, study, clearance = _clear(opened, id, outputs)
    entry = Run(
        format=layout.FORMAT,
        entry="run",
        commit=clearance.head,
        digest=clearance.digest,
        command=tuple(word.encode(errors="replace").decode() for word in command),
        started=datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
    )
    before = _results_on_disk(writer, study)
    variables = {"PREREG_ID": clearance.id, "PREREG_DIGEST": clearance.digest, "PREREG_COMMIT": clearance.commit}
    with _journal(writer, study, entry):
        code = execute(command, opened.start, variables)
        after = _results_on_disk(writer, study)
        wrote = {_name(path): _hash(opened, path) for path, state in after.items() if before.get(path) != state}
        with transaction.exclusive(opened):
            writer.add_entry(study.id, entry.model_copy(update={"exit_code": code, "wrote": wrote}))
            writer.finish("", commit=False)
    return code


def _clear(repo: Repo, name: str, outputs: Sequence[str]) -> tuple[Writer, Study, Clearance]:
    writer = Writer(repo, examine_head(repo, working_copy=True))
    judgement = writer.judgement
    if name not in judgement.studies and writer.disk.raw(layout.freeze_path(name)):
        raise Refusal(f"the freeze of {name} is not committed", f'git commit -m "Freeze {name}"')
    study = find_study(judgement, name)
    require_readable(judgement, study)
    _require_intact(writer, study)
    if study.state == "withdrawn":
        raise Refusal(f"{study.id} is withdrawn", "Freeze a new record for new work.")
    blocks, protocol = protocols.signed(study), protocols.current(study)
    if protocols.is_held(protocol, blocks):
        unsigned = any(each.block.kind == "admission" and each not in blocks for each in study.blocks)
        admit = f'prereg amend {study.id} --kind admission -m "why it may now run"'
        raise Refusal(f"{study.id} is held", f"prereg cosign {study.id} --key FILE" if unsigned else admit)
    graph = judgement.graph
    if protocol and protocol.pins:
        pins = Pins(writer.history, study)
        expected = pins.held(protocol.pins, pins.taken_at(blocks, graph.head))
        for path in writer.disk.differing(protocol.pins, expected):
            raise Refusal("this pinned file is not as it was frozen", "Put it back, or amend `pins`.", path=path)
    if protocol and protocol.one_attempt:
        _require_first_attempt(writer, study, writer.globs(tuple(outputs)))
    return writer, study, Clearance(study.id, study.entry.digest, graph.ids[study.freezes[0]], graph.ids[-1])


def _require_intact(writer: Writer, study: Study) -> None:
    judgement = writer.judgement
    for finding in judgement.findings:
        damaged = finding.id in judgement.uncommitted_findings or (finding.standing and not finding.disclosed)
        if damaged and finding.record == study.id:
            fix = f"prereg restore {study.id}"
            raise Refusal(finding.message.rstrip("."), fix, path=finding.path, line=finding.line)
    plan = study.files[0]
    if len(on_disk(plan, writer.disk.raw(study.path), writer.disk).blocks) > len(plan.head.blocks):
        message = "appended text is not committed, so it would not govern this run"
        raise Refusal(message, f"git commit {quoted(study.path)}", path=study.path)


def _require_first_attempt(writer: Writer, study: Study, outputs: tuple[str, ...]) -> None:
    paths = {path for result in study.results if not result.inline for path in result.trail.paths}
    paths |= {*_results_on_disk(writer, study), *(path for run, _ in study.entries_of(Run) for path in run.wrote)}
    for path in claims.candidates(outputs, sorted(paths)) if outputs else sorted(paths):
        fix = (
            "Freeze a new record to try again."
            if outputs
            else "If this run writes other paths, name them with --output."
        )
        raise Refusal(f"{study.id} allows one attempt, and this result exists", fix, path=path)


def _results_on_disk(writer: Writer, study: Study) -> dict[str, tuple[int, ...]]:
    paths = claims.claimed_paths(writer.judgement.moves, study, writer.disk.files_near(study.globs))
    paths -= {file.head.path for each in writer.judgement.studies.values() for file in each.files}
    stats = {path: os.stat(writer.repo.absolute(path)) for path in sorted(paths)}
    return {path: (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino) for path, stat in stats.items()}


def _name(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def _hash(repo: Repo, path: str) -> str:
    with open(repo.absolute(path), "rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _journal(writer: Writer, study: Study, entry: Run) -> Iterator[None]:
    """Note the run before it starts. If `prereg` is killed, the next run of this record enters it."""
    from filelock import FileLock, Timeout

    folder = transaction.private_folder(writer.repo, "runs", study.id)
    orphans = []
    for note in sorted(folder.glob("*.yaml")):
        try:
            with FileLock(note.with_suffix(".lock"), timeout=0):
                writer.add_entry(study.id, codec.load(note.read_bytes(), note.name))
                orphans.append(note)
        except (Timeout, PreregError, FileNotFoundError):
            continue
    note = folder / f"{secrets.token_hex(8)}.yaml"
    with FileLock(note.with_suffix(".lock")):
        note.write_bytes(yamlio.dump(entry))
        yield
        for done in (note, *orphans):
            done.unlink(missing_ok=True)
    for done in (note, *orphans):
        done.with_suffix(".lock").unlink(missing_ok=True)
