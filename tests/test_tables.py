"""Tables as people save them."""

import pytest
from gating import cause, protocol, value, verdict_on

from prereg_ledger.gates.decide import decide


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("t.csv", "seed,gain\n1,0.25\n2,1.5\n"),
        ("t.csv", "\ufeffgain,seed\r\n0.25,1\r\n1.5,2"),
        ("t.csv", "seed;gain\n1;0,25\n2;1,5\n"),
        ("t.csv", 'seed,gain\n1,"0,25"\n2,"1,5"\n'),
        ("t.csv", "sep=;\nseed;gain\n1;0.25\n2;1.5\n"),
        ("t.csv", "Nap study, 2027\n\nSeed , Gain\n\n1, 0.25 \n\n2, 1.5\n,\n"),
        ("t.csv", "seed,gain,\r1,2.5e-1,\r2,+1.5,\r"),
        ("t.csv", "gain\n0,25\n1,5\n"),
        ("t.tsv", 'note\tgain\n"a\tb"\t0.25\né\t1.5\n'),
        ("t.json", '\ufeff[{"gain": 0.25, "other": NaN}, {"gain": "1.5"}]'),
        ("t.jsonl", '{"gain": 0.25}\r\n\r\n{"Gain": 1.5}\r\n'),
        ("t.csv", "gain\n0.25\n1.5\n".encode("utf-16")),
        ("t.csv", "site;gain\nKöln;0,25\nGraz;1,5\n".encode("cp1252")),
        ("t.csv", "gain\r\r\n0.25\r\r\n1.5\r\r\n"),
        ("t.csv", "Nap study,,\n,,\nseed,gain,note\n1,0.25,\n2,1.5,\n"),
        ("t.csv", "Nap study, 2027\n\nseed,gain\n1,0.25\n2,1.5\n"),
        ("t.csv", "# seed=1, lr=3\nseed,gain\n1,0.25\n2,1.5\n"),
        ("t.tsv", "Naps\nseed\tgain\n1\t0,25\n2\t1,5\n"),
        ("t.csv", "Naps\n\ngain\n0.25\n1.5\n"),
        ("t.csv", "seed|gain\n1|0.25\n2|1.5\n"),
        ("t.csv", f"gain,text\n0.25,{'x' * 140_000}\n1.5,\n"),
        ("t.tsv", 'answer\tgain\n"To be\t0.25\nis 5"\t1.5\n'),
        ("t.tsv", 'answer\tgain\n"Yes" he said\t0.25\nno\t1.5\n'),
        ("t.tsv", 'answer\tgain\n"two\nlines"\t0.25\nno\t1.5\n'),
    ],
    ids=lambda each: str(each)[:30],
)
def test_same_answer_however_it_is_saved(name, table):
    assert value("count(t)", table, name) == "2"
    assert value("sum(t.gain) == 1.75 and count(t) == 2", table, name) is True


@pytest.mark.parametrize(
    ("name", "table"), [("t.csv", "Re\u0301gion\ncafe\u0301\n"), ("t.json", '{"re\\u0301gion": "cafe\\u0301"}')]
)
def test_decomposed_accents(name, table):
    assert value("t.région == 'café'", table, name) is True


