"""`verdict`: its preview and its formats."""

import csv
import io
import json

import pytest
from gating import verdict_on
from lab import EDITED, needs, override, with_keys

from prereg_ledger.render.verdict_figures import readable
from prereg_ledger.render.verdict_files import as_csv, as_latex

KEYS = """
data:
  r:
    files: out/{arm}/seed_{seed}.json
    key: {arm: [nap, awake], seed: [1, 2, 3]}
    pair: arm
metrics: {top_1: mean(r.nap.acc - r.awake.acc), n: count(r)}
gates:
  - {id: better, verdict: ACCEPT, when: top_1 > 0.1 and max(r.nap.acc) < 1}
  - {id: worse, verdict: REFUTE, when: top_1 < 0 and max(r.nap.acc) < 1}
  - {id: otherwise, verdict: OPEN}
"""


def runs(folder, *gains):
    scores = {"nap": [0.5 + gain for gain in gains], "awake": [0.5] * len(gains)}
    return {
        f"{folder}/{arm}/seed_{seed}.json": json.dumps({"acc": round(acc, 3), "note": f"{folder} {arm} {seed}"})
        for arm, own in scores.items()
        for seed, acc in enumerate(own, 1)
    }


@pytest.fixture
def done(lab):
    lab.freeze(with_keys(KEYS))
    lab.commit(runs("out", 0.1, 0.2, 0.2))
    return lab


def test_text_gives_each_value_once_and_rounded(done):
    said = done.prereg("verdict", "S").out
    assert (said.count("top_1 = 0.166667\n"), said.count("top_1 ="), said.count("max(r.nap.acc) = 0.7")) == (1, 1, 1)
    assert "The data are prospective" in said and "The record is frozen, with no findings" in said


@pytest.mark.parametrize(
    ("when", "a", "shown"),
    [
        ("m >= 0.8", "0.79999996", "0.79999996"),
        ("m > 0.8", "0.8000000412345", "0.80000004"),
        ("m > -0.1234567", "-0.1234567", "-0.1234567"),
        ("m > t.b", "0.33333341234", "0.3333334"),
        ("good", "0.4999999123", "0.4999999"),
        ("m > 0", "123456789.123", "123456789"),
        ("m > 0", "1e2", "100"),
        ("m > 0", "1.23456789e-30", "1.23457E-30"),
    ],
)
def test_rounding_never_turns_a_comparison(when, a, shown):
    gates = [{"id": "g", "verdict": "V", "when": when}]
    found = verdict_on({"t.csv": f"a,b\n{a},0.33333331\n"}, metrics={"m": "t.a", "good": "m >= 0.5"}, gates=gates)
    assert readable(found).metrics["m"] == shown


@pytest.mark.parametrize("format", ["text", "json", "latex", "csv"])
def test_every_format_shows_an_error_and_exits_1(done, format):
    done.commit({"plan.md": with_keys(KEYS, EDITED)})
    _, said, warned = done.prereg("verdict", "S", "--format", format, code=1)
    assert ("undisclosed error" in warned) == (format in ("latex", "csv"))
    assert "ACCEPT" in said and "frozen" in said and done.verdict().findings[0].rule in said


@pytest.mark.parametrize("flags", [[], ["--preview"], ["--format", "latex"], ["--format", "csv"]], ids=str)
def test_earlier_verdict_stands_beside_the_verdict_for_good(lab, flags):
    lab.freeze(with_keys(KEYS))
    first = lab.commit(runs("out", -0.1, -0.2, -0.2))
    last = lab.commit(runs("out", 0.1, 0.2, 0.2))
    lab.prereg("verdict", "S", *flags, code=1)
    lab.prereg("disclose", lab.finding("verdict-changed").id, "--reason", "The arms were swapped.")
    said = lab.prereg("verdict", "S", *flags).words
    assert all(word in said for word in ("ACCEPT", "REFUTE", f"in commit {first[:7]}", "verdict-changed", "disclosed"))
    assert (last[:7] in said) or flags == ["--preview"]


def test_csv_is_exact_until_digits_are_given(done):
    def rows(*flags):
        said = done.prereg("verdict", "S", "--format", "csv", *flags).out
        return {(row["kind"], row["name"]): row["value"] for row in csv.DictReader(io.StringIO(said))}

    assert rows()["metric", "top_1"] == done.verdict().metrics["top_1"]
    wanted = {("verdict", "primary"): "ACCEPT", ("metric", "top_1"): "0.17", ("metric", "n"): "3"}
    assert wanted.items() <= rows("--digits", "2").items()
    assert "every digit" in done.refused("verdict", "S", "--format", "json", "--digits", "2", code=2)


def odd_verdict():
    metrics = {"top_1": "t.a", "tiny": "-1 / 30000000", "half": "1 / 2", "label": "t.b", "x}\\input{y": "1 / 0"}
    gates = [{"id": "g", "verdict": "=A_1 & \\input{y} 100% ^^5c"}]
    return verdict_on({"t.csv": "a,b\n-0.82345,@SUM(1)\n"}, metrics=metrics, gates=gates)


def test_text_stays_text_in_a_spreadsheet():
    values = [row[3] for row in csv.reader(io.StringIO(as_csv(odd_verdict(), 2)))]
    assert values[1].startswith("'=A_1") and values[2:6] == ["-0.82", "-3.3E-8", "0.50", "'@SUM(1)"]


