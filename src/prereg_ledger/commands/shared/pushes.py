"""What the pre-push and pre-receive hooks check: each new tip, against the tip that it replaces."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from prereg_ledger.commands.shared.session import examine
from prereg_ledger.commands.verify import inspect
from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.judgement.assemble import assemble, conclude
from prereg_ledger.report.model import Report


@dataclass
class Push:
    """One ref of a push. A deletion has no report, and names the records that go with the ref."""

    ref: str
    report: Report | None = None
    abandoned: list[str] = field(default_factory=list)
    may_be_partial: bool = False
    """Whether it may pass although part of the history was not there to check."""

    @property
    def stopped(self) -> bool:
        if not self.report:
            return False
        incomplete = any(finding.rule == "history-incomplete" for finding in self.report.findings)
        return not self.report.ok or (incomplete and not self.may_be_partial)


def check_push(lines: list[str], remote: str | None, repo: Directory = ".") -> Iterator[Push]:
    """`lines` are what git gives the hook. `remote` is None on the server."""
    opened = Repo(repo)
    published = "--all" if remote is None else f"--remotes={remote}"
    for line in filter(None, lines):
        if len(words := line.rsplit(maxsplit=3)) < 3:
            raise PreregError(f"not a line that git gives this hook: {line[:80]}", "Git runs this command itself.")
        old, new, ref = words[-3:] if remote is None else (words[-1], words[-3], words[-2])
        known, tip = opened.commit(old), opened.commit(new)
        if not new.strip("0"):
            yield Push(ref, abandoned=_abandoned(opened, known) if known else [])
        elif tip and ref.startswith(("refs/heads/", "refs/tags/")):
            if old.strip("0") and not known:
                raise PreregError(f"{ref} on the remote is at a commit that you do not have", "Run `git fetch` first.")
            if known or opened.commits_since(tip, published):
                yield Push(ref, _judge(opened, tip, known), may_be_partial=_only_adds_to_shallow(opened, tip, known))


def check_head(repo: Directory = ".") -> Push:
    """For a hook framework that is run by hand, where nothing is being pushed."""
    opened = Repo(repo)
    return Push("HEAD", _judge(opened, opened.require_commit("HEAD"), None))


def _only_adds_to_shallow(repo: Repo, tip: str, old: str | None) -> bool:
    """A shallow clone holds all that it pushes, so a push that replaces nothing can be checked for damage."""
    is_partial = repo.ask("config", "--get-regexp", r"^remote\..*\.promisor$")
    return repo.shallow and not is_partial and not (old and repo.commits_since(old, tip))


def _judge(repo: Repo, tip: str, old: str | None) -> Report:
    report = assemble(inspect(repo, tip, trusted=old))
    # A co-signer can sign only what has been pushed.
    report.findings = [
        replace(finding, severity="warning") if finding.rule == "cosign-missing" else finding
        for finding in report.findings
    ]
    return conclude(report, strict=False, needs_records=False)


def _abandoned(repo: Repo, tip: str) -> list[str]:
    """The records of a deleted ref that HEAD's history does not have."""
    kept = examine(repo, repo.commit("HEAD")).studies
    return [name for name in examine(repo, tip).studies if name not in kept]
