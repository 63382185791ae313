"""The options that shape a report. The choices of `--format` come from the registry."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from prereg_ledger.render.formats import formats_of

Anonymous = Annotated[bool, Option("--anonymous", help="For blind review: hide names, addresses and commit ids.")]

if TYPE_CHECKING:
    VerifyFormat = str
    StatusFormat = str
    AuditFormat = str
else:
    VerifyFormat, StatusFormat, AuditFormat = (
        Annotated[Literal[tuple(formats_of(command))], Option(help="The form of the output.")]
        for command in ("verify", "status", "audit")
    )
