"""Whether an experiment may start: its record is frozen, intact and in force."""

from collections.abc import Sequence
from dataclasses import dataclass

from prereg_ledger.commands.shared.pins import repin_command
from prereg_ledger.commands.shared.session import examine_head, find_study
from prereg_ledger.commands.shared.writing import Writer
from prereg_ledger.core import claims, protocols
from prereg_ledger.core.history import SHALLOW
from prereg_ledger.core.model import Study
from prereg_ledger.core.pins import Pins
from prereg_ledger.errors import Refusal, Unproven
from prereg_ledger.git.journal import Journal
from prereg_ledger.git.repo import Repo
from prereg_ledger.git.worktree import WorkingCopy
from prereg_ledger.judgement.working_copy import on_disk
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Run
from prereg_ledger.rules.integrity import FETCH_BLOBS
from prereg_ledger.text.pathspecs import pathspec


@dataclass(frozen=True)
class Clearance:
    """A record that is in force. `commit` is its freeze; `head` is what is checked out."""

    id: str
    digest: str
    commit: str
    head: str


def clear(repo: Repo, name: str, outputs: Sequence[str]) -> tuple[Writer, Study, Clearance]:
    """Raises Refusal if it may not. A shallow clone will do: its head holds all sealed text and entries."""
    writer = Writer(repo, examine_head(repo, working_copy=True, damage_only=True))
    judgement, ids = writer.judgement, writer.history.graph.ids
    if name not in judgement.studies and writer.disk.raw(layout.freeze_path(name)):
        raise Refusal(f"the freeze of {name} is not committed", f'git commit -m "Freeze {name}"')
    study = find_study(judgement, name)
    if not study.files or study.id in judgement.ledger.incomplete or writer.history.gap not in (None, SHALLOW):
        raise Unproven(f"{study.id} cannot be read: {study.missing}", FETCH_BLOBS)
    _require_intact(writer, study)
    if study.state == "withdrawn":
        raise Refusal(f"{study.id} is withdrawn", "Freeze a new record for new work.")
    blocks, protocol = protocols.signed(study), protocols.current(study)
    if protocols.is_held(protocol, blocks):
        unsigned = any(each.block.kind == "admission" and each not in blocks for each in study.blocks)
        admit = f'prereg amend {study.id} --kind admission -m "why it may now run"'
        raise Refusal(f"{study.id} is held", f"prereg cosign {study.id}" if unsigned else admit)
    if changed := changed_pins(writer, study, writer.disk):
        fix = f"Put it back, or pin it again:\n{repin_command(repo, study.id, changed)}"
        raise Refusal("this pinned file is not as it was frozen", fix, path=changed[0])
    if protocol and protocol.one_attempt:
        _require_first_attempt(writer, study, writer.globs(tuple(outputs)))
    return writer, study, Clearance(study.id, study.entry.digest, ids[study.freezes[0]], ids[-1])


def all_runs(writer: Writer, study: Study) -> list[Run]:
    """The study's committed runs, and the finished ones that wait for a commit."""
    waiting = Journal(writer.repo, writer.history).notes(study.id)
    return [*(run for run, _ in study.entries_of(Run)), *(note.run for note in waiting if not note.is_running)]


def changed_pins(writer: Writer, study: Study, disk: WorkingCopy) -> list[str]:
    if not ((protocol := protocols.current(study)) and protocol.pins):
        return []
    pins = Pins(writer.history, study)
    commit = pins.taken_at(protocols.signed(study), writer.history.graph.head)
    return disk.differing(protocol.pins, pins.held(protocol.pins, commit))


def results_on_disk(writer: Writer, study: Study, disk: WorkingCopy) -> list[str]:
    judgement = writer.judgement
    paths = set(claims.claimed_paths(study, disk.files_near(claims.claimed_globs(study)), judgement.sightings))
    paths -= set(judgement.sealed_paths())
    return sorted(path for path in paths if not path.endswith("/"))


def _require_intact(writer: Writer, study: Study) -> None:
    judgement = writer.judgement
    for finding in judgement.findings:
        damaged = finding.id in judgement.uncommitted_findings or (finding.standing and not finding.disclosed)
        if damaged and finding.record == study.id:
            fix = f"prereg restore {study.id}"
            raise Refusal(finding.message.rstrip("."), fix, path=finding.path, line=finding.line)
    plan = study.files[0]
    if len(on_disk(plan, writer.disk.raw(study.path), writer.disk).blocks) > len(plan.head.blocks):
        fix = f'git commit -m "Append to {study.id}" -- {pathspec(study.path)}'
        raise Refusal("appended text is not committed, so it would not govern this run", fix, path=study.path)


def _require_first_attempt(writer: Writer, study: Study, outputs: tuple[str, ...]) -> None:
    paths = {path for result in study.results if not result.inline for path in result.trail.paths}
    paths.update(results_on_disk(writer, study, writer.disk))
    paths.update(path for run in all_runs(writer, study) for path in run.wrote)
    if attempted := claims.candidates(outputs, sorted(paths)) if outputs else sorted(paths):
        fix = (
            "Freeze a new record to try again."
            if outputs
            else "If this run writes other paths, name them with --output."
        )
        raise Refusal(f"{study.id} allows one attempt, and this result exists or existed", fix, path=attempted[0])
