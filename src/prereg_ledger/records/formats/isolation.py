"""Runs a format's reader in a child process, so that a file cannot hang or crash the command that reads it."""

import contextlib
import functools
import subprocess
import sys

from prereg_ledger.records.formats import format_of
from prereg_ledger.records.formats.base import Unreadable
from prereg_ledger.text.canonical import MAX_RECORD_BYTES

MAX_SECONDS = 20
_MAX_MEMORY_BYTES = 2 * 2**30
_UNREADABLE = 3


@functools.lru_cache(maxsize=16)
def convert_in_child(suffix: str, content: bytes) -> str:
    # -P keeps the current folder, which may be a stranger's repository, off the import path.
    command = [sys.executable, "-P", "-m", __name__, suffix]
    try:
        child = subprocess.run(command, input=content, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreadable(f"reading it takes more than {MAX_SECONDS} seconds") from None
    output = child.stdout.decode(errors="replace")
    if child.returncode:
        raise Unreadable(output if child.returncode == _UNREADABLE else "its reader stopped")
    return output


def _main(suffix: str) -> int:
    """Convert standard input, and write either the text or the cause of the failure."""
    with contextlib.suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    convert = format_of(f"plan{suffix}").convert
    assert convert
    try:
        with contextlib.redirect_stdout(sys.stderr):
            output, code = convert(sys.stdin.buffer.read()), 0
        if len(output) > MAX_RECORD_BYTES:
            raise Unreadable(f"it holds more than {MAX_RECORD_BYTES // 2**20} MiB of text")
    except Exception as error:  # Each library has errors of its own for a damaged file.
        output, code = str(error)[:200].rstrip(".") or type(error).__name__, _UNREADABLE
    sys.stdout.buffer.write(output.encode(errors="replace"))
    return code


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1]))
