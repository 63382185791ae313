"""Freezing and amending plans of any format, of several files, and as snapshots."""

import json
import sys
import textwrap

import pytest
from documents import latex, notebook, pdf, word
from lab import FREEZE, GOOD, PLAN, needs, numbers, with_keys

import prereg_ledger

INCLUDE = "\n{{< include _bars.qmd >}}\n"
FORMATS = {
    "plan.ipynb": notebook(PLAN),
    "plan.tex": latex("H1: Naps help."),
    "plan.html": b"<html><body><p>H1: Naps help.</p></body></html>",
    "plan.rtf": rb"{\rtf1 H1: Naps help.}",
    "plan.docx": word("H1: Naps help."),
    "plan.typ": b"= Naps help\n",
    "plan.md": "H1: Schläfchen helfen.\n".encode("utf-16"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_block_goes_beside_a_file_that_it_would_break(lab, name):
    lab.write({name: FORMATS[name]})
    lab.prereg("freeze", name)
    lab.prereg("amend", "plan", "-m", "The sample grows.")
    assert (lab.path / name).read_bytes() == FORMATS[name]
    assert [each.kind for each in lab.record("plan").blocks] == ["amendment"] and lab.rules() == []
    assert "A block was added: amendment." in lab.prereg("diff", "plan").out


def test_a_file_that_cannot_be_read_is_frozen_with_a_note(lab):
    lab.write({"plan.docx": b"PK\x03\x04\x00"})
    assert "sealed, but not read. It cannot be read as Word" in lab.prereg("freeze", "plan.docx").words
    lab.commit({"plan.docx": b"PK\x03\x04\x00\x01"})
    assert lab.rules() == ["frozen-text-edited"] and "cannot be read" in lab.prereg("diff", "plan").out


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.docx", word("# Hypotheses", "Click or tap here to enter text."), "only questions and placeholders"),
        ("a.docx", word("H1: [FILL IN: a claim]"), "not filled in"),
        ("a.ipynb", notebook(with_keys("hold: true")), "--protocol"),
    ],
    ids=range(3),
)
def test_refusals(lab, name, content, words):
    lab.write({name: content})
    assert words in lab.refused("freeze", name)


def test_an_ignored_file_is_refused_until_it_is_added(lab):
    lab.commit({".gitignore": "_*\n"})
    lab.write({"plan.qmd": PLAN + INCLUDE, "_bars.qmd": "Accept at 0.05.\n"})
    assert "_bars.qmd: git ignores this file" in lab.refused("freeze", "plan.qmd")
    lab.git("add", "--force", "_bars.qmd")
    lab.prereg("freeze", "plan.qmd")


def test_files_of_one_stem_are_one_record(lab):
    files = {
        "a.pdf": pdf("Naps help."),
        "a.yaml": "prereg:\n  hold: true\n",
        "a.Rmd": PLAN,
        "other/a.md": "# B1\n\nNo.\n",
    }
    lab.write(files)
    lab.prereg("freeze", *files)
    found = {each.id: (each.path, each.files, each.state) for each in lab.verify().records}
    assert found == {"a": ("a.Rmd", ["a.pdf"], "held"), "B1": ("other/a.md", [], "frozen")}


def test_files_with_one_id_are_one_record(lab):
    lab.write({"plan.md": PLAN, "codebook.docx": word("Age, in years.")})
    lab.prereg("freeze", "codebook.docx", "plan.md", "--id", "S", "--results", "out/")
    lab.result()
    lab.commit({"codebook.docx": word("Age, in months.")})
    assert (lab.record().path, lab.stamp()[0]) == ("plan.md", "altered")
    assert "[-years.-] {+months.+}" in lab.prereg("diff", "S").out


def test_keys_stand_in_one_file(lab):
    lab.write({"a.md": with_keys("hold: true"), "a.txt": with_keys("one_attempt: true")})
    assert "keys in two files" in lab.refused("freeze", "a.md", "a.txt")


def test_included_files_are_frozen_but_results_are_not(lab):
    body = "\\input{claims}\n\\input{out/table}\n\\input{glyphtounicode}"
    lab.write({"plan.tex": latex(body), "claims.tex": "\\input{bars}\n", "bars.tex": "Accept at 0.05.\n"})
    said = lab.prereg("freeze", "plan.tex", "claims.tex", "--id", "S", "--results", "out/").words
    assert "glyphtounicode.tex, which is not in the repository" in said and "table" not in said
    lab.result("out/table.tex")
    assert (lab.record().files, lab.stamp("out/table.tex")) == (["claims.tex", "bars.tex"], GOOD)
    lab.commit({"bars.tex": "Accept at 0.01.\n"})
    assert lab.finding("frozen-text-edited").path == "bars.tex"


