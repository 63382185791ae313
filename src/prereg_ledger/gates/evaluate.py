"""Evaluates checked expressions in exact decimals and three-valued logic."""

import ast
import decimal
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from itertools import repeat
from typing import Any

from prereg_ledger.errors import InvalidInput, place
from prereg_ledger.gates.cells import Cell
from prereg_ledger.gates.expressions import CONSTANTS, Expression
from prereg_ledger.gates.tables import Table

_DIGITS = 100
_NOISE_DIGITS = 80
_ZERO = Decimal(0)
_ARITHMETIC = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide"}
_ORDER = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


@dataclass
class Column:
    table: str
    values: list[Cell]


Value = Column | Cell


class Evaluator:
    """One pass over a protocol's metrics and gates."""

    def __init__(self, tables: dict[str, Table]) -> None:
        self.tables = tables
        self.metrics: dict[str, Value] = {}
        self.observed: dict[str, Value] = {}
        """The operands of the comparisons in the last expression."""
        self._context = decimal.Context(prec=_DIGITS)
        self._context.clear_flags()

    def run(self, expression: Expression) -> Value:
        self.observed = {}
        try:
            return self._value(expression.tree, expression)
        except TypeError as error:
            raise self._not_a_number(expression, error) from None

    def first_gap(self, expression: Expression) -> str | None:
        """Where the first unknown value of an expression's columns stands."""
        for node, (name, field) in expression.columns.items():
            table = self.tables[name]
            if not table.size:
                return f"the table `{name}` has no rows"
            for row, value in enumerate(table.columns[field]):
                if value is None:
                    return f"`{expression.source(node)}` is missing or NaN at {place(*table.place(row))}"
        return None

    def _value(self, node: ast.expr, expression: Expression) -> Value:
        def of(child: ast.expr) -> Value:
            return self._value(child, expression)

        if node in expression.numbers:
            return expression.numbers[node]
        if node in expression.columns:
            name, field = expression.columns[node]
            return Column(name, self.tables[name].columns[field])
        match node:
            case ast.Constant(value=bool() | str() as constant):
                return constant
            case ast.Name(id=name):
                return self.metrics[name] if name in self.metrics else CONSTANTS[name]
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _by_row(lambda value: None if value is None else not truth(value), of(operand))
            case ast.UnaryOp(op=op, operand=operand):
                return self._arithmetic("subtract" if isinstance(op, ast.USub) else "add", _ZERO, of(operand))
            case ast.BinOp(left=left, op=op, right=right):
                return self._arithmetic(_ARITHMETIC[type(op)], of(left), of(right))
            case ast.BoolOp(op=op, values=values):
                return _by_row(lambda *row: _decide(row, isinstance(op, ast.Or)), *map(of, values))
            case ast.Compare(left=left, ops=ops, comparators=rest):
                sides = [of(child) for child in (left, *rest)]
                for child, side in zip((left, *rest), sides, strict=True):
                    if not isinstance(getattr(child, "operand", child), ast.Constant):
                        self.observed[expression.source(child)] = side
                links = list(map(self._compare, ops, sides, sides[1:]))
                return links[0] if len(links) == 1 else _by_row(lambda *row: _decide(row, False), *links)
            case ast.Call(func=ast.Name(id=name), args=args):
                if name == "count" and isinstance(args[0], ast.Compare | ast.BoolOp):
                    name = "sum"
                return self._call(name, [of(child) for child in args])
        raise AssertionError(node)

    def _arithmetic(self, name: str, left: Value, right: Value) -> Value:
        exact = getattr(self._context, name)
        value = _numeric(exact, left, right)
        if name in ("add", "subtract") and self._context.flags[decimal.Inexact]:
            # A division has been rounded. What is left of 1/3 * 3 - 1 is noise, and is zero.
            return _numeric(_without_noise, value, left)
        return value

    def _compare(self, op: ast.cmpop, left: Value, right: Value) -> Value:
        if type(op) in _ORDER:
            difference = self._arithmetic("subtract", left, right)
            return _by_row(lambda value: None if value is None else _ORDER[type(op)](value, _ZERO), difference)

        def equal(one: Cell, other: Cell) -> Cell:
            if isinstance(one, str) or isinstance(other, str):
                if one is None or other is None:
                    return None
                if type(one) is not type(other):
                    raise TypeError("text is compared with a number")
                return (one == other) == isinstance(op, ast.Eq)
            difference = self._arithmetic("subtract", one, other)
            return None if difference is None else (difference == 0) == isinstance(op, ast.Eq)

        return _by_row(equal, left, right)

    def _call(self, name: str, arguments: list[Value]) -> Value:
        context = self._context
        if name == "abs":
            return _numeric(context.abs, arguments[0])
        if len(arguments) > 1:
            return reduce(lambda one, other: _numeric(getattr(context, name), one, other), arguments)
        values: list[Any] = arguments[0].values if isinstance(arguments[0], Column) else [arguments[0]]
        if name == "count":
            return Decimal(sum(map(operator.is_not, values, repeat(None))))
        if name in ("all", "any"):
            return _decide(values, name == "any") if values else None
        kinds = set(map(type, values))
        if str in kinds:
            raise TypeError(f"`{name}` is given text")
        if not values or type(None) in kinds:
            return None
        if name in ("min", "max"):
            return Decimal(min(values) if name == "min" else max(values))
        if name == "median":
            values = sorted(values)[(len(values) - 1) // 2 : len(values) // 2 + 1]
        total = _numeric(lambda _: reduce(context.add, values, _ZERO), _ZERO)
        return total if name == "sum" else self._arithmetic("divide", total, Decimal(len(values)))

    def _not_a_number(self, expression: Expression, error: TypeError) -> InvalidInput:
        for node, (name, field) in expression.columns.items():
            for row, value in enumerate(self.tables[name].columns[field]):
                if isinstance(value, str):
                    path, line = self.tables[name].place(row)
                    problem = f"`{expression.source(node)}` is `{value[:40]}`, which is not a number"
                    return InvalidInput(problem, "Write plain numbers, without units or %.", path=path, line=line)
        return InvalidInput(f"`{expression.text}`: {error}", "Amend the expression.")


def truth(value: Cell) -> bool:
    """A flag is true or false, or 1 or 0."""
    if isinstance(value, str) or value not in (0, 1):
        raise TypeError(f"`{value}` is neither true nor false")
    return bool(value)


def _decide(values: Iterable[Cell], decisive: bool) -> bool | None:
    """`or` where `decisive` is true, `and` where it is false."""
    seen = {value if value is None else truth(value) for value in set(values)}
    return decisive if decisive in seen else None if None in seen else not decisive


def _without_noise(value: Decimal, operand: Decimal) -> Decimal:
    return _ZERO if value.is_finite() and value.adjusted() < Decimal(operand).adjusted() - _NOISE_DIGITS else value


def _numeric(function: Callable[..., Cell], *operands: Value) -> Value:
    """Apply arithmetic by row. An unknown operand, or a division by zero, gives unknown."""

    def careful(*row: Cell) -> Cell:
        if any(isinstance(value, str) for value in row):
            raise TypeError("text is used as a number")
        try:
            return None if any(value is None for value in row) else function(*row)
        except ArithmeticError:
            return None

    try:
        return _by_row(function, *operands)
    except (TypeError, AttributeError, ArithmeticError):
        return _by_row(careful, *operands)


def _by_row(function: Callable[..., Cell], *operands: Value) -> Value:
    """Apply a function row by row. A column of one row serves as a number."""
    long = [each for each in operands if isinstance(each, Column) and len(each.values) != 1]
    if len({column.table for column in long}) > 1:
        names = " and ".join(sorted({f"`{column.table}`" for column in long}))
        raise InvalidInput(f"the rows of {names} cannot be paired", "Reduce each with mean(), median() or the like.")
    rows: list[Iterable[Cell]] = [
        repeat(each)
        if not isinstance(each, Column)
        else each.values
        if len(each.values) != 1
        else repeat(each.values[0])
        for each in operands
    ]
    values = map(function, *rows)
    return Column(long[0].table, list(values)) if long else next(values)
