"""Reads a whole record into its model."""

from collections.abc import Sequence

from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import frontmatter
from prereg_ledger.records import design, header
from prereg_ledger.records.header import Found
from prereg_ledger.records.model import Item, Record, RecordBlock
from prereg_ledger.records.passages import passages
from prereg_ledger.records.summary import summarise
from prereg_ledger.text.canonical import digest, is_opaque, line_at
from prereg_ledger.text.lines import reflow, spaced

MAX_LINES = 100_000


def read_record(text: str, path: str) -> Record:
    """The record whose canonical text this is."""
    if is_opaque(text):
        return Record(path=path, digest=digest(text), opaque=True)
    lines, numbers = reflow(spaced(text))
    if len(lines) > MAX_LINES:
        message = f"past the limit of {MAX_LINES:,} lines for reading prose"
        raise InvalidInput(message, "It can still be frozen and verified.", path=path)
    summary = summarise(text, path)
    # The design is what the plan says: front matter and blocks are blanked, so that line numbers hold.
    skipped = set(range(1, line_at(text, frontmatter.body_start(text))))
    if len(lines) == text.count("\n"):
        skipped.update(block.line + n for block in summary.blocks for n in range(block.text.count("\n")))
    plan = ["" if number in skipped else line for line, number in zip(lines, numbers, strict=True)]
    found = list(passages(plan, numbers)) if plan else []
    date, seeds = header.read_date(text, summary.blocks), design.seeds(found)
    vocabulary, gates = design.verdict_vocabulary(found), design.gates(found)
    if (protocol := summary.protocol) and (source := summary.source):
        vocabulary = [Found(word, source.line("verdicts", n)) for n, word in enumerate(protocol.verdicts)] or vocabulary
        gates = [
            Item(
                id=gate.id,
                text=f"{gate.verdict} if {gate.when or 'nothing above applies'}",
                line=source.line("gates", n),
            )
            for n, gate in enumerate(protocol.gates)
        ] or gates
    places: dict[str, Sequence[tuple[object, int] | None]] = {
        "id": [summary.id],
        "title": [summary.title],
        "date": [date],
        "state": [summary.state],
        "seeds": list(seeds.items()),
        "verdict_vocabulary": vocabulary,
        "result_paths": summary.result_paths,
    }
    return Record(
        path=path,
        digest=digest(text),
        id=summary.id.value if summary.id else None,
        title=summary.title.value if summary.title else None,
        date=date.value if date else None,
        state=summary.state[0] if summary.state else None,
        hypotheses=design.hypotheses(found),
        arms=design.arms(found),
        gates=gates,
        thresholds=design.thresholds(found),
        seeds=list(seeds),
        verdict_vocabulary=[word.value for word in vocabulary],
        non_claims=design.non_claims(found),
        result_paths=[each.value for each in summary.result_paths],
        blocks=[RecordBlock(kind=each.kind, date=each.date, line=each.line, text=each.text) for each in summary.blocks],
        protocol=protocol,
        lines={name: [each[1] for each in values if each] for name, values in places.items()},
    )
