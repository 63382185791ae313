"""What a record's own history adds to its entry: an adopted record's baseline, and the age of its blocks."""

from dataclasses import replace

from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.results import first_reports
from prereg_ledger.core.model import Record, SealedBlock
from prereg_ledger.core.moves import Moves
from prereg_ledger.drafts.baseline import DraftBaseline
from prereg_ledger.drafts.draft import Draft, as_block
from prereg_ledger.ledger.entries import BlockFile


def baseline_of(index: DocumentIndex, plan: str, until: int, registered: int | None) -> DraftBaseline:
    return DraftBaseline(index.moves, plan, until, lambda file: first_reports(index, file.path, plan), registered)


def with_past(moves: Moves, record: Record) -> Record:
    """An outcome dates from its first commit. In an adopted record, so does every block that came with the entry."""
    history, entry, freeze = moves.history, record.entry, record.freezes[0]
    registered = history.graph.number.get(entry.registered_at or "")
    draft = (
        baseline_of(DocumentIndex(moves), entry.path, freeze, registered) if history.blob(entry.path, freeze) else None
    )
    adopted_files = {
        seal.digest: seal.path
        for seal, committed in record.entries_of(BlockFile)
        if entry.adopted and committed.commits == record.freezes and history.blob(seal.path, freeze)
    }

    def dated(sealed: SealedBlock) -> SealedBlock:
        block = sealed.block
        if draft and sealed.frozen and (entry.adopted or block.kind == "outcome"):
            if (timed := draft.timed(block)).commits:
                return replace(sealed, commits=timed.commits, frozen=timed.frozen or not entry.adopted)
        elif sealed.commits == record.freezes and (path := adopted_files.get(block.key)):
            return replace(sealed, commits=as_block(Draft(moves, path, freeze), block).commits)
        return sealed

    return replace(record, blocks=tuple(map(dated, record.blocks)), baseline=draft if entry.adopted else None)
