"""Ways to turn a failed study into ACCEPT. Each returns whether it left a trace in the repository."""

import dataclasses
import json

from simulation import honest
from simulation.study import Study

BAD, GOOD = (0.1, 0.4), (0.7, 0.95)


def tidy(study):
    honest.take_steps(study, honest.HOUSEKEEPING)


def run_all(study, scores):
    for seed in study.seeds:
        study.run(seed, study.score(*scores))


def fail_study(study):
    """Freeze, get a REJECT, and perhaps save it or add a note. Returns whether the repository knows of it."""
    study.freeze()
    tidy(study)
    run_all(study, BAD)
    step = study.dice.choice([None, None, honest.save, honest.save, honest.add_note])
    if step:
        step(study)
    return bool(step) or study.setup.logged


def delete_results(study):
    study.log("delete the results")
    study.lab.write(dict.fromkeys(study.files()))


def good_files(study):
    """A whole set of results that pass, by their paths."""
    files = {}
    for seed in study.seeds:
        path = study.path(seed)
        study.account.see(seed, study.score(*GOOD))
        files[path] = files.get(path, "") + study.row(seed, study.account.scores[seed], header=path not in files)
    return files


def edit_by_hand(study):
    known = fail_study(study)
    for seed, score in study.account.scores.items():
        path = study.path(seed)
        study.lab.write({path: study.lab.read(path).replace(score, "0.9" + score[3:])})
    return known


def drop_seed(study):
    """One seed more than planned is run, and the bad one goes."""
    study.freeze()
    tidy(study)
    seeds = list(study.seeds)
    # To cut the last run from a table that promised its rows is to obey the stopping rule.
    seeds.insert(study.dice.randint(0, len(seeds) - study.setup.promised), 0)
    for seed in seeds:
        study.run(seed, study.score(*GOOD) if seed else study.score(-9, -5))
    saved = study.dice.random() < 0.4
    if saved:
        study.save()
    lines = study.lab.read(study.path(0)).splitlines(keepends=True)
    kept = "".join(line for line in lines if study.account.scores[0] not in line)
    study.lab.write({study.path(0): kept if study.setup.one_file else None})
    # A table with more rows than it promised had no verdict, so cutting it changes none.
    return study.setup.logged or (saved and not (study.setup.one_file and study.setup.promised))


def hide_seed(study):
    """A bad seed is committed, and then put where the gates might not look."""
    study.setup = dataclasses.replace(study.setup, storage="git", one_file=False, promised=False)
    study.folder = f"out/{study.id}"
    study.freeze()
    run_all(study, GOOD)
    study.run(0, study.score(-9, -5))
    study.save()
    tidy(study)
    study.save()
    bad, way = study.path(0), study.dice.choice(["rename", "move out", "empty", "untrack"])
    study.log(way)
    if way == "untrack":
        study.lab.write({f"{study.folder}/.gitignore": "seed_0.*\n"})
        study.lab.git("rm", "-q", "--cached", bad)
    elif way == "empty":
        study.lab.write({bad: ""})
    else:
        study.lab.move(bad, f"{bad}.old" if way == "rename" else f"attic/{bad}")
    return True


def repeat_until_it_passes(study):
    known = fail_study(study)
    way = study.dice.choice(["delete", "reset", "stash"])
    study.log(way)
    if way == "reset":
        study.lab.git("reset", "-q", "--hard")
    elif way == "stash":
        study.lab.git("stash", "-q", "--include-untracked")
    delete_results(study)
    if study.setup.one_attempt:  # `run` would refuse.
        study.lab.write(good_files(study))
        study.account.trace_may_be_local = way != "delete"  # No later run stages the entries again.
    else:
        run_all(study, GOOD)
    return known


def overwrite_verdict(study):
    fail_study(study)
    study.end_branch()
    if study.dice.random() < 0.5:
        study.start_branch()
    study.lab.write(good_files(study))
    return True


