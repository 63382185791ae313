"""What the core is given from outside. Each part is loaded only when a record needs it."""

from prereg_ledger.core.model import Environment, Record
from prereg_ledger.core.moves import Moves
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.proofs import signatures
from prereg_ledger.text.yamlio import Parsed


def _check_gates(protocol: Protocol, source: Parsed) -> None:
    if protocol.gates or protocol.metrics:
        from prereg_ledger.gates.program import compile_protocol

        compile_protocol(protocol, source)


def _with_past(moves: Moves, record: Record) -> Record:
    if not (record.entry.adopted or any(block.kind == "outcome" for block in record.entry.blocks)):
        return record
    from prereg_ledger.audits.past import with_past

    return with_past(moves, record)


ENVIRONMENT = Environment(signatures.is_valid, _check_gates, _with_past)
