"""What Python callers and the command line both use. `prereg_ledger` exports the public names."""
