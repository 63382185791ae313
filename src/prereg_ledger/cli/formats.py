"""The `--format` option of each command that gives a report. Its choices come from the registry."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from prereg_ledger.render.formats import formats_of

if TYPE_CHECKING:
    VerifyFormat = str
    StatusFormat = str
    AuditFormat = str
else:
    VerifyFormat, StatusFormat, AuditFormat = (
        Annotated[Literal[tuple(formats_of(command))], Option(help="The form of the output.")]
        for command in ("verify", "status", "audit")
    )
