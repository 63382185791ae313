"""Checks that a protocol's metrics, gates and verdicts fit together, and parses them once."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from keyword import iskeyword

from prereg_ledger.errors import InvalidInput, did_you_mean
from prereg_ledger.gates.expressions import Expression, parse
from prereg_ledger.gates.tables.cells import Field, column_name, literal, loose_name
from prereg_ledger.gates.tables.request import Request, paired_value
from prereg_ledger.ledger.protocol import DataTable, Protocol
from prereg_ledger.text.yamlio import Parsed

MAX_EXPRESSIONS = 500
# A protocol is compiled when it is read, and again for each state of its data.
_parse = lru_cache(maxsize=2048)(parse)


@dataclass
class Program:
    metrics: dict[str, Expression]
    """Each after those that it uses."""
    conditions: list[Expression | None]
    requests: dict[str, Request]
    """For each table that an expression reads, or that promises rows."""


def compile_protocol(protocol: Protocol, source: Parsed | None = None) -> Program:
    """`source` gives errors their line."""
    origin = source or Parsed(None, {}, "the protocol")
    requests = {name: Request(name, table) for name, table in protocol.data.items() if isinstance(table, DataTable)}

    def expression(text: str, *location: str | int) -> Expression:
        try:
            parsed = _parse(text, tuple(protocol.data), tuple(protocol.metrics))
            _add_columns(parsed, requests)
            return parsed
        except InvalidInput as error:
            raise origin.error(location, f"`{text[:60]}`: {error}", error.fix) from None
        except ValueError as error:
            raise origin.error(location, f"`{text[:60]}`: {error}", "Correct the expression.") from None

    if len(protocol.metrics) + len(protocol.gates) > MAX_EXPRESSIONS:
        raise origin.error((), f"more than {MAX_EXPRESSIONS} metrics and gates", "Compute the rest in a pinned script.")
    _check_words(protocol, origin)
    metrics = {name: expression(text, "metrics", name) for name, text in protocol.metrics.items()}
    try:
        order = list(TopologicalSorter({name: sorted(each.metrics) for name, each in metrics.items()}).static_order())
    except CycleError as cycle:
        raise origin.error(("metrics",), f"metrics in a circle: {' > '.join(cycle.args[1])}", "Break it.") from None
    conditions = [
        None if gate.when is None else expression(gate.when, "gates", number, "when")
        for number, gate in enumerate(protocol.gates)
    ]
    used = {table for each in [*metrics.values(), *conditions] if each for table, _ in each.columns.values()}
    needed = {
        name: request
        for name, request in requests.items()
        if name in used or (request.promise and (request.promise.key or request.promise.rows is not None))
    }
    return Program({name: metrics[name] for name in order}, conditions, needed)


def _add_columns(expression: Expression, requests: dict[str, Request]) -> None:
    """Ask each table for the columns that an expression reads."""
    labels: dict[ast.expr, list[str]] = {}
    for node, words in _label_uses(expression):
        labels.setdefault(node, []).extend(words)
    for node, (name, field) in expression.columns.items():
        request = requests.setdefault(name, Request(name, None))
        value, column = request.split(field)
        if request.promise and request.promise.pair and field:
            _check_paired(name, request.promise, value, column)
        if column:
            request.add(column, labels.get(node))


def _label_uses(expression: Expression) -> Iterator[tuple[ast.expr, list[str]]]:
    """The nodes that are compared with text, with that text, and those whose different values are counted."""
    if not any(mark in expression.text for mark in ("'", '"', "distinct")):
        return
    for node in ast.walk(expression.tree):
        match node:
            case ast.Compare(left=left, comparators=rest):
                sides = [left, *rest]
                words = [
                    each.value.strip()
                    for each in sides
                    if isinstance(each, ast.Constant) and isinstance(each.value, str)
                ]
                if words:
                    yield from ((_unfiltered(side), words) for side in sides)
            case ast.Call(func=ast.Name(id="distinct"), args=[operand]):
                yield _unfiltered(operand), []


def _unfiltered(node: ast.expr) -> ast.expr:
    match node:
        case ast.Call(func=ast.Name(id="where"), args=[inner, _]):
            return _unfiltered(inner)
    return node


def _check_paired(name: str, table: DataTable, value: str | None, column: Field) -> None:
    promised = table.promised.get(table.pair or "", ())
    if not column or (value is None and column_name(column) == loose_name(table.pair or "")):
        words = [promised[0] if promised else "VALUE", value if value and value not in promised else "FIELD"]
        example = name + "".join(f".{w}" if w.isidentifier() and not iskeyword(w) else f'["{w}"]' for w in words)
        problem = f"the table `{name}` is paired by `{table.pair}`, so each column starts with one of its values"
        raise InvalidInput(problem, f"Write it like {example}.")
    if value and promised:
        paired_value(value, list(map(literal, promised)), name)


def _check_words(protocol: Protocol, origin: Parsed) -> None:
    def require(word: str, known: tuple[str, ...], key: str, *location: str | int) -> None:
        if known and word not in known:
            raise origin.error(location, f"`{word}` is not among the `{key}`", did_you_mean(word, list(known)))

    for number, gate in enumerate(protocol.gates):
        require(gate.verdict, protocol.verdicts, "verdicts", "gates", number, "verdict")
        for claim in gate.claims:
            require(claim, protocol.claims, "claims", "gates", number, "claims")
        if any(earlier.id == gate.id for earlier in protocol.gates[:number]):
            raise origin.error(("gates", number), f"two gates are called `{gate.id}`", "Rename one.")
    for number, phrase in enumerate(protocol.forbidden_phrases):
        for verdict in phrase.unless:
            require(verdict, protocol.vocabulary, "verdicts", "forbidden_phrases", number, "unless")
