"""Checks that each timestamp covers its record's sealed text. A timestamp never changes a stamp."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from prereg_ledger.core.appending import joined
from prereg_ledger.core.entries import CommittedEntry
from prereg_ledger.core.graph import Graph
from prereg_ledger.core.model import Record
from prereg_ledger.ledger.entries import Timestamp
from prereg_ledger.report.model import TimestampReport
from prereg_ledger.text.canonical import digest

TokenChecker = Callable[[str, str, int], tuple[bool, str | None]]
"""From a token, a digest and a nonce: whether the signature was checked, and the time. Raises ValueError."""


class CheckedTimestamp(NamedTuple):
    entry: Timestamp
    committed: CommittedEntry
    report: TimestampReport
    problem: str | None


def check_timestamps(graph: Graph, record: Record, check_token: TokenChecker) -> Iterator[CheckedTimestamp]:
    if not record.files:
        return
    plan = record.files[0]
    for entry, committed in record.entries_of(Timestamp):
        report, problem = TimestampReport("invalid", None, entry.authority, entry.digest), None
        # The entry names its blocks, so that a rebase may put other people's blocks between them.
        blocks = {block.key: block for block in (plan.at(graph, committed.commits[0]) or plan.head).blocks}
        try:
            if entry.digest != digest(joined(plan.frozen, [blocks[key] for key in entry.blocks if key in blocks])):
                raise ValueError("it covers other text than this record's")
            checked, report.time = check_token(entry.token, entry.digest, entry.nonce)
            report.status = "valid" if checked else "unchecked"
        except ValueError as error:
            problem = str(error)
        yield CheckedTimestamp(entry, committed, report, problem)
