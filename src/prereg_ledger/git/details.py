"""Facts that only a page shows: commit subjects, and where commits can be seen on the web."""

import re

from prereg_ledger.git.repo import Repo, as_text

_FORGES = {"github.com": "commit", "gitlab.com": "-/commit", "codeberg.org": "commit", "bitbucket.org": "commits"}
_REMOTE = re.compile(r"(?:\w+://)?(?:[^/@]+@)?([\w.-]+)(?::\d+)?[:/]((?:[\w.-]+/)+[\w.-]+?)(?:\.git)?/?", re.A)


def on_forge(repo: Repo) -> tuple[str, str] | None:
    """The project's name and the start of its commits' URLs, for a remote on a known forge. Credentials are dropped."""
    found = _REMOTE.fullmatch(repo.setting("remote.origin.url"))
    if not found or found[1] not in _FORGES:
        return None
    return found[2], f"https://{found[1]}/{found[2]}/{_FORGES[found[1]]}/"


def subjects(repo: Repo, commits: set[str]) -> dict[str, str]:
    if not commits:
        return {}
    output = repo.run(
        "rev-list", "--no-walk", "--stdin", "--encoding=UTF-8", "--format=%x00%s", feed="\n".join(commits).encode()
    )
    return dict(re.findall(r"^commit (\w+)\n\0(.*)", as_text(output), re.M))
