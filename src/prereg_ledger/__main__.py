"""The entry point. The two commonest calls need no option parser, and the hook often needs no library at all."""

import gc
import os
import sys


def main() -> None:
    # The process is short and builds many small objects with no cycles worth finding.
    gc.disable()
    arguments = sys.argv[1:]
    staged = arguments == ["verify", "--staged"]
    if staged and _nothing_to_check():
        return
    if staged or (arguments == ["verify"] and "PREREG_TSA_ROOTS" not in os.environ):
        import prereg_ledger
        from prereg_ledger.cli.guard import guarded
        from prereg_ledger.cli.output import deliver

        code = guarded(lambda: deliver(prereg_ledger.verify(staged=staged)))
    else:
        from prereg_ledger.cli.app import run

        code = run(arguments)
    gc.freeze()
    sys.exit(code)


def _nothing_to_check() -> bool:
    from prereg_ledger.errors import PreregError
    from prereg_ledger.git.quick import nothing_guarded_is_staged
    from prereg_ledger.git.repo import Repo

    try:
        return nothing_guarded_is_staged(Repo())
    except (PreregError, OSError):
        return False


if __name__ == "__main__":
    main()
