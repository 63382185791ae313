"""What the prose reader finds in a plan."""

from pydantic import Field

from prereg_ledger.ledger.labels import Kind
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.records.header import State
from prereg_ledger.records.thresholds import Operator
from prereg_ledger.text.yamlio import Strict


class Item(Strict):
    """A whole statement of the plan, such as a hypothesis or a gate. `id` is null where it has no name."""

    id: str | None
    text: str
    line: int


class Threshold(Item):
    """A comparison with a number. `value` is a decimal number as a string, and `unit` is spelled as in the plan."""

    operator: Operator
    value: str
    unit: str | None


class RecordBlock(Strict):
    """A block found inside the text."""

    kind: Kind
    date: str | None
    line: int
    text: str


class Reading(Strict):
    """What is not there is empty, never guessed."""

    path: str
    digest: str
    opaque: bool = Field(default=False, description="Not text, so sealed as bytes.")
    format: str = Field(default="Markdown", description="The name of the file's format.")
    extracted: bool = Field(default=False, description="Lines count in the text extracted from the file.")
    note: str | None = Field(default=None, description="Why nothing was read.")
    includes: list[str] = Field(default_factory=list, description="The included files that were read with it.")
    id: str | None = None
    title: str | None = None
    date: str | None = None
    state: State | None = None
    hypotheses: list[Item] = Field(default_factory=list)
    sample_size: list[Item] = Field(default_factory=list)
    outcomes: list[Item] = Field(default_factory=list)
    exclusions: list[Item] = Field(default_factory=list)
    analysis: list[Item] = Field(default_factory=list)
    arms: list[Item] = Field(default_factory=list)
    gates: list[Item] = Field(default_factory=list)
    thresholds: list[Threshold] = Field(default_factory=list)
    seeds: list[int] = Field(default_factory=list)
    verdict_vocabulary: list[str] = Field(default_factory=list)
    non_claims: list[Item] = Field(default_factory=list)
    result_paths: list[str] = Field(default_factory=list)
    blocks: list[RecordBlock] = Field(default_factory=list)
    protocol: Protocol | None = None
    lines: dict[str, list[int]] = Field(
        default_factory=dict, description="For each field of plain values, the line of each value."
    )
