"""Installs outside the checkout, offline, from the folder of wheels that WHEELHOUSE names."""

import os
import shutil
import sys

import pytest
from lab import EDITED, PLAN, PROJECT, Lab, needs

pytestmark = pytest.mark.skipif("WHEELHOUSE" not in os.environ, reason="WHEELHOUSE is not set")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A repository with today's source."""
    for tool in "PIP", "UV":
        monkeypatch.setenv(f"{tool}_FIND_LINKS", os.environ["WHEELHOUSE"])
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    (tmp_path / "uv.toml").write_text("no-index = true\noffline = true\n")
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    copy = Lab.init(tmp_path / "project")
    shutil.copytree(PROJECT / "src", copy.path / "src")
    names = "pyproject.toml", "README.md", "LICENSE", ".gitignore", ".pre-commit-hooks.yaml"
    copy.commit({name: (PROJECT / name).read_bytes() for name in names})
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_copy_works(lab, project, tmp_path, source):
    lab.spawn(sys.executable, "-m", "venv", "--without-pip", "../venv")
    requirement = f"git+{project.path.as_uri()}"
    if source == "wheel":
        project.spawn(sys.executable, "-m", "pip", "wheel", "--no-deps", ".")
        (requirement,) = project.path.glob("*.whl")
    lab.spawn(sys.executable, "-m", "pip", "--python", "../venv", "install", "--no-compile", requirement)
    shutil.rmtree(project.path)
    prereg = tmp_path / "venv/bin/prereg"
    lab.spawn(prereg, "new", "S")
    assert "[FILL IN" in lab.read("S.md")
    lab.write({"S.md": PLAN})
    lab.spawn(prereg, "freeze", "S.md")
    lab.result("results/S/r.txt")
    assert "1 prospective" in lab.spawn(f"{prereg}-ledger", "verify").out
    assert "<svg" in lab.spawn(prereg, "status", "--format", "html").out
    assert "PREREG_SOURCE" in lab.spawn(prereg, "init", "--ci", "github").out
    assert "`timestamp` extra" in lab.spawn(prereg, "timestamp", "S", "--tsa", "unused", code=2).words
    assert list(tmp_path.glob("venv/**/prereg_ledger/py.typed"))


CONFIG = """\
repos:
  - repo: local
    hooks:
      - {{id: trim, name: trim, language: system, entry: "perl -pi -e 's/ +$//'", files: md$, stages: [pre-commit]}}
  - repo: {repo}
    rev: {rev}
    hooks: [{{id: prereg-verify}}, {{id: prereg-push}}]
"""


@pytest.mark.parametrize("framework", [pytest.param(name, marks=needs(name)) for name in ("pre-commit", "prek")])
def test_hook_framework_beside_a_formatter(lab, project, tmp_path, framework):
    lab.git("remote", "add", "origin", str(Lab.init(tmp_path / "server.git", "--bare").path))
    lab.commit({".pre-commit-config.yaml": CONFIG.format(repo=project.path, rev=project.head)})
    lab.spawn(framework, "install", "-t", "pre-commit", "-t", "pre-push")
    lab.freeze(PLAN.replace("recall\n", "recall  \n"))
    assert (lab.rules(), lab.git("status", "--porcelain")) == ([], "")
    lab.git("push", "origin", "main")
    for files, rule in [({"plan.md": EDITED}, "frozen-text-edited"), ({"plan.md": None}, "record-deleted")]:
        lab.stage(files)
        assert rule in lab.spawn("git", "commit", "-m", "Damage", code=1).words
    lab.commit({})
    assert "record-deleted" in lab.spawn("git", "push", "origin", "main", code=1).words
