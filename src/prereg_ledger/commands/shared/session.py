"""Opens a repository and judges it. The scan starts first, and the libraries load while git works."""

import base64
import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from prereg_ledger.errors import PreregError, Unproven, did_you_mean
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.git.scan import Scan

if TYPE_CHECKING:
    from prereg_ledger.checks.judgement import Judgement
    from prereg_ledger.checks.model import Study, World


def examine(repo: Repo, head: str | None, tsa_roots: Directory | None = None) -> "Judgement":
    scan = Scan(repo, head)
    from prereg_ledger.checks.engine import judge

    return judge(scan.history(), world(tsa_roots))


def examine_head(repo: Repo) -> "Judgement":
    return examine(repo, repo.commit("HEAD"))


def world(tsa_roots: Directory | None = None) -> "World":
    from prereg_ledger.checks.model import World
    from prereg_ledger.proofs import signatures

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

    return World(datetime.date.today(), signatures.is_valid, check_token)


def find_study(judgement: "Judgement", name: str) -> "Study":
    """By ID in any letter case, or by the record's path."""
    studies = judgement.studies
    alike = (study for study in studies.values() if name.casefold() == study.id.casefold() or name == study.path)
    if study := studies.get(name) or next(alike, None):
        return study
    advice = did_you_mean(name, list(studies)) or "Freeze one with `prereg freeze RECORD`."
    raise PreregError(f"no committed freeze has the ID `{name}`", advice)


def require_readable(judgement: "Judgement", study: "Study") -> None:
    if study.missing:
        fix = next(fault.fix for fault in judgement.faults if fault.rule == "history-incomplete")
        raise Unproven(f"{study.id} cannot be judged: {study.missing}", fix)
