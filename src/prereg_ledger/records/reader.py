"""Reads a plan's file into its model."""

from collections.abc import Sequence

from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import frontmatter
from prereg_ledger.records import design, header, methods
from prereg_ledger.records.formats import format_of, readable
from prereg_ledger.records.header import Found
from prereg_ledger.records.hypotheses import read_hypotheses
from prereg_ledger.records.includes import Read, included_files, included_lines, insert
from prereg_ledger.records.model import Item, Reading, RecordBlock
from prereg_ledger.records.outline import outline
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.records.passages import answers, passages
from prereg_ledger.records.sample_size import read_sample_size
from prereg_ledger.records.summary import Summary, summarise
from prereg_ledger.text import yamlio
from prereg_ledger.text.canonical import canonical, decode, digest, is_opaque, line_at
from prereg_ledger.text.lines import reflow, spaced

MAX_LINES = 100_000


def read_plan(path: str, content: bytes, read: Read | None = None) -> Reading:
    """What this file says. With `read`, the files that it includes are read as part of it."""
    format, sealed = format_of(path), canonical(content)
    file = Reading(path=path, digest=digest(sealed), opaque=is_opaque(sealed), format=format.name)
    included = included_files(path, read) if read else []
    inserted = included_lines(path, included, read) if read else {}
    if format.convert and inserted:
        source = insert((decode(content) or "").split("\n"), inserted)
        content, inserted = "\n".join(line for line, _ in source).encode(), {}
    words = readable(path, content)
    if words.text is None:
        return file.model_copy(update={"note": words.note})
    summary = summarise(words.text, path)
    found = _passages(words.text, path, summary, inserted)
    about = {"extracted": bool(format.convert), "includes": [each.path for each in included if each.exists]}
    return file.model_copy(update=about | _header(words.text, summary, found) | _design(found, summary))


def _passages(text: str, path: str, summary: Summary, inserted: dict[int, list[str]]) -> list[Passage]:
    lines, numbers = reflow(spaced(text))
    if len(lines) + sum(map(len, inserted.values())) > MAX_LINES:
        message = f"past the limit of {MAX_LINES:,} lines for reading prose"
        raise InvalidInput(message, "It can still be frozen and verified.", path=path)
    # The design is what the plan says: front matter and blocks are blanked, so that line numbers hold.
    skipped = set(range(1, line_at(text, frontmatter.body_start(text))))
    if len(lines) == text.count("\n"):
        skipped.update(block.line + n for block in summary.blocks for n in range(block.text.count("\n")))
        numbered = list(insert(lines, inserted))
    else:
        numbered = list(zip(lines, numbers, strict=True))
    plan = _data_outline(text, path) or [("" if number in skipped else line, number) for line, number in numbered]
    return answers(passages([line for line, _ in plan], [number for _, number in plan])) if plan else []


def _data_outline(text: str, path: str) -> list[tuple[str, int]]:
    """Empty unless the file is YAML or JSON that our strict parser takes. Then it is read as plain text."""
    try:
        return outline(yamlio.parse(text, path)) if path.lower().endswith(frontmatter.DATA_SUFFIXES) else []
    except InvalidInput:
        return []


def _header(text: str, summary: Summary, found: list[Passage]) -> dict[str, object]:
    """The fields of plain values, and the line of each value."""
    vocabulary = design.verdict_vocabulary(found)
    if summary.protocol and summary.source and summary.protocol.verdicts:
        source = summary.source
        vocabulary = [Found(word, source.line("verdicts", n)) for n, word in enumerate(summary.protocol.verdicts)]
    single = {
        "id": summary.id,
        "title": summary.title,
        "date": header.read_date(text, summary.blocks),
        "state": summary.state,
    }
    several: dict[str, Sequence[tuple[object, int]]] = {
        "seeds": list(design.seeds(found).items()),
        "verdict_vocabulary": vocabulary,
        "result_paths": summary.result_paths,
    }
    lines = {name: [each[1]] if each else [] for name, each in single.items()}
    lines |= {name: [line for _, line in values] for name, values in several.items()}
    return {
        **{name: each[0] if each else None for name, each in single.items()},
        **{name: [value for value, _ in values] for name, values in several.items()},
        "lines": lines,
    }


def _design(found: list[Passage], summary: Summary) -> dict[str, object]:
    return {
        "hypotheses": read_hypotheses(found),
        "sample_size": read_sample_size(found),
        "outcomes": methods.read_topic(found, "outcomes"),
        "exclusions": methods.read_topic(found, "exclusions"),
        "analysis": methods.read_topic(found, "analysis"),
        "arms": design.arms(found),
        "gates": _protocol_gates(summary) or design.gates(found),
        "thresholds": design.thresholds(found),
        "non_claims": design.non_claims(found),
        "blocks": [RecordBlock(kind=b.kind, date=b.date, line=b.line, text=b.text) for b in summary.blocks],
        "protocol": summary.protocol,
    }


def _protocol_gates(summary: Summary) -> list[Item]:
    if not (summary.protocol and summary.source):
        return []
    return [
        Item(
            id=gate.id,
            text=f"{gate.verdict} if {gate.when or 'nothing above applies'}",
            line=summary.source.line("gates", n),
        )
        for n, gate in enumerate(summary.protocol.gates)
    ]
