"""`run` and `require_frozen`: nothing starts before its record is in force."""

from collections.abc import Callable, Sequence

from prereg_ledger.commands.shared.clearance import Clearance, clear
from prereg_ledger.commands.shared.process import execute
from prereg_ledger.commands.shared.run_log import RunLog, entry_at_start
from prereg_ledger.core import claims
from prereg_ledger.core.model import Study
from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git import transaction
from prereg_ledger.git.journal import Journal
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.ledger.entries import Run
from prereg_ledger.text.visible import counted, listed, quoted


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
    journal, log = Journal(opened, writer.history), RunLog(writer, study, outputs)
    entry = entry_at_start(writer, study, clearance, command)
    variables = {"PREREG_ID": clearance.id, "PREREG_DIGEST": clearance.digest, "PREREG_COMMIT": clearance.commit}
    with journal.running(study.id, entry) as place:
        code = execute(command, opened.start, variables)
        beside = [note.run for note in journal.notes(study.id) if note.is_running and note.path != place]
        journal.write(place, entry := log.finished(entry, code, beside))
    say(_logged(study, entry))
    if names := log.other_records_touched():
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
