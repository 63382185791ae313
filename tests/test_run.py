"""`run` and `require_frozen`."""

import hashlib
import signal
import subprocess
import sys

import pytest
import yaml
from lab import EDITED, GOOD, PLAN, block, posix_only, with_keys

import prereg_ledger

WRITE = "mkdir -p out; echo $PREREG_ID $PREREG_DIGEST > out/r.txt"


def entries(lab):
    return [yaml.safe_load(file.read_text()) for file in lab.path.glob(".prereg-ledger/S/run-*.yaml")]


def test_run_passes_everything_on_and_stages_an_entry(frozen):
    said = frozen.spawn(
        "prereg", "run", "S", "--", "sh", "-c", f"{WRITE}; cat; echo oops >&2; exit 7", feed=b"in", code=7
    )
    assert said.out == "in" and said.err.startswith("oops\nprereg: Logged a run of S with exit code 7.")
    assert frozen.read("out/r.txt") == f"S {frozen.record().digest}\n"
    (entry,) = entries(frozen)
    digest = hashlib.sha256(frozen.read("out/r.txt").encode()).hexdigest()
    assert (entry["commit"], entry["exit_code"], entry["wrote"]) == (frozen.head, 7, {"out/r.txt": f"sha256:{digest}"})
    assert frozen.git("diff", "--cached", "--name-only").startswith(".prereg-ledger/S/run-")
    frozen.commit({})
    assert (frozen.stamp(), [run.exit_code for run in frozen.record().runs]) == (GOOD, [7])


def test_missing_command_is_entered_too(frozen):
    assert "cannot run" in frozen.prereg("run", "S", "--", "no-such-program", code=127).words
    assert [entry["exit_code"] for entry in entries(frozen)] == [127]


def test_require_frozen_gives_what_a_tracker_logs(frozen):
    freeze = frozen.head
    frozen.append(block())
    found = prereg_ledger.require_frozen("S", frozen.path)
    assert (found.id, found.digest, found.commit, found.head) == ("S", frozen.record().digest, freeze, frozen.head)


@pytest.mark.parametrize(
    ("keys", "committed", "on_disk", "message"),
    [
        ("hold: true", {}, {}, "is held"),
        ("id: S", {}, {"plan.md": EDITED}, "frozen text was changed"),
        ("id: S", {"plan.md": EDITED}, {}, "frozen text was changed"),
        ("id: S", {"plan.md": with_keys("id: S") + block("Withdrawal")}, {}, "withdrawn"),
        ("id: S", {}, {"plan.md": with_keys("id: S") + block()}, "not committed"),
        ("pins: [NOTES.txt]", {}, {"NOTES.txt": "Other.\n"}, "pinned"),
        ("one_attempt: true", {}, {"out/a": "1"}, "one attempt"),
        ("one_attempt: true", {"out/a": "1"}, {"out/a": None}, "one attempt"),
    ],
)
def test_nothing_starts_unless_the_record_is_in_force(lab, keys, committed, on_disk, message):
    lab.freeze(with_keys(keys))
    lab.commit(committed)
    lab.write(on_disk)
    assert message in lab.refused("run", "S", "--", "sh", "-c", WRITE)
    with pytest.raises(prereg_ledger.Refusal, match=message):
        prereg_ledger.require_frozen("S", lab.path)


def test_freeze_must_be_committed(lab):
    lab.freeze(PLAN, commit=False)
    assert "not committed" in lab.refused("run", "S", "--", "true")


def test_one_attempt_is_per_output(lab):
    lab.freeze(with_keys("one_attempt: true"))
    lab.result("out/seed_1.txt")
    lab.prereg("run", "S", "--output", "out/r.txt", "--", "sh", "-c", WRITE)
    assert "out/r.txt" in lab.refused("run", "S", "--output", "out/r.txt", "--", "true")


@posix_only
@pytest.mark.parametrize(("name", "codes"), [("SIGTERM", [0, 143]), ("SIGKILL", [0, None])])
def test_stopped_run_is_entered(frozen, name, codes):
    command = ["prereg", "run", "S", "--", sys.executable, "-uc", "print('up'); import sys; sys.stdin.read()"]
    with subprocess.Popen(command, cwd=frozen.path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"up"
        process.send_signal(signal.Signals[name])
        process.wait()
    frozen.prereg("run", "S", "--", "true")
    assert sorted((entry.get("exit_code") for entry in entries(frozen)), key=str) == codes


def test_bytecode_under_a_pinned_folder_is_no_change(lab):
    lab.commit({"src/main.py": "import helper\n", "src/helper.py": "pass\n"})
    lab.freeze(with_keys("pins: [src/]"))
    for _ in range(2):
        lab.spawn("prereg", "run", "S", "--", sys.executable, "src/main.py", PYTHONDONTWRITEBYTECODE="")
    lab.git("commit", "-qm", "Two runs")
    assert (lab.path / "src/__pycache__").exists() and lab.rules() == []
