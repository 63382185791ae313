"""Titles, paths, reasons and record text stay text in every format."""

import re
from html.parser import HTMLParser

import pytest
from lab import PLAN, block, numbers
from markdown_it import MarkdownIt

NASTY = (
    "<script>alert(1)</script> <img src=//127.0.0.1/x onerror=a()> [a](javascript:alert(1)) ![b](http://127.0.0.1/y) "
    '[/bold] loss[val] \x1b[31m \u202e {{7*7}} `|" ##[error]x\n::error::y'
)
FILE = "out/<b>'$(touch pwned)`x`\x1b[2J\n::error::z.txt"


def make_hostile(lab):
    lab.freeze(f"# {NASTY}\n\n{PLAN}")
    lab.commit({FILE: numbers("r")})
    lab.fold(2)
    lab.git("commit", "-q", "--amend", "-m", NASTY)
    lab.prereg("disclose", "out", "--reason", NASTY)
    lab.prereg("run", "S", "--", "true", NASTY)
    lab.append(block(words=NASTY))
    lab.commit({"plan.md": NASTY + lab.read("plan.md"), FILE: None})
    return lab


@pytest.fixture
def hostile(lab):
    return make_hostile(lab)


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append((name, dict(attributes)))
    parser.feed(html)
    return found


def test_no_output_steers_a_terminal_or_a_runner(hostile):
    audit = ["audit", "--pair", "plan.md", "out"]
    commands = [["status", "S"], ["show", "plan.md"], ["diff", "S"], ["freeze", NASTY], ["explain", NASTY]]
    commands += [["verify", "--format", name] for name in ("text", "json", "sarif", "github")]
    commands += [
        [*start, "--format", name] for start in (["status"], audit) for name in ("text", "markdown", "html", "badge")
    ]
    for command in commands:
        said = hostile.prereg(*command, code=None)
        text = re.sub(r"(?m)^::(?:error|warning|notice) file=", "", said.out + said.err)
        assert text and not re.search(r"(?m)[\x1b\u202e]|^\s*::|##\[", text), command
    assert "[/bold] loss[val] \\x1b[31m \\u202e" in hostile.prereg("diff", "S").out


def test_page_holds_no_foreign_markup(hostile):
    page = hostile.prereg("status", "--format", "html").out
    assert "&lt;script&gt;alert(1)" in page and "{{7*7}}" in page
    for name, attributes in tags(page):
        assert name not in ("script", "img") and "src" not in attributes
        assert attributes.get("href", "#").startswith(("#", "data:,"))


def test_markdown_renders_to_plain_words(hostile, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    hostile.prereg("verify", "--format", "github", code=1)
    for text in hostile.prereg("status", "--format", "markdown").out, (tmp_path / "summary").read_text("utf-8"):
        html = MarkdownIt("commonmark").enable("table").render(text)
        assert "&lt;script&gt;" in html
        assert not {"script", "img", "a", "b"} & {name for name, _ in tags(html)}


def test_suggested_commands_run_nothing_else(frozen):
    name = "out/it's $(touch pwned) `touch pwned`; [1].txt"
    frozen.result(name)
    frozen.commit({name: None})
    frozen.spawn("sh", "-ec", frozen.finding("result-deleted").fix)
    assert (frozen.path / name).exists() and not (frozen.path / "pwned").exists()
