"""Arguments and options that several commands share."""

from typing import Annotated, Literal

from typer import Argument, Option

from prereg_ledger.errors import PreregError

Id = Annotated[str, Argument(metavar="ID", help="The record's ID.", show_default=False)]
NoCommit = Annotated[bool, Option("--no-commit", help="Stage the files, and leave the commit to you.")]
Rev = Annotated[str | None, Option(metavar="REV", help="Judge this commit instead of HEAD and the working copy.")]
Strict = Annotated[bool, Option("--strict", help="Let warnings fail too.")]
Base = Annotated[str | None, Option(metavar="REV", help="A pull request's base: find order that a squash would lose.")]
Trusted = Annotated[
    str | None, Option(metavar="REV|REPORT.json", help="A state that you saw earlier: find rewritten history.")
]
TsaRoots = Annotated[
    str | None,
    Option(metavar="FILE", envvar="PREREG_TSA_ROOTS", help="The timestamp roots that you trust: PEM or DER."),
]
Output = Annotated[str | None, Option("--output", "-o", metavar="FILE", help="Write to this file, not to stdout.")]
TextOrJson = Annotated[Literal["text", "json"], Option(help="The form of the output.")]
Records = Annotated[list[str] | None, Option(metavar="GLOB", help="Take these files as the records. Repeatable.")]
FrozenAt = Annotated[str | None, Option(metavar="REV", help="The commit or tag that holds the registered plan.")]
Pair = Annotated[list[str] | None, Option(metavar="RECORD RESULT", help="Pair these two; globs work. Repeatable.")]


def pairs(words: list[str] | None) -> list[tuple[str, str]]:
    if len(words := words or []) % 2:
        raise PreregError("--pair takes a record and a result", "prereg audit --pair RECORD RESULT")
    return list(zip(words[::2], words[1::2], strict=True))


def spread_pairs(arguments: list[str]) -> list[str]:
    """Typer has no option that is both repeatable and of two values, so `--pair` is repeated before the second."""
    spread = []
    for at, word in enumerate(arguments):
        second = at > 1 and arguments[at - 2] == "--pair" and not word.startswith("-")
        spread += ["--pair", word] if second else [word]
    return spread
