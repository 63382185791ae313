"""`new`: writes a draft."""

import datetime
from importlib import resources
from pathlib import Path
from string import Template
from typing import Literal

from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git.repo import Directory, open_working_copy
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.ids import require_id


def new(
    id: str,
    *,
    template: Literal["short", "ml", "osf"] | None = None,
    from_url: str | None = None,
    timeout: float = 60,
    path: Directory | None = None,
    repo: Directory = ".",
) -> Path:
    """Write a draft, from a template or from a public OSF registration, and leave it uncommitted."""
    require_id(id)
    if template and from_url is not None:
        raise PreregError("a draft comes from a template or from a registration", "Drop --template or --from.")
    opened = open_working_copy(repo)
    ledger = Path(opened.root, layout.LEDGER)
    if ledger.is_dir() and any(folder.name.casefold() == id.casefold() for folder in ledger.iterdir()):
        raise Refusal(f"the ID {id} is in use", "Choose another.")
    target = Path(opened.start, path or f"{id}.md")
    if target.exists():
        raise Refusal("this file exists already", "Choose another ID, or another place with --path.", path=str(target))
    text = _from_template(id, template or "short") if from_url is None else _from_registration(id, from_url, timeout)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(text.encode())
    return target


def _from_template(record_id: str, template: str) -> str:
    text = resources.files("prereg_ledger.records").joinpath(f"templates/{template}.md").read_text("utf-8")
    return Template(text).substitute(id=record_id, date=datetime.date.today())


def _from_registration(record_id: str, url: str, timeout: float) -> str:
    from prereg_ledger.proofs.osf import fetch_registration
    from prereg_ledger.records.registration import as_draft

    return as_draft(record_id, fetch_registration(url, timeout))
