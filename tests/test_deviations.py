"""Deviations as a table."""

import csv
import io
import re

import pytest
from lab import EDITED, block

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


def rows_of(lab):
    text = lab.prereg("status", "--format", "csv").out
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


def test_the_table_has_a_row_for_each_deviation_and_none_for_a_note(frozen):
    frozen.append(block("Amendment", "The sample grows."))
    frozen.result()
    frozen.append(block("Note") + block("Deviation", "Planned: 120\nActual: 87,\n“all told”\nImpact: -0.2", day=6))
    amendment, deviation = rows_of(frozen)
    assert (amendment["Timing"], amendment["Description"]) == ("before results", "The sample grows.")
    cells = [deviation[name] for name in ("Study", "Timing", "Planned", "Actual", "Reason", "Impact")]
    assert cells == ["S", "after results", "120", "87, “all told”", "", "-0.2"]


def test_a_silent_edit_is_in_the_table(frozen):
    frozen.result()
    frozen.commit({"plan.md": EDITED})
    edit, finding = rows_of(frozen)
    assert edit["Planned"].endswith("0.05") and edit["Actual"].endswith("0.01") and finding["Kind"] == "Finding (error)"


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "＝1", "a;=1+1", 'a;"=1', "a\n=1+1"])
def test_no_cell_is_a_formula(frozen, formula):
    frozen.append(block("Deviation", f"Reason: {formula}"))
    (row,) = rows_of(frozen)
    assert row["Reason"] and not re.search(r'(?:^|[;\n\t])"?[-=+@＝]', row["Reason"])
