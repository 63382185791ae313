"""`diff`: the frozen text beside today's."""

from typing import TYPE_CHECKING

from prereg_ledger.errors import Unproven
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.text import diffs
from prereg_ledger.text.canonical import canonical, is_opaque

if TYPE_CHECKING:
    pass


def diff(id: str, repo: Directory = ".") -> str:
    """A unified diff of the frozen text against today's; empty if they are the same."""
    from prereg_ledger.commands.shared.session import examine_head, find_study
    from prereg_ledger.git.worktree import WorkingCopy

    opened = Repo(repo)
    judgement = examine_head(opened)
    study = find_study(judgement, id)
    document = next(iter(study.files), None)
    if not (document and document.found):
        raise Unproven(f"no commit in this clone holds the frozen text of {study.id}", "Run `prereg verify`.")
    today = document.head.actual or ""
    if opened.has_worktree:
        changed = WorkingCopy(opened).changed({study.path: judgement.history.now(study.path)})
        today = canonical(changed[study.path] or b"") if changed else today
    if today != document.frozen and (is_opaque(today) or is_opaque(document.frozen)):
        return "The files differ, and one of them is not text.\n"
    return diffs.unified(document.frozen, today)
