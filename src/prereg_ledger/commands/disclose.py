"""`disclose`: gives the reason for findings that cannot be undone."""

from collections import defaultdict

from prereg_ledger.commands.shared.writing import Writer, Written, writing
from prereg_ledger.commands.verify import inspect
from prereg_ledger.errors import PreregError, Refusal, Unproven
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Disclosure
from prereg_ledger.report.findings import Finding
from prereg_ledger.text import globs
from prereg_ledger.text.visible import counted


def disclose(
    *findings: str,
    reason: str,
    accept_current: bool = False,
    rule: str | None = None,
    base: str | None = None,
    trusted: str | None = None,
    commit: bool = True,
    repo: Directory = ".",
) -> Written:
    """Own up to findings, named by id, path or glob. They stay in every report, and no stamp changes."""
    if not findings or not reason.strip():
        raise PreregError("a disclosure needs findings and a reason", 'prereg disclose FINDING --reason "…"')
    with writing(repo, lambda opened: inspect(opened, None, base, trusted)) as writer:
        if gap := writer.history.gap:
            raise Unproven(f"findings cannot be disclosed: {gap}", "git fetch --unshallow")
        known = [finding for finding in writer.judgement.findings if finding.rule != "history-incomplete"]
        known = [finding for finding in known if rule in (None, finding.rule)]
        groups: dict[tuple[str, bool], list[str]] = defaultdict(list)
        chosen = {finding.id: finding for target in findings for finding in _select(writer, known, target)}
        for finding in chosen.values():
            _require_disclosable(writer, finding, accept_current)
            owner = finding.record if finding.record in writer.judgement.studies else None
            groups[owner or layout.UNOWNED, finding.standing].append(finding.id)
        for (folder, standing), ids in groups.items():
            keys = {"findings": ids, "reason": reason.encode(errors="replace").decode(), "accept_current": standing}
            writer.add_entry(
                folder, Disclosure.model_validate({"format": layout.FORMAT, "entry": "disclosure", **keys})
            )
        count = sum(map(len, groups.values()))
        return writer.finish(f"Disclose {counted(count, 'finding')}", commit)


def _select(writer: Writer, known: list[Finding], target: str) -> list[Finding]:
    chosen = [finding for finding in known if finding.id == target]
    if not chosen:
        paths = set(globs.select(writer.globs([target]), sorted({finding.path for finding in known if finding.path})))
        chosen = [finding for finding in known if finding.path in paths]
    if not chosen:
        raise Refusal(f"no finding has the id or the path `{target}`", "`prereg verify` lists today's findings.")
    if not (undisclosed := [finding for finding in chosen if not finding.disclosed]):
        raise Refusal(f"`{target}` is disclosed already")
    return undisclosed


def _require_disclosable(writer: Writer, finding: Finding, accept_current: bool) -> None:
    if finding.id in writer.judgement.uncommitted_findings:
        raise Refusal("this change is not committed, so there is nothing to disclose", finding.fix, path=finding.path)
    if finding.standing and not accept_current:
        raise Refusal("this is still edited or missing, and should be restored", finding.fix, path=finding.path)
