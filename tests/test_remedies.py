"""Every printed remedy is pasted into a shell, at the root and in a subfolder, and must do what it promises."""

import os
import re
import shlex

import pytest
from lab import EDITED, FREEZE, GOOD, PLAN, Lab, block, needs, numbers, with_keys

COMMAND = re.compile(r"^ *(?:(?:Fix|All|Next): +)?((?:git|prereg) [-a-z].*)$", re.M)


@pytest.fixture(params=[".", "some folder/deep"])
def here(lab, request):
    """Where the user stands."""
    (lab.path / request.param).mkdir(parents=True, exist_ok=True)
    lab.commit({f"{request.param}/.keep": ""})
    return Lab(lab.path / request.param)


def paste(here, said, count=None, **blanks):
    """Run the commands that were printed, or the first few, with each blank such as ID filled in."""
    lines = COMMAND.findall(said.out + said.err)
    assert lines, f"no command in: {said.words}"
    for line in lines[:count]:
        for blank, value in blanks.items():
            line = re.sub(rf"(?<= ){blank}(?= |$)", value, line)
        if line.startswith("prereg ") and not re.search(r"[|$>~]", line):
            here.prereg(*shlex.split(line)[1:])  # The same as the shell would do, without a new process.
        else:
            here.spawn("sh", "-c", line)


def test_text_edited(frozen, here):
    frozen.commit({"plan.md": EDITED})
    paste(here, here.prereg("verify", code=1))
    assert (frozen.rules(), frozen.read("plan.md")) == ([], PLAN)


def test_text_edited_on_disk(frozen, here):
    frozen.write({"plan.md": EDITED})
    paste(here, here.prereg("verify", code=1))
    assert (frozen.rules(), len(frozen.blocks())) == ([], 1)


@pytest.mark.parametrize("path", ["plan.md", FREEZE, "out/a [1].txt"])
def test_file_deleted(frozen, here, path):
    frozen.commit({"out/a [1].txt": numbers(1), "out/a 1.txt": numbers(2)})
    before = frozen.read(path)
    frozen.commit({path: None, "out/a 1.txt": numbers(3)})
    paste(here, here.prereg("verify", code=1))
    assert (frozen.rules(), frozen.read(path), frozen.read("out/a 1.txt")) == ([], before, numbers(3))


HISTORIES = {
    "block-edited": ("", [{"plan.md": PLAN + block()}, {"plan.md": PLAN + block(words="Other words.")}]),
    "ledger-invalid": ("", [{".prereg-ledger/S/link-1.yaml": "format: 1\n"}]),
    "late-amendment": ("", [{"out/r.txt": numbers(1)}, {"plan.md": PLAN + block()}]),
    "unlabelled-block": ("", [{"plan.md": PLAN + "\nMore words.\n"}]),
    "result-after-withdrawal": ("", [{"plan.md": PLAN + block("Withdrawal")}, {"out/r.txt": numbers(1)}]),
    "unclaimed-result": ("", [{"results/a [1].txt": numbers(1)}]),
    "pin-changed": ("pins: [NOTES.txt]", [{"NOTES.txt": "Other.\n", "out/r.txt": numbers(1)}]),
    "result-overwritten": ("one_attempt: true", [{"out/r.txt": numbers(1)}, {"out/r.txt": numbers(2)}]),
    "result-while-held": ("hold: true", [{"out/r.txt": numbers(1)}]),
    "built-before-freeze": ("precedes: [NOTES.txt]", []),
    "overdue": ("due: 2020-01-01", []),
}


@pytest.mark.parametrize("rule", HISTORIES)
def test_finding(lab, here, rule):
    keys, commits = HISTORIES[rule]
    lab.freeze(with_keys(keys) if keys else PLAN)
    for files in commits:
        lab.commit(files)
    assert lab.rules() == [rule]
    paste(here, here.prereg("verify", "--strict", code=1), ID="S")
    assert lab.rules() == []


