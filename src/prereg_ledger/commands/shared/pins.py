"""What `freeze` and `amend` ask of pinned files."""

import json
import os
from collections.abc import Sequence

from prereg_ledger.commands.shared.writing import Writer
from prereg_ledger.core import protocols
from prereg_ledger.core.model import Study
from prereg_ledger.core.pins import Pins
from prereg_ledger.errors import Refusal
from prereg_ledger.git.repo import Repo
from prereg_ledger.text import globs
from prereg_ledger.text.visible import quoted


def require_pins(writer: Writer, pins: tuple[str, ...], commit: bool) -> None:
    """A pin is taken from the commit, so the file must be in it as it is on disk, or be committed with it."""
    if not pins:
        return
    history = writer.history
    stored = {path: history.now(path) for path in globs.select(pins, history.paths)}
    if not commit:
        stored = writer.disk.staged_blobs()
    stored = {path: stored[path] for path in globs.select(pins, sorted(stored)) if stored[path]}
    differing = writer.disk.differing(pins, stored)
    coming = [path for path in differing if path in writer.files]
    for pin in pins:
        if not pin.startswith("!") and not globs.select([pin], sorted([*stored, *coming])):
            raise Refusal(f"the pin `{pin}` matches no committed file", "Commit what you pin first.")
    if uncommitted := [path for path in differing if path not in coming]:
        raise Refusal("this pinned file has changes that are not committed", "Commit it first.", path=uncommitted[0])


def repin_command(repo: Repo, record: str, changed: Sequence[str]) -> str:
    """It names every changed file, as `repinning` demands."""
    here = (os.path.relpath(repo.absolute(path), repo.start).replace(os.sep, "/") for path in changed)
    return f'prereg amend {record} {" ".join(f"--repin {quoted(path)}" for path in here)} -m "why it changed"'


def repinning(writer: Writer, study: Study, paths: Sequence[str]) -> str:
    """The end of an amendment that pins these files as they are on disk. They are committed with it."""
    history, protocol = writer.history, protocols.amended(study.protocol, study.blocks)
    pins = protocol.pins if protocol else ()
    taken = Pins(history, study)
    before = taken.held(pins, taken.taken_at(study.blocks, history.graph.head))
    changed = writer.disk.differing(pins, before)
    # A folder stands for the pinned files in it that have changed.
    paths = sorted({each for path in paths for each in globs.select([globs.escape(path)], changed) or [path]})
    for path in paths:
        if not globs.select(pins, [path]) and not globs.select([globs.escape(path)], sorted(before)):
            fix = f"Its pins are: {', '.join(pins)}." if pins else "It has no `pins`."
            raise Refusal(f"{study.id} does not pin this file", fix, path=path)
        if path not in changed:
            raise Refusal("this file is as it was pinned", "Change it first, or drop --repin.", path=path)
    # Restating `pins` takes every pinned file anew, so none may change without being named.
    if unnamed := [path for path in changed if path not in paths]:
        fix = f"Put it back, or pin all of them again:\n{repin_command(writer.repo, study.id, changed)}"
        raise Refusal("this pinned file has changed too", fix, path=unnamed[0])
    writer.files.update(dict.fromkeys(paths))
    names = ", ".join(f"`{json.dumps(path, ensure_ascii=False)[1:-1]}`" for path in paths)
    return f"Changed, and pinned again: {names}.\n\n```prereg\npins: {json.dumps(pins, ensure_ascii=False)}\n```\n"
