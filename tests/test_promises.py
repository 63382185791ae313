"""Each promise of a protocol, kept and broken."""

import pytest
from lab import GOOD, PLAN, block, numbers, override, with_keys


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({}, []),
        ({"eval/a.json": "[2]"}, ["pin-changed"]),
        ({"eval/a.json": None}, ["pin-changed"]),
        ({"eval/b": "x"}, ["pin-changed"]),
    ],
)
def test_pins(lab, change, rules):
    lab.commit({"eval/a.json": "[1]"})
    lab.freeze(with_keys("pins: [eval/]"))
    lab.commit(change)
    lab.result()
    assert lab.rules() == rules


def test_pin_matters_only_when_a_version_is_committed(lab):
    lab.commit({"split": "1"})
    lab.freeze(with_keys("pins: [split]"))
    lab.result()
    lab.commit({"split": "2"})
    assert lab.rules() == []
    lab.commit({"out/r.txt": numbers("again")})
    assert lab.rules() == ["pin-changed"]


def test_amendment_can_pin_again_beforehand(lab):
    lab.commit({"split": "1"})
    lab.freeze(with_keys("pins: [split]"))
    lab.commit({"split": "2"})
    lab.append(override("pins: [split]"))
    lab.result()
    assert lab.rules() == []


def test_pinned_baseline_is_no_origin(lab):
    lab.result("baseline.txt")
    lab.freeze(with_keys("pins: [baseline.txt]"))
    lab.commit({"out/r.txt": lab.read("baseline.txt")})
    assert lab.stamp() == GOOD


PROBE = "def probe(model):\n    return model.score()\n"


@pytest.mark.parametrize("early", [None, "src/probe.py", "scratch.py"])
def test_precedes(lab, early):
    if early:
        lab.commit({early: PROBE})
    lab.freeze(with_keys("precedes: [src/]"))
    lab.commit({**({early: None} if early else {}), "src/probe.py": PROBE})
    assert lab.rules() == (["built-before-freeze"] if early else [])


@pytest.mark.parametrize(
    ("commits", "kept"),
    [(["proofs/a", "out/r"], True), (["out/r", "proofs/a"], False), (["proofs/a out/r"], False), (["out/r"], False)],
)
def test_order(lab, commits, kept):
    lab.freeze(with_keys("order: [{first: proofs/**, then: out/**}]"))
    for paths in commits:
        lab.commit({path: path for path in paths.split()})
    assert lab.rules() == ([] if kept else ["stage-out-of-order"])


@pytest.mark.parametrize("once", [True, False])
def test_one_attempt(lab, once):
    lab.freeze(with_keys(f"one_attempt: {once}"))
    lab.result()
    lab.result("out/second.txt")
    assert lab.rules() == []
    lab.stage({"out/r.txt": numbers("again")})
    assert lab.verify(staged=True).ok != once
    lab.commit({})
    assert lab.rules() == ["result-overwritten"] * once


@pytest.mark.parametrize("text", [with_keys("hold: true"), "Status: filed; execution held.\n\n" + PLAN])
def test_hold_lasts_until_an_admission(lab, text):
    lab.freeze(text)
    assert lab.record().state == "held"
    lab.result("out/early.txt")
    lab.prereg("amend", "S", "--kind", "admission", "-m", "Calibrated.")
    lab.result()
    assert (lab.record().state, lab.finding("result-while-held").path) == ("frozen", "out/early.txt")


def test_held_out_data_is_no_hold(lab):
    lab.freeze("Status: frozen; held-out split sealed.\n\n" + PLAN)
    assert lab.record().state == "frozen"


@pytest.mark.parametrize(("due", "rules"), [("2020-01-01", ["overdue"]), ("2999-01-01", [])])
def test_due(lab, due, rules):
    lab.freeze(with_keys(f"due: {due}"))
    assert lab.rules() == rules
    lab.result()
    assert lab.rules() == []


def test_supersedes(frozen):
    frozen.freeze(with_keys("supersedes: [S]"), "next.md", "T", ["next/"])
    assert [record.state for record in frozen.verify().records] == ["superseded", "frozen"]


GATED = """
verdicts: [ADVANCE, REJECT]
forbidden_phrases: [{text: proven effect, in: [README.md], unless: ADVANCE}, breakthrough]
data: {r: out/r.json}
gates: [{id: up, verdict: ADVANCE, when: r.gain > 0}, {id: down, verdict: REJECT}]
"""


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"README.md": "A Proven\n*effect*.\n"}, True),
        ({"README.md": "A proven effect.\n", "out/r.json": '{"gain": -1}'}, True),
        ({"README.md": "A proven effect.\n", "out/r.json": '{"gain": 1}'}, False),
        ({"README.md": 'We never say "proven effect".\n\n> proven effect\n\nAn unproven effect.\n'}, False),
        ({"out/log.md": "A breakthrough!\n"}, True),
        ({"README.md": "A breakthrough!\n"}, False),
    ],
)
def test_forbidden_phrases(lab, files, found):
    lab.freeze(with_keys(GATED))
    lab.commit(files)
    assert lab.rules() == ["forbidden-phrase"] * found


@pytest.mark.parametrize(
    ("name", "text", "mismatch"),
    [
        ("a.md", "**Verdict:** REJECT, as the gain is negative.\n", False),
        ("a.md", "**Verdict:** ADVANCE\n", True),
        ("a.md", "## Verdict\n\nAdvance.\n", True),
        ("a.md", "Verdict: PROMISING\n", True),
        ("a.md", "The verdict: we will say more below.\n", False),
        ("a.json", '{"verdict": "ADVANCE"}', True),
        ("a.json", '{"verdict": "reject"}', False),
    ],
)
def test_declared_verdict(lab, name, text, mismatch):
    lab.freeze(with_keys(GATED))
    lab.commit({"out/r.json": '{"gain": -1}', f"out/{name}": text})
    assert lab.rules() == ["verdict-mismatch"] * mismatch


def test_bad_keys_in_an_appended_amendment_change_nothing(lab):
    lab.freeze(with_keys("hold: true"))
    lab.append(override("hold: false\nid: OTHER") + block("Note", "```prereg\nhold: false\n```"))
    assert (lab.rules(), lab.record().state) == (["protocol-invalid"], "held")
