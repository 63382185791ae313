"""Where output goes, and in which form."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from prereg_ledger.errors import PreregError
from prereg_ledger.render.formats import formats_of, load
from prereg_ledger.render.screen import Screen

if TYPE_CHECKING:
    from prereg_ledger.commands.shared.writing import Written
    from prereg_ledger.report.evidence import Evidence
    from prereg_ledger.report.model import Report

_LONG_HISTORY = 5000
_NOT_PLAIN_TEXT = (".json", ".sarif", ".csv", ".md", ".html", ".svg", ".tex")
ANOTHER_NAME = "Give --output another name. If this is an earlier report, delete it first."


def _destination(output: str) -> Path:
    """Raises PreregError unless the file can be written and nothing is lost by that."""
    file = Path(output)
    if not file.parent.is_dir():
        raise PreregError(f"the folder {file.parent} does not exist", "Create it, or give --output another name.")
    if file.is_file():
        from prereg_ledger.commands.shared.overwriting import role_of

        if role := role_of(output):
            raise PreregError(f"--output would overwrite {role}", ANOTHER_NAME, path=output)
    return file


def emit(document: str, output: str | None = None) -> None:
    """A document for programs is UTF-8, whatever the terminal speaks."""
    data = document.encode(errors="backslashreplace")
    if output:
        _destination(output).write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


@contextmanager
def screen_for(output: str | None) -> Iterator[Screen]:
    if output:
        if (suffix := Path(output).suffix.lower()) in _NOT_PLAIN_TEXT:
            fix = "Choose another form with --format, or end the name in .txt."
            raise PreregError(f"this would be plain text, in a file whose name ends in {suffix}", fix, path=output)
        with _destination(output).open("w", encoding="utf-8") as file, Screen(file) as screen:
            yield screen
    else:
        with Screen() as screen:
            yield screen


def deliver(subject: "Report | Evidence", format: str = "text", output: str | None = None, by: str = "verify") -> int:
    """Write a report in one of the formats of the command `by`, and return its exit code."""
    from prereg_ledger.report.model import Report

    chosen = formats_of(by)[format]
    report = subject if isinstance(subject, Report) else subject.report
    source = subject if chosen.needs_evidence else report
    if chosen.on_screen:
        with screen_for(output) as screen:
            load(chosen.renderer)(screen, source)
    else:
        emit(load(chosen.renderer)(source), output)
    if chosen.step_summary and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(load(chosen.step_summary)(source))
    return report.exit_code


def warn_if_anonymous(evidence: "Evidence") -> None:
    if evidence.anonymous:
        from prereg_ledger.render.reviewing import NOT_HIDDEN

        with Screen(sys.stderr) as screen:
            screen.text(f"Read the report before you send it. {NOT_HIDDEN}", lead=("prereg: ", "bold yellow"))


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
