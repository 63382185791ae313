"""The entry point. It answers the commonest hook call before any library is loaded."""

import gc
import sys


def main() -> None:
    # The process is short and builds many small objects with no cycles worth finding.
    gc.disable()
    arguments = sys.argv[1:]
    if arguments == ["verify", "--staged"] and _nothing_to_check():
        return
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
