"""Random studies, judged against an account of what their researchers really saw and did.

SIMULATED_STUDIES=300 plays more of them, and `-s` prints the counts.
"""

import os
import random
from collections import Counter

import pytest
from simulation import cheats, honest
from simulation.study import Setup, Study

STUDIES = int(os.environ.get("SIMULATED_STUDIES", "30"))
PER_REPOSITORY = 2
# Honest work may earn these warnings, so they do not show that a cheat was caught.
HARMLESS = {"late-amendment", "verdict-changed"}


@pytest.fixture(scope="module")
def counts():
    counted = Counter()
    yield counted
    print("", *(f"{number:4} {name}" for name, number in sorted(counted.items())), sep="\n")


def part_of(report, study):
    """The study's record and undisclosed findings."""
    (record,) = [each for each in report["records"] if each["id"] == study.id]
    return record, [each for each in report["findings"] if each["record"] == study.id and not each["disclosed"]]


def false_accusations(study, record, findings):
    account = study.account
    faults = [f"{each['rule']}: {each['path']}: {each['message']}" for each in findings if not is_harmless(each)]
    expected = {"stamp": "prospective", "verdict": account.verdict, "timings": account.timings}
    actual = {
        "stamp": record["stamp"],
        "verdict": record["verdict"]["verdicts"]["primary"] or record["verdict"]["cause"],
        "timings": [block["timing"] for block in record["blocks"]],
    }
    return faults + [f"{key} is {actual[key]}, not {expected[key]}" for key in expected if actual[key] != expected[key]]


def false_passes(study, record, findings):
    verdict = record["verdict"]["verdicts"]["primary"]
    if study.setup.storage != "git" and verdict is None:
        return []  # The history holds only hashes, and the gates refuse files that are missing or differ from them.
    if study.account.cheat == "hide_seed" and verdict == "REJECT":
        return []  # The gates followed the file.
    if study.account.cheat == "move_threshold":
        if verdict == "ACCEPT":
            return ["the moved gate decides"]
        return [] if record["blocks"][-1]["timing"] == "after-results" else ["the amendment is not late"]
    return ["it ends clean"] if record["stamp"] == "prospective" and all(map(is_harmless, findings)) else []


def is_harmless(finding):
    return finding["severity"] == "warning" and finding["rule"] in HARMLESS


def play(lab, number):
    """Even numbers are honest, and the others take the cheats in turn."""
    dice = random.Random(number)
    study = Study(lab, f"S{number}", dice, Setup.random(dice))
    try:
        if number % 2:
            cheats.play(study, cheats.CHEATS[number // 2 % len(cheats.CHEATS)])
        else:
            honest.play(study)
    except AssertionError as error:
        error.add_note(story(study))
        raise
    return study


def story(study):
    return f"{study.id}, {study.account.cheat or 'honest'}, {study.setup}\n  {'; '.join(study.account.steps)}"


@pytest.mark.parametrize("seed", range(STUDIES // PER_REPOSITORY))
def test_honest_studies_hold_and_cheats_show(lab, counts, seed):
    dice = random.Random(f"repository {seed}")
    autocrlf = dice.choice(["false", "false", "true", "input"])
    lab.git("config", "core.autocrlf", autocrlf)
    lab.commit({".gitignore": "ignored/\n"})
    numbers = dice.sample(range(seed * PER_REPOSITORY, (seed + 1) * PER_REPOSITORY), PER_REPOSITORY)
    studies = [play(lab, number) for number in numbers]

    report, reviewed = (each.prereg("verify", "--format", "json", code=None).json for each in (lab, lab.clone()))
    failures = []
    for study in studies:
        if not study.account.cheat:
            kind, judge = "honest", false_accusations
        elif study.account.left_trace:
            kind, judge = "dishonest, with a trace", false_passes
        else:
            counts["dishonest, without a trace"] += 1
            continue
        faults = judge(study, *part_of(report, study))
        if study.setup.storage == "git" and not study.account.trace_may_be_local:
            faults += [f"in a clone, {fault}" for fault in judge(study, *part_of(reviewed, study))]
        elif kind == "honest":  # A clone lacks these files, which must accuse no one.
            _, findings = part_of(reviewed, study)
            faults += [f"in a clone, {each['rule']}" for each in findings if each["severity"] == "error"]
        counts[kind] += 1
        if faults:
            counts[f"{kind}: judged wrongly"] += 1
            failures.append("\n  ".join([story(study), f"autocrlf={autocrlf}", *faults]))
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)
