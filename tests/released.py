"""Ledgers that a release wrote, kept as git bundles beside the answers that they must always give."""

import json

from lab import PROJECT, Lab

FIXTURES = PROJECT / "tests/fixtures"


def open_fixture(name, folder):
    """A clone of the bundle, and the part of its report that is fixed."""
    Lab(folder).git("clone", "-q", "--branch", "main", FIXTURES / f"{name}.bundle", name)
    return Lab(folder / name), json.loads((FIXTURES / f"{name}.json").read_bytes())


def cut_to(expected, actual):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return {key: cut_to(value, actual[key]) for key, value in expected.items()}
    if isinstance(expected, list):
        return [cut_to(*pair) for pair in zip(expected, actual, strict=True)]
    return actual
