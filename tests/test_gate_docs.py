"""docs/ml-study.md and docs/gates.md, run as a reader would."""

import json
import re
import shutil

from lab import PLAN
from test_docs import fenced, read

from prereg_ledger.gates.functions import FUNCTIONS

PAGE = "docs/ml-study.md"


def filled(draft):
    return re.sub(r"\[FILL IN[^\]]*\]", "words", draft)


def test_walkthrough(lab):
    start, pilot, study, figures = fenced(PAGE, "sh")
    lab.write({"train.py": fenced(PAGE, "python")[0]})
    lab.spawn("sh", "-ec", start)
    lab.write({"KNN.md": f"---\n{fenced(PAGE, 'yaml')[0]}---\n" + filled(lab.read("KNN.md")).split("---\n", 2)[2]})
    assert lab.spawn("sh", "-ec", pilot).out.startswith("Preview of KNN: ")
    said = lab.spawn("sh", "-ec", study).out
    assert re.sub(r"commit \w{7}", "commit 3f9c2ab", said).endswith(fenced(PAGE, "text")[0])
    assert lab.verify(strict=True).ok and len(lab.stamps()) == 30
    lab.spawn("sh", "-ec", figures)
    gain = float(lab.verdict("KNN").metrics["mean_gain"])
    assert f"{{KNN/metric/mean_gain}}{{{gain:.2f}}}" in lab.read("figures.tex")
    if shutil.which("pdflatex"):
        lab.write({"paper.tex": fenced(PAGE, "latex")[0]})
        lab.spawn("pdflatex", "-halt-on-error", "-draftmode", "paper.tex")


def test_template_gives_a_verdict_as_it_is(lab):
    lab.prereg("new", "M", "--template", "ml")
    lab.write({"M.md": filled(lab.read("M.md"))})
    lab.prereg("freeze", "M.md")
    scores = {"treated": [0.81, 0.84, 0.83, 0.86, 0.85], "control": [0.8, 0.79, 0.78, 0.82, 0.77]}
    for arm, own in scores.items():
        assert not lab.verdict("M").decided
        lab.commit({f"results/M/{arm}/seed_{n}.json": json.dumps({"score": x}) for n, x in enumerate(own, 1)})
    assert lab.verdict("M").verdicts == {"primary": "ACCEPT"}


def test_example_of_the_reference_page(lab):
    lab.freeze(f"---\n{fenced('docs/gates.md', 'yaml')[0]}---\n{PLAN}", id=None, results=())
    rows = (f"old,{n},{n}\nnew,{n},{n + 1 + n % 3}\n" for n in range(10))
    lab.commit({"results/sleep.csv": "drug,person,hours\n" + "".join(rows)})
    assert lab.verdict("SLEEP").verdicts == {"primary": "ACCEPT"}


def test_every_function_is_listed():
    assert set(re.findall(r"`(\w+)\(", read("docs/gates.md"))) == set(FUNCTIONS)
