"""Runs an experiment's command as if `prereg` were not in between."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType

from prereg_ledger.text.visible import one_line

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")


def execute(command: Sequence[str], folder: str, variables: dict[str, str]) -> int:
    """The exit code as a shell gives it: 127 if there is no such command, 128 + n after signal n."""
    child: subprocess.Popen[bytes] | None = None
    early: list[int] = []

    def forward(number: int, _: FrameType | None) -> None:
        if not child:
            early.append(number)
        elif number != signal.SIGINT or not _terminal_interrupts_all():
            child.send_signal(number)

    numbers = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    # A signal that was ignored, as under nohup, stays ignored for the command too.
    handlers = {n: signal.signal(n, forward) for n in numbers if signal.getsignal(n) is not signal.SIG_IGN}
    try:
        child = subprocess.Popen(
            _resolved(command, folder), cwd=folder, env={**os.environ, **variables}, close_fds=False
        )
        for number in early:
            child.send_signal(number)
        code = child.wait()
    except OSError as error:
        print(f"prereg: cannot run {one_line(command[0])}: {error.strerror}", file=sys.stderr)
        return 127 if isinstance(error, FileNotFoundError) else 126
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 128 - code if code < 0 else code


def _resolved(command: Sequence[str], folder: str) -> list[str]:
    """Windows would look beside our own Python before PATH, ignore `folder`, and find no `.bat` or `.cmd` file."""
    program, *arguments = command
    if sys.platform == "win32":
        program = shutil.which(os.path.join(folder, program) if os.path.dirname(program) else program) or program
    return [program, *arguments]


def _terminal_interrupts_all() -> bool:
    """Ctrl-C at a terminal reaches the command by itself; passing it on would interrupt its clean-up."""
    if sys.platform == "win32":
        return True
    with suppress(OSError), open(os.ctermid(), "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
