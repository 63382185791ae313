"""The paths that the engine guards, kept so that the commit hook can pass other commits without it.

The list names the commits that it holds for. It also holds for their descendants, as long as each of them has one
parent and touches nothing on it. In any other case the hook asks the engine, which writes the list anew.
"""

from prereg_ledger.git.notes import read_note, write_note
from prereg_ledger.git.program import as_text
from prereg_ledger.git.repo import Repo
from prereg_ledger.text import globs

_MAX_COMMITS = 50
_RENEW_AFTER_COMMITS = 10
_NAMES = ("-z", "-r", "--name-only", "--no-renames", "--ignore-submodules=none")


def write_guards(repo: Repo, commits: list[str], patterns: list[str]) -> None:
    """`patterns` are globs."""
    write_note(repo, "guards", [",".join(key for key, _ in _commits(repo, "--no-walk", *commits)), *patterns])


def nothing_guarded_is_staged(repo: Repo) -> bool:
    """True only if the engine would have nothing to stop."""
    note = read_note(repo, "guards")
    if not note or repo.merge_heads():
        return False
    keys, *patterns = note
    later = _commits_after(repo, keys.split(","))
    if later is None:
        return False
    touched = repo.fields("diff-index", *_NAMES, "--cached", "HEAD", "--")
    if later:
        touched += repo.fields("diff-tree", *_NAMES, "--stdin", "--no-commit-id", feed="\n".join([*later, ""]).encode())
    if globs.select(patterns, sorted(touched), ignore_case=True):
        return False
    if len(later) > _RENEW_AFTER_COMMITS:
        write_guards(repo, ["HEAD"], patterns)
    return True


def _commits_after(repo: Repo, keys: list[str]) -> list[str] | None:
    """The commits from HEAD back to one with such a key. None if a merge or the root comes first, or it is too far."""
    later: list[str] = []
    for key, commit in _commits(repo, "--first-parent", f"--max-count={_MAX_COMMITS}", "HEAD"):
        if key in keys:
            return later
        if len(key.split()) != 2:
            break
        later.append(commit)
    return None


def _commits(repo: Repo, *which: str) -> list[tuple[str, str]]:
    """Each commit's key and id. The key is its tree and its parents, which a trial commit shares with the real one."""
    lines = as_text(repo.run("rev-list", "--encoding=none", "--format=%T %P", *which, "--")).splitlines()
    return [(key.strip(), header.split()[1]) for header, key in zip(lines[::2], lines[1::2], strict=True)]
