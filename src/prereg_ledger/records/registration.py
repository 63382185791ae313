"""A registry's form with its answers, and the draft that is written from it."""

import datetime
import html
import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

_HEADING_LEVELS = {"page-heading": 2, "section-heading": 3, "subsection-heading": 3, "question-label": 3}


class FormBlock(BaseModel):
    """A heading, question or input of the form, under OSF's names."""

    block_type: str
    index: int = 0
    display_text: str | None = None
    registration_response_key: str | None = None


class Registration(BaseModel):
    url: str
    title: str
    registered: datetime.datetime
    form: list[FormBlock]
    answers: dict[str, Any]
    revisions: int
    """How often it was revised after it was first registered."""


def as_draft(record_id: str, registration: Registration) -> str:
    date = registration.registered.date().isoformat()
    keys = [f"id: {record_id}", f"results: [results/{record_id}/]", f"registration: {json.dumps(registration.url)}"]
    source = f"Registered: {date}, at <{registration.url}>. This is the text as first registered."
    if registration.revisions:
        source += f" Later revisions there, which it leaves out: {registration.revisions}."
    front_matter = "\n".join(["---", "prereg:", *(f"  {key}" for key in keys), "---"])
    parts = [front_matter, f"# {_one_line(registration.title)}", source, *_sections(registration)]
    return "\n\n".join(parts) + "\n"


def _sections(registration: Registration) -> Iterator[str]:
    """Each answer below its question. A question without an answer is left out, and no answer is."""
    answers, waiting = dict(registration.answers), dict[int, str]()
    for block in sorted(registration.form, key=lambda block: block.index):
        if level := _HEADING_LEVELS.get(block.block_type):
            waiting = {above: text for above, text in waiting.items() if above < level}
            waiting[level] = f"{'#' * level} {_one_line(block.display_text or '')}"
        elif answer := _answer(answers.pop(block.registration_response_key or "", None)):
            yield from waiting.values()
            yield answer
            waiting = {}
    for key, value in answers.items():
        if answer := _answer(value):
            yield from (f"## {_one_line(key)}", answer)


def _answer(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join("- " + text.replace("\n", "\n  ") for text in map(_answer, value) if text)
    if isinstance(value, dict):
        name = value.get("file_name")
        return f"Attached there, and not fetched: {_one_line(str(name))}" if name else _as_text(json.dumps(value))
    return "" if value is None else _as_text(str(value))


def _as_text(answer: str) -> str:
    """An answer must not open a heading, a fence or a comment, nor include a file, in the draft's Markdown."""
    text = html.unescape(answer).replace("\r\n", "\n").replace("\r", "\n").strip()
    text = re.sub(r"[\0-\x08\x0b-\x1f\x7f\ud800-\udfff]", "", text)
    text = re.sub(r"(?m)^( *)(?=#|```|~~~|[-=<>]{3}|prereg:)", r"\1\\", text)
    return text.replace("<!--", "\\<!\\--").replace("{{<", "{{\\<").replace("knit_child(", "knit\\_child(")


def _one_line(text: str) -> str:
    return " ".join(_as_text(text).split())
