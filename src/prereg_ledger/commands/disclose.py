"""`disclose`: gives the reason for findings that cannot be undone."""

import os
from collections import defaultdict

from prereg_ledger.commands.shared.session import examine
from prereg_ledger.commands.shared.writing import Writer, Written, now, writing
from prereg_ledger.commands.verify import inspect
from prereg_ledger.errors import PreregError, Refusal, Unproven
from prereg_ledger.git.repo import Directory
from prereg_ledger.git.worktree import trial_commit
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Disclosure, Seen, SeenResult
from prereg_ledger.report.findings import Finding
from prereg_ledger.text import globs
from prereg_ledger.text.visible import counted

_OF_A_DELETION = ("result-deleted", "verdict-changed", "content-unchecked")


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
    """Own up to findings, named by id, path or glob. They stay in every report, and no stamp changes.

    A result whose deletion is not committed yet is disclosed in the index, so that both go into one commit.
    """
    if not findings or not reason.strip():
        raise PreregError("a disclosure needs findings and a reason", 'prereg disclose FINDING --reason "…"')
    with writing(repo, lambda opened: inspect(opened, None, base, trusted)) as writer:
        if gap := writer.history.gap:
            raise Unproven(f"findings cannot be disclosed: {gap}", "git fetch --unshallow")
        known, uncommitted = writer.judgement.findings, writer.judgement.uncommitted_findings
        if _stage_deletions(writer, findings):
            trial = trial_commit(writer.repo, writer.history.graph.ids[-1])
            brought = [each for each in examine(writer.repo, trial).findings if each.commit == trial]
            known, commit = [each for each in brought if each.rule in _OF_A_DELETION], False
        known = [each for each in known if each.rule != "history-incomplete" and rule in (None, each.rule)]
        chosen = {finding.id: finding for target in findings for finding in _select(writer, known, target)}
        groups: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for finding in chosen.values():
            if finding.id in uncommitted:
                message = "this change is not committed, so there is nothing to disclose"
                raise Refusal(message, finding.fix, path=finding.path)
            if finding.standing and not accept_current:
                raise Refusal("this is still edited or missing, and should be restored", finding.fix, path=finding.path)
            owner = finding.record if finding.record in writer.judgement.studies else None
            groups[owner or layout.UNOWNED, finding.standing].append(finding.id)
        for (folder, standing), ids in groups.items():
            keys = {"findings": ids, "reason": reason.encode(errors="replace").decode(), "accept_current": standing}
            entry = Disclosure.model_validate({"format": layout.FORMAT, "entry": "disclosure", **keys})
            writer.add_entry(folder, entry)
        return writer.finish(f"Disclose {counted(len(chosen), 'finding')}", commit)


def _stage_deletions(writer: Writer, targets: tuple[str, ...]) -> bool:
    """Whether a named result is on its way out. For one that is known by its hash, an entry says that it is gone."""
    judgement, staged, found = writer.judgement, writer.disk.staged_blobs(), False
    # A clone that never had the private files may still disclose their findings.
    open_paths = {each.path for each in judgement.findings if not each.disclosed}
    for study in judgement.studies.values():
        present = {result.path: result.blob for result in study.results if result.blob and not result.inline}
        named = [path for path in _matching(writer, targets, sorted(present)) if path not in staged]
        hashed = [path for path in named if present[path].startswith("sha256:")]
        gone = [path for path in hashed if path not in open_paths and not os.path.lexists(writer.repo.absolute(path))]
        if gone:
            seen = tuple(SeenResult(file=path) for path in gone)
            writer.add_entry(study.id, Seen(format=2, entry="seen", seen=seen, kept_outside=True, time=now()))
        unpointed = [path for path in named if writer.history.now(f"{path}.dvc") and f"{path}.dvc" not in staged]
        found = found or bool(gone or unpointed) or any(writer.history.holds(present[path]) for path in named)
    if writer.files:
        writer.finish("", commit=False)
    return found


def _matching(writer: Writer, targets: tuple[str, ...], paths: list[str]) -> list[str]:
    return globs.select(writer.globs(targets), paths)


def _select(writer: Writer, known: list[Finding], target: str) -> list[Finding]:
    chosen = [finding for finding in known if finding.id == target]
    if not chosen:
        paths = set(_matching(writer, (target,), sorted({finding.path for finding in known if finding.path})))
        chosen = [finding for finding in known if finding.path in paths]
    if not chosen:
        fix = "`prereg verify` lists today's findings. To disclose a deletion, remove the file with `git rm` first."
        raise Refusal(f"no finding has the id or the path `{target}`", fix)
    if not (undisclosed := [finding for finding in chosen if not finding.disclosed]):
        raise Refusal(f"`{target}` is disclosed already")
    return undisclosed
