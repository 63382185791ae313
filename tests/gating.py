"""Gates on tables in memory."""

from prereg_ledger.gates.decide import decide
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.text import yamlio


def protocol(keys):
    return yamlio.parse(keys, "plan.md").model(Protocol)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def verdict_on(files, table="t.csv", **keys):
    """The verdict on the one table `t`."""
    keys = Protocol.model_validate({"data": {"t": table}, **keys})
    return decide("S", keys, {"t": {path: as_bytes(content) for path, content in files.items()}})


def value(expression, content, name="t.csv", **table):
    found = verdict_on({name: content}, {"files": name, **table} if table else name, metrics={"m": expression})
    assert "m" in found.metrics, found.cause
    return found.metrics["m"]


def cause(expression, content, name="t.csv", **table):
    """Why the expression has no value."""
    found = verdict_on({name: content}, {"files": name, **table} if table else name, metrics={"m": expression})
    assert not found.metrics.get("m"), found.metrics
    return found.unknown.get("m") or found.cause
