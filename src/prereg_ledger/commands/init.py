"""`init`: writes the config and a CI file, and installs the hooks."""

import json
import re
from contextlib import suppress
from importlib import metadata, resources
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from prereg_ledger import __version__
from prereg_ledger.commands.hook import install_hooks
from prereg_ledger.git import transaction
from prereg_ledger.git.hookfiles import SharedHooks
from prereg_ledger.git.repo import Directory, NoRepository, Repo, open_working_copy
from prereg_ledger.ledger import layout

_CI_FILES = {"github": ".github/workflows/prereg.yml", "gitlab": ".gitlab-ci.yml"}
_CI_VARIABLES = {"github": "${{ vars.PREREG_SOURCE }}", "gitlab": "$PREREG_SOURCE"}
_GITLAB_INCLUDE = ".gitlab/prereg.yml"


def init(
    repo: Directory = ".",
    *,
    ci: Literal["github", "gitlab"] | None = None,
    source: str | None = None,
    hooks: bool = True,
    commit: bool = True,
) -> list[str]:
    """Write the config and a CI file where there is none, and install the hooks. Returns what was done."""
    with suppress(NoRepository):
        if not Repo(repo).has_worktree:
            return install_hooks(repo)
    opened = open_working_copy(repo)
    with transaction.exclusive(opened):
        wanted = {layout.CONFIG: _scaffold("config.yaml")}
        done: list[str] = []
        if ci:
            path, requirement = _ci_file(opened, ci, done), source or _own_source()
            wanted[path] = _ci_text(ci, path).replace("@SOURCE@", json.dumps(requirement or _CI_VARIABLES[ci]))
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
    try:
        return done + (install_hooks(repo) if hooks else [])
    except SharedHooks as refusal:
        return [*done, refusal.message[0].upper() + refusal.message[1:], refusal.fix]


def _ci_file(repo: Repo, ci: str, advice: list[str]) -> str:
    """GitLab reads one file, so beside the user's own pipeline ours is included from it."""
    own = Path(repo.root, _CI_FILES[ci])
    if ci != "gitlab" or not own.exists() or b"prereg verify" in own.read_bytes():
        return _CI_FILES[ci]
    if _GITLAB_INCLUDE.encode() not in own.read_bytes():
        advice.append(f"In .gitlab-ci.yml, add `- local: {_GITLAB_INCLUDE}` to the list under `include:`.")
    return _GITLAB_INCLUDE


def _ci_text(ci: str, path: str) -> str:
    """Where our GitLab job is the whole pipeline, it needs an ordinary stage, and rules for when a pipeline runs."""
    text = _scaffold(f"{ci}.yml")
    if path == _CI_FILES["gitlab"]:
        return _scaffold("gitlab-workflow.yml") + re.sub(r"stage: \.post.*", "stage: test", text)
    return text


def _scaffold(name: str) -> str:
    return resources.files("prereg_ledger.commands").joinpath(f"scaffolds/{name}").read_text("utf-8")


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
