"""The expression language."""

import pytest
from gating import cause, value, verdict_on

from prereg_ledger.gates import evaluate
from prereg_ledger.gates.expressions import parse

ROWS = "a,gap,arm,ok?,k\n1,1,x,FALSE,10\n2,NaN,x,false,20\n3,2,y,True,all\n"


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
        ("count(not t['ok?'])", "2"),
        ("count(t['ok?'])", "3"),
        ("count(where(t.a > 1, t.arm == 'x'))", "1"),
        ("count(t.gap > 1)", None),
        ("count(t.absent + t.a)", None),
        ("count(where(t.a, t.gap > 1))", None),
        ("count(where(t.a, t.a > 5))", "0"),
        ("sum(where(t.gap, t.a != 2))", "3"),
        ("where(where(t.a, t.arm == 'x'), t.k > 10)", "2"),
        ("max(t.a - where(t.a, t.arm == 'y'))", "0"),
        ("mean(t.a / 3 - mean(t.a / 3)) == 0", True),
        ("distinct(t.arm)", "2"),
        ("distinct(t.a / 3 * 3 - t.a)", "1"),
        ("sqrt(2) * sqrt(2) == 2", True),
        ("log(1000, 10) >= 3 and log(1) == 0", True),
        ("sd(t.a / t.a / 3)", "0"),
        ("quantile(t.a, 1 / 4) == 1.5 and quantile(t.a, q=1) == 3", True),
        ("ci_low(t.a, 0.9) == ci_low(t.a, level=0.9) != ci_low(t.a)", True),
        ("p_value(t.a, 'less') + p_value(t.a, side='greater') == 1", True),
        ("holm(0.04, 0.01, 0.03)", "0.06"),
        ("pearson(t.a * 1e-20, t.a + 1e20) > 0.99", True),
        ("holm(t.a / 100)", ["0.03", "0.04", "0.04"]),
        ("any(t.k == '10')", True),
        ("all(t.arm != '')", True),
        ("True and ｔｒｕｅ", True),
    ],
)
def test_exact_and_three_valued(expression, expected):
    assert value(expression, ROWS.replace("all", "30")) == expected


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


def test_count_of_a_metric_that_is_a_condition():
    metrics = {"good": "t.a > 1", "same": "good", "n": "count(same)", "gain": "t.a - 1", "rows": "count(gain)"}
    found = verdict_on({"t.csv": "a\n1\n2\n3\n"}, metrics=metrics).metrics
    assert (found["n"], found["rows"]) == ("2", "3")


def test_labels_may_mix_numbers_and_words():
    assert value("where(t.a, t.k == 'all') - where(t.a, t.k == 10)", ROWS) == "2"
    assert value("count(t.said == t.gold)", "said,gold\n5,5\ncat,dog\n7,seven\n") == "1"
    assert "t.csv:3: `t.a` is `5%`" in cause("count(t.a == 5)", "a\n5\n5%\n")


