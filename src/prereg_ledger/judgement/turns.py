"""Finds the earlier states of a study's data on which its gates gave another verdict."""

import math
from functools import cache
from typing import NamedTuple

from prereg_ledger.core.history import Change
from prereg_ledger.core.model import Result
from prereg_ledger.errors import InvalidInput
from prereg_ledger.judgement.data import Data, DataState
from prereg_ledger.report.verdicts import Verdict

MAX_GROWTH_STATES = 40
"""Of the states after which data only grew, so many are tried, evenly spread. All others are."""


class Turn(NamedTuple):
    """An earlier verdict: where it stood, where the data next changed, and the contents that are gone since."""

    commit: int
    verdicts: dict[str, str | None]
    changed_in: int
    path: str
    replaced: list[str]


def _lines(data: Data, state: DataState) -> float:
    try:
        return sum(data.read(result, content).strip().count(b"\n") + 1 for result, content in state.items())
    except InvalidInput:
        return math.inf


def _dead_ends(result: Result) -> list[Change]:
    continued = {result.blob, *(version.old for version in result.trail.versions)}
    return [version for version in result.trail.versions if version.new not in continued]


def find_turns(data: Data, verdict: Verdict) -> list[Turn]:
    if len(data.commits) < 2:
        return []
    from prereg_ledger.gates.compare import only_grew

    graph, now = data.history.graph, data.at_head()

    @cache
    def is_kept(result: Result, old: str, new: str | None) -> bool:
        try:
            if new and (data.history.is_outside(old) or data.history.is_outside(new)) and data.same(old, new):
                return True
            return old == new or bool(new and only_grew(result.path, data.read(result, old), data.read(result, new)))
        except InvalidInput:
            return False

    def lost(state: DataState, later: DataState) -> list[Result]:
        return [result for result, content in state.items() if not is_kept(result, content, later.get(result))]

    before_replacing = {
        parent
        for result in data.results
        for commit in [
            *result.losses,
            *(each.commit for each in result.trail.versions if each.old and not is_kept(result, each.old, each.new)),
        ]
        for parent in graph.parents[commit]
    }
    # A merge may drop a version that no later one replaces.
    dropped = {each.commit for result in data.results for each in _dead_ends(result)}
    stride = -(-len(data.commits) // MAX_GROWTH_STATES)
    turns: list[tuple[Turn, DataState]] = []
    tried = {frozenset(now.items())}
    for commit in sorted({*data.commits[::-stride], *before_replacing, *dropped}):
        state = data.at(commit)
        if not state or frozenset(state.items()) in tried:
            continue
        tried.add(frozenset(state.items()))
        try:
            earlier = data.decide(state)
        except InvalidInput:
            continue  # This clone lacks a file of that state.
        # A table that is still too small gives no earlier verdict. One that was larger than today's does.
        by_size = [] if lost(state, now) and _lines(data, state) > _lines(data, now) else earlier.by_size
        verdicts = {claim: None if claim in by_size else word for claim, word in earlier.verdicts.items()}
        if all(word in (None, verdict.verdicts.get(claim)) for claim, word in verdicts.items()):
            continue
        # Several states in a row that gave one verdict are one turn.
        if turns and turns[-1][0].verdicts == verdicts and not lost(turns[-1][1], state):
            turns.pop()
        gone = lost(state, now)
        changed = gone or [result for result, content in now.items() if state.get(result) != content]
        later = [
            each
            for each in (*(v.commit for v in changed[0].trail.versions), *changed[0].losses)
            if not graph.reaches(each, commit)
        ]
        replaced = sorted(result.trail.introductions[0].path + state[result] for result in gone)
        stood_in = max(each for each in data.commits if graph.reaches(each, commit))
        turns.append((Turn(stood_in, verdicts, min(later, default=commit), changed[0].path, replaced), state))
    return [turn for turn, _ in turns]
