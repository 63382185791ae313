"""`diff`: the frozen text beside today's."""

from typing import TYPE_CHECKING

from prereg_ledger.errors import Unproven
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.text import diffs
from prereg_ledger.text.visible import one_line, quoted

if TYPE_CHECKING:
    from prereg_ledger.commands.shared.comparing import Difference


def diff(id: str, repo: Directory = ".") -> str:
    """What changed in the record's files since the freeze, word by word; empty if nothing did."""
    from prereg_ledger.commands.shared.comparing import differences
    from prereg_ledger.commands.shared.session import examine_head, find_study
    from prereg_ledger.git.worktree import WorkingCopy
    from prereg_ledger.ledger.entries import BlockFile

    opened = Repo(repo)
    judgement = examine_head(opened, damage_only=True)
    study = find_study(judgement, id)
    if not (study.files and all(file.found for file in study.files)):
        raise Unproven(f"no commit in this clone holds the frozen text of {study.id}", "Run `prereg verify`.")
    disk = WorkingCopy(opened) if opened.has_worktree else None
    found = differences(judgement.moves, study, disk, judgement.inputs.read_cached)
    beside = [(file.head.path, file.seal.kind) for file in study.files if isinstance(file.seal, BlockFile)]
    parts = [f"=== {one_line(each.path)}\n{_described(each, study.id)}" for each in found]
    return "".join([*parts, *(f"=== {one_line(path)}\nA block was added: {kind}.\n" for path, kind in beside)])


def _described(difference: "Difference", record_id: str) -> str:
    versions = difference.versions
    if difference.gone:
        return "The file is gone.\n"
    if not versions:
        return "The file differs, and the text of one version cannot be read.\n"
    if not versions.no_word_changed:
        return diffs.marked(diffs.word_diff(versions.old, versions.new))
    remedy = "" if difference.is_original else f"To put it back:\nprereg restore {quoted(record_id)}\n"
    return f"{versions.no_word_changed}\n{remedy}"
