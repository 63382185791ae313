"""A result is as old as the earliest evidence of it, for its stamp and for the blocks that govern it."""

import os

import pytest
from experiments import GATES, HIGH, LOW, LOWER_BAR, dvc_lock, findings, gains, gated, measurements, result, run, word
from lab import GOOD, PLAN, block, override, with_keys

FREEZE = ("freeze", "plan.md", "--id", "S", "--results", "out/")
OTHER = PLAN + "Another study.\n"
PLACES = ["disk", "ignored", "stash", "untracked stash", "branch", "tag", "remote", "lock on a branch"]


def put_aside(lab, place, path="out/a.csv"):
    """Leave a low result where HEAD's history does not have it."""
    lab.write({"dvc.lock": dvc_lock({path: LOW})} if place == "lock on a branch" else {path: LOW})
    if place == "ignored":
        lab.write({".git/info/exclude": f"{path}\n"})
    elif place == "stash":
        lab.git("add", path)
        lab.git("stash", "-q")
    elif place == "untracked stash":
        lab.git("stash", "-q", "--include-untracked")
    elif place != "disk":
        ref = {"tag": "tags/pilot", "remote": "remotes/origin/pilot"}.get(place, "heads/pilot")
        lab.git("update-ref", f"refs/{ref}", lab.commit({}))
        lab.git("reset", "-q", "--hard", "HEAD~")


def lower_the_bar(lab):
    return lab.prereg("amend", "S", "-m", LOWER_BAR).words


@pytest.mark.parametrize("place", PLACES)
def test_freeze_refuses_a_result_outside_head_until_it_is_declared(lab, place):
    put_aside(lab, place)
    lab.write({"plan.md": PLAN})
    assert "out/a.csv" in lab.refused(*FREEZE)
    lab.prereg(*FREEZE, "--results-seen")
    lab.commit({".git/info/exclude": "", "out/a.csv": LOW, "out/b.csv": HIGH})
    assert lab.stamps() == {"out/a.csv": ("retrospective", "seen-at-freeze"), "out/b.csv": GOOD}
    assert (lab.rules(), lab.record().seen, result(lab, "out/a.csv").sighted_by) == ([], ["out/a.csv"], "entry")


@pytest.mark.parametrize("place", PLACES)
def test_amendment_is_late_for_a_result_outside_head(lab, place):
    put_aside(gated(lab), place)
    assert "is late: it comes after out/a.csv" in lower_the_bar(lab)
    assert lab.record().blocks[0].late_for == ["out/a.csv"]
    lab.commit({".git/info/exclude": "", "out/a.csv": LOW})
    assert lab.rules() == ["late-amendment"]
    assert (lab.stamp("out/a.csv"), word(lab), lab.verdict().post_hoc) == (GOOD, "REJECT", {"primary": "ACCEPT"})


@pytest.mark.parametrize("place", ["disk", "stash", "branch"])
def test_unclaimed_file_delays_neither_freeze_nor_amendment(lab, place):
    put_aside(lab, place, "scratch/a.csv")
    assert "late" not in lower_the_bar(gated(lab))
    lab.commit({"out/a.csv": LOW})
    assert (lab.rules(), word(lab), lab.verdict().post_hoc) == ([], "ACCEPT", None)


@pytest.mark.parametrize("rebased", [False, True])
@pytest.mark.parametrize("run_first", [False, True])
def test_run_lies_at_its_start(lab, run_first, rebased):
    gated(lab)
    if run_first:
        run(lab, {"out/a.csv": LOW})
    lab.write({"plan.md": lab.read("plan.md") + LOWER_BAR})
    lab.git("commit", "-qm", "Amend", "plan.md")
    if not run_first:
        run(lab, {"out/a.csv": LOW})
    lab.commit({})
    if rebased:
        lab.branch("base", "HEAD~3")
        lab.commit({"code.py": "pass\n"})
        lab.git("rebase", "-q", "base", "main")
    assert (lab.stamp("out/a.csv"), result(lab, "out/a.csv").sighted_by) == (GOOD, "run")
    assert (word(lab), lab.rules()) == (("REJECT", ["late-amendment"]) if run_first else ("ACCEPT", []))


