"""Finds records and their results in a history that has no ledger."""
