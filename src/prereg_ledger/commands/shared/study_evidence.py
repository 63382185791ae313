"""One study's texts, edits and commits."""

from collections.abc import Iterator

from prereg_ledger.commands.shared import plan_texts
from prereg_ledger.commands.shared.comparing import differences
from prereg_ledger.commands.shared.restated import restated_keys
from prereg_ledger.commands.shared.timeline import timeline
from prereg_ledger.core.history import History
from prereg_ledger.core.model import SealedBlock, Study
from prereg_ledger.core.moves import Moves
from prereg_ledger.core.outside import ReadCached
from prereg_ledger.core.seals import SealedFile
from prereg_ledger.drafts.draft import Draft
from prereg_ledger.ledger.entries import BlockFile
from prereg_ledger.ledger.pointers import lfs_target
from prereg_ledger.records.formats import format_of
from prereg_ledger.report.evidence import Edit, PlanText, StudyEvidence
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import RecordReport, ResultReport
from prereg_ledger.text.canonical import is_opaque


def study_evidence(
    moves: Moves,
    read_cached: ReadCached,
    study: Study,
    record: RecordReport,
    results: list[ResultReport],
    findings: list[Finding],
) -> StudyEvidence:
    history, texts = moves.history, plan_texts.PlanTexts(moves.history, read_cached)
    block_texts = [_block_text(texts, sealed) for sealed in study.blocks]
    edits: list[Edit] = []
    if isinstance(study.baseline, Draft):
        versions = study.baseline.versions
        named = record.audit.plan_commit if record.audit else None
        first = study.baseline.version_at(history.graph.number[named]) if named else None
        first = first or plan_texts.version_before(history, versions, results)
        plan = texts.text_at(first.path, first.commit)
        edits += texts.edits_since(versions, first.commit, results, block_texts)
    elif study.files:
        plan = _frozen_text(history, texts, study.files[0])
    else:
        plan = texts.text_at(study.entry.path, study.freezes[0])
    for file in study.files:
        if file.edits:
            versions = sorted(version for path in file.paths for version in history.versions(path))
            edits += texts.edits_since(versions, file.states[0][0], results, block_texts)
    if record.snapshot_of:
        edits += _since_snapshot(moves, read_cached, study)
    nodes, left_out = timeline(history.graph, record, results, findings, edits)
    others = [_frozen_text(history, texts, file) for file in study.files[1:] if not isinstance(file.seal, BlockFile)]
    return StudyEvidence(nodes, left_out, plan, others, block_texts, edits, restated_keys(study))


def _since_snapshot(moves: Moves, read_cached: ReadCached, study: Study) -> Iterator[Edit]:
    """How the files that a snapshot was taken of differ from it at the head, each with its last change."""
    history = moves.history
    for path, gone, versions, is_original in differences(moves, study, None, read_cached):
        if is_original:
            old, new, note = "", "", "The file is gone." if gone else plan_texts.UNREADABLE
            if versions:
                old, new, note = versions.old, versions.new, versions.no_word_changed or ""
            commits = [change.commit for change in history.of(path) if change.new == history.now(path)]
            commit = history.graph.ids[max(commits, default=history.graph.head)]
            yield Edit(commit, path, old, new, "unknown", note, is_snapshot=True)


def _frozen_text(history: History, texts: plan_texts.PlanTexts, file: SealedFile) -> PlanText:
    freeze, state = file.states[0]
    if format_of(state.path).convert or is_opaque(file.frozen) or lfs_target(file.frozen.encode()):
        return texts.text_at(state.path, freeze)
    note = "" if file.found else "No commit holds the text that was frozen. This is the nearest."
    return PlanText(state.path, history.graph.ids[freeze], file.frozen, note)


def _block_text(texts: plan_texts.PlanTexts, sealed: SealedBlock) -> str:
    """A block that is a file of its own may be a Word or PDF document."""
    if sealed.block.text.strip():
        return sealed.block.text
    return texts.text_at(sealed.path, sealed.commits[0]).text
