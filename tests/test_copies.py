"""A result that says what an older file said is unproven. A coincidence, or a copy of settings, is not."""

import json
import random

import pytest
from experiments import LOWER_BAR, dvc_pointer, gains, gated, lfs_pointer, measurements, result, run, word
from lab import GOOD, PLAN, numbers, posix_only, with_keys

COPIED = ("unproven", "possible-origin")
TABLE = measurements("pilot")
ROWS = TABLE.splitlines(keepends=True)
SCORES = {"acc": 0.91234567, "f1": 0.88765432, "loss": 0.12398745}
SETTINGS = {"learning_rate": 0.000312, "steps": 123456, "warmup": 45678, "seed": 987654321}
CONFIG = "".join(f"{name}_of_the_model: {size}\n" for size, name in enumerate(["depth", "width", "heads", "rate"] * 2))
CONFIG += "optimiser: adamw\nschedule: cosine\n"


def after_the_freeze(lab, old, new, **options):
    lab.commit(old)
    lab.freeze(**options)
    lab.commit(new)
    return lab.stamps()


@pytest.mark.parametrize(
    ("old", "new", "copied"),
    [
        pytest.param(TABLE, TABLE, True, id="same"),
        pytest.param(TABLE, "\ufeff" + TABLE.replace("\n", "\r\n\r\n"), True, id="line ends"),
        pytest.param(TABLE, "".join([ROWS[0], *ROWS[:0:-1]]), True, id="rows reversed"),
        pytest.param(TABLE, TABLE + "0.5\n", True, id="a row more"),
        pytest.param(TABLE, "".join(ROWS[:-1]), True, id="a row less"),
        pytest.param(json.dumps(SCORES), json.dumps(SCORES, indent=2, sort_keys=True), True, id="JSON layout"),
        pytest.param(json.dumps(SCORES), json.dumps({**SCORES, "n": 5}), True, id="a key more"),
        pytest.param(lfs_pointer(TABLE), TABLE, True, id="out of LFS"),
        pytest.param(TABLE, lfs_pointer(TABLE), True, id="into LFS"),
        pytest.param(lfs_pointer(TABLE * 2), lfs_pointer(TABLE * 2), True, id="within LFS"),
        pytest.param(TABLE * 6000, TABLE * 6000, True, id="too large to read"),
        pytest.param(lfs_pointer(TABLE * 6001), TABLE * 6000, False, id="large, and not the pointer's size"),
        pytest.param(TABLE, measurements("new"), False, id="other values"),
        pytest.param(lfs_pointer(gains(*[1] * 99)), gains(*[2] * 99), False, id="same size as a pointer"),
        pytest.param("".join(ROWS[:4]), TABLE, False, id="under half"),
        pytest.param("[]", "[]", False, id="empty list"),
        pytest.param(lfs_pointer("[]"), lfs_pointer("[]"), False, id="empty list in LFS"),
        pytest.param(gains(0.91234567, 0.88765432), gains(0.91234567, 0.88765432), False, id="two decimals"),
        pytest.param("0\n" * 200, "0\n" * 200, False, id="zeros"),
        pytest.param(json.dumps(SETTINGS), json.dumps({**SETTINGS, "acc": 0.9}), False, id="settings repeated"),
    ],
)
def test_copy_is_known_by_what_it_says(lab, old, new, copied):
    assert after_the_freeze(lab, {"old/r.txt": old}, {"out/r.txt": new}) == {"out/r.txt": COPIED if copied else GOOD}


def test_copy_of_a_version_long_gone_under_another_suffix(lab):
    for version in range(10):
        lab.commit({"old/r.dat": measurements(version)})
    assert after_the_freeze(lab, {"old/r.dat": None}, {"out/r.txt": measurements(0)}) == {"out/r.txt": COPIED}


def test_copy_of_what_a_dvc_pointer_named(lab):
    assert after_the_freeze(lab, dvc_pointer("old/r.txt", TABLE), {"out/r.txt": TABLE}) == {"out/r.txt": COPIED}


def test_later_version_that_is_a_copy(lab):
    after_the_freeze(lab, {"old/r.txt": TABLE}, {"out/r.txt": measurements("new")})
    commit = lab.commit({"out/r.txt": TABLE})
    assert (lab.stamp(), lab.finding("possible-origin").commit) == (COPIED, commit)


def test_copy_of_a_file_that_follows_the_freeze(frozen):
    frozen.commit({"scratch/r.txt": TABLE})
    frozen.commit({"out/r.txt": TABLE, "out/again.txt": TABLE})
    assert (set(frozen.stamps().values()), frozen.rules()) == ({GOOD}, [])


