"""Judges one record's results: their relation to the freeze, their stamps, and the blocks that govern them."""

from collections.abc import Sequence
from dataclasses import replace

from prereg_ledger.core import claims, protocols
from prereg_ledger.core.copies import SMALLEST_TWIN, Copies, Setting
from prereg_ledger.core.history import History, MissingObject
from prereg_ledger.core.model import Record, Result, SealedBlock, Study
from prereg_ledger.core.moves import File
from prereg_ledger.core.pins import Pins
from prereg_ledger.core.records import ABSENT
from prereg_ledger.core.sightings import Sighting, Step, precedes, relate
from prereg_ledger.core.stamp import RELATIONS, Relation, Timing, stamp


def judge_study(history: History, record: Record, files: Sequence[File], copies: Copies) -> Study:
    globs = tuple(dict.fromkeys(glob for claim in claims.claims_of(record) for glob in claim.globs))
    if not record.missing:
        try:
            pins = Pins(history, record)
            results = tuple(_judge(history, record, file, files, copies, pins) for file in files)
            return Study(**vars(record), globs=globs, results=results)
        except MissingObject:
            record = replace(record, missing=ABSENT)
    return Study(**vars(record), globs=globs, results=tuple(without_record(file, "unknown") for file in files))


def without_record(file: File, relation: Relation) -> Result:
    """A result that no freeze can be compared with."""
    first = file.trail.introductions[0]
    sighting = Sighting(first.commit, first.path, first.new)
    return Result(file.path, file.trail, file.blob, file.losses, file.inline, relation, stamp(relation), sighting)


def timing(study: Study, block: SealedBlock) -> Timing:
    if block.frozen:
        return "frozen"
    if study.missing:
        return "unknown"
    return "before-results" if all(block in result.governing for result in study.results) else "after-results"


def _judge(history: History, record: Record, file: File, files: Sequence[File], copies: Copies, pins: Pins) -> Result:
    graph, trail = history.graph, file.trail
    sightings = [Sighting(change.commit, change.path, change.new) for change in trail.introductions]

    def is_first(commits: list[int]) -> bool:
        return all(precedes(graph, Step(commits), sighting) for sighting in sightings)

    audited = bool(record.baseline) and not (record.entry.adopted and is_first(record.freezes))
    freeze = Step(record.baseline.first_commits if record.baseline and audited else record.freezes)
    governing = [block for block in record.blocks if is_first(block.commits)]
    in_force = tuple(block for block in governing if all(map(is_first, block.signatures.values())))
    protocol = protocols.amended(record.protocol, in_force)
    seen = {each.file for each in record.entry.seen}
    seen_blobs = {each.blob for each in record.entry.seen if each.blob}
    if not audited and (
        not seen.isdisjoint(trail.paths)
        or any(each.new in seen_blobs and history.blobs.size(each.new) >= SMALLEST_TWIN for each in trail.versions)
    ):
        sightings.append(sightings[0]._replace(source="entry"))
    related = [(relate(graph, freeze, sighting), sighting) for sighting in sightings]
    relation, deciding = min(related, key=lambda pair: RELATIONS.index(pair[0]))
    if relation == "strict-ancestor":
        exempt = {blob for sealed in record.files for blob in sealed.blobs.values()}
        exempt |= set(history.blobs_of(record.baseline.paths if record.baseline else ()))
        if protocol and protocol.pins:
            exempt |= set(pins.held(protocol.pins, pins.taken_at(in_force, sightings[0].commit)).values())
        if origin := copies.find(file, Setting(freeze.commits, exempt, seen)):
            version = origin.version
            relation, deciding = (
                "possible-origin",
                Sighting(version.commit, version.path, version.new, copy=origin.account),
            )
    states = (sealed.at(graph, commit) for sealed in record.files for commit in trail.commits)
    altered = (
        bool(record.rivals)
        or any(each.damage for each in record.entries if each.entry.entry in ("freeze", "block"))
        or any(sealed.head.edit or not sealed.found for sealed in record.files)
        or any(state and state.edit for state in states)
        or bool(record.baseline and audited and record.baseline.was_altered(file, files))
    )
    return Result(
        file.path,
        trail,
        file.blob,
        file.losses,
        file.inline,
        relation,
        stamp(relation, altered),
        deciding,
        tuple(sightings),
        freeze,
        audited,
        frozenset(governing),
        in_force,
        protocol,
    )
