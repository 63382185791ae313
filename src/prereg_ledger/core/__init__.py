"""Decides every stamp: a history goes in, and frozen facts come out. Start reading at `verify.py`."""
