"""Judges one record's results: what precedes their sightings, and so their stamps and the blocks that govern them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from prereg_ledger.core import claims, protocols
from prereg_ledger.core.copies import Copies
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.model import Record, Result, SealedBlock, Study
from prereg_ledger.core.moves import File
from prereg_ledger.core.pins import Pins
from prereg_ledger.core.records import ABSENT
from prereg_ledger.core.sightings import Event, Sighting, Sightings, Step, Timeline, in_commit, relate
from prereg_ledger.core.stamp import RELATIONS, Relation, Timing, stamp
from prereg_ledger.ledger.entries import Link
from prereg_ledger.ledger.labels import AMENDING
from prereg_ledger.text import globs


def judge_study(record: Record, files: Sequence[File], sightings: Sightings, copies: Copies) -> Study:
    if not record.missing:
        try:
            return _Judge(record, files, sightings, copies).study()
        except MissingObject:
            record = replace(record, missing=ABSENT)
    return Study(**vars(record), results=tuple(without_record(file, "unknown") for file in files))


def without_record(file: File, relation: Relation) -> Result:
    """A result that no freeze can be compared with."""
    first = in_commit(file.trail.introductions[0])
    return Result(file.path, file.trail, file.blob, file.losses, file.inline, relation, stamp(relation), first)


def timing(study: Study, block: SealedBlock) -> Timing:
    if block.frozen:
        return "frozen"
    if study.missing:
        return "unknown"
    return "before-results" if block in study.before_results else "after-results"


class _Judge:
    def __init__(self, record: Record, files: Sequence[File], sightings: Sightings, copies: Copies) -> None:
        self._record, self._files, self._sightings, self._copies = record, files, sightings, copies
        self._history, self._graph = sightings.history, sightings.history.graph
        entries = [each for each in record.entries if each.entry.entry in ("freeze", "block")]
        self._is_damaged = (
            bool(record.rivals)
            or any(each.damage for each in entries)
            or any(each.head.edit or not each.found for each in record.files)
        )
        self._pins = Pins(self._history, record)
        self._freeze = Event(record.freezes, record.entry.key)
        self._baseline = Event(record.baseline.first_commits) if record.baseline else self._freeze
        self._links = {Event(committed.commits): (link, committed) for link, committed in record.entries_of(Link)}
        # The blocks that can change what is in force, each with its co-signs.
        self._binding = {
            block: [Event(commits, f"signed {block.block.key}") for commits in block.signatures.values()]
            for block in record.blocks
            if block.overrides or block.block.kind in (*AMENDING, "admission")
        }
        cosigns = [event for events in self._binding.values() for event in events]
        steps: list[Step] = [self._freeze, self._baseline, *record.blocks, *cosigns, *self._links]
        self._timeline = Timeline(self._graph, record.id, steps)
        self._own_paths = {path for file in files for path in file.trail.paths}
        self._declared = {each.path for each in sightings.listed_by(record.id) if each.declared}
        # DVC folders from before the freeze, whose files this clone cannot list.
        self._unlisted = tuple(
            file.path
            for file in files
            if file.path.endswith("/")
            and self._freeze not in self._timeline.before_all(map(in_commit, file.trail.introductions))
            and file.path not in self._declared
        )
        self._data = claims.data_files(record, files)
        self._decisive: set[Step] = {self._freeze, self._baseline, *self._binding}
        self._harmless = copies.harmless_commits(files, lambda sighting: self._is_early(sighting, self._decisive))

    def study(self) -> Study:
        record, timeline = self._record, self._timeline
        judged = [result for file in self._files if (result := self._result(file))]
        # A DVC folder whose files are listed by now is no result, but its unlisted past is a sighting.
        results = tuple(
            result for result in judged if result.blob or not result.path.endswith("/") or result.relation == "unknown"
        )
        unkept = tuple(self._sightings.unkept(record.id, self._own_paths))
        unkept += tuple(
            each for result in set(judged) - set(results) if not result.declared for each in result.sightings
        )
        preceding = [(result.governing, result.declared) for result in results]
        preceding += [(timeline.before(each), False) for each in unkept]
        before_undeclared = timeline.steps.intersection(*(steps for steps, declared in preceding if not declared))
        return Study(
            **vars(record),
            results=results,
            no_results=frozenset({file.path for file in self._files} - {result.path for result in judged}),
            unkept=unkept,
            before_results=timeline.steps.intersection(*(steps for steps, _ in preceding)),
            before_gates=self._in_force(before_undeclared),
            late_links=frozenset(self._links[link][1] for link in self._links if self._is_late(link, results, unkept)),
        )

    def _result(self, file: File) -> Result | None:
        record, timeline = self._record, self._timeline
        sightings = self._sightings.of(record.id, file)
        steps = timeline.before_all(sightings)
        # An adopted record's older results are judged against its first commit.
        audited = bool(record.baseline) and not (record.entry.adopted and self._freeze in steps)
        freeze = self._baseline if audited else self._freeze
        if audited:
            sightings = [each for each in sightings if not each.is_declared_by(record.id)]
            steps = timeline.before_all(sightings)
        copied = []
        if not file.inline and (freeze in steps or self._declared):
            copied = list(self._copy_sightings(file, freeze, steps, audited))
        if copied:
            setup = {each.copy[1] for each in copied if each.copy and self._copies.is_setup(each)}
            if file not in self._data and setup.issuperset(file.trail.versions):
                return None
            sightings += copied
            steps &= timeline.before_all(each for each in copied if not (each.copy and each.copy[0] == "submodule"))
        related = [
            (relate(self._graph, freeze, each), each) for each in sightings if freeze not in timeline.before(each)
        ]
        ordered: tuple[Relation, Sighting] = ("strict-ancestor", sightings[0])
        relation, deciding = min(related, key=lambda pair: RELATIONS.index(pair[0]), default=ordered)
        declared = any(each.is_declared_by(record.id) for each in sightings)
        if file.path.startswith(self._unlisted) and (relation == "strict-ancestor" or file.path.endswith("/")):
            relation = "unknown"
        in_force = self._in_force(steps)
        return Result(
            *(file.path, file.trail, file.blob, file.losses, file.inline),
            relation=relation,
            stamp=stamp(relation, self._was_altered(file, audited)),
            deciding=deciding,
            sightings=tuple(sightings),
            freeze=freeze,
            audited=audited,
            declared=declared,
            is_data=file in self._data,
            governing=steps,
            in_force=in_force,
            protocol=protocols.amended(record.protocol, in_force),
        )

    def _copy_sightings(self, file: File, freeze: Step, steps: frozenset[Step], audited: bool) -> Iterator[Sighting]:
        """The sightings of other files that may be of this one, where they change what precedes it."""
        record, wanted = self._record, {freeze, *steps.intersection(self._binding)}
        for sighting in self._copies.of(file, lambda each: self._is_early(each, wanted), self._harmless):
            if sighting.copy and not self._exempt(file, steps).isdisjoint((sighting.content, sighting.copy[1].new)):
                continue
            if sighting.is_declared_by(record.id):
                # The author declared this very content, so it is no mere possibility.
                yield from [] if audited else [sighting._replace(copy=None)]
            elif freeze not in self._timeline.before(sighting):
                yield sighting
            elif sighting.path in self._declared:
                # That file was committed after the freeze, but existed at it.
                yield sighting._replace(commit=record.freezes[0])
            elif sighting.path not in self._own_paths and (file in self._data or not self._copies.is_setup(sighting)):
                # It makes a block late. The study's own results do that by themselves, and settings never do.
                yield sighting

    def _is_early(self, sighting: Sighting, steps: set[Step]) -> bool:
        return sighting.path in self._declared or not steps <= self._timeline.before(sighting)

    def _exempt(self, file: File, steps: frozenset[Step]) -> set[str]:
        """The contents that are no origin: the plan's own, and pinned files unless the gates read the copy."""
        record, in_force = self._record, self._in_force(steps)
        exempt = {blob for sealed in record.files for blob in sealed.blobs.values()}
        exempt.update(self._history.blobs_of(record.baseline.paths if record.baseline else ()))
        if (protocol := protocols.amended(record.protocol, in_force)) and file not in self._data:
            commit = self._pins.taken_at(in_force, file.trail.introductions[0].commit)
            exempt.update(self._pins.held(protocol.pins, commit).values())
        return exempt

    def _in_force(self, steps: frozenset[Step]) -> tuple[SealedBlock, ...]:
        """A block counts only if its co-signs came first too: a late one could be given or withheld."""
        return tuple(block for block, cosigns in self._binding.items() if block in steps and steps.issuperset(cosigns))

    def _was_altered(self, file: File, audited: bool) -> bool:
        record = self._record
        states = (
            sealed.at(self._graph, at) for sealed in record.files if sealed.was_damaged for at in file.trail.commits
        )
        return (
            self._is_damaged
            or any(state and state.edit for state in states)
            or bool(record.baseline and audited and record.baseline.was_altered(file, self._files))
        )

    def _is_late(self, step: Event, results: Sequence[Result], unkept: Sequence[Sighting]) -> bool:
        link = self._links[step][0]
        earlier = {path for result in results if step not in result.governing for path in result.trail.paths}
        earlier.update(each.path for each in unkept if step not in self._timeline.before(each))
        return bool(globs.select(link.results or link.drop, sorted(earlier), self._record.entry.ignore_case))
