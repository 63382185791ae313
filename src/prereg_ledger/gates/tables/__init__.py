"""Reads result files as tables. What cannot be read for certain raises InvalidInput, with its file and line."""

MAX_TABLE_BYTES = 256 * 2**20
