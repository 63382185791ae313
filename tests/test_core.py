"""The core's own hard cases: the graph, partial histories, blocks that change places, and damaged entries."""

import random
import shutil

import pytest
from experiments import HIGH, LOW, dvc_pointer, gated, lfs_pointer, measurements, run, sha256
from lab import EDITED, FREEZE, GOOD, PLAN, block, numbers, override, posix_only, with_keys

from prereg_ledger.core.graph import Graph
from prereg_ledger.text.canonical import MAX_RECORD_BYTES

ONE, TWO, THREE = (block(words=f"Change {day}.", day=day) for day in (1, 2, 3))


def random_graph(seed):
    """A graph with several roots and octopus merges, and each commit's strict ancestors as a plain set."""
    dice, parents = random.Random(seed), {}
    for name in map(str, range(dice.randrange(1, 90))):
        near = list(parents)[-dice.choice([2, 8, 90]) :]
        parents[name] = dice.sample(near, min(dice.choice([0, *[1] * 9, *[2] * 5, 3]), len(near)))
    tips = sorted(parents.keys() - {parent for own in parents.values() for parent in own})
    parents["head"] = dice.sample(tips, len(tips))
    graph, ancestors = Graph("head", parents, {}), []
    assert {name: [graph.ids[each] for each in graph.parents[graph.number[name]]] for name in graph.ids} == parents
    for own in graph.parents:
        ancestors.append(set(own).union(*(ancestors[parent] for parent in own)))
    return dice, graph, ancestors


@pytest.mark.parametrize("seed", range(30))
def test_graph_agrees_with_plain_sets(seed):
    dice, graph, ancestors = random_graph(seed)
    commits = range(len(ancestors))
    brought = {at: ancestors[at] - ancestors[own[0]] - {own[0]} for at, own in enumerate(graph.parents) if own[1:]}
    # The answers are cached, so the order of the questions matters too.
    for commit in dice.sample(commits, len(commits)):
        assert {other for other in commits if graph.precedes(other, commit)} == ancestors[commit]
        assert set(range(graph.floor(commit))) <= {commit, *ancestors[commit]}
        assert sorted(graph.arrivals(commit)) == [merge for merge in brought if commit in brought[merge]]
        some = sorted(dice.sample(commits, min(5, len(commits))))
        assert graph.follows(commit, some) == (not ancestors[commit].isdisjoint(some))
        assert graph.earliest(some) == [each for each in some if ancestors[each].isdisjoint(some)]
        line = [commit]
        while graph.parents[line[-1]]:
            line.append(graph.parents[line[-1]][0])
        assert graph.latest(some, commit, int) == max(set(some) & set(line), default=None)
    assert {merge: set(graph.merged_by(merge)) for merge in brought} == brought


def copies_and_runs(lab):
    lab.commit({"old/a.txt": measurements("a"), "old/b.txt": numbers("b"), "old/todo": "[]"})
    gated(lab, "one_attempt: true")
    run(lab, {"out/r.csv": LOW})
    lab.commit({"out/r.csv": HIGH, "out/a.txt": measurements("a") + "\n"})
    lab.move("old/b.txt", "out/b.txt", "One more row.\n")
    lab.move("old/todo", "out/done")


def moved_plan(lab):
    lab.freeze()
    lab.commit({"plan.md": None, "plans/nap.md": EDITED, "plans/other.txt": numbers("other")})
    lab.result()
    lab.commit({"plans/nap.md": PLAN + ONE})


def pointers(lab):
    lab.commit({**dvc_pointer("old/a.csv", LOW), "old/b.csv": lfs_pointer(measurements("b", 20))})
    lab.freeze()
    lab.prereg("link", "S", "old/a.csv")
    lab.commit({"old/a.csv": LOW, "out/b.csv": measurements("b", 20)})


