"""The columns and labels that a protocol needs from a table."""

from collections.abc import Collection
from dataclasses import dataclass, field

from prereg_ledger.errors import InvalidInput, did_you_mean
from prereg_ledger.gates.tables.cells import Cell, Field, column_name, literal, loose_name
from prereg_ledger.ledger.protocol import DataTable


@dataclass
class Request:
    """What a protocol asks of one table."""

    name: str
    promise: DataTable | None
    fields: set[Field] = field(default_factory=set)
    """The columns as the files have them, so without the value of `pair` in front."""
    labels: dict[str, frozenset[str]] = field(default_factory=dict)
    """For each column that is used as labels, by its `column_name`, the words that the protocol expects in it."""

    def __post_init__(self) -> None:
        self.keys: list[Field] = [tuple(name.split(".")) for name in self.promise.key] if self.promise else []
        for key in self.keys:
            promised = self.promise.promised.get(".".join(key), ()) if self.promise else ()
            self.add(key, [*promised, "none", "None"])

    def add(self, field: Field, labels: Collection[str] | None = None) -> None:
        self.fields.add(field)
        if labels is not None:
            self.labels[column_name(field)] = frozenset([*self.labels.get(column_name(field), ()), *labels])

    def is_key(self, field: Field) -> bool:
        return column_name(field) in map(column_name, self.keys)

    def split(self, field: Field) -> tuple[str | None, Field]:
        """A field of an expression as the value of `pair` that it starts with, if any, and the column."""
        if self.promise and self.promise.pair and field and not self.is_key(field):
            return field[0], field[1:]
        return None, field


def paired_value(name: str, values: Collection[Cell], table: str) -> Cell:
    """The value of the `pair` column that a field's name stands for. Raises InvalidInput if there is none."""
    if literal(name) in values:
        return literal(name)
    alike = [value for value in values if loose_name(str(value)) == loose_name(name)]
    if len(alike) != 1:
        advice = did_you_mean(name, list(map(str, values)))
        raise InvalidInput(f"no row of the table `{table}` has `{name}` in the column that it is paired by", advice)
    return alike[0]
