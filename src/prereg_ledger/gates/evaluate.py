"""Evaluates checked expressions in exact decimals and three-valued logic."""

import ast
import decimal
import operator
from contextlib import AbstractContextManager
from decimal import Decimal

from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates import values
from prereg_ledger.gates.expressions import CONSTANTS, Expression
from prereg_ledger.gates.functions import FUNCTIONS, Option
from prereg_ledger.gates.tables.cells import Cell, Field, column_name, literal
from prereg_ledger.gates.tables.table import Table
from prereg_ledger.gates.values import Kind, Unknown, Value, by_known_row, by_row, comparable, either

MAX_STEPS = 50_000_000
MAX_STEPS_PER_CELL = 400
"""The limit on work grows with the data, so that it stops a runaway protocol and not a large table."""
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_ORDER = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


def exact_arithmetic() -> AbstractContextManager[decimal.Context]:
    """The context that tables are read and expressions are evaluated in, whatever the calling program has set."""
    traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
    return decimal.localcontext(
        decimal.Context(values.DIGITS, decimal.ROUND_HALF_EVEN, -999999, 999999, flags=[], traps=traps)
    )


class Evaluator:
    """One pass over a protocol's metrics and gates, inside `exact_arithmetic`."""

    def __init__(self, tables: dict[str, Table]) -> None:
        self.metrics: dict[str, Value] = {}
        self.observed: dict[str, Value] = {}
        """The operands of the comparisons in the last expression, other than constants."""
        self.thresholds: dict[Decimal, None] = {}
        """The numbers that stand in comparisons."""
        self._tables = tables
        self._columns: dict[tuple[str, Field], list[Cell] | None] = {}
        cells = sum(table.size * max(len(table.request.fields), 1) for table in tables.values())
        self._steps_left = MAX_STEPS + MAX_STEPS_PER_CELL * cells

    def run(self, expression: Expression) -> Value:
        self.observed = {}
        return self._value(expression.tree, expression)

    def _value(self, node: ast.expr, expression: Expression) -> Value:
        def of(child: ast.expr) -> Value:
            return self._value(child, expression)

        text = expression.source(node)
        if node in expression.numbers:
            return Value([expression.numbers[node]], kind="number", text=text, by_size=True)
        if node in expression.columns:
            return self._column(*expression.columns[node], text)
        match node:
            case ast.Constant(value=str(words)):
                return Value([literal(words)], text=text, by_size=True)
            case ast.Name(id=name) if name in self.metrics:
                return self.metrics[name]
            case ast.Name(id=name):
                return Value([CONSTANTS[name]], text=text, by_size=True)
            case ast.Constant(value=bool(flag)):
                return Value([flag], text=text, by_size=True)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                x = of(operand)
                return self._derived(by_known_row(operator.not_, [x], [x.flags()]), [x], "condition", text)
            case ast.UnaryOp(op=op, operand=operand):
                x, sign = of(operand), operator.neg if isinstance(op, ast.USub) else operator.pos
                return self._derived(by_known_row(sign, [x], [x.numbers()]), [x], "number", text)
            case ast.BinOp(left=left, op=op, right=right):
                sides = [of(left), of(right)]
                return self._derived(_arithmetic(op, sides), sides, "number", text)
            case ast.BoolOp(op=op, values=children):
                return self._logic(list(map(of, children)), isinstance(op, ast.Or), text)
            case ast.Compare(left=left, ops=ops, comparators=rest):
                sides = [of(child) for child in (left, *rest)]
                for child, side in zip((left, *rest), sides, strict=True):
                    if not isinstance(getattr(child, "operand", child), ast.Constant):
                        self.observed[expression.source(child)] = side
                    elif isinstance(side.cells[0], Decimal):
                        self.thresholds[side.cells[0]] = None
                links = [
                    self._derived(_compare(op, *sides[at : at + 2]), sides[at : at + 2], "condition", text)
                    for at, op in enumerate(ops)
                ]
                return links[0] if len(links) == 1 else self._logic(links, False, text)
            case ast.Call(func=ast.Name(id=name)):
                operands, options = expression.calls[node]
                return self._call(name, list(map(of, operands)), {key: of(each) for key, each in options.items()}, text)
        raise AssertionError(node)

    def _column(self, name: str, field: Field, text: str) -> Value:
        table = self._tables[name]
        if (name, field) not in self._columns:
            self._columns[name, field] = table.column(field)
        cells = self._columns[name, field]
        if cells is None:
            size = max(table.size, 1)
            return Value([None] * size, table, range(size), field, text=text, uncountable=True)
        return Value(cells, table, range(table.size), field, text=text, by_size=table.request.is_key(field))

    def _logic(self, operands: list[Value], decisive: bool, text: str) -> Value:
        flags = [each.flags() for each in operands]
        result = by_row(lambda *row: either(row, decisive), operands, flags)
        result.by_size = any(each.by_size and cells == [decisive] for each, cells in zip(operands, flags, strict=True))
        return self._derived(result, operands, "condition", text)

    def _call(self, name: str, operands: list[Value], given: dict[str, Value], text: str) -> Value:
        function = FUNCTIONS[name]
        self._spend(function.cost_per_call + function.cost_per_row * sum(len(each.cells) for each in operands))
        options = {key: _option(key, option, given.get(key)) for key, option in function.options.items()}
        try:
            result = Value([None]) if None in options.values() else function.compute(*operands, **options)
        except Unknown as unknown:
            result = Value([None], reason=str(unknown))
        except ArithmeticError:
            result = Value([None], reason="is given an infinite value, or overflows")
        for each in operands:
            if each.table and not result.table:
                each.table.refuse_summaries(each.rows)
        return self._derived(result, [*operands, *given.values()], function.gives or operands[0].kind, text)

    def _derived(self, result: Value, operands: list[Value], kind: Kind, text: str) -> Value:
        """Give a new value what it inherits from its operands."""
        self._spend(len(result.cells) * len(operands))
        result.kind, result.text = kind, text
        result.by_size |= all(each.by_size for each in operands)
        result.rows_by_size &= all(each.rows_by_size for each in operands)
        if result.has_unknown:
            result.uncountable |= any(each.uncountable for each in operands)
        if result.has_unknown or not result.cells:
            result.operands = result.operands or operands
        return result

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise InvalidInput("the expressions are past the limit on work", "Compute some in a pinned script.")


