import os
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
def pre_push(remote: Annotated[str | None, Argument()] = None) -> None:
    """Git's hook names the remote. A hook framework sets variables instead."""
    in_framework = remote is None and ("PRE_COMMIT" in os.environ or "PRE_COMMIT_REMOTE_BRANCH" in os.environ)
    _check(remote or "origin", from_git=not in_framework)


@hook.command(hidden=True)
def pre_receive() -> None:
    _check(None)


def _check(remote: str | None, from_git: bool = True) -> None:
    from prereg_ledger.commands.shared.pushes import check_head, check_push
    from prereg_ledger.git.frameworks import pushed_refs
    from prereg_ledger.render.pushes import print_push

    if from_git:
        pushes = list(check_push(sys.stdin.buffer.read().decode(errors="replace").split("\n"), remote))
    elif lines := pushed_refs():
        pushes = list(check_push(lines, os.environ.get("PRE_COMMIT_REMOTE_NAME", "origin")))
    else:
        pushes = [check_head()]
    with Screen(sys.stderr) as screen:
        for push in pushes:
            print_push(screen, push.ref, push.report, push.abandoned, push.stopped)
    raise Exit(int(any(push.stopped for push in pushes)))