def test_an_included_result_is_still_seen(lab):
    lab.write({"plan.tex": latex("\\input{out/table}"), "out/table.tex": numbers("table")})
    assert "results exist already: out/table.tex" in lab.refused("freeze", "plan.tex", "--results", "out/")


def test_two_records_share_an_included_file(lab):
    lab.write({"a.qmd": "## Hypotheses\n" + INCLUDE, "b.qmd": PLAN + INCLUDE, "_bars.qmd": "Accept at 0.05.\n"})
    lab.prereg("freeze", "a.qmd")
    lab.prereg("freeze", "b.qmd")
    assert [each.files for each in lab.verify().records] == [["_bars.qmd"]] * 2 and lab.rules() == []


def test_snapshot(lab):
    lab.write({"paper/ms.qmd": "We will test 120 people.\n" + INCLUDE, "paper/_bars.qmd": "Accept at 0.05.\n"})
    lab.prereg("freeze", "ms.qmd", "--snapshot", "--id", "S", "--results", "/out/", folder="paper")
    assert lab.git("status", "--porcelain") == "" and prereg_ledger.diff("S", lab.path) == ""
    lab.result()
    lab.commit({"paper/ms.qmd": "We will test 87 people.\n" + INCLUDE})
    lab.move("paper/ms.qmd", "paper/final.qmd")
    lab.write({"paper/_bars.qmd": "Accept at 0.01.\n"})
    assert (lab.record().snapshot_of, lab.stamp(), lab.rules()) == ("paper/ms.qmd", GOOD, [])
    difference = lab.prereg("diff", "S").out
    assert "=== paper/final.qmd" in difference and "[-120-] {+87+}" in difference and "{+0.01.+}" in difference
    lab.commit({"_snapshots/S/paper/_bars.qmd": "Accept at 0.01.\n"})
    assert lab.rules() == ["frozen-text-edited"]


LONG = "# Naps\n\nPeople who take a nap recall more words than people who stay awake.\n"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("plan.md", LONG, "# Naps\n\n" + textwrap.fill(LONG[8:], 30)),
        ("plan.docx", word(LONG), word(LONG, saved_by="LibreOffice")),
        ("plan.ipynb", notebook(LONG), notebook(LONG, kernel="ir")),
    ],
    ids=["wrapped", "word", "notebook"],
)
def test_no_word_changed(lab, name, before, after):
    lab.freeze(before, name)
    lab.write({name: after})
    finding = lab.finding("frozen-text-edited")
    assert "No word changed" in finding.message and "amend" not in finding.fix
    assert "prereg restore S" in lab.prereg("diff", "S").out
    lab.commit({})
    assert "No word changed" in lab.finding("frozen-text-edited").message
    lab.prereg("restore", "S")
    assert prereg_ledger.diff("S", lab.path) == ""


def test_a_latex_macro_is_a_word_of_the_plan(lab):
    source = b"\\newcommand{\\size}{120}\n" + latex("We test \\size{} people.")
    lab.freeze(source, "plan.tex")
    lab.commit({"plan.tex": source.replace(b"120", b"80")})
    assert "No word" not in lab.finding("frozen-text-edited").message and "{80}+}" in lab.prereg("diff", "S").out


def test_data_that_came_first(lab):
    lab.commit({".gitignore": "private/\n", "eval/split.json": "[1]\n", "raw/wave1.sav": "x", "fit.R": "1\n"})
    lab.write({"private/people.csv": "age\n30\n", "data/unnamed.csv": "1\n"})
    prose = "We reanalyse `wave1.sav` and private/ with fit.R, and/or later data/new.csv.\n"
    lab.write({"plan.md": with_keys("pins: [eval/]", prose)})
    assert "It names fit.R, which may still change" in lab.prereg("freeze", "plan.md", "--id", "S").words
    assert lab.record().data_at_freeze == ["eval/split.json", "private/people.csv", "raw/wave1.sav"]


def test_registration_key(lab):
    lab.write({"plan.md": with_keys("registration: abcde")})
    assert "whole address" in lab.refused("freeze", "plan.md")
    lab.freeze(with_keys("registration: https://example.org/abcde"))
    assert lab.record().registrations == ["https://example.org/abcde"] and "format: 2" in lab.read(FREEZE)