@needs("pdflatex")
def test_latex_compiles(lab):
    uses = r"\preregVerdict{S}{primary} \preregMetric{S}{top_1} $x = \preregMetric{S}{tiny}$ \preregStatus{S}{state}"
    paper = (
        r"\documentclass{article}\input{v}\input{v}\begin{document}%s\typeout{[\preregMetric{S}{half}]}\end{document}"
    )
    macros = as_latex(odd_verdict(), None)
    assert r"{\ensuremath{-0.823}}" in macros and r"{\ensuremath{-3.33\times10^{-8}}}" in macros
    lab.write({"v.tex": macros, "good.tex": paper % uses, "bad.tex": paper % r"\preregMetric{S}{top_5}"})
    assert "[0.500]" in lab.spawn("pdflatex", "-halt-on-error", "-draftmode", "good.tex").out
    assert "There is no S/metric/top_5" in lab.spawn("pdflatex", "-halt-on-error", "-draftmode", "bad.tex", code=1).out


@pytest.mark.parametrize("glob", ["../pilot", "../pilot/*/seed_*.json", "../pilot/{arm}/seed_{seed}.json"])
def test_preview_of_a_draft_on_ignored_pilot_files(lab, glob):
    lab.write({"s/plan.md": with_keys(KEYS), ".gitignore": "pilot/\n", **runs("pilot", 0.3, 0.4)})
    before = lab.snapshot()
    found = lab.prereg("verdict", "plan.md", "--preview", "--data", f"r={glob}", "--format", "json", folder="s").json
    assert (found["verdicts"], found["stamp"], found["preview"]) == ({"primary": "ACCEPT"}, None, True)
    assert "not held to its promised rows" in found["notes"][0] and lab.snapshot() == before


def test_preview_of_a_file_of_keys(lab):
    lab.write({"keys.yaml": KEYS, **runs("out", 0, 0, 0)})
    assert "{OPEN (preview)}" in lab.prereg("verdict", "keys.yaml", "--preview", "--format", "latex").out


def test_preview_of_a_frozen_record_reads_the_disk_and_the_amendments(lab):
    lab.freeze(with_keys(KEYS))
    lab.append(override("metrics: {top_1: min(r.nap.acc - r.awake.acc)}"))
    assert "no file on disk matches" in lab.prereg("verdict", "S", "--preview", code=3).words
    lab.write(runs("out", -0.1, 0.4))
    assert "seed = 3" in lab.prereg("verdict", "S", "--preview", code=3).words
    lab.write(runs("out", -0.1, 0.4, 0.4))
    assert "Preview of S: REFUTE" in lab.prereg("verdict", "plan.md", "--preview").out
    assert not lab.verdict().decided


@pytest.mark.parametrize(
    ("flags", "message", "code"),
    [
        ([], "prereg verdict plan.md --preview", 2),
        (["--data", "r=x"], "Add --preview", 2),
        (["--preview", "--data", "x"], "NAME=GLOB", 2),
        (["--preview", "--data", "rr=x"], "Did you mean `r`", 2),
        (["--preview", "--data", "r=../x"], "outside the repository", 2),
        (["--preview", "--data", "r={a:03d}"], "plain name in braces", 2),
        (["--preview", "--data", "r=x/*"], "no file on disk matches `x/*`", 3),
    ],
)
def test_wrong_use_of_preview(lab, flags, message, code):
    lab.write({"plan.md": with_keys(KEYS)})
    assert message in lab.refused("verdict", "plan.md", *flags, code=code)


def test_new_draft_is_found_by_its_id(lab):
    lab.prereg("new", "KNN", "--template", "ml")
    assert "prereg verdict KNN.md --preview" in lab.refused("verdict", "KNN", code=2)
    assert "Preview of KNN" in lab.prereg("verdict", "KNN", "--preview", code=3).words


def test_preview_names_a_label_that_the_key_spells_otherwise(lab):
    keys = "data: {t: {files: out/runs.csv, key: {set: [iris, breast-cancer], seed: [1, 2]}}}\n"
    keys += "gates: [{id: g, verdict: V, when: mean(t.acc) > 0}]"
    pilot = {"pilot/runs.csv": "set,seed,acc\niris,9,0.5\nbreast_cancer,9,0.7\n", "pilot/train.log": "done\n"}
    lab.write({"plan.md": with_keys(keys), **pilot})
    found = lab.prereg("verdict", "plan.md", "--preview", "--data", "t=pilot", "--format", "json").json
    assert found["verdicts"] == {"primary": "V"} and len(found["notes"]) == 2
    assert "`set` holds `breast_cancer`, which `key` does not promise" in found["notes"][1]


def test_only_rows_that_can_be_compared_keep_their_long_digits():
    table = "a,b\n0.0166666666666667,1\n0.0166666666666666,1\n0.2916666666666668,0.2916666666666666\n"
    found = readable(verdict_on({"t.csv": table}, metrics={"x": "t.a", "y": "t.b", "wins": "count(x > y)"}))
    assert found.metrics["x"] == ["0.0166667", "0.0166667", "0.2916666666666668"]


def test_last_gate_is_not_said_to_need_all_claims_undecided(lab):
    gates = "gates: [{id: a, verdict: V, when: t.a > 0, claims: [H1]}, {id: b, verdict: OPEN}]"
    lab.write({"plan.md": with_keys(f"claims: [H1, H2]\ndata: {{t: t.csv}}\n{gates}"), "t.csv": "a\n1\n"})
    assert "true b: OPEN where no gate above decides" in lab.prereg("verdict", "plan.md", "--preview").words


def test_frozen_file_is_not_taken_for_a_draft(done):
    assert "no committed freeze has the ID `plan`" in done.refused("verdict", "plan", code=2)
