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
    data = Data(study, governing, reader, contents)
    verdict, is_read = _decide(data, lost)
    if any(getattr(latest, key) != getattr(governing, key) for key in ("gates", "metrics", "data", "claims")):
        verdict.post_hoc = _decide(Data(study, latest, reader, contents), lost)[0].verdicts
    # Where today's data cannot be read, an earlier verdict is still shown, but nobody can say that it changed.
    turns = [turn for turn in find_turns(data, verdict) if is_read or turn.replaced] if governing.gates else []
    ids = reader.history.graph.ids
    verdict.stamp = worst(result.stamp for result in data.results)
    changes = [result.latest.commit if result.blob else result.losses[-1] for result in data.results]
    verdict.commit = ids[max(changes)] if changes else None
    verdict.earlier = [EarlierVerdict(ids[turn.commit], turn.verdicts, bool(turn.replaced)) for turn in turns]
    return Decision(verdict, turns if is_read else [], list(data.unread(with_head=bool(turns))))


def _decide(data: Data, lost: set[str]) -> tuple[Verdict, bool]:
    """The verdict on today's data, and whether all of them could be read."""
    study, protocol = data.study, data.protocol
    try:
        if not protocol.gates:
            raise InvalidInput("no gates governed these results")
        if not (data.results if protocol.data else study.results):
            raise InvalidInput("no data has been committed")
        if gone := next((result for result in data.results if not result.blob and result.path in lost), None):
            raise InvalidInput("deleted, so the table is incomplete", "Restore it, or disclose that.", path=gone.path)
        return data.decide(data.at_head()), True
    except InvalidInput as error:
        return undecided(study.id, protocol, f"{error}. {error.fix}".strip(" .")), False
