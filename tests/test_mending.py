"""`restore`, `disclose` and `diff`: CI can always go green again, and no stamp improves."""

import pytest
from lab import EDITED, FREEZE, GOOD, PLAN, block


def test_restore_saves_what_it_replaces(frozen):
    frozen.write({"plan.md": EDITED, FREEZE: None})
    assert "is at least [-0.05-] {+0.01+}" in frozen.prereg("diff", "S").out
    frozen.prereg("restore", "S")
    assert frozen.git("status", "--porcelain") == ""
    assert [file.read_text() for file in frozen.path.glob(".git/prereg/replaced/*")] == [EDITED]
    assert "already" in frozen.prereg("restore", "S").words


def test_restore_keeps_the_committed_line_ends(lab):
    lab.freeze(PLAN.replace("\n", "\r\n"))
    lab.commit({"plan.md": None})
    lab.prereg("restore", "S")
    assert lab.read("plan.md") == PLAN.replace("\n", "\r\n")


@pytest.mark.parametrize(
    "damage", [{"plan.md": EDITED}, {"plan.md": None}, {FREEZE: None}, {"plan.md": PLAN}, {"out/r.txt": None}]
)
def test_the_printed_fix_makes_verify_pass(frozen, damage):
    frozen.append(block())
    frozen.result()
    frozen.commit(damage)
    (finding,) = frozen.verify().findings
    frozen.spawn("sh", "-ec", finding.fix)
    report = frozen.verify()
    assert report.ok
    assert [(each.id, each.disclosed) for each in report.findings] == [(finding.id, True)]


def test_disclosure_changes_no_stamp_and_survives_a_rebase(frozen):
    frozen.result()
    frozen.fold(2)
    frozen.prereg("disclose", "out/*", "--reason", "Squashed by mistake.")
    frozen.branch("base", "HEAD~2")
    frozen.commit({"code.py": "pass\n"})
    frozen.git("rebase", "-q", "base", "main")
    assert frozen.finding("retrospective-result").reason == "Squashed by mistake."
    assert (frozen.verify().ok, frozen.stamp()) == (True, ("retrospective", "same-commit"))


def test_disclosure_never_covers_a_later_offence(frozen):
    for _ in range(2):
        frozen.commit({"plan.md": EDITED})
        frozen.commit({"plan.md": PLAN})
        assert frozen.rules() == ["frozen-text-edited"]
        frozen.prereg("disclose", "plan.md", "--reason", "A slip.")
        assert frozen.rules() == []


def test_disclosure_written_in_advance_covers_nothing(frozen):
    frozen.branch("trial")
    frozen.commit({"plan.md": EDITED})
    frozen.commit({"plan.md": PLAN})
    frozen.prereg("disclose", "plan.md", "--reason", "A slip.")
    frozen.switch()
    frozen.git("cherry-pick", "trial", "trial~2", "trial~")
    assert frozen.rules() == ["frozen-text-edited"]


def test_accept_current_accepts_exactly_today(frozen):
    frozen.result()
    frozen.commit({"plan.md": EDITED})
    assert "restore" in frozen.refused("disclose", "plan.md", "--reason", "A name had to go.")
    frozen.prereg("disclose", "plan.md", "--reason", "A name had to go.", "--accept-current")
    frozen.prereg("amend", "S", "--kind", "note", "-m", "The name is removed.")
    assert (frozen.rules(), frozen.stamp()[0]) == ([], "altered")
    frozen.commit({"plan.md": frozen.read("plan.md").replace("nap", "walk")})
    assert frozen.rules() == ["frozen-text-edited"]


def test_restored_text_makes_an_earlier_result_prospective_again(frozen):
    frozen.result()
    frozen.commit({"plan.md": EDITED})
    assert frozen.stamp()[0] == "altered"
    frozen.commit({"plan.md": PLAN})
    assert frozen.stamp() == GOOD


def test_disclose_refuses_what_is_no_committed_finding(frozen):
    assert "no finding" in frozen.refused("disclose", "abc-1", "--reason", "x")
    frozen.write({"plan.md": EDITED})
    assert "not committed" in frozen.refused("disclose", "plan.md", "--reason", "x")
    assert "reason" in frozen.refused("disclose", "plan.md", "--reason", " ", code=2)
