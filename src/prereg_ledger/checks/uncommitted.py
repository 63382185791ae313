"""Judges what is not committed yet: the working copy, and a commit that is about to be made."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from prereg_ledger.checks import damage
from prereg_ledger.checks.appending import Sealed, advance
from prereg_ledger.checks.assemble import conclude
from prereg_ledger.checks.judgement import Judgement
from prereg_ledger.checks.model import Fault, Filed
from prereg_ledger.checks.sealing import Document
from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import codec, layout
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import Report
from prereg_ledger.rules import RULES
from prereg_ledger.text.canonical import canonical
from prereg_ledger.text.visible import quoted

_UNPUSHED = "# If the freeze is your last commit and is not pushed, take it back:\n#   git reset --soft HEAD~"
_DELIBERATE = "# If you mean it, commit with --no-verify and then run `prereg disclose`."


class Files(Protocol):
    """The working copy."""

    def changed(self, blobs: dict[str, str]) -> dict[str, bytes | None]:
        """Of these paths, the ones that do not hold these blobs, with what they hold. None is no file."""

    def newcomers(self) -> Iterator[tuple[str, bytes]]:
        """The files that the head does not have."""


def on_disk(document: Document, data: bytes | None, files: Files) -> Sealed:
    """The state that committing the working copy would give."""
    head = document.head
    if data is None and head.actual:
        for path, content in files.newcomers():
            if (text := canonical(content)).startswith(head.actual):
                return advance([head], path, text)
    return advance([head], head.path, None if data is None else canonical(data))


def check_working_copy(judgement: Judgement, files: Files, only: str | None = None) -> Iterator[Fault]:
    history = judgement.history
    documents = [each for name, own in judgement.documents.items() if only in (None, name) for each in own]
    entries = [filed for filed in judgement.ledger.filed if only in (None, layout.owner(filed.path))]
    paths = [*(document.head.path for document in documents if document.verified), *(each.path for each in entries)]
    changed = files.changed({path: blob for path in paths if (blob := history.now(path))})
    for document in documents:
        if document.head.path in changed:
            state = on_disk(document, changed[document.head.path], files)
            if not state.intact and not state.cause:
                fault = damage.describe(state, document.record, None, document.is_block)
                damage.mark_uncommitted(fault)
                yield fault
    for filed in entries:
        if filed.path in changed and not _same_entry(filed, changed[filed.path]):
            owner = layout.owner(filed.path)
            message = f"The entry was {'changed' if changed[filed.path] else 'removed'}."
            fix = f"prereg restore {quoted(owner or '')}"
            yield Fault("ledger-rewritten", owner, filed.path, None, message, filed.path, fix, uncommitted=True)


def _same_entry(filed: Filed, data: bytes | None) -> bool:
    try:
        return data is not None and codec.load(data, filed.path) == filed.entry
    except InvalidInput:
        return False


def as_staged(report: Report, parent: str | None, strict: bool) -> Report:
    """The report of a trial commit, cut down to what that commit brings. Only new damage blocks it."""
    trial = report.head
    together = {(each.record, each.path) for each in report.results if each.relation == "same-commit"}
    latest = {record.id for record in report.records if record.freeze_commit == parent}
    findings = []
    for finding in report.findings:
        if finding.commit != trial or finding.disclosed:
            continue
        with_freeze = finding.rule == "retrospective-result" and (finding.record, finding.path) in together
        if with_freeze or RULES[finding.rule].blocks_commit:
            finding = replace(finding, fix=_way_out(finding, finding.record in latest))
        else:
            finding = replace(finding, severity="warning")
        findings.append(replace(finding, commit=None, standing=False))
    return conclude(replace(report, findings=findings, source="staged"), strict, needs_records=False)


def _way_out(finding: Finding, just_frozen: bool) -> str:
    path = quoted(finding.path or "")
    if finding.rule == "retrospective-result":
        return (
            f"prereg freeze RECORD --id {finding.record} --results-seen\n# The result exists, so it is retrospective."
        )
    if finding.rule in ("result-deleted", "result-overwritten"):
        return f"git restore --staged -- {path}\n{_DELIBERATE}"
    if finding.rule in ("ledger-invalid", "protocol-invalid", "timestamp-invalid"):
        advice = [line for line in finding.fix.split("\n") if line.startswith("#") and not finding.standing]
        return "\n".join(advice or ["# Run the prereg command again, so that the entry fits the staged text."])
    return "\n".join([damage.amend_instead(finding.record or ""), *[_UNPUSHED] * just_frozen, _DELIBERATE])
