"""The registry of report formats. `--format`, its help and the output code all read it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple


class Format(NamedTuple):
    name: str
    """The value of `--format`."""
    commands: tuple[str, ...]
    """The commands that offer it."""
    renderer: str
    """`module:function` in this package, imported on use. It takes the Report, and returns the document."""
    needs_evidence: bool = False
    """The renderer takes the Evidence instead: the report with each study's texts and commits."""
    on_screen: bool = False
    """The renderer takes a Screen first, and prints to it."""
    step_summary: str | None = None
    """A second renderer, whose document is appended to the step summary of GitHub Actions."""


FORMATS = (
    Format("text", ("verify",), "overview:print_verification", on_screen=True),
    Format("text", ("status",), "overview:print_status", on_screen=True),
    Format("text", ("audit",), "audit:print_audit", on_screen=True),
    Format("json", ("verify", "status", "audit"), "jsontext:as_json"),
    Format("github", ("verify",), "github:as_annotations", step_summary="github:as_summary"),
    Format("sarif", ("verify",), "sarif:as_sarif"),
    Format("markdown", ("status", "audit"), "statement:as_statement", needs_evidence=True),
    Format("csv", ("status", "audit"), "spreadsheet:as_csv", needs_evidence=True),
    Format("html", ("status", "audit"), "page:as_page", needs_evidence=True),
    Format("badge", ("status", "audit"), "badge:as_badge"),
)


def formats_of(command: str) -> dict[str, Format]:
    return {each.name: each for each in FORMATS if command in each.commands}


def load(renderer: str) -> Callable[..., Any]:
    module, function = renderer.split(":")
    loaded: Callable[..., Any] = getattr(import_module(f"{__package__}.{module}"), function)
    return loaded
