"""The record reader. Wrong is worse than empty."""

import unicodedata

import pytest

from prereg_ledger.records.reader import read_plan

MARKDOWN = """\
# NAP-2: Naps and recall at the café

**Status:** FROZEN before any data. **Filed:** 2027-01-05

Verdict vocabulary: ACCEPT / REFUTE / VOID.

## Hypotheses

- **H1:** A nap improves recall.
- **H2 (dose):** Longer naps help more.

## Arms

| Arm | What |
|---|---|
| `nap` | Twenty minutes |
| `awake` | Reading |

Seeds: 11, 12, 13. The words come from data/words.csv. Scores are written to `runs/nap/seed_{SEED}.json`.

## Gates

- G1: the gain is >= 0.05.
- G2: at most 10% drop out.

## Non-claims

- Nothing about children.

---

## Amendment 2027-01-09

H3: Coffee is banned, and the gain must be >= 0.07.
"""
PLAIN = """\
PRE-REGISTRATION — NAP-2

• Status: FROZEN.
• Date: 5 January 2027

1. Hypotheses

H1 — A nap improves recall.

H2 — Longer naps help more.

2. Arms

arm\trole
nap\tTwenty minutes
awake\tReading

3. Gates

• G1 PASS: the gain is ≥ 0.05.
• G2 VOID: many drop out.

4. CORRECTION — NAP-2 is withdrawn (appended 2027-01-09)

STATUS: WITHDRAWN.
"""


def read(text):
    return read_plan("plan.md", text.encode())


def named(items):
    return [(item.id, item.line) for item in items]


def test_markdown():
    record = read(MARKDOWN)
    assert (record.id, record.date, record.state) == ("NAP-2", "2027-01-05", "frozen")
    assert named(record.hypotheses) == [("H1", 9), ("H2", 10)]
    assert named(record.arms) == [("nap", 16), ("awake", 17)]
    assert named(record.gates) == [("G1", 23), ("G2", 24)]
    assert [item.line for item in record.thresholds] == [23, 24]
    assert [item.text for item in record.non_claims] == ["Nothing about children."]
    assert (record.seeds, record.verdict_vocabulary) == ([11, 12, 13], ["ACCEPT", "REFUTE", "VOID"])
    assert (record.result_paths, record.lines["result_paths"]) == (["runs/nap/seed_*.json"], [19])
    assert [(each.kind, each.date) for each in record.blocks] == [("amendment", "2027-01-09")]


def test_plain_text():
    record = read(PLAIN)
    assert (record.id, record.date, record.state) == ("NAP-2", "2027-01-05", "withdrawn")
    assert [item.id for item in (*record.hypotheses, *record.arms, *record.gates)] == [
        "H1",
        "H2",
        "nap",
        "awake",
        "G1",
        "G2",
    ]
    assert [(each.kind, each.line) for each in record.blocks] == [("correction", 23)]


@pytest.mark.parametrize(
    "saved", ["\ufeff" + MARKDOWN, MARKDOWN.replace("\n", "  \r\n"), unicodedata.normalize("NFD", MARKDOWN)]
)
def test_saving_changes_nothing(saved):
    assert read(saved) == read(MARKDOWN)


def test_no_break_spaces_read_as_spaces():
    assert read(MARKDOWN.replace(" ", "\xa0")).model_dump(exclude={"digest"}) == read(MARKDOWN).model_dump(
        exclude={"digest"}
    )


@pytest.mark.parametrize("date", ["2027/1/15", "15 Jan 2027", "January 15th, 2027", "15.01.2027", "01/15/2027"])
def test_date_spellings(date):
    assert read(f"# Plan\n\nDate: {date}\n").date == "2027-01-15"


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("Date: 01/02/2027", "date"),
        ("Seeds: 5", "seeds"),
        ("We use seeds 0, 1, 2, 8,192 updates each.", "seeds"),
        ("## Pre-registered outcomes\n\nRecall will rise.", "blocks"),
        ("## Recorded outcomes\n\nWe will record recall and sleep time.", "blocks"),
        ("## Bias correction\n\nWe apply Holm.", "blocks"),
        ("## Results\n\nTo be filled in.", "blocks"),
        ("## Withdrawal criteria\n\nIllness.", "blocks"),
        ("```\n## Amendment 2027-01-05\n```", "blocks"),
        ("Earlier results were written to old/run.json.", "result_paths"),
        ("We say little.", "hypotheses"),
        ("We say little.", "state"),
    ],
)
def test_what_is_not_there_stays_empty(text, field):
    assert not getattr(read(f"# Plan\n\n{text}\n"), field)


def test_opening_hypothesis_is_no_title_and_no_id():
    record = read("H1: naps help\n")
    assert (record.id, record.title, named(record.hypotheses)) == (None, None, [("H1", 1)])


def test_numbered_gates_keep_their_name():
    assert named(read("# Plan\n\nGate 3: the gain is above 0.\n").gates) == [("Gate 3", 3)]


def test_foreign_front_matter_is_ignored():
    record = read("---\ntitle: Naps\noutput: !r pdf\nbad: [\n---\n\nH1: It helps.\n")
    assert (record.title, record.protocol, named(record.hypotheses)) == ("Naps", None, [("H1", 7)])


def test_show_needs_no_repository(tmp_path, lab):
    (tmp_path / "plan.md").write_bytes(MARKDOWN.encode())
    assert "H2 (dose): Longer naps help more." in lab.prereg("show", "plan.md", folder="..").out
    assert lab.prereg("show", "../plan.md", "--format", "json").json["seeds"] == [11, 12, 13]
