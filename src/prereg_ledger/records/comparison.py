"""Two versions of a plan's file, as the texts that are compared word by word."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from prereg_ledger.core.outside import ReadCached
from prereg_ledger.ledger.pointers import lfs_target
from prereg_ledger.records.formats import format_of, readable
from prereg_ledger.text import diffs
from prereg_ledger.text.canonical import canonical, is_opaque

_NOT_TEXT = b"\0"


class Versions(NamedTuple):
    old: str
    new: str
    extracted: bool
    """Whether a reader gave the texts, so that what it cannot see is not compared."""

    @property
    def no_word_changed(self) -> str | None:
        """The sentence that says so, if that is so."""
        if not diffs.same_words(self.old, self.new):
            return None
        if self.extracted:
            return (
                f"{diffs.NO_WORD_CHANGED}: it was saved again, or a picture, an output, a header or the layout changed."
            )
        return f"{diffs.NO_WORD_CHANGED}, only spaces or line breaks."


def content_of(text: str, blobs: Mapping[str, str], read: Callable[[str], bytes | None]) -> bytes:
    """The content that a canonical text stands for. `blobs` gives a blob for each text that is only a hash."""
    if not is_opaque(text):
        return text.encode()
    return (read(blobs[text]) if text in blobs else None) or _NOT_TEXT


def comparable(path: str, old: bytes, new: bytes, read_cached: ReadCached | None = None) -> Versions | None:
    """None if either version cannot be read. `read_cached` gives what a Git LFS pointer stands for."""
    format = format_of(path)

    def followed(content: bytes) -> bytes:
        target = lfs_target(content)
        if not target:
            return content
        return (read_cached and read_cached(path, target.content)) or _NOT_TEXT

    old, new = followed(old), followed(new)
    if format.convert and not format.compare_source:
        before, after = readable(path, old).text, readable(path, new).text
        return Versions(before, after, True) if before and after else None
    before, after = canonical(old), canonical(new)
    return None if is_opaque(before) or is_opaque(after) else Versions(before, after, False)
