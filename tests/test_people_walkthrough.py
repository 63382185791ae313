"""docs/people.md, step by step."""

import re

from lab import PROJECT, Lab, needs

STEP = re.compile(r"(?:as `([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.S | re.M)


@needs("Rscript")
def test_walkthrough(tmp_path):
    (_, _, set_up), *steps = STEP.findall((PROJECT / "docs/people.md").read_text("utf-8"))
    Lab(tmp_path).spawn("sh", "-ec", set_up)
    lab, outputs = Lab(tmp_path / "naps"), []
    for file, language, text in steps:
        if file:
            lab.write({file: text})
        elif language == "text":
            assert outputs[-1].endswith(text)
        elif language == "r":
            (tmp_path / "step.R").write_text(text)
            outputs.append(lab.spawn("Rscript", tmp_path / "step.R").out)
        else:
            outputs.append(lab.spawn("sh", "-ec", text).out)
    assert "INVALID" in "".join(outputs) and lab.verify(strict=True).ok
    assert "pilot/pilot.csv" in lab.read("statement.md") and "One withdrew consent" in lab.read("deviations.csv")
    assert '"p13"' in lab.read("private/responses.csv") and '"p13"' not in lab.git("log", "--all", "--patch")
