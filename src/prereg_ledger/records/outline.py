"""A plan in YAML or JSON as Markdown: its keys become headings, and its values paragraphs."""

from collections.abc import Iterator
from typing import Any

from prereg_ledger.text.yamlio import Parsed

_NAME_KEYS = ("id", "name", "label")


def outline(source: Parsed) -> list[tuple[str, int]]:
    """Lines, each with the line in the file that it stands for."""
    parts = _parts(source, source.value, ())
    return [(line, number) for text, number in parts for line in (*text.split("\n"), "")]


def _parts(source: Parsed, value: Any, location: tuple[str | int, ...]) -> Iterator[tuple[str, int]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if location or key.casefold() != "prereg":
                yield f"{'#' * min(len(location) + 2, 6)} {key}", source.line(*location, key)
                yield from _parts(source, inner, (*location, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield f"- {_one_line(inner)}", source.line(*location, index)
    elif value is not None:
        yield str(value), source.line(*location)


def _one_line(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_one_line, value))
    if not isinstance(value, dict):
        return " ".join(str(value or "").split())
    name = next((key for key in _NAME_KEYS if key in value), None)
    fields = "; ".join(f"{key}: {_one_line(inner)}" for key, inner in value.items() if key != name)
    return f"{_one_line(value[name])}: {fields}" if name else fields
