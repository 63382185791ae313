"""Seeded mutations of pointers and results: each reader gives an answer or one of the product's own errors."""

import json
import random
import re

from experiments import HIGH, LOW, dvc_listing, dvc_lock, dvc_pointer, lfs_pointer, md5, measurements
from test_fuzz import ROUNDS, answers, mutants

from prereg_ledger.ledger import pointers
from prereg_ledger.text import gist

PIPELINE = "stages:\n  train:\n    wdir: sub\n  fit:\n    foreach: [a, b]\n    do: {wdir: out}\n"
DOCUMENT = json.dumps({"runs": [{"acc": 0.91234567, "seed": 1}, {"acc": 1e-05, "name": "é"}], "ok": True})


def assert_sound(targets):
    for path, (content, _) in targets.items():
        assert not path.startswith("/") and ".." not in path.split("/")
        assert re.fullmatch(r"md5:[0-9a-f]{32}(\.dir)?", content)


def test_dvc_files():
    inline = f"wdir: ..\nouts:\n- path: out\n  files:\n  - {{relpath: a.csv, md5: {md5(LOW)}, size: 10}}\n"
    samples = mutants(inline, *dvc_pointer("a.csv", LOW).values(), *dvc_pointer("out", {"a.csv": LOW}).values())
    assert answers(lambda text: assert_sound(pointers.dvc_targets(text.encode(), "sub/a.dvc", None)), samples)


def test_dvc_lock_and_its_pipeline():
    def read(lock, pipeline):
        assert_sound(pointers.dvc_targets(lock.encode(), "dvc.lock", pipeline.encode()))

    lock = dvc_lock({"a.csv": LOW, "../out": {"b.csv": HIGH}})
    assert answers(lambda text: read(text, PIPELINE), mutants(lock))
    assert answers(lambda text: read(lock, text), mutants(PIPELINE))


def test_dvc_listings():
    samples = mutants(dvc_listing({"a.csv": LOW, "deep/../b.csv": HIGH}))
    assert answers(lambda text: assert_sound(pointers.dvc_listing(text.encode(), "out")), samples)


def test_lfs_pointers():
    def read(text):
        if target := pointers.lfs_target(text.encode()):
            assert re.fullmatch("sha256:[0-9a-f]{64}", target.content) and f"oid {target.content}" in text

    assert answers(read, mutants(lfs_pointer(LOW))) == ROUNDS


def test_any_bytes_can_be_compared():
    def read(text):
        for data in text.encode(), text.encode("utf-16"), text.encode()[1:]:
            assert re.fullmatch("(gist:[0-9a-f]{32})?", gist.gist(data) or "")
            assert b"" not in gist.rows(data) and any(gist.layouts(data))
            assert not (gist.is_trivial(data) and gist.is_distinctive(data))

    assert answers(read, mutants(DOCUMENT, measurements("a"), "[" * 2000 + "]" * 2000)) == ROUNDS


def test_layout_changes_no_gist_and_any_digit_does():
    dice = random.Random(1)
    for _ in range(ROUNDS):
        rows = [[dice.randrange(1, 10**6) / 1000 for _ in range(3)] for _ in range(dice.randrange(1, 5))]
        edited = json.loads(json.dumps(rows))
        dice.choice(edited)[dice.randrange(3)] += 0.001

        def as_table(rows):
            comma, end, cell = (
                dice.choice([",", ", "]),
                dice.choice(["\n", " \r\n", "\n\n"]),
                dice.choice(["{}", '"{}"']),
            )
            return "".join(comma.join(map(cell.format, row)) + end for row in [["a", "b", "c"], *rows]).encode()

        def as_json(rows):
            document = {"rows": rows, "by": "é"}
            return json.dumps(document, indent=dice.choice([None, 2]), sort_keys=dice.random() < 0.5).encode()

        for write in as_table, as_json:
            assert gist.gist(write(rows)) == gist.gist(write(rows)) != gist.gist(write(edited))
