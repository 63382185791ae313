"""`disclose`: gives the reason for findings that cannot be undone."""

from collections import defaultdict

from prereg_ledger.checks.model import Fault
from prereg_ledger.commands.shared.writing import Writer, Written, writing
from prereg_ledger.commands.verify import inspect
from prereg_ledger.errors import PreregError, Refusal, Unproven
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Disclosure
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
        faults = [fault for fault in writer.judgement.faults if fault.rule != "history-incomplete"]
        faults = [fault for fault in faults if rule in (None, fault.rule)]
        groups: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for fault in dict.fromkeys(fault for target in findings for fault in _select(writer, faults, target)):
            _require_disclosable(fault, accept_current)
            owner = fault.record if fault.record in writer.judgement.studies else None
            groups[owner or layout.UNOWNED, fault.standing].append(fault.id)
        for (folder, standing), ids in groups.items():
            keys = {"findings": ids, "reason": reason.encode(errors="replace").decode(), "accept_current": standing}
            writer.add_entry(
                folder, Disclosure.model_validate({"format": layout.FORMAT, "entry": "disclosure", **keys})
            )
        count = sum(map(len, groups.values()))
        return writer.finish(f"Disclose {counted(count, 'finding')}", commit)


def _select(writer: Writer, faults: list[Fault], target: str) -> list[Fault]:
    chosen = [fault for fault in faults if fault.id == target]
    if not chosen:
        paths = set(globs.select(writer.globs([target]), sorted({fault.path for fault in faults if fault.path})))
        chosen = [fault for fault in faults if fault.path in paths]
    if not chosen:
        raise Refusal(f"no finding has the id or the path `{target}`", "`prereg verify` lists today's findings.")
    if not (undisclosed := [fault for fault in chosen if fault.reason is None]):
        raise Refusal(f"`{target}` is disclosed already")
    return undisclosed


def _require_disclosable(fault: Fault, accept_current: bool) -> None:
    if fault.uncommitted:
        raise Refusal("this change is not committed, so there is nothing to disclose", fault.fix, path=fault.path)
    if fault.standing and not accept_current:
        raise Refusal("this is still edited or missing, and should be restored", fault.fix, path=fault.path)
