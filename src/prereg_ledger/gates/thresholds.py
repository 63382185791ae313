"""Reasons about conditions without data: whether one implies another, or contradicts itself.

It knows `and`, `or`, `not` and comparisons with a number. It answers yes only where that is certain.
"""

import ast
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

from prereg_ledger.gates.expressions import Expression

_MOST_CASES = 32
_MOST_NODES = 300
_INFINITY = Decimal("Infinity")
_OPPOSITE = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}
_MIRRORED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}


class _Range(NamedTuple):
    """Each end is a number, and 1 for just above it, -1 for just below it or 0 for the number itself."""

    low: tuple[Decimal, int] = (-_INFINITY, 0)
    high: tuple[Decimal, int] = (_INFINITY, 0)


_Case = dict[str, _Range]
"""The range that each of some terms lies in. A condition holds if one of its cases does."""


class _TooLarge(Exception):
    pass


class Conditions:
    def __init__(self, metrics: dict[str, Expression]) -> None:
        self._metrics = metrics
        self._known: dict[tuple[ast.expr, bool], list[_Case] | None] = {}
        self._nodes = 0

    def is_impossible(self, condition: Expression) -> bool:
        return self._cases_of(condition, True) == []

    def implies(self, condition: Expression, other: Expression) -> bool:
        """Whether `other` is true wherever `condition` is."""
        true, false = self._cases_of(condition, True), self._cases_of(other, False)
        return true is not None and false is not None and next(_both(true, false), None) is None

    def _cases_of(self, expression: Expression, holds: bool) -> list[_Case] | None:
        if (expression.tree, holds) not in self._known:
            self._nodes = 0
            try:
                self._known[expression.tree, holds] = self._cases(expression.tree, expression, holds)
            except _TooLarge:
                self._known[expression.tree, holds] = None
        return self._known[expression.tree, holds]

    def _cases(self, node: ast.expr, expression: Expression, holds: bool) -> list[_Case]:
        """The cases in which a condition is true or, if not `holds`, false."""
        node, expression = self._resolved(node, expression)
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._cases(operand, expression, not holds)
            case ast.BoolOp(op=op, values=operands):
                return _joined(
                    [self._cases(each, expression, holds) for each in operands], isinstance(op, ast.And) == holds
                )
            case ast.Compare(left=left, ops=ops, comparators=rest):
                links = zip(pairwise([left, *rest]), ops, strict=True)
                kinds = [(sides, type(op) if holds else _OPPOSITE[type(op)]) for sides, op in links]
                return _joined([self._link(*sides, kind, expression) for sides, kind in kinds], holds)
        return _ranges(self._term(node, expression), ast.Eq, Decimal(holds))

    def _link(self, left: ast.expr, right: ast.expr, kind: type[ast.cmpop], expression: Expression) -> list[_Case]:
        if (number := self._number(right, expression)) is not None:
            return _ranges(self._term(left, expression), kind, number)
        if (number := self._number(left, expression)) is not None:
            return _ranges(self._term(right, expression), _MIRRORED.get(kind, kind), number)
        one, other = self._term(left, expression), self._term(right, expression)
        kind = kind if one <= other else _MIRRORED.get(kind, kind)
        return _ranges(" less ".join(sorted([one, other])), kind, Decimal(0))

    def _number(self, node: ast.expr, expression: Expression) -> Decimal | None:
        node, expression = self._resolved(node, expression)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) and node.operand in expression.numbers:
            return expression.numbers[node.operand].copy_negate()
        return expression.numbers.get(node)

    def _term(self, node: ast.expr, expression: Expression) -> str:
        return ast.dump(self._resolved(node, expression)[0])

    def _resolved(self, node: ast.expr, expression: Expression) -> tuple[ast.expr, Expression]:
        """A metric's definition in place of its name."""
        while isinstance(node, ast.Name) and node.id in self._metrics:
            expression = self._metrics[node.id]
            node = expression.tree
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise _TooLarge
        return node, expression


def _ranges(term: str, kind: type[ast.cmpop], number: Decimal) -> list[_Case]:
    below, above = _Range(high=(number, -1)), _Range(low=(number, 1))
    ranges = {
        ast.Lt: [below],
        ast.LtE: [_Range(high=(number, 0))],
        ast.Gt: [above],
        ast.GtE: [_Range(low=(number, 0))],
        ast.Eq: [_Range((number, 0), (number, 0))],
        ast.NotEq: [below, above],
    }
    return [{term: each} for each in ranges[kind]]


def _joined(parts: list[list[_Case]], all_hold: bool) -> list[_Case]:
    cases: list[_Case] = [{}] if all_hold else []
    for part in parts:
        cases = list(_both(cases, part)) if all_hold else cases + part
        if len(cases) > _MOST_CASES:
            raise _TooLarge
    return cases


def _both(some: list[_Case], others: list[_Case]) -> Iterator[_Case]:
    for one, other in product(some, others):
        case = one | other
        for term in one.keys() & other.keys():
            case[term] = _Range(max(one[term].low, other[term].low), min(one[term].high, other[term].high))
        if all(each.low <= each.high for each in case.values()):
            yield case
