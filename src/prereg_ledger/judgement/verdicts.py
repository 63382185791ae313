"""A study's verdict, from the gates that preceded its results, and the verdicts that its data gave earlier."""

from typing import NamedTuple

from prereg_ledger.core import protocols
from prereg_ledger.core.contents import Contents
from prereg_ledger.core.history import Change
from prereg_ledger.core.model import Study
from prereg_ledger.core.stamp import worst
from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.decide import undecided
from prereg_ledger.judgement.data import Data, DataReader
from prereg_ledger.judgement.turns import Turn, find_turns
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.report.verdicts import EarlierVerdict, Verdict


class Decision(NamedTuple):
    verdict: Verdict
    turns: list[Turn]
    unread: list[Change]
    """Earlier versions of the data that this clone lacks, so that their verdicts could not be tried."""


def compute(study: Study, reader: DataReader, contents: Contents, lost: set[str]) -> Decision | None:
    """`lost` holds the results whose deletion is not disclosed: dropping a seed must not change the verdict."""
    governing = protocols.amended(study.protocol, study.before_gates) or Protocol()
    latest = protocols.current(study) or Protocol()
    if not (governing.gates or latest.gates):
        return None
    verdict, turns = _decide(data := Data(study, governing, reader, contents), lost)
    if any(getattr(latest, key) != getattr(governing, key) for key in ("gates", "metrics", "data", "claims")):
        verdict.post_hoc = _decide(Data(study, latest, reader, contents), lost)[0].verdicts
    return Decision(verdict, turns, list(data.unread()))


def _decide(data: Data, lost: set[str]) -> tuple[Verdict, list[Turn]]:
    study, protocol, ids = data.study, data.protocol, data.history.graph.ids
    turns = []
    try:
        if not protocol.gates:
            raise InvalidInput("no gates governed these results")
        if not (data.results if protocol.data else study.results):
            raise InvalidInput("no data has been committed")
        if gone := next((result for result in data.results if not result.blob and result.path in lost), None):
            raise InvalidInput("deleted, so the table is incomplete", "Restore it, or disclose that.", path=gone.path)
        verdict = data.decide(data.at_head())
        turns = find_turns(data, verdict)
    except InvalidInput as error:
        verdict = undecided(study.id, protocol, f"{error}. {error.fix}".strip(" ."))
    verdict.stamp = worst(result.stamp for result in data.results)
    verdict.commit = ids[data.commits[-1]] if data.commits else None
    verdict.earlier = [EarlierVerdict(ids[turn.commit], turn.verdicts, bool(turn.replaced)) for turn in turns]
    return verdict, turns
