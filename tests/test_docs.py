"""The docs, held against the product."""

import ast
import re

import pytest
from lab import GOOD, PLAN, PROJECT

from prereg_ledger.ledger import codec
from prereg_ledger.rules import RULES
from prereg_ledger.text.canonical import canonical, digest, line_count

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", PROJECT / "records/README.md", *PROJECT.glob("docs/*.md")]


def read(name):
    return (PROJECT / name).read_text("utf-8")


def fenced(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(name), re.S | re.M)


def test_five_command_start(lab):
    script = fenced("README.md", "sh")[2]
    assert script.count("\n") == 5
    assert lab.spawn("sh", "-ec", script).out.endswith(fenced("README.md", "text")[1])


def test_python_example(lab, monkeypatch, capsys):
    lab.write({"plan.md": PLAN})
    monkeypatch.chdir(lab.path)
    exec(fenced("docs/commands.md", "python")[0], {})
    assert capsys.readouterr().out.startswith(f"NAP {lab.record('NAP').digest}")


def test_protocol_example(lab):
    lab.freeze(f"---\n{fenced('docs/protocol.md', 'yaml')[0]}---\n{PLAN}", id=None, results=())
    lab.commit({f"artifacts/depth/seed_{n}/eval.json": '{"core": 0.85, "full": 0.8}' for n in range(3)})
    assert (lab.verdict("DEPTH-1").verdicts, set(lab.stamps().values())) == ({"primary": "ADVANCE"}, {GOOD})


def test_digest_vectors_and_the_sample_entry():
    vectors = re.findall(r"^\| `(.+)` \| (\d+) \| `(\w{64})` \|", read("docs/format.md"), re.M)
    assert len(vectors) >= 8
    for data, lines, expected in vectors:
        text = canonical(ast.literal_eval(f"b'{data}'"))
        assert (line_count(text), digest(text)) == (int(lines), f"sha256:{expected}")
    assert codec.load(fenced("docs/format.md", "yaml")[0].encode(), ".prereg-ledger/NAP/freeze.yaml").id == "NAP"


def test_every_rule_is_listed():
    for name, rule in RULES.items():
        assert f"| `{name}` | {rule.meaning} |{' yes |' * rule.blocks_commit}" in read("docs/rules.md")


def test_every_command_is_listed_with_its_options(lab):
    rows = dict(re.findall(r"^\| `(\w+)[^|]*\|[^|]*\|([^|]*)\|$", read("docs/commands.md"), re.M))
    assert set(rows) == set(re.findall(r"^│ (\w+)  ", lab.prereg("--help").out, re.M))
    for name, listed in rows.items():
        text = lab.prereg(name, "--help").out
        options = set(re.findall(r"^│[ *]{1,4}(--[\w-]+)", text, re.M)) - {"--help"}
        assert options == set(re.findall(r"--[\w-]+", listed)) and "Example" in text, name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in (page.parent / target).read_text("utf-8").lower()