def test_repin(lab):
    lab.commit({"src/fit.py": "1 / 0\n", "src/load.py": "pass\n"})
    lab.freeze(with_keys("pins: [src/]"))
    repin = "amend", "S", "-m", "It crashed.", "--repin"
    assert "as it was pinned" in lab.refused(*repin, "src/fit.py")
    assert "does not pin" in lab.refused(*repin, "NOTES.txt")
    lab.commit({"src/load.py": "cheat = True\n"})
    lab.write({"src/fit.py": "1 / 1\n"})
    assert "src/load.py: this pinned file has changed too" in lab.refused(*repin, "src/fit.py")
    lab.prereg(*repin, "fit.py", "--repin", "load.py", folder="src")
    assert lab.git("status", "--porcelain") == "" and "`src/fit.py`, `src/load.py`" in lab.read("plan.md")
    lab.result()
    assert lab.rules() == []


def test_a_deviation_loses_the_fields_that_were_left_empty(frozen):
    frozen.result()
    assert "govern" not in frozen.prereg("amend", "S", "--kind", "deviation", "-m", "Planned: 3\n\nImpact: ").words
    assert frozen.read("plan.md").endswith("\n\nPlanned: 3\n")
    assert "empty" in frozen.refused("amend", "S", "--kind", "deviation", "-m", "Planned: \n\nActual: \n")


@needs("git-lfs")
def test_a_plan_in_git_lfs(lab):
    lab.git("lfs", "install", "--local")
    lab.git("lfs", "track", "*.docx")
    lab.commit({})
    lab.freeze(word("# Naps", "We test 120 people."), "plan.docx")
    lab.prereg("amend", "S", "-m", "The sample grows.")
    assert (lab.record().title, lab.rules()) == ("Naps", []) and "===" not in prereg_ledger.diff("S", lab.path)[3:]
    lab.commit({"plan.docx": word("# Naps", "We test 80 people.")})
    assert "[-120-] {+80+}" in lab.prereg("diff", "S").out


def test_verify_loads_no_reader(lab):
    lab.freeze(word(PLAN), "plan.docx")
    script = "import json, sys, prereg_ledger; assert prereg_ledger.verify().ok; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(lab.spawn(sys.executable, "-c", script).out)
    assert not [name for name in loaded if name.startswith(("prereg_ledger.records", "markdown_it", "mammoth"))]


def test_gates_are_reviewed_at_the_freeze_and_in_an_amendment(lab):
    def keys(*conditions):
        gates = "".join(f"  - {{id: g{n}, verdict: V{n}, when: '{when}'}}\n" for n, when in enumerate(conditions))
        return f"data: {{t: out/t.csv}}\ngates:\n{gates}"

    never = keys("mean(t.a) > 1 and mean(t.a) < 0")
    lab.write({"plan.md": with_keys(never)})
    assert "never" in lab.refused("freeze", "plan.md")
    lab.write({"plan.md": with_keys(keys("mean(t.a) > 1", "mean(t.a) > 2"))})
    assert "covers the later gate" in lab.prereg("freeze", "plan.md", "--id", "S").words
    assert "never" in lab.refused("amend", "S", "-m", f"```prereg\n{never}```")


FOUND = "The gain was 0.31, and H1 was confirmed."


@pytest.mark.parametrize("flags", [[], ["--snapshot"]])
@pytest.mark.parametrize(
    ("path", "make"),
    [
        ("a.docx", lambda ending: word("# Naps", "H1: Naps help.", "# Results", ending)),
        ("a.tex", lambda ending: latex(f"H1: Naps help.\n\\section{{Results}}\n{ending}")),
        ("a.md", lambda ending: f"# Naps\n\nH1: Naps help.\n\n## Results\n\n{ending}\n"),
    ],
)
def test_an_outcome_in_the_plan_makes_it_retrospective_in_every_format(lab, path, make, flags):
    lab.write({path: make(FOUND), f"b{path}": make("They will be added.")})
    assert "the outcome at line" in lab.refused("freeze", path, *flags)
    lab.prereg("freeze", path, "--id", "S", "--results-seen", *flags)
    lab.prereg("freeze", f"b{path}", "--id", "T", *flags)
    assert (lab.record().stamp, lab.record("T").stamp, lab.rules()) == ("retrospective", None, [])
    assert "The outcome that is written in the plan" in lab.prereg("status", "--format", "html").out