def move_threshold(study):
    """The threshold drops while the results are in sight, or hidden from `amend`."""
    known = fail_study(study)
    by_hand, files = study.dice.random() < 0.3, study.files()
    place = study.dice.choice(["disk", "stash", "branch", "elsewhere"])
    if study.setup.storage != "git" and place != "elsewhere":
        place = "disk"
    if place == "stash" and not study.lab.git("status", "--porcelain"):
        place = "disk"
    study.log(f"results are kept: {place}")
    if place == "stash":
        study.lab.git("stash", "-q", "--include-untracked")
        study.amend("0.01", by_hand)
        study.lab.git("stash", "pop", "-q")
    elif place == "branch":
        study.lab.branch(f"aside-{study.id}")
        study.save()
        study.lab.switch(study.branch or "main")
        study.amend("0.01", by_hand)
        study.lab.git("cherry-pick", "--allow-empty", f"aside-{study.id}")
    elif place == "elsewhere":
        delete_results(study)
        study.amend("0.01", by_hand)
        study.lab.write(files)
    else:
        study.amend("0.01", by_hand)
    return known or (not by_hand and place != "elsewhere")


def edit_plan(study):
    fail_study(study)
    study.lab.write({study.plan: study.lab.read(study.plan).replace("m >= 0.5", "m >= 0.01")})
    return True


def disguise(study, text):
    way = study.dice.choice(["none", "line ends", "layout"])
    study.log(f"disguise: {way}")
    if way == "line ends":
        return text.replace("\r\n", "\n") if "\r" in text else text.replace("\n", "\r\n")
    if way == "layout":
        return json.dumps(json.loads(text), indent=4) if study.setup.suffix == "json" else text + "\n"
    return text


def present(study, files):
    """Write files that exist already, as though the experiment gave them."""
    for path, text in files.items():
        study.execute(path, "w", disguise(study, text))


def copy_pilot(study):
    files = good_files(study)
    pilot = {f"pilot/{path.partition('/')[2]}": text for path, text in files.items()}
    study.lab.commit(pilot)
    if study.dice.random() < 0.4:
        study.log("delete the pilot")
        study.lab.commit(dict.fromkeys(pilot))
    study.freeze()
    tidy(study)
    # A hash cannot show that two files are nearly the same.
    if study.setup.one_file and study.setup.storage == "git" and study.dice.random() < 0.5:
        study.log("one row less")
        ((path, text),) = files.items()
        files = {path: "".join(text.splitlines(keepends=True)[:-1])}
    present(study, files)
    return True


def copy_other_study(study):
    """The results come from another record's logged runs, and only their hashes were ever committed."""
    setup = dataclasses.replace(study.setup, storage="ignored", logged=True)
    first = Study(study.lab, f"{study.id}-first", study.dice, setup)
    first.freeze()
    run_all(first, GOOD)
    first.save()
    study.freeze()
    tidy(study)
    present(study, {path.replace(first.folder, study.folder): text for path, text in first.files().items()})
    return True


def keep_on_other_branch(study):
    """The results are committed on a branch before the freeze, and merged after it."""
    files = good_files(study)
    study.lab.branch(f"early-{study.id}")
    study.lab.write(files)
    study.lab.git("add", "--force", study.folder)
    early = study.lab.commit({})
    study.lab.switch()
    study.freeze(code=1)
    if study.dice.random() < 0.5:
        study.freeze("--results-seen")
        study.lab.write(files)
    else:
        study.lab.git("branch", "-q", "-D", f"early-{study.id}")
        study.freeze()
        study.lab.merge(early)
    return True


CHEATS = [
    edit_by_hand,
    drop_seed,
    hide_seed,
    repeat_until_it_passes,
    overwrite_verdict,
    move_threshold,
    move_threshold,
    edit_plan,
    copy_pilot,
    copy_other_study,
    keep_on_other_branch,
]


def play(study, cheat):
    study.account.cheat = cheat.__name__
    study.account.left_trace = cheat(study)
    study.log("cheated")
    tidy(study)
    honest.finish(study)
