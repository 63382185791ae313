"""A parsed record in a terminal: `show`."""

from collections.abc import Sequence

from prereg_ledger.records.model import Record
from prereg_ledger.render.screen import Screen
from prereg_ledger.text.visible import shorten

_ITEM_LENGTH = 220


def print_record(screen: Screen, record: Record) -> None:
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
    if record.opaque:
        screen.text("The file is not UTF-8 text: it is hashed as bytes, and nothing is read from it.")
    sections = {
        name.replace("_", "-").capitalize(): [(item.line, item.id, item.text) for item in getattr(record, name)]
        for name in ("hypotheses", "arms", "gates", "thresholds", "non_claims")
    }
    sections["Blocks"] = [(block.line, None, f"{block.kind} {block.date or ''}") for block in record.blocks]
    for title, items in sections.items():
        if items:
            screen.gap()
            screen.line((title, "bold"))
        for line, name, text in items:
            named = f"{name}: {text}" if name and name not in text[: len(name) + 12] else text
            screen.text(shorten(named, _ITEM_LENGTH), lead=(f"{line:6}  ", "dim"))