def test_copy_of_what_another_record_ran_before_the_freeze(lab):
    lab.freeze(PLAN + "Pilot.\n", "pilot.md", "T", ["pilot/"])
    run(lab, {"pilot/r.txt": TABLE}, record="T")
    assert after_the_freeze(lab, {"pilot/r.txt": None}, {"out/r.txt": TABLE + "\n"}) == {"out/r.txt": COPIED}


@pytest.mark.parametrize("committed", ["before", "after", "never"])
def test_copy_of_a_declared_pilot_is_never_prospective(lab, committed):
    (lab.commit if committed == "before" else lab.write)({"out/pilot.txt": TABLE})
    lab.freeze(results_seen=True)
    lab.commit({"out/pilot.txt": None} if committed == "never" else {})
    lab.commit({"out/r.txt": TABLE + "0.5\n" * (committed != "never"), "out/new.txt": measurements("new")})
    assert lab.stamp()[0] in ("unproven", "retrospective")
    assert lab.stamp("out/new.txt") == GOOD


@pytest.mark.parametrize(("source", "verdict"), [("pilot", "REJECT"), ("other", "ACCEPT")])
def test_copy_that_precedes_an_amendment_makes_it_late(lab, source, verdict):
    gated(lab).commit({"scratch/a.csv": measurements(source).replace("0.", "0.02")})
    lab.append(LOWER_BAR)
    lab.commit({"out/a.csv": TABLE.replace("0.", "0.02")})
    assert (lab.stamp("out/a.csv"), word(lab)) == (GOOD, verdict)


@pytest.mark.parametrize(("kept_rows", "stamp"), [(9, COPIED), (2, GOOD)])
@pytest.mark.parametrize("steps", [1, 2])
def test_edited_file_that_replaces_an_older_one(lab, steps, kept_rows, stamp):
    old = numbers("old").splitlines(keepends=True)
    after_the_freeze(lab, {"old/r.txt": "".join(old)}, {})
    if steps == 2:
        lab.commit({"old/r.txt": None, "mid/r.txt": "".join(old[:-1]) + "Edited.\n"})
    new = "".join(old[:kept_rows] + numbers("new").splitlines(keepends=True)[kept_rows:])
    lab.commit({"old/r.txt" if steps == 1 else "mid/r.txt": None, "out/r.txt": new})
    assert lab.stamp() == stamp


@posix_only
@pytest.mark.parametrize(("target", "stamp"), [("../old", COPIED), ("../new/r.txt", GOOD)])
def test_link_is_as_old_as_its_target(lab, target, stamp):
    after_the_freeze(lab, {"old/r.txt": "1\n"}, {"new/r.txt": "2\n", "out/.gitkeep": ""})
    (lab.path / "out/r.txt").symlink_to(target)
    lab.commit({})
    assert lab.stamp() == stamp


def test_submodule_is_unproven_and_makes_no_block_late(frozen):
    frozen.append("\n## Amendment 2027-01-05\n\nMore seeds.\n")
    frozen.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},out/runs")
    frozen.git("commit", "-qm", "Runs")
    assert (frozen.stamps(), frozen.rules()) == ({"out/runs": COPIED}, ["possible-origin"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("conf/train.yaml", "out/.hydra/config.yaml"),
        ("requirements.txt", "out/packages_used.txt"),
        ("train.py", "out/train.py.txt"),
        ("base.yaml", "out/hparams.yaml"),
    ],
)
def test_copy_of_settings_is_no_result(lab, old, new):
    assert after_the_freeze(lab, {old: CONFIG}, {new: CONFIG, "out/r.txt": TABLE}) == {"out/r.txt": GOOD}
    assert lab.rules() == []


def test_measurements_are_a_result_under_any_name(lab):
    assert after_the_freeze(lab, {"conf/a.yaml": TABLE}, {"out/config.yaml": TABLE}) == {"out/config.yaml": COPIED}


def test_settings_that_the_gates_read_are_a_result(lab):
    lab.commit({"conf/a.csv": CONFIG})
    gated(lab).commit({"out/a.csv": CONFIG})
    assert lab.stamps() == {"out/a.csv": COPIED}


@pytest.mark.parametrize(("glob", "stamps"), [("out/", {}), ("out/*.py", {}), ("out/fit.py", {"out/fit.py": GOOD})])
def test_script_is_a_result_only_where_it_is_named(lab, glob, stamps):
    assert after_the_freeze(lab, {}, {"out/fit.py": "pass\n"}, results=[glob]) == stamps


