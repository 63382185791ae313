"""The plain git commands with which a reader can check a stamp without this tool."""

from prereg_ledger.ledger import layout
from prereg_ledger.report.model import RecordReport, ResultReport
from prereg_ledger.text.visible import one_line, quoted

_GIT = "git --no-replace-objects --literal-pathspecs"
_PAIRS = 5
_MEANINGS = {
    "result-first": "prints the second commit: the result came first",
    "same-commit": "one commit brought both",
    "parallel": "prints neither commit: neither came first",
}


def commands(record: RecordReport, results: list[ResultReport], head: str, audited: bool) -> str:
    plan = record.path if audited else layout.freeze_path(record.id)
    cases = list({(result.freeze, result.introduced): result for result in reversed(results)}.values())[::-1]
    lines = ["# The commits that added the plan", _additions(head, [plan])]
    for result in cases[:_PAIRS]:
        meaning = _MEANINGS.get(result.relation, "prints the first commit: the plan came first")
        if result.path == record.path:
            lines += [
                "# The commit that added the outcome",
                f"{_GIT} show {_short(result.introduced)} -- {quoted(result.path)}",
            ]
        else:
            lines += ["# The commits that added a result", _additions(head, [result.path, *result.former_paths])]
        lines += [f"# Their order; {meaning}", f"{_GIT} merge-base {_short(result.freeze)} {_short(result.introduced)}"]
    span = f"{_short(record.freeze_commit)}..{_short(head)}"
    lines += ["# Every later change to the record", f"{_GIT} log -p -m --full-history {span} -- {quoted(record.path)}"]
    return "\n".join(map(one_line, lines))


def _additions(head: str, paths: list[str]) -> str:
    flags = "--full-history --no-renames --diff-filter=A --format=%H"
    return f"{_GIT} log {flags} {_short(head)} -- {' '.join(map(quoted, paths))}"


def _short(commit: str | None) -> str:
    return (commit or "")[:12]
