"""`--output` loses nothing that a study rests on."""

import pytest
from lab import with_keys

KEYS = "pins: [split.json]\ndata: {t: out/t.csv}\ngates: [{id: g, verdict: V, when: mean(t.a) > 0}]"


@pytest.fixture
def study(lab):
    lab.commit({"split.json": "[1, 2]\n"})
    lab.freeze(with_keys(KEYS))
    lab.commit({"out/t.csv": "a\n1\n"})
    lab.write({"out/new.csv": "a\n2\n", "draft.md": with_keys(KEYS), "paper.tex": "\\input{figures}\n"})
    return lab


def test_files_of_a_study_are_kept(study):
    entry = study.git("ls-files", ".prereg-ledger/S").split()[0]
    roles = {
        "plan.md": "a frozen file of S",
        "split.json": "a pinned file of S",
        "out/t.csv": "a result of S",
        "out/../out/new.csv": "a result of S",
        "draft.md": "a plan",
        entry: "a part of the ledger",
    }
    for path, role in roles.items():
        assert f"would overwrite {role}" in study.refused("status", "--format", "json", "-o", path, code=2)
    assert "a part of the ledger" in study.refused("verify", "-o", entry, code=2)


@pytest.mark.parametrize("path", ["draft.md", "paper.tex", "out/new.csv"])
def test_verdict_keeps_what_it_did_not_write(study, path):
    assert "did not write" in study.refused("verdict", "draft.md", "--preview", "--format", "csv", "-o", path, code=2)


def test_earlier_output_is_replaced(study):
    for format in ("text", "json", "latex", "csv", "text"):
        study.prereg("verdict", "S", "--format", format, "-o", "figures")
        assert study.read("figures") == study.prereg("verdict", "S", "--format", format).out
    for name, format in [("figures", "html"), *[("report.json", "json")] * 2]:
        study.prereg("status", "--format", format, "-o", name)
        assert study.read(name) == study.prereg("status", "--format", format).out


def test_forgotten_format_and_missing_folder_are_named(study):
    assert "--format" in study.refused("verdict", "S", "-o", "figures.tex", code=2)
    assert "--format" in study.refused("status", "S", "-o", "page.HTML", code=2)
    assert "the folder paper does not exist" in study.refused("verify", "-o", "paper/report.txt", code=2)
