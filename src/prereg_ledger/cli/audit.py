from typing import Annotated

from typer import Argument, Exit

from prereg_ledger.cli import options
from prereg_ledger.cli.output import document, emit, screen_for


def audit(
    repo: Annotated[str, Argument(metavar="REPO", help="A clone, bare or not.")] = ".",
    pair: options.Pair = None,
    records: options.Records = None,
    rev: options.Rev = None,
    strict: options.Strict = False,
    format: options.ReviewFormat = "text",
    output: options.Output = None,
) -> None:
    """Find and stamp the records of any repository. It writes nothing.

    Example: prereg audit ../their-clone --pair plan.md results.csv
    """
    from prereg_ledger.commands.audit import audit_evidence

    evidence = audit_evidence(repo, options.pairs(pair), records or (), rev, strict, exhibits=format == "html")
    if format == "text":
        from prereg_ledger.render.audit import print_audit

        with screen_for(output) as screen:
            print_audit(screen, evidence.report)
    else:
        emit(document(evidence, format), output)
    raise Exit(evidence.report.exit_code)
