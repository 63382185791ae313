"""Checks that each timestamp covers the record's sealed text. A timestamp never changes a stamp."""

from collections.abc import Iterator

from prereg_ledger.checks.appending import joined
from prereg_ledger.checks.model import Fault, Study, World
from prereg_ledger.checks.sealing import Document
from prereg_ledger.ledger.entries import Timestamp
from prereg_ledger.report.model import TimestampReport
from prereg_ledger.text.canonical import digest


def check_timestamps(study: Study, document: Document, world: World) -> Iterator[Fault]:
    for entry, filed in study.entries(Timestamp):
        report = TimestampReport("invalid", None, entry.authority, entry.digest)
        study.timestamps.append(report)
        # The entry names its blocks, so that a rebase may put other people's blocks between them.
        pieces = {piece.key: piece for piece in (document.at(filed.commits[0]) or document.head).pieces}
        covered = [pieces[key] for key in entry.blocks if key in pieces]
        try:
            if entry.digest != digest(joined(document.frozen, covered)):
                raise ValueError("it covers other text than this record's")
            checked, report.time = world.check_token(entry.token, entry.digest, entry.nonce)
            report.status = "valid" if checked else "unchecked"
        except ValueError as error:
            message = f"Bad timestamp: {error}."
            yield Fault("timestamp-invalid", study.id, filed.path, filed.commits[0], message, entry.token)
