"""Expressions are data: Python's parser reads them, an allow-list checks them, and nothing executes them."""

import ast
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation

from prereg_ledger.errors import did_you_mean

MAX_LENGTH = 2000
MAX_DEPTH = 50
FUNCTIONS = ("mean", "median", "min", "max", "sum", "count", "abs", "all", "any")
CONSTANTS = {"true": True, "false": False}
_SPELLINGS = str.maketrans({"\n": " ", "\r": " ", "\f": " ", "\xa0": " ", "≥": ">=", "≤": "<=", "−": "-"})
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.USub, ast.UAdd, ast.Not)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
Field = tuple[str, ...]
"""A column's name, or the keys that lead to a nested JSON value."""


@dataclass
class Expression:
    text: str
    tree: ast.expr
    numbers: dict[ast.expr, Decimal] = field(default_factory=dict)
    columns: dict[ast.expr, tuple[str, Field]] = field(default_factory=dict)
    metrics: set[str] = field(default_factory=set)

    def source(self, node: ast.expr) -> str:
        return self.text.encode()[node.col_offset : node.end_col_offset].decode()


def parse(text: str, tables: Collection[str], metrics: Collection[str]) -> Expression:
    """Raises ValueError for anything but arithmetic, comparisons and logic over these tables and metrics."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"longer than {MAX_LENGTH} characters")
    if "\\" in text or "#" in text:
        raise ValueError("`\\` and `#` are not allowed")
    text = text.translate(_SPELLINGS).strip()
    try:
        with warnings.catch_warnings(action="error"):
            expression = Expression(text, ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hint = 'A column with spaces or a reserved name is written table["name"]'
        raise ValueError(f"does not parse: {getattr(error, 'msg', 'nested too deeply')}. {hint}") from None
    waiting = [(expression.tree, 1)]
    while waiting:
        node, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise ValueError(f"nested more than {MAX_DEPTH} levels deep")
        waiting += [(child, depth + 1) for child in _admit(node, expression, tables, metrics)]
    return expression


def _admit(node: ast.expr, expression: Expression, tables: Collection[str], metrics: Collection[str]) -> list[ast.expr]:
    """Check one node, note what it refers to, and give its operands."""
    match node:
        case ast.Constant(value=bool() | str()):
            return []
        case ast.Constant(value=int() | float()):
            try:
                expression.numbers[node] = Decimal(expression.source(node))
            except InvalidOperation:
                raise ValueError(f"`{expression.source(node)}` is not a decimal number") from None
            return []
        case ast.Name(id=name) if name in metrics:
            expression.metrics.add(name)
            return []
        case ast.Name(id=name) if name in CONSTANTS:
            return []
        case ast.Name(id=name):
            advice = f"Write a column as {name}.field" if name in tables else did_you_mean(name, list(metrics))
            raise ValueError(f"`{name}` is not a metric. {advice}")
        case ast.Attribute() | ast.Subscript():
            expression.columns[node] = _column(node, tables)
            return []
        case ast.Call(func=ast.Name(id="count"), args=[ast.Name(id=name) as table], keywords=[]) if name in tables:
            expression.columns[table] = (name, ())
            return []
        case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
            if name not in FUNCTIONS:
                raise ValueError(f"`{name}` is not a function. {did_you_mean(name, list(FUNCTIONS))}")
            if len(args) != 1 and not (args and name in ("min", "max")):
                raise ValueError(f"`{name}` takes one argument")
            return args
        case ast.BoolOp(values=values):
            return values
        case ast.UnaryOp(op=op, operand=operand) if isinstance(op, _OPERATORS):
            return [operand]
        case ast.BinOp(left=left, op=op, right=right) if isinstance(op, _OPERATORS):
            return [left, right]
        case ast.Compare(left=left, ops=ops, comparators=rest) if all(isinstance(op, _COMPARISONS) for op in ops):
            return [left, *rest]
    raise ValueError(f"`{expression.source(node)[:60]}` is not allowed. Use + - * /, comparisons, and, or, not")


def _column(node: ast.expr, tables: Collection[str]) -> tuple[str, Field]:
    keys: list[str] = []
    while True:
        match node:
            case ast.Attribute(value=node, attr=key) | ast.Subscript(value=node, slice=ast.Constant(value=str(key))):
                if key.startswith("__"):
                    raise ValueError(f"`{key}` is not allowed as a field")
                keys.insert(0, key)
            case ast.Name(id=table) if table in tables:
                return table, tuple(keys)
            case ast.Name(id=table):
                raise ValueError(f"`{table}` is not a table under `data`. {did_you_mean(table, list(tables))}")
            case _:
                raise ValueError('a column is written table.field or table["field"]')
