"""Opens a repository and judges it. The scan starts first, and the libraries load while git works."""

import base64
import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from prereg_ledger.commands.shared.misplaced import require_ledger_at_root
from prereg_ledger.errors import PreregError, Unproven, did_you_mean
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.git.scan import Scan
from prereg_ledger.git.worktree import WorkingCopy

if TYPE_CHECKING:
    from prereg_ledger.core.model import Study
    from prereg_ledger.judgement.model import Inputs, Judgement
    from prereg_ledger.report.model import Report


def examine(
    repo: Repo,
    head: str | None,
    *,
    working_copy: bool = False,
    tsa_roots: Directory | None = None,
    new_commits: frozenset[str] = frozenset(),
    trusted: "tuple[str, Report] | None" = None,
    damage_only: bool = False,
) -> "Judgement":
    """Verify the history of `head`, and apply the rules. With `damage_only`, no gate is tried and no run checked."""
    scan = Scan(repo, head)
    from dataclasses import replace
    from functools import partial

    from prereg_ledger.commands.shared.environment import ENVIRONMENT
    from prereg_ledger.core.verify import verify
    from prereg_ledger.judgement.model import Judgement
    from prereg_ledger.rules import apply_rules

    disk = WorkingCopy(repo) if working_copy and head else None
    read_cached = partial(_read_cached, repo)
    given = replace(inputs(tsa_roots), disk=disk, new_commits=new_commits, trusted=trusted, read_cached=read_cached)
    return apply_rules(
        Judgement(verify(scan.history(), replace(ENVIRONMENT, read_cached=read_cached)), given), damage_only
    )


def _read_cached(repo: Repo, path: str, content: str) -> bytes | None:
    from prereg_ledger.git.caches import read_cached

    return read_cached(repo, path, content)


def examine_head(repo: Repo, working_copy: bool = False, damage_only: bool = False) -> "Judgement":
    return examine(repo, repo.commit("HEAD"), working_copy=working_copy, damage_only=damage_only)


def inputs(tsa_roots: Directory | None = None) -> "Inputs":
    from prereg_ledger.judgement.model import Inputs

    roots = []
    if tsa_roots:
        from prereg_ledger.proofs.tokens import load_roots

        roots = load_roots(Path(tsa_roots))

    def check_token(token: str, digest: str, nonce: int) -> tuple[bool, str | None]:
        try:
            from prereg_ledger.proofs.tokens import check
        except PreregError:
            return False, None
        return bool(roots), check(base64.b64decode(token), digest, nonce, roots)

    return Inputs(datetime.date.today(), check_token)


def find_study(judgement: "Judgement", name: str) -> "Study":
    """By ID in any letter case, or by the record's path."""
    studies = judgement.studies
    alike = (study for study in studies.values() if name.casefold() == study.id.casefold() or name == study.path)
    if study := studies.get(name) or next(alike, None):
        return study
    require_ledger_at_root(judgement)
    advice = did_you_mean(name, list(studies)) or "Freeze one with `prereg freeze RECORD`."
    raise PreregError(f"no committed freeze has the ID `{name}`", advice)


def require_readable(judgement: "Judgement", study: "Study") -> None:
    if study.missing:
        fix = next(finding.fix for finding in judgement.findings if finding.rule == "history-incomplete")
        raise Unproven(f"{study.id} cannot be judged: {study.missing}", fix)
