"""The entry point of `prereg`."""

import gc
import sys


def main() -> None:
    # The process is short, and builds many small objects with no cycles worth finding.
    gc.disable()
    from prereg_ledger.cli.app import run

    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
