"""`--anonymous`, for blind review."""

import pytest
from documents import latex, word
from lab import PLAN, block, numbers

from prereg_ledger.render.formats import formats_of
from prereg_ledger.text.identities import Redactor, named_in

HEAD = "---\nauthor:\n  - name: Ines Vantongeren\n    affiliation: Brightwater Institute\n---\n"
SECRETS = "marrowby", "quill", "vantongeren", "brightwater", "okonkwo", "sleeplab", "example.org", "qm-home"


@pytest.mark.parametrize("command", [["status"], ["status", "S"], ["audit", "--pair", "plan.md", "out"]])
def test_no_format_names_a_person_a_remote_or_a_commit(lab, monkeypatch, command):
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Quill Marrowby")
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", "qm@example.org")
    lab.git("remote", "add", "origin", "https://github.com/sleeplab/naps.git")
    freeze = lab.freeze(f"{HEAD}{PLAN}\nVantongeren runs it: see https://example.org/abc and sleeplab/naps.\n")
    lab.prereg("run", "S", "--", "true", "/home/qm-home/train.py")
    lab.commit({"out/marrowby_scores.txt": numbers("r")})
    lab.git("commit", "-q", "--amend", "-m", "Merge sleeplab/x\n\nCo-authored-by: Ada Okonkwo <a@example.org>")
    lab.append(block("Deviation", f"Reason: Okonkwo and QUILL left after {freeze[:9]}."))
    lab.commit({"plan.md": lab.read("plan.md").replace("Ines", "I.").replace("0.05", "0.01")})
    hashes = [word[:7] for word in lab.git("rev-list", "--objects", "HEAD").split() if len(word) == 40]
    hashes += [lab.record().digest[7:19], *(finding.id[:10] for finding in lab.verify().findings)]
    for name in formats_of(command[0]):
        said = lab.prereg(*command, "--format", name, "--anonymous", code=None)
        assert not [secret for secret in (*SECRETS, *hashes) if secret in said.out.lower()], name
        assert "may still identify" in " ".join(said.err.split())
        if name in ("html", "markdown", "csv"):
            assert "0.01" in said.out and "left after C2." in said.out


def test_an_author_named_like_a_stamp_breaks_nothing(frozen):
    frozen.result(GIT_AUTHOR_NAME="Frozen Prospective")
    (record,) = frozen.prereg("status", "--format", "json", "--anonymous").json["records"]
    assert (record["state"], record["stamp"], record["freeze_commit"]) == ("frozen", "prospective", "C2")


@pytest.mark.parametrize(
    "text",
    [
        "**Authors:** Ines Vantongeren (PI), Bo Li",
        "## Authors\n\n- Ines Vantongeren\n- Bo Li\n\n## Aim\n",
        'author: ["Ines Vantongeren", "Bo Li"]',
        "| Author | Ines Vantongeren and Bo Li |",
        "\\author{Ines Vantongeren \\and Bo Li}",
    ],
)
def test_author_lines(text):
    assert {"Ines Vantongeren", "Bo Li"} <= set(named_in(text))
    assert "Ines" not in Redactor([], [])(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [("Jo Müller", "Muller"), ("Will Young", "data/young_1.csv"), ("王小明", "由王小明负责"), ("Bo Li", "by bo li.")],
)
def test_spellings_of_a_name(name, text):
    assert "⟨name 1⟩" in Redactor([name], [])(text)


def test_the_lines_after_an_author_line_stay():
    assert Redactor([], [])("- **Author:** Bo Li\n- **Seed:** 3\n") == "- **Author:** ⟨hidden⟩\n- **Seed:** 3\n"


def test_ordinary_words_and_numbers_stay():
    text = "We will test young adults, seed 2026071601, at 0.1234567e1 or 1000000e3. The author of a post is a unit."
    assert Redactor(["Will Young"], ["f" * 40])(text) == text


BYLINE = "Quill Marrowby, Ines Vantongeren¹ and Bo Li", "¹Department of Psychology, Brightwater University"
TEX_AUTHOR = '\\author{Ines V\\"antongeren\\thanks{Paid by \\emph{Brightwater}}}\n\\begin{document}'


@pytest.mark.parametrize(
    ("path", "make"),
    [
        ("plan.docx", lambda text: word("# Naps", *BYLINE, text)),
        (
            "plan.tex",
            lambda text: latex(text.replace("Va", 'V\\"a')).replace(b"\\begin{document}", TEX_AUTHOR.encode()),
        ),
        ("plan.Rmd", lambda text: HEAD.replace("---\n", "---\nauthornote: |\n  Paid by Brightwater.\n", 1) + text),
    ],
)
def test_authors_as_each_format_names_them(lab, monkeypatch, path, make):
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Quill Marrowby")
    lab.freeze(make("H1: Vantongeren finds a gain of 5 words.\n"), path)
    lab.commit({path: make("H1: Vantongeren finds a gain of 3 words.\n")})
    for name in formats_of("status"):
        said = lab.prereg("status", "--format", name, "--anonymous").out.lower()
        assert not [secret for secret in ("ntongeren", "brightwater", "marrowby") if secret in said], name
        assert name != "markdown" or "gain of 3 words" in said


@pytest.mark.parametrize(
    ("text", "hidden"),
    [("by Mueller", "Mueller"), ("C:\\\\Users\\\\jm7\\\\x", "jm7"), ("9897021719-1", "9897021719")],
)
def test_rarer_spellings(text, hidden):
    assert hidden not in Redactor(["Jo Müller"], [])(text)


@pytest.mark.parametrize("text", ["Stress in University Students", "We recruit at the University of Life."])
def test_a_title_or_a_sentence_is_no_affiliation(text):
    assert Redactor([], [])(text) == text