@pytest.mark.parametrize(
    ("expression", "why"),
    [
        ("mean(t.gap * 2)", "`t.gap` is missing or NaN at t.csv:3"),
        ("count(t.absent) + min(t.a)", "no file has the column `t.absent`; t.csv has `a"),
        ("mean(where(t.a, t.gap > 1))", "`t.gap` is missing or NaN at t.csv:3"),
        ("mean(where(t.gap, t.arm == 'z'))", "`where(t.gap, t.arm == 'z')` matches no row"),
        ("sum(where(1 / (t.gap - 2), t.a != 2))", "`1 / (t.gap - 2)` divides by zero"),
        ("sd(where(t.a, t.arm == 'y'))", "needs at least 2 rows"),
        ("ci_low(t.a - t.a)", "constant column"),
        ("p_value(t.a * 0, t.a * 0 + 1)", "constant column"),
        ("pearson(t.a, t.a / t.a / 3)", "constant column"),
        ("spearman(t.a * 0, t.a)", "constant column"),
        ("p_value(0.0166666666666666 + t.a * 1e-16)", "constant column"),
        ("spearman(0.0166666666666666 + t.a * 1e-16, t.a)", "constant column"),
        ("sum(sqrt(t.a - 2))", "root of a negative number"),
        ("sum(log(t.a - 1))", "log of 0 or less"),
        ("holm(0.01, 2)", "not between 0 and 1"),
        ("sd(mean(t.a))", "is one number"),
        ("ci_low(t.a, level=95)", "`level` must be between 0 and 1"),
        ("p_value(t.a, side='more')", "`side` must be"),
        ("where(t.a, t.a < 3) - where(t.a, t.a > 1)", "cannot be paired by position"),
        ("pearson(t.a, where(t.a, t.a > 2))", "the same rows"),
        ("any(t.arm == 1)", "t.csv:2: `t.arm` is `x`, which is text"),
        ("all(t.a)", "t.csv:3: `t.a` is `2`, which is neither true nor false"),
    ],
)
def test_unknown_value_names_its_cause(expression, why):
    assert why in cause(expression, ROWS.replace("all", "30"))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("quantile(t.a)", "needs `q`"),
        ("ci_low(t.a, levle=0.9)", "Did you mean `level`"),
        ("ci_low(t.a, level=0.9, level=0.8)", "twice"),
        ("pearson(t.a)", "at least 2 arguments"),
        ("mean(t.a, t.b)", "at most 1 argument"),
        ("mean(**t.a)", "no option"),
        ("ttest(t.a)", "p_value, holm"),
        ("t.a > 0 && t.b > 0", "Write `and`"),
        ("(t.a > 0) | (t.b != 0)", "Write `and`"),
        ("t.a < 5%", "plain number"),
        ("t.a = 'x & y'", "Compare with =="),
        ("t.a < 0,05", "with a point"),
        ("t.a.mean() > 0", "plain name"),
        ("t.a ** 2", "product"),
        ("t.a in [1, 2]", "with `or`"),
        ("t.a[t.b > 0]", "use where"),
        ("t.min-max.acc", "signs in it"),
        ("t.eval/acc", "signs in it"),
    ],
)
def test_wrong_call_is_refused(expression, message):
    with pytest.raises(ValueError, match=message):
        parse(expression, ["t"], [])


def test_work_is_limited(monkeypatch):
    monkeypatch.setattr(evaluate, "MAX_STEPS", 1000)
    assert "limit on work" in cause("+".join(["sum(log(t.a))"] * 20), ROWS.replace("all", "30"))


@pytest.mark.parametrize(
    ("when", "by_size"),
    [
        ("count(t) < 5", True),
        ("count(t.acc) != 5", True),
        ("distinct(t.seed) < 5", True),
        ("count(t) < 5 or mean(t.acc) > 2", True),
        ("count(t.arm == 'a') < 5", True),
        ("count(where(t.acc, t.arm == 'a')) < 5", True),
        ("count(t) > 5 and mean(t.acc) > 0", True),
        ("count(t) < 5 and mean(t.acc) > 0", False),
        ("count(t) < 2 or mean(t.acc) > 2", False),
        ("count(t.acc > 0.5) < 5", False),
        ("count(where(t.acc, t.acc > 0.5)) < 5", False),
        ("count(t.error) > 0", False),
        ("count(where(t.error, t.seed == 2)) == 0", False),
        ("distinct(t.acc) < 3", False),
    ],
)
def test_verdict_that_sizes_alone_decide(when, by_size):
    gates = [{"id": "g", "verdict": "FIRST", "when": when}, {"id": "rest", "verdict": "REST"}]
    rows = "arm,seed,acc,error\na,1,0.9,\na,2,0.9,OOM\nb,3,0.1,\n"
    found = verdict_on({"t.csv": rows}, {"files": "t.csv", "key": ["arm", "seed"]}, gates=gates)
    assert found.decided and found.by_size == ["primary"] * by_size
