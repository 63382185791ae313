"""A parsed record in a terminal: `show`."""

from collections.abc import Sequence

from prereg_ledger.records.model import Reading
from prereg_ledger.render.screen import Screen
from prereg_ledger.text.visible import shorten

_ITEM_LENGTH = 3000
_SECTIONS = {
    "hypotheses": "Hypotheses",
    "sample_size": "Sample size",
    "outcomes": "Outcomes",
    "exclusions": "Exclusions",
    "analysis": "Analysis",
    "arms": "Arms",
    "gates": "Gates",
    "thresholds": "Thresholds",
    "non_claims": "Non-claims",
}


def print_record(screen: Screen, record: Reading) -> None:
    screen.text(record.title or record.path, style="bold")
    fields: dict[str, Sequence[str | None]] = {
        "id": [record.id],
        "date": [record.date],
        "state": [record.state],
        "seeds": [str(seed) for seed in record.seeds],
        "verdict_vocabulary": record.verdict_vocabulary,
        "result_paths": record.result_paths,
    }
    for name, values in fields.items():
        if words := ", ".join(filter(None, values)):
            screen.text(f"{words}  (line {record.lines[name][0]})", lead=f"{name.replace('_', ' ')}: ")
    screen.line((f"digest: {record.digest}", "dim"))
    if record.includes:
        screen.text(", ".join(record.includes), lead="includes: ")
    if record.note:
        screen.text(f"{record.note} It can still be frozen.")
    elif record.extracted:
        screen.text(f"Lines are counted in the text that was extracted from this {record.format} file.", style="dim")
    sections = {
        title: [(item.line, item.id, item.text) for item in getattr(record, name)] for name, title in _SECTIONS.items()
    }
    sections["Blocks"] = [(block.line, None, f"{block.kind} {block.date or ''}") for block in record.blocks]
    for title, items in sections.items():
        if items:
            screen.gap()
            screen.line((title, "bold"))
        for line, name, text in items:
            named = f"{name}: {text}" if name and name not in text[: len(name) + 12] else text
            screen.text(shorten(named, _ITEM_LENGTH), lead=(f"{line:6}  ", "dim"))
