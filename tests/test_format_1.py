"""A ledger of format 1, with every kind of entry, gives the same answers in every release."""

import shutil

from released import cut_to, open_fixture

COSIGNED, ITS_FINDING = "S", "d016f74e6c-1"


def without_cosigned_record(report):
    """Without ssh-keygen that record is unproven, and a warning says why."""
    left_out = {ITS_FINDING} | {each["id"] for each in report["findings"] if each["rule"] == "history-incomplete"}
    return {
        "records": [each for each in report["records"] if each["id"] != COSIGNED],
        "results": [each for each in report["results"] if each["record"] != COSIGNED],
        "findings": [each for each in report["findings"] if each["id"] not in left_out],
    }


def test_same_stamps_timings_verdicts_and_finding_ids(tmp_path):
    lab, expected = open_fixture("format-1", tmp_path)
    can_check_cosigns = shutil.which("ssh-keygen") is not None
    report = lab.prereg("verify", "--format", "json", code=0 if can_check_cosigns else 3).json
    if not can_check_cosigns:
        assert lab.record(COSIGNED).stamp == "unproven"
        expected, report = without_cosigned_record(expected), without_cosigned_record(report)
    assert cut_to(expected, report) == expected
