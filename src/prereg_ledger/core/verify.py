"""From a history to its stamps.

These hold for every history:

1. A result is `prospective` only if its freeze precedes every sighting of it, and no sealed text was damaged.
2. No added commit makes a `retrospective` result anything else.
3. An entry can only make a sighting earlier: what it says is never trusted over the commit that brings it.
4. Sealed text is compared in every commit that descends from its entry, so an edit that is reverted still shows.
5. What this clone lacks is never taken for what does not exist: the result is `unproven`. Only the files
   that a clone left out for their size, and content outside git, are compared by their hashes alone.
6. No commit's date or message decides anything, and no stamp is stored.

The core does no I/O, and gives no advice. `rules` turns its facts into findings.
"""

from collections.abc import Mapping
from dataclasses import replace

from prereg_ledger.core import claims
from prereg_ledger.core.contents import Contents
from prereg_ledger.core.copies import Copies
from prereg_ledger.core.entries import Ledger, read_ledger
from prereg_ledger.core.history import History
from prereg_ledger.core.listings import read_listings
from prereg_ledger.core.model import Environment, Record, Verification
from prereg_ledger.core.moves import File, Moves
from prereg_ledger.core.outside import Pointers, read_pointers, with_outside
from prereg_ledger.core.records import read_records
from prereg_ledger.core.sightings import Sightings
from prereg_ledger.core.studies import judge_study


def verify(history: History, environment: Environment) -> Verification:
    # 1. Read every entry that the history has held.
    ledger = read_ledger(history)

    # 2. Add the results that git does not hold, from pointers and from the files that entries list.
    listings = read_listings(ledger)
    pointers = read_pointers(history, listings, environment.read_cached)
    history = with_outside(history, pointers, listings)
    contents = Contents(history, listings, pointers, environment.read_cached)
    sightings = Sightings(Moves(history), contents, listings, pointers.mentions)

    # 3. Follow each record's sealed files, and read its blocks and its protocol.
    records = read_records(sightings.moves, ledger, environment)

    # 4. Find the files that each record claims, through their moves.
    record_paths = claims.record_paths(records)
    claimed = {record: claims.claimed_files(record, record_paths, sightings) for record in records}

    # 5. Gather each result's sightings, copies included, and stamp it by the earliest.
    return replace(judge_claims(sightings.moves, ledger, claimed, sightings), invalid_pointers=pointers.invalid)


def judge_claims(
    moves: Moves, ledger: Ledger, claimed: Mapping[Record, list[File]], sightings: Sightings | None = None
) -> Verification:
    """The last step, for any records and their files."""
    sightings = sightings or Sightings(moves, Contents(moves.history, [], Pointers(), lambda path, content: None), [])
    results = {
        record: [*(map(record.baseline.dated, files) if record.baseline else files), *claims.outcome(moves, record)]
        for record, files in claimed.items()
    }
    copies = Copies(sightings, [file for files in results.values() for file in files])
    studies = {record.id: judge_study(record, files, sightings, copies) for record, files in results.items()}
    return Verification(ledger, sightings, copies, studies)
