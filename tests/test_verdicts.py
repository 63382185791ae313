"""Gates over committed results."""

import json

import pytest
from lab import override, with_keys

KEYS = """
data: {r: out/*.json}
metrics: {gain: median(r.nap - r.awake)}
gates:
  - {id: complete, verdict: INVALID, when: count(r) != 3}
  - {id: better, verdict: ACCEPT, when: gain >= 0.05}
  - {id: otherwise, verdict: REFUTE}
"""
LOWER = override("gates: [{id: better, verdict: ACCEPT, when: gain >= 0.01}, {id: otherwise, verdict: REFUTE}]")


def seeds(*scores):
    return {f"out/{n}.json": json.dumps({"nap": score, "awake": 0.8}) for n, score in enumerate(scores)}


@pytest.fixture
def gated(lab):
    lab.freeze(with_keys(KEYS))
    return lab


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ((0.85, 0.85, 0.1), "ACCEPT"),
        ((0.849, 0.9, 0.1), "REFUTE"),
        ((0.9, 0.9), "INVALID"),
        ((0.9, 0.9, float("nan")), None),
    ],
)
def test_first_true_gate_wins(gated, scores, verdict):
    gated.commit(seeds(*scores))
    found = gated.prereg("verdict", "S", "--format", "json", code=0 if verdict else 3).json
    assert (found["verdicts"], found["stamp"]) == ({"primary": verdict}, "prospective")
    assert verdict or "out/2.json:1" in found["cause"]


def test_verdict_shows_observed_values_and_stands_in_status(gated):
    gated.commit(seeds(0.9, 0.9, 0.9))
    assert "gain = 0.1" in gated.prereg("verdict", "S").out
    assert "prospective 3 ACCEPT" in gated.prereg("status").words


def test_uncommitted_data_give_no_verdict(gated):
    gated.write(seeds(0.9, 0.9, 0.9))
    assert "no data has been committed" in gated.prereg("verdict", "S", code=3).words


@pytest.mark.parametrize(
    ("before", "verdict", "post_hoc"), [(0, "ACCEPT", None), (1, "REFUTE", "ACCEPT"), (3, "REFUTE", "ACCEPT")]
)
def test_amendment_moves_a_gate_only_before_all_data(gated, before, verdict, post_hoc):
    gated.commit(seeds(*[0.82] * before))
    gated.append(LOWER)
    gated.commit(seeds(0.82, 0.82, 0.82))
    found = gated.verdict()
    assert (found.verdicts["primary"], found.post_hoc and found.post_hoc["primary"]) == (verdict, post_hoc)


def test_pointing_at_fresh_data_after_a_refutation_is_post_hoc(gated):
    gated.commit(seeds(0.8, 0.8, 0.8))
    gated.append(override("data: {r: out/again/*.json}"))
    gated.commit({path.replace("out", "out/again"): text for path, text in seeds(0.9, 0.9, 0.9).items()})
    found = gated.verdict()
    assert (found.verdicts, found.post_hoc) == ({"primary": "REFUTE"}, {"primary": "ACCEPT"})


def test_deleting_a_seed_decides_nothing(gated):
    gated.commit(seeds(0.9, 0.9, 0.1, 0.1))
    gated.commit({"out/3.json": None})
    assert gated.verdict().verdicts == {"primary": None}


def test_each_claim_has_its_own_verdict(lab):
    keys = """
    data: {r: out/r.json}
    gates:
      - {id: broken, verdict: VOID, when: not r.ok}
      - {id: one, verdict: PASS, when: r.a > 0, claims: [H1]}
      - {id: two, verdict: PASS, when: r.b > 0, claims: [H2]}
      - {id: otherwise, verdict: OPEN}
    """
    lab.freeze(with_keys(keys))
    lab.commit({"out/r.json": '{"ok": true, "a": 1, "b": 0}'})
    assert lab.verdict().verdicts == {"H1": "PASS", "H2": "OPEN"}
    assert "H1 PASS; H2 OPEN" in lab.prereg("status").words
    lab.commit({"out/r.json": '{"ok": false}'})
    assert lab.verdict().verdicts == {"H1": "VOID", "H2": "VOID"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("gain >= 0.05", "gain >=", "does not parse"),
        ("gain >= 0.05", "gian >= 0.05", "Did you mean `gain`"),
        ("gain >= 0.05", "9**9**9 > 1", "not allowed"),
        ("r.nap", "q.nap", "not a table"),
        ("median", "mode", "not a function"),
        ("r.nap", "gain", "circle"),
        ("data:", "verdicts: [ACCEPT, INVALID]\ndata:", "`REFUTE` is not among"),
        ("id: better", "id: complete", "two gates"),
    ],
)
def test_freeze_refuses_a_bad_rule(lab, old, new, message):
    lab.write({"plan.md": with_keys(KEYS.replace(old, new))})
    assert message in lab.refused("freeze", "plan.md")
