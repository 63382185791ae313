"""What `freeze` and `amend` check of gates before there are data. `verify` does not: a frozen record stays valid."""

import ast
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

from prereg_ledger.errors import InvalidInput, did_you_mean
from prereg_ledger.gates.decide import applies, claims_of, outcome
from prereg_ledger.gates.evaluate import Evaluator, exact_arithmetic
from prereg_ledger.gates.expressions import Expression
from prereg_ledger.gates.program import Program, compile_protocol
from prereg_ledger.gates.tables.cells import Cell, Field, column_name, literal, loose_name
from prereg_ledger.gates.tables.request import Request
from prereg_ledger.gates.tables.table import Table
from prereg_ledger.gates.thresholds import Conditions
from prereg_ledger.ledger.protocol import PATH_FIELD, DataTable, Protocol
from prereg_ledger.text.yamlio import Parsed

_RANGE = r"\d*\s*(?:\.{2,}|…)\s*\d*|range\(.*"
_DASHED_RANGE = r"\d+\s*(?:[-–:]|to)\s*\d+"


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
                _check_expression(expression, program)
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
    else:
        for column, values in table.promised.items():
            # Among other values, `18-25` is a label.
            pattern = _RANGE if len(values) > 1 else f"{_RANGE}|{_DASHED_RANGE}"
            if short := next((value for value in values if re.fullmatch(pattern, value)), None):
                problem = f"`key` promises rows whose `{column}` is the text `{short}`"
                raise InvalidInput(problem, "Write out every value, as in [1, 2, 3, 4, 5].")


def _check_expression(expression: Expression, program: Program) -> None:
    """Refuses slips that would give a wrong number in silence."""
    for node in ast.walk(expression.tree):
        match node:
            case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq()], comparators=[right]):
                _check_promised(left, right, expression, program)
                _check_promised(right, left, expression, program)
            case ast.Call(func=ast.Name(id="holm"), args=family):
                seen = set()
                for member in family:
                    if ast.dump(member) in seen and member not in expression.numbers:
                        problem = f"`holm` is given `{expression.source(member)}` twice, so that test counts as two"
                        raise InvalidInput(problem, "Give the p-value to adjust, and then only the others.")
                    seen.add(ast.dump(member))


def _check_promised(column: ast.expr, constant: ast.expr, expression: Expression, program: Program) -> None:
    """A key column holds only its promised values, so a comparison with any other has a typing mistake."""
    if column not in expression.columns or not isinstance(constant, ast.Constant):
        return
    table, field = expression.columns[column]
    request, text = program.requests[table], str(expression.numbers.get(constant, constant.value))
    for name, values in (request.promise.promised if request.promise else {}).items():
        if loose_name(name) == column_name(request.split(field)[1]) and literal(text) not in map(literal, values):
            problem = f"`{expression.source(column)}` is compared with `{text}`, which `key` does not promise"
            raise InvalidInput(problem, did_you_mean(text, list(values)))


def _is_always_true(protocol: Protocol, program: Program, number: int, evaluator: Evaluator) -> bool:
    """Raises InvalidInput for a condition that no data can make true."""
    gate, condition = protocol.gates[number], program.conditions[number]
    if not condition:
        return True
    _check_expression(condition, program)
    value = evaluator.run(condition)
    if value.kind == "number":
        raise InvalidInput(f"the gate `{gate.id}` gives a number, not true or false", "Compare it with a threshold.")
    result = outcome(gate, value)
    if result is None and value.by_size:
        raise InvalidInput(f"the gate `{gate.id}` can never be evaluated", "It divides by zero, or the like.")
    if result is False or Conditions(program.metrics).is_impossible(condition):
        raise InvalidInput(f"the gate `{gate.id}` can never be true", "Correct its condition, or remove it.")
    return bool(result)
