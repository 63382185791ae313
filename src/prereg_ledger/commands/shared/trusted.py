"""Reads a state that was trusted earlier: a commit, or a saved report."""

import json
import os
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from prereg_ledger.commands.shared.session import examine
from prereg_ledger.errors import PreregError, Unproven
from prereg_ledger.git.repo import Repo
from prereg_ledger.judgement.assemble import SCHEMA, assemble
from prereg_ledger.report.model import Report


def trusted_report(repo: Repo, head: str, trusted: str) -> Report | None:
    """None where there is nothing to compare, as the trusted commit is an ancestor of `head`."""
    if not trusted.strip("0"):
        return None  # What CI passes for the first push of a branch.
    file = Path(repo.start, trusted)
    if trusted.lower().endswith(".json") or (os.path.isfile(file) and not repo.commit(trusted)):
        old = _read_report(file)
    elif repo.commits_since(commit := repo.require_commit(trusted), head):
        old = assemble(examine(repo, commit))
    else:
        return None
    if any(finding.rule == "history-incomplete" for finding in old.findings):
        raise Unproven(f"the history of `{trusted}` is incomplete, so it cannot be compared", "Fetch all of it.")
    return old


def _read_report(file: Path) -> Report:
    fix = "Save one with `prereg verify --format json > report.json`."
    try:
        report = TypeAdapter(Report).validate_python(json.loads(file.read_bytes()))
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"]))
        raise PreregError(f"not a report: `{key}`: {error.errors()[0]['msg']}", fix, path=str(file)) from None
    except (ValueError, RecursionError) as error:
        raise PreregError("not valid JSON", fix, path=str(file), line=getattr(error, "lineno", None)) from None
    if report.schema > SCHEMA:
        raise PreregError(f"written in report schema {report.schema}", "Please upgrade prereg-ledger.", path=str(file))
    if report.source != "ledger":
        raise PreregError("not the report of a ledger's history", fix, path=str(file))
    return report
