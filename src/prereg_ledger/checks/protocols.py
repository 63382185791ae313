"""Reads a study's protocol and its amendments, and says which keys are in force for what."""

from collections.abc import Iterable, Iterator

from prereg_ledger.checks.blocks import AMENDING, precede_all
from prereg_ledger.checks.model import Fault, Result, SealedBlock, Study, World, unreadable
from prereg_ledger.core.graph import Graph
from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import frontmatter
from prereg_ledger.ledger.entries import Cosign
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.text.canonical import is_opaque
from prereg_ledger.text.yamlio import Parsed


def check_protocol(protocol: Protocol, source: Parsed) -> Protocol:
    if protocol.gates or protocol.metrics:
        from prereg_ledger.gates.program import compile_protocol

        compile_protocol(protocol, source)
    return protocol


def read_protocols(study: Study, frozen: str, protocol_file: str | None) -> Iterator[Fault]:
    """Set the study's protocol, and each amendment's overrides. Keys that cannot be used change nothing."""
    try:
        if study.entry.protocol_file and protocol_file is not None:
            source: Parsed | None = frontmatter.file_source(protocol_file, study.entry.protocol_file.path)
        else:
            source = None if is_opaque(frozen) else frontmatter.protocol_source(frozen, study.entry.path)
        study.protocol = check_protocol(source.model(Protocol), source) if source else None
    except InvalidInput as error:
        yield unreadable("protocol-invalid", study.id, study.freezes[0], error, study.entry.digest)
    if study.entry.state == "held":
        study.protocol = (study.protocol or Protocol()).model_copy(update={"hold": True})
    for position, sealed in enumerate(study.blocks):
        try:
            sealed.overrides = read_overrides(study, sealed, study.blocks[:position])
        except InvalidInput as error:
            yield unreadable("protocol-invalid", study.id, sealed.commits[0], error, sealed.key)


def read_overrides(study: Study, sealed: SealedBlock, above: list[SealedBlock]) -> Protocol | None:
    block = sealed.block
    source = frontmatter.override_source(block.text, sealed.path, block.line) if block.kind in AMENDING else None
    if not source:
        return None
    overrides = frontmatter.read_override(source)
    check_protocol((amended(study, above) or Protocol()).overridden(overrides), source)
    return overrides


def amended(study: Study, blocks: Iterable[SealedBlock]) -> Protocol | None:
    protocol = study.protocol
    for sealed in blocks:
        if sealed.overrides:
            protocol = (protocol or Protocol()).overridden(sealed.overrides)
    return protocol


def statement(study: Study, sealed: SealedBlock) -> bytes:
    """What a co-signer signs."""
    return f"prereg-ledger cosign 1\n{study.id}\n{study.entry.digest}\n{sealed.key}\n".encode()


def check_cosigns(study: Study, world: World) -> Iterator[Fault]:
    cosigners = study.protocol.cosigners if study.protocol else ()
    for sealed in study.blocks if cosigners else ():
        if sealed.frozen or not (sealed.block.kind in ("amendment", "admission") or sealed.overrides):
            continue
        for cosigner in cosigners:
            name = cosigner.split()[0]
            sealed.signatures.setdefault(name, []).extend(
                commit
                for cosign, filed in study.entries(Cosign)
                if (cosign.block, cosign.signer) == (sealed.key, name)
                and world.signature_is_valid(statement(study, sealed), cosign.signature, cosigner)
                for commit in filed.commits
            )
        if absent := [name for name, commits in sealed.signatures.items() if not commits]:
            message = f"This {sealed.block.kind} lacks a valid co-sign by {', '.join(absent)}."
            fix = f"prereg cosign {study.id} --key ~/.ssh/id_ed25519"
            line = sealed.block.line
            yield Fault("cosign-missing", study.id, sealed.path, sealed.commits[0], message, sealed.key, fix, line)


def signed(study: Study) -> list[SealedBlock]:
    """The blocks that are in force for a result that is still to come."""
    return [sealed for sealed in study.blocks if all(sealed.signatures.values())]


def in_force(graph: Graph, result: Result) -> list[SealedBlock]:
    """The governing blocks whose co-signs came before the result too: a late one could be given or withheld."""
    return [
        sealed
        for sealed in result.governing
        if all(precede_all(graph, commits, result) for commits in sealed.signatures.values())
    ]


def current(study: Study) -> Protocol | None:
    return amended(study, signed(study))


def is_held(protocol: Protocol | None, blocks: list[SealedBlock]) -> bool:
    """A hold lasts until an admission. An amendment that sets `hold` again starts a new one."""
    if not (protocol and protocol.hold):
        return False
    for sealed in reversed(blocks):
        if sealed.block.kind == "admission":
            return False
        if sealed.overrides and sealed.overrides.hold:
            break
    return True


def set_governance(graph: Graph, study: Study) -> None:
    """Give each result the blocks that govern it, and the protocol that follows from them."""
    cases: dict[tuple[int, ...], tuple[tuple[SealedBlock, ...], Protocol | None]] = {}
    for result in study.results:
        result.protocol = study.protocol
        if study.blocks:
            commits = tuple(result.trail.commits)
            if commits not in cases:
                result.governing = tuple(each for each in study.blocks if precede_all(graph, each.commits, result))
                cases[commits] = result.governing, amended(study, in_force(graph, result))
            result.governing, result.protocol = cases[commits]
