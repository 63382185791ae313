"""Cuts Markdown into its headings, paragraphs, list items, table rows and lines of code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from markdown_it import MarkdownIt

from prereg_ledger.records.markup import as_markdown, tidied, unmarked
from prereg_ledger.records.topics import Topic

# An indented paragraph of a plan is prose, and so is the text inside a <div>.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "code", "html_block"])
_PROSE_FENCES = ("", "text", "txt", "plain", "math")


@dataclass
class Passage:
    form: Literal["heading", "paragraph", "item", "row", "code", "program"]
    """`item` is the first paragraph of a list item. `code` is a fenced line in no programming language."""
    raw: str
    line: int
    depth: int = 0
    """How many list items it lies in."""
    level: int = 0
    """A heading's level."""
    header: tuple[str, ...] = ()
    """For a row, the names of the table's columns. Tabs part the row's cells."""
    section: str = ""
    """The heading right above it, unless that is the title."""
    topic: Topic | None = None

    @cached_property
    def text(self) -> str:
        """Without markup. A row's first cell is its label."""
        return unmarked(self.raw.replace("\t", ": ", 1) if self.form == "row" else self.raw)


def parse(lines: list[str], numbers: list[int]) -> Iterator[Passage]:
    """`numbers` gives the line in the file for each of `lines`."""
    source = as_markdown(lines)
    tokens = _PARSER.parse("\n".join(source))
    cells: list[str] = []
    header: tuple[str, ...] = ()
    row_start, piped, depth = 0, False, 0
    for position, token in enumerate(tokens):
        at = token.map[0] if token.map else 0
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type == "tr_open":
            cells, row_start = [], at
        elif token.type == "tr_close":
            starts_with_pipe = source[row_start].lstrip().startswith("|")
            if tokens[position + 1].type == "thead_close":
                # Word's tables often have no header, and then the first row is a row like the others.
                is_row = bool(re.fullmatch(r"H\d\w?\W*", unmarked(cells[0]))) or unmarked(cells[-1]).endswith(".")
                header, piped = () if is_row else tuple(map(unmarked, cells)), starts_with_pipe
                if not is_row:
                    continue
            if starts_with_pipe or not piped:
                yield Passage("row", "\t".join(cells), numbers[row_start], depth, header=header)
        elif token.type == "fence":
            is_prose = token.info.strip().casefold() in _PROSE_FENCES
            for offset, text in enumerate(token.content.split("\n")[:-1], at + 1):
                yield Passage("code" if is_prose else "program", text, numbers[min(offset, len(numbers) - 1)], depth)
        elif token.type == "inline":
            opener, text = tokens[position - 1], tidied(token.content)
            if opener.type == "heading_open":
                yield Passage("heading", text, numbers[at], level=int(opener.tag[1]))
            elif opener.type != "paragraph_open":
                cells.append(text)
            elif "\n" in text and all("\t" in row for row in text.split("\n")):
                names, *rows = text.split("\n")
                for offset, row in enumerate(rows, at + 1):
                    yield Passage("row", row, numbers[min(offset, len(numbers) - 1)], header=tuple(names.split("\t")))
            else:
                opens_item = tokens[position - 2].type == "list_item_open"
                yield Passage("item" if opens_item else "paragraph", text, numbers[at], depth)
