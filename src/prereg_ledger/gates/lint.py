"""What `freeze` and `amend` check of gates before there are data. `verify` does not: a frozen record stays valid."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.decide import applies, claims_of, outcome
from prereg_ledger.gates.evaluate import Evaluator, exact_arithmetic
from prereg_ledger.gates.program import Program, compile_protocol
from prereg_ledger.gates.tables.cells import Cell, Field
from prereg_ledger.gates.tables.request import Request
from prereg_ledger.gates.tables.table import Table
from prereg_ledger.gates.thresholds import Conditions
from prereg_ledger.ledger.protocol import PATH_FIELD, DataTable, Protocol
from prereg_ledger.text.yamlio import Parsed


class _UnseenTable(Table):
    """A table of which only the promise is known: two rows if it promises several, or else one."""

    def __init__(self, request: Request) -> None:
        self.request, self.name, self.size = request, request.name, 1
        self._summaries = {}
        if promise := request.promise:
            sizes = [len(values) for name, values in promise.promised.items() if name != promise.pair]
            if math.prod(sizes) > 1 or (not promise.pair and (promise.rows or 0) > 1):
                self.size = 2

    def column(self, field: Field) -> list[Cell] | None:
        return None


def require_reachable(protocol: Protocol, source: Parsed | None = None) -> None:
    """Raise InvalidInput for a gate that can never be reached or evaluated. `source` gives errors their line."""
    origin = source or Parsed(None, {}, "the protocol")

    @contextmanager
    def at(*location: str | int) -> Iterator[None]:
        try:
            yield
        except InvalidInput as error:
            raise origin.error(location, error.message, error.fix) from None

    program = compile_protocol(protocol, source)
    for name, table in protocol.data.items():
        with at("data", name):
            _check_table(name, table)
    evaluator = Evaluator({name: _UnseenTable(request) for name, request in program.requests.items()})
    decided_by: dict[str, str] = {}
    with exact_arithmetic():
        for name, expression in program.metrics.items():
            with at("metrics", name):
                evaluator.metrics[name] = evaluator.run(expression)
        for number, gate in enumerate(protocol.gates):
            claims = [claim for claim in claims_of(protocol) if applies(gate, claim)]
            with at("gates", number):
                if all(claim in decided_by for claim in claims):
                    problem = f"the gate `{gate.id}` can never be reached: `{decided_by[claims[0]]}` is always true"
                    raise InvalidInput(problem, "Gates are tried in order. Put a gate without `when` last.")
                if _is_always_true(protocol, program, number, evaluator):
                    decided_by = dict.fromkeys(claims, gate.id) | decided_by


def covered_thresholds(protocol: Protocol) -> list[str]:
    """A note for each gate that gives no verdict, because an earlier gate is true whenever it is."""
    program = compile_protocol(protocol)
    conditions, notes = Conditions(program.metrics), []
    gates = [(gate, condition) for gate, condition in zip(protocol.gates, program.conditions, strict=True) if condition]
    for number, (gate, condition) in enumerate(gates):
        claims = [claim for claim in claims_of(protocol) if applies(gate, claim)]
        for earlier, looser in gates[:number]:
            shared = [claim for claim in claims if applies(earlier, claim)]
            if shared and conditions.implies(condition, looser):
                which = f" for {', '.join(shared)}" if shared != claims else ""
                notes.append(
                    f"The gate `{earlier.id}` ({earlier.when}) covers the later gate `{gate.id}` ({gate.when}), which "
                    f"can never decide{which}. Gates are tried in order, so the stricter one belongs first."
                )
                break
    return notes


def _check_table(name: str, table: str | DataTable) -> None:
    if isinstance(table, str):
        if field := PATH_FIELD.search(table):
            fix = f'Write it as {name}: {{files: "{table}"}}. For a brace in a file\'s name, write [{{].'
            raise InvalidInput(f"`{field[0]}` becomes a column only under `files`", fix)
    elif table.promised and table.rows not in (None, total := math.prod(map(len, table.promised.values()))):
        raise InvalidInput(f"`key` promises {total:,} rows, and `rows` promises {table.rows:,}", "Remove `rows`.")


def _is_always_true(protocol: Protocol, program: Program, number: int, evaluator: Evaluator) -> bool:
    """Raises InvalidInput for a condition that no data can make true."""
    gate, condition = protocol.gates[number], program.conditions[number]
    if not condition:
        return True
    value = evaluator.run(condition)
    if value.kind == "number":
        raise InvalidInput(f"the gate `{gate.id}` gives a number, not true or false", "Compare it with a threshold.")
    result = outcome(gate, value)
    if result is None and value.by_size:
        raise InvalidInput(f"the gate `{gate.id}` can never be evaluated", "It divides by zero, or the like.")
    if result is False or Conditions(program.metrics).is_impossible(condition):
        raise InvalidInput(f"the gate `{gate.id}` can never be true", "Correct its condition, or remove it.")
    return bool(result)
