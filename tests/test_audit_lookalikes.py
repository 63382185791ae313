"""Files that look like a plan or like its result, and are not."""

import pytest
from test_audit_discovery import PEOPLE, audit, pairs, table

import prereg_ledger

TRIALS = {"data/trials.csv": table("a")}
SKELETON = r"""\section{Results}
\TODO{Fill in after the sweep.}
\caption{Shares of $\text{gain}$ sum to 1.0.}
\includegraphics[width=0.7\textwidth]{gain.png}
Model & Gain & 95\% CI \\
Llama 3.1 8B & \TODO{} & \TODO{} \\
"""


@pytest.mark.parametrize(
    ("text", "exit_code"),
    [
        ("# Project audit\n\nScope: whole repo, 1618 LOC.\n\nThe loader drops a row.\n", 3),
        ("# Code review\n\nThe loader drops a row.\n", 3),
        ("# Audit of landlords\n\nThey answered 0.31 of the letters.\n", 0),
    ],
    ids=range(3),
)
def test_code_review_is_no_result(lab, text, exit_code):
    assert audit(lab, {"prereg.md": PEOPLE}, {"audit_report.md": text}).exit_code == exit_code


@pytest.mark.parametrize(
    ("filled", "stamp"),
    [
        ("", None),
        ("Gemma & 71.3 & \\TODO{} \\\\\n", "retrospective"),
        ("The gain was 0.3.\n", "retrospective"),
        ("\\caption{Naps helped, p = .01.}\n", "retrospective"),
    ],
    ids=range(4),
)
def test_skeleton_of_a_paper_counts_once_it_holds_a_figure(lab, filled, stamp):
    report = audit(lab, {"prereg.md": PEOPLE, "paper/main.tex": SKELETON + filled})
    assert report.records[0].stamp == stamp


def test_note_of_a_hash_is_no_plan(lab):
    report = audit(lab, {"prereg.md": PEOPLE}, {"prereg_commit.txt": f"prereg commit: {'0a1b' * 10}\n"}, TRIALS)
    assert [(record.path, record.stamp) for record in report.records] == [("prereg.md", "prospective")]


@pytest.mark.parametrize("path", ["data/state_abbreviations.csv", "data/keywords/set_1.csv"])
def test_older_look_up_table_is_a_guess(lab, path):
    report = audit(lab, {path: table("b")}, {"prereg.md": PEOPLE}, TRIALS)
    assert (report.records[0].stamp, report.records[0].audit.guesses) == ("prospective", [path])


@pytest.mark.parametrize(
    ("plan", "is_later", "is_paired"),
    [(PEOPLE, True, False), (PEOPLE, False, True), (PEOPLE + "\nThe dreams part comes last.\n", True, True)],
    ids=range(3),
)
def test_later_side_study_is_not_the_plans(lab, plan, is_later, is_paired):
    own = {"results/gain.csv": table("a")}
    side = {"dreams/README.md": "# Dreams\n", "dreams/results/count.csv": table("b")}
    report = audit(lab, {"prereg.md": plan}, *((own, side) if is_later else (side, own)))
    assert (("prereg.md", "dreams/results/count.csv") in pairs(report)) == is_paired


def test_summary_and_details_are_one_plan(lab):
    parts = {"prereg/prereg_details.md": PEOPLE, "prereg/prereg_summary.md": "# Summary\n\nWe expect a gain.\n"}
    assert [record.stamp for record in audit(lab, parts, TRIALS).records] == ["prospective"]
    assert "not compared" not in lab.prereg("audit").words
    (other,) = prereg_ledger.audit(lab.path).records[0].files
    lab.commit({other: "# Plan\n\nWe expect a loss.\n"})
    assert f"not compared: {other}" in lab.prereg("audit", code=None).words
