"""Whether a table only grew, or was only formatted."""

import pytest

from prereg_ledger.gates.compare import only_grew, same_rows

CSV = "seed,acc\n1,0.5\n2,0.30000000000000004\n"
JSON = '[{"seed": 1, "val": {"acc": 0.5}, "curve": [1, 2]}]'


@pytest.mark.parametrize(
    ("name", "old", "new", "same", "grew"),
    [
        ("t.csv", CSV, CSV.replace("\n", "\r\n") + "\r\n", True, True),
        ("t.csv", CSV, '"acc";"seed"\n0,50;1\n0,30000000000000004;2.0\n', True, True),
        ("t.csv", CSV, CSV + "3,0.9\n", False, True),
        ("t.csv", CSV, "seed,acc,loss\n0,0.9,1\n1,0.5,2\n2,0.3,\n", False, True),
        ("t.csv", ",acc\n0,0.5\n", ",acc\n0,0.1\n1,0.5\n", False, True),
        ("t.csv", "acc\n1\n2\n", "acc\n2\n1\n", False, True),
        ("t.csv", "", CSV, False, True),
        ("t.csv", CSV, CSV.replace("0.30000000000000004", "0.3"), False, False),
        ("t.csv", CSV, CSV.replace("0.5", "0.9") + "3,0.5\n", False, False),
        ("t.csv", CSV, "seed,acc\n1,0.5\n", False, False),
        ("t.csv", CSV, CSV.replace("acc", "loss"), False, False),
        ("t.csv", "acc\n0.5", "acc\n0.55\n", False, False),
        ("t.csv", "acc\n1\n1\n", "acc\n1\n2\n3\n", False, False),
        ("t.csv", "seed,acc\n1,\n", "seed,acc\n1,0.9\n2,0.9\n", False, False),
        ("t.csv", "Score 0.1\n\n" + CSV, "Score 0.9\n\n" + CSV, False, True),
        ("t.json", JSON, '[\n  {"val": {"acc": 0.50}, "curve": [1.0, 2], "seed": 1}\n]\n', True, True),
        ("t.json", JSON, JSON[:-1] + ', {"seed": 2}]', False, True),
        ("t.json", JSON, JSON.replace("[1, 2]", "[1, 3]"), False, False),
        ("t.json", JSON, JSON.replace("0.5", "0.9"), False, False),
        ("t.json", JSON, JSON[:-1], False, False),
        ("t.json", '{"acc": {"0": 0.5}}', '{"acc": {"0": 0.5, "1": 0.7}}', False, True),
        ("t.json", '{"top": {"1": 0.5, "5": 0.9}}', '{"top": {"5": 0.5, "1": 0.9}}', False, False),
        ("t.jsonl", '{"acc": 1}\n', '{"acc": 1}\n{"acc": 2}\n', False, True),
        ("t.bin", "\0a", "\0ab", False, False),
    ],
)
def test_change(name, old, new, same, grew):
    assert (same_rows(name, old.encode(), new.encode()), only_grew(name, old.encode(), new.encode())) == (same, grew)
