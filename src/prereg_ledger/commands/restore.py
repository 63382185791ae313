"""`restore`: puts sealed text and entries back."""

import hashlib
import posixpath

from prereg_ledger.commands.shared.session import examine, find_study
from prereg_ledger.commands.shared.writing import Writer, Written, writing
from prereg_ledger.core.appending import State, inherited_blocks, joined
from prereg_ledger.core.seals import SealedFile
from prereg_ledger.errors import Refusal, Unproven
from prereg_ledger.git import transaction
from prereg_ledger.git.journal import Journal
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.text.canonical import canonical


def restore(id: str, repo: Directory = ".") -> Written:
    """Put a record's sealed text and entries back in the working copy, and stage them. What is replaced is saved."""
    with writing(repo) as writer:
        judgement = writer.judgement
        folders = {layout.owner(committed.path) for committed in judgement.ledger.entries}
        name = id if id in folders else find_study(judgement, id).id
        study = judgement.studies.get(name)
        if study and not study.files:
            raise Unproven(f"{name} cannot be read in this clone", "Clone without --filter.")
        staged = writer.disk.staged_blobs()
        if study:
            for file in study.files:
                _restore_file(writer, name, file, staged)
        for committed in judgement.ledger.entries:
            if layout.owner(committed.path) == name and not judgement.is_accepted(committed.damage):
                blob = committed.blob if committed.damage else writer.history.now(committed.path) or committed.blob
                _put(writer, committed.path, writer.history.text(blob), blob, staged)
        runs = Journal(writer.repo, writer.history).entries_to_stage(name)
        writer.files.update({path: entry for path, entry in runs.items() if path not in staged})
        return writer.finish("", commit=False) if writer.files else Written([], None)


def _restore_file(writer: Writer, record: str, file: SealedFile, staged: dict[str, str]) -> None:
    head = file.head
    accepted = [state for state in (head, *head.damaged_before) if writer.judgement.is_accepted(state.edit)]
    if accepted and head.edit:
        text = accepted[0].actual
    elif file.found:
        text = joined(head.frozen, inherited_blocks([head, *_other_sides(writer, record, file)]))
    else:
        raise Refusal(
            "no commit holds the text that was frozen", "Disclose that with --accept-current.", path=head.path
        )
    if text:
        _put(writer, head.path, text, file.blobs.get(text), staged)


def _other_sides(writer: Writer, record: str, file: SealedFile) -> list[State]:
    """The same file in a merge under way; or, in a rebase or cherry-pick, what the picked commit adds."""
    repo, sides = writer.repo, []
    merging = repo.merge_heads()
    picked = not merging and writer.disk.unmerged(file.head.path)
    for commit in (
        merging or [each for name in ("CHERRY_PICK_HEAD", "REBASE_HEAD") if picked and (each := repo.commit(name))][:1]
    ):
        other = examine(repo, commit)
        for twin in [each for study in other.studies.values() if study.id == record for each in study.files]:
            if twin.frozen == file.frozen:
                blocks = [each for each in twin.head.blocks if merging or other.graph.head in twin.sealed_in[each.key]]
                sides.append(State(twin.head.path, twin.frozen, tuple(blocks), None))
    return sides


def _put(writer: Writer, path: str, text: str, blob: str | None, staged: dict[str, str]) -> None:
    """Use the committed bytes where some blob has this text, so that line ends and trailing blanks return too."""
    data, history = writer.disk.raw(path), writer.history
    on_disk = data is not None and (canonical(data) == text or bool(blob and not writer.disk.changed({path: blob})))
    in_index = path in staged and history.text(staged[path]) == text
    if on_disk and in_index and not writer.disk.unmerged(path):
        return
    replaced = [] if on_disk or data is None else [data]
    if path in staged and not in_index and staged[path] != history.now(path):
        replaced.append(history.blobs.read(staged[path]))
    for content in dict.fromkeys(replaced):
        name = f"{hashlib.sha256(content).hexdigest()[:8]}-{posixpath.basename(path)}"
        copy = transaction.private_folder(writer.repo, "replaced") / name
        copy.write_bytes(content)
        writer.notes.append(f"What {path} held is saved as {copy}")
    writer.files[path] = None if on_disk else writer.disk.checked_out(path, blob) if blob else text.encode()
