"""The hooks under real `git commit`, `merge` and `rebase`."""

import os
import shutil

import pytest
from lab import EDITED, FREEZE, GOOD, PLAN, Lab, block, numbers, posix_only, with_keys

ONE, TWO = block(words="Ours.", day=6), block("Correction", "Theirs.", 7)


@pytest.fixture
def guarded(frozen):
    frozen.prereg("init")
    return frozen


def blocked(lab, *arguments, **variables):
    head = lab.head
    said = lab.spawn("git", *arguments, code=1, **variables)
    assert lab.head == head
    return said.words


@pytest.mark.parametrize("how", [["-a"], ["plan.md"], ["-a", "--amend"]])
def test_edit_is_blocked_with_its_lines_and_the_way_out(guarded, how):
    guarded.write({"plan.md": EDITED})
    said = blocked(guarded, "commit", "-m", "Edit", *how)
    assert "+Accept if the gain is at least 0.01" in said
    assert said.index("prereg restore S") < said.index("prereg amend S")


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"plan.md": None}, "record-deleted"),
        ({FREEZE: None}, "ledger-rewritten"),
        ({"out/r.txt": None}, "result-deleted"),
        ({"out/r.txt": ""}, "result-deleted"),
        ({".prereg-ledger/S/link-1.yaml": "format: 1\n"}, "ledger-invalid"),
    ],
)
def test_other_damage_is_blocked(guarded, files, rule):
    guarded.result()
    guarded.stage(files)
    assert rule in blocked(guarded, "commit", "-m", "Damage")


def test_no_amendment_is_advised_where_no_word_changed(guarded):
    guarded.stage({"plan.md": PLAN.replace("nap improves", "nap\nimproves")})
    said = blocked(guarded, "commit", "-m", "Wrap")
    assert "prereg restore S" in said and "prereg amend" not in said


def test_moved_files_stay_guarded(guarded):
    guarded.freeze(with_keys("one_attempt: true"), "once.md", "T", ["once/"])
    guarded.result("once/r.txt")
    guarded.move("plan.md", "moved.md")
    guarded.move("once/r.txt", "archive/r.txt")
    for files, rule in [
        ({"moved.md": EDITED}, "frozen-text-edited"),
        ({"moved.md": None}, "record-deleted"),
        ({"archive/r.txt": None}, "result-deleted"),
        ({"archive/r.txt": ""}, "result-deleted"),
    ]:
        guarded.stage(files)
        assert rule in blocked(guarded, "commit", "-m", "Damage")
        guarded.git("reset", "-q", "--hard")


def test_only_what_is_staged_counts(guarded):
    guarded.stage({"code.py": "pass\n"})
    guarded.write({"plan.md": EDITED})
    guarded.git("commit", "-m", "Code")
    guarded.stage({})
    guarded.write({"plan.md": PLAN})
    assert "frozen-text-edited" in blocked(guarded, "commit", "-m", "Edit")


def test_result_staged_with_its_freeze_is_blocked(lab):
    lab.prereg("init")
    lab.freeze(commit=False)
    lab.stage({"out/r.txt": numbers("r")})
    assert "retrospective-result" in blocked(lab, "commit", "-m", "Both")


def test_honest_work_and_remedies_get_in(guarded):
    guarded.commit({"plan.md": EDITED})
    for files in [{"code.py": "pass\n"}, {"plan.md": PLAN}, {"plan.md": PLAN + ONE}, {"out/r.txt": numbers("r")}]:
        guarded.stage(files)
        assert guarded.spawn("git", "commit", "-qm", "Work").words == ""
    guarded.prereg("amend", "S", "--kind", "withdrawal", "-m", "Flawed.")
    guarded.stage({"out/late.txt": numbers("late")})
    assert "warning result-after-withdrawal" in guarded.spawn("git", "commit", "-qm", "Late").words


@pytest.mark.parametrize("notes", ["More.\n", None])
def test_unguarded_commit_loads_no_library(guarded, notes):
    guarded.stage({"code.py": "pass\n", "NOTES.txt": notes})
    guarded.prereg("verify", "--staged")
    imports = guarded.spawn("prereg-commit-hook", PYTHONPROFILEIMPORTTIME="1").err
    assert "prereg_ledger.git.guards" in imports
    assert not [name for name in ("typer", "pygit2", "pydantic", "yaml") if name in imports]


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_conflict_between_two_amendments(guarded, command):
    guarded.branch("side")
    guarded.append(TWO)
    guarded.switch()
    guarded.append(ONE)
    guarded.git(command, "side", code=1)
    guarded.prereg("restore", "S")
    guarded.git(command, "--continue")
    guarded.result()
    assert sorted(guarded.blocks()) == [("amendment", "before-results"), ("correction", "before-results")]
    assert (guarded.rules(), guarded.stamp()) == ([], GOOD)


@pytest.mark.parametrize("resolution", [{}, {"plan.md": PLAN + ONE}])
def test_bad_resolution_is_blocked(guarded, resolution):
    guarded.branch("side")
    guarded.append(TWO)
    guarded.switch()
    guarded.append(ONE)
    guarded.git("merge", "side", code=1)
    guarded.stage(resolution)
    assert "block-edited" in blocked(guarded, "commit", "--no-edit")


def test_clean_merge_that_drops_a_block_is_blocked(guarded):
    guarded.branch("side")
    guarded.append(TWO)
    guarded.switch()
    assert "block-edited" in blocked(guarded, "merge", "--no-ff", "-s", "ours", "side")
    guarded.git("merge", "--abort")
    guarded.git("merge", "--no-ff", "side")
    assert guarded.rules() == []


def test_own_hook_still_runs_and_comes_back(frozen):
    frozen.hook("pre-commit", 'echo "mine as ${0##*/}"; test ! -e stop')
    mine = frozen.read(".git/hooks/pre-commit")
    frozen.prereg("hook", "install")
    assert "up to date" in frozen.prereg("hook", "install").words
    frozen.stage({"stop": "x"})
    assert blocked(frozen, "commit", "-m", "Stop") == "mine as pre-commit"
    frozen.prereg("hook", "uninstall")
    assert frozen.read(".git/hooks/pre-commit") == mine
    assert not (frozen.path / ".git/hooks/pre-push").exists()


@pytest.mark.parametrize("setting", ["hooksPath", "worktree"])
def test_hooks_path_and_worktrees(frozen, setting):
    if setting == "hooksPath":
        frozen.git("config", "core.hooksPath", "tools/hooks")
    else:
        frozen.git("worktree", "add", "-q", "../linked")
        frozen = Lab(frozen.path.parent / "linked")
    frozen.prereg("hook", "install")
    frozen.write({"plan.md": EDITED})
    assert "frozen-text-edited" in blocked(frozen, "commit", "-am", "Edit")


@posix_only
def test_hook_needs_no_venv_on_path_and_blocks_without_the_tool(guarded, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    guarded.stage({"plan.md": EDITED})
    assert "frozen-text-edited" in blocked(guarded, "commit", "-m", "Edit", PATH=str(tmp_path / "bin"))
    script = guarded.read(".git/hooks/pre-commit").replace(os.path.dirname(shutil.which("prereg-ledger")), "/gone")
    guarded.write({".git/hooks/pre-commit": script})
    guarded.stage({"plan.md": PLAN + ONE})
    assert "cannot find prereg-ledger" in blocked(guarded, "commit", "-m", "Amend", PATH=str(tmp_path / "bin"))
