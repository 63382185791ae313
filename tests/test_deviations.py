"""Deviations as a table."""

import pytest

from prereg_ledger.ledger.deviations import TEMPLATE, Deviation, read_deviations, without_empty_fields


@pytest.mark.parametrize("label", ["{}: ", "- **{}:** ", "**{}**: ", "> _{}_ : ", "1. {}:\n", "### {}\n\n"])
def test_labels_as_people_type_them(label):
    body = f"Recruitment.\n\n{label.format('Planned')}120\n\n{label.format('ACTUAL')}87,\nof whom 3 left\n"
    assert read_deviations(body) == [Deviation("Recruitment.", "120", "87,\nof whom 3 left")]


def test_a_repeated_label_starts_a_row():
    rows = read_deviations("Planned: a\nActual: b\n\nPlanned: c\nReason: d")
    assert rows == [Deviation(planned="a", actual="b"), Deviation(planned="c", reason="d")]


def test_prose_and_code_are_no_labels():
    body = "Planned analyses changed.\n```\nreason: timeout\n```"
    assert read_deviations(body) == [Deviation(body)]


def test_unfilled_lines_of_the_template_are_dropped():
    assert without_empty_fields(TEMPLATE) == ""
    assert without_empty_fields(TEMPLATE.replace("Actual: ", "Actual:\n87")).strip() == "Actual:\n87"
