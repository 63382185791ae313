"""What `freeze` and `amend` check in gates before they are sealed."""

from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.text.yamlio import Parsed


def review_gates(protocol: Protocol, source: Parsed | None) -> list[str]:
    """Notes on gates that an earlier one covers. Raises InvalidInput for one that can never be evaluated."""
    if not (protocol.gates or protocol.data):
        return []
    from prereg_ledger.gates.lint import covered_thresholds, require_reachable

    require_reachable(protocol, source)
    return covered_thresholds(protocol)