def _option(name: str, option: Option, given: Value | None) -> Cell:
    if given is None:
        return option.default
    if len(given.cells) != 1 or not (given.has_unknown or option.allows(given.cells[0])):
        raise InvalidInput(f"`{name}` must be {option.expected}, and it is `{given.text}`", "Correct the expression.")
    return given.cells[0]


def _arithmetic(op: ast.operator, sides: list[Value]) -> Value:
    result = by_known_row(_ARITHMETIC[type(op)], sides, [side.numbers() for side in sides])
    if isinstance(op, ast.Add | ast.Sub) and values.was_rounded():
        return by_known_row(values.without_noise, [result, sides[0]], [result.cells, sides[0].numbers()])
    return result


def _compare(op: ast.cmpop, left: Value, right: Value) -> Value:
    sides = [left, right]
    if type(op) in _ORDER:
        return by_known_row(_ORDER[type(op)], sides, [comparable(side.numbers()) for side in sides])
    if not (all(map(_is_mixed, sides)) or any(_is_mixed(side) and _holds_labels(side) for side in sides)):
        for texts, numbers in (sides, sides[::-1]):
            if str in texts.types and numbers.types & {Decimal, bool}:
                raise texts.refusal(str, f"which is text, and `{numbers.text}` is not", "Compare like with like.")
    equal = operator.eq if isinstance(op, ast.Eq) else operator.ne
    return by_known_row(equal, sides, [comparable(side.cells) for side in sides])


def _is_mixed(value: Value) -> bool:
    return str in value.types and bool(value.types & {Decimal, bool})


def _holds_labels(value: Value) -> bool:
    """Whether the protocol uses this column as labels. Among 10, 20 and `all`, the word is then no mistake."""
    if not (value.table and value.field):
        return False
    request = value.table.request
    return column_name(request.split(value.field)[1]) in request.labels
