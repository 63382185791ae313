"""Tries a protocol's gates on its tables."""

from decimal import Context, Decimal

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.cells import Cell
from prereg_ledger.gates.evaluate import Column, Evaluator, Value, truth
from prereg_ledger.gates.expressions import Expression
from prereg_ledger.gates.program import Program, compile_protocol
from prereg_ledger.gates.tables import Table
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.report.verdicts import GateReport, Observed, Verdict

_SHOWN_ROWS = 20
_SHOWN_DIGITS = Context(prec=28, traps=[])


def undecided(record: str, protocol: Protocol, cause: str | None) -> Verdict:
    """No verdict for any claim, and no outcome for any gate."""
    claims = protocol.claims or [claim for gate in protocol.gates for claim in gate.claims] or ["primary"]
    gates = [GateReport(gate.id, gate.verdict, gate.when, list(gate.claims), None, {}) for gate in protocol.gates]
    return Verdict(record, dict.fromkeys(claims), gates=gates, cause=cause)


def decide(record: str, protocol: Protocol, files: dict[str, dict[str, bytes]]) -> Verdict:
    """`files` holds each table's files. Raises InvalidInput for data that cannot be read for certain."""
    program = compile_protocol(protocol)
    evaluator = Evaluator({name: Table(files[name], fields) for name, fields in program.fields.items()})
    verdict = undecided(record, protocol, None)
    for name, expression in program.metrics.items():
        evaluator.metrics[name] = evaluator.run(expression)
    verdict.metrics = {name: _shown(evaluator.metrics[name]) for name in protocol.metrics}
    for gate, condition in zip(verdict.gates, program.conditions, strict=True):
        gate.outcome = _outcome(evaluator.run(condition), gate.id) if condition else False
        gate.observed = {text: _shown(value) for text, value in evaluator.observed.items() if condition}
    causes = []
    for claim in verdict.verdicts:
        for gate, condition in zip(verdict.gates, program.conditions, strict=True):
            if (condition and gate.outcome is False) or (gate.claims and claim not in gate.claims):
                continue
            if condition and gate.outcome is None:
                causes.append(f"the gate `{gate.id}` is unknown: {_gap(evaluator, program, condition)}")
            else:
                # A gate without a condition is true once it is reached.
                verdict.verdicts[claim], gate.outcome = gate.verdict, True
            break
        else:
            causes.append(f"no gate is true for {claim}")
    verdict.cause = "; ".join(dict.fromkeys(causes)) or None
    return verdict


def _outcome(value: Value, gate: str) -> bool | None:
    if isinstance(value, Column):
        if len(value.values) > 1:
            raise InvalidInput(f"the gate `{gate}` gives one answer per row", "Wrap it in all() or any().")
        value = value.values[0] if value.values else None
    try:
        return None if value is None else truth(value)
    except TypeError as error:
        raise InvalidInput(f"the gate `{gate}`: {error}", "Compare it with a threshold.") from None


def _gap(evaluator: Evaluator, program: Program, condition: Expression) -> str:
    used, names = [condition], set(condition.metrics)
    for name, metric in reversed(program.metrics.items()):
        if name in names:
            used.append(metric)
            names |= metric.metrics
    return next(filter(None, map(evaluator.first_gap, used)), "it divides by zero, or overflows")


def _shown(value: Value) -> Observed:
    if not isinstance(value, Column):
        return _shown_cell(value)
    rows = [_shown_cell(cell) for cell in value.values[:_SHOWN_ROWS]]
    return rows[0] if len(rows) == 1 else rows + ["…"] * (len(value.values) > _SHOWN_ROWS)


def _shown_cell(cell: Cell) -> str | bool | None:
    return str(_SHOWN_DIGITS.plus(cell)) if isinstance(cell, Decimal) else cell
