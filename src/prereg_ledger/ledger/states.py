"""The states that a record can be in."""

from typing import Literal

RecordState = Literal["frozen", "held", "withdrawn", "superseded"]
