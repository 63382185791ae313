"""Lets the user write a text in the editor that git would use."""

import subprocess
from pathlib import Path

from prereg_ledger.errors import PreregError
from prereg_ledger.git.repo import Repo
from prereg_ledger.git.transaction import private_folder


def compose(repo: Repo, template: str = "") -> Path:
    """The file that was written. It stays until the caller removes it, so a refused text opens again."""
    draft = private_folder(repo) / "BLOCK.md"
    if not (draft.is_file() and draft.read_bytes().strip()):
        draft.write_bytes(template.encode())
    # Git runs an alias in its own shell, as it runs an editor, on every system.
    alias = 'alias.prereg-edit=!f() { eval "$(git var GIT_EDITOR)" \'"$1"\'; }; f'
    if subprocess.run(["git", "-c", alias, "prereg-edit", str(draft)], cwd=repo.root, check=False).returncode:
        raise PreregError("the editor failed, so nothing was added", "Give -m TEXT or --file FILE.")
    return draft
