"""`verify`: judges a history, and changes nothing."""

from typing import TYPE_CHECKING

from prereg_ledger.commands.shared.misplaced import require_ledger_at_root
from prereg_ledger.commands.shared.session import examine
from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.report.model import Report

if TYPE_CHECKING:
    from prereg_ledger.judgement.model import Judgement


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
        from prereg_ledger.commands.shared.staged import verify_staged

        return verify_staged(opened, strict)
    judgement = inspect(opened, rev, base, trusted, tsa_roots)
    require_ledger_at_root(judgement, None if rev else opened)
    from prereg_ledger.judgement.assemble import assemble

    return assemble(judgement, strict)


def inspect(
    repo: Repo, rev: str | None, base: str | None = None, trusted: str | None = None, tsa_roots: Directory | None = None
) -> "Judgement":
    head = repo.require_commit(rev) if rev else repo.commit("HEAD")
    new_commits, earlier = frozenset[str](), None
    try:
        if head and base:
            new_commits = frozenset(repo.commits_since(head, repo.require_commit(base)))
        if head and trusted:
            from prereg_ledger.commands.shared.trusted import trusted_report

            old = trusted_report(repo, head, trusted)
            earlier = (trusted, old) if old else None
    except PreregError:
        # A shallow clone may lack either commit. Its report names that cause.
        if not examine(repo, head).history.gap:
            raise
    on_disk = not rev and repo.has_worktree
    return examine(repo, head, working_copy=on_disk, tsa_roots=tsa_roots, new_commits=new_commits, trusted=earlier)
