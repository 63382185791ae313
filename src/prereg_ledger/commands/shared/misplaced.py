"""Explains a ledger that lies in a subfolder, where it is not read."""

import os
from typing import TYPE_CHECKING

from prereg_ledger.errors import Unproven
from prereg_ledger.git.program import ASK_FOR_HISTORY
from prereg_ledger.git.repo import Repo
from prereg_ledger.ledger import layout
from prereg_ledger.text.visible import listed, quoted

if TYPE_CHECKING:
    from prereg_ledger.judgement.model import Judgement

_INNER = f"/{layout.LEDGER}/"
_ADVICE = """\
# A rewrite of history moved it there, or it was copied. To check that folder's own history, as a new branch:
git -C "$(git rev-parse --show-toplevel)" subtree split -q --prefix={folder} --branch=prereg-subfolder
prereg verify --rev prereg-subfolder
# To go on with its plans in this repository, see `prereg audit` and then run `prereg adopt`."""


def require_ledger_at_root(judgement: "Judgement", repo: Repo | None = None) -> None:
    """Raise Unproven if the ledger that the user means is in a subfolder: the only one, or the one they stand in."""
    prefix, history = repo.prefix if repo else "", judgement.history
    if judgement.studies and not prefix:
        return
    freezes = (path for path in history.paths if _INNER in path and path.endswith("/freeze.yaml"))
    folders = sorted({path.partition(_INNER)[0] for path in freezes if history.now(path)})
    around = [folder for folder in folders if prefix.startswith(folder + "/")]
    if meant := around or ([] if judgement.studies else folders):
        message = f"there is a ledger in {listed([f'{each}/' for each in meant], 3)}, and only one at the root is read"
        raise Unproven(message, _ADVICE.format(folder=quoted(meant[0])))
    if repo and prefix and any(os.path.isdir(repo.absolute(folder + _INNER)) for folder in _folders_above(prefix)):
        message = f"this folder has a ledger but no history: it only lies inside the repository at {repo.root}"
        raise Unproven(message, ASK_FOR_HISTORY)


def _folders_above(prefix: str) -> list[str]:
    return [prefix[:end] for end, letter in enumerate(prefix) if letter == "/"]
