"""One study: how it is set up, and the single steps that its researcher can take."""

import json
import sys
from dataclasses import dataclass

from lab import override, with_keys

from simulation.account import Account

EXPERIMENT = """\
import os, sys
path, mode, text, code = sys.argv[1:]
if text:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, mode + "b") as file:
        file.write(text.encode())
sys.exit(int(code))
"""
HEADER = "seed,score,loss,time\n"


@dataclass(frozen=True)
class Setup:
    suffix: str
    one_file: bool
    """Whether every seed is appended to one table."""
    storage: str
    """`git`, `ignored` and known from runs, or `private` and entered with `link --hash`."""
    logged: bool
    seeds: int
    promised: bool
    one_attempt: bool
    pinned: bool
    line_end: str

    @classmethod
    def random(cls, dice):
        suffix = dice.choice(["json", "csv", "csv", "jsonl"])
        one_file = suffix != "json" and dice.random() < 0.6
        storage = dice.choice(["git"] * 4 + ["ignored", "private"])
        return cls(
            suffix=suffix,
            one_file=one_file,
            storage=storage,
            logged=storage == "ignored" or (storage == "git" and dice.random() < 0.7),
            seeds=dice.randint(2, 3),
            promised=dice.random() < 0.5,
            one_attempt=not one_file and dice.random() < 0.25,
            pinned=dice.random() < 0.3,
            line_end=dice.choice(["\n", "\n", "\r\n"]),
        )


def gates(threshold):
    return f'gates: [{{id: good, verdict: ACCEPT, when: "m >= {threshold}"}}, {{id: bad, verdict: REJECT}}]'


class Study:
    def __init__(self, lab, id, dice, setup):
        self.lab, self.id, self.dice, self.setup = lab, id, dice, setup
        self.account = Account()
        self.folder = f"{'out' if setup.storage == 'git' else 'ignored'}/{id}"
        self.plan, self.script = f"plans/{id}.md", f"code/{id}.py"
        self.seeds = range(1, setup.seeds + 1)
        self.branch = None
        self.last_run = None
        lab.commit({self.script: f"# {id}\n{EXPERIMENT}"})

    def log(self, step):
        self.account.steps.append(step)

    def score(self, low=0.05, high=0.95):
        return f"{self.dice.uniform(low, high):.12f}"

    def path(self, seed):
        return f"{self.folder}/{'all' if self.setup.one_file else f'seed_{seed}'}.{self.setup.suffix}"

    def row(self, seed, score, header=True):
        loss, time = self.score(), self.score()
        if self.setup.suffix == "csv":
            text = f"{HEADER if header else ''}{seed},{score},{loss},{time}\n"
        else:
            text = f'{{"seed": {seed}, "score": {score}, "loss": {loss}, "time": {time}}}\n'
        return text.replace("\n", self.setup.line_end)

    def files(self):
        found = sorted((self.lab.path / self.folder).glob(f"*.{self.setup.suffix}"))
        return {f"{self.folder}/{file.name}": file.read_bytes().decode() for file in found}

    def freeze(self, *flags, code=0):
        table = {"files": f"{self.folder}/*.{self.setup.suffix}"}
        if self.setup.promised:
            table["rows"] = self.setup.seeds
        keys = [
            f"id: {self.id}",
            f"results: [{self.folder}/]",
            f"data: {json.dumps({'t': table})}",
            "metrics: {m: mean(t.score)}",
            gates(self.account.threshold),
            f"one_attempt: {json.dumps(self.setup.one_attempt)}",
            f"pins: [{self.script if self.setup.pinned else ''}]",
        ]
        self.log(" ".join(["freeze", *flags]))
        self.lab.write({self.plan: with_keys("\n".join(keys), f"# Study {self.id}\n\nH1: The method works.\n")})
        return self.lab.prereg("freeze", self.plan, *flags, code=code).code

    def execute(self, path, mode, text, code=0):
        """Start the experiment, through `prereg run` if this study logs its runs."""
        command = [sys.executable, "-IS", self.script, path, mode, text, str(code)]
        if not self.setup.logged:
            self.lab.spawn(*command, code=code)
            return
        flags = ["--output", path] if self.setup.one_attempt else []
        self.lab.prereg("run", self.id, *flags, "--", *command, code=code)

    def run(self, seed, score):
        self.log(f"run seed {seed}: {score[:4]}")
        path = self.path(seed)
        appends = self.setup.one_file and (self.lab.path / path).exists()
        self.last_run = path, "a" if appends else "w", self.row(seed, score, header=not appends)
        self.execute(*self.last_run)
        self.account.see(seed, score)

    def save(self):
        """Put all that is on disk into the history."""
        self.log("save")
        self.lab.commit({})
        if self.setup.storage == "private" and self.files() and not self.lab.git("ls-files", self.folder):
            said = self.lab.prereg("link", self.id, f"{self.folder}/", "--hash", code=None)
            assert said.code == 0 or "entered already" in said.words, said.words

    def amend(self, threshold, by_hand=False):
        self.log(f"amend to {threshold}{' by hand' if by_hand else ''}")
        if by_hand:
            self.lab.write({self.plan: self.lab.read(self.plan) + override(gates(threshold))})
            self.lab.git("commit", "-q", "-m", "Amend", "--", self.plan)
        else:
            self.lab.prereg("amend", self.id, "--kind", "amendment", "-m", f"```prereg\n{gates(threshold)}\n```")
        self.account.add_block(threshold)

    def commit_other_work(self):
        name = f"notes/{self.dice.getrandbits(40):x}.txt"
        self.lab.write({name: f"{self.score()}\n"})
        self.lab.git("add", name)
        self.lab.git("commit", "-q", "-m", "Other work", "--", name)

    def start_branch(self):
        self.branch = f"work-{self.dice.getrandbits(40):x}"
        self.log("branch")
        self.lab.branch(self.branch)

    def end_branch(self):
        """Save, and bring the branch into a main that has moved on."""
        self.save()
        if not self.branch:
            return
        # A squash would lose the order of blocks, and the trace of a cheat that only commits show.
        may_squash = not self.account.timings and (self.setup.logged or not self.account.cheat)
        way = self.dice.choice(["merge", "rebase", "squash"] if may_squash else ["merge", "rebase"])
        self.log(way)
        self.lab.switch()
        self.commit_other_work()
        if way == "rebase":
            self.lab.git("rebase", "-q", "main", self.branch)
            self.lab.git("switch", "-q", "-C", "main")
        elif way == "squash":
            self.lab.git("merge", "-q", "--squash", self.branch)
            self.lab.commit({})
        else:
            self.lab.git("merge", "-q", "--no-edit", self.branch)
        self.branch = None
