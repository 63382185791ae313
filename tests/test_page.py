"""The reviewer's page."""

import html
import re

import pytest
from documents import latex, word
from lab import EDITED, PLAN, block, needs, numbers, override, with_keys

from prereg_ledger.render import page as page_module
from prereg_ledger.text.visible import quoted

GATES = "data: {t: out/m.json}\ngates:\n  - {id: win, verdict: ACCEPT, when: t.acc > 0.8}"
AUDIT = "audit", "--pair", "plan.md", "out"


def page_of(lab, *command):
    return lab.prereg(*command or ["status"], "--format", "html", code=None).out


def words_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page.partition("</style>")[2])).split())


def commands_of(page):
    found = re.findall(r'<p>([^<]*)</p><pre class="command">(.*?)</pre>', page)
    return [(html.unescape(explanation), html.unescape(command)) for explanation, command in found]


def test_troubled_studies_come_first_and_the_headline_counts_studies(frozen):
    frozen.commit({f"out/{n}.txt": numbers(n) for n in range(9)})
    frozen.freeze(PLAN + "Again.\n", "z.md", "Z", ["z/"])
    frozen.result("z/r.txt")
    frozen.fold(2)
    page = page_of(frozen)
    assert re.findall(r'href="#study-\d">(\w+)', page) == ["Z", "S"]
    assert "2 studies: 1 prospective, 1 retrospective." in page and "same commit:" in page


def test_overview_names_an_amendment_that_moved_a_gate(lab):
    lab.freeze(with_keys(GATES))
    lab.append(override(GATES.replace("0.8", "0.7").partition("\n")[2]))
    lab.commit({"out/m.json": '{"acc": 0.75}'})
    lab.append(block("Correction", day=6))
    notes = re.findall(r'class="note">(.*?)<', page_of(lab))
    assert notes == ["1 amendment before results (restates gates)", "1 correction after results"]


def test_each_change_has_its_commit_and_is_shown_word_by_word(lab):
    lab.commit({"plan.md": PLAN})
    first = lab.commit({"plan.md": EDITED, "out/r.txt": numbers("r")})
    second = lab.commit({"plan.md": EDITED.replace("nap", "walk")})
    page = page_of(lab, *AUDIT)
    one, two = re.findall(r'<div class="box edited">(.*?)</div>', page, re.S)
    assert first[:7] in one and "<del>0.05</del> <ins>0.01</ins>" in one and "same commit as out/r.txt" in one
    assert second[:7] in two and "<del>nap</del> <ins>walk</ins>" in two
    assert "intact" not in page and "at least 0.05</pre>" in page.partition("before the results (commit")[2]


def test_an_edit_that_was_put_back_is_still_shown(frozen):
    frozen.commit({"plan.md": EDITED})
    frozen.commit({"plan.md": PLAN})
    frozen.result()
    page = page_of(frozen)
    assert "<del>0.05</del> <ins>0.01</ins>" in page and "<del>0.01</del> <ins>0.05</ins>" in page
    assert "The frozen text was edited, and later put back." in page and "intact" not in page


def test_an_edit_in_the_working_copy_is_shown(frozen):
    frozen.write({"plan.md": EDITED})
    page = page_of(frozen)
    assert "edited in the working copy" in page and "<ins>+Accept if the gain is at least 0.01</ins>" in page


def test_a_word_plan_is_read_and_compared(lab):
    lab.freeze(word("Accept at 0.05 or more."), "plan.docx")
    lab.commit({"plan.docx": word("Accept at 0.01 or more.")})
    page = page_of(lab)
    assert "<pre>Accept at 0.05 or more.</pre>" in page and "<del>0.05</del> <ins>0.01</ins>" in page