@pytest.mark.parametrize(
    ("name", "table", "line", "why"),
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
        ("t.json", '[{"gain": 1},\n{"gain": [2, 3]}]', 2, "several values"),
        ("t.jsonl", '{"gain": 1}\n{"gain": ', 2, "not valid JSON"),
        ("t.json", "[" * 100_000, 1, "nested too deeply"),
        ("t.csv", "seed,gain\n1,1\n,\n2,2\n", 3, "empty row is ambiguous"),
        ("t.csv", "seed;gain\n;\n2;2\n", 2, "empty row is ambiguous"),
        ("t.csv", "gain\n1\n\n2\n3\n", 3, "empty row is ambiguous"),
        ("t.csv", 'gain\n1\n2\n""\n', 4, "missing"),
        ("t.csv", "seed,gain\n1,0,25\n2,1,5\n", 2, "3 cells"),
        ("t.csv", "status\nok\ngain\n", 1, "no header row"),
        ("t.csv", ",0\nloss,0.1\ngain,0.9\n", 1, "no header row"),
        ("t.csv", "gain\n1,234\n", 2, "ambiguous"),
        ("t.csv", "\n\n", None, "blank"),
        ("t.json", "", None, "blank"),
        ("t.xlsx", b"PK\3\4\0\0", 1, "Save it as CSV"),
        ("t.json", '{"seed": 1, "gain": [0.5, 0.7]}', 1, "several values"),
        ("t.json", '{"gain": {"train": 0.9, "test": 0.5}}', 1, "several values"),
        ("t.json", '[{"seed": 1, "gain": 1},\n{"seed": "mean", "gain": 1}]', 2, "summary"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_doubtful_table_is_never_read(name, table, line, why):
    said = cause("sum(t.gain)", table, name)
    assert why in said and (f"{name}:{line}" if line else f"{name}: ") in said


@pytest.mark.parametrize(
    ("expression", "name", "table", "expected"),
    [
        ("count(t)", "t.csv", ",error\n0,OOM\n", "1"),
        ("count(t)", "t.csv", "error\n", "0"),
        ("count(t)", "t.csv", "arm,seed,acc\n", "0"),
        ("count(t)", "t.jsonl", "", "0"),
        ("count(t.error)", "t.json", "[]", "0"),
        ("count(t.error)", "t.json", '{"error": null}', "0"),
        ("count(t.error)", "t.csv", 'error\n""\n""\n', "0"),
        ("count(t.error)", "t.csv", "error\nNone\nOOM\nNone\n", "1"),
        ("count(t.error)", "t.csv", "error\nnone\nnone\n", "0"),
        ("count(t.acc)", "t.csv", "acc\nnone\n0.5\n", "1"),
        ("sum(t.acc)", "t.csv", "acc\n1.234\n2.345\n", "3.579"),
        ("count(t.aug)", "t.csv", "aug\nnone\nflip\n", "2"),
        ("count(t.aug == 'flip')", "t.csv", "aug\nNone\nflip\n", "1"),
        ("t.aug == 'none'", "t.json", '{"aug": "none"}', True),
        ("count(t.depth == 'None')", "t.csv", "depth\nNone\n3\n", "1"),
        ("count(where(t.acc, t.region == 'NA'))", "t.csv", "region,acc\nNA,1\nNA,NA\nEU,3\n", "1"),
        ("sum(t.gain) + count(t)", "t.json", '{"seed": [1, 2], "gain": [0.25, 1.5]}', "3.75"),
        ("t.top['5']", "t.json", '{"top": {"1": 0.7, "5": 0.9}}', "0.9"),
        ("t.val.acc", "t.json", '{"val.acc": 0.9}', "0.9"),
        ("t.val.acc", "t.json", '{"val": [{"acc": [0.9]}]}', "0.9"),
    ],
)
def test_right_value(expression, name, table, expected):
    assert value(expression, table, name) == expected


@pytest.mark.parametrize(
    "table", ["0.9\n0.8\n", "1,0.9\n2,0.8\n", "a,b,\n1,2,note\n", "error\nOOM, killed\n", "Naps\nacc\n0.9\n"]
)
def test_rows_are_not_counted_without_a_plain_header(table):
    assert "plainly the header" in cause("count(t)", table)


def test_object_of_arrays_is_not_counted_until_a_column_is_read():
    assert "one row or as many" in cause("count(t)", '{"loss": [3, 2, 1]}', "t.json")


def test_column_that_only_some_files_have():
    files = {"a.json": '{"acc": 1, "error": "OOM"}', "b.json": '{"acc": 1}', "c.json": "[]"}
    found = verdict_on(files, metrics={"some": "count(t.error)", "none": "count(t.errors)"})
    assert (found.metrics, list(found.unknown)) == ({"some": "1", "none": None}, ["none"])


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ("seed,acc\n1,0.3\n2,0.2\nstd,0.08\n", 4),
        ("seed,acc\nMean ,0.5\n1,0.3\n2,0.2\n", 2),
        ("acc,seed\n0.3,1\n0.2,2\n0.26,all\n", 4),
        (",acc\n0,0.3\n1,0.2\nmean,0.25\n", 4),
        ("model,set,acc\nknn,iris,0.3\nknn,wine,0.2\nknn,All,0.22\n", 4),
        ("set,acc\niris,0.9\nAverage,0.533\nwine,0.4\ndigits,0.3\n", 3),
        ("model,set,acc\na,x,0.2\na,y,0.4\na,avg,0.3\nb,x,0.5\nb,y,0.7\nb,avg,0.6\n", 4),
        ("model,set,acc\na,x,0.2\nb,x,0.5\na,y,0.4\nb,y,0.7\na,avg,0.3\nb,avg,0.6\n", 6),
        ("set,acc\nx,0.2\ny,0.4\nz,0.6\nSD,0.2\n", 5),
        ("set,acc\nx,0.2\ny,0.4\nmax,0.4\n", 4),
        ("acc,note\n0.2,\n0.4,\n0.6,Total\n", 4),
        ("set,acc\nx,0.2\ny,0.4\nMean (n=2),0.3\n", 4),
        ("set,acc\nx,0.2\ny,0.4\navg_all,0.3\n", 4),
        ("set,seed,acc\nx,1,0.2\ny,1,0.4\nz,1,0.8\n,1.0,0.4666666666666666\n", 5),
        ("seed,acc\n1,0.2\n2,0.4\n3,0.8\n2.0,0.4666666666666666\n1.0,0.3055\n", 5),
        ("seed;acc\n1;0,2\n2;0,4\n3;0,8\n;0,47\n", 5),
        ("set,acc\nx,2\ny,4\nz,8\n,14\n", 5),
    ],
)
def test_summary_row_is_named(table, line):
    assert f"t.csv:{line}: the row" in cause("mean(t.acc)", table)


