"""A record as the reader understands it."""

from pydantic import Field

from prereg_ledger.ledger.labels import Kind
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.records.header import State
from prereg_ledger.text.yamlio import Strict


class Item(Strict):
    """A hypothesis, arm, gate, threshold or non-claim. `id` is null where the record gives it no name."""

    id: str | None
    text: str
    line: int


class RecordBlock(Strict):
    """A block found inside the text."""

    kind: Kind
    date: str | None
    line: int
    text: str


class Record(Strict):
    """What is not there is empty, never guessed."""

    path: str
    digest: str
    opaque: bool = Field(default=False, description="Not UTF-8 text, so hashed as bytes and not read.")
    id: str | None = None
    title: str | None = None
    date: str | None = None
    state: State | None = None
    hypotheses: list[Item] = Field(default_factory=list)
    arms: list[Item] = Field(default_factory=list)
    gates: list[Item] = Field(default_factory=list)
    thresholds: list[Item] = Field(default_factory=list)
    seeds: list[int] = Field(default_factory=list)
    verdict_vocabulary: list[str] = Field(default_factory=list)
    non_claims: list[Item] = Field(default_factory=list)
    result_paths: list[str] = Field(default_factory=list)
    blocks: list[RecordBlock] = Field(default_factory=list)
    protocol: Protocol | None = None
    lines: dict[str, list[int]] = Field(
        default_factory=dict, description="For each field of plain values, the line of each value."
    )
