import os
from typing import Annotated, Literal

from typer import Exit, Option

import prereg_ledger as api
from prereg_ledger.cli import options
from prereg_ledger.cli.output import emit, screen_for


def verify(
    rev: options.Rev = None,
    staged: Annotated[bool, Option("--staged", help="Judge what is about to be committed.")] = False,
    strict: options.Strict = False,
    base: options.Base = None,
    trusted: options.Trusted = None,
    tsa_roots: options.TsaRoots = None,
    format: Annotated[Literal["text", "json", "github", "sarif"], Option(help="The form of the output.")] = "text",
    output: options.Output = None,
) -> None:
    """Check every record and result against the history.

    Example: prereg verify --base origin/main --format github
    """
    report = api.verify(rev=rev, staged=staged, strict=strict, base=base, trusted=trusted, tsa_roots=tsa_roots)
    if format == "text":
        from prereg_ledger.reports.overview import print_verification

        with screen_for(output) as screen:
            print_verification(screen, report)
    elif format == "json":
        from prereg_ledger.reports.jsontext import as_json

        emit(as_json(report), output)
    elif format == "sarif":
        from prereg_ledger.reports.sarif import as_sarif

        emit(as_sarif(report), output)
    else:
        from prereg_ledger.reports.github import as_annotations, as_summary

        emit(as_annotations(report), output)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(as_summary(report))
    raise Exit(report.exit_code)
