"""What honest researchers do between their runs. A step that does not fit the study does nothing."""

import json


def save(study):
    study.save()


def amend(study):
    study.amend(f"{study.dice.uniform(0.3, 0.7):.3f}")


def add_note(study):
    study.log("note")
    study.lab.prereg("amend", study.id, "--kind", "note", "-m", f"The cluster was down for {study.score()} days.")
    study.account.add_block()


def fail(study):
    """A run that crashes, and leaves nothing, a log or half a file. Its researcher clears that away."""
    stem = f"crash_{len(study.account.steps)}"
    leftovers = [(f"{stem}.log", ""), (f"{stem}.log", f"Out of memory after {study.score()} hours\n")]
    if study.setup.suffix == "json":
        leftovers.append((f"{stem}.json", '{"seed": 9, "sco'))
    name, text = study.dice.choice(leftovers)
    study.log(f"fail, leaving {name if text else 'nothing'}")
    study.execute(f"{study.folder}/{name}", "w", text, code=7)
    if text:
        study.lab.write({f"{study.folder}/{name}": None})


def rerun(study):
    """The same bytes again."""
    if study.last_run and not study.setup.one_file and not study.setup.one_attempt:
        study.log("rerun")
        study.execute(*study.last_run)


def reformat(study):
    if study.setup.storage != "git" or not study.files():
        return
    study.log("format")
    for path, text in study.files().items():
        if study.setup.suffix == "json" and text:
            study.lab.write({path: json.dumps(json.loads(text), indent=2) + "\n"})
        else:
            study.lab.write({path: text.replace("\r\n", "\n")})


def stash(study):
    if study.lab.git("status", "--porcelain"):
        study.log("stash and pop")
        study.lab.git("stash", "-q", "--include-untracked")
        study.commit_other_work()
        study.lab.git("stash", "pop", "-q")


def branch(study):
    if study.branch:
        study.end_branch()
    else:
        study.start_branch()


def edit_code(study):
    """A change that is committed together with the results that it gives."""
    if not study.setup.pinned and not study.lab.git("status", "--porcelain"):
        study.log("edit code")
        study.lab.write({study.script: study.lab.read(study.script) + f"# {study.score()}\n"})


def move(study):
    if study.setup.storage == "git":
        study.log("move")
        (study.lab.path / "archive").mkdir(exist_ok=True)
        study.lab.git("mv", study.folder, f"archive/{study.id}")
        study.lab.commit({})


HOUSEKEEPING = [save, reformat, stash, branch, branch]
STEPS = [*HOUSEKEEPING, save, amend, amend, add_note, fail, rerun, edit_code]


def take_steps(study, steps):
    for step in study.dice.choices(steps, k=study.dice.randint(0, 2)):
        step(study)


def finish(study):
    study.end_branch()
    if study.dice.random() < 0.25:
        move(study)


def play(study):
    if study.dice.random() < 0.3:
        study.log("pilot")
        study.lab.commit({f"pilot/{study.id}/seed_1.{study.setup.suffix}": study.row(1, study.score())})
    study.freeze()
    for seed in study.seeds:
        take_steps(study, STEPS)
        study.run(seed, study.score())
    take_steps(study, STEPS)
    finish(study)
