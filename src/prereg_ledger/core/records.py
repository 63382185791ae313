"""Reads each record from its entries: its sealed files, its blocks, its protocol and its state."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from prereg_ledger.core import protocols
from prereg_ledger.core.entries import CommittedEntry, Ledger
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.model import Environment, Record, SealedBlock
from prereg_ledger.core.moves import Moves
from prereg_ledger.core.seals import SealedFile, follow_seal
from prereg_ledger.errors import Unproven
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.blocks import Block, make_block
from prereg_ledger.ledger.entries import BlockFile, Freeze
from prereg_ledger.text.canonical import digest, is_opaque

ABSENT = "an object that it needs is not in this clone"


def read_records(moves: Moves, ledger: Ledger, environment: Environment) -> list[Record]:
    """In the order of their freezes."""
    history, unread = moves.history, list(_unread_records(moves, ledger))
    frozen_at = defaultdict(list)
    for record in unread:
        frozen_at[record.entry.path].append(record.freezes)

    def is_free(path: str, commit: int) -> bool:
        """A record's path is open to other files only once it is added anew, after that record's freeze."""
        return all(history.graph.follows(commit, freezes) for freezes in frozen_at.get(path, ()))

    records = []
    for record in unread:
        try:
            with_past = environment.with_past(moves, _with_files(moves, record, is_free))
            records.append(protocols.with_protocol(_with_blocks_in_order(with_past), environment))
        except MissingObject:
            records.append(replace(record, missing=ABSENT))
        except Unproven as error:
            records.append(replace(record, missing=f"{error.message}. {error.fix}".rstrip(". ")))
    superseded = {name for record in records for name in protocols.superseded_by(record)}
    return [_with_state(record, record.id.casefold() in superseded) for record in records]


def _unread_records(moves: Moves, ledger: Ledger) -> Iterator[Record]:
    folders: dict[str | None, list[CommittedEntry]] = defaultdict(list)
    rivals: dict[str, list[Freeze]] = defaultdict(list)
    entries = sorted(ledger.entries, key=lambda each: each.commits[0])
    for each in entries:
        folders[layout.owner(each.path)].append(each)
    for damage in ledger.damage:
        if damage.kind == "rival" and isinstance(damage.value, Freeze):
            rivals[damage.value.id].append(damage.value)
    for each in entries:
        if isinstance(entry := each.entry, Freeze):
            missing = moves.history.gap or (ABSENT if entry.id in ledger.incomplete else None)
            own = tuple(folders[entry.id])
            yield Record(entry.id, entry, each.commits, entry.path, own, tuple(rivals[entry.id]), missing=missing)


def _with_files(moves: Moves, record: Record, is_free: Callable[[str, int], bool]) -> Record:
    entry = record.entry
    plan = follow_seal(moves, entry, entry.format, record.freezes, is_free)
    files, blocks = [plan], [*_frozen_blocks(record, plan), *_appended_blocks(plan)]
    for seal, committed in record.entries_of(BlockFile):
        files.append(file := follow_seal(moves, seal, seal.format, committed.commits, is_free))
        blocks += [SealedBlock(_whole_file(seal, file), file.head.path, committed.commits), *_appended_blocks(file)]
    for other in filter(None, [*entry.files, entry.protocol_file]):
        files.append(file := follow_seal(moves, other, entry.format, record.freezes, is_free))
        blocks += _appended_blocks(file) if other in entry.files else []
    deleted = plan.head.actual is None
    return replace(record, path=plan.head.path, deleted=deleted, files=tuple(files), blocks=tuple(blocks))


def _with_blocks_in_order(record: Record) -> Record:
    """Within one file, the text gives the order. Among several, their commits do."""
    if all(sealed.path == record.path for sealed in record.blocks):
        return record
    return replace(record, blocks=tuple(sorted(record.blocks, key=lambda each: -1 if each.frozen else each.commits[0])))


def _frozen_blocks(record: Record, plan: SealedFile) -> Iterator[SealedBlock]:
    for listed in record.entry.blocks:
        text = "\n".join(plan.frozen.split("\n")[listed.line - 1 : listed.line - 1 + listed.lines]) + "\n"
        block = Block(listed.kind, text, listed.line, listed.date, key=f"{digest(text)}@{listed.line}")
        yield SealedBlock(block, plan.head.path, record.freezes, frozen=True)


def _appended_blocks(file: SealedFile) -> Iterator[SealedBlock]:
    line = file.frozen.count("\n") + 1
    for block in file.head.blocks:
        yield SealedBlock(replace(block, line=line + block.gap), file.head.path, file.sealed_in[block.key])
        line += block.gap + block.text.count("\n")


def _whole_file(seal: BlockFile, file: SealedFile) -> Block:
    lines = [] if is_opaque(file.frozen) else file.frozen.split("\n")
    read = make_block(lines, 0, len(lines), None)
    withdraws = read.withdraws or seal.kind == "withdrawal"
    return Block(seal.kind, read.text, 1, seal.date, withdraws=withdraws, key=seal.digest)


def _with_state(record: Record, superseded: bool) -> Record:
    if record.entry.state == "withdrawn" or any(sealed.block.withdraws for sealed in record.blocks):
        return replace(record, state="withdrawn")
    if superseded or record.entry.state == "superseded":
        return replace(record, state="superseded")
    if protocols.is_held(protocols.current(record), protocols.signed(record)):
        return replace(record, state="held")
    return record