@pytest.mark.parametrize("play", [copies_and_runs, moved_plan, pointers])
def test_whichever_blob_a_clone_lacks_it_neither_passes_nor_accuses(lab, play):
    play(lab)
    lab.git("config", "uploadpack.allowFilter", "true")
    stamps, rules, clone = lab.stamps(), lab.rules(), lab.clone("--bare", "--filter=blob:none")
    shutil.copytree(lab.path / ".git/objects", clone.path / "objects", dirs_exist_ok=True)
    assert (clone.stamps(), clone.rules()) == (stamps, rules)
    for line in lab.git("rev-list", "--objects", "--filter=object:type=blob", "HEAD").splitlines():
        blob, _, name = line.partition(" ")
        if name:
            aside = (file := clone.path / "objects" / blob[:2] / blob[2:]).rename(clone.path / "aside")
            report = clone.verify()
            aside.rename(file)
            assert report.exit_code and {each.rule for each in report.findings} <= {*rules, "history-incomplete"}, name
            for each in report.results:
                assert each.stamp == "unproven" or each.stamp == stamps[each.path][0], name


def test_missing_plan_hides_no_other_study(frozen):
    frozen.freeze(numbers("long") * 50, "long.md", "T", ["other/"])
    frozen.result()
    frozen.result("other/r.txt")
    frozen.append(ONE, "long.md")
    frozen.git("config", "uploadpack.allowFilter", "true")
    clone = frozen.clone("--bare", "--filter=blob:limit=10k")
    assert clone.stamps() == {"out/r.txt": GOOD, "other/r.txt": ("unproven", "unknown")}
    assert (clone.verify().exit_code, clone.rules()) == (3, ["history-incomplete"])


def test_shallow_clone_times_no_block(frozen):
    frozen.commit({"NOTES.txt": "More.\n"})
    frozen.append(ONE)
    frozen.result()
    clone = frozen.clone("--depth=3")
    assert (clone.blocks(), clone.stamp()) == ([("amendment", "unknown")], ("unproven", "unknown"))


def test_blocks_may_not_swap_places(frozen):
    frozen.append(ONE + TWO)
    frozen.commit({"plan.md": PLAN + TWO + ONE})
    frozen.result()
    assert (frozen.rules(), frozen.stamp()[0]) == (["block-edited"], "altered")


@pytest.mark.parametrize(
    ("merged", "intact"),
    [(ONE + TWO + THREE, True), (ONE + THREE + TWO, True), (THREE + ONE + TWO, True), (TWO + THREE + ONE, False)],
)
def test_merge_may_interleave_blocks_and_not_swap_them(frozen, merged, intact):
    frozen.branch("side")
    frozen.append(THREE)
    frozen.switch()
    frozen.append(ONE + TWO)
    frozen.merge("side", {"plan.md": PLAN + merged})
    assert frozen.rules() == ([] if intact else ["block-edited"])


def test_two_branches_that_hold_two_blocks_in_opposite_orders_can_merge(frozen):
    frozen.branch("side")
    frozen.append(TWO + ONE)
    frozen.switch()
    frozen.append(ONE + TWO)
    frozen.merge("side", {"plan.md": PLAN + TWO + ONE})
    assert (frozen.rules(), len(frozen.blocks())) == ([], 2)


def test_same_block_twice_is_two_blocks(frozen):
    frozen.append(ONE)
    frozen.result()
    frozen.append(ONE + ONE)
    assert [timing for _, timing in frozen.blocks()] == ["before-results", "after-results", "after-results"]


@pytest.mark.parametrize(
    ("texts", "edits", "blocks"),
    [
        pytest.param([EDITED, EDITED + ONE], 1, 1, id="appended to"),
        pytest.param([EDITED, EDITED + ONE, EDITED], 2, 1, id="a block lost since"),
        pytest.param([EDITED, EDITED.replace("nap", "walk"), EDITED], 2, 0, id="back to the first edit"),
        pytest.param([EDITED, EDITED.replace("nap", "walk"), EDITED + ONE], 3, 0, id="back with a block"),
        pytest.param([EDITED, None, EDITED], 2, 0, id="deleted and put back"),
        pytest.param([EDITED, EDITED + "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n"], 2, 0, id="conflict"),
    ],
)
def test_old_edit_that_is_carried_along_is_no_new_one(frozen, texts, edits, blocks):
    for text in texts:
        frozen.commit({"plan.md": text})
    assert (len(frozen.rules()), len(frozen.blocks())) == (edits, blocks)


