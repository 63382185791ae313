"""Passes a staged commit on the history since the first study. Whatever it finds, the whole history decides."""

from prereg_ledger.commit_hook import is_run_by_hand
from prereg_ledger.git.cut import after_cut, read_cut
from prereg_ledger.git.program import GitError
from prereg_ledger.git.repo import Repo
from prereg_ledger.git.worktree import trial_commit


def recent_history_passes(repo: Repo) -> bool:
    cut = read_cut(repo)
    if not cut or repo.shallow or is_run_by_hand():
        return False
    from prereg_ledger.commands.shared.session import examine
    from prereg_ledger.commands.shared.staged import claimed_globs, is_whole, leave_guards

    head = repo.commit("HEAD")
    trial = trial_commit(repo, head)
    try:
        with after_cut(repo, trial, cut.commit) as recent:
            judgement = examine(recent, trial)
    except GitError:  # The cut has been pruned.
        return False
    if not is_whole(judgement) or not cut.globs.issuperset(claimed_globs(judgement)):
        return False
    if any(finding.commit == trial and not finding.disclosed for finding in judgement.findings):
        return False
    leave_guards(repo, judgement, head)
    return True
