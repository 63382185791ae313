"""One file for each command, named after it. `prereg_ledger` exports their functions as the Python API."""
