"""Reads many blobs with one git process. The hook's quick path loads this, so it imports little."""

import hashlib
import subprocess
import tempfile
from collections.abc import Iterable

from prereg_ledger.git.repo import Repo


def blob_id(repo: Repo, data: bytes) -> str:
    return hashlib.new(repo.hash_name, b"blob %d\0%b" % (len(data), data)).hexdigest()


def read_many(repo: Repo, blobs: Iterable[str], limit: int) -> dict[str, bytes | None]:
    """Each blob's bytes, or None for one over the limit. A blob that is absent or corrupt is left out."""
    found: dict[str, bytes | None] = {}
    waiting = list(dict.fromkeys(blobs))
    while waiting:
        with tempfile.TemporaryFile() as request:
            request.write("\n".join(reversed(waiting)).encode())
            request.seek(0)
            process = repo.spawn("cat-file", "--batch", "--buffer", stdin=request, stdout=subprocess.PIPE)
        with process:
            assert process.stdout
            while waiting:
                blob, (*_, size) = waiting.pop(), process.stdout.readline().rsplit(b" ", 1)
                if not size:
                    return found  # In a partial clone, git stops at an absent blob.
                if size.strip().isdigit():
                    if int(size) > limit:
                        found[blob] = None
                        process.kill()  # Starting again is quicker than reading past it.
                        break
                    if blob_id(repo, data := process.stdout.read(int(size) + 1)[:-1]) == blob:
                        found[blob] = data
    return found
