"""Keeps `--output` from replacing a file that a study rests on."""

import os

from prereg_ledger.commands.shared.session import examine_head
from prereg_ledger.core import claims, protocols
from prereg_ledger.errors import InvalidInput, PreregError
from prereg_ledger.git.repo import Repo
from prereg_ledger.ledger import frontmatter, layout
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import canonical

_START_BYTES = 2**16


def file_start(file: str) -> bytes:
    """The first bytes of a regular file. Empty for a device, a pipe or a file that does not exist."""
    if not os.path.isfile(file):
        return b""
    with open(file, "rb") as opened:
        return opened.read(_START_BYTES)


def role_of(file: str) -> str | None:
    """What this file is to a study, as in `a result of NAP`. None if it may be replaced."""
    if not (start := file_start(file)):
        return None
    if role := _role_in_ledger(os.path.realpath(file)):
        return role
    try:
        return "a plan" if frontmatter.protocol_source(canonical(start), file) else None
    except InvalidInput:
        return "a plan"


def _role_in_ledger(file: str) -> str | None:
    try:
        repo = Repo(os.path.dirname(file))
        path = repo.relative(file)
        studies = examine_head(repo, damage_only=True).studies.values() if repo.has_worktree else []
    except PreregError:
        return None
    if path.startswith(f"{layout.LEDGER}/"):
        return "a part of the ledger"
    for study in studies:
        protocol = protocols.current(study)
        if path == study.path or any(path == sealed.head.path for sealed in study.files):
            return f"a frozen file of {study.id}"
        if protocol and globs.select(protocol.pins, [path]):
            return f"a pinned file of {study.id}"
        is_claimed = claims.candidates(claims.claimed_globs(study), [path], study.entry.ignore_case)
        if is_claimed or any(path == result.path for result in study.results):
            return f"a result of {study.id}"
    return None
