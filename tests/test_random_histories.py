"""Seeded random commit graphs, judged against an oracle of plain git that shares no code with the engine."""

import hashlib
import random
from functools import cache

import pytest
from lab import EDITED, FREEZE, PLAN, Lab, block, numbers

ENTRY = f"""\
format: 1
entry: freeze
id: S
path: plan.md
digest: sha256:{hashlib.sha256(PLAN.encode()).hexdigest()}
lines: 5
state: frozen
results: [out/]
"""
RESULTS = [f"out/{n}.txt" for n in range(4)]
PLACES = [*RESULTS, "attic/0.txt", "attic/1.txt"]
PLANS = ["plan.md", "docs/plan.md"]


def grow(lab, seed, wild):
    """Commit a random graph, and give each commit's id and files. `wild` adds appends, edits and moves."""
    dice, trees, tips, stream = random.Random(seed), [], [], []

    def commit(parents, tree):
        lines = ["reset refs/heads/main", "commit refs/heads/main", f"mark :{len(trees) + 1}"]
        lines += [f"committer T <t@example.org> {dice.randrange(10**9)} +0000", f"data 3\n{len(trees):03}"]
        lines += [f"{'merge' if at else 'from'} :{parent + 1}" for at, parent in enumerate(parents)]
        lines += ["deleteall", *(f"M 644 inline {path}\ndata {len(text)}\n{text}" for path, text in tree.items())]
        stream.extend(lines)
        trees.append(tree)
        tips[:] = [*(tip for tip in tips if tip not in parents), len(trees) - 1]

    def combined(parents):
        tree = {}
        for parent in dice.sample(parents, len(parents)):
            tree |= {path: text for path, text in trees[parent].items() if dice.random() < 0.95 or path not in PLACES}
        plans = [path for path in PLANS if path in tree]
        tree.pop(plans[-1] if len(plans) > 1 else None, None)
        texts = {trees[parent][path] for parent in parents for path in PLANS if path in trees[parent]}
        if len(texts) > 1 and dice.random() < 0.8:
            pieces = dict.fromkeys(piece for text in sorted(texts) for piece in text.split("\n## ")[1:])
            tree[plans[0]] = "\n## ".join([PLAN, *pieces])
        return tree

    commit([], {"start": "0"})
    for step in range(dice.randint(8, 22)):
        parents = [dice.choice(tips) if dice.random() < 0.8 else dice.randrange(len(trees))]
        if dice.random() < 0.3:
            parents = list(
                dict.fromkeys([*parents, *dice.sample(range(len(trees)), min(len(trees), 2))[: dice.randint(1, 2)]])
            )
        tree = combined(parents) if len(parents) > 1 else dict(trees[parents[0]])
        for _ in range(dice.choice([0, 1, 1, 1, 2])):
            act(dice, tree, f"{seed}.{step}.{dice.random()}", wild, early=step < 3)
        commit(parents, tree)
    while len(tips) > 1:
        commit(tips[-2:], combined(tips[-2:]))
    lab.git("fast-import", "--quiet", "--export-marks=marks", feed="\n".join([*stream, ""]).encode())
    return dict(zip(lab.read("marks").split()[1::2], trees, strict=True))


def act(dice, tree, name, wild, early):
    plan = next((path for path in PLANS if path in tree), None)
    action = dice.choice(["freeze"] * (8 if early else 2) + ["add"] * 3 + ["delete"] + ["move", "move", "plan"] * wild)
    path, other = dice.sample(PLACES if wild else RESULTS, 2)
    if action == "freeze" and FREEZE not in tree:
        tree |= {FREEZE: ENTRY, "plan.md": PLAN}
    elif action == "add":
        tree[path] = numbers(name)
    elif action == "delete":
        tree.pop(path, None)
    elif action == "move" and path in tree and other not in tree:
        tree[other] = tree.pop(path) + dice.choice(["", "", "edited\n"])
    elif action == "plan" and plan:
        text = tree.pop(plan)
        text = dice.choice(
            [text, *[text + block(words=name)] * 3, text.replace(PLAN, EDITED), text.replace(EDITED, PLAN)]
        )
        tree[dice.choice([plan, plan, plan, *PLANS])] = text


class Oracle:
    def __init__(self, lab, trees):
        self.trees = trees
        self.parents = {own[0]: own[1:] for own in map(str.split, lab.git("rev-list", "--parents", "main").split("\n"))}
        self.base = cache(lambda one, other: lab.git("merge-base", one, other))
        self.freezes = self.introductions(FREEZE)

    def introductions(self, path):
        holds = {commit for commit, tree in self.trees.items() if path in tree}
        return [commit for commit in holds if holds.isdisjoint(self.parents[commit])]

    def before(self, one, other):
        return one != other and self.base(*sorted([one, other])) == one

    def after_freeze(self, commit):
        return any(self.before(freeze, commit) for freeze in self.freezes)

    def relation(self, path):
        early = [commit for commit in self.introductions(path) if not self.after_freeze(commit)]
        if any(self.before(commit, freeze) for commit in early for freeze in self.freezes):
            return "result-first"
        return "same-commit" if set(early) & set(self.freezes) else "parallel" if early else "strict-ancestor"


@pytest.mark.parametrize("seed", range(60))
def test_every_stamp_agrees_with_merge_base(tmp_path, seed):
    lab = Lab.init(tmp_path / "lab", "--bare")
    oracle = Oracle(lab, grow(lab, seed, wild=False))
    relations = {path: oracle.relation(path) for path in RESULTS if oracle.freezes and oracle.introductions(path)}
    assert lab.stamps() == {
        path: ("prospective" if relation == "strict-ancestor" else "retrospective", relation)
        for path, relation in relations.items()
    }
    assert not {"frozen-text-edited", "record-deleted", "ledger-rewritten"} & set(lab.rules())


@pytest.mark.parametrize("seed", range(40))
def test_no_added_commit_improves_a_retrospective_result(tmp_path, seed):
    lab = Lab.init(tmp_path / "lab", "--bare")
    trees = grow(lab, seed, wild=True)
    oracle, reports = Oracle(lab, trees), {commit: lab.verify(rev=commit) for commit in trees}
    for commit, report in reports.items():
        for parent in oracle.parents[commit]:
            for old in (result for result in reports[parent].results if result.stamp == "retrospective"):
                heirs = [result for result in report.results if set(old.blobs) & set(result.blobs)]
                assert "retrospective" in {result.stamp for result in heirs}, (commit, old)
            edits = {finding.commit for finding in reports[parent].findings if finding.rule.endswith("-edited")}
            assert edits <= {finding.commit for finding in report.findings}


@pytest.mark.parametrize("seed", range(100, 160))
def test_prospective_means_new_content_under_an_intact_plan(tmp_path, seed):
    lab = Lab.init(tmp_path / "lab", "--bare")
    trees = grow(lab, seed, wild=True)
    oracle, report, head = Oracle(lab, trees), lab.verify(), list(trees.values())[-1]
    edited = any(text.startswith(EDITED) for tree in trees.values() for text in tree.values())
    # An edit in the freeze's own commit, or along with a move, goes by another name.
    damage = {finding.rule for finding in report.findings} & {"frozen-text-edited", "ledger-invalid", "record-deleted"}
    assert edited == bool(damage)
    for result in report.results:
        if result.stamp == "prospective" and not result.deleted:
            first_row = head[result.path][:40]
            holders = [commit for commit, tree in trees.items() if any(first_row in text for text in tree.values())]
            assert all(map(oracle.after_freeze, holders)), result
            assert any(head.get(path, "").startswith(PLAN) for path in PLANS)
