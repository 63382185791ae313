"""Decides that a staged commit touches nothing guarded, without the engine's imports or its scan.

It may only ever say "nothing" or "ask the engine": anything that it does not recognise goes to the engine.
"""

import re

from prereg_ledger.git.batch import read_many
from prereg_ledger.git.repo import GitError, Repo, as_text
from prereg_ledger.ledger import layout
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import MAX_RECORD_BYTES, canonical, prefix_digests

# The shape in which entries are written. A formatter may change it; such an entry goes to the engine.
_PLAIN = r"""(?:[^\s'"\[{>|&*!#][^\n#]*|'[^'\n]*'|"[^"\\\n]*")"""
_RESULTS = re.compile(rf"^results:(?: \[\]\n|\n((?: *- {_PLAIN}\n)+))(?=[a-z\0]|\Z)", re.M)
_SEALED = re.compile(rf"""^( *)path: ({_PLAIN})\n\1digest: ["']?(sha256:\w+)["']?\n\1lines: (\d{{1,10}})$""", re.M)
_MAX_TRACED = 100


def nothing_guarded_is_staged(repo: Repo) -> bool:
    try:
        return not repo.merge_heads() and _untouched(repo)
    except GitError:
        return False


def _untouched(repo: Repo) -> bool:
    staged = dict(_changes(repo, "diff-index", "--cached", "--ignore-submodules=none", "HEAD", "--"))
    if not staged:
        return True
    # A backslash may stand for a byte that is not UTF-8, and git could not be asked about such a name.
    if any(path.startswith(layout.LEDGER) or "\\" in path for path in staged):
        return False
    ledger = repo.blobs_at("HEAD", [layout.LEDGER])
    wanted = {path: blob for path, blob in ledger.items() if re.search(r"/(?:freeze|link|block|config)[^/]*$", path)}
    if not wanted:
        return True
    before = [old for mode, _, old, _, status in staged.values() if status != "A" and mode != ":160000"]
    contents = read_many(repo, [*wanted.values(), *before], MAX_RECORD_BYTES)
    if not (all(map(contents.get, wanted.values())) and contents.keys() >= set(before)):
        return False
    text = "\0\n".join(as_text(contents[blob] or b"") for blob in wanted.values())
    lists, sealed = _RESULTS.findall(text), _SEALED.findall(text)
    freezes = sum(path.endswith("/freeze.yaml") for path in wanted)
    if len(lists) != len(re.findall(r"""results["']? *:(?:\s*[\[\n]|.*/)""", text)) or len(lists) < freezes:
        return False
    if len(sealed) != text.count("sha256:") or len(sealed) < freezes:
        return False
    patterns = [line.strip()[2:].strip("'\"") for block in lists for line in block.splitlines()]
    claimed = [layout.DEFAULT_RESULTS, *(pattern for pattern in patterns if not pattern.startswith("!"))]
    if globs.select(claimed, sorted(staged)) or any(path.strip("'\"") in staged for _, path, _, _ in sealed):
        return False
    # A record that was moved is known by its content.
    digests, counts = {digest for _, _, digest, _ in sealed}, {int(lines) for *_, lines in sealed}
    for data in filter(None, map(contents.get, before)):
        if digests.intersection(prefix_digests(canonical(data), counts)):
            return False
    lost = [
        path
        for path, (*_, new, status) in staged.items()
        if status != "A" and (status != "M" or new == repo.empty_blob)
    ]
    return not lost or (len(lost) <= _MAX_TRACED and not _was_moved_to(repo, lost))


def _was_moved_to(repo: Repo, paths: list[str]) -> bool:
    """Only history can say whether a file that is being deleted is a result that once left its globs."""
    commits = repo.run("rev-list", "--full-history", "HEAD", "--", *paths)
    flags = "--stdin", "--no-commit-id", "-r", "-m", "--no-abbrev", "--diff-filter=AMD"
    changes = _changes(repo, "diff-tree", *flags, feed=commits)
    deleted = {old for _, (*_, old, _, status) in changes if status == "D"}
    return any(new in deleted for path, (*_, new, _) in changes if path in paths)


def _changes(repo: Repo, command: str, *args: str, feed: bytes = b"") -> list[tuple[str, list[str]]]:
    """Each path of a diff, with its old and new mode, its old and new blob, and its status."""
    listed = repo.fields(command, "-z", "--raw", "--no-renames", *args, feed=feed)
    return [(path, meta.split()) for meta, path in zip(listed[::2], listed[1::2], strict=True)]
