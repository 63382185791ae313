"""`new`: writes a draft."""

import datetime
from importlib import resources
from pathlib import Path
from string import Template
from typing import Literal

from prereg_ledger.errors import Refusal
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.ids import require_id


def new(
    id: str, *, template: Literal["short", "ml", "osf"] = "short", path: Directory | None = None, repo: Directory = "."
) -> Path:
    """Write a draft from a template, and leave it uncommitted."""
    require_id(id)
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
