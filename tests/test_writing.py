"""`new`, `freeze`, `amend` and `link`: what they write, and what they refuse."""

import re

import pytest
from lab import FREEZE, GOOD, PLAN, Lab, block, numbers, with_keys


@pytest.mark.parametrize("template", ["short", "ml", "osf"])
def test_template_freezes_once_it_is_filled(lab, template):
    lab.prereg("new", "NAP-1", "--template", template)
    assert re.search(r"NAP-1.md:\d+: the template is not filled in", lab.refused("freeze", "NAP-1.md"))
    lab.write({"NAP-1.md": re.sub(r"\[FILL IN[^\]]*\]", "words", lab.read("NAP-1.md"))})
    lab.prereg("freeze", "NAP-1.md")
    lab.result("results/NAP-1/r.txt")
    assert lab.stamps() == {"results/NAP-1/r.txt": GOOD}
    assert "in use" in lab.refused("new", "nap-1")


def test_default_claims(lab):
    lab.commit({"data/in.csv": "a\n1\n"})
    lab.write({"s/NAP_PREREG.md": PLAN + "\nWe read data/in.csv. Results are written to `logs/nap/`.\n"})
    said = lab.prereg("freeze", "NAP_PREREG.md", folder="s")
    assert lab.record("NAP").globs == ["results/NAP/", "s/NAP_RESULT*", "logs/nap/"]
    assert "logs/nap/" in said.out


def test_globs_are_relative_to_where_they_are_typed(lab):
    lab.write({"s/plan.md": PLAN})
    lab.prereg("-C", "s", "freeze", "plan.md", "--id", "S", "--results", "./out/*.csv", "--results", "../top/")
    assert lab.record().globs == ["s/out/*.csv", "top/"]


def test_freeze_commits_its_own_files_alone(lab):
    lab.stage({"code.py": "pass\n"})
    lab.freeze()
    assert lab.git("show", "--name-only", "--format=").split() == [FREEZE, "plan.md"]
    assert lab.git("status", "--porcelain") == "A  code.py"


def test_freeze_can_be_the_first_commit(tmp_path):
    lab = Lab.init(tmp_path / "empty")
    assert "no commits" in lab.prereg("verify", code=3).words
    lab.freeze()
    lab.result()
    assert lab.stamp() == GOOD


@pytest.mark.parametrize("where", ["history", "disk", "ignored", "branch", "stash"])
def test_existing_result_needs_results_seen(lab, where):
    lab.write({"out/r.txt": numbers("out/r.txt")})
    if where == "history":
        lab.commit({})
    elif where == "ignored":
        lab.commit({".gitignore": "out/\n"})
    elif where == "branch":
        lab.branch("pilot")
        lab.commit({})
        lab.switch()
    elif where == "stash":
        lab.git("stash", "-u")
    lab.write({"plan.md": PLAN})
    command = "freeze", "plan.md", "--id", "S", "--results", "out/"
    assert "out/r.txt" in lab.refused(*command)
    lab.prereg(*command, "--results-seen")
    lab.commit({"out/r.txt": numbers("out/r.txt"), ".gitignore": ""})
    assert (lab.stamp()[0], lab.rules()) == ("retrospective", [])


def test_seen_result_renamed_before_its_first_commit(lab):
    lab.write({"out/pilot.txt": numbers("pilot")})
    lab.freeze(results_seen=True)
    lab.move("out/pilot.txt", "out/r.txt")
    assert lab.stamp() == ("retrospective", "seen-at-freeze")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        (with_keys("id: A", ""), "empty"),
        (PLAN + block("Outcome", "The gain was 0.2."), "the outcome at line 7"),
        (with_keys("results: [a"), "new.md:3: bad YAML"),
        (with_keys("pin: [a]"), "new.md:3: unknown key `pin` Did you mean `pins`?"),
        (with_keys("hold: true\nhold: false"), "new.md:4: the key `hold` stands twice"),
        (with_keys("results: &a [x]\npins: *a"), "aliases"),
        (with_keys("due: 01/02/2027"), "YYYY-MM-DD"),
        ("---\nprereg:\nhold: true\n---\n" + PLAN, "new.md:2: nothing stands under `prereg:`"),
        (
            with_keys("id: A\nhold: true").replace("  hold", "\xa0\xa0hold"),
            "new.md:4: this line is indented with no-break",
        ),
        (with_keys("id:\xa0A\nhold: true"), "Replace the no-break spaces"),
        (with_keys("id: con"), "cannot be an ID"),
        (with_keys("id: s"), "in use"),
        (with_keys("results: [../up]"), "outside the repository"),
        (with_keys("pins: [absent.json]"), "matches no committed file"),
        ("# Title\n\n" + with_keys("hold: true"), "outside the front matter"),
        ("---\nprereg:\n  hold: true\n" + PLAN, "never ends"),
        (f"<<<<<<< HEAD\n{PLAN}=======\n>>>>>>> side\n", "conflict markers"),
    ],
)
def test_bad_record_is_refused(frozen, text, message):
    frozen.write({"new.md": text})
    assert message in frozen.refused("freeze", "new.md")


