"""Checks that each timestamp covers its record's sealed text. A timestamp never changes a stamp."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from prereg_ledger.core.appending import joined
from prereg_ledger.core.entries import CommittedEntry
from prereg_ledger.core.graph import Graph
from prereg_ledger.core.model import Record
from prereg_ledger.core.seals import SealedFile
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


def timestamped_text(texts: Sequence[str]) -> str:
    """What an authority dates: the sealed text of a lone file, or else the digest of each file's, one on a line."""
    return texts[0] if len(texts) == 1 else "".join(f"{digest(text)}\n" for text in texts)


def check_timestamps(graph: Graph, record: Record, check_token: TokenChecker) -> Iterator[CheckedTimestamp]:
    if not record.files:
        return
    for entry, committed in record.entries_of(Timestamp):
        report, problem = TimestampReport("invalid", None, entry.authority, entry.digest), None
        commit, waiting = committed.commits[0], list(record.files[1:])
        texts = [_text(graph, record.files[0], entry.blocks, commit)]
        for listed in entry.files:
            if file := next((each for each in waiting if each.seal.digest == listed.seal), None):
                waiting.remove(file)
                texts.append(_text(graph, file, listed.blocks, commit))
        report.leaves_out = [file.head.path for file in waiting if file.at(graph, commit)]
        try:
            if entry.digest != digest(timestamped_text(texts)):
                raise ValueError("it covers other text than this record's")
            checked, report.time = check_token(entry.token, entry.digest, entry.nonce)
            report.status = "valid" if checked else "unchecked"
        except ValueError as error:
            problem = str(error)
        yield CheckedTimestamp(entry, committed, report, problem)


def _text(graph: Graph, file: SealedFile, keys: Sequence[str], commit: int) -> str:
    """The entry names its blocks, so that a rebase may put other people's blocks between them."""
    blocks = {block.key: block for block in (file.at(graph, commit) or file.head).blocks}
    return joined(file.frozen, [blocks[key] for key in keys if key in blocks])