def test_merge_of_an_edit_and_a_block_is_no_new_edit(frozen):
    frozen.branch("side")
    frozen.append(ONE)
    frozen.switch()
    edit = frozen.commit({"plan.md": PLAN.replace("Sleep", "Naps")})
    frozen.merge("side")
    assert (frozen.finding("frozen-text-edited").commit, len(frozen.rules()), len(frozen.blocks())) == (edit, 1, 1)


def test_blocks_beside_the_plan_are_ordered_by_their_commits(lab):
    lab.freeze(b"\0A plan that is no text.", "plan.bin")
    lab.prereg("amend", "S", "--kind", "note", "-m", "Checked.")
    lab.result()
    lab.prereg("amend", "S", "--kind", "withdrawal", "-m", "Flawed.")
    assert lab.blocks() == [("note", "before-results"), ("withdrawal", "after-results")]


def test_files_beside_the_plan_are_sealed_with_it(lab):
    lab.write({"plan.md": PLAN, "more.md": EDITED, "keys.yaml": "hold: true\n"})
    lab.prereg("freeze", "plan.md", "more.md", "--id", "S", "--results", "out/", "--protocol", "keys.yaml")
    lab.append(block("Admission"), "more.md")
    lab.append(override("hold: true"))
    assert (lab.rules(), lab.record().state, len(lab.blocks())) == ([], "held", 2)
    lab.commit({"keys.yaml": "hold: false\n"})
    assert lab.finding("frozen-text-edited").path == "keys.yaml"


def test_frozen_keys_that_cannot_be_used_bind_nothing(lab):
    text = with_keys("hold: true")
    lab.freeze(text)
    entry = lab.read(FREEZE).replace(sha256(text), sha256(text := text.replace("hold", "hodl")))
    lab.write({"plan.md": text, FREEZE: entry.replace("held", "frozen")})
    lab.git("commit", "-qa", "--no-verify", "--amend", "--no-edit")
    lab.result()
    assert (lab.rules(), lab.stamp()) == (["protocol-invalid"], GOOD)


def test_squash_may_fold_a_move_into_the_freeze(frozen):
    frozen.commit({"plan.md": None, "plans/a.md": "Other.\n", "plans/nap.md": PLAN})
    frozen.fold(2)
    frozen.result()
    assert (frozen.record().path, frozen.stamp(), frozen.rules()) == ("plans/nap.md", GOOD, [])


def test_entry_without_its_plan_earns_no_prospective(frozen):
    frozen.commit({"plan.md": None})
    frozen.fold(2)
    frozen.result()
    assert frozen.stamp()[0] == "altered" and "ledger-invalid" in frozen.rules()


def test_plan_moved_into_lfs_is_no_edit(frozen):
    frozen.commit({"plan.md": lfs_pointer(PLAN)})
    assert frozen.rules() == []
    frozen.commit({"plan.md": lfs_pointer(EDITED)})
    assert frozen.rules() == ["frozen-text-edited"]


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        pytest.param(lambda text: text.replace("out/", "elsewhere/"), ["ledger-rewritten"], id="changed"),
        pytest.param(lambda text: text + "[", ["ledger-rewritten"], id="unreadable"),
        pytest.param(lambda text: None, ["ledger-rewritten"], id="removed"),
        pytest.param(lambda text: "# A comment.\n" + text.replace("\n", "\r\n"), [], id="reformatted"),
    ],
)
def test_entry_edited_in_the_working_copy(frozen, change, rules):
    frozen.result()
    frozen.write({FREEZE: change(frozen.read(FREEZE))})
    assert (frozen.rules(), frozen.stamp(), frozen.clone().rules()) == (rules, GOOD, [])
    if rules:
        assert "not committed" in frozen.refused("disclose", FREEZE, "--reason", "A slip.")
        frozen.prereg("restore", "S")
        assert (frozen.rules(), frozen.git("status", "--porcelain")) == ([], "")