def test_words_give_way_and_numbers_do_not(lab, monkeypatch):
    monkeypatch.setattr(page_module, "_TEXT_BUDGET", 2000)
    steps = "".join(f"Prepare batch {n * 7919} as usual.\n" for n in range(200))
    lab.commit({"plan.md": f"{steps}Test five groups.\n{steps.replace('batch', 'tray')}Accept at 0.1537.\n"})
    later = lab.read("plan.md").replace("usual", "agreed").replace("0.1537", "0.0421").replace("five", "three")
    lab.commit({"plan.md": later, "out/r.txt": numbers("r")})
    page = page_of(lab, *AUDIT)
    assert "<del>0.1537.</del> <ins>0.0421.</ins>" in page and "<del>five</del> <ins>three</ins>" in page
    assert page.count("<ins>agreed") < 30 and "Every changed number is shown" in page


def test_a_declared_pilot_does_not_speak_for_the_whole_study(lab):
    lab.write({"out/pilot.txt": numbers("pilot")})
    lab.freeze(results_seen=True)
    lab.result()
    said = words_of(page_of(lab))
    assert "The plan was on record before 1 of its 2 results. The result out/pilot.txt existed when" in said
    assert "The authors declared this at the freeze." in said
    assert said.count("the plan came first") == 1 and "ledger entries that name out/pilot.txt" in said


def test_a_superseded_plan_names_its_successor(frozen):
    frozen.freeze(with_keys("supersedes: [S]", PLAN + "Again.\n"), "z.md", "Z", ["z/"])
    assert "The plan was superseded by a later one, Z." in page_of(frozen)


def test_a_shallow_clone_claims_nothing(frozen):
    frozen.result()
    said = words_of(page_of(frozen.clone("--depth=1")))
    assert "history is incomplete" in said and "intact" not in said and "was frozen on" not in said


@pytest.mark.parametrize("shell", [pytest.param(name, marks=needs(name)) for name in ("bash", "zsh")])
def test_the_git_commands_can_be_pasted(lab, shell):
    freeze = lab.freeze(path="=my plan!.md")
    result = lab.result("out/it's #1 *\x1b\n.txt")
    interactive = [shell, "-f" if shell == "zsh" else "--norc", "-i"]
    printed = [lab.spawn(*interactive, feed=f"{line}\n".encode()).out for _, line in commands_of(page_of(lab))]
    assert printed == [PLAN, f"{freeze}\n", f"{result}\n", f"{freeze}\n", ""]


@pytest.mark.parametrize("shell", [pytest.param(name, marks=needs(name)) for name in ("bash", "zsh")])
def test_quoted_words_reach_a_program_unchanged(lab, shell):
    words = ["=ls", "a b", "it's", "~", "é\u202e\t\n\\x", "::x", "##[a]", "$(ls)"]
    assert lab.spawn(shell, "-c", "printf '%s\\0' " + " ".join(map(quoted, words))).out.split("\0")[:-1] == words


@pytest.mark.parametrize(
    ("remote", "clone", "link"),
    [
        ("git@github.com:lab/naps.git", "https://github.com/lab/naps", "/commit/"),
        ("ssh://git@ssh.github.com:443/lab/naps.js.git", "https://github.com/lab/naps.js", "/commit/"),
        ("https://me:se@cret@GitLab.com/lab/sub/naps/", "https://gitlab.com/lab/sub/naps", "/-/commit/"),
        ("https://codeberg.org/lab/naps.git", "https://codeberg.org/lab/naps", "/commit/"),
        ("https://me@bitbucket.org/lab/naps.git", "https://bitbucket.org/lab/naps", "/commits/"),
        ("git@git.sr.ht:~lab/naps", "https://git.sr.ht/~lab/naps", "/commit/"),
        ("git@gin.g-node.org:/lab/naps.git", "https://gin.g-node.org/lab/naps", "/commit/"),
        ("git@hf.co:datasets/lab/naps", "https://huggingface.co/datasets/lab/naps", "/commit/"),
        ("https://t0ken@gitlab.example.org:8443/lab/naps", "https://gitlab.example.org:8443/lab/naps", "/-/commit/"),
        ("https://github.com.example.org/lab/naps", "https://github.com.example.org/lab/naps", None),
        ("git@example.org:naps.git", "git@example.org:naps.git", None),
        ("/srv/git/naps.git", "ADDRESS", None),
        ("C:/Users/me/naps", "ADDRESS", None),
    ],
)
def test_what_to_clone_and_where_commits_are(frozen, remote, clone, link):
    frozen.git("remote", "add", "origin", remote)
    page = page_of(frozen)
    assert f"git clone {quoted(clone)} study" in html.unescape(page)
    assert set(re.findall(r'href="(https[^"]*/)\w{40}"', page)) == ({clone + link} if link else set())


