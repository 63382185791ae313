from typing import Annotated

from typer import Argument, Exit

from prereg_ledger.cli import options
from prereg_ledger.cli.formats import Anonymous, AuditFormat
from prereg_ledger.cli.output import deliver, screen_for, warn_if_anonymous
from prereg_ledger.render.formats import formats_of
from prereg_ledger.text.visible import quoted


def audit(
    repo: Annotated[str, Argument(metavar="REPO", help="A clone, bare or not, or a git bundle.")] = ".",
    pair: options.Pair = None,
    records: options.Records = None,
    frozen_at: options.FrozenAt = None,
    rev: options.Rev = None,
    strict: options.Strict = False,
    format: AuditFormat = "text",
    anonymous: Anonymous = False,
    output: options.Output = None,
) -> None:
    """Find and stamp the studies of any repository. It writes nothing.

    Example: prereg audit ../their-clone --pair plan.md results.csv
    """
    from prereg_ledger.commands.audit import audit_evidence

    pairs, detailed = options.pairs(pair), formats_of("audit")[format].needs_evidence
    evidence = audit_evidence(repo, pairs, records or (), rev, frozen_at, strict, detailed, anonymous)
    warn_if_anonymous(evidence)
    if format != "text":
        raise Exit(deliver(evidence, format, output, by="audit"))
    from prereg_ledger.render.audit import print_audit

    # The commands that the screen suggests must be about the same repository and studies.
    again = ["prereg", "audit", *([] if repo == "." or anonymous else [repo])]
    for both in pairs:
        again += ["--pair", *both]
    for flag, value in [*(("--records", glob) for glob in records or ()), ("--rev", rev), ("--frozen-at", frozen_at)]:
        again += [flag, value] if value else []
    with screen_for(output) as screen:
        print_audit(screen, evidence.report, " ".join(map(quoted, again)))
    raise Exit(evidence.report.exit_code)
