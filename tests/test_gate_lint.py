"""What is said of gates before there are data."""

import pytest
from gating import protocol

from prereg_ledger import InvalidInput
from prereg_ledger.gates.lint import covered_thresholds, require_reachable
from prereg_ledger.gates.program import compile_protocol

DATA = """
data:
  t: t.csv
  p: {files: p.csv, key: {arm: [new, base], seed: [1, 2]}, pair: arm}
  q: {files: q.csv, rows: 3}
metrics: {m: mean(t.a), bar: "0.05", big: m > 0.05}
"""


def gates(*conditions, data=DATA):
    """Each condition is its text, None for no condition, or a pair of that and the claims."""
    pairs = (each if isinstance(each, tuple) else (each, "") for each in conditions)
    lines = (
        f"  - id: g{at}\n    verdict: V\n    when: {when or ''}\n    claims: [{claims}]\n"
        for at, (when, claims) in enumerate(pairs)
    )
    return protocol(f"{data}\ngates:\n{''.join(lines)}")


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ([None, "m > 1"], "`g1` can never be reached"),
        (["m > 1 or true", None], "`g1` can never be reached"),
        ([(None, "H1"), (None, "H2"), "m > 1"], "`g2` can never be reached"),
        (["bar > 1"], "never be true"),
        (["0.8 < m < 0.2"], "never be true"),
        (["big and m <= bar"], "never be true"),
        (["1 / 0 > 1"], "never be evaluated"),
        (["m"], "gives a number"),
        (["p.new.acc > p.base.acc"], "one answer per row"),
        (["mean(p.new.acc - q.acc) > 0"], "cannot be paired"),
        (["m > 'high'"], "not a number"),
        (["sd(m) > 0"], "is one number"),
        (["ci_low(t.a, level=95) > 0"], "between 0 and 1"),
        (["mean(p.acc) > 0"], "Write it like p.new.acc"),
        (["mean(p.nwe.acc) > 0"], "Did you mean `new`"),
        (["mean(where(p.new.acc, p.seed != 3)) > 0"], "`3`, which `key` does not promise Known: 1, 2"),
        (["count(where(p.new.acc, 'one' == p.new.Seed)) > 0"], "`one`, which `key` does not promise"),
        (["holm(m, m, bar) < 0.05"], "`m` twice"),
        (["holm(m) < 0.05"], "adjusts nothing"),
    ],
)
def test_gate_that_cannot_work_is_refused(conditions, message):
    with pytest.raises(InvalidInput) as caught:
        require_reachable(gates(*conditions))
    assert message in f"{caught.value} {caught.value.fix}"


def test_verify_does_not_refuse_what_was_frozen():
    assert compile_protocol(gates(None, "1 > 2", "m")).conditions[0] is None


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("'s{seed}.json'", "only under `files`"),
        ("{files: t.csv, key: {seed: [1, 2]}, rows: 3}", "promises 2 rows"),
        *[
            (f"{{files: t.csv, key: {{seed: {seeds}}}}}", "`seed` is the text")
            for seeds in ("[1, 2, ..., 5]", "1..5", "[1-5]", "1 to 5", "range(5)")
        ],
    ],
)
def test_table_that_cannot_work_is_refused(table, message):
    with pytest.raises(InvalidInput, match=message):
        require_reachable(gates(None, data=f"data: {{t: {table}}}"))


@pytest.mark.parametrize(
    "conditions",
    [
        ["m > 0.1", "m > 0.05", None],
        ["m > 0.05", "m >= 0.05"],
        ["m > 0 and t.b > 0", "m > 1"],
        [(None, "H1"), ("m > 0", "H2"), None],
        [("m > 0", "H1"), ("m > 1", "H2")],
        ["t.ok", "min(t.fine)", "count(t) != 3", "t.arm == 'x'", "where(t.p, t.term == 'nap') < 0.05"],
        ["ci_low(where(p.new.acc - p.base.acc, p.seed > 0)) > 0", "holm(p_value(t.a), p_value(q.a, t.a)) < bar"],
        ["any(t.a > 0)", "all(t.a > 1)", "count(where(t.a, t.b)) == 0", "distinct(q.a) < 2"],
        ["any(p.seed == '2.0')", "any(p.seed > 7)", "max(holm(t.p)) < holm(m, 1, 1)"],
    ],
)
def test_sound_gates_pass_in_silence(conditions):
    require_reachable(gates(*conditions))
    assert covered_thresholds(gates(*conditions)) == []


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("m >= 0.02", "m >= 0.05"),
        ("m > 0.05", "m > 0.05"),
        ("-1 > m", "mean(t.a) <= -2"),
        ("big", "m > 0.1 and t.b < 3"),
        ("m > 0 or t.ok", "0.1 < m < 0.2 or t.ok"),
        ("not m < bar", "m == 1"),
        ("m >= t.b", "t.b < m"),
    ],
)
def test_covered_threshold_is_noted(earlier, later):
    require_reachable(gates(earlier, later))
    (note,) = covered_thresholds(gates(earlier, later))
    assert f"`g0` ({earlier}) covers the later gate `g1` ({later})" in note


def test_bands_are_labels_and_no_ranges():
    keys = gates("any(t.age == '18-25')", data="data: {t: {files: t.csv, key: {age: [18-25, 26-40]}}}")
    require_reachable(keys)
    assert keys.data["t"].promised == {"age": ("18-25", "26-40")}


def test_advice_for_a_paired_column_parses():
    data = "data: {t: {files: t.csv, key: {lr: [1e-3, 1e-5]}, pair: lr}}"
    with pytest.raises(InvalidInput) as caught:
        require_reachable(gates("t.acc > 0", data=data))
    example = caught.value.fix.split()[-1].rstrip(".")
    assert example == 't["1e-3"].acc'
    require_reachable(gates(f"{example} > 0", data=data))
