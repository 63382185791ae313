"""What results are judged against where a plan has no freeze: its own past."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from prereg_ledger.core.history import Change
from prereg_ledger.core.model import Result, Study
from prereg_ledger.core.moves import File, Moves, Trail
from prereg_ledger.drafts.draft import Draft
from prereg_ledger.drafts.drift import ALTERING, DRIFTS, classify, with_plain_bullets
from prereg_ledger.records.formats import OTHER, format_of, readable
from prereg_ledger.report.audits import Drift
from prereg_ledger.text import diffs


class Comparison(NamedTuple):
    """How the plan's last text differs from an earlier version."""

    drift: Drift
    diff: str


class DraftBaseline(Draft):
    """A draft that counts from its first commit, or from the version that the commit `registered` holds."""

    def __init__(
        self,
        moves: Moves,
        path: str,
        until: int,
        first_reports: Callable[[File], list[Change]],
        registered: int | None = None,
    ) -> None:
        super().__init__(moves, path, until)
        self._first_reports = first_reports
        self.registered = None if registered is None else self.version_at(registered)
        if self.registered:
            same = [each.commit for each in self.versions if each.new == self.registered.new]
            self.first_commits = self._history.graph.earliest(same)
        self._comparisons: dict[str, Comparison] = {}
        self._starts: list[Change] | None = None

    def dated(self, file: File) -> File:
        """A skeleton or a stub counts from when it first held a result, if that was by `until`."""
        graph, trail = self._history.graph, file.trail
        if len(trail.versions) == 1:
            return file
        reports = self._first_reports(file)
        commits = [each.commit for each in reports]
        if not reports or not all(
            each in trail.versions and graph.reaches(each.commit, self.until) for each in reports
        ):
            return file
        versions = [each for each in trail.versions if each in reports or graph.follows(each.commit, commits)]
        introductions = sorted({*reports, *(each for each in trail.introductions if each in versions)})
        losses = [commit for commit in file.losses if graph.follows(commit, commits)]
        return replace(file, trail=Trail(introductions, versions, trail.paths), losses=losses)

    def was_altered(self, file: File, files: Sequence[File]) -> bool:
        return self.compare(file, files).drift in ALTERING

    def compare(self, result: File, results: Sequence[File]) -> Comparison:
        """The worst difference from a version that stood at the study's start, or just before this result."""
        versions = [*self.starting_versions(results), *self._before(result.trail.commits)]
        return max((self._compared(version.new) for version in versions), key=lambda each: DRIFTS.index(each.drift))

    def starting_versions(self, results: Sequence[File]) -> list[Change]:
        """The registered version, and those that stood just before the study's earliest results."""
        if self._starts is None:  # A baseline serves one study.
            first = self._history.graph.earliest(commit for each in results for commit in each.trail.commits)
            self._starts = [*filter(None, [self.registered]), *self._before(first)]
        return self._starts

    def since_registration(self) -> Comparison | None:
        return self._compared(self.registered.new) if self.registered else None

    def rewrites_before(self, version: Change) -> list[int]:
        """The commits up to this version that changed the plan's own words, as far as bytes can tell."""
        history = self._history
        earlier = [each for each in self.versions if history.graph.reaches(each.commit, version.commit)]
        texts = ((old.new, new) for old, new in pairwise(earlier))
        return [new.commit for old, new in texts if not history.text(new.new).startswith(history.text(old))]

    def _before(self, commits: Sequence[int]) -> list[Change]:
        """The versions in the parents of these commits. For a result that came first, the first version."""
        graph, found = self._history.graph, []
        for commit in commits:
            held = [version for parent in graph.parents[commit] if (version := self.version_at(parent))]
            found += held or [self.registered or self.versions[0]]
        return found

    def _compared(self, blob: str) -> Comparison:
        if blob not in self._comparisons:
            before, after = self._history.text(blob), self.text or ""
            format = format_of(self.path)
            # Saving a Word file or a notebook again changes its bytes. LaTeX is compared as typed, macros and all.
            if after and before != after and format.convert and format.name != "LaTeX":
                old, new = self._words(blob), self._words(self.blob_at(self.until))
                before, after = (old, new) if old and new else (before, after)
            drift = classify(before, after)
            # New wrapping or bullet marks change no word of prose. In YAML or a script, they have meaning.
            if format is not OTHER and drift != "none":
                plain = with_plain_bullets(before), with_plain_bullets(after)
                if diffs.same_words(before, after) or diffs.same_words(*plain):
                    drift, before = "none", after
                elif drift in ALTERING:
                    drift = min(drift, classify(*plain), key=DRIFTS.index)
            self._comparisons[blob] = Comparison(drift, diffs.unified(before, after))
        return self._comparisons[blob]

    def _words(self, blob: str) -> str | None:
        return readable(self.path, self._history.read(blob) or b"").text


def drifts(study: Study) -> dict[Result, Comparison]:
    """The drift and the diff of each result that is judged against the study's own past."""
    baseline = study.baseline
    if not isinstance(baseline, DraftBaseline):
        return {}
    return {each: baseline.compare(each, study.results) for each in study.results if each.audited}


def changes_after_results(study: Study) -> Iterator[tuple[int, str, str, int | None]]:
    """The commit, a message, the diff and its line, for each distinct change, however many results it touches."""
    if not isinstance(baseline := study.baseline, DraftBaseline):
        return
    compared, first_results = drifts(study), dict[Comparison, Result]()
    for result in sorted(compared, key=lambda each: each.trail.commits[0]):
        first_results.setdefault(compared[result], result)
    altering = {compared[result] for result in compared if result.stamp == "altered"}
    for (drift, diff), result in first_results.items():
        if drift not in ALTERING or (drift, diff) not in altering:
            continue
        what = "was deleted" if baseline.text is None else "gained text" if drift == "inserted" else "was rewritten"
        when = f"with or after {'its outcome' if result.inline else result.path}"
        if baseline.since_registration() == (drift, diff):
            when = "after it was registered"
        line = int(diff.split("+", 1)[1].split(",", 1)[0]) if diff and baseline.text else None
        yield baseline.versions[-1].commit, f"The record {what} {when}.", diff, line
