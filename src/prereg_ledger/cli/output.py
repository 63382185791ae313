"""Where output goes, and in which form."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from prereg_ledger.render.screen import Screen

if TYPE_CHECKING:
    from prereg_ledger.commands.shared.writing import Written
    from prereg_ledger.report.evidence import Evidence
    from prereg_ledger.report.model import Report

_LONG_HISTORY = 5000


def emit(document: str, output: str | None = None) -> None:
    """A document for programs is UTF-8, whatever the terminal speaks."""
    data = document.encode(errors="backslashreplace")
    if output:
        Path(output).write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


@contextmanager
def screen_for(output: str | None) -> Iterator[Screen]:
    if output:
        with open(output, "w", encoding="utf-8") as file, Screen(file) as screen:
            yield screen
    else:
        with Screen() as screen:
            yield screen


def deliver(report: "Report", format: str = "text", output: str | None = None) -> int:
    """Write a verification, and give its exit code."""
    if format == "text":
        from prereg_ledger.render.overview import print_verification

        with screen_for(output) as screen:
            print_verification(screen, report)
    elif format == "json":
        from prereg_ledger.render.jsontext import as_json

        emit(as_json(report), output)
    elif format == "sarif":
        from prereg_ledger.render.sarif import as_sarif

        emit(as_sarif(report), output)
    else:
        from prereg_ledger.render.github import as_annotations, as_summary

        emit(as_annotations(report), output)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(as_summary(report))
    return report.exit_code


def document(evidence: "Evidence", format: str) -> str:
    if format == "html":
        from prereg_ledger.render.page import as_page

        return as_page(evidence)
    if format == "markdown":
        from prereg_ledger.render.markdown import as_markdown

        return as_markdown(evidence.report)
    if format == "badge":
        from prereg_ledger.render.badge import as_badge

        return as_badge(evidence.report)
    from prereg_ledger.render.jsontext import as_json

    return as_json(evidence.report)


def say(*lines: str) -> None:
    with Screen() as screen:
        for line in lines:
            screen.advice(line, 0)


def landing(commit: str | None) -> str:
    return f"in commit {commit[:7]}" if commit else "in the index; commit it before you go on"


def announce(what: str, written: "Written") -> None:
    say(f"{what}, {landing(written.commit)}.", *written.notes)


def show_progress() -> None:
    """Count the commits of a long scan."""
    from prereg_ledger.git.scan import progress

    def tell(done: int, total: int) -> None:
        if total >= _LONG_HISTORY:
            line = f"Reading history: {done:,} of {total:,} commits"
            print(f"\r{line}" if done < total else f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

    progress.set(tell)
