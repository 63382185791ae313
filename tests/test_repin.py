"""Pinning several changed files again."""

import shlex

import pytest
from lab import with_keys


@pytest.fixture
def pinned(lab):
    lab.commit({"src/fit.py": "1 / 0\n", "src/load.py": "pass\n"})
    lab.freeze(with_keys("pins: [src/]"))
    return lab


@pytest.mark.parametrize("command", ["run S -- true", "amend S -m x --repin fit.py"])
def test_printed_command_names_every_changed_file(pinned, command):
    pinned.write({"src/fit.py": "1 / 1\n", "src/new one.py": "pass\n", "src/load.py": None})
    remedy = pinned.prereg(*command.split(), code=1, folder="src").err.splitlines()[-1]
    pinned.prereg(*shlex.split(remedy)[1:], folder="src")
    assert pinned.git("status", "--porcelain") == ""
    pinned.prereg("run", "S", "--", "true")


def test_folder_stands_for_its_changed_files(pinned):
    repin = "amend", "S", "-m", "It crashed.", "--repin", "src/"
    assert "as it was pinned" in pinned.refused(*repin)
    pinned.write({"src/fit.py": "1 / 1\n", "src/new.py": "pass\n"})
    pinned.prereg(*repin)
    assert "pinned again: `src/fit.py`, `src/new.py`." in pinned.read("plan.md")
