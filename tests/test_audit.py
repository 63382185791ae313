"""`audit` and `adopt`, on repositories that never used the tool."""

import pytest
from lab import EDITED, GOOD, PLAN, block, numbers

import prereg_ledger

RECORD, RESULT = "NAP_PREREG.md", "NAP_RESULT.md"
STATUS = "Status: awaiting data.\n\n"


def audit(lab, **options):
    return prereg_ledger.audit(lab.path, **options)


def pairs(lab, **options):
    return [(each.record, each.path, each.paired_by) for each in audit(lab, **options).results]


@pytest.mark.parametrize(
    ("record", "plan", "result", "text", "rule"),
    [
        (RECORD, "", RESULT, "", "same-stem"),
        ("a/PREREG-nap.md", "", "a/VERDICT-nap.md", "", "same-stem"),
        ("a/preregistration.Rmd", "", "a/results.md", "", "same-stem"),
        ("NAP_PREREG.md", "", "NAP_RECEIPT.md", "", "same-stem"),
        ("prereg/E7_naps.md", "", "results/E7.md", "", "same-id"),
        ("research/11-naps.md", "", "logs/day1.md", "**Pre-registered spec:** `research/11-naps.md`\n", "citation"),
        (RECORD, "Scores are written to runs/nap.csv.\n", "runs/nap.csv", "", "named-path"),
    ],
)
def test_pairing_rules(lab, record, plan, result, text, rule):
    lab.commit({record: PLAN + plan})
    lab.commit({result: text + numbers(result)})
    assert pairs(lab) == [(record, result, rule)]
    assert audit(lab).results[0].stamp == "prospective"


def test_weak_hints_are_never_stamped(lab):
    lab.commit({"runs/old.csv": "a\n1\n"})
    lab.commit({RECORD: PLAN + "Scores are written to runs/old.csv.\n"})
    lab.commit({"WALK_RESULT.md": f"# Result\n\nUnlike {RECORD}, this is about walks.\n"})
    assert pairs(lab) == [(None, "WALK_RESULT.md", None)]
    assert {each.result for each in audit(lab).suggestions} == {"runs/old.csv", "WALK_RESULT.md"}


def test_code_templates_and_advice_are_no_records(lab):
    advice = "# How to pre-register\n\nYou should state your hypothesis before you look.\n"
    lab.commit({"prereg.py": PLAN, "templates/PREREG.md": PLAN, "docs/preregistration.md": advice})
    assert "no record was found" in lab.prereg("audit", code=3).words


def test_lists_what_has_no_partner_or_was_deleted(lab):
    lab.commit({RECORD: PLAN, "WALK_PREREG.md": "# Walks\n\nH1: They help.\n", "TEA_RESULT.md": "None.\n"})
    lab.commit({"WALK_PREREG.md": None})
    said = lab.prereg("audit").words
    for title, path in [("a result", RECORD), ("were deleted", "WALK_PREREG.md"), ("a record", "TEA_RESULT.md")]:
        assert f"{title} (1) - {path}" in said


@pytest.mark.parametrize(
    ("later", "drift", "stamp"),
    [
        (STATUS + PLAN.replace("\n", "\r\n"), "none", "prospective"),
        (STATUS + PLAN + block(), "appended", "prospective"),
        ("Status: done.\n\n" + PLAN, "status-only", "prospective"),
        (STATUS + PLAN + "\nOr 0.01.\n", "inserted", "altered"),
        (STATUS + EDITED, "rewritten", "altered"),
        (None, "rewritten", "altered"),
    ],
)
def test_drift_counts_from_just_before_the_result(lab, later, drift, stamp):
    lab.commit({RECORD: "A first draft.\n"})
    lab.commit({RECORD: STATUS + PLAN})
    lab.commit({RECORD: later, RESULT: numbers("r")})
    (result,) = audit(lab, pairs=[(RECORD, RESULT)]).results
    assert (result.drift, result.stamp, bool(result.diff)) == (drift, stamp, drift != "none")


@pytest.mark.parametrize("together", [True, False])
def test_record_that_holds_its_own_outcome(lab, together):
    if not together:
        lab.commit({RECORD: PLAN})
    lab.commit({RECORD: PLAN + "\n## Outcome (recorded 2027-01-09)\n\nThe gain was 0.2.\n"})
    (result,) = audit(lab).results
    assert (result.path, result.relation) == (RECORD, "same-commit" if together else "strict-ancestor")


def test_each_block_is_timed_against_each_result(lab):
    lab.commit({RECORD: PLAN})
    lab.branch("side")
    lab.result("NAP_RESULT_1.md")
    lab.switch()
    lab.append(block(), RECORD)
    lab.merge("side")
    lab.result("NAP_RESULT_2.md")
    lab.commit({"NAP_DEVIATIONS.md": "One site closed.\n"})
    amendment, deviation = audit(lab).records[0].blocks
    assert (amendment.governs, amendment.late_for) == (["NAP_RESULT_2.md"], ["NAP_RESULT_1.md"])
    assert (deviation.kind, deviation.governs) == ("deviation", [])


def test_steering_bare_and_shallow(lab):
    lab.commit({"idea.txt": PLAN})
    lab.result()
    before = lab.snapshot()
    flags = "--pair", "idea.txt", "out/*", "--format", "json"
    assert lab.prereg("audit", lab.clone("--bare").path, *flags).json["results"][0]["stamp"] == "prospective"
    shallow = lab.clone("--depth=1", name="shallow")
    assert shallow.prereg("audit", *flags, code=3).json["results"][0]["stamp"] == "unproven"
    assert [each.id for each in audit(lab, records=["*.txt"], rev="HEAD~").records] == ["NOTES.txt", "idea.txt"]
    assert "no commit holds" in lab.refused("audit", "--pair", "idea.md", "out/*", code=2)
    assert lab.snapshot() == before


@pytest.mark.parametrize(
    ("commits", "stamp"),
    [
        ([{RECORD: PLAN}, {RESULT: "r"}], GOOD),
        ([{RECORD: PLAN, RESULT: "r"}], ("retrospective", "same-commit")),
        ([{RECORD: PLAN}, {RESULT: "r"}, {RECORD: EDITED}], ("altered", "strict-ancestor")),
    ],
)
def test_adopt_keeps_each_stamp_and_guards_from_today(lab, commits, stamp):
    for files in commits:
        lab.commit(files)
    assert "Would adopt 1 record" in lab.refused("adopt", "--dry-run", code=0)
    lab.prereg("adopt")
    assert (lab.stamp(RESULT), lab.rules(), lab.record("NAP").adopted) == (stamp, [], True)
    assert "adopted" in lab.prereg("status").out
    lab.commit({RECORD: "Other.\n"})
    assert lab.rules() == ["frozen-text-edited"]


def test_adopt_cannot_replace_a_freeze(lab):
    lab.commit({RECORD: PLAN})
    lab.result(RESULT)
    lab.freeze(path=RECORD, results=[RESULT], results_seen=True)
    assert "frozen already" in lab.refused("adopt", "--pair", RECORD, RESULT)
    assert lab.stamp(RESULT)[0] == "retrospective"