def test_entry_is_never_trusted_over_its_commit(lab):
    gated(lab).append(LOWER_BAR)
    run(lab, {"out/a.csv": LOW})
    lab.commit({})
    lab.fold(2)
    assert (word(lab), lab.blocks()) == ("REJECT", [("amendment", "after-results")])


def test_run_under_an_abandoned_freeze_precedes_the_next_one(lab):
    run(gated(lab), {"out/a.csv": LOW})
    entries = {name: lab.read(name) for name in lab.git("diff", "--cached", "--name-only").split()}
    lab.git("reset", "-q", "--hard", "HEAD~")
    clone = lab.clone()
    clone.freeze(with_keys(GATES.replace("0.05", "0.01")))
    clone.commit({**entries, "out/a.csv": LOW})
    assert clone.stamp("out/a.csv") == ("retrospective", "result-first")
    assert "logged run" in clone.finding("retrospective-result").message


@pytest.mark.parametrize(("content", "stamp"), [(LOW, "retrospective"), (HIGH, "prospective")])
def test_run_of_another_record_counts_for_the_content_that_it_wrote(lab, content, stamp):
    lab.freeze(OTHER, "other.md", "T")
    run(lab, {"out/a.csv": LOW}, record="T")
    lab.commit({"out/a.csv": None})
    lab.freeze()
    lab.commit({"out/a.csv": content})
    assert lab.record().stamp == stamp


@pytest.mark.parametrize(
    ("left", "late"),
    [({"out/log.txt": "Traceback\n"}, False), ({"out/a.csv": "gain\n"}, False), ({"out/a.csv": LOW}, True)],
)
def test_failed_run_counts_only_if_the_gates_could_read_it(lab, left, late):
    run(gated(lab), left, code=1)
    assert ("is late" in lower_the_bar(lab)) == late
    lab.write(dict.fromkeys(left))
    run(lab, {"out/a.csv": LOW, "out/log.txt": "Done.\n"})
    lab.commit({})
    assert word(lab) == ("REJECT" if late else "ACCEPT")


def test_run_whose_output_is_gone_still_makes_an_amendment_late(lab):
    run(gated(lab), {"out/a.csv": LOW})
    lab.commit({"out/a.csv": None})
    lab.append(LOWER_BAR)
    lab.commit({"out/b.csv": gains(0.03)})
    assert (word(lab), lab.rules()) == ("REJECT", ["late-amendment", "run-output-missing"])


def test_raw_data_count_though_the_gates_read_a_summary(lab):
    gated(lab).result("out/raw.txt")
    lab.append(LOWER_BAR)
    lab.commit({"out/a.csv": LOW})
    (amendment,) = lab.record().blocks
    assert (amendment.governs, amendment.late_for, word(lab)) == (["out/a.csv"], ["out/raw.txt"], "REJECT")


def test_declared_pilot_does_not_keep_the_gates_from_changing(lab):
    lab.result("out/pilot.txt")
    gated(lab, results_seen=True).append(LOWER_BAR)
    lab.commit({"out/a.csv": LOW})
    assert (word(lab), lab.verdict().stamp, lab.record().stamp) == ("ACCEPT", "prospective", "retrospective")


def test_amendment_that_claims_a_folder_is_late_for_what_lies_there(frozen):
    frozen.write({"extra/a.csv": LOW})
    assert "comes after extra/a.csv" in frozen.prereg("amend", "S", "-m", override("results: [extra/]")).words
    frozen.commit({})
    assert (frozen.stamp("extra/a.csv"), frozen.rules()) == (GOOD, ["late-amendment"])


@pytest.mark.parametrize("place", ["disk", "branch"])
def test_link_refuses_a_file_that_is_older_than_the_freeze(lab, place):
    put_aside(lab, place, "extra/a.csv")
    if place == "disk":
        os.utime(lab.path / "extra/a.csv", (1e9, 1e9))
    lab.freeze()
    assert "older than the freeze" in lab.refused("link", "S", "extra/")
    lab.prereg("link", "S", "extra/", "--results-seen")
    lab.commit({"extra/a.csv": LOW})
    assert (lab.stamp("extra/a.csv"), lab.rules()) == (("retrospective", "seen-at-freeze"), [])


