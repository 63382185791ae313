"""Finds a protocol: in front matter, in a file of its own, or in an amendment's `prereg` fence."""

import re

from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.text import yamlio
from prereg_ledger.text.canonical import line_at
from prereg_ledger.text.lines import scan
from prereg_ledger.text.patterns import pattern
from prereg_ledger.text.yamlio import Parsed

DATA_SUFFIXES = (".yaml", ".yml", ".json")
_OPEN = pattern(r"\n*---\n(?=\s*(?:#.*\n\s*)*+[\w\"'-][^\n:]*:)")
_CLOSE = pattern(r"^(?:---|\.\.\.)\n", re.M)
_KEY = pattern(r"""^[^\S\n]*["']?prereg["']?[^\S\n]*:""", re.M | re.I)
_MISPLACED = pattern(r"prereg:\n[ \t]+\w+:")


def body_start(text: str) -> int:
    """The offset at which the front matter ends; 0 where there is none."""
    opening = _OPEN.match(text)
    closing = opening and _CLOSE.search(text, opening.end())
    return closing.end() if closing else 0


def protocol_source(text: str, path: str) -> Parsed | None:
    """The YAML under the record's `prereg:` key. Front matter without that key is not even parsed."""
    if path.lower().endswith(DATA_SUFFIXES):
        found = re.search(r"""(?:^|[{,\s]")prereg"?:\s*(?:\{|\n)""", text, re.M)
        return _under_key(yamlio.parse(text, path)) if found else None
    opening = _OPEN.match(text)
    if not opening:
        return None
    closing = _CLOSE.search(text, opening.end())
    matter = text[opening.end() : closing.start() if closing else None]
    first_line = line_at(text, opening.end())
    if not _KEY.search(matter):
        return None
    if not closing:
        raise InvalidInput("the front matter never ends", "Close it with a `---` line.", path=path, line=first_line - 1)
    return _under_key(yamlio.parse(matter, path, first_line))


def file_source(text: str, path: str) -> Parsed:
    """A protocol file holds the keys, with or without `prereg:` above them."""
    parsed = yamlio.parse(text, path)
    return _under_key(parsed) or parsed


def override_source(block: str, path: str, first_line: int) -> Parsed | None:
    """The YAML in a block's `prereg` fences."""
    if "prereg" not in block.lower():
        return None
    lines = block.split("\n")
    fenced = {line.at: line.text for line in scan(lines) if line.fence == "prereg"}
    if not fenced:
        return None
    parsed = yamlio.parse("\n".join(fenced.get(at, "") for at in range(len(lines))), path, first_line)
    return _under_key(parsed) or parsed


def read_override(source: Parsed) -> Protocol:
    keys = source.model(Protocol)
    for key in ("id", "cosigners"):
        if key in keys.model_fields_set:
            raise source.error((key,), f"an amendment cannot change `{key}`", "Freeze a new record instead.")
    return keys


def refuse_misplaced(text: str, path: str) -> None:
    """Keys that look like a protocol but would be ignored are an error, not silence."""
    if not _MISPLACED.search(text):
        return
    lines = text.split("\n")
    for line in scan(lines):
        if line.fence is None and _MISPLACED.match("\n".join(lines[line.at : line.at + 2])):
            fix = "Put the keys at the very top of the file, between two `---` lines."
            raise InvalidInput("`prereg:` stands outside the front matter", fix, path=path, line=line.at + 1)


def _under_key(parsed: Parsed) -> Parsed | None:
    keys = [key for key in parsed.value if key.casefold() == "prereg"] if isinstance(parsed.value, dict) else []
    if keys and parsed.value[keys[0]] is None:
        raise parsed.error((keys[0],), "nothing stands under `prereg:`", "Indent its keys, or remove the line.")
    return parsed.under(keys[0]) if keys else None
