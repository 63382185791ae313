"""Reads result files as tables. What cannot be read for certain raises InvalidInput, with its file and line."""

MAX_TABLE_BYTES = 256 * 2**20
MAX_CELLS = 50_000_000
"""For formats in which a small file can stand for a large table."""