def test_a_snapshot_is_compared_with_its_manuscript(lab):
    lab.freeze(path="paper.md", snapshot=True)
    lab.commit({"paper.md": EDITED + "\n## Results\n\n" + "It rained. " * 40, "out/r.txt": numbers("r")})
    page = page_of(lab)
    assert "a frozen copy of paper.md" in page and "<del>0.05</del> <ins>0.01" in page and "plan edited" not in page


def test_an_audit_measures_edits_from_the_registered_version(lab):
    lab.commit({"PREREG.md": PLAN.replace("0.05", "0.09")})
    lab.commit({"PREREG.md": PLAN})
    lab.git("tag", "v1-prereg")
    lab.commit({"PREREG.md": EDITED})
    lab.result()
    page = page_of(lab, "audit", "--pair", "PREREG.md", "out")
    assert re.findall(r"<del>([\d.]+)</del>", page) == ["0.05"] and "before the results were committed" in page
    assert "rewritten or removed after it was registered" in page and "with or after a result" not in page


def pasted(lab, explanation):
    (command,) = [command for said, command in commands_of(page_of(lab)) if said.startswith(explanation)]
    return lab.spawn("sh", "-c", command).out


def test_the_git_commands_show_included_files_and_blocks_beside_the_plan(lab):
    lab.write({"bars.tex": "Accept at 0.05.\n"})
    lab.freeze(latex("\\input{bars}"), "plan.tex")
    lab.prereg("amend", "S", "-m", "The sample grows.")
    lab.commit({"bars.tex": "Accept at 0.01.\n"})
    assert pasted(lab, "Print bars.tex") == "Accept at 0.05.\n"
    later = pasted(lab, "Print every later change")
    assert "[-0.05.-]{+0.01.+}" in later and "The sample grows." in later


@pytest.mark.parametrize("in_lfs", [False, pytest.param(True, marks=needs("git-lfs"))])
def test_a_word_plan_is_read_on_the_page_and_saved_by_its_command(lab, in_lfs):
    if in_lfs:
        lab.git("lfs", "install", "--local")
        lab.git("lfs", "track", "*.docx")
        lab.commit({})
    plan = word("# Naps", "We test 120 people.")
    freeze = lab.freeze(plan, "my plan.docx")
    lab.commit({"my plan.docx": word("# Naps", "We test 80 people.")})
    page = page_of(lab)
    assert "We test 120 people." in page and "<del>120</del> <ins>80</ins>" in page
    assert pasted(lab, "Save the plan") == ""
    assert (lab.path / f"{freeze[:7]}-my plan.docx").read_bytes() == plan


def test_a_number_that_a_manuscript_changed_is_named_beside_the_stamp(lab):
    lab.freeze(snapshot=True)
    lab.append("\nIt rose by 0.3.\n")
    assert "text of the frozen" not in page_of(lab) and "number of the frozen" not in page_of(lab)
    changed = lab.commit({"plan.md": EDITED})
    lab.result()
    assert '"note">manuscript replaces or removes a number' in page_of(lab)
    for format in "html", "markdown", "text":
        assert "s manuscript replaces or removes a number" in lab.prereg("status", "S", "--format", format).words
    assert lab.prereg("status", "--format", "csv").out.strip().endswith(changed[:7])
    assert "{+0.01+}" in pasted(lab, "Print every later change to the manuscript")
