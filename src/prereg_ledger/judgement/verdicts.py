"""A study's verdict, from the gates that governed its data."""

from prereg_ledger.core import protocols
from prereg_ledger.core.history import History, MissingObject
from prereg_ledger.core.model import Result, SealedBlock, Study
from prereg_ledger.core.stamp import worst
from prereg_ledger.errors import InvalidInput
from prereg_ledger.gates.decide import decide, undecided
from prereg_ledger.gates.tables import MAX_TABLE_BYTES
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.report.verdicts import Verdict
from prereg_ledger.text import globs


def compute(history: History, study: Study, lost: set[str]) -> Verdict | None:
    """`lost` holds the results whose deletion is not disclosed: dropping a seed must not change the verdict."""
    by_name: dict[str, list[Result]] = {}
    for result in study.results:
        for path in () if result.inline else result.trail.paths:
            by_name.setdefault(path, []).append(result)
    names = sorted(by_name)

    def tables(protocol: Protocol | None) -> dict[str, list[Result]]:
        data = protocol.table_globs if protocol else {}
        return {
            table: list(dict.fromkeys(each for path in globs.select([glob], names) for each in by_name[path]))
            for table, glob in data.items()
        }

    # An amendment applies only if it was in force for the data that the rule read before it, and after.
    applied: list[SealedBlock] = []
    for sealed in protocols.signed(study):
        if sealed.overrides:
            before, after = (
                protocols.amended(study.protocol, applied),
                protocols.amended(study.protocol, [*applied, sealed]),
            )
            read = [each for protocol in (before, after) for listed in tables(protocol).values() for each in listed]
            read = read if before and before.data else [*read, *study.results]
            if all(sealed in result.in_force for result in read):
                applied.append(sealed)
    governing, latest = protocols.amended(study.protocol, applied) or Protocol(), protocols.current(study) or Protocol()
    if not (governing.gates or latest.gates):
        return None
    verdict = _apply(history, study, governing, tables(governing), lost)
    if any(getattr(latest, key) != getattr(governing, key) for key in ("gates", "metrics", "data", "claims")):
        verdict.post_hoc = _apply(history, study, latest, tables(latest), lost).verdicts
    return verdict


def _apply(
    history: History, study: Study, protocol: Protocol, tables: dict[str, list[Result]], lost: set[str]
) -> Verdict:
    read = [result for listed in tables.values() for result in listed]
    try:
        if not protocol.gates:
            raise InvalidInput("no gates governed these results")
        if not (read if tables else study.results):
            raise InvalidInput("no data has been committed")
        if gone := next((result for result in read if not result.blob and result.path in lost), None):
            raise InvalidInput("deleted, so the table is incomplete", "Restore it, or disclose that.", path=gone.path)
        files = {
            table: {result.path: _read(history, result) for result in listed if result.blob}
            for table, listed in tables.items()
        }
        verdict = decide(study.id, protocol, files)
    except InvalidInput as error:
        verdict = undecided(study.id, protocol, f"{error}. {error.fix}".strip(" ."))
    verdict.stamp = worst([result.stamp for result in read])
    return verdict


def _read(history: History, result: Result) -> bytes:
    try:
        data = history.read(result.blob, MAX_TABLE_BYTES)
    except MissingObject:
        raise InvalidInput("its content is not in this clone", "Clone without --filter.", path=result.path) from None
    if data is None:
        limit = f"past the limit of {MAX_TABLE_BYTES // 2**20} MiB for a table"
        raise InvalidInput(limit, "Summarise it with a pinned script.", path=result.path)
    return data
