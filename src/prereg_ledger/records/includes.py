"""The files that a plan includes, directly or through another included file."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from prereg_ledger.errors import InvalidInput
from prereg_ledger.records.formats import format_of
from prereg_ledger.text.canonical import decode, line_at
from prereg_ledger.text.lines import scan

MAX_INCLUDES = 1000

Read = Callable[[str], bytes | None]
"""Gives the content at a path from the repository's root, or None if there is no such file."""


@dataclass(frozen=True)
class IncludedFile:
    path: str
    """From the repository's root. It starts with `../` for a file outside."""
    exists: bool
    named_in: str
    line: int


def included_files(plan: str, read: Read) -> list[IncludedFile]:
    """Each included file once."""
    found: dict[str, IncludedFile] = {}
    waiting = [plan]
    for path in waiting:
        includes = format_of(path).includes
        text = decode(read(path) or b"") if includes else None
        if not (includes and text):
            continue
        first_mentions = {each.name: each for each in sorted(includes(text), key=lambda each: -each.start)}
        for include in sorted(first_mentions.values(), key=lambda each: each.start):
            if len(found) >= MAX_INCLUDES:
                message = f"past the limit of {MAX_INCLUDES:,} included files"
                raise InvalidInput(message, "Join some of them.", path=path, line=line_at(text, include.start))
            places = _places(include.name, plan, path)
            existing = next((each for each in places if not each.startswith("../") and read(each) is not None), None)
            target = existing or places[0]
            if target != plan and target not in found:
                found[target] = IncludedFile(target, bool(existing), path, line_at(text, include.start))
                waiting += [existing] if existing else []
    return list(found.values())


def included_lines(path: str, included: list[IncludedFile], read: Read) -> dict[int, list[str]]:
    """For a line of this file, the lines of other files that a reader sees after it."""
    inserted: dict[str, dict[int, list[str]]] = {}
    # A file is listed after the one that names it, so its own includes are ready when its turn comes.
    for each in reversed(included):
        if each.exists:
            lines = [text for text, _ in insert(_lines(each.path, read), inserted.get(each.path, {}))]
            after = _outside_chunk(_lines(each.named_in, read), each.line)
            inserted.setdefault(each.named_in, {}).setdefault(after, [])[:0] = ["", *lines, ""]
    return inserted.get(path, {})


def insert(lines: list[str], inserted: dict[int, list[str]]) -> Iterator[tuple[str, int]]:
    """The lines with those inserted after them, each with the number of the plan's own line."""
    for number, line in enumerate(lines, 1):
        for text in (line, *inserted.get(number, [])):
            yield text, number


def _lines(path: str, read: Read) -> list[str]:
    return (decode(read(path) or b"") or "").split("\n")


def _outside_chunk(lines: list[str], number: int) -> int:
    """knitr names a child inside a code chunk, and the child's text comes after that chunk."""
    for line in scan(lines):
        if line.at >= number - 1 and (line.fence is None or not (line.text or line.opens)):
            return line.at + 1
    return number


def _places(name: str, plan: str, named_in: str) -> list[str]:
    """Where the name may point: beside the plan, beside the file that names it, or in a project folder above."""
    folders = [posixpath.dirname(plan), posixpath.dirname(named_in)]
    parts = plan.split("/")[:-1]
    folders += ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]
    return [posixpath.normpath(posixpath.join(folder, name.lstrip("/"))) for folder in folders]
