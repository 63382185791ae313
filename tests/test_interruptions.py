"""Writing commands that are stopped at each step, run out of disk, or run two at once."""

import itertools
import os
import shutil
import signal
import subprocess
import sys

import pytest
from lab import EDITED, PLAN, Lab, block, numbers

import prereg_ledger

if not hasattr(os, "fork"):
    pytest.skip("needs fork", allow_module_level=True)

COMMANDS = {
    "freeze": ["freeze", "second.md", "--id", "T"],
    "amend": ["amend", "S", "-m", "One more site."],
    "link": ["link", "S", "more/"],
    "link --hash": ["link", "S", "private/", "--hash"],
    "disclose": ["disclose", "plan.md", "--reason", "Late."],
    "restore": ["restore", "S"],
    "adopt": ["adopt", "--records", "OLD_PREREG.md"],
    "init": ["init"],
}


def stopped_at(lab, arguments, step, stop):
    """Run in a child that calls `stop` just before its n-th write or git call. Gives the child's exit code."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps = itertools.count()

    def watch(event, details):
        writes = event == "open" and str(lab.path) in str(details[0]) and details[2] & (os.O_WRONLY | os.O_RDWR)
        changes = event == "subprocess.Popen" and {"add", "commit", "ls-tree"} & set(details[1])
        if (writes or changes or event == "os.rename") and next(steps) == step:
            stop()

    code = 99
    try:
        sys.addaudithook(watch)
        code = lab.prereg(*arguments, code=None).code
    finally:
        os._exit(code)


def full_disk():
    raise OSError(28, "No space left on device")


STOPS = {
    "kill": (lambda: os.kill(os.getpid(), signal.SIGKILL), -signal.SIGKILL),
    "interrupt": (lambda: signal.raise_signal(signal.SIGTERM), 130),
    "full disk": (full_disk, 2),
}


def outcome(lab):
    report = lab.verify()
    return [(each.id, each.digest, each.globs, len(each.blocks)) for each in report.records], lab.rules()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    ("command", "how"),
    [*((name, "kill") for name in COMMANDS), *itertools.product(["freeze", "amend"], ["interrupt", "full disk"])],
)
def test_stopped_at_each_step(frozen, tmp_path, command, how):
    frozen.commit({"out/r.txt": "1", "OLD_PREREG.md": "# Old\n\nH1: Tea helps.\n", "plan.md": PLAN + block()})
    frozen.stage({"code.py": "pass\n"})
    frozen.write({".git/info/exclude": "private/\n", "private/raw.txt": numbers("raw")})
    frozen.write({"second.md": EDITED, **({"plan.md": "Mine.\n"} if command == "restore" else {})})
    (stop, expected_code), outcomes = STOPS[how], []
    for step in itertools.count():
        lab = Lab(shutil.copytree(frozen.path, tmp_path / f"copy{step}"))
        before = lab.snapshot()
        code = stopped_at(lab, COMMANDS[command], step, stop)
        if code:
            assert code == expected_code
            assert how == "kill" or lab.snapshot() == before
            if lab.head == frozen.head:
                lab.prereg(*COMMANDS[command])
        if lab.git("status", "--porcelain", "--", ".prereg-ledger/S/seen-*"):
            # Such an entry holds its time, so the second try wrote another. Committing both must change nothing.
            lab.git("add", ".prereg-ledger/S/seen-*")
            lab.git("commit", "-m", "The first try", ".prereg-ledger/S/seen-*")
        outcomes.append(outcome(lab))
        assert (
            lab.git("status", "--porcelain", "--", "code.py", ".prereg-ledger", "plan.md", ".prereg~") == "A  code.py"
        )
        assert command != "restore" or "Mine.\n" in [
            file.read_text() for file in lab.path.glob(".git/prereg/replaced/*")
        ]
        if not code:
            break
    assert step >= 3 and outcomes == [outcomes[-1]] * len(outcomes)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("how", STOPS)
def test_a_run_that_started_is_entered_wherever_it_is_stopped(frozen, tmp_path, how):
    command = ["run", "S", "--", "sh", "-c", "mkdir out && echo 0.4172 0.9031 0.2266 > out/r.txt"]
    for step in itertools.count():
        lab = Lab(shutil.copytree(frozen.path, tmp_path / f"copy{step}"))
        marker = tmp_path / f"stopped{step}"
        stopped_at(lab, command, step, lambda: (marker.touch(), STOPS[how][0]()))  # noqa: B023
        started = (lab.path / "out/r.txt").exists()
        lab.prereg("run", "S", "--", "git", "version")
        lab.commit({})
        entered = [run.command[0] for run in lab.record().runs]
        assert entered == ["sh", "git"] or (entered == ["git"] and not started)
        assert lab.rules() == [] and not [name for name in lab.git("ls-files").split() if name.endswith("~")]
        if not marker.exists():
            break
    assert step >= 5


def test_ctrl_c_while_a_hook_runs(lab):
    lab.write({"plan.md": PLAN})
    lab.hook("pre-commit", "kill -INT 0; sleep 5")
    before = lab.snapshot()
    # A test run in the background ignores Ctrl-C, and would pass that on.
    foreground = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    done = subprocess.run(["prereg", "freeze", "plan.md"], cwd=lab.path, capture_output=True, **foreground)
    assert (done.returncode, lab.snapshot()) == (130, before) and b"Traceback" not in done.stderr
    assert not list(lab.path.glob(".git/*.lock"))


def test_several_at_once(frozen):
    frozen.write({"a.md": PLAN + "A.\n", "b.md": PLAN + "B.\n"})
    commands = ["amend S -m One.", "amend S -m Two.", "freeze a.md --id T", "freeze b.md --id t", "run S -- true"]
    running = [subprocess.Popen(["prereg", *each.split()], cwd=frozen.path) for each in commands]
    assert sorted(process.wait() for process in running) == [0, 0, 0, 0, 1]
    report = prereg_ledger.verify(frozen.path)
    assert (report.findings, [len(record.blocks) for record in report.records]) == ([], [2, 0])