@pytest.mark.parametrize("change", [("out/", "elsewhere/"), ("format: 1", "format: 99")])
def test_entry_that_was_changed_and_put_back_is_one_finding(frozen, change):
    entry = frozen.read(FREEZE)
    commit = frozen.commit({FREEZE: entry.replace(*change)})
    frozen.commit({FREEZE: entry})
    frozen.result()
    assert (frozen.finding("ledger-rewritten").commit, len(frozen.rules()), frozen.stamp()) == (commit, 1, GOOD)


def test_other_files_in_the_ledger_are_no_entries(frozen):
    frozen.commit({".prereg-ledger/README.md": "Do not edit.\n", ".prereg-ledger/S/notes.txt": "[\n"})
    assert frozen.rules() == []


def test_adopted_record_is_judged_against_its_first_commit(lab):
    lab.commit({"NAP_PREREGISTRATION.md": PLAN})
    lab.result("results/NAP/old.txt")
    lab.prereg("adopt")
    lab.result("results/NAP/new.txt")
    assert (set(lab.stamps().values()), len(lab.stamps()), lab.rules()) == ({GOOD}, 2, [])


def test_adopted_plan_needs_no_large_file_that_its_commit_deleted(lab):
    lab.commit({"dump.md": numbers("dump") * 50})
    lab.commit({"dump.md": None, "NAP_PREREGISTRATION.md": PLAN})
    lab.result("results/NAP/r.txt")
    lab.prereg("adopt")
    lab.git("config", "uploadpack.allowFilter", "true")
    clone = lab.clone("--bare", "--filter=blob:limit=10k")
    assert (clone.stamps(), clone.rules()) == ({"results/NAP/r.txt": GOOD}, [])


def test_new_file_at_a_path_that_a_result_moves_to_has_its_own_past(lab):
    lab.result("archive/r.txt")
    lab.commit({"archive/r.txt": None})
    lab.freeze()
    lab.result()
    lab.move("out/r.txt", "archive/r.txt")
    assert (lab.stamps(), lab.rules()) == ({"archive/r.txt": GOOD}, [])


def test_large_blobs_that_a_clone_left_out_change_no_stamp(lab):
    large = [numbers(name) * 50 for name in "abcd"]
    lab.commit({"old/a.txt": large[0], "old/b.txt": large[1]})
    lab.freeze()
    lab.commit({"old/a.txt": None, "out/a.txt": large[0]})
    lab.commit({"old/b.txt": None, "out/b.txt": large[2], "out/c.txt": numbers("c")})
    lab.commit({"plan.md": None, "plans/large.txt": large[3], "plans/nap.md": PLAN + block("Note")})
    lab.git("config", "uploadpack.allowFilter", "true")
    clone = lab.clone("--bare", "--filter=blob:limit=10k")
    assert (clone.stamps(), clone.rules()) == (lab.stamps(), ["retrospective-result"])


def test_file_too_large_for_a_plan_is_not_taken_for_the_moved_one(frozen):
    frozen.commit({"plan.md": None, "dump.md": PLAN + "x" * MAX_RECORD_BYTES})
    assert (frozen.rules(), frozen.record().path) == (["record-deleted"], "plan.md")


@posix_only
def test_cosign_that_cannot_be_checked_leaves_its_study_unproven(lab, tmp_path, monkeypatch):
    lab.freeze(with_keys(f'cosigners: ["lead ssh-ed25519 {"A" * 68}"]'))
    lab.append(ONE)
    entry = f"format: 1\nentry: cosign\nblock: {lab.record().blocks[0].digest}\nsigner: lead\nsignature: x\n"
    lab.commit({".prereg-ledger/S/cosign-000000000000.yaml": entry, "out/r.txt": "1\n"})
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert lab.stamp() == ("unproven", "unknown") and "ssh-keygen" in lab.prereg("verify", code=3).words