@pytest.mark.parametrize("place", [None, "disk", "branch"])
def test_link_after_a_sighting_is_late_and_changes_no_stamp(frozen, place):
    if place:
        put_aside(frozen, place, "extra/a.csv")
    frozen.prereg("link", "S", "extra/")
    assert [each.late for each in frozen.record().links] == [bool(place)]
    frozen.commit({"extra/a.csv": LOW})
    assert (frozen.stamp("extra/a.csv"), [each.late for each in frozen.record().links]) == (GOOD, [bool(place)])


@pytest.mark.parametrize("sighted", [False, True])
def test_drop_releases_only_what_was_not_sighted(lab, sighted):
    gated(lab).write({"out/b.csv": "gain\n-1\n"} if sighted else {})
    lab.prereg("link", "S", "out/b.csv", "--drop", "--reason", "Another study writes it.")
    lab.commit({"out/a.csv": HIGH, "out/b.csv": "gain\n-1\n"})
    assert (word(lab), lab.record().links[0].late) == ("REJECT" if sighted else "ACCEPT", sighted)


@pytest.mark.parametrize("run_first", [False, True])
def test_withdrawal_after_a_run_is_late_and_its_result_is_no_offence(frozen, run_first):
    if run_first:
        run(frozen, {"out/a.csv": LOW})
    frozen.prereg("amend", "S", "--kind", "withdrawal", "-m", "The design is flawed.")
    frozen.commit({"out/a.csv": LOW})
    assert frozen.blocks() == [("withdrawal", "after-results" if run_first else "before-results")]
    assert frozen.rules() == ([] if run_first else ["result-after-withdrawal"])


def test_outcome_block_makes_a_later_amendment_late(frozen):
    frozen.append(block("Outcome", "The gain was 0.02."))
    frozen.append(block(day=6))
    assert frozen.rules() == ["late-amendment"]


@pytest.mark.parametrize(("content", "shared"), [(measurements("a"), True), (measurements("b"), False)])
def test_shared_result_compares_content(frozen, content, shared):
    frozen.freeze(OTHER, "other.md", "T", ["other/"])
    frozen.commit({"out/a.csv": measurements("a"), "other/b.csv": content, "out/n": "0\n", "other/n": "0\n"})
    assert findings(frozen) == [("shared-result", "warning", "other/b.csv")] * shared


def test_freeze_refuses_a_run_that_waits_for_its_commit(lab):
    run(gated(lab), {"out/a.csv": LOW})
    lab.git("reset", "-q", "--hard", "HEAD~")
    lab.write({"out/a.csv": None, "plan.md": PLAN})
    assert "out/a.csv" in lab.refused(*FREEZE)


def test_run_is_tied_to_the_file_of_keys_too(lab):
    clone = lab.clone()
    for each, keys in (lab, GATES), (clone, GATES.replace("0.05", "0.01")):
        each.write({"plan.md": PLAN, "keys.yaml": keys})
        each.prereg(*FREEZE, "--protocol", "keys.yaml")
    run(lab, {"out/a.csv": LOW})
    lab.commit({})
    clone.git("fetch", "-q")
    clone.git("cherry-pick", "origin/main")
    assert (lab.stamp("out/a.csv"), clone.stamp("out/a.csv")) == (GOOD, ("retrospective", "result-first"))


@pytest.mark.parametrize("kept", [False, True])
def test_table_file_that_an_entry_saw_must_not_vanish(lab, kept):
    gated(lab).write({"out/a.csv": LOW})
    lab.prereg("amend", "S", "--kind", "note", "-m", "One seed is done.")
    lab.commit({"out/b.csv": HIGH, **({} if kept else {"out/a.csv": None})})
    assert findings(lab) == ([] if kept else [("run-output-missing", "warning", "out/a.csv")])
