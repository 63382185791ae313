"""Rules that hold a study to the promises in its protocol."""

from collections.abc import Iterator

from prereg_ledger.core import claims, protocols
from prereg_ledger.core.model import Result, Study
from prereg_ledger.core.moves import File
from prereg_ledger.core.pins import Pins
from prereg_ledger.judgement.model import Breach, Judgement
from prereg_ledger.ledger.entries import Run
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.rules.registry import DISCLOSE_IT, each_study, rule


@rule(
    "cosign-missing",
    "error",
    meaning="An amendment or admission lacks the valid signature of a co-signer.",
    why="Until it is signed, it overrides and admits nothing.",
    remedy="The co-signer runs `prereg cosign ID --key FILE`.",
)
def cosign_missing(judgement: Judgement) -> Iterator[Breach]:
    for study in judgement.judged:
        for sealed in study.blocks:
            if absent := [name for name, commits in sealed.signatures.items() if not commits]:
                message = f"This {sealed.block.kind} lacks a valid co-sign by {', '.join(absent)}."
                fix = f"prereg cosign {study.id}"
                yield Breach(
                    study.id, sealed.path, sealed.commits[0], message, sealed.block.key, fix, sealed.block.line
                )


@rule(
    "pin-changed",
    "error",
    meaning="A pinned file differed from its frozen state when a result was committed, or when a run ended.",
    why="The result may come from other data or another script than the plan named.",
    remedy=f"{DISCLOSE_IT} To change a pin before a run, use `prereg amend ID --repin FILE`.",
)
@each_study
def pin_changed(judgement: Judgement, study: Study) -> Iterator[Breach]:
    history, contents, reported = judgement.history, judgement.sightings.contents, set()
    for run, committed in study.entries_of(Run):
        for path in run.changed_pins:
            message = "This pinned file changed while a run was under way."
            yield Breach(study.id, path, committed.commits[0], message, path + run.started)
    pins = Pins(history, study)
    for result, protocol in _bound(study):
        # A run checks the pins at its start and its end, whatever becomes of them before the commit.
        runs = [
            each.listing for each in result.sightings if each.listing and each.listing.run and each.listing.run.ended
        ]
        logged = [each.content for each in runs if each.record == study.id]
        for version in result.trail.versions:
            if not protocol.pins or not judgement.graph.follows(version.commit, study.freezes):
                continue
            taken = pins.taken_at(result.in_force, version.commit)
            for path, expected, actual in pins.changes(protocol.pins, taken, version.commit):
                if (version.commit, path) in reported or contents.same(expected, actual, exact=True):
                    continue
                if not any(contents.same(version.new, content) for content in logged):
                    reported.add((version.commit, path))
                    how = "missing" if not actual else "changed" if expected else "new"
                    message = f"This pinned file was {how} when {result.path} was committed."
                    yield Breach(study.id, path, version.commit, message, path + actual)


@rule(
    "result-overwritten",
    "error",
    meaning="A result of a `one_attempt` record has a second version.",
    why="The record promised a single attempt.",
    blocks_commit=True,
)
@each_study
def result_overwritten(judgement: Judgement, study: Study) -> Iterator[Breach]:
    for result, protocol in _bound(study):
        if protocol.one_attempt and not result.inline:
            for version in judgement.sightings.contents.distinct(result.trail.versions)[1:]:
                if not version.path.endswith("/"):
                    message = "The result was written again, though the record allows one attempt."
                    yield Breach(study.id, result.path, version.commit, message, version.path + version.new)


@rule(
    "result-while-held",
    "error",
    meaning="A held record has a result that no admission governs.",
    why="The record promised that nothing would run until it was admitted.",
    remedy=f"{DISCLOSE_IT} Before further runs, append an `admission`.",
)
@each_study
def result_while_held(judgement: Judgement, study: Study) -> Iterator[Breach]:
    for result, protocol in _bound(study):
        if protocols.is_held(protocol, result.in_force):
            first = result.trail.introductions[0]
            message = "The record was held, and no admission precedes this result."
            yield Breach(study.id, result.path, first.commit, message, first.path + first.new)


@rule(
    "built-before-freeze",
    "error",
    meaning="A file under `precedes` does not descend from the freeze.",
    why="The record promised to come before this code.",
)
@each_study
def built_before_freeze(judgement: Judgement, study: Study) -> Iterator[Breach]:
    for patterns in dict.fromkeys(protocol.precedes for protocol in _in_force(study) if protocol.precedes):
        for file in _files(judgement, patterns):
            early = [
                each for each in file.trail.introductions if not judgement.graph.follows(each.commit, study.freezes)
            ]
            if early:
                message = "The record promised to precede this file, and does not."
                yield Breach(study.id, file.path, early[0].commit, message, early[0].path + early[0].new)


@rule(
    "stage-out-of-order",
    "error",
    meaning="A file of a later stage under `order` does not descend from all of the earlier stage.",
    why="The earlier stage was promised as a condition of the later one.",
)
@each_study
def stage_out_of_order(judgement: Judgement, study: Study) -> Iterator[Breach]:
    follows = judgement.graph.follows
    for stage in dict.fromkeys(stage for protocol in _in_force(study) for stage in protocol.order):
        earlier = {tuple(file.trail.commits): file.path for file in _files(judgement, stage.first)}
        for file in _files(judgement, stage.then):
            for change in file.trail.introductions:
                late = sorted(path for commits, path in earlier.items() if not follows(change.commit, commits))
                if late or not earlier:
                    message = f"This file does not come after {late[0] if late else ', '.join(stage.first)}."
                    key = "\n".join([change.path, change.new, *late])
                    yield Breach(study.id, file.path, change.commit, message, key)
                    break


@rule(
    "overdue",
    "warning",
    meaning="The `due` date has passed without a result.",
    why="A reader cannot tell whether the study is still running.",
    remedy="Commit the result, withdraw the record, or amend `due`.",
)
@each_study
def overdue(judgement: Judgement, study: Study) -> Iterator[Breach]:
    protocol = None if study.results or study.state not in ("frozen", "held") else protocols.current(study)
    if protocol and protocol.due and protocol.due < judgement.inputs.today:
        fix = f'# Commit the result, or:\nprereg amend {study.id} --kind withdrawal -m "why it was not run"'
        message = f"A result was due by {protocol.due}, and there is none."
        yield Breach(study.id, study.path, study.freezes[0], message, str(protocol.due), fix)


def _bound(study: Study) -> list[tuple[Result, Protocol]]:
    """The results that a protocol governs, each with it."""
    return [(result, result.protocol) for result in study.results if result.protocol and not result.audited]


def _in_force(study: Study) -> list[Protocol]:
    """The protocols that govern some result; with no result, today's."""
    found = {id(protocol): protocol for _, protocol in _bound(study)}
    return list(found.values() or filter(None, [protocols.current(study)]))


def _files(judgement: Judgement, patterns: tuple[str, ...]) -> list[File]:
    return judgement.moves.follow(set(claims.candidates(patterns, judgement.history.paths)))
