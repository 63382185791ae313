"""Tables as people save them, and the expressions over them."""

import pytest

from prereg_ledger import InvalidInput
from prereg_ledger.gates.decide import decide
from prereg_ledger.gates.expressions import parse
from prereg_ledger.ledger.protocol import Protocol


def value(expression, table, name="t.csv"):
    protocol = Protocol.model_validate({"data": {"t": name}, "metrics": {"m": expression}})
    return decide("S", protocol, {"t": {name: table.encode() if isinstance(table, str) else table}}).metrics["m"]


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("t.csv", "seed,gain\n1,0.25\n2,1.5\n"),
        ("t.csv", "\ufeffgain,seed\r\n0.25,1\r\n1.5,2"),
        ("t.csv", "seed;gain\n1;0,25\n2;1,5\n"),
        ("t.csv", 'seed,gain\n1,"0,25"\n2,"1,5"\n'),
        ("t.csv", "sep=;\nseed;gain\n1;0.25\n2;1.5\n"),
        ("t.csv", "Nap study, 2027\n\nSeed , Gain\n\n1, 0.25 \n,\n2, 1.5\n\n"),
        ("t.csv", "seed,gain,\r1,2.5e-1,\r2,+1.5,\r"),
        ("t.csv", "gain\n0,25\n1,5\n"),
        ("t.tsv", 'note\tgain\n"a\tb"\t0.25\né\t1.5\n'),
        ("t.json", '\ufeff[{"gain": 0.25, "other": NaN}, {"gain": "1.5"}]'),
        ("t.jsonl", '{"gain": 0.25}\r\n\r\n{"Gain": 1.5}\r\n'),
    ],
)
def test_same_answer_however_it_is_saved(name, table):
    assert value("sum(t.gain) == 1.75 and count(t) == 2", table, name) is True


@pytest.mark.parametrize(
    ("name", "table"), [("t.csv", "Re\u0301gion\ncafe\u0301\n"), ("t.json", '{"re\\u0301gion": "cafe\\u0301"}')]
)
def test_decomposed_accents(name, table):
    assert value("t.région == 'café'", table, name) is True


@pytest.mark.parametrize(
    ("name", "table", "line", "cause"),
    [
        ("t.csv", "seed;gain\n1;2\n2;1,234\n", 3, "ambiguous"),
        ("t.csv", "seed;gain\n1;0,5\n2;1.234\n", 3, "ambiguous"),
        ("t.csv", "seed,gain\n1,0.5\n\n2,0,25\n", 4, "3 cells"),
        ("t.csv", "seed,gain\n1,0.5\n2\n", 3, "1 cells"),
        ("t.csv", 'seed,gain\n1,"0.5\n2,0.6\n', 2, "not valid CSV"),
        ("t.csv", "seed,gain\n1,5%\n", 2, "not a number"),
        ("t.csv", "seed,gain\n1,1\n2,2\nTotal,3\n", 4, "summary"),
        ("t.csv", "seed,gain\n1,1\nseed,gain\n2,2\n", 3, "second header"),
        ("t.csv", "gain,gain\n1,2\n", 1, "two columns"),
        ("t.csv", "seed,loss\n1,2\n", 1, "no header row"),
        ("t.csv", "version https://git-lfs.github.com/spec/v1\n", 1, "LFS"),
        ("t.json", '{"gain": 1,\n"gain": 2}', 1, "twice"),
        ("t.json", '[{"gain": 1},\n{"gain": [2]}]', 2, "several values"),
        ("t.jsonl", '{"gain": 1}\n{"gain": ', 2, "not valid JSON"),
        ("t.json", "[" * 100_000, 1, "nested too deeply"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_doubtful_table_is_never_read(name, table, line, cause):
    with pytest.raises(InvalidInput, match=cause) as caught:
        value("sum(t.gain)", table, name)
    assert (caught.value.path, caught.value.line) == (name, line)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0.85 - 0.80 >= 0.05", True),
        ("1 / 3 * 3 >= 1", True),
        ("mean(t.a * 2)", "4"),
        ("median(t.a - mean(t.a))", "0"),
        ("max(abs(-t.a))", "3"),
        ("min(4, 5)", "4"),
        ("count(t.gap)", "2"),
        ("count(t.a > 1)", "2"),
        ("all(t.arm == 'x')", False),
        ("any(t['ok?'])", True),
        ("0 < min(t.a) <= 1", True),
        ("mean(t.gap)", None),
        ("1 / 0", None),
        ("mean(t.gap) > 0 and false", False),
        ("mean(t.gap) > 0 and true", None),
        ("mean(t.gap) > 0 or true", True),
        ("not mean(t.gap) > 0", None),
        ("all(t.gap > 1)", False),
        ("all(t.gap > 0)", None),
    ],
)
def test_exact_and_three_valued(expression, expected):
    assert value(expression, "a,gap,arm,ok?\n1,1,x,FALSE\n2,NaN,x,false\n3,2,y,True\n") == expected


@pytest.mark.parametrize(
    "expression",
    [
        "9**9**9",
        "1 << 10000000000",
        "t.__class__",
        "t['__dict__']",
        "__import__('os')",
        "t.a.upper()",
        "(lambda: 1)()",
        "[x for x in t.a]",
        "f'{t}'",
        "max(*t.a)",
        "(" * 900 + "1" + ")" * 900,
        "-" * 1500 + "1",
        "1+" * 5000 + "1",
    ],
    ids=lambda each: each[:20],
)
def test_hostile_expression_is_refused(expression):
    with pytest.raises(ValueError):
        parse(expression, ["t"], [])
