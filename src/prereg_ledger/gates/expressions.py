"""Expressions are data: Python's parser reads them, an allow-list checks them, and nothing executes them."""

import ast
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation

from prereg_ledger.errors import did_you_mean
from prereg_ledger.gates.functions import FUNCTIONS
from prereg_ledger.gates.tables.cells import Field
from prereg_ledger.text.visible import counted

MAX_LENGTH = 2000
MAX_DEPTH = 50
CONSTANTS = {"true": True, "false": False}
_SPELLINGS = str.maketrans({"\n": " ", "\r": " ", "\f": " ", "\xa0": " ", "≥": ">=", "≤": "<=", "−": "-"})
_HABITS = {
    r"[&|!](?!=)|\b(?:AND|OR|NOT)\b": "Write `and`, `or` and `not`",
    r"\d\s*%": "Write a share as a plain number, such as 0.05",
    r"\*\*|\^": "Write a power as a product, or with sqrt()",
    r"\bin\b": "Join comparisons with `or`",
    r"\.\w+\(": "Call a function by its plain name, as in mean(x)",
    r"^[^(]*[^=<>!]=(?!=)": "Compare with ==, >= or <=",
    r"^[^(]*\d,\d": "Write decimals with a point",
}
"""What people bring from Python, R and prose, and how it is written here."""
_ODD_NAME = 'A name with spaces or signs in it, or a reserved one, is written table["name"]'
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.USub, ast.UAdd, ast.Not)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)


@dataclass
class Expression:
    text: str
    tree: ast.expr
    numbers: dict[ast.expr, Decimal] = field(default_factory=dict)
    columns: dict[ast.expr, tuple[str, Field]] = field(default_factory=dict)
    metrics: set[str] = field(default_factory=set)
    calls: dict[ast.expr, tuple[list[ast.expr], dict[str, ast.expr]]] = field(default_factory=dict)
    """The operands and the options of each call of a function."""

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
        hint = _habit(text) or _ODD_NAME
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
            raise ValueError(f"`{name}` is not a metric. {_split_name(node, expression) or advice}")
        case ast.Attribute() | ast.Subscript():
            expression.columns[node] = _column(node, expression, tables)
            return []
        case ast.Call(func=ast.Name(id="count"), args=[ast.Name(id=name) as table], keywords=[]) if name in tables:
            expression.columns[table], expression.calls[node] = (name, ()), ([table], {})
            return []
        case ast.Call(func=ast.Name(id=name)):
            operands, options = expression.calls[node] = _arguments(name, node)
            return [*operands, *options.values()]
        case ast.BoolOp(values=values):
            return values
        case ast.UnaryOp(op=op, operand=operand) if isinstance(op, _OPERATORS):
            return [operand]
        case ast.BinOp(left=left, op=op, right=right) if isinstance(op, _OPERATORS):
            return [left, right]
        case ast.Compare(left=left, ops=ops, comparators=rest) if all(isinstance(op, _COMPARISONS) for op in ops):
            return [left, *rest]
    advice = _habit(expression.source(node)) or "Use + - * /, comparisons, and, or, not"
    raise ValueError(f"`{expression.source(node)[:60]}` is not allowed. {advice}")


def _habit(text: str) -> str | None:
    unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", "''", text)
    return next((advice for pattern, advice in _HABITS.items() if re.search(pattern, unquoted)), None)


def _split_name(node: ast.expr, expression: Expression) -> str | None:
    """Advice where an unknown name is the end of one such as `t.min-max` or `t.eval/acc`."""
    before = expression.text.encode()[: node.col_offset].decode()
    return _ODD_NAME if re.search(r"\.[^\W\d]\w*[-/]$", before) else None


def _arguments(name: str, call: ast.Call) -> tuple[list[ast.expr], dict[str, ast.expr]]:
    """Tell a call's operands from its options. In `ci_low(x, y)`, y is an operand. In `ci_low(x, 0.9)`, 0.9 is not."""
    if name not in FUNCTIONS:
        raise ValueError(f"`{name}` is not a function. Known: {', '.join(FUNCTIONS)}")
    function, operands = FUNCTIONS[name], list(call.args)
    options = {keyword.arg or "**": keyword.value for keyword in call.keywords}
    if len(options) < len(call.keywords):
        raise ValueError(f"`{name}` is given one option twice")
    for option in options:
        if option not in function.options:
            raise ValueError(f"`{name}` has no option `{option}`. {did_you_mean(option, list(function.options))}")
    for option in reversed([each for each in function.options if each not in options]):
        is_constant = len(operands) > function.least and not any(type(n) is ast.Name for n in ast.walk(operands[-1]))
        if is_constant or len(operands) > function.most:
            options[option] = operands.pop()
        elif function.options[option].default is None:
            raise ValueError(f"`{name}` needs `{option}`, {function.options[option].expected}")
    if len(operands) < function.least:
        raise ValueError(f"`{name}` takes at least {counted(function.least, 'argument')}")
    if len(operands) > function.most:
        raise ValueError(f"`{name}` takes at most {counted(function.most + len(function.options), 'argument')}")
    return operands, options


def _column(node: ast.expr, expression: Expression, tables: Collection[str]) -> tuple[str, Field]:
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
                advice = _split_name(node, expression) or did_you_mean(table, list(tables))
                raise ValueError(f"`{table}` is not a table under `data`. {advice}")
            case _:
                raise ValueError('a column is written table.field or table["field"]. To pick rows, use where()')
