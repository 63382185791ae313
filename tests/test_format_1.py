"""A ledger of format 1, with every kind of entry, gives the same answers in every release."""

import json

from lab import PROJECT, Lab, needs

FIXTURES = PROJECT / "tests/fixtures"


def cut_to(expected, actual):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return {key: cut_to(value, actual[key]) for key, value in expected.items()}
    if isinstance(expected, list):
        return [cut_to(*pair) for pair in zip(expected, actual, strict=True)]
    return actual


@needs("ssh-keygen")
def test_same_stamps_timings_verdicts_and_finding_ids(tmp_path):
    Lab(tmp_path).git("clone", "-q", "--branch", "main", FIXTURES / "format-1.bundle", "old")
    expected = json.loads((FIXTURES / "format-1.json").read_bytes())
    assert cut_to(expected, Lab(tmp_path / "old").prereg("verify", "--format", "json").json) == expected
