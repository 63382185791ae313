"""The values that the steps hand on. A commit is its number in the graph."""

import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from prereg_ledger.core.copies import Copies
from prereg_ledger.core.entries import CommittedEntry, Ledger
from prereg_ledger.core.history import Change, MissingObject
from prereg_ledger.core.moves import File, Moves
from prereg_ledger.core.outside import ReadCached
from prereg_ledger.core.seals import SealedFile
from prereg_ledger.core.sightings import Sighting, Sightings, Step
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

    @property
    def key(self) -> str | None:
        return None if self.frozen else self.block.key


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
    declared: bool = False
    """Whether the record's author says that it existed at the freeze."""
    is_data: bool = False
    """Whether gates read it."""
    governing: frozenset[Step] = frozenset()
    """The blocks and events that precede every sighting."""
    in_force: tuple[SealedBlock, ...] = ()
    """The blocks among them that amend or admit, and whose co-signs precede every sighting too."""
    protocol: Protocol | None = None

    @property
    def introduced(self) -> int:
        """The commit that brought the version which the stamp speaks of."""
        if self.deciding.copy:
            return self.deciding.copy[1].commit
        return self.trail.introductions[0].commit if self.deciding.listing else self.deciding.commit


@dataclass(frozen=True, eq=False)
class Study(Record):
    """A record with its results."""

    results: tuple[Result, ...] = ()
    no_results: frozenset[str] = frozenset()
    """Claimed files that are copies of code or configuration."""
    unkept: tuple[Sighting, ...] = ()
    """Results that its entries saw, and that neither git nor a hash has kept."""
    before_results: frozenset[Step] = frozenset()
    """The blocks and events that precede all of both."""
    before_gates: tuple[SealedBlock, ...] = ()
    """The blocks that are in force for all of both, declared results aside. Only these can change the verdict."""
    late_links: frozenset[CommittedEntry] = frozenset()


@dataclass(frozen=True)
class Verification:
    """All that the core finds in one history."""

    ledger: Ledger
    sightings: Sightings
    copies: Copies
    studies: dict[str, Study]
    invalid_pointers: dict[Change, InvalidInput | MissingObject] = field(default_factory=dict)


@dataclass(frozen=True)
class Environment:
    """What the core needs from outside itself."""

    signature_is_valid: Callable[[bytes, str, str], bool]
    """Takes a message, a signature and a co-signer's line."""
    check_gates: Callable[[Protocol, Parsed], None]
    """Raises InvalidInput for gates that cannot be evaluated."""
    with_past: Callable[[Moves, Record], Record]
    """Gives an adopted record its baseline, and dates blocks that are older than the freeze."""
    read_cached: ReadCached = lambda path, content: None
