"""Settings and systems that differ from the usual."""

import re
import sys

import pytest
from lab import GOOD, PLAN, posix_only, with_keys


def study(lab, *python):
    """Freeze, amend, run and verify, each in a process that first runs these lines."""
    start = "\n".join([*python, "from prereg_ledger.__main__ import main", "main()"])
    lab.write({"plan.md": with_keys("pins: [NOTES.txt]")})
    for command in "freeze plan.md --id S --results out/", "amend S -m More.", "run S -- git version":
        lab.spawn(sys.executable, "-c", start, *command.split())
    lab.git("commit", "-m", "Run")
    lab.result()
    lab.spawn(sys.executable, "-c", start, "verify", "--strict")
    return lab.stamp()


@pytest.mark.parametrize(("autocrlf", "ending"), [("true", "\n"), ("input", "\r\n")])
def test_safecrlf(lab, autocrlf, ending):
    lab.git("config", "core.autocrlf", autocrlf)
    lab.git("config", "core.safecrlf", "true")
    lab.prereg("init")
    lab.freeze(PLAN.replace("\n", ending))
    lab.prereg("amend", "S", "-m", "More.")
    assert (lab.rules(), len(lab.blocks())) == ([], 1)


@pytest.mark.parametrize("kind", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_pathspec_variables(lab, monkeypatch, kind):
    monkeypatch.setenv(f"GIT_{kind}_PATHSPECS", "1")
    lab.write({"out/seen.txt": "Seen.\n", "plan.md": PLAN})
    lab.refused("freeze", "plan.md", "--results", "out/")
    lab.freeze(results=["new/"])
    lab.result("new/r.txt")
    assert lab.stamp("new/r.txt") == GOOD


@posix_only
@pytest.mark.parametrize("answer", ["ENOSYS", "ENOLCK", "EOPNOTSUPP"])
def test_a_file_system_without_flock(lab, answer):
    refuse = f"def flock(*_): raise OSError(errno.{answer}, 'no locks here')"
    assert study(lab, "import errno, fcntl", refuse, "fcntl.flock = flock") == GOOD


def test_pyyaml_without_libyaml(lab):
    assert study(lab, "import sys", "sys.modules['yaml._yaml'] = None") == GOOD


@pytest.mark.parametrize("command", ["", "freeze", "audit", "hook install"])
def test_help_shows_no_python_type(lab, command):
    assert not re.findall(r"<(?:bool|str|int|list)", lab.prereg(*command.split(), "--help").out)
