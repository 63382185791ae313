"""A record's prose as a flat list of passages, each under its headings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from markdown_it import MarkdownIt

from prereg_ledger.text.lines import NUMBERED_HEADING, plain
from prereg_ledger.text.patterns import pattern

OPENING = 2000
_BULLET = pattern(r"^(\s*)[•◦▪‣·]\s+")


@dataclass
class Passage:
    form: Literal["heading", "paragraph", "item", "row", "code"]
    raw: str
    line: int
    sections: tuple[str, ...]
    """The headings above it, the innermost last, without the title."""
    column: str = ""
    """For a table row, the header of the first column."""

    @cached_property
    def text(self) -> str:
        """Its opening, without markup. A row's first cell is its label."""
        raw = self.raw[:OPENING]
        return plain(raw.replace("\t", ": ", 1) if self.form == "row" else raw)


def passages(lines: list[str], numbers: list[int]) -> Iterator[Passage]:
    source = _as_markdown(lines)
    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse("\n".join(source))
    headings: list[tuple[int, str]] = []
    cells: list[str] = []
    column, row_start, piped, depth, titled = "", 0, False, 0, False
    for position, token in enumerate(tokens):
        sections = tuple(text for _, text in headings)
        at = token.map[0] if token.map else 0
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type == "tr_open":
            cells, row_start = [], at
        elif token.type == "tr_close":
            if tokens[position + 1].type == "thead_close":
                column, piped = plain(cells[0]), source[row_start].lstrip().startswith("|")
            elif not piped or source[row_start].lstrip().startswith("|"):
                yield Passage("row", "\t".join(cells), numbers[row_start], sections, column)
        elif token.type == "fence":
            for offset, text in enumerate(token.content.split("\n")[:-1], at + 1):
                yield Passage("code", text, numbers[min(offset, len(numbers) - 1)], sections)
        elif token.type == "inline":
            opener = tokens[position - 1]
            if opener.type == "heading_open":
                level = int(opener.tag[1])
                headings = [heading for heading in headings if heading[0] < level]
                if titled or level > 1:
                    yield Passage("heading", token.content, numbers[at], tuple(text for _, text in headings))
                    headings.append((level, plain(token.content)[:80]))
                titled = True
            elif opener.type != "paragraph_open":
                cells.append(token.content)
            elif "\n" in token.content and all("\t" in row for row in token.content.split("\n")):
                header, *rows = token.content.split("\n")
                for offset, row in enumerate(rows, at + 1):
                    yield Passage("row", row, numbers[offset], sections, header.partition("\t")[0])
            else:
                first_in_item = depth == 1 and tokens[position - 2].type == "list_item_open"
                yield Passage("item" if first_in_item else "paragraph", token.content, numbers[at], sections)


def _as_markdown(lines: list[str]) -> list[str]:
    """Plain text has bullets and headings too; give them the marks that the parser knows."""
    has_headings = any(line.startswith("#") for line in lines)
    marked = []
    for at, line in enumerate(lines):
        alone = not "".join(lines[max(at - 1, 0) : at] + lines[at + 1 : at + 2])
        shouted = line.isupper() and len(line) < 50 and line.replace(" ", "").replace("-", "").isalpha()
        is_heading = not has_headings and ((alone and NUMBERED_HEADING.match(line)) or (at and shouted))
        marked.append("## " + line if is_heading else _BULLET.sub(r"\1- ", line))
    return marked
