"""The values that the steps hand on. A commit is its number in the graph."""

import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from prereg_ledger.core.entries import CommittedEntry, Ledger
from prereg_ledger.core.history import History
from prereg_ledger.core.moves import File, Moves
from prereg_ledger.core.seals import SealedFile
from prereg_ledger.core.sightings import Sighting, Step
from prereg_ledger.core.stamp import Relation, Stamp
from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger.blocks import Block
from prereg_ledger.ledger.entries import Entry, Freeze
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.ledger.states import RecordState
from prereg_ledger.text.yamlio import Parsed

_E = TypeVar("_E", bound=Entry)


@dataclass(frozen=True, eq=False)
class SealedBlock:
    """A block, with the commits that sealed it. A `frozen` one stood in the text at the freeze."""

    block: Block
    path: str
    commits: list[int]
    frozen: bool = False
    overrides: Protocol | None = None
    signatures: dict[str, list[int]] = field(default_factory=dict)
    """For each co-signer whose signature it needs, the commits that brought a valid one."""


class InvalidKeys(NamedTuple):
    """Protocol keys that cannot be used, and so change nothing. `digest` is that of the plan or block."""

    error: InvalidInput
    commit: int
    digest: str


class Baseline(typing.Protocol):
    """A plan's past from before its entry. A result that the freeze does not precede is judged against this."""

    first_commits: list[int]
    paths: list[str]

    def dated(self, file: File) -> File:
        """The file, without the versions in which it was no result yet."""

    def was_altered(self, file: File, files: Sequence[File]) -> bool:
        """Whether the plan changed after this one of its results."""


@dataclass(frozen=True, eq=False)
class Record:
    """A frozen plan, with its entries, files and blocks."""

    id: str
    entry: Freeze
    freezes: list[int]
    """The commits that brought the freeze entry."""
    path: str
    """Where the plan is at the head."""
    entries: tuple[CommittedEntry, ...] = ()
    rivals: tuple[Freeze, ...] = ()
    """Other freezes that parallel branches gave this ID."""
    files: tuple[SealedFile, ...] = ()
    """The plan, and then what is sealed beside it."""
    blocks: tuple[SealedBlock, ...] = ()
    protocol: Protocol | None = None
    """The frozen keys, without amendments."""
    invalid_keys: tuple[InvalidKeys, ...] = ()
    baseline: Baseline | None = None
    state: RecordState = "frozen"
    deleted: bool = False
    missing: str | None = None
    """Why the record cannot be judged in this clone."""

    def entries_of(self, kind: type[_E]) -> list[tuple[_E, CommittedEntry]]:
        return [(each.entry, each) for each in self.entries if isinstance(each.entry, kind)]


@dataclass(frozen=True, eq=False, slots=True)
class Result(File):
    """A file that a record claims, and how it stands to that record."""

    relation: Relation
    stamp: Stamp
    deciding: Sighting
    """The sighting that gave the relation."""
    sightings: tuple[Sighting, ...] = ()
    freeze: Step | None = None
    """What counts as the freeze for this result."""
    audited: bool = False
    """Whether that is the record's baseline."""
    governing: frozenset[SealedBlock] = frozenset()
    """The blocks that precede every sighting."""
    in_force: tuple[SealedBlock, ...] = ()
    """Those of them that restate keys or admit, and whose co-signs precede every sighting too."""
    protocol: Protocol | None = None


@dataclass(frozen=True, eq=False)
class Study(Record):
    """A record with its results."""

    globs: tuple[str, ...] = ()
    results: tuple[Result, ...] = ()


@dataclass(frozen=True)
class Verification:
    """All that the core finds in one history."""

    history: History
    moves: Moves
    ledger: Ledger
    studies: dict[str, Study]


@dataclass(frozen=True)
class Environment:
    """What the core needs from outside itself."""

    signature_is_valid: Callable[[bytes, str, str], bool]
    """Takes a message, a signature and a co-signer's line."""
    check_gates: Callable[[Protocol, Parsed], None]
    """Raises InvalidInput for gates that cannot be evaluated."""
    with_past: Callable[[Moves, Record], Record]
    """Gives an adopted record its baseline, and dates blocks that are older than the freeze."""
