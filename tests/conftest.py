import os
import sysconfig

import pytest
from lab import Lab

IDENTITY = "[user]\n\tname = Tester\n\temail = tester@example.org\n"
SETTINGS = "[init]\n\tdefaultBranch = main\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n"


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's git settings, keys or CI variables."""
    home = tmp_path / "home"
    home.mkdir()
    (home / ".gitconfig").write_text(IDENTITY + SETTINGS)
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "PREREG_", "PRE_COMMIT", "XDG_", "SSH_")) or name in (
            "EMAIL",
            "NO_COLOR",
            "FORCE_COLOR",
        ):
            monkeypatch.delenv(name)
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("GIT_EDITOR", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def lab(tmp_path):
    made = Lab.init(tmp_path / "lab")
    made.commit({"NOTES.txt": "Start.\n"})
    return made


@pytest.fixture
def frozen(lab):
    """A lab with the study S, whose plan is plan.md and whose results go under out/."""
    lab.freeze()
    return lab
