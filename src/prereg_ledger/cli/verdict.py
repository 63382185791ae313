import re
import sys
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import ANOTHER_NAME, emit, screen_for
from prereg_ledger.errors import PreregError
from prereg_ledger.render.screen import Screen

_START_OF_A_VERDICT = rb'(?:Verdict|Preview) of |% Written by `prereg verdict|record,kind,name,value|\{\s*"record":'


def verdict(
    id: Annotated[str, Argument(metavar="ID", help="The record's ID. With --preview, a draft's path serves too.")],
    format: Annotated[Literal["text", "json", "latex", "csv"], Option(help="The form of the output.")] = "text",
    digits: Annotated[int | None, Option(metavar="N", min=1, max=28, help="Round to N significant digits.")] = None,
    preview: Annotated[
        bool, Option("--preview", help="Try the gates on the files on disk. It proves nothing.")
    ] = False,
    data: Annotated[
        list[str] | None, Option(metavar="NAME=GLOB", help="With --preview: read this table from pilot files.")
    ] = None,
    output: options.Output = None,
) -> None:
    """Compute the verdict from the frozen gates. Exit 3 if there is none, and 1 while the record has an error.

    Example: prereg verdict DEPTH-1 --format latex -o figures.tex
    """
    if digits and format == "json":
        raise PreregError("JSON keeps every digit", "Drop --digits, or choose --format text, latex or csv.")
    if output:
        _require_earlier_verdict(output)
    found = api.verdict(id, preview=preview, data=_pilot_globs(data or []))
    if format == "text":
        from prereg_ledger.render.verdict import print_verdict_alone

        with screen_for(output) as screen:
            print_verdict_alone(screen, found, digits)
    elif format == "json":
        from prereg_ledger.render.jsontext import as_json

        emit(as_json(found), output)
    else:
        from prereg_ledger.render.verdict_files import as_csv, as_latex

        emit((as_latex if format == "latex" else as_csv)(found, digits), output)
        if found.exit_code:
            # These formats go to a file that nobody reads, so the reason for the exit code is said as well.
            why = "the record has an undisclosed error" if found.exit_code == 1 else "there is no verdict"
            with Screen(sys.stderr) as screen:
                screen.text(f"The figures were written, but {why}. The text format says more.")
    raise Exit(found.exit_code)


def _require_earlier_verdict(output: str) -> None:
    """No ledger knows a draft, its pilot files or the paper itself, so any other content is kept."""
    from prereg_ledger.commands.shared.overwriting import file_start

    if (start := file_start(output)) and not re.match(_START_OF_A_VERDICT, start):
        raise PreregError("--output would overwrite a file that `verdict` did not write", ANOTHER_NAME, path=output)


def _pilot_globs(typed: list[str]) -> dict[str, str]:
    globs: dict[str, str] = {}
    for each in typed:
        name, _, glob = each.partition("=")
        if not (name and glob) or name in globs:
            raise PreregError(f"--data takes one NAME=GLOB for each table, not `{each}`", "--data 'runs=pilot/*.json'")
        globs[name] = glob
    return globs
