from typing import Annotated

from typer import Argument, Exit

from prereg_ledger.cli import options
from prereg_ledger.cli.formats import Anonymous, AuditFormat
from prereg_ledger.cli.output import deliver, warn_if_anonymous
from prereg_ledger.render.formats import formats_of


def audit(
    repo: Annotated[str, Argument(metavar="REPO", help="A clone, bare or not.")] = ".",
    pair: options.Pair = None,
    records: options.Records = None,
    rev: options.Rev = None,
    strict: options.Strict = False,
    format: AuditFormat = "text",
    anonymous: Anonymous = False,
    output: options.Output = None,
) -> None:
    """Find and stamp the records of any repository. It writes nothing.

    Example: prereg audit ../their-clone --pair plan.md results.csv
    """
    from prereg_ledger.commands.audit import audit_evidence

    detailed = formats_of("audit")[format].needs_evidence
    evidence = audit_evidence(repo, options.pairs(pair), records or (), rev, strict, detailed, anonymous)
    warn_if_anonymous(evidence)
    raise Exit(deliver(evidence, format, output, by="audit"))
