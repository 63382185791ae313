"""Rules that keep sealed text and the ledger whole."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from prereg_ledger.core.appending import Edit
from prereg_ledger.core.entries import EntryDamage
from prereg_ledger.core.history import SHALLOW
from prereg_ledger.core.model import Study
from prereg_ledger.core.records import ABSENT
from prereg_ledger.core.seals import SealedFile
from prereg_ledger.errors import InvalidInput, PreregError
from prereg_ledger.judgement.model import DISCLOSE, Breach, Judgement
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.blocks import has_conflict_markers
from prereg_ledger.ledger.entries import BlockFile, Disclosure
from prereg_ledger.rules.registry import rule
from prereg_ledger.text import diffs
from prereg_ledger.text.canonical import is_opaque
from prereg_ledger.text.visible import quoted

if TYPE_CHECKING:
    from prereg_ledger.records.comparison import Versions

FETCH_BLOBS = (
    "git rev-list --objects --missing=print HEAD | sed -n 's/^?//p' | "
    "git -c fetch.negotiationAlgorithm=noop fetch --stdin --no-filter origin"
)
_RESTORE = (
    "Run `prereg restore ID`, commit, and disclose the finding. Say what you meant to change with `prereg amend`. "
    "If it cannot be put back, disclose it with `--accept-current`."
)


@rule(
    "frozen-text-edited",
    "error",
    meaning="The record no longer begins with the text that was frozen.",
    why="The frozen text is what the results are compared with.",
    remedy=_RESTORE,
    blocks_commit=True,
)
def frozen_text_edited(judgement: Judgement) -> Iterator[Breach]:
    for study, file, edit in _edits(judgement):
        if edit.actual is not None and _is_in_plan(file, edit):
            yield from _certain(judgement, [_edit_breach(judgement, study, file, edit, "The frozen text was changed.")])


@rule(
    "block-edited",
    "error",
    meaning="A sealed block was changed, removed or displaced, or conflict markers were committed.",
    why="A block is part of the plan from the commit that adds it.",
    remedy=_RESTORE,
    blocks_commit=True,
)
def block_edited(judgement: Judgement) -> Iterator[Breach]:
    for study, file, edit in _edits(judgement):
        if not _is_in_plan(file, edit):
            gone = edit.actual is None
            message = "The amendment file is gone." if gone else "A sealed block was changed, moved or removed."
            yield from _certain(judgement, [_edit_breach(judgement, study, file, edit, message)])


@rule(
    "record-deleted",
    "error",
    meaning="A frozen record was deleted, or a merge left it out.",
    why="A study stays on the record whatever came of it.",
    remedy=f"{_RESTORE} To end a study, append a `withdrawal`.",
    blocks_commit=True,
)
def record_deleted(judgement: Judgement) -> Iterator[Breach]:
    for study, file, edit in _edits(judgement):
        if edit.actual is None and _is_in_plan(file, edit):
            yield from _certain(judgement, [_edit_breach(judgement, study, file, edit, "The frozen file is gone.")])


@rule(
    "ledger-rewritten",
    "error",
    meaning="A ledger entry was changed or removed, or two branches froze one ID.",
    why="Entries are the evidence, and are only ever added.",
    remedy=_RESTORE,
    blocks_commit=True,
)
def ledger_rewritten(judgement: Judgement) -> Iterator[Breach]:
    standing = {each.damage for each in judgement.ledger.entries}
    for damage in judgement.ledger.damage:
        if damage.kind != "unreadable":
            breach = _entry_breach(judgement, damage)
            yield from _certain(judgement, [_standing(breach) if damage in standing else breach])
    for committed, content in judgement.uncommitted.entries.items():
        owner, path = layout.owner(committed.path), committed.path
        message = f"The entry was {'changed' if content else 'removed'}."
        yield Breach(owner, path, None, message, path, f"prereg restore {quoted(owner or '')}", uncommitted=True)


@rule(
    "ledger-invalid",
    "error",
    meaning="An entry or the config is unreadable, or a digest does not match the text in the entry's own commit.",
    why="What cannot be read proves nothing.",
    remedy="Correct or remove the file, then disclose the finding. For a digest, restore the text that was frozen.",
    blocks_commit=True,
)
def ledger_invalid(judgement: Judgement) -> Iterable[Breach]:
    breaches, history = [], judgement.history
    if isinstance(error := judgement.config, InvalidInput):
        breach = _unreadable(None, history.versions(layout.CONFIG)[-1].commit, error, history.now(layout.CONFIG))
        breaches.append(breach._replace(fix=f"# {error.fix}"))
    for damage in judgement.ledger.damage:
        if damage.kind == "unreadable" and isinstance(damage.value, PreregError):
            commit, path, _, blob = damage.change
            breaches.append(_unreadable(layout.owner(path), commit, damage.value, path + blob))
    spelled: dict[str, str] = {}
    for study in judgement.studies.values():
        if (first := spelled.setdefault(study.id.casefold(), study.id)) != study.id:
            message = f"The ID {study.id} differs from {first} in letter case alone."
            breaches.append(Breach(study.id, layout.freeze_path(study.id), study.freezes[0], message, "case"))
        breaches += [_mismatch(study, file, edit) for file in study.files for edit in file.mismatches]
    return _certain(judgement, breaches)


@rule(
    "protocol-invalid",
    "error",
    meaning="The `prereg` keys of a record or an amendment cannot be used.",
    why="A promise that cannot be read is not checked.",
    remedy="Append an amendment with correct keys, and disclose the finding.",
    blocks_commit=True,
)
def protocol_invalid(judgement: Judgement) -> Iterator[Breach]:
    for study in judgement.judged:
        for error, commit, digest in study.invalid_keys:
            yield _unreadable(study.id, commit, error, digest)


@rule(
    "timestamp-invalid",
    "error",
    meaning="A timestamp token is malformed, covers other text, or does not lead to a root that you named.",
    why="A bad token claims a time that nobody vouches for.",
    remedy="Check `--tsa-roots`. If the token is bad, disclose the finding.",
    blocks_commit=True,
)
def timestamp_invalid(judgement: Judgement) -> Iterator[Breach]:
    for study in judgement.judged:
        for entry, committed, _, problem in judgement.timestamps[study.id]:
            if problem:
                yield Breach(study.id, committed.path, committed.commits[0], f"Bad timestamp: {problem}.", entry.token)


@rule(
    "history-incomplete",
    "warning",
    meaning="The clone is shallow, or lacks an object that a check needs.",
    why="Order cannot be proven from part of a history.",
    remedy="Run `git fetch --unshallow`, or clone without `--filter`. In GitHub Actions, set `fetch-depth: 0`.",
)
def history_incomplete(judgement: Judgement) -> Iterator[Breach]:
    unread = [study.id for study in judgement.studies.values() if study.missing] or list(judgement.ledger.incomplete)
    unread = unread or ([] if judgement.config else [layout.CONFIG])
    causes = {study.missing: study.id for study in judgement.studies.values() if study.missing not in (None, ABSENT)}
    for study in judgement.judged:
        if unknown := next((result.path for result in study.results if result.relation == "unknown"), None):
            message = f"DVC held {unknown} before the freeze, and this clone cannot list what was in it."
            yield Breach(study.id, unknown, None, message, unknown, "dvc fetch --all-commits")
    if causes and not judgement.history.gap:
        for cause, name in causes.items():
            fix = "# Check it on a machine that has what is missing."
            yield Breach(None, None, None, f"Nothing can be proven of {name}: {cause}.", cause or "", fix)
    elif gap := judgement.history.gap or (unread and f"objects of {', '.join(unread[:3])} are not in this clone"):
        fix = "git fetch --unshallow" if gap == SHALLOW else FETCH_BLOBS
        yield Breach(None, None, None, f"Nothing can be proven: {gap}.", "", fix)


def amend_instead(record: str) -> str:
    return f'prereg restore {quoted(record)}\nprereg amend {quoted(record)} --kind amendment -m "what changes, and why"'


def _edits(judgement: Judgement) -> Iterator[tuple[Study, SealedFile, Edit]]:
    for study in judgement.studies.values():
        for file in study.files:
            for edit in filter(None, [*file.edits, judgement.uncommitted.edits.get(file)]):
                yield study, file, edit


def _is_in_plan(file: SealedFile, edit: Edit) -> bool:
    """Whether the edit touches frozen text, and not only blocks."""
    return not isinstance(file.seal, BlockFile) and (edit.actual is None or not edit.actual.startswith(edit.frozen))


def _edit_breach(judgement: Judgement, study: Study, file: SealedFile, edit: Edit, message: str) -> Breach:
    breach = Breach(study.id, edit.path, edit.commit, message, "deleted", damage=edit)
    fix = amend_instead(study.id)
    if (actual := edit.actual) is not None:
        if is_opaque(actual) and not is_opaque(edit.sealed):
            message = "The file is no longer UTF-8 text within the size limit, so its sealed text cannot be found."
        elif has_conflict_markers(actual) and not has_conflict_markers(edit.sealed):
            message = "The file holds conflict markers."
        diff = diffs.unified(edit.sealed, actual)
        # The changed lines alone make the id, so that it survives a rebase onto other people's blocks.
        key = "\n".join(line for line in diff.split("\n") if line.startswith(("+", "-"))) or actual
        line = diffs.first_difference(edit.sealed, actual) if diff else None
        breach = breach._replace(message=message, key=key, line=line, diff=diff)
        versions = _versions(judgement, file, edit)
        if versions and (remark := versions.no_word_changed):
            breach = breach._replace(message=f"The file is not as it was sealed. {remark}", diff="")
            fix = f"prereg restore {quoted(study.id)}\n# Keep formatters and editors away from frozen files."
        elif versions and versions.extracted:
            breach = breach._replace(line=None, diff=diffs.unified(versions.old, versions.new))
    if edit.commit is None:
        return breach._replace(fix=fix, uncommitted=True)
    return _standing(breach) if file.found and edit is file.head.edit else breach


def _versions(judgement: Judgement, file: SealedFile, edit: Edit) -> "Versions | None":
    """The words before and after an edit. They explain a finding, and never decide one."""
    from prereg_ledger.records.comparison import comparable, content_of

    read = judgement.history.read
    on_disk = judgement.uncommitted.contents.get(edit.path) if edit.commit is None else None
    new = on_disk or content_of(edit.actual or "", file.blobs, read)
    return comparable(edit.path, content_of(edit.sealed, file.blobs, read), new, judgement.inputs.read_cached)


def _mismatch(study: Study, file: SealedFile, edit: Edit) -> Breach:
    message = "The entry's digest does not match the text in its own commit."
    if edit.actual is None:
        message = "The entry was committed without the file that it seals."
    breach = Breach(study.id, edit.path, edit.commit, message, edit.actual or "", damage=edit)
    if not file.found:
        fix = f"# No commit holds the frozen text. Commit it if you have it; otherwise:\n{DISCLOSE} --accept-current"
        return breach._replace(fix=fix, standing=True)
    if edit.actual is not None:
        breach = breach._replace(diff=diffs.unified(edit.sealed, edit.actual))
    return _standing(breach) if edit is file.head.edit else breach


def _entry_breach(judgement: Judgement, damage: EntryDamage) -> Breach:
    commit, path, _, blob = damage.change
    breach = Breach(layout.owner(path), path, commit, f"The entry was {damage.kind}.", path + blob, damage=damage)
    if damage.kind == "changed":
        return breach._replace(diff=diffs.unified(*map(judgement.history.text, (damage.first_blob, blob))))
    if damage.kind == "rival":
        message = "Another branch wrote a different entry under this name."
        fix = f"# The first one stands.\n{DISCLOSE} --accept-current"
        return breach._replace(message=message, key=blob, fix=fix, standing=True)
    return breach


def _unreadable(record: str | None, commit: int, error: PreregError, key: str) -> Breach:
    fix = f"# {error.fix}\n{DISCLOSE}" if error.fix else DISCLOSE
    return Breach(record, error.path, commit, error.message, key, fix, error.line)


def _standing(breach: Breach) -> Breach:
    steps = [
        f"prereg restore {quoted(breach.record or '')}",
        'git commit -m "Restore what was sealed"',
        DISCLOSE,
        "# If it cannot be put back, run only the last command, with --accept-current.",
    ]
    return breach._replace(fix="\n".join(steps), standing=True)


def _certain(judgement: Judgement, breaches: Iterable[Breach]) -> Iterator[Breach]:
    """In part of a history, only damage that can be seen in that part is reported."""
    history = judgement.history
    for breach in breaches:
        study = judgement.studies.get(breach.record or "")
        if study and study.missing and breach.commit is not None:
            if study.entries_of(Disclosure) or study.id in judgement.ledger.incomplete:
                continue  # It may have been disclosed.
            if history.gap and not history.graph.parents[breach.commit]:
                # At the cut, a record that is absent or replaced may have been moved earlier.
                sharers = sum(other.entry.path == breach.path for other in judgement.studies.values())
                if sharers > 1 or not history.blob(breach.path or "", breach.commit):
                    continue
        yield breach