def test_wrong_usage_and_environment(frozen, tmp_path):
    assert "no such file" in frozen.refused("freeze", "absent.md", code=2)
    assert "already frozen" in frozen.refused("freeze", "plan.md")
    assert "Did you mean `S`" in frozen.refused("amend", "SS", "-m", "x", code=2)
    assert "no terminal" in frozen.refused("amend", "S", code=2)
    assert "names no commit" in frozen.refused("verify", "--rev", "nowhere", code=2)
    assert "not inside a git repository" in Lab(tmp_path).prereg("verify", code=2).words
    assert "nowhere" in frozen.prereg("-C", "nowhere", "verify", code=2).words


def test_no_identity(lab, tmp_path):
    (tmp_path / "home/.gitconfig").write_text("[user]\n\tuseConfigOnly = true\n")
    lab.write({"plan.md": PLAN})
    assert "git config --global user.name" in lab.refused("freeze", "plan.md", code=2)


@pytest.mark.parametrize(
    ("hook", "message", "code"),
    [("echo lint says no; exit 1", "lint says no", 2), ("echo Other > plan.md; git add plan.md", "taken back", 1)],
)
def test_hook_that_fails_or_rewrites_leaves_no_trace(lab, hook, message, code):
    lab.stage({"code.py": "pass\n"})
    lab.write({"plan.md": PLAN})
    lab.hook("pre-commit", hook)
    assert message in lab.refused("freeze", "plan.md", code=code)


def test_formatter_that_stops_the_first_commit_does_not_stop_the_freeze(lab):
    lab.hook("pre-commit", "grep -q ' $' plan.md || exit 0; perl -pi -e 's/ +$//' plan.md; exit 1")
    lab.freeze(PLAN.replace("\n", " \n"))
    assert (lab.read("plan.md"), lab.rules(), lab.git("status", "--porcelain")) == (PLAN, [], "")


def test_protocol_in_a_second_file_is_sealed_too(lab):
    lab.write({"keys.yaml": "hold: true\n"})
    lab.freeze(protocol="keys.yaml")
    assert lab.record().state == "held"
    lab.commit({"keys.yaml": "hold: false\n"})
    assert (lab.rules(), lab.record().state) == (["frozen-text-edited"], "held")


def test_amend_keeps_line_ends_and_makes_one_block(lab):
    lab.freeze(PLAN.replace("\n", "\r\n").rstrip())
    lab.write({"why.md": "# Why\n\nA seed crashed.\n\n## What now\n\nIt is run again.\n"})
    lab.prereg("amend", "S", "--kind", "deviation", "--file", "why.md")
    assert "\n" not in lab.read("plan.md").replace("\r\n", "")
    assert (lab.blocks(), lab.rules()) == ([("deviation", "before-results")], [])


def test_amend_several_records_in_one_commit(frozen):
    frozen.freeze(PLAN + "Again.\n", "other.md", "T", ["elsewhere/"])
    frozen.prereg("amend", "S", "T", "-m", "The split is repaired.")
    assert [[each.commit for each in record.blocks] for record in frozen.verify().records] == [[frozen.head]] * 2


def test_data_record_stays_valid_when_amended(lab):
    lab.freeze('{"hypothesis": "A nap helps"}\n', "plan.json")
    lab.prereg("amend", "S", "-m", "One more site.")
    assert lab.read("plan.json") == '{"hypothesis": "A nap helps"}\n'
    assert lab.blocks() == [("amendment", "before-results")]


def test_amend_refuses_over_an_edit_or_with_bad_keys(frozen):
    assert "unknown key" in frozen.refused("amend", "S", "-m", "```prereg\ngate: []\n```")
    assert "empty" in frozen.refused("amend", "S", "-m", " ")
    frozen.write({"plan.md": "Other.\n"})
    assert "prereg restore S" in frozen.refused("amend", "S", "-m", "x")


def test_link_refusals(frozen):
    assert "reason" in frozen.refused("link", "S", "out/", "--drop", code=2)
    assert "claims nothing under" in frozen.refused("link", "S", "other/", "--drop", "--reason", "x")
    assert "{a,b}" in frozen.refused("link", "S", "*.{csv,tsv}", code=2)
