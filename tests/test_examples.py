"""The worked examples in records/: their history here, and their gates on made-up data."""

import json

import pytest
from lab import PROJECT, Lab

import prereg_ledger


@pytest.fixture(scope="module")
def ledger():
    if Lab(PROJECT).git("rev-parse", "--is-shallow-repository", "--show-prefix", code=None) != "false":
        pytest.skip("this is no full clone of the project")
    return {record.id: record for record in prereg_ledger.verify(PROJECT, rev="HEAD").records}


def test_events(ledger):
    def told(id):
        return ledger[id].state, ledger[id].stamp, [(each.kind, each.timing) for each in ledger[id].blocks]

    assert told("H-CYCLE-01") == ("withdrawn", None, [("correction", "before-results")])
    assert told("S2.1") == ("frozen", "prospective", [("amendment", "before-results")])
    assert told("R12-CDRL") == ("frozen", "retrospective", [])
    assert told("Cut-3") == ("held", None, [("note", "before-results")])


def test_published_outcomes(ledger):
    margins, loop = ledger["R12-CDRL"].verdict, ledger["S2.1"].verdict
    assert (margins.verdicts, list(margins.metrics.values())) == (
        {"primary": "REJECT"},
        ["-0.7759", "-0.0205", "-0.7783"],
    )
    assert (loop.verdicts, loop.metrics) == ({"primary": "REFUTE"}, {"delta": "0.0", "rho": None, "vanilla": "0.0"})


def replay(lab, folder, id, *commits):
    """Freeze the example's plan without its blocks, and commit these files under its folder."""
    plan = (PROJECT / "records" / folder / "plan.md").read_text("utf-8")
    lab.freeze(plan.split("\n## Correction")[0], f"records/{folder}/plan.md", id, ())
    for files in commits:
        lab.commit({f"records/{folder}/{name}": text for name, text in files.items()})
    return lab.verdict(id).verdicts


def gains(label, **rows):
    return f"{label},gain,low,high\n" + "".join(
        f"{name},{gain},{gain - 0.01},{gain + 0.01}\n" for name, gain in rows.items()
    )


@pytest.mark.parametrize(
    ("change", "verdicts"),
    [
        ({"identity": False}, "VOID VOID VOID VOID"),
        ({"violations": 1}, "VOID VOID VOID VOID"),
        ({"flat": (1, 1), "reversed": 1}, "PASS - - PASS"),
        ({"reversed": -1}, "- - - FALSIFIES"),
        ({"flat": (1, 1)}, "- FALSIFIES - -"),
        ({"decoys": 1}, "- PASS - -"),
        ({"flat": (1, 0)}, "- - FALSIFIES -"),
        ({"flat": (0.05, 0.05), "reversed": 0.05}, "- - - -"),
    ],
    ids=["void", "void bound", "G1", "G2", "G3", "G4", "G5", "G6"],
)
def test_every_gate_of_the_schedule_study(lab, change, verdicts):
    made = {"identity": True, "violations": 0, "flat": (0, 0), "reversed": 0, "decoys": 0} | change
    near = made["decoys"] or int(made["reversed"] == 1)
    summary = {"floor": 0.1, "interaction_low": 0.5, "near_over_flat_low": 0.5, "fitted_low": 1.5, "fitted_high": 1.7}
    scores = {
        "scores/over_flat.csv": gains("payload", full=made["flat"][0], neutral=made["flat"][1]),
        "scores/over_reversed.csv": gains("payload", full=made["reversed"], neutral=made["reversed"]),
        "scores/over_decoys.csv": gains("arm", near=near, lower=made["decoys"], higher=made["decoys"]),
        "scores/summary.json": json.dumps(summary),
    }
    proofs = {"proofs.json": json.dumps({"identity": made["identity"], "bound_violations": made["violations"]})}
    found = replay(lab, "h-cycle-01", "H-CYCLE-01", proofs, scores)
    assert found == dict(zip(["H1", "H1a", "H1b", "H2"], verdicts.replace("-", "NOT_ESTABLISHED").split(), strict=True))
    assert lab.rules() == []


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ({"residual": 0.51}, "BLOCKED"),
        ({"misses": 2}, "NO_CONVERGENCE"),
        ({"route_error": 2.1}, "PROXY_COLLAPSE"),
        ({"style_shift": 0.6}, "PROXY_COLLAPSE"),
        ({"baseline_style_shift": 1.9}, "INCONCLUSIVE"),
        ({"fails_at_boundaries": False}, "BOUNDARY_FAILURE"),
        ({}, "NARROW_PASS"),
    ],
)
def test_every_outcome_of_the_halo_study(lab, change, outcome):
    made = {"residual": 0.5, "misses": 1, "route_error": 2, "style_shift": 0.5, "baseline_style_shift": 2}
    made |= {"fails_at_boundaries": True} | change
    frames = "residual,error\n" + "".join(
        f"{made['residual']},{-9 if n < made['misses'] else 1.5}\n" for n in range(10)
    )
    lab.commit({"README.md": "The agent is traceable.\n"})
    files = {"results/frames.csv": frames, "results/edits.json": json.dumps(made)}
    assert replay(lab, "cut-3", "Cut-3", files) == {"primary": outcome}
    assert set(lab.rules()) == {"result-while-held", *["forbidden-phrase"] * (outcome != "NARROW_PASS")}
