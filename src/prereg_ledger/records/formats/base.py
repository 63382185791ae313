"""What every format defines."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass

MAX_UNPACKED_BYTES = 100 * 2**20


class Unreadable(Exception):
    """A reader cannot open the file. The message gives the cause."""


@dataclass(frozen=True)
class Include:
    """A place where a text takes in another file."""

    name: str
    start: int
    end: int
    """The offsets of the command in the text."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    inline_blocks: bool = False
    """Whether a Markdown block can be appended. Otherwise a block goes into a file beside the plan."""
    convert: Callable[[bytes], str] | None = None
    """Gives the file's words as Markdown, and imports its library only then. None if they are read as they stand."""
    isolated: bool = True
    """Whether `convert` runs in a child process, under limits on time and memory."""
    compare_source: bool = False
    """Whether diffs show the file's own text, because people edit it and `convert` leaves parts of it out."""
    includes: Callable[[str], Iterable[Include]] | None = None


def unpack(content: bytes) -> dict[str, bytes]:
    """The members of a ZIP archive. zipfile reads no more than the size that a member declares."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"it unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MiB")
        return {member.filename: archive.read(member) for member in archive.infolist()}
