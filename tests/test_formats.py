"""The text that is read from each format, and the files that a plan includes."""

import pytest
from documents import latex, notebook, pdf, word, zipped

from prereg_ledger.errors import InvalidInput
from prereg_ledger.records.formats import base, format_of, isolation, readable
from prereg_ledger.records.includes import included_files

CLAIM = "H1: A nap improves recall."


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.md", f"# Naps\r\n\r\n{CLAIM}".encode(), f"# Naps\n\n{CLAIM}\n"),
        ("a.DOCX", word("# Naps", CLAIM), f"# Naps\n\n{CLAIM}\n"),
        ("a.pdf", pdf(f"# Naps\n\n{CLAIM}"), f"# Naps\n\n{CLAIM}\n"),
        ("a.tex", latex(f"{CLAIM} % Or not."), f"# Naps\n\n{CLAIM}\n"),
        ("a.html", f"<script>x()</script><h1>Naps</h1><p>{CLAIM}".encode(), f"# Naps\n\n{CLAIM}\n"),
        ("a.rtf", rb"{\rtf1\ansi K\'f6ln\par " + CLAIM.encode() + b"}", f"Köln\n\n{CLAIM}\n"),
        ("a.ipynb", notebook(CLAIM, ">>> # Load\nn = 1"), f"{CLAIM}\n\n````code\n# Load\nn = 1\n````\n"),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)
def test_text(name, content, text):
    assert readable(name, content).text == text


def test_only_markdown_and_plain_text_take_blocks_inline():
    names = ["a.md", "a.Rmd", "a.qmd", "a.txt", "PLAN", "a.tex", "a.ipynb", "a.html", "a.rtf", "a.yaml", "a.typ", "a.R"]
    assert [name for name in names if format_of(name).inline_blocks] == names[:5]


def test_word_equations_and_tracked_changes():
    changed = "<w:del><w:r><w:delText>120</w:delText></w:r></w:del><w:ins><w:r><w:t>80</w:t></w:r></w:ins>"
    equation = "<m:oMath><m:r><m:t>p&lt;</m:t></m:r><m:r><m:t>.05</m:t></m:r></m:oMath>"
    assert readable("a.docx", word(changed, equation)).text == "80\n\np<.05\n"


def test_pdf_paragraph_runs_over_lines_and_pages():
    lines = "People who take a nap recall more of the declara-\ntive material than do those people who have been"
    first = f"Draft of May\n\n{lines}\n\n1"
    text = readable("a.pdf", pdf(first, "Draft of May\n\nkept awake.\n\nWe test 120.\n\n2")).text
    claim = (
        "People who take a nap recall more of the declarative material than do those people who have been kept awake."
    )
    assert text == f"{claim}\n\nWe test 120.\n"


def test_latex_structure():
    body = r"""\section*{Aims}\label{sec:aims}
\begin{description}
  \item[H1] It rises by $\geq 5$\%:
  \begin{itemize} \item at home \end{itemize}
\end{description}
\begin{tabular}{ll} Arm & What \\ \hline nap & \textbf{Sleep} \end{tabular}"""
    lines = [line for line in readable("a.tex", latex(body)).text.split("\n") if line]
    table = ["| Arm | What |", "|---|---|", "| nap | **Sleep** |"]
    assert lines == ["# Naps", "## Aims", "- **H1:** It rises by ≥ 5%:", "  - at home", *table]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"Not an archive", "cannot be read as Word"),
        ("a.docx", word("Cut short")[:90], "cannot be read as Word"),
        ("a.pdf", b"%PDF-1.4\n", "cannot be read as PDF"),
        ("a.pdf", pdf(""), "No text was found"),
        ("a.ipynb", b'{"cells": [1]}', "not valid JSON with a list of cells"),
        ("a.png", b"\x89PNG\0\0\0\r", "has no reader"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_gives_a_note(name, content, cause):
    read = readable(name, content)
    assert read.text is None and cause in read.note


def test_unpacking_is_limited():
    swollen = zipped({"word/document.xml": bytes(base.MAX_UNPACKED_BYTES + 1)})
    assert "unpacks to more than 100 MiB" in readable("a.docx", swollen).note


def test_time_is_limited(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_SECONDS", 0.001)
    assert "takes more than" in readable("a.docx", word("Slow")).note


def test_no_module_is_taken_from_the_current_folder(tmp_path):
    (tmp_path / "mammoth.py").write_text("raise SystemExit(1)\n")
    assert readable("a.docx", word("Safe")).text == "Safe\n"


@pytest.mark.parametrize(
    ("plan", "text", "paths"),
    [
        ("s/p.qmd", "{{< include _a.qmd >}} {{< include '/top/b c.qmd' >}}", ["s/_a.qmd", "top/b c.qmd"]),
        ("s/p.qmd", "<!-- {{< include _a.qmd >}} -->\n{{{< include _a.qmd >}}}", []),
        ("s/p.Rmd", "```{r x, child = c('_a.qmd', \"../top/b c.qmd\")}\n```", ["s/_a.qmd", "top/b c.qmd"]),
        ("s/p.Rmd", "```{r child=here::here('top', 'b c.qmd')}\n```", ["top/b c.qmd"]),
        ("s/p.qmd", "```{r}\n#| child: _a.qmd\n```", ["s/_a.qmd"]),
        ("s/p.tex", "\\input{parts/one}\n% \\input{old}\n\\includegraphics{x}", ["s/parts/one.tex", "s/parts/two.tex"]),
    ],
)
def test_included_files(plan, text, paths):
    files = {"s/_a.qmd": b"", "top/b c.qmd": b"", plan: text.encode()}
    files |= {"s/parts/one.tex": b"\\include{parts/two}", "s/parts/two.tex": b"\\input parts/one \\input{p}"}
    assert [(each.path, each.exists) for each in included_files(plan, files.get)] == [(path, True) for path in paths]


def test_a_missing_include_is_named_with_its_line():
    (missing,) = included_files("p.tex", {"p.tex": b"Text\n\\input{table}"}.get)
    assert (missing.path, missing.exists, missing.named_in, missing.line) == ("table.tex", False, "p.tex", 2)


def test_the_number_of_includes_is_limited():
    plan = "".join(f"\\input{{part{n}}}\n" for n in range(1001)).encode()
    with pytest.raises(InvalidInput, match="1,000 included files"):
        included_files("p.tex", {"p.tex": plan}.get)
