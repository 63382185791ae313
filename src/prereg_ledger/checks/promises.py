"""Holds a study to the promises in its protocol: pins, order, one attempt, holds and due dates."""

from collections.abc import Iterator

from prereg_ledger.checks import protocols
from prereg_ledger.checks.claims import candidates, follow
from prereg_ledger.checks.model import Fault, Result, SealedBlock, Study, World
from prereg_ledger.core.history import History
from prereg_ledger.core.moves import Moves
from prereg_ledger.ledger.protocol import Protocol, Stage
from prereg_ledger.text import globs


class Pins:
    """The pinned files of one study. An amendment that restates `pins` pins them as they are in its own commit."""

    def __init__(self, history: History, study: Study) -> None:
        self._history, self._study = history, study
        self._snapshots: dict[tuple[tuple[str, ...], int], dict[str, str]] = {}

    def at(self, pins: tuple[str, ...], commit: int) -> dict[str, str]:
        if (pins, commit) not in self._snapshots:
            blobs = {path: self._history.blob(path, commit) for path in globs.select(pins, self._history.paths)}
            self._snapshots[pins, commit] = {path: blob for path, blob in blobs.items() if blob}
        return self._snapshots[pins, commit]

    def expected(self, pins: tuple[str, ...], blocks: list[SealedBlock], commit: int) -> dict[str, str]:
        """What the pins must hold at a commit for which these blocks are in force."""
        restated = [each for each in blocks if each.overrides and "pins" in each.overrides.model_fields_set]
        copies = restated[-1].commits if restated else self._study.freezes
        return self.at(pins, next((copy for copy in copies if self._history.graph.reaches(copy, commit)), copies[0]))

    def blobs_for(self, result: Result) -> set[str]:
        if not (result.protocol and result.protocol.pins):
            return set()
        blocks = protocols.in_force(self._history.graph, result)
        return set(self.expected(result.protocol.pins, blocks, result.trail.introductions[0].commit).values())


def check_promises(moves: Moves, study: Study, pins: Pins, world: World) -> Iterator[Fault]:
    history, latest = moves.history, protocols.current(study)
    bound = [result for result in study.results if result.protocol and not result.audited]
    yield from _check_pins(history, study, bound, pins)
    for result in bound:
        yield from _check_attempts(study, result)
        if protocols.is_held(result.protocol, protocols.in_force(history.graph, result)):
            first = result.trail.introductions[0]
            message = "The record was held, and no admission precedes this result."
            yield Fault("result-while-held", study.id, result.path, first.commit, message, first.path + first.new)
    in_force = {id(each): each for each in [result.protocol for result in bound] or [latest] if each}.values()
    for patterns in dict.fromkeys(protocol.precedes for protocol in in_force if protocol.precedes):
        yield from _check_precedes(moves, study, patterns)
    for stage in dict.fromkeys(stage for protocol in in_force for stage in protocol.order):
        yield from _check_stage(moves, study, stage)
    if latest:
        yield from _check_due(study, latest, world)


def _check_pins(history: History, study: Study, results: list[Result], pins: Pins) -> Iterator[Fault]:
    reported: set[tuple[int, str]] = set()
    for result in results:
        if not (result.protocol and (patterns := result.protocol.pins)):
            continue
        blocks = protocols.in_force(history.graph, result)
        for version in result.trail.versions:
            if not history.graph.follows(version.commit, study.freezes):
                continue
            expected, actual = pins.expected(patterns, blocks, version.commit), pins.at(patterns, version.commit)
            for path in sorted({*expected, *actual}) if expected != actual else ():
                if expected.get(path) != actual.get(path) and (version.commit, path) not in reported:
                    reported.add((version.commit, path))
                    how = "missing" if path not in actual else "changed" if path in expected else "new"
                    message = f"This pinned file was {how} when {result.path} was committed."
                    yield Fault("pin-changed", study.id, path, version.commit, message, path + actual.get(path, ""))


def _check_attempts(study: Study, result: Result) -> Iterator[Fault]:
    if result.protocol and result.protocol.one_attempt and not result.inline:
        known = {result.trail.versions[0].new}
        for version in result.trail.versions:
            if version.new not in known:
                known.add(version.new)
                message = "The result was written again, though the record allows one attempt."
                key = version.path + version.new
                yield Fault("result-overwritten", study.id, result.path, version.commit, message, key)


def _files(moves: Moves, patterns: tuple[str, ...]) -> list[Result]:
    return follow(moves, set(candidates(patterns, moves.history.paths)))


def _check_precedes(moves: Moves, study: Study, patterns: tuple[str, ...]) -> Iterator[Fault]:
    for file in _files(moves, patterns):
        early = [
            each for each in file.trail.introductions if not moves.history.graph.follows(each.commit, study.freezes)
        ]
        if early:
            message = "The record promised to precede this file, and does not."
            yield Fault(
                "built-before-freeze", study.id, file.path, early[0].commit, message, early[0].path + early[0].new
            )


def _check_stage(moves: Moves, study: Study, stage: Stage) -> Iterator[Fault]:
    graph = moves.history.graph
    earlier = {tuple(file.trail.commits): file.path for file in _files(moves, stage.first)}
    for file in _files(moves, stage.then):
        for change in file.trail.introductions:
            late = sorted(path for commits, path in earlier.items() if not graph.follows(change.commit, commits))
            if late or not earlier:
                message = f"This file does not come after {late[0] if late else ', '.join(stage.first)}."
                key = "\n".join([change.path, change.new, *late])
                yield Fault("stage-out-of-order", study.id, file.path, change.commit, message, key)
                break


def _check_due(study: Study, protocol: Protocol, world: World) -> Iterator[Fault]:
    if protocol.due and protocol.due < world.today and not study.results and study.state in ("frozen", "held"):
        fix = f'# Commit the result, or:\nprereg amend {study.id} --kind withdrawal -m "why it was not run"'
        message = f"A result was due by {protocol.due}, and there is none."
        yield Fault("overdue", study.id, study.path, study.freezes[0], message, str(protocol.due), fix)