@pytest.mark.parametrize(
    "table",
    [
        "pool,acc\nmean,0.9\nmax,0.8\n",
        "pool,acc\ncls,0.7\nmax,0.8\nmean,0.9\n",
        "pool,seed,acc\ncls,1,0.7\ncls,2,0.8\nmean,1,0.75\nmean,2,0.9\n",
        "country,acc\nDE,0.7\nFR,0.8\nSE,0.9\n",
        "answer,acc\ngood,1\npoor,0\naverage,1\ngood,1\nall,0\n",
        "set,acc\nw,0.2\nx,0.4\ny,0.6\nz,0.4\n",
        "seed,acc\n1,0.1\n2,0.2\n4,0.4\n5,0.5\n3,0.3\n",
        "set,note,acc\nw,a,0.2\nx,b,0.4\ny,c,0.6\nz,,0.4\n",
        "set,acc\nw,0.2\nx,0.4\ny,0.6\n,0.5\n",
        "set,acc\nw,inf\nx,-inf\ny,0.6\n,0.5\n",
    ],
)
def test_label_of_data_is_no_summary(table):
    assert value("count(t.acc)", table) == str(table.count("\n") - 1)


def test_label_that_the_protocol_names_is_no_summary():
    table = "pool,acc\ncls,0.7\nlast,0.9\nmean,0.8\n"
    assert value("mean(where(t.acc, t.pool != 'mean'))", table) == "0.8"
    assert value("count(t)", table, key={"pool": ["cls", "last", "mean"]}) == "3"


def test_summary_that_where_leaves_out_does_no_harm():
    table = "set,acc\nx,0.2\ny,0.4\nmean,0.3\nstd,0.1\n"
    assert value("where(t.acc, t.set == 'mean') - where(t.acc, t.set == 'x')", table) == "0.1"
    assert "t.csv:5: the row `std`" in cause("mean(where(t.acc, t.set != 'mean'))", table)


def test_summary_in_a_file_of_its_own():
    files = {f"seed_{seed}.json": '{"acc": 0.5}' for seed in (1, 2, "mean")}
    assert (
        "seed_mean.json:1: the row"
        in verdict_on(files, {"files": "seed_{seed}.json"}, metrics={"m": "sum(t.acc)"}).cause
    )


def test_each_content_is_read_once():
    cache, keys = {}, protocol("data: {t: '*.csv'}\nmetrics: {m: sum(t.a)}")
    states = [{"a.csv": b"a\n1\n"}, {"a.csv": b"a\n1\n", "b.csv": b"a\n2\n"}, {"a.csv": b"a\n5\n", "b.csv": b"a\n2\n"}]
    assert [decide("S", keys, {"t": files}, cache).metrics["m"] for files in states] == ["1", "3", "7"]
    assert len(cache) == 3
