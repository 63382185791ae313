"""Runs a command, and turns every error into a message and an exit code."""

import io
import signal
import sys
from collections.abc import Callable

from prereg_ledger.cli.output import show_progress
from prereg_ledger.errors import PreregError
from prereg_ledger.render.screen import Screen

_INTERRUPTED = 130


def guarded(command: Callable[[], object]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Being asked to stop unwinds like Ctrl-C, so that a half-made commit is taken back.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        if sys.stderr.isatty():
            show_progress()
        code = command()
    except SystemExit as ending:
        code = ending.code
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except PreregError as error:
        code = _complain(error)
    except OSError as error:
        fix = "Check the path, its permissions, and the free space on the disk."
        code = _complain(PreregError(error.strerror or str(error), fix, path=error.filename and str(error.filename)))
    except MemoryError:
        code = _complain(PreregError("out of memory", "Try again on a machine with more."))
    return code if isinstance(code, int) else 0


def _complain(error: PreregError) -> int:
    with Screen(sys.stderr) as screen:
        screen.text(str(error), lead=("prereg: ", "bold red"))
        screen.advice(error.fix, 2)
    return error.exit_code
