"""Commands that judge and change nothing."""

from typing import TYPE_CHECKING

from prereg_ledger.api.session import examine, examine_head, find_study, require_readable
from prereg_ledger.errors import PreregError, Unproven
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.git.worktree import WorkingCopy, trial_commit
from prereg_ledger.report import Report, Verdict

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


def verdict(id: str, repo: Directory = ".") -> Verdict:
    """What a record's gates say of its committed results."""
    judgement = examine_head(Repo(repo))
    study = find_study(judgement, id)
    require_readable(judgement, study)
    if not study.verdict:
        raise Unproven(f"{study.id} has no gates", "Add `gates` in an amendment, before there are results.")
    return study.verdict


def inspect(
    repo: Repo, rev: str | None, base: str | None = None, trusted: str | None = None, tsa_roots: Directory | None = None
) -> "Judgement":
    head = repo.require_commit(rev) if rev else repo.commit("HEAD")
    judgement = examine(repo, head, tsa_roots)
    if head and not rev and repo.has_worktree:
        from prereg_ledger.checks.uncommitted import check_working_copy

        judgement.add(check_working_copy(judgement, WorkingCopy(repo)))
    if head and (base or trusted) and not judgement.history.gap:
        from prereg_ledger.api import comparing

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
