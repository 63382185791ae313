"""Tries a protocol's gates on its tables."""

from decimal import Context, Decimal

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.evaluate import Evaluator, exact_arithmetic
from prereg_ledger.gates.program import compile_protocol
from prereg_ledger.gates.tables.cells import Cell
from prereg_ledger.gates.tables.table import Cache, Table
from prereg_ledger.gates.values import Value, why_unknown
from prereg_ledger.ledger.protocol import Gate, Protocol
from prereg_ledger.report.verdicts import GateReport, Observed, Verdict

_SHOWN_ROWS = 20
_SHOWN_DIGITS = Context(prec=28, traps=[])


def claims_of(protocol: Protocol) -> list[str]:
    named = protocol.claims or [claim for gate in protocol.gates for claim in gate.claims]
    return list(dict.fromkeys(named)) or ["primary"]


def applies(gate: Gate, claim: str) -> bool:
    return not gate.claims or claim in gate.claims


def undecided(record: str, protocol: Protocol, cause: str | None) -> Verdict:
    """No verdict for any claim, and no outcome for any gate."""
    gates = [GateReport(gate.id, gate.verdict, gate.when, list(gate.claims), None, {}) for gate in protocol.gates]
    return Verdict(record, dict.fromkeys(claims_of(protocol)), gates=gates, cause=cause)


def decide(record: str, protocol: Protocol, files: dict[str, dict[str, bytes]], cache: Cache | None = None) -> Verdict:
    """The verdict on each table's files, by path. Data that cannot be read for certain give none, and a cause.

    Pass one `cache`, at first an empty dict, for several states of the data, and each content is parsed once.
    """
    try:
        with exact_arithmetic():
            return _decide(record, protocol, files, {} if cache is None else cache)
    except InvalidInput as error:
        return undecided(record, protocol, f"{error}. {error.fix}".strip(" ."))


def outcome(gate: Gate, value: Value) -> bool | None:
    """Whether a gate's condition holds. Raises InvalidInput if it is not one truth value."""
    if len(value.cells) > 1:
        raise InvalidInput(f"the gate `{gate.id}` gives one answer per row", "Wrap it in all() or any().")
    return next(iter(value.flags()), None)


def _decide(record: str, protocol: Protocol, files: dict[str, dict[str, bytes]], cache: Cache) -> Verdict:
    program = compile_protocol(protocol)
    tables = {name: Table(request, files.get(name, {}), cache) for name, request in program.requests.items()}
    evaluator, verdict = Evaluator(tables), undecided(record, protocol, None)

    def show(named: dict[str, Value]) -> dict[str, Observed]:
        for name, value in named.items():
            if (value.has_unknown or not value.cells) and name not in verdict.unknown:
                verdict.unknown[name] = why_unknown(value)
        return {name: _shown(value) for name, value in named.items()}

    for name, expression in program.metrics.items():
        evaluator.metrics[name] = evaluator.run(expression)
    verdict.metrics = show({name: evaluator.metrics[name] for name in protocol.metrics})
    conditions: list[Value | None] = []
    for gate, report, condition in zip(protocol.gates, verdict.gates, program.conditions, strict=True):
        conditions.append(value := evaluator.run(condition) if condition else None)
        report.outcome = outcome(gate, value) if value else False
        report.observed = show(evaluator.observed) if value else {}
    causes = [_decide_claim(claim, protocol, conditions, verdict) for claim in verdict.verdicts]
    verdict.cause = "; ".join(dict.fromkeys(filter(None, causes))) or None
    verdict.thresholds = [str(_SHOWN_DIGITS.plus(number)) for number in evaluator.thresholds]
    return verdict


def _decide_claim(claim: str, protocol: Protocol, conditions: list[Value | None], verdict: Verdict) -> str | None:
    """Enter the verdict of a claim's first true gate, or return why there is none."""
    passed_by_size = True
    for gate, report, value in zip(protocol.gates, verdict.gates, conditions, strict=True):
        if not applies(gate, claim):
            continue
        if value and report.outcome is None:
            return f"the gate `{gate.id}` is unknown: {why_unknown(value)}"
        if value and not report.outcome:
            passed_by_size &= value.by_size
            continue
        # A gate without a condition is true once it is reached.
        verdict.verdicts[claim], report.outcome = gate.verdict, True
        if value.by_size if value else passed_by_size:
            verdict.by_size.append(claim)
        return None
    return f"no gate is true for {claim}"


def _shown(value: Value) -> Observed:
    rows = [_shown_cell(cell) for cell in value.cells[:_SHOWN_ROWS]]
    return rows[0] if len(rows) == 1 else rows + ["…"] * (len(value.cells) > _SHOWN_ROWS)


def _shown_cell(cell: Cell) -> str | bool | None:
    if not isinstance(cell, Decimal):
        return cell
    # A zero that is left of a long division has a long exponent, as in 0E-99.
    return "0" if not cell and cell.adjusted() < -6 else str(_SHOWN_DIGITS.plus(cell))
