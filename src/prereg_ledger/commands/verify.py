"""`verify`: judges a history, and changes nothing."""

from typing import TYPE_CHECKING

from prereg_ledger.commands.shared.session import examine
from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.git.worktree import WorkingCopy, trial_commit
from prereg_ledger.report.model import Report

if TYPE_CHECKING:
    from prereg_ledger.checks.judgement import Judgement


def verify(
    repo: Directory = ".",
    *,
    rev: str | None = None,
    staged: bool = False,
    strict: bool = False,
    base: str | None = None,
    trusted: str | None = None,
    tsa_roots: Directory | None = None,
) -> Report:
    """Judge HEAD's history and the working copy of frozen files; or one revision; or what is staged."""
    opened = Repo(repo)
    if staged:
        if rev or base or trusted:
            raise PreregError("--staged cannot be combined with --rev, --base or --trusted", "Run them one by one.")
        return _verify_staged(opened, strict)
    judgement = inspect(opened, rev, base, trusted, tsa_roots)
    from prereg_ledger.checks.assemble import assemble

    return assemble(judgement, strict)


def inspect(
    repo: Repo, rev: str | None, base: str | None = None, trusted: str | None = None, tsa_roots: Directory | None = None
) -> "Judgement":
    head = repo.require_commit(rev) if rev else repo.commit("HEAD")
    judgement = examine(repo, head, tsa_roots)
    if head and not rev and repo.has_worktree:
        from prereg_ledger.checks.uncommitted import check_working_copy

        judgement.add(check_working_copy(judgement, WorkingCopy(repo)))
    if head and (base or trusted) and not judgement.history.gap:
        from prereg_ledger.commands.shared import comparing

        if base:
            comparing.against_base(repo, judgement, base)
        if trusted:
            comparing.against_trusted(repo, judgement, trusted)
    return judgement


def _verify_staged(repo: Repo, strict: bool) -> Report:
    repo.require_worktree()
    head = repo.commit("HEAD")
    judgement = examine(repo, trial_commit(repo, head))
    from prereg_ledger.checks.assemble import assemble
    from prereg_ledger.checks.uncommitted import as_staged

    report = as_staged(assemble(judgement), head, strict)
    report.head = head
    return report
