"""The paths that the engine guards, kept so that the commit hook can pass other commits without it.

The list names the commits that it holds for. It also holds for their descendants, as long as each of them has one
parent and touches nothing on it. In any other case the hook asks the engine, which writes the list anew.
"""

import os

from prereg_ledger import __version__
from prereg_ledger.git.program import GitError, as_text
from prereg_ledger.git.repo import Repo
from prereg_ledger.text import globs

_MAX_COMMITS = 50


def write_guards(repo: Repo, commits: list[str], patterns: list[str]) -> None:
    """`patterns` are globs. What cannot be written is only missed."""
    keys = ",".join(key for key, _ in _commits(repo, "--no-walk", *commits))
    draft = f"{_file(repo)}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(draft), exist_ok=True)
        with open(draft, "wb") as file:
            file.write("\0".join([__version__, keys, *patterns]).encode(errors="backslashreplace"))
        os.replace(draft, _file(repo))
    except OSError:
        return


def nothing_guarded_is_staged(repo: Repo) -> bool:
    """True only if the engine would have nothing to stop."""
    try:
        with open(_file(repo), "rb") as file:
            version, keys, *patterns = as_text(file.read()).split("\0")
        if version != __version__ or repo.merge_heads():
            return False
        later = []
        for key, commit in _commits(repo, "--first-parent", f"--max-count={_MAX_COMMITS}", "HEAD"):
            if key in keys.split(","):
                break
            if key.count(" ") != 1:
                return False
            later.append(commit)
        else:
            return False
        names = ("-z", "-r", "--name-only", "--no-renames", "--ignore-submodules=none")
        touched = repo.fields("diff-index", *names, "--cached", "HEAD", "--")
        if later:
            touched += repo.fields(
                "diff-tree", *names, "--stdin", "--no-commit-id", feed="\n".join([*later, ""]).encode()
            )
    except (OSError, ValueError, GitError):
        return False
    if globs.select(patterns, sorted(touched), ignore_case=True):
        return False
    if len(later) > _MAX_COMMITS // 5:
        write_guards(repo, ["HEAD"], patterns)
    return True


def _file(repo: Repo) -> str:
    return os.path.join(repo.git_dir, "prereg", "guards")


def _commits(repo: Repo, *which: str) -> list[tuple[str, str]]:
    """Each commit's key and id. The key is its tree and its parents, which a trial commit shares with the real one."""
    lines = as_text(repo.run("rev-list", "--format=%T %P", *which, "--")).splitlines()
    return [(key.strip(), header.split()[1]) for header, key in zip(lines[::2], lines[1::2], strict=True)]
