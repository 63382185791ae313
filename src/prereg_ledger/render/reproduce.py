"""The plain git commands with which a reader can check a study without this tool."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from prereg_ledger.core.stamp import Relation
from prereg_ledger.ledger import layout
from prereg_ledger.render.phrases import Study, short
from prereg_ledger.report.evidence import PlanText, StudyEvidence
from prereg_ledger.report.model import ResultReport
from prereg_ledger.text.visible import listed, quoted

_GIT = "git --no-replace-objects --literal-pathspecs"
_RESULTS = 3
_FILES = 10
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


def steps(study: Study, details: StudyEvidence, head: str) -> Iterator[Step]:
    record, plan = study.record, details.plan
    yield _frozen_file(plan, "the plan")
    for file in details.other_files[:_FILES]:
        yield _frozen_file(file, file.path)
    if not study.audited:
        yield _additions("froze it", head, [layout.freeze_path(record.id)])
    if study.audited or record.adopted:
        yield _additions("added it", head, sorted({plan.path, record.path}))
    cases: dict[tuple[str | None, ...], ResultReport] = {}
    for result in study.results:
        cases.setdefault((result.relation, result.freeze, result.introduced), result)
    for result in list(cases.values())[:_RESULTS]:
        yield from _result_steps(study, result, head)
    yield from _later_changes(study, details, head)


def _frozen_file(file: PlanText, name: str) -> Step:
    source = quoted(f"{_abbreviated(file.commit)}:{file.path}")
    if file.is_text:
        return Step(f"Print {name} as it stood.", f"{_GIT} show {source}")
    copy = f"{short(file.commit)}-{posixpath.basename(file.path)}"
    explanation = f"Save {name} as it stood, as {copy}, and open that file."
    return Step(explanation, f"{_GIT} cat-file --filters {source} > {quoted(copy)}")


def _later_changes(study: Study, details: StudyEvidence, head: str) -> Iterator[Step]:
    record, files = study.record, [details.plan, *details.other_files]
    paths = {record.path, *record.files, *(file.path for file in files), *(block.path for block in record.blocks)}
    paths.update(edit.path for edit in details.edits if not edit.is_snapshot)
    span = f"{_abbreviated(details.plan.commit)}..{_abbreviated(head)}"
    log = f"{_GIT} log -p -m --word-diff --full-history {span} --"
    explanation = "Print every later change and addition to the plan. With none, it prints nothing."
    if binary := [file.path for file in files if not file.is_text]:
        explanation += f" Of {listed(binary)}, git shows only that the file changed, and not its words."
    yield Step(explanation, " ".join([log, *map(quoted, sorted(filter(None, paths)))]))
    if manuscript := [edit.path for edit in details.edits if edit.is_snapshot]:
        yield Step("Print every later change to the manuscript.", " ".join([log, *map(quoted, manuscript)]))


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
