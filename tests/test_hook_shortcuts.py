"""On seeded random work, neither short cut of the commit hook passes what the whole history would block."""

import random
from collections import Counter

import pytest
from lab import PLAN, block, numbers, override, with_keys

import prereg_ledger
from prereg_ledger.commands.shared import staged
from prereg_ledger.commands.shared.recent import recent_history_passes
from prereg_ledger.commit_hook import has_nothing_to_check
from prereg_ledger.git.guards import nothing_guarded_is_staged
from prereg_ledger.git.repo import Repo

FOLDERS = ["out", "extra", "attic", "src", "src"]


def edit(lab, dice):
    """Stage one random change."""
    files = lab.git("ls-files").split()
    old, fresh = dice.choice(files), f"{dice.choice(FOLDERS)}/{dice.randrange(3)}.txt"
    plans = [name for name in files if name.endswith(".md")]
    action = dice.choice(["add"] * 3 + ["delete", "delete", "empty", "change", "move", "move", "claim", "note"])
    if action == "add":
        lab.stage({fresh: numbers(dice.random())})
    elif action == "move" and not old.startswith("."):
        target = f"{dice.choice(FOLDERS)}/{dice.randrange(99)}{old[old.rindex('.') :]}"
        lab.stage({target: lab.read(old), old: None} if target != old else {})
    elif action in ("claim", "note") and plans:
        text = override(f"results: [{dice.choice(FOLDERS[1:3])}/]") if action == "claim" else block("Note")
        lab.stage({plans[0]: lab.read(plans[0]) + text})
    elif len(files) > 3:
        lab.stage({old: {"delete": None, "empty": ""}.get(action, numbers(dice.random()))})


def move_head(lab, dice, commits):
    """What git can do without asking the hook."""
    action = dice.choice(["amend", "reset", "merge", "commit", "commit"])
    if action == "reset":
        lab.git("reset", "-q", "--hard", dice.choice(commits))
    elif action == "merge":
        lab.merge(dice.choice(commits), None, "-X", "theirs")
    else:
        edit(lab, dice)
        lab.git("commit", "-q", "--allow-empty", "-m", "Work", *["--amend"] * (action == "amend"))


@pytest.mark.parametrize("seed", range(4))
def test_a_short_cut_passes_only_what_the_engine_passes(lab, seed, monkeypatch):
    monkeypatch.setattr(staged, "_SHORTEST_CUT_HISTORY", 0)
    dice, seen = random.Random(seed), Counter()
    # Before the freeze, a file leaves a folder that an amendment may come to claim.
    lab.commit({"extra/old.txt": numbers("old"), "src/a.txt": numbers("a"), "src/b.txt": numbers("b")})
    commits = [lab.move("extra/old.txt", "src/old.txt")]
    commits += [
        lab.commit({"src/c.txt": numbers("c")}),
        lab.freeze(with_keys("one_attempt: true") if seed % 2 else PLAN),
    ]
    repo = Repo(lab.path)
    for step in range(40):
        if step > 2 and dice.random() < 0.25:
            move_head(lab, dice, commits if dice.random() < 0.1 else commits[2:])
        edit(lab, dice)
        way = "guards" if nothing_guarded_is_staged(repo) else "cut" if recent_history_passes(repo) else "engine"
        notes = {file: file.read_bytes() for file in lab.path.glob(".git/prereg/[gc]u*")}
        passes = prereg_ledger.verify(lab.path, staged=True).ok
        assert passes or way == "engine", f"step {step}: {lab.git('status', '--short')}"
        if way != "engine":
            lab.write(notes)  # The hook would not have asked the engine, which has renewed them.
        seen[way, passes] += 1
        if passes or dice.random() < 0.15:
            commits.append(lab.commit({}))
        else:
            lab.git("reset", "-q", "--hard")
    assert {("guards", True), ("cut", True), ("engine", False)} <= set(seen)


def test_a_new_claim_on_old_history_ends_the_cut(lab, monkeypatch):
    monkeypatch.setattr(staged, "_SHORTEST_CUT_HISTORY", 0)
    lab.result("extra/old.txt")
    lab.move("extra/old.txt", "src/old.txt")
    lab.freeze()
    lab.prereg("verify", "--staged")
    lab.append(override("results: [extra/]"))
    lab.stage({"src/old.txt": None})
    assert "result-deleted" in lab.prereg("verify", "--staged", code=1).words


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"\xff" + data])
def test_a_damaged_list_is_not_used(frozen, monkeypatch, damage):
    monkeypatch.chdir(frozen.path)
    frozen.prereg("verify", "--staged")
    assert has_nothing_to_check()
    frozen.write({".git/prereg/guards": damage((frozen.path / ".git/prereg/guards").read_bytes())})
    assert not has_nothing_to_check()


@pytest.mark.parametrize("omit", ["blob:none", "tree:0"])
@pytest.mark.parametrize("damage", [{"plan.md": "Another plan.\n"}, {"out/r.txt": None}])
def test_a_partial_clone_commits_no_damage(frozen, omit, damage):
    frozen.result()
    frozen.append(block("Note"))
    frozen.git("config", "uploadpack.allowFilter", "true")
    clone = frozen.clone(f"--filter={omit}")
    clone.prereg("hook", "install")
    clone.stage(damage)
    for _ in "the engine", "and what it left for the next time":
        assert "git " in clone.spawn("git", "commit", "-m", "Damage", code=1).words
