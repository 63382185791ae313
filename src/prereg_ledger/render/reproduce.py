"""The plain git commands with which a reader can check a study without this tool."""

from collections.abc import Iterator
from typing import NamedTuple

from prereg_ledger.core.stamp import Relation
from prereg_ledger.ledger import layout
from prereg_ledger.render.phrases import Study
from prereg_ledger.report.evidence import PlanText
from prereg_ledger.report.model import ResultReport
from prereg_ledger.text.visible import quoted

_GIT = "git --no-replace-objects --literal-pathspecs"
_RESULTS = 3
_ORDER_OF_COMMITS: dict[Relation, str] = {
    "strict-ancestor": "It prints the plan's commit, {plan}: the plan came first.",
    "result-first": "It prints the result's commit, {result}: the result came first.",
    "parallel": "It prints neither of the two: neither came first.",
    "possible-origin": "It prints the plan's commit, {plan}. That does not settle it: the content may be older.",
}


class Step(NamedTuple):
    """The explanation is no shell comment, since zsh would run a pasted comment as a command."""

    explanation: str
    command: str


def steps(study: Study, plan: PlanText, head: str) -> Iterator[Step]:
    record = study.record
    yield Step("Print the plan as it stood.", f"{_GIT} show {quoted(f'{_abbreviated(plan.commit)}:{plan.path}')}")
    if not study.audited:
        yield _additions("froze it", head, [layout.freeze_path(record.id)])
    if study.audited or record.adopted:
        yield _additions("added it", head, sorted({plan.path, record.path}))
    cases: dict[tuple[str | None, ...], ResultReport] = {}
    for result in study.results:
        cases.setdefault((result.relation, result.freeze, result.introduced), result)
    for result in list(cases.values())[:_RESULTS]:
        yield from _result_steps(study, result, head)
    paths = " ".join(map(quoted, sorted({plan.path, record.path})))
    span = f"{_abbreviated(plan.commit)}..{_abbreviated(head)}"
    command = f"{_GIT} log -p -m --word-diff --full-history {span} -- {paths}"
    yield Step("Print every later change to the plan. With none, it prints nothing.", command)


def _result_steps(study: Study, result: ResultReport, head: str) -> Iterator[Step]:
    plan, commit = _abbreviated(result.freeze), _abbreviated(result.introduced)
    if result.relation == "unknown":
        return
    in_commit = result.sighted_by == "commit" or (result.in_git and result.relation == "strict-ancestor")
    if result.path == study.record.path:
        yield Step("Print the commit that added the outcome.", f"{_GIT} show {commit} -- {quoted(result.path)}")
    elif in_commit:
        yield _additions(f"added {result.path}", head, [result.path, *result.former_paths])
    elif result.sighted_by == "pointer":
        yield Step(f"List the files of the commit whose pointer names {result.path}.", f"{_GIT} show --stat {commit}")
    else:
        command = f"{_GIT} log -p {quoted('-S' + result.path)} {_abbreviated(head)} -- {layout.LEDGER}"
        yield Step(f"Print the ledger entries that name {result.path}.", command)
        # What a run or an entry saw can be older than its commit, so the order of commits would mislead.
        if result.relation != "strict-ancestor":
            return
    if meaning := _ORDER_OF_COMMITS.get(result.relation):
        explanation = f"Ask which came first. {meaning.format(plan=plan[:7], result=commit[:7])}"
        yield Step(explanation, f"{_GIT} merge-base {plan} {commit}")


def _additions(did_what: str, head: str, paths: list[str]) -> Step:
    """`-c` finds a file that a merge itself added. It also lists merges that only pass the file on."""
    flags = "--full-history --no-renames --diff-filter=A -c --no-patch --format=%H"
    command = f"{_GIT} log {flags} {_abbreviated(head)} -- {' '.join(map(quoted, paths))}"
    return Step(f"List the commits that {did_what}, and merges that brought it in.", command)


def _abbreviated(commit: str | None) -> str:
    return (commit or "")[:12]
