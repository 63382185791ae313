"""Keys, promised rows, pairing and path fields."""

import pytest
from gating import cause, value, verdict_on

LONG = "arm,seed,acc\nnew,1,0.9\nbase,2,0.5\nnew,2,0.7\nbase,1,0.8\n"
GRID = {"arm": ["new", "base"], "seed": ["1", "2"]}


def from_paths(files, *paths, **table):
    contents = dict.fromkeys(paths, '{"acc": 1}')
    return verdict_on(contents, {"files": files, **table}, metrics={"x": "t.x", "y": "t.y"})


@pytest.mark.parametrize("key", [GRID, list(GRID)])
def test_rows_are_paired_by_key_and_not_by_position(key):
    table = {"key": key, "pair": "arm", "rows": 4}
    assert value("t.new.acc - t.base.acc", LONG, **table) == ["0.1", "0.2"]
    assert value("where(t.base.acc, t.seed == 2)", LONG, **table) == "0.5"
    assert value("count(t)", LONG, **table) == "2"
    assert "t.csv:3" in cause("mean(t.base.acc)", LONG.replace("0.5", ""), **table)


def test_values_of_pair_that_are_no_plain_names():
    rows = "lr,acc\n1e-3,0.9\nno-decay,0.5\nNone,0.1\n"
    assert value("t['0.001'].acc - t.no_decay.acc - t['None'].acc", rows, key=["lr"], pair="lr") == "0.3"


@pytest.mark.parametrize(
    ("table", "rows", "why"),
    [
        ({"key": GRID}, LONG[:-11], "has 3 of its 4 promised rows, and lacks: arm = base, seed = 1"),
        ({"key": GRID}, "arm,seed,acc\n", "arm = base, seed = 1; 1 more"),
        ({"key": GRID}, LONG + "new,3,1\n", "t.csv:6: the row for arm = new, seed = 3 was not promised"),
        (
            {"key": GRID},
            LONG + "new,2.0,1\n",
            "t.csv:6: the row for arm = new, seed = 2.0 is repeated; it is also at t.csv:4",
        ),
        ({"key": ["seed"]}, LONG, "t.csv:4: the row for seed = 2 is repeated"),
        ({"key": list(GRID)}, LONG + "new,,1\n", "t.csv:6: this row has no value for the key `seed`"),
        ({"key": ["arm", "fold"]}, LONG, "has the key `fold`"),
        ({"key": list(GRID), "pair": "arm"}, LONG[:-11], "no partner for some rows, and lacks: arm = base, seed = 1"),
        ({"rows": 5}, LONG, "has 4 rows, and 5 were promised"),
        ({"rows": 3}, LONG, "t.csv:5: the table `t` has 4 rows, and 3 were promised"),
    ],
)
def test_broken_promise_gives_no_verdict(table, rows, why):
    """Also where no gate reads the table."""
    found = verdict_on({"t.csv": rows}, {"files": "t.csv", **table}, gates=[{"id": "g", "verdict": "ACCEPT"}])
    assert not found.decided and why in found.cause


def test_arm_that_no_row_has():
    assert "Did you mean `base`" in cause("t.bass.acc", LONG, key=list(GRID), pair="arm")


def test_huge_promise_is_not_listed():
    key = {name: list(map(str, range(100))) for name in "abcdef"}
    assert "999,999,999,996 more" in cause("count(t)", "a,b,c,d,e,f\n0,0,0,0,0,0\n", key=key)


@pytest.mark.parametrize(
    ("files", "path", "x", "y"),
    [
        ("out/{x}/seed_{y}.json", "out/new/seed_007.json", "new", "7"),
        ("out/**/{x}/{y}/", "out/a/b/m.json", "a", "b"),
        ("out/{x}/*-lr{y}.json", "out/a/run-1-lr1e-3.json", "a", "0.001"),
        ("{x}/{x}_{y}.json", "a_b/a_b_c.json", "a_b", "c"),
        ("{x}[_-]{y}.jso?", "a-b.json", "a", "b"),
        ("ré/{x}/{y}.json", "re\u0301/e\u0301/b.json", "é", "b"),
    ],
)
def test_path_fields_are_columns(files, path, x, y):
    assert from_paths(files, path).metrics == {"x": x, "y": y}


def test_path_that_reads_two_ways():
    assert "reads two ways" in from_paths("{x}_{y}.json", "a_b_c.json").cause
    assert from_paths("{x}_{y}.json", "a_b_c.json", key={"x": ["a_b"]}).metrics == {"x": "a_b", "y": "c"}


def test_path_and_content_must_agree():
    files = {"s1.csv": "seed,acc\n1,0.5\n", "s2.csv": "seed,acc\n1,0.5\n"}
    found = verdict_on(files, {"files": "s{seed}.csv", "key": ["seed"]})
    assert "s2.csv:2: `seed` is `1` in the file, and `2` in its path" in found.cause


def test_key_from_paths_and_columns_together():
    files = {"new.csv": "item,ok\na,1\nb,1\n", "base.csv": "item,ok\nb,0\na,1\n"}
    table = {"files": "{arm}.csv", "key": ["arm", "item"], "pair": "arm"}
    assert verdict_on(files, table, metrics={"m": "t.new.ok - t.base.ok"}).metrics == {"m": ["0", "1"]}
