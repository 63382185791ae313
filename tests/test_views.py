"""Every view shows what bears on a stamp."""

import hashlib
import html
import re
import sys

from lab import PLAN, block, numbers, with_keys

KEYS = """\
registration: https://registry.example.org/a_b
pins: [data/panel.csv]
data: {t: out/m.json}
gates:
  - {id: win, verdict: ACCEPT, when: t.acc >= 0.8}
  - {id: lose, verdict: REJECT}"""
VIEWS = ["verify"], ["status"], ["status", "S"], ["status", "--format", "markdown"], ["status", "--format", "html"]


def run(lab, path, text):
    script = f"import os; os.makedirs(os.path.dirname({path!r}), exist_ok=True); open({path!r}, 'w').write({text!r})"
    lab.prereg("run", "S", "--", sys.executable, "-c", script)
    return lab.commit({})


def words_of(lab, view):
    said = lab.prereg(*view, code=None).out
    return " ".join((html.unescape(re.sub("<[^>]+>", "", said)) if "html" in view else said).split())


def pasted(lab):
    """Each explanation on the page, with what its command prints."""
    steps = re.findall(r'<p>([^<]*)</p><pre class="command">(.*?)</pre>', lab.prereg("status", "--format", "html").out)
    return [(html.unescape(words), lab.spawn("sh", "-c", html.unescape(line)).out) for words, line in steps]


def test_no_view_hides_what_the_report_knows(lab):
    lab.commit({".gitignore": "out/big/\n", "data/panel.csv": numbers("panel")})
    lab.freeze(with_keys(KEYS))
    run(lab, "out/m.json", '{"acc": 0.7}')
    latest = run(lab, "out/m.json", '{"acc": 0.9}')
    run(lab, "out/big/model.bin", numbers("model"))
    lab.result("extra/e.txt")
    lab.prereg("link", "S", "extra/")
    lab.append(block("Withdrawal"))
    lab.write({"out/big/people.csv": numbers("people")})
    for view in VIEWS:
        said = words_of(lab, view)
        for pattern in (
            "withdr[ae]w",
            "2 versions",
            f"commit {latest[:7]}",
            "(?:[Ee]arlier(?: verdict)?:|gave) REJECT",
            "verdict-changed|Error: The gates gave",
            "3 (?:logged )?runs",
            "outside .{0,60} a logged run",
            "late link of extra/|extra/ were linked to the study after",
            "(?:came first|was frozen): data/panel.csv",
            "https://registry.example.org/a_b",
            "(?:not entered:|ignores) out/big/people.csv",
        ):
            assert re.search(pattern, said), (view, pattern)


def test_the_graph_explains_a_block_that_is_late_for_an_uncommitted_result(frozen):
    frozen.write({"out/r.txt": numbers("r")})
    frozen.prereg("amend", "S", "-m", "A new bar.")
    frozen.commit({})
    assert "amendment (a result existed, uncommitted) after results" in words_of(frozen, ["status", "S"])


def test_each_git_check_prints_what_the_page_says(lab):
    def pointer(name):
        return f"outs:\n- md5: {hashlib.md5(name.encode()).hexdigest()}\n  size: 9000\n  path: {name}\n"

    lab.commit({"old/first.csv.dvc": pointer("first.csv")})
    lab.write({"out/pilot.txt": numbers("pilot")})
    lab.freeze(PLAN, results=["out/", "old/"], results_seen=True)
    run(lab, "out/r.txt", numbers("r"))
    steps = pasted(lab)
    orders = [(re.search(r"commit, (\w{7})", words), output) for words, output in steps if "came first" in words]
    assert len(orders) == 2 and all(output.startswith(named[1]) for named, output in orders)
    assert any("name out/pilot.txt" in words and "out/pilot.txt" in output for words, output in steps)
    assert any("names old/first.csv" in words and "first.csv.dvc" in output for words, output in steps)


def test_the_git_check_finds_a_result_that_a_merge_added(frozen):
    frozen.branch("side")
    frozen.commit({"side.txt": "Work.\n"})
    frozen.switch()
    merge = frozen.merge("side", {"out/r.txt": numbers("r")})
    (printed,) = [output for words, output in pasted(frozen) if "added out/r.txt" in words]
    assert printed.split() == [merge]
