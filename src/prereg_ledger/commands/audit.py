"""Finds and judges the studies of a history that has no ledger, for `audit` and `adopt`."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from prereg_ledger.commands.shared.evidence import gather_evidence
from prereg_ledger.commands.shared.session import inputs
from prereg_ledger.core.claims import candidates
from prereg_ledger.core.history import History
from prereg_ledger.core.outside import read_pointers, with_outside
from prereg_ledger.errors import PreregError, did_you_mean
from prereg_ledger.git.caches import read_cached
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.git.scan import Scan
from prereg_ledger.report.evidence import Evidence
from prereg_ledger.report.model import Report
from prereg_ledger.text import globs

if TYPE_CHECKING:
    from prereg_ledger.audits.auditing import Audit

Pairs = Sequence[tuple[str, str]]


def audit_history(repo: Repo, history: History, pairs: Pairs, records: Sequence[str], frozen_at: str | None) -> "Audit":
    from prereg_ledger.audits.auditing import Audit
    from prereg_ledger.audits.discovery import Discovery, discover, with_pairs
    from prereg_ledger.audits.documents import DocumentIndex
    from prereg_ledger.audits.registration import Registration
    from prereg_ledger.core.moves import Moves

    index, number = DocumentIndex(Moves(history)), history.graph.number

    def plans(typed: str) -> list[str]:
        return index.latest(_matching(repo, history, typed))

    found = Discovery([])
    if history.paths and (records or not pairs):
        found = discover(index, [path for glob in records for path in plans(glob)] if records else None)
    if history.paths and pairs:
        named = [(path, _matching(repo, history, result)) for record, result in pairs for path in plans(record)]
        found = with_pairs(index, found, named)
    registration = None
    if frozen_at:
        commit = number.get(repo.require_commit(frozen_at))
        if commit is None:
            raise PreregError(f"`{frozen_at}` is not in the audited history", "Name one of its commits or tags.")
        held = (history.blob(path, commit) for plan in found.plans for path in index.all_names(plan.path))
        if found.plans and not any(held):
            fix = "Name a commit or tag that holds the plan."
            raise PreregError(f"there is no plan at `{frozen_at}`", fix, path=found.plans[0].path)
        registration = Registration(commit, frozen_at)
    tags = {tag: number[commit] for tag, commit in _tags(repo).items() if commit in number}
    return Audit(index, found, inputs(), tags, registration)


def _tags(repo: Repo) -> dict[str, str]:
    """Each tag's commit."""
    lines = repo.ask("for-each-ref", "--format=%(objectname) %(*objectname) %(refname:lstrip=2)", "refs/tags") or ""
    fields = (line.split(" ") for line in lines.split("\n") if line)
    return {name: peeled or target for target, peeled, name in fields}


def _matching(repo: Repo, history: History, typed: str) -> list[str]:
    """The paths, at any time in history, that a path or glob means: from here, or else from the root."""
    for folder in (repo.prefix, ""):
        try:
            if found := candidates([globs.normalise(typed, folder)], history.paths):
                return found
        except ValueError as error:
            raise PreregError(str(error), "Give a path or a glob inside the repository.") from None
    raise PreregError(f"no commit holds a file that matches `{typed}`", did_you_mean(typed, history.paths[:5000]))


def audit_evidence(
    repo: Directory,
    pairs: Pairs,
    records: Sequence[str],
    rev: str | None,
    frozen_at: str | None,
    strict: bool,
    detailed: bool,
    anonymous: bool = False,
) -> Evidence:
    opened = Repo(repo)
    history = Scan(opened, opened.require_commit(rev) if rev else opened.commit("HEAD")).history()
    history = with_outside(history, read_pointers(history, [], partial(read_cached, opened)), [])
    audited = audit_history(opened, history, pairs, records, frozen_at)
    return gather_evidence(opened, audited.judgement, audited.report(strict), detailed, anonymous)


def audit(
    repo: Directory = ".",
    *,
    pairs: Pairs = (),
    records: Sequence[str] = (),
    rev: str | None = None,
    frozen_at: str | None = None,
    strict: bool = False,
) -> Report:
    """Find plans and their results, or take them as given, and stamp them. Nothing is written."""
    return audit_evidence(repo, pairs, records, rev, frozen_at, strict, detailed=False).report
