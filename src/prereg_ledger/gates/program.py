"""Checks that a protocol's metrics, gates and verdicts fit together, and parses them once."""

from collections import defaultdict
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from prereg_ledger.errors import did_you_mean
from prereg_ledger.gates.expressions import Expression, Field, parse
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.text.yamlio import Parsed

MAX_EXPRESSIONS = 500


@dataclass
class Program:
    metrics: dict[str, Expression]
    """Each after those that it uses."""
    conditions: list[Expression | None]
    fields: dict[str, set[Field]]


def compile_protocol(protocol: Protocol, source: Parsed | None = None) -> Program:
    """`source` gives errors their line."""
    origin = source or Parsed(None, {}, "the protocol")

    def expression(text: str, *location: str | int) -> Expression:
        try:
            return parse(text, protocol.data, protocol.metrics)
        except ValueError as error:
            raise origin.error(location, f"`{text[:60]}`: {error}", "Correct the expression.") from None

    if len(protocol.metrics) + len(protocol.gates) > MAX_EXPRESSIONS:
        raise origin.error((), f"more than {MAX_EXPRESSIONS} metrics and gates", "Compute the rest in a pinned script.")
    _check_words(protocol, origin)
    metrics = {name: expression(text, "metrics", name) for name, text in protocol.metrics.items()}
    try:
        order = list(TopologicalSorter({name: sorted(each.metrics) for name, each in metrics.items()}).static_order())
    except CycleError as cycle:
        raise origin.error(("metrics",), f"metrics in a circle: {' > '.join(cycle.args[1])}", "Break it.") from None
    conditions = [
        None if gate.when is None else expression(gate.when, "gates", number, "when")
        for number, gate in enumerate(protocol.gates)
    ]
    fields = defaultdict(set)
    for each in filter(None, [*metrics.values(), *conditions]):
        for table, field in each.columns.values():
            fields[table].add(field)
    return Program({name: metrics[name] for name in order}, conditions, dict(fields))


def _check_words(protocol: Protocol, origin: Parsed) -> None:
    def require(word: str, known: tuple[str, ...], key: str, *location: str | int) -> None:
        if known and word not in known:
            raise origin.error(location, f"`{word}` is not among the `{key}`", did_you_mean(word, list(known)))

    for number, gate in enumerate(protocol.gates):
        require(gate.verdict, protocol.verdicts, "verdicts", "gates", number, "verdict")
        for claim in gate.claims:
            require(claim, protocol.claims, "claims", "gates", number, "claims")
        if any(earlier.id == gate.id for earlier in protocol.gates[:number]):
            raise origin.error(("gates", number), f"two gates are called `{gate.id}`", "Rename one.")
    for number, phrase in enumerate(protocol.forbidden_phrases):
        for verdict in phrase.unless:
            require(verdict, protocol.vocabulary, "verdicts", "forbidden_phrases", number, "unless")