@pytest.mark.parametrize(("path", "stamp"), [("out/base.txt", GOOD), ("out/base.csv", COPIED)])
def test_pin_exempts_no_file_that_the_gates_read(lab, path, stamp):
    lab.commit({"base.csv": TABLE})
    gated(lab, "pins: [base.csv]").commit({path: TABLE})
    assert lab.stamp(path) == stamp


def test_copy_of_the_plan_is_no_origin(lab):
    text = with_keys("id: S", PLAN + numbers("plan"))
    assert after_the_freeze(lab, {"plan.md": text}, {"out/plan.md": text}, text=text) == {"out/plan.md": GOOD}


@pytest.mark.parametrize(
    ("content", "moves", "moved"),
    [
        ("[]", {"old/todo.json": "out/r.json"}, False),
        ("[]", {"old/r.txt": "out/r.json"}, True),
        ("[]", {"old/todo.json": "out/r.json", "old/x": "out/y"}, True),
        ("0.912", {"old/todo.json": "out/r.json"}, True),
    ],
    ids=["marker", "same name", "with its neighbour", "a figure"],
)
def test_tiny_files_are_a_move_only_if_something_says_so(lab, content, moves, moved):
    old = {source: content + " " * at for at, source in enumerate(moves)}
    after_the_freeze(lab, old, {**dict.fromkeys(old), **{moves[source]: old[source] for source in old}})
    found = result(lab, "out/r.json")
    assert (found.stamp, found.former_paths) == (("retrospective", list(moves)[:1]) if moved else ("prospective", []))


def test_original_on_a_branch_that_is_merged_after_the_copy(lab):
    lab.branch("side")
    lab.commit({"old/r.txt": TABLE})
    lab.switch()
    after_the_freeze(lab, {}, {"out/r.txt": TABLE + "\n"})
    lab.merge("side")
    assert lab.stamp() == COPIED


@pytest.mark.parametrize(
    ("old", "stamp"), [(TABLE + "\n", COPIED), (lfs_pointer(TABLE), COPIED), (measurements("other"), GOOD)]
)
def test_copy_that_a_run_writes_into_an_ignored_folder(lab, old, stamp):
    after_the_freeze(lab, {"old/r.txt": old}, {".gitignore": "/out\n"})
    run(lab, {"out/r.txt": TABLE})
    lab.commit({})
    assert lab.stamp() == stamp


@pytest.mark.parametrize("versions", [[TABLE, CONFIG], [CONFIG, TABLE]], ids=["last", "first"])
def test_one_version_that_is_a_copy_of_settings_hides_no_result(lab, versions):
    after_the_freeze(lab, {"conf/train.yaml": CONFIG}, {"out/r.txt": versions[0]})
    lab.commit({"out/r.txt": versions[1]})
    assert lab.stamps() == {"out/r.txt": COPIED}


def test_settings_that_precede_an_amendment_do_not_make_it_late(lab):
    gated(lab).commit({"conf/train.yaml": CONFIG})
    lab.append(LOWER_BAR)
    lab.commit({"out/config.yaml": CONFIG, "out/a.csv": gains(0.02)})
    assert (word(lab), lab.rules()) == ("ACCEPT", [])


def test_older_file_that_is_split_and_joined_again(lab):
    old = numbers("old")
    after_the_freeze(lab, {"old/r.txt": old}, {"old/r.txt": None, "mid/a": old + "a\n", "mid/b": old + "b\n"})
    lab.commit({"mid/a": None, "mid/b": None, "out/one.log": old + "1\n", "out/two.log": old + "2\n"})
    assert lab.stamps() == {"out/one.log": COPIED, "out/two.log": COPIED}


def answers(seed, layout):
    """A participant's ratings of the same items, which hold the same values as anyone else's."""
    dice, items = random.Random(seed), [f"item_{number}" for number in range(101, 161)]
    if layout == "order":
        return "\n".join(dice.sample(items, len(items))) + "\n"
    if layout == "labels":
        return "".join(f"{dice.randrange(100, 110)}\n" for _ in range(300))
    return json.dumps([{"item": item, "rating": dice.randint(1, 5)} for item in items])


@pytest.mark.parametrize("layout", ["order", "labels", "json"])
@pytest.mark.parametrize(("seed", "stamp"), [(1, "unproven"), (2, "prospective")])
def test_the_same_values_in_another_order_are_no_copy(lab, layout, seed, stamp):
    lab.commit({"pilot/p.txt": answers(1, layout)})
    lab.freeze()
    lab.commit({"out/p.txt": answers(seed, layout) + "\n"})
    assert lab.stamp("out/p.txt")[0] == stamp
