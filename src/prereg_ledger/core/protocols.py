"""Reads a record's protocol and its amendments, and says which keys are in force."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from prereg_ledger.core.model import Environment, InvalidKeys, Record, SealedBlock
from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import frontmatter
from prereg_ledger.ledger.entries import Cosign
from prereg_ledger.ledger.labels import AMENDING
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.text.canonical import is_opaque


def with_protocol(record: Record, environment: Environment) -> Record:
    """The record with its frozen keys, and each block with its overrides and co-signs."""
    protocol, invalid, blocks = None, [], []
    try:
        protocol = _frozen_keys(record, environment)
    except InvalidInput as error:
        invalid.append(InvalidKeys(error, record.freezes[0], record.entry.digest))
    if record.entry.state == "held":
        protocol = (protocol or Protocol()).model_copy(update={"hold": True})
    so_far = protocol
    for sealed in record.blocks:
        try:
            if overrides := read_overrides(so_far, sealed, environment):
                sealed = replace(sealed, overrides=overrides)
                so_far = amended(so_far, [sealed])
        except InvalidInput as error:
            invalid.append(InvalidKeys(error, sealed.commits[0], sealed.block.key))
        binding = sealed.overrides or sealed.block.kind in ("amendment", "admission")
        if protocol and protocol.cosigners and binding and not sealed.frozen:
            sealed = replace(sealed, signatures=_signatures(record, sealed, protocol.cosigners, environment))
        blocks.append(sealed)
    return replace(record, protocol=protocol, invalid_keys=tuple(invalid), blocks=tuple(blocks))


def _frozen_keys(record: Record, environment: Environment) -> Protocol | None:
    plan, keys_file = record.files[0].frozen, record.entry.protocol_file
    if keys_file:
        source = frontmatter.file_source(record.files[-1].frozen, keys_file.path)
    elif not is_opaque(plan) and (found := frontmatter.protocol_source(plan, record.entry.path)):
        source = found
    else:
        return None
    protocol = source.model(Protocol)
    environment.check_gates(protocol, source)
    return protocol


def read_overrides(protocol: Protocol | None, sealed: SealedBlock, environment: Environment) -> Protocol | None:
    """The keys that a block restates. Raises InvalidInput if they do not fit the protocol so far."""
    block = sealed.block
    if block.kind not in AMENDING or not (source := frontmatter.override_source(block.text, sealed.path, block.line)):
        return None
    overrides = frontmatter.read_override(source)
    environment.check_gates((protocol or Protocol()).overridden(overrides), source)
    return overrides


def statement(record: Record, sealed: SealedBlock) -> bytes:
    """What a co-signer signs."""
    return f"prereg-ledger cosign 1\n{record.id}\n{record.entry.digest}\n{sealed.block.key}\n".encode()


def _signatures(
    record: Record, sealed: SealedBlock, cosigners: Sequence[str], environment: Environment
) -> dict[str, list[int]]:
    signatures: dict[str, list[int]] = {}
    for cosigner in cosigners:
        commits = signatures.setdefault(name := cosigner.split()[0], [])
        for cosign, committed in record.entries_of(Cosign):
            is_theirs = (cosign.block, cosign.signer) == (sealed.block.key, name)
            if is_theirs and environment.signature_is_valid(statement(record, sealed), cosign.signature, cosigner):
                commits += committed.commits
    return signatures


def amended(protocol: Protocol | None, blocks: Iterable[SealedBlock]) -> Protocol | None:
    for sealed in blocks:
        if sealed.overrides:
            protocol = (protocol or Protocol()).overridden(sealed.overrides)
    return protocol


def signed(record: Record) -> list[SealedBlock]:
    """The blocks that are in force for a result that is still to come."""
    return [sealed for sealed in record.blocks if all(sealed.signatures.values())]


def current(record: Record) -> Protocol | None:
    """The protocol for a result that is still to come."""
    return amended(record.protocol, signed(record))


def superseded_by(record: Record) -> set[str]:
    """The IDs, case-folded, that this record supersedes."""
    protocol = current(record)
    return {name.casefold() for name in protocol.supersedes} - {record.id.casefold()} if protocol else set()


def is_held(protocol: Protocol | None, blocks: Sequence[SealedBlock]) -> bool:
    """A hold lasts until an admission. An amendment that sets `hold` again starts a new one."""
    held = bool(protocol and protocol.hold)
    for sealed in reversed(blocks):
        if sealed.block.kind == "admission":
            return False
        if sealed.overrides and sealed.overrides.hold:
            break
    return held
