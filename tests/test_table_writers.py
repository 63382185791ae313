"""Tables as pandas, polars, R and LibreOffice really write them."""

import io
import random
import subprocess
import sys

import pytest
from gating import cause, value, verdict_on
from lab import needs

pandas = pytest.importorskip("pandas")
polars = pytest.importorskip("polars")

COLUMNS = {
    "site": ["Köln", 'the "old" one', "a, b; c"],
    "aug": ["none", "flip", "crop"],
    "ok": [True, False, True],
    "acc": [0.25, 1.234, 1e-7],
    "gap": [1.5, None, 2.0],
}
CHECK = (
    "count(t) == 3 and sum(t.acc) == 1.4840001 and count(t.gap) == 2 and count(not t.ok) == 1"
    " and where(t.site, t.aug == 'none') == 'Köln'"
)
R_FRAME = """
d <- data.frame(site = c("K\\u00f6ln", 'the "old" one', "a, b; c"), aug = c("none", "flip", "crop"),
                ok = c(TRUE, FALSE, TRUE), acc = c(0.25, 1.234, 1e-7), gap = c(1.5, NA, 2))
"""


def assert_read(file):
    assert value(CHECK, file.read_bytes(), file.name) is True, file.name
    assert value("count(t)" if file.name != "i.json" else "count(t.acc)", file.read_bytes(), file.name) == "3"


@pytest.mark.parametrize(
    ("name", "method", "options"),
    [
        ("t.csv", "to_csv", {}),
        ("t.csv", "to_csv", {"index": False, "sep": ";", "decimal": ",", "encoding": "cp1252"}),
        ("t.csv", "to_csv", {"quoting": 1, "encoding": "utf-8-sig", "lineterminator": "\r\n"}),
        ("t.tsv", "to_csv", {"sep": "\t", "encoding": "utf-16"}),
        *(("t.json", "to_json", {"orient": each}) for each in ("columns", "records", "index", "split", "table")),
        ("t.jsonl", "to_json", {"orient": "records", "lines": True}),
        ("t.parquet", "to_parquet", {}),
    ],
    ids=str,
)
def test_pandas(tmp_path, name, method, options):
    frame = pandas.DataFrame(COLUMNS, index=[3, 1, 7])
    getattr(frame.astype({"aug": "category"}), method)(tmp_path / name, **options)
    assert_read(tmp_path / name)


@pytest.mark.parametrize("kind", ["csv", "json", "ndjson", "parquet"])
def test_polars(tmp_path, kind):
    frame = polars.DataFrame(COLUMNS).cast({"acc": polars.Float32})
    getattr(frame, f"write_{kind}")(tmp_path / f"t.{kind}")
    assert_read(tmp_path / f"t.{kind}")


@pytest.mark.parametrize("columns", [["acc"], ["acc", "loss"]])
def test_row_of_missing_values_is_never_dropped(columns):
    frame = {name: [0.9, None, 0.8] for name in columns}
    for text in pandas.DataFrame(frame).to_csv(index=False), polars.DataFrame(frame).write_csv():
        assert "t.csv:3" in cause("mean(t.acc)", text)


def test_summaries_that_pandas_adds():
    frame = pandas.DataFrame({"arm": list("aabbb"), "acc": [0.1, 0.2, 0.3, 0.5, 0.9]})
    margins = frame.pivot_table("acc", "arm", margins=True)
    for table in margins, frame.describe(), pandas.concat([frame, frame[["acc"]].agg(["std"])]):
        assert "summary" in cause("mean(t.acc)", table.to_csv())
        assert "summary" in cause("mean(t.acc)", table.to_parquet() if table is margins else table.to_csv(sep="\t"))


def test_nested_and_broken_parquet(tmp_path):
    polars.DataFrame({"val": [{"acc": 0.1}, {"acc": 0.2}], "curve": [[1, 2], [3]]}).write_parquet(tmp_path / "t")
    data = (tmp_path / "t").read_bytes()
    assert value("sum(t.val.acc)", data, "t.parquet") == "0.3"
    assert "several values" in cause("sum(t.curve)", data, "t.parquet")
    assert "not a whole Parquet file" in cause("count(t)", data[:-9], "t.parquet")
    assert "cannot be read as Parquet" in cause("count(t)", data[:20] + data[-8:], "t.parquet")


def test_parquet_is_not_unpacked_past_its_limits():
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def saved(column):
        parquet.write_table(arrow.table({"a": column}), file := io.BytesIO(), store_schema=False)
        return file.getvalue()

    assert "5,000,000 rows" in cause("count(t)", saved(arrow.repeat(True, 5_000_001)), "t.parquet")
    twenty_gigabytes = arrow.DictionaryArray.from_arrays([0] * 100_000, ["x" * 200_000])
    assert value("distinct(t.a)", saved(twenty_gigabytes), "t.parquet") == "1"


def test_damaged_parquet_gives_a_value_or_a_cause():
    data, dice, read = pandas.DataFrame(COLUMNS).to_parquet(), random.Random(1), 0
    for _ in range(200):
        at = dice.randrange(len(data))
        damaged = data[:at] + dice.randbytes(1) + data[at + 1 :]
        found = verdict_on({"t.parquet": damaged}, metrics={"m": CHECK}, gates=[{"id": "g", "verdict": "V"}])
        assert found.decided or found.cause
        read += found.decided
    assert 0 < read < 200


def test_parquet_without_the_extra(monkeypatch):
    data = pandas.DataFrame(COLUMNS).to_parquet()
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert "pip install 'prereg-ledger[parquet]'" in cause("count(t)", data, "t.parquet")


@needs("soffice")
def test_libreoffice_in_german(tmp_path, monkeypatch):
    """Semicolons, decimal commas, WAHR and FALSCH, Windows-1252, and a title that is padded with separators."""
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    (tmp_path / "t.csv").write_bytes(f"Nap study\n\n{pandas.DataFrame(COLUMNS).to_csv(index=False)}".encode())
    reading, writing = "--infilter=CSV:44,34,76,1,,1033,false,true", "csv:Text - txt - csv (StarCalc):59,34,1"
    command = ["soffice", "--headless", reading, "--convert-to", writing, "--outdir", "saved", "t.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert_read(tmp_path / "saved/t.csv")


@needs("Rscript")
def test_r(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    script = """
    write.csv(d, "a.csv"); write.csv2(d, "b.csv"); write.csv(d, "c.csv", row.names = FALSE, na = "")
    write.table(d, "d.txt"); write.table(d, "e.tsv", sep = "\\t"); write.table(d, "f.tsv", sep = "\\t", quote = FALSE)
    write.table(d, "g.csv", sep = ",", qmethod = "double")
    jsonlite::write_json(d, "h.json", digits = NA); jsonlite::write_json(as.list(d), "i.json", digits = NA)
    jsonlite::stream_out(d, file("j.ndjson"), digits = NA, verbose = FALSE)
    jsonlite::write_json(list(acc = 0.9, fit = list(ok = TRUE), error = NULL), "../one.json")
    write.table(d["acc"], "../one.txt")
    """
    (folder := tmp_path / "r").mkdir()
    subprocess.run(["Rscript", "-"], input=(R_FRAME + script).encode(), cwd=folder, check=True, capture_output=True)
    files = list(folder.iterdir())
    assert len(files) == 10
    for file in files:
        assert_read(file)
    assert value("t.acc == 0.9 and t.fit.ok and count(t.error) == 0", (tmp_path / "one.json").read_bytes(), "t.json")
    assert value("sum(t.acc)", (tmp_path / "one.txt").read_bytes(), "t.txt") == "1.4840001"
