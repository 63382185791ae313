"""Whether two contents are the same. A content is a blob id, or a hash such as `sha256:…` or `md5:…`."""

import hashlib
from collections.abc import Iterable, Sequence

from prereg_ledger.core.history import Change, History, MissingObject, is_hash
from prereg_ledger.core.listings import Listing
from prereg_ledger.core.outside import Pointers, ReadCached
from prereg_ledger.text import gist, roles
from prereg_ledger.text.canonical import sha256

_MAX_HASHED_BYTES = 256 * 2**20


def hashes_of(data: bytes) -> set[str]:
    return {sha256(data), f"md5:{hashlib.md5(data, usedforsecurity=False).hexdigest()}"}


class Contents:
    """One content may go by several names: a run entry gives its SHA-256 and its blob id, and DVC its MD5."""

    def __init__(
        self, history: History, listings: Iterable[Listing], pointers: Pointers, read_cached: ReadCached
    ) -> None:
        self._history, self._read_cached = history, read_cached
        self._sizes: dict[str, int | None] = dict(pointers.sizes)
        self._paths = {
            content: path for path, layers in pointers.events.items() for layer in layers for _, content in layer
        }
        self._listed: dict[str, set[str]] = {}
        self._names: dict[str, set[str]] = {}
        for listing in listings:
            self._paths[listing.content] = listing.path
            names = {listing.content, *listing.fingerprint.names}
            for name in names - {listing.fingerprint.gist or ""}:
                self._listed.setdefault(name, set()).update(names)
                if listing.fingerprint.size is not None:
                    self._sizes[name] = listing.fingerprint.size

    def size(self, content: str) -> int | None:
        """Of an LFS pointer, the size of what it stands for."""
        # DVC's listing of a folder gives no sizes. Only what may be a table is read to learn one.
        if content not in self._sizes and is_hash(content) and roles.is_text_data(self._paths.get(content, "")):
            self._sizes[content] = len(self.at_hand(content, gist.MAX_GIST_BYTES) or b"") or None
        if content in self._sizes or not self._history.holds(content):
            return self._sizes.get(content)
        target = self._history.lfs_target(content)
        return target.size if target else self._history.size(content)

    def data(self, content: str, limit: int) -> bytes | None:
        """None if git does not hold the content itself, or if it is larger than the limit."""
        history = self._history
        if not history.holds(content) or history.lfs_target(content) or history.size(content) is None:
            return None
        return history.read(content, limit)

    def at_hand(self, content: str, limit: int) -> bytes | None:
        """As `data`, but also what a pointer or a hash stands for, if this clone has it and it may be text."""
        if not self._history.is_outside(content):
            return self.data(content, limit)
        target = self._history.lfs_target(content)
        name = target.content if target else content
        is_small = (self._sizes.get(name) or (target and target.size) or 0) <= min(limit, gist.MAX_GIST_BYTES)
        return self._read_cached(self._paths.get(name, ""), name) if is_small and not name.endswith(".dir") else None

    def stated_names(self, content: str) -> set[str]:
        """The names that entries and pointers give it."""
        names = {content, *self._listed.get(content, ())}
        if target := self._history.lfs_target(content):
            names.update([target.content, *self._listed.get(target.content, ())])
        return names

    def names(self, content: str) -> set[str]:
        """Those, and the ones that can be worked out from its bytes."""
        if content not in self._names:
            try:
                names, data = self.stated_names(content), self.at_hand(content, _MAX_HASHED_BYTES)
            except MissingObject:
                names, data = {content}, None
            self._names[content] = names
            if data is not None:
                names.update(hashes_of(data), filter(None, [gist.gist(data)]))
        return self._names[content]

    def same(self, one: str, other: str, exact: bool = False) -> bool:
        """Whether they are known to say the same. With `exact`, their bytes must be the same too."""
        if not (one and other):
            return one == other
        if one == other or other in self._listed.get(one, ()) or one in self._listed.get(other, ()):
            return True
        return any(not (exact and name.startswith("gist:")) for name in self.names(one) & self.names(other))

    def distinct(self, versions: Sequence[Change], exact: bool = False) -> list[Change]:
        """The versions that say something new. With `exact`, two different blobs always do."""
        if len(versions) == 1:
            return list(versions)
        in_git = exact and not any(is_hash(each.new) for each in versions)
        known: set[str] = set()
        found = []
        for version in versions:
            names = {version.new} if in_git else self.names(version.new)
            found += [version] if known.isdisjoint(names) else []
            known |= names
        return found

    def differ(self, one: str, other: str) -> bool:
        """Whether a hash and a content are known to differ. Hashes of different kinds may leave that open."""
        if self.same(one, other):
            return False
        kinds = [{name.partition(":")[0] for name in self.names(each)} for each in (one, other)]
        sizes = self.size(one), self.size(other)
        return bool(kinds[0] & kinds[1] & {"sha256", "md5"}) or (None not in sizes and sizes[0] != sizes[1])
