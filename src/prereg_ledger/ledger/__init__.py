"""The files under `.prereg-ledger/`."""
