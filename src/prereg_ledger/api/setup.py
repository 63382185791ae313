"""`init`, `new` and the hooks: getting started."""

import datetime
import json
import os
import shutil
import sys
import sysconfig
from importlib import metadata, resources
from pathlib import Path
from string import Template
from typing import Literal
from urllib.parse import urlsplit

from prereg_ledger import __version__
from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git import hookfiles, transaction
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.ledger import layout
from prereg_ledger.records import ids

_CI_FILES = {"github": ".github/workflows/prereg.yml", "gitlab": ".gitlab-ci.yml"}
_CI_VARIABLES = {"github": "${{ vars.PREREG_SOURCE }}", "gitlab": "$PREREG_SOURCE"}
_GITLAB_INCLUDE = ".gitlab/prereg.yml"


def new(
    id: str, *, template: Literal["short", "ml", "osf"] = "short", path: Directory | None = None, repo: Directory = "."
) -> Path:
    """Write a draft from a template, and leave it uncommitted."""
    ids.require_id(id)
    opened = Repo(repo)
    opened.require_worktree()
    ledger = Path(opened.root, layout.LEDGER)
    if ledger.is_dir() and any(folder.name.casefold() == id.casefold() for folder in ledger.iterdir()):
        raise Refusal(f"the ID {id} is in use", "Choose another.")
    target = Path(opened.start, path or f"{id}.md")
    if target.exists():
        raise Refusal("this file exists already", "Choose another ID, or another place with --path.", path=str(target))
    text = resources.files("prereg_ledger.records").joinpath(f"templates/{template}.md").read_text("utf-8")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(Template(text).substitute(id=id, date=datetime.date.today()).encode())
    return target


def init(
    repo: Directory = ".",
    *,
    ci: Literal["github", "gitlab"] | None = None,
    source: str | None = None,
    hooks: bool = True,
    commit: bool = True,
) -> list[str]:
    """Write the config and a CI file where there is none, and install the hooks. Returns what was done."""
    opened = Repo(repo)
    if not opened.has_worktree:
        return install_hooks(repo)
    with transaction.exclusive(opened):
        wanted = {layout.CONFIG: _scaffold("config.yaml")}
        done: list[str] = []
        if ci:
            path, requirement = _ci_file(opened, ci, done), source or _own_source()
            wanted[path] = _scaffold(f"{ci}.yml").replace("@SOURCE@", json.dumps(requirement or _CI_VARIABLES[ci]))
            if not requirement and not Path(opened.root, path).exists():
                done.append("Set the CI variable PREREG_SOURCE to git+URL of prereg-ledger, so that CI can install it.")
        files: dict[str, bytes | None] = {}
        committed = opened.blobs_at("HEAD", list(wanted)) if opened.commit("HEAD") else {}
        for path, text in wanted.items():
            file = Path(opened.root, path)
            if file.exists() and (path in committed or file.read_bytes() != text.encode()):
                done.insert(0, f"Kept {path}")
            else:
                files[path] = text.encode()
                done.insert(0, f"{'Committed' if commit else 'Staged'} {path}")
        if files:
            transaction.apply(opened, files, "Set up prereg-ledger" if commit else None)
    return done + (install_hooks(repo) if hooks else [])


def install_hooks(repo: Directory = ".") -> list[str]:
    """Install pre-commit, pre-merge-commit and pre-push; in a bare repository, pre-receive."""
    folders = [sysconfig.get_path("scripts"), os.path.dirname(os.path.abspath(sys.argv[0])), *os.get_exec_path()]
    tool = shutil.which("prereg-ledger", path=os.pathsep.join(folders))
    if not tool:
        raise PreregError("the `prereg-ledger` script was not found", "Install the package, so that hooks can run it.")
    return hookfiles.install(Repo(repo), os.path.abspath(tool))


def uninstall_hooks(repo: Directory = ".") -> list[str]:
    """Remove our hooks, and put the user's own back."""
    return hookfiles.uninstall(Repo(repo))


def _ci_file(repo: Repo, ci: str, advice: list[str]) -> str:
    """GitLab reads one file, so beside the user's own pipeline ours is included from it."""
    own = Path(repo.root, _CI_FILES[ci])
    if ci != "gitlab" or not own.exists() or b"prereg verify" in own.read_bytes():
        return _CI_FILES[ci]
    if _GITLAB_INCLUDE.encode() not in own.read_bytes():
        advice.append(f"Add this to .gitlab-ci.yml: include: [{{local: {_GITLAB_INCLUDE}}}]")
    return _GITLAB_INCLUDE


def _scaffold(name: str) -> str:
    return resources.files("prereg_ledger.api").joinpath(f"scaffolds/{name}").read_text("utf-8")


def _own_source() -> str | None:
    """How CI can install this same version: from where this copy came. A name on an index is never guessed."""
    record = metadata.distribution("prereg-ledger").read_text("direct_url.json")
    if not record:
        return f"prereg-ledger=={__version__}"
    from urllib.request import url2pathname

    origin = json.loads(record)
    url, commit = origin["url"], origin.get("vcs_info", {}).get("commit_id")
    if "dir_info" in origin and Path(folder := url2pathname(urlsplit(url).path), ".git").exists():
        clone = Repo(folder)
        url, commit = clone.setting("remote.origin.url"), clone.commit("HEAD")
    return f"git+{url}@{commit}" if commit and url.startswith("https://") and "@" not in url else None
