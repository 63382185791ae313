"""What lies on other branches, remote-tracking branches, tags and stashes."""

from typing import NamedTuple

from prereg_ledger.core.history import Changes, History, MissingObject
from prereg_ledger.errors import InvalidInput
from prereg_ledger.git.repo import Repo
from prereg_ledger.git.scan import DIFF_TREE, add_changes
from prereg_ledger.ledger import pointers


class Elsewhere(NamedTuple):
    content: str
    commit: str


def files_elsewhere(repo: Repo, history: History) -> dict[str, list[Elsewhere]]:
    """By path, the contents that commits outside this history bring, or name in a DVC pointer."""
    stashes = (repo.ask("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()
    known = [f"^{head}" for head in history.graph.ids[-1:]]
    lines = repo.run("rev-list", "--parents", "--branches", "--remotes", "--tags", *stashes, *known, "--").splitlines()
    if not lines:
        return {}
    changes, ids = Changes(), [line.split()[0].decode() for line in lines]
    output = repo.run(*DIFF_TREE, feed=b"".join(b" ".join(line.split()[:2]) + b"\n" for line in lines))
    add_changes(changes, output, {commit: number for number, commit in enumerate(ids)}.__getitem__, repo.empty_blob)
    found: dict[str, list[Elsewhere]] = {}
    for path, own in changes.by_path.items():
        for change in (change for change in own if change.new):
            for name, content in _named(history, path, change.new).items():
                found.setdefault(name, []).append(Elsewhere(content, ids[change.commit]))
    return found


def _named(history: History, path: str, blob: str) -> dict[str, str]:
    if not pointers.is_dvc_pointer(path):
        return {path: blob}
    try:
        targets = pointers.dvc_targets(history.read(blob) or b"", path, None)
    except (InvalidInput, MissingObject):
        return {}
    return {name + "/" * content.endswith(".dir"): content for name, (content, _) in targets.items()}
