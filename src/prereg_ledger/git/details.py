"""Facts that only a reviewer's documents need: commit dates and subjects, the remote's address, and the authors."""

import re
from typing import NamedTuple

from prereg_ledger.git.program import as_text
from prereg_ledger.git.repo import Repo
from prereg_ledger.report.evidence import CommitDetails

_COMMIT_PAGES = {
    "github.com": "commit",
    "gitlab.com": "-/commit",
    "codeberg.org": "commit",
    "bitbucket.org": "commits",
    "git.sr.ht": "commit",
    "gin.g-node.org": "commit",
    "huggingface.co": "commit",
}
_ALIASES = {"hf.co": "huggingface.co"}
_SSH_PREFIX = re.compile(r"^(?:www|ssh|altssh)\.")
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git)://)?(?:(?P<user>[^/]+)@)?(?P<host>[\w-]{2,}(?:\.[\w-]+)*)"
    r"(?(scheme)(?P<port>:\d+)?/|:/?)(?P<project>(?:[\w.~%-]+/)*[\w.%-]+?)(?:\.git)?/*",
    re.A | re.I,
)
_TRAILERS = "%(trailers:key=Co-authored-by,key=Signed-off-by,key=Reviewed-by,valueonly,unfold)"


class Remote(NamedTuple):
    project: str
    """Such as `lab/naps`."""
    clone_url: str
    commit_url: str | None


def remotes(repo: Repo) -> list[Remote]:
    """The remotes on other machines, `origin` first. Passwords and tokens are dropped."""
    settings = repo.ask("config", "--get-regexp", r"^remote\..*\.url$") or ""
    rows = sorted(settings.split("\n"), key=lambda row: not row.startswith("remote.origin.url "))
    return [_remote(found) for row in rows if (found := _REMOTE.fullmatch(row.partition(" ")[2]))]


def _remote(found: re.Match[str]) -> Remote:
    scheme, project = (found["scheme"] or "ssh").lower(), found["project"]
    host = _SSH_PREFIX.sub("", found["host"].lower())
    host = _ALIASES.get(host, host)
    if host in _COMMIT_PAGES:
        return Remote(project, f"https://{host}/{project}", f"https://{host}/{project}/{_COMMIT_PAGES[host]}/")
    web = f"{scheme}://{host}{found['port'] or ''}" if scheme.startswith("http") else f"https://{host}"
    # Institutes run GitLab under their own names.
    commit_url = f"{web}/{project}/-/commit/" if host.startswith("gitlab.") else None
    user = "git@" if found["user"] == "git" else ""
    start = f"{scheme}://{user}" if found["scheme"] else user
    return Remote(project, start + found.string[found.start("host") :], commit_url)


def describe(repo: Repo, commits: set[str]) -> dict[str, CommitDetails]:
    if not commits:
        return {}
    flags = "--no-walk", "--ignore-missing", "--stdin", "--encoding=UTF-8", "--format=%x00%as%x00%s"
    output = as_text(repo.run("rev-list", *flags, feed="\n".join(commits).encode()))
    rows = re.findall(r"^commit (\w+)\n\0(.*)\0(.*)", output, re.M)
    return {commit: CommitDetails(day, subject) for commit, day, subject in rows}


def people(repo: Repo, head: str | None) -> set[tuple[str, str]]:
    """The name and address of each author, committer and co-author in this history."""
    if not head:
        return set()
    identities = f"--format=%an <%ae>%n%cn <%ce>%n%aN <%aE>%n{_TRAILERS}"
    lines = as_text(repo.run("rev-list", "--encoding=UTF-8", identities, head, "--"))
    return set(re.findall(r"^(.*) <(.*)>$", lines, re.M))
