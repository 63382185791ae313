"""Builds the command that was asked for, and runs it."""

import os
from contextvars import copy_context
from importlib import import_module
from itertools import pairwise
from typing import Annotated, Any

import typer

from prereg_ledger import __version__
from prereg_ledger.cli.guard import guarded
from prereg_ledger.cli.options import spread_pairs
from prereg_ledger.git.repo import current_bundle

_GROUPS = {
    "Start": ("init", "new", "freeze"),
    "Work": ("run", "amend", "link", "cosign", "timestamp"),
    "Check": ("verify", "status", "verdict", "show", "diff", "explain"),
    "Mend": ("restore", "disclose"),
    "Other repositories, and hooks": ("audit", "adopt", "hook"),
}
_CONTEXT = {"help_option_names": ["-h", "--help"]}
_EXAMPLES = """\
Examples:
prereg freeze plan.md --results 'results/depth/**'
prereg verify
prereg audit ../their-clone

Exit codes: 0 all holds, 1 an error or a refusal, 2 wrong usage, 3 unproven."""


def _enter(directory: str | None) -> None:
    if directory and os.path.isfile(directory):
        current_bundle.set(directory)
    elif directory:
        os.chdir(directory)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"prereg-ledger {__version__}")
        raise typer.Exit


def _root(
    directory: Annotated[
        str | None,
        typer.Option(
            "-C", metavar="DIR", help="Run in DIR, or read a git bundle.", callback=_enter, expose_value=False
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """Prove from the git commit graph that a prediction came before its result."""


def run(arguments: list[str]) -> int:
    asked = next((word for before, word in pairwise(["", *arguments]) if before != "-C" != word), "")
    words = spread_pairs(arguments) if asked in ("audit", "adopt") else arguments
    return copy_context().run(guarded, lambda: _command(asked).main(words, "prereg"))


def _command(asked: str) -> Any:
    """Only the command that is named is built: building all of them would cost every call its time."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        epilog=_EXAMPLES,
        context_settings=_CONTEXT,
    )
    app.callback()(_root)
    groups = {name: group for group, names in _GROUPS.items() for name in names}
    for name in [asked] if asked in groups else [] if asked == "--version" else groups:
        command = getattr(import_module(f"prereg_ledger.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=groups[name])
        else:
            app.command(name, rich_help_panel=groups[name])(command)
    root = typer.main.get_command(app)
    _share(root.params[0], root)
    return root


def _share(option: object, group: Any) -> None:
    """`-C` may stand after any command too."""
    _hide_python_types(group)
    for command in getattr(group, "commands", {}).values():
        command.params.append(option)
        _share(option, command)


def _hide_python_types(command: Any) -> None:
    """Typer's help would show `<bool>` beside a flag, and `<list[str]>` beside an argument."""
    for parameter in command.get_params(command.context_class(command, **_CONTEXT)):
        if parameter.param_type_name == "argument" or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
