"""The files that a plan includes, directly or through another included file."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass

from prereg_ledger.records.formats import format_of
from prereg_ledger.text.canonical import canonical, is_opaque, line_at


@dataclass(frozen=True)
class IncludedFile:
    path: str
    """From the repository's root. It starts with `../` for a file outside."""
    exists: bool
    named_in: str
    line: int


def included_files(plan: str, read: Callable[[str], bytes | None]) -> list[IncludedFile]:
    """Each included file once. `read` gives the content at a path from the root, or None if there is no such file."""
    found: dict[str, IncludedFile] = {}
    waiting = [plan]
    for path in waiting:
        includes = format_of(path).includes
        if not includes or is_opaque(text := canonical(read(path) or b"")):
            continue
        for include in sorted(includes(text), key=lambda each: each.start):
            places = _places(include.name, plan, path)
            existing = next((each for each in places if not each.startswith("../") and read(each) is not None), None)
            target = existing or places[0]
            if target != plan and target not in found:
                found[target] = IncludedFile(target, bool(existing), path, line_at(text, include.start))
                waiting += [existing] if existing else []
    return list(found.values())


def _places(name: str, plan: str, named_in: str) -> list[str]:
    """Where the name may point: beside the plan, beside the file that names it, or in a project folder above."""
    folders = [posixpath.dirname(plan), posixpath.dirname(named_in)]
    parts = plan.split("/")[:-1]
    folders += ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]
    return [posixpath.normpath(posixpath.join(folder, name.lstrip("/"))) for folder in folders]
