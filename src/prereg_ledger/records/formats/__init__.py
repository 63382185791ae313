"""The file formats that a plan can have: how its text is read, what it includes, and where its blocks go.

A reader serves `show`, `diff`, audits and reports. What is sealed never depends on one.
"""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass

from prereg_ledger.ledger.pointers import lfs_target
from prereg_ledger.records.formats import html, latex, markdown, notebook, pdf, rtf, word
from prereg_ledger.records.formats.base import Format, Unreadable
from prereg_ledger.text.canonical import MAX_RECORD_BYTES, canonical, is_opaque

PLAIN_TEXT = Format("plain text", ("", ".txt", ".text"), inline_blocks=True)
OTHER = Format("text", ())
"""Any other suffix: YAML, a script, Typst. It is read as it stands, and Markdown at its end could break it."""

FORMATS = (PLAIN_TEXT, markdown.FORMAT, notebook.FORMAT, latex.FORMAT, html.FORMAT, rtf.FORMAT, word.FORMAT, pdf.FORMAT)
_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}


@dataclass(frozen=True)
class Readable:
    """A file's words as canonical Markdown, or else a note that says why there are none."""

    text: str | None
    note: str = ""


def format_of(path: str) -> Format:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower(), OTHER)


def readable(path: str, content: bytes) -> Readable:
    """The text that a person would read in this file. It never raises for a file's content."""
    format = format_of(path)
    if len(content) > MAX_RECORD_BYTES:
        return Readable(None, f"It is larger than {MAX_RECORD_BYTES // 2**20} MiB.")
    if lfs_target(content):
        return Readable(None, "Only its Git LFS pointer is here.")
    if not format.convert:
        text = canonical(content)
        return Readable(None, "It is not text, and its format has no reader.") if is_opaque(text) else Readable(text)
    try:
        converted = _convert(format, format.convert, path, content)
    except Unreadable as error:
        return Readable(None, f"It cannot be read as {format.name}: {error}.")
    text = canonical(converted.replace("\0", "").lstrip("\n").encode(errors="replace"))
    return Readable(text) if text else Readable(None, f"No text was found in this {format.name} file.")


def _convert(format: Format, convert: Callable[[bytes], str], path: str, content: bytes) -> str:
    if not format.isolated:
        return convert(content)
    from prereg_ledger.records.formats.isolation import convert_in_child

    return convert_in_child(posixpath.splitext(path)[1], content)
