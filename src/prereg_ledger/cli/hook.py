import sys
from typing import Annotated

from typer import Argument, Exit, Typer

import prereg_ledger as api
from prereg_ledger.cli.output import say
from prereg_ledger.render.screen import Screen

hook = Typer(help="Install or remove the git hooks.\n\nExample: prereg hook install", no_args_is_help=True)


@hook.command()
def install() -> None:
    """Guard commits, merges and pushes; in a bare repository, what it receives. Your own hooks still run."""
    say(*api.install_hooks())


@hook.command()
def uninstall() -> None:
    """Remove the hooks, and put your own back."""
    say(*api.uninstall_hooks() or ["No hook of ours is installed."])


@hook.command(hidden=True)
def pre_push(remote: Annotated[str | None, Argument(envvar="PRE_COMMIT_REMOTE_NAME")] = None) -> None:
    _check(remote or "origin")


@hook.command(hidden=True)
def pre_receive() -> None:
    _check(None)


def _check(remote: str | None) -> None:
    from prereg_ledger.commands.shared.pushes import check_push, framework_lines
    from prereg_ledger.render.pushes import print_push

    lines = framework_lines() or sys.stdin.buffer.read().decode(errors="replace").split("\n")
    pushes = list(check_push(lines, remote))
    with Screen(sys.stderr) as screen:
        for push in pushes:
            print_push(screen, push.ref, push.report, push.abandoned)
    raise Exit(int(any(push.report and not push.report.ok for push in pushes)))
