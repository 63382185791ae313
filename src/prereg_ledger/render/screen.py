"""Lines for a terminal or a log. Every piece of text is made harmless here, so no renderer has to."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TextIO

from prereg_ledger.text.visible import counted, inert, one_line, shorten

Piece = str | tuple[str, str]
"""Text, with or without a style."""

STYLES = {
    "prospective": "green",
    "altered": "magenta",
    "unproven": "yellow",
    "retrospective": "red",
    "after-results": "yellow",
    "error": "bold red",
    "warning": "bold yellow",
    "disclosed": "dim",
    "held": "yellow",
}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}
_COMMAND = re.compile(r"(?:prereg|git) ")
_OTHER_WAY = "#   "
"""Starts a command that a remark offers, and that must not run when the others are pasted."""
_CODE_SPAN = re.compile(r"`([^`]*)`")
_LONGEST_DIFF_LINE = 400
_UNWRAPPED = 10_000


def styled(word: str, width: int = 0) -> Piece:
    """A stamp, a state or a severity, in its colour."""
    return word.ljust(width), STYLES.get(word, "")


def _with_style(piece: Piece) -> tuple[str, str]:
    text, style = (piece, "") if isinstance(piece, str) else piece
    return one_line(text), style


def _paint(text: str, style: str) -> str:
    """A style is a colour, `bold` or `dim`, or several of them."""
    if not style:
        return text
    import typer

    words = style.split()
    colour = next((word for word in words if word not in ("bold", "dim")), None)
    return typer.style(text, fg=colour, bold="bold" in words or None, dim="dim" in words or None)


class Screen:
    """Collects lines, and prints them when its `with` block ends."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream or sys.stdout
        self._lines: list[list[tuple[str, str]]] = []
        self.interactive = self._stream.isatty()
        self._coloured = self.interactive and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        size = shutil.get_terminal_size()
        self.width = max(min(size.columns, 100), 40) if self.interactive else 80
        self.height = size.lines

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *_: object) -> None:
        while self._lines and not self._lines[-1]:
            self._lines.pop()
        if self._coloured and self._lines:
            from typer import echo

            lines = ("".join([_paint(inert(text), style) for text, style in line]) for line in self._lines)
            echo("\n".join(lines), self._stream, color=True)
        else:
            plain = ("".join([text for text, _ in line]).rstrip() + "\n" for line in self._lines)
            self._stream.write(inert("".join(plain)))
        self._stream.flush()

    def line(self, *pieces: Piece) -> None:
        """One line, never wrapped."""
        self._lines.append([_with_style(piece) for piece in pieces])

    def table(
        self,
        header: Sequence[str],
        rows: Iterable[Sequence[Piece]],
        numeric: Sequence[str] = (),
        unbroken: Sequence[str] = (),
    ) -> None:
        """In a terminal, cells wrap to fit, except in `numeric` and `unbroken` columns. In a pipe, a row is a line."""
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        cells = [[Text(*_with_style(piece)) for piece in row] for row in rows]
        table = Table(box=None, pad_edge=False, header_style="dim")
        for at, name in enumerate(header):
            table.add_column(
                name,
                justify="right" if name in numeric else "left",
                overflow="fold",
                no_wrap=name in numeric or name in unbroken,
                # With the widths given, rich does not measure each cell, which halves the time of a long table.
                width=None if self.interactive else max(len(name), *(row[at].cell_len for row in cells)),
            )
        for row in cells:
            table.add_row(*row)
        console = Console(width=self.width if self.interactive else _UNWRAPPED, height=self.height)
        for line in console.render_lines(table, pad=False):
            self._lines.append([(segment.text, str(segment.style or "")) for segment in line])

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append([])

    def text(self, text: str, indent: int = 0, style: str = "", lead: Piece = "") -> None:
        """A paragraph, which hangs from `lead`."""
        hang = len(lead if isinstance(lead, str) else lead[0])
        for number, row in enumerate(self._wrapped(text, indent + hang)):
            self.line(" " * indent, " " * hang if number else lead, (row, style))

    def advice(self, fix: str, indent: int, lead: str = "") -> None:
        """Commands stay on one line and stand to the right of the remarks, so that they can be pasted.

        A remark loses its `#`, which starts no comment in an interactive zsh.
        """
        rows = fix.split("\n") if fix else []
        remark_column = command_column = indent + len(lead)
        if lead and _COMMAND.match(fix):
            remark_column = indent
        elif any(row.startswith("# ") for row in rows):
            command_column += 2
        for number, row in enumerate(rows):
            start = "" if number else lead
            if _COMMAND.match(row):
                self.line(" " * (command_column - len(start)), start, (row, "cyan"))
            elif row.startswith(_OTHER_WAY):
                self.line(" " * command_column, "run: ", (row.removeprefix(_OTHER_WAY), "cyan"))
            else:
                # A shell would run what stands in backticks.
                remark = _CODE_SPAN.sub(r"“\1”", row[2:]) if row.startswith("# ") else row
                self.text(remark, remark_column if number else indent, lead=start)

    def diff(self, diff: str, gutter: str = "", limit: int | None = None) -> None:
        rows = diff.split("\n")[:-1]
        for row in rows[:limit]:
            self.line(
                (gutter, "dim"), (shorten(row, _LONGEST_DIFF_LINE) if limit else row, _DIFF_STYLES.get(row[:1], ""))
            )
        if limit and len(rows) > limit:
            self.line((f"{gutter}… {counted(len(rows) - limit, 'more line')}", "dim"))

    def _wrapped(self, text: str, margin: int) -> list[str]:
        text, room = one_line(text), max(self.width - margin, 20)
        return (
            [text] if len(text) <= room else textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
        )
