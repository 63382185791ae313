"""Stamps come from the commit graph."""

import pytest
from lab import EDITED, GOOD, PLAN, block, numbers

LONG_AGO = {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z"}


def test_result_after_the_freeze_is_prospective(frozen):
    freeze, commit = frozen.head, frozen.result()
    report = frozen.verify()
    assert (report.ok, report.findings) == (True, [])
    assert [(each.stamp, each.freeze, each.introduced) for each in report.results] == [("prospective", freeze, commit)]


def test_result_before_the_freeze_stays_retrospective_when_linked(lab):
    lab.result("old/r.txt")
    lab.freeze()
    lab.prereg("link", "S", "old/")
    assert lab.stamp("old/r.txt") == ("retrospective", "result-first")
    assert lab.verify().exit_code == 1


def test_squash_folds_the_order_away(frozen):
    frozen.result()
    frozen.fold(2)
    assert frozen.stamp() == ("retrospective", "same-commit")


@pytest.mark.parametrize("into", ["main", "side"])
def test_sibling_branch_is_parallel_whatever_the_dates(frozen, into):
    frozen.branch("side", "HEAD~")
    frozen.result(GIT_AUTHOR_DATE="2090-01-01T00:00:00Z")
    frozen.switch(into)
    frozen.merge("side" if into == "main" else "main")
    assert frozen.stamp() == ("retrospective", "parallel")


def test_result_added_by_a_merge_commit_itself(frozen):
    frozen.branch("side", "HEAD~")
    frozen.commit({"code.py": "pass\n"})
    frozen.merge("main", {"out/r.txt": numbers("r")})
    assert frozen.stamp() == GOOD


def test_every_introduction_counts(lab):
    lab.result("old/r.txt")
    lab.commit({"old/r.txt": None})
    lab.freeze()
    lab.commit({"old/r.txt": numbers("new")})
    lab.prereg("link", "S", "old/")
    assert lab.stamp("old/r.txt") == ("retrospective", "result-first")
    assert lab.rules() == ["retrospective-result"]


def test_cherry_picked_freeze_counts(frozen):
    freeze = frozen.head
    frozen.branch("side", "HEAD~")
    frozen.commit({"code.py": "pass\n"})
    frozen.git("cherry-pick", freeze)
    frozen.result()
    frozen.switch()
    frozen.merge("side")
    assert (frozen.stamp(), frozen.rules()) == (GOOD, [])


def test_rebase_that_keeps_the_order_keeps_the_stamp(frozen):
    frozen.result()
    frozen.branch("base", "HEAD~2")
    frozen.commit({"code.py": "pass\n"})
    frozen.git("rebase", "-q", "base", "main")
    assert (frozen.stamp(), frozen.rules()) == (GOOD, [])


def test_old_date_is_a_finding_and_no_stamp(frozen):
    frozen.result(**LONG_AGO)
    assert (frozen.stamp(), frozen.rules()) == (GOOD, ["dates-disagree"])


def test_old_file_moved_into_the_globs_keeps_its_age(lab):
    lab.result("scratch/a.txt")
    lab.freeze()
    lab.move("scratch/a.txt", "scratch/b.txt")
    lab.move("scratch/b.txt", "out/r.txt")
    assert lab.stamp() == ("retrospective", "result-first")


def test_result_moved_out_stays_claimed(frozen):
    frozen.result()
    frozen.move("out/r.txt", "archive/r.txt")
    assert (frozen.stamps(), frozen.rules()) == ({"archive/r.txt": GOOD}, [])


@pytest.mark.parametrize("how", ["copy", "move and edit", "link"])
def test_old_content_under_a_new_name_is_unproven(lab, how):
    lab.result("scratch/a.txt")
    lab.freeze()
    if how == "copy":
        lab.commit({"out/r.txt": lab.read("scratch/a.txt")})
    elif how == "link":
        (lab.path / "out").mkdir()
        (lab.path / "out/r.txt").symlink_to("../scratch/a.txt")
        lab.commit({})
    else:
        lab.move("scratch/a.txt", "out/r.txt", "one more row\n")
    assert lab.stamp() == ("unproven", "possible-origin")
    assert "scratch/a.txt" in lab.finding("possible-origin").message


def test_tiny_twin_is_no_origin(lab):
    lab.commit({"old.txt": "0.5\n"})
    lab.freeze()
    lab.commit({"out/r.txt": "0.5\n"})
    assert lab.stamp() == GOOD


def test_placeholders_are_no_results(lab):
    lab.commit({"out/.gitkeep": "x", "out/.gitignore": "*.tmp\n", "out/README.md": "Later.\n", "out/r.txt": ""})
    lab.freeze()
    lab.result()
    assert lab.stamps() == {"out/r.txt": GOOD}


@pytest.mark.parametrize("content", [None, ""])
def test_deleted_or_emptied_result(frozen, content):
    frozen.result()
    commit = frozen.commit({"out/r.txt": content})
    assert frozen.finding("result-deleted").commit == commit


def test_merge_that_leaves_a_result_out(frozen):
    frozen.branch("side")
    frozen.result()
    frozen.switch()
    commit = frozen.merge("side", None, "-s", "ours")
    assert frozen.finding("result-deleted").commit == commit


def test_result_committed_under_an_edit_stays_altered(frozen):
    frozen.commit({"plan.md": EDITED})
    frozen.result()
    frozen.commit({"plan.md": PLAN})
    frozen.result("out/later.txt")
    assert frozen.stamps() == {"out/r.txt": ("altered", "strict-ancestor"), "out/later.txt": GOOD}
    assert frozen.record().stamp == "altered"


def test_outcome_block_is_a_result(frozen):
    frozen.append(block("Outcome", "The gain was 0.07."))
    assert frozen.stamps() == {"plan.md": GOOD}


def test_unclaimed_and_shared_results_warn(frozen):
    frozen.freeze(PLAN + "Again.\n", "other.md", "T")
    frozen.commit({"out/r.txt": numbers("r"), "results/stray.txt": numbers("stray")})
    assert frozen.rules() == ["shared-result", "unclaimed-result"]
    assert frozen.stamp("results/stray.txt") == ("retrospective", "no-record")
    assert (frozen.verify().exit_code, frozen.verify(strict=True).exit_code) == (0, 1)


def test_dropped_glob_releases_later_files_alone(frozen):
    frozen.result()
    frozen.prereg("link", "S", "out/", "--drop", "--reason", "The folder is reused.")
    frozen.result("out/next.txt")
    assert frozen.stamps() == {"out/r.txt": GOOD}


def test_result_after_withdrawal(frozen):
    frozen.result("out/early.txt")
    frozen.prereg("amend", "S", "--kind", "withdrawal", "-m", "The design is flawed.")
    frozen.result()
    assert frozen.record().state == "withdrawn"
    assert frozen.finding("result-after-withdrawal").path == "out/r.txt"


def test_nothing_frozen_proves_nothing(lab):
    assert "no record was ever frozen" in lab.prereg("verify", code=3).words
    lab.prereg("status", code=0)
