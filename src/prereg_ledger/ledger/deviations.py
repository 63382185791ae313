"""The four things that journals ask of a deviation, as a block's text gives them."""

import re
from typing import NamedTuple

from prereg_ledger.text.lines import RULE, scan

FIELDS = ("Planned", "Actual", "Reason", "Impact")
TEMPLATE = "\n\n".join(f"{name}: " for name in FIELDS) + "\n"
"""What the editor offers for a new deviation."""

# `Planned: …`, also as a list item, a quotation or in bold; or `Planned` as a heading.
_LABEL = re.compile(rf"[\s>]*(?:[-*+]\s+|\d+[.)]\s+)?([*_]*)({'|'.join(FIELDS)})(?:\1\s*:|\s*:\1)\s*", re.I)


class Deviation(NamedTuple):
    text: str = ""
    """What stands before the first label: all of it, if there is none."""
    planned: str = ""
    actual: str = ""
    reason: str = ""
    impact: str = ""


def read_deviations(body: str) -> list[Deviation]:
    """The deviations in a block's body. A field runs to the next label, and a repeated label starts a new row."""
    lines = body.split("\n")
    labels: dict[int, tuple[str, str]] = {}
    for line in scan(lines):
        if line.fence is not None:
            continue
        if found := _LABEL.match(line.text.rstrip(": ") + ":" if line.level else lines[line.at]):
            labels[line.at] = found[2].lower(), found.string[found.end() :]
        elif RULE.match(line.text):
            lines[line.at] = ""
    rows: list[dict[str, list[str]]] = [{"text": []}]
    field = "text"
    for at, text in enumerate(lines):
        if at in labels:
            field, text = labels[at]
            if field in rows[-1]:
                rows.append({})
        rows[-1].setdefault(field, []).append(text)
    return [Deviation(**{name: "\n".join(parts).strip() for name, parts in row.items()}) for row in rows]


def without_empty_fields(body: str) -> str:
    """The text without the lines of TEMPLATE that were left as they were."""
    return re.sub(rf"(?m)^(?:{'|'.join(FIELDS)}):\s*(?=^(?:{'|'.join(FIELDS)}):|\Z)", "", body)
