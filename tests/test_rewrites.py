"""`--base` and `--trusted`."""

import pytest
from lab import EDITED, GOOD, PLAN, block

RULE = "history-rewritten"


def test_squash_would_lose_a_new_freeze_or_block(frozen):
    frozen.append(block())
    frozen.result()
    assert frozen.rules(base="HEAD~3") == frozen.rules(base="HEAD~2") == ["squash-would-lose-order"]
    assert frozen.rules(base="HEAD~") == []
    frozen.commit({".prereg-ledger/config.yaml": "squash_merges: false\n"})
    assert frozen.rules(base="HEAD~4") == []


def test_misspelt_config_is_named(frozen):
    frozen.commit({".prereg-ledger/config.yaml": "\nsquash_merge: false\n"})
    finding = frozen.finding("ledger-invalid")
    assert finding.line == 2 and "squash_merges" in finding.fix


@pytest.fixture(params=["commit", "report"])
def remember(frozen, request, tmp_path):
    def now():
        if request.param == "commit":
            return frozen.head
        frozen.prereg("verify", "--format", "json", "--output", tmp_path / "seen.json", code=None)
        return str(tmp_path / "seen.json")

    return now


def test_descendant_and_harmless_rebase_pass(frozen, remember):
    frozen.append(block())
    frozen.result()
    trusted = remember()
    frozen.move("out/r.txt", "archive/r.txt")
    assert frozen.rules(trusted=trusted) == []
    frozen.branch("base", "HEAD~4")
    frozen.commit({"code.py": "pass\n"})
    frozen.git("rebase", "-q", "base", "main")
    assert frozen.rules(trusted=trusted) == []


@pytest.mark.parametrize("dropped", [1, 2, 3])
def test_dropped_result_block_or_freeze(frozen, remember, dropped):
    frozen.append(block())
    frozen.result()
    trusted = remember()
    frozen.git("reset", "-q", "--hard", f"HEAD~{dropped}")
    assert set(frozen.rules(trusted=trusted)) == {RULE}


def test_plan_frozen_again_with_other_words(frozen, remember):
    trusted = remember()
    frozen.git("reset", "-q", "--hard", "HEAD~")
    frozen.freeze(EDITED)
    assert frozen.rules(trusted=trusted) == [RULE]


def test_retrospective_result_rebuilt_as_prospective(frozen, remember):
    freeze = frozen.head
    frozen.result()
    frozen.fold(2)
    trusted = remember()
    frozen.git("reset", "-q", "--hard", freeze)
    frozen.result()
    assert (frozen.stamp(), frozen.rules(trusted=trusted)) == (GOOD, [RULE])
    frozen.spawn("sh", "-ec", frozen.finding(RULE, trusted=trusted).fix.split("\n")[-1])
    assert frozen.rules(trusted=trusted) == []


def test_late_block_moved_before_its_result(frozen, remember):
    frozen.result()
    frozen.append(block())
    trusted = remember()
    frozen.git("reset", "-q", "--hard", "HEAD~2")
    frozen.commit({"plan.md": PLAN + block()})
    frozen.result()
    assert frozen.rules(trusted=trusted) == [RULE]


def test_first_push_trusts_nothing_and_a_bad_report_is_named(frozen):
    assert frozen.rules(trusted="0" * 40) == []
    frozen.write({"a.json": '{\n"schema": 1,', "b.json": "{}"})
    assert "a.json:2: not valid JSON" in frozen.refused("verify", "--trusted", "a.json", code=2)
    assert "not a report" in frozen.refused("verify", "--trusted", "b.json", code=2)
