"""The verdicts and figures that a write-up gives are held to the computed ones."""

from decimal import Decimal

import pytest
from experiments import GATES, findings, gains, gated
from lab import block, with_keys

from prereg_ledger.rules.declarations import declared_verdicts, unmatched_figure

VOCABULARY = ("ACCEPT", "REJECT", "NO_EFFECT")
TWO_CLAIMS = """
data: {t: "out/*.csv"}
claims: [H1, H2]
gates:
  - {id: a, claims: [H1], verdict: ACCEPT, when: "mean(t.gain) > 0"}
  - {id: b, claims: [H2], verdict: REJECT, when: "mean(t.gain) < 1"}
"""


@pytest.mark.parametrize(
    ("text", "declared"),
    [
        ("Verdict: ACCEPT", [("", "ACCEPT")]),
        ("- **Final verdict** — accept, narrowly.", [("", "ACCEPT")]),
        ("| Verdict | No effect |", [("", "NO_EFFECT")]),
        ("## 3. Verdict\n\n**Reject.**", [("", "REJECT")]),
        ("Verdict of S: REJECT", [("", "REJECT")]),
        ("Verdict: PROMISING", [("", "PROMISING")]),
        ("Verdict for H2: REJECT", [("H2", "REJECT")]),
        ("h1 verdict: accept", [("H1", "ACCEPT")]),
        ("Verdicts: H1 ACCEPT, H2 was REJECT", [("H1", "ACCEPT"), ("H2", "REJECT")]),
        ("| H1 | ACCEPT |\n| H2 | no-effect |", [("H1", "ACCEPT"), ("H2", "NO_EFFECT")]),
        ('{"verdict": "reject"}', [("", "REJECT")]),
        ('{"verdicts": {"H1": "ACCEPT", "H2": null, "H9": "REJECT"}}', [("H1", "ACCEPT")]),
        ("Verdict of PILOT: ACCEPT", []),
        ("Verdict: we come to that below.", []),
        ("If H1: ACCEPT holds, we go on.", []),
        ("H10: ACCEPT", []),
        ("```\nVerdict: ACCEPT\n```", []),
        ('{"verdict": "ACCEPT"', []),
        ('{"pilot": {"verdict": "ACCEPT"}}', []),
    ],
)
def test_spellings_of_a_verdict(text, declared):
    assert [each[:2] for each in declared_verdicts(text, "S", VOCABULARY, ["H1", "H2"])] == declared


@pytest.mark.parametrize(("second", "lines"), [("REJECT", []), ("ACCEPT", [4])])
def test_each_claim_is_held_to_its_own_verdict(lab, second, lines):
    lab.freeze(with_keys(TWO_CLAIMS))
    lab.commit({"out/a.csv": gains(0.5), "out/report.md": f"# Report\n\n- H1: ACCEPT\n- H2: {second}\n"})
    assert [(each.rule, each.line) for each in lab.verify().findings] == [("verdict-mismatch", at) for at in lines]


@pytest.mark.parametrize("keys", [GATES, TWO_CLAIMS], ids=["one claim", "two claims"])
@pytest.mark.parametrize(("form", "path"), [("text", "out/v.txt"), ("json", "out/v.json"), ("latex", "out/v.tex")])
def test_the_tools_own_output_is_checked(lab, keys, form, path):
    lab.freeze(with_keys(keys))
    lab.commit({"out/a.csv": gains(0.0212345678)})
    output = lab.prereg("verdict", "S", "--format", form).out
    lab.commit({path: output})
    assert lab.rules() == []
    lab.commit({path: output.replace("REJECT", "ACCEPT")})
    assert set(lab.rules()) == {"verdict-mismatch"}


def test_declaration_is_not_held_against_data_that_give_no_verdict(lab):
    gated(lab).commit({"out/report.md": "Verdict: ACCEPT\n\ngain = 0.5\n"})
    assert lab.rules() == []


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("mean_gain = 0.0449", None),
        ("The mean gain was 0.04.", None),
        ("**Mean gain**: 4.5%", None),
        (r"mean\_gain & $4.49e-2$", None),
        ("mean_gain: 0.09 in the pilot, and now mean_gain: 0.045", None),
        ("mean_gain > 0.5, and other_mean_gain = 3, mean_gains: 7", None),
        ("mean_gain = 0.05", "0.05"),
        ("mean_gain = 0.0450", "0.0450"),
        ("a mean gain of −0.045", "−0.045"),
        (r"Mean gain is 5.4\%", "5.4%"),
    ],
)
def test_figure_is_compared_at_its_printed_precision(text, wrong):
    assert unmatched_figure(f"Results\n{text}\n", "mean_gain", Decimal("0.0449")) == (wrong and (wrong, 2))


@pytest.mark.parametrize("path", ["out/report.md", "out/paper.tex", "plan.md"])
def test_wrong_figure_warns_until_it_is_corrected_or_disclosed(lab, path):
    gated(lab).commit({"out/a.csv": gains(0.06, 0.07), "out/log.txt": "gain: 0.3\n", "notes.md": "gain: 0.3\n"})
    assert lab.rules() == []
    if path == "plan.md":
        lab.append(block("Outcome", "The gain was 0.08."))
    else:
        lab.commit({path: "The gain was 0.08.\n"})
    assert findings(lab) == [("figure-mismatch", "warning", path)]
    finding = lab.finding("figure-mismatch")
    assert lab.read(path).split("\n")[finding.line - 1] == "The gain was 0.08." and "0.065" in finding.message
    if path == "plan.md":
        lab.prereg("disclose", finding.id, "--reason", "A typing error.")
    else:
        lab.commit({path: "The gain was 0.065.\n"})
    assert lab.rules() == []
