"""Holds a history against a pull request's base, or a state that was trusted earlier."""

import json
import os
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from prereg_ledger.checks.assemble import SCHEMA, assemble
from prereg_ledger.checks.judgement import Judgement
from prereg_ledger.checks.rewrites import check_squash, check_trusted
from prereg_ledger.commands.shared.session import examine
from prereg_ledger.errors import PreregError, Unproven
from prereg_ledger.git.repo import Repo
from prereg_ledger.report.model import Report


def against_base(repo: Repo, judgement: Judgement, base: str) -> None:
    graph = judgement.graph
    new = repo.commits_since(graph.ids[-1], repo.require_commit(base))
    judgement.add(check_squash(judgement, {graph.number[commit] for commit in new}))


def against_trusted(repo: Repo, judgement: Judgement, trusted: str) -> None:
    """A descendant of the trusted state needs no comparison: all that was known then is in its history."""
    if not trusted.strip("0"):
        return  # What CI passes for the first push of a branch.
    file = Path(repo.start, trusted)
    if trusted.lower().endswith(".json") or (os.path.isfile(file) and not repo.commit(trusted)):
        old = _read_report(file)
    else:
        commit = repo.require_commit(trusted)
        if commit in judgement.graph.number:
            return
        old = assemble(examine(repo, commit))
    if any(finding.rule == "history-incomplete" for finding in old.findings):
        raise Unproven(f"the history of `{trusted}` is incomplete, so it cannot be compared", "Fetch all of it.")
    if old.head not in judgement.graph.number:
        judgement.add(check_trusted(old, assemble(judgement), trusted))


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
