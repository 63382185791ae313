"""Git's rule for a rename: at least half of the larger file's bytes are shared, chunk by chunk."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

_CHUNK = re.compile(rb"[^\n]{0,63}\n|[^\n]{1,64}")
_COMPARED_BYTES = 8 * 2**20


class Lookalikes:
    """Named contents, indexed so that a file is compared with all of them at once."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._sizes: dict[str, int] = {}
        self._holders: dict[bytes, list[tuple[str, int]]] = defaultdict(list)
        for name, data in contents.items():
            chunks = _chunks(data)
            self._sizes[name] = chunks.total()
            for chunk, size in chunks.items():
                self._holders[chunk].append((name, size))

    def similar_to(self, data: bytes) -> list[str]:
        """The names whose content is similar, the closest first."""
        chunks = _chunks(data)
        shared: Counter[str] = Counter()
        for chunk in chunks.keys() & self._holders.keys():
            for name, size in self._holders[chunk]:
                shared[name] += min(size, chunks[chunk])
        total = chunks.total()
        scores = {name: common / max(total, self._sizes[name]) for name, common in shared.items()}
        return sorted((name for name in scores if scores[name] >= 0.5), key=lambda name: (-scores[name], name))


def _chunks(data: bytes) -> Counter[bytes]:
    """Bytes per distinct chunk."""
    counts = Counter(_CHUNK.findall(data[:_COMPARED_BYTES].replace(b"\r\n", b"\n")))
    return Counter({chunk: count * len(chunk) for chunk, count in counts.items()})
