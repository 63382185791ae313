"""Compares what a study's entries list with what the history kept."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from prereg_ledger.core import claims
from prereg_ledger.core.history import MissingObject, is_hash
from prereg_ledger.core.listings import Listing
from prereg_ledger.core.model import Result, Study
from prereg_ledger.judgement.model import Judgement
from prereg_ledger.ledger.entries import Run
from prereg_ledger.text import gist, globs, roles
from prereg_ledger.text.canonical import sha256


def succeeded(listing: Listing) -> bool:
    return bool(listing.run and listing.run.exit_code == 0)


class Outputs:
    def __init__(self, judgement: Judgement, study: Study) -> None:
        self._study, self._history, self._sightings = study, judgement.history, judgement.sightings
        self._contents = judgement.sightings.contents

    def that_differ_from(self, result: Result) -> list[Listing]:
        """The study's runs that logged the result's path, if no run at all wrote what it holds now."""
        listings = [each for path in result.trail.paths for each in self._sightings.listed_at(path) if each.run]
        own = [each for each in listings if each.record == self._study.id]
        if not own or not result.blob or result.inline or not self._none_wrote(listings, result.blob):
            return []
        # Content that is older than every run is not held against them.
        is_older = all(each.follows(self._history.graph, result.latest.commit) for each in own)
        return [] if is_older or self._only_joins(listings, result) else own

    def lost(self) -> Iterator[Listing]:
        """What successful runs wrote, or `amend` and `link` saw on disk, and nothing kept."""
        listings = self._sightings.listed_by(self._study.id)
        outputs = sorted((each for each in listings if each.run), key=lambda each: (each.run and each.run.ended) or "")
        last = {listing.path: listing for listing in outputs}
        # A later output that only adds to an earlier one carries it.
        carried: set[tuple[str, str | None]] = set()
        for listing in reversed(outputs):
            kept = (listing.path, listing.content) in carried or self._is_kept(listing)
            if kept or succeeded(listing):
                extended = getattr(listing.fingerprint, "extends", None)
                carried |= {(listing.path, listing.content), (listing.path, extended)}
            if succeeded(listing) and not kept:
                # The last output that was edited is a result that differs from its run.
                edited = (self.that_differ_from(result) for result in self._results_at.get(listing.path, []))
                yield from [] if listing is last[listing.path] and any(edited) else [listing]
        for seen in listings:
            is_on_disk = is_hash(seen.content) and not (seen.declared or seen.kept_outside) and seen.path not in last
            if is_on_disk and not (self._is_kept(last.setdefault(seen.path, seen)) or self._has_grown(seen)):
                yield seen

    def is_certain(self, listing: Listing) -> bool:
        """Whether a lost file was surely this run's, and meant for git.

        Format 1 says neither. Entries that share a path may be of jobs side by side, and git may ignore files of a
        kind that it never held.
        """
        if not listing.run or listing.run.format > 1:
            return bool(listing.run)
        kinds = {roles.suffix(result.path) for result in self._study.results}
        return roles.suffix(listing.path) in kinds and all(self._listers[path] == 1 for path in listing.run.wrote)

    def may_be_formatted(self, listing: Listing, content: str) -> bool:
        """Whether only a hash of the bytes is here, so that a formatter's work cannot be told from an edit."""
        is_outside = bool(listing.fingerprint.gist) and self._history.is_outside(content)
        return is_outside and not gist.is_among(self._contents.names(content))

    @cached_property
    def _results_at(self) -> dict[str, list[Result]]:
        found = defaultdict(list)
        for result in self._study.results:
            for path in result.trail.paths:
                found[path].append(result)
        return found

    @cached_property
    def _listers(self) -> Counter[str]:
        return Counter(path for run, _ in self._study.entries_of(Run) for path in run.wrote)

    def _is_kept(self, listing: Listing) -> bool:
        history, path = self._history, listing.path
        if listing.run and listing.run.format == 1 and (history.of(path) or roles.is_temporary(path)):
            return True  # Such an entry may list a file that a job beside it had only begun.
        if path.startswith(tuple(history.folders)):
            return True  # Without DVC's listing, nothing is known of the folder's files.
        results = self._results_at.get(path, [])
        versions = [*history.versions(path), *(version for result in results for version in result.trail.versions)]
        # An ignored file's earlier contents are listed, but only its last was kept.
        held = [each.new for each in versions if not each.new.startswith("sha256:")]
        held += [each.content for each in self._sightings.listed_at(path) if each.kept_outside and not each.run]
        held += [result.latest.new for result in results] or [each.new for each in versions[-1:]]
        if listing.fingerprint.blob in held or not all(self._differs(listing, each) for each in set(held) - {""}):
            return True
        # It may have been committed under a name that no entry lists. Data must have stayed data.
        is_data = bool(globs.select(claims.table_globs(self._study), [path], self._study.entry.ignore_case))
        return any(
            self._contents.same(listing.content, version.new)
            for result in self._study.results
            if not (self._sightings.listed_at(result.path) or result.inline) and (result.is_data or not is_data)
            for version in result.trail.versions
        )

    def _has_grown(self, seen: Listing) -> bool:
        """Whether a file that was seen while it was being filled only gained rows before its commit."""
        size, versions = seen.fingerprint.size, self._history.versions(seen.path)
        if not (size and versions):
            return not size
        if (data := self._contents.at_hand(versions[0].new, gist.MAX_GIST_BYTES)) is None:
            return (self._contents.size(versions[0].new) or size + 1) > size
        unix = data.replace(b"\r\n", b"\n")
        return seen.content in (sha256(each[:size]) for each in (data, unix, unix.replace(b"\n", b"\r\n")))

    def _none_wrote(self, listings: list[Listing], content: str) -> bool:
        return all(self._differs(listing, content) for listing in reversed(listings))

    def _only_joins(self, listings: list[Listing], result: Result) -> bool:
        """Whether the result is a merge that holds the rows of logged contents, no more and no fewer."""
        sides = set(self._history.inherited(result.latest)) - {""}
        if len(sides) < 2 or any(self._none_wrote(listings, side) for side in sides):
            return False
        merged, *parts = (set(gist.rows(self._history.read(each) or b"")) for each in (result.blob, *sides))
        return merged == set().union(*parts)

    def _differs(self, listing: Listing, content: str) -> bool:
        try:
            if not self._contents.differ(listing.content, content):
                return False
            if listing.fingerprint.blob or is_hash(content):
                return True
            # Format 1 holds only the hash of the bytes, which a formatter changes.
            data = self._contents.data(content, gist.MAX_GIST_BYTES) or b""
            return listing.content not in map(sha256, gist.layouts(data))
        except MissingObject:
            return False
