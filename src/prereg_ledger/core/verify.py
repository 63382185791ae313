"""From a history to its stamps.

These hold for every history:

1. A result is `prospective` only if a commit that brought its freeze is a strict ancestor of every sighting.
2. No added commit makes a `retrospective` result anything else.
3. Sealed text is compared in every commit that descends from its entry, so an edit that is reverted still shows.
4. What this clone lacks is never taken for what does not exist: the result is `unproven`.
5. No date, commit message or stored stamp decides anything.

The core does no I/O, and has no wording. `rules` turns its facts into findings.
"""

from collections.abc import Mapping

from prereg_ledger.core import claims
from prereg_ledger.core.copies import Copies
from prereg_ledger.core.entries import Ledger, read_ledger
from prereg_ledger.core.history import History
from prereg_ledger.core.model import Environment, Record, Verification
from prereg_ledger.core.moves import File, Moves
from prereg_ledger.core.records import read_records
from prereg_ledger.core.studies import judge_study


def verify(history: History, environment: Environment) -> Verification:
    # 1. Read every entry that the history has held.
    ledger = read_ledger(history)
    moves = Moves(history)

    # 2. Follow each record's sealed files, and read its blocks and its protocol.
    records = read_records(moves, ledger, environment)

    # 3. Find the files that each record claims, through their moves.
    record_paths = claims.record_paths(records)
    claimed = {record: claims.claimed_files(moves, record, record_paths) for record in records}

    # 4. Gather each result's sightings, and stamp it by the earliest.
    return judge_claims(moves, ledger, claimed)


def judge_claims(moves: Moves, ledger: Ledger, claimed: Mapping[Record, list[File]]) -> Verification:
    """The last step, for any records and their files."""
    results = {
        record: [
            *map(record.baseline.dated if record.baseline else lambda file: file, files),
            *claims.outcome(moves, record),
        ]
        for record, files in claimed.items()
    }
    copies = Copies(moves, [file for files in results.values() for file in files])
    studies = {record.id: judge_study(moves.history, record, files, copies) for record, files in results.items()}
    return Verification(moves.history, moves, ledger, studies)