def test_many_findings_at_once(frozen, here):
    frozen.commit({f"out/a [1]/{n}.txt": numbers(n) for n in range(6)})
    frozen.fold(3)
    said = here.prereg("verify", code=1)
    paste(here, said._replace(out=said.out[said.out.index("All: ") :]), count=1)
    assert frozen.rules() == []


def test_history_rewritten(frozen, here):
    trusted = frozen.result()
    frozen.git("reset", "-q", "--hard", "HEAD~")
    said = here.prereg("verify", "--trusted", trusted, code=1)
    merge, disclose = COMMAND.findall(said.out)[:2]
    for line in disclose, merge:
        frozen.git("reset", "-q", "--hard", f"{trusted}~")
        here.spawn("sh", "-c", line)
        assert frozen.rules(trusted=trusted) == []


@needs("ssh-keygen")
def test_cosign_missing(lab, here):
    (lab.path.parent / "home/.ssh").mkdir()
    lab.spawn("ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-C", "", "-f", "../home/.ssh/id_ecdsa")
    lab.freeze(with_keys(f'cosigners: ["lead {lab.read("../home/.ssh/id_ecdsa.pub").strip()}"]'))
    lab.append(block())
    paste(here, here.prereg("verify", code=1))
    assert lab.rules() == []


@pytest.mark.parametrize("flag", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_history_incomplete(frozen, here, flag):
    frozen.append(block())
    frozen.result()
    frozen.git("config", "uploadpack.allowFilter", "true")
    frozen.git("config", "uploadpack.allowAnySHA1InWant", "true")
    clone = frozen.clone(flag)
    there = Lab(clone.path / here.path.relative_to(frozen.path))
    paste(there, there.prereg("verify", code=3))
    assert (clone.verify().exit_code, clone.stamp()) == (0, GOOD)


@pytest.mark.parametrize("damage", [{"plan.md": EDITED}, {"plan.md": None}, {FREEZE: None}, {"out/r.txt": None}])
def test_blocked_commit(frozen, here, damage):
    frozen.result()
    frozen.prereg("hook", "install")
    frozen.stage(damage)
    paste(here, here.spawn("git", "commit", "-m", "Damage", code=1))
    here.git("commit", "--allow-empty", "-m", "Go on")
    assert (frozen.verify().ok, frozen.git("status", "--porcelain")) == (True, "")


def test_result_staged_with_its_freeze(lab, here):
    lab.prereg("hook", "install")
    lab.freeze(commit=False)
    lab.stage({"out/r.txt": numbers(1)})
    paste(here, here.spawn("git", "commit", "-m", "Both", code=1), RECORD=shlex.quote(str(lab.path / "plan.md")))
    here.git("commit", "--allow-empty", "-m", "Go on")
    assert (lab.rules(), lab.stamp()[0]) == ([], "retrospective")


def test_freeze_after_the_result(lab, here):
    here.write({"data/raw.csv": numbers(1), "my plan.md": PLAN})
    paste(here, here.prereg("freeze", "my plan.md", "--id", "S", "--results", "data/", code=1))
    lab.commit({})
    assert (lab.record().stamp, lab.rules()) == ("retrospective", [])


def test_new_draft(lab, here):
    said = here.prereg("new", "S")
    here.write({"S.md": PLAN})
    paste(here, said)
    assert lab.record().state == "frozen"


@pytest.mark.parametrize("command", ["run S -- git version", "amend S -m More."])
@pytest.mark.parametrize("text", [EDITED, PLAN + block()])
def test_refusal_for_uncommitted_text(frozen, here, command, text, monkeypatch):
    frozen.write({"plan.md": text})
    monkeypatch.setenv("GIT_EDITOR", "echo Append >")
    paste(here, here.prereg(*command.split(), code=1), count=1)
    here.prereg(*command.split())


@pytest.mark.parametrize("options", [{"text": with_keys("hold: true")}, {"commit": False}])
def test_run_refused(lab, here, options):
    lab.freeze(**options)
    command = "run", "S", "--", "git", "version"
    paste(here, here.prereg(*command, code=1))
    here.prereg(*command)


def uncommented(said):
    """The commands that a remedy offers in its remarks, as the other way."""
    return said._replace(out="\n".join(re.findall(r" run: (prereg .*)", said.out + said.err)), err="")


def test_a_deletion_that_is_meant(frozen, here):
    frozen.result("out/a [1].txt")
    frozen.prereg("hook", "install")
    frozen.stage({"out/a [1].txt": None})
    paste(here, uncommented(here.spawn("git", "commit", "-m", "Remove", code=1)))
    here.git("commit", "--allow-empty", "-m", "Remove")
    assert frozen.finding("result-deleted").disclosed


def test_run_output_that_stays_out_of_git(frozen, here):
    frozen.prereg("run", "S", "--", "sh", "-c", f"mkdir out; echo '{numbers(1)}' > 'out/a [1].txt'")
    frozen.git("commit", "-m", "The entry alone")
    paste(here, uncommented(here.prereg("verify", "--strict", code=1)))
    assert (frozen.rules(), frozen.stamp("out/a [1].txt")[0]) == ([], "prospective")


def test_ignored_results(frozen, here):
    frozen.commit({".gitignore": "out/\n", "out/r.txt": numbers(1)})
    paste(here, here.prereg("status", "S"), count=1)
    assert frozen.stamp()[0] == "prospective"


def test_link_to_an_old_file(frozen, here):
    here.write({"old/r.txt": numbers(1)})
    os.utime(here.path / "old/r.txt", (10**9, 10**9))
    paste(here, here.prereg("link", "S", "old/", "--hash", code=1))
    assert frozen.record().stamp == "retrospective"


def test_ignored_plan(lab, here):
    lab.commit({".gitignore": "private/\n"})
    here.write({"private/plan.md": PLAN})
    paste(here, here.prereg("freeze", "private/plan.md", code=1))
    here.prereg("freeze", "private/plan.md")


def test_changed_pin(lab, here):
    lab.freeze(with_keys("pins: [NOTES.txt]"))
    lab.write({"NOTES.txt": "Mended.\n"})
    command = "run", "S", "--", "git", "version"
    paste(here, here.prereg(*command, code=1), FILE=shlex.quote(os.path.relpath(lab.path / "NOTES.txt", here.path)))
    here.prereg(*command)


def test_no_identity(lab, here, tmp_path):
    (tmp_path / "home/.gitconfig").write_text("[user]\n\tuseConfigOnly = true\n")
    paste(here, here.prereg("init", code=2))
    here.prereg("init")


@pytest.fixture
def moved(frozen):
    """A rewrite has moved the whole history into a subfolder."""
    frozen.result()
    move = 'tree=$(git write-tree) && git read-tree --empty && git read-tree --prefix="old study/" $tree'
    frozen.git("filter-branch", "--index-filter", move, "HEAD", FILTER_BRANCH_SQUELCH_WARNING="1")
    return frozen


@pytest.mark.parametrize("folder", [".", "old study/out"])
def test_ledger_in_a_subfolder(moved, folder):
    if "is not a git command" in moved.spawn("git", "subtree", code=None).words:
        pytest.skip("this git has no subtree command")
    here = Lab(moved.path / folder)
    for command in "status", "verdict S", "amend S -m More.", "verify":
        said = here.prereg(*command.split(), code=3)
        assert "a ledger in old study/" in said.words
    paste(here, said)
    assert moved.stamps(rev="prereg-subfolder") == {"out/r.txt": GOOD}


def test_a_moved_study_can_be_adopted(moved):
    moved.prereg("adopt", "--pair", "old study/plan.md", "old study/out/")
    assert moved.stamps() == {"old study/out/r.txt": GOOD}


def test_an_archive_inside_another_repository(frozen):
    frozen.git("checkout-index", "-a", "--prefix=downloads/theirs/")
    said = frozen.prereg("verify", folder="downloads/theirs", code=3).words
    assert "no history" in said and "git bundle create" in said
