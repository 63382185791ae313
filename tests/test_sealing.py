"""Frozen text, blocks and entries are only ever added to."""

import unicodedata

import pytest
import yaml
from lab import EDITED, FREEZE, GOOD, PLAN, block

ONE, TWO = block(words="Ours.", day=6), block("Correction", "Theirs.", 7)


@pytest.mark.parametrize(
    "text",
    [
        EDITED,
        PLAN[:-1] + "1\n",
        "Status: done\n" + PLAN,
        PLAN.replace("\n\n", "\n"),
        PLAN.replace("H1", " H1"),
        "",
        b"\xff",
    ],
)
def test_edit_is_found_even_after_a_revert(frozen, text):
    commit = frozen.commit({"plan.md": text})
    frozen.commit({"plan.md": PLAN})
    finding = frozen.finding("frozen-text-edited")
    assert (finding.commit, finding.standing) == (commit, False)


def test_edit_gives_line_and_diff(frozen):
    frozen.write({"plan.md": EDITED})
    finding = frozen.finding("frozen-text-edited")
    assert (finding.line, finding.commit) == (5, None)
    assert "+Accept if the gain is at least 0.01" in finding.diff
    assert frozen.verify(rev="HEAD").ok


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", " \t\n") + "\n\n",
        lambda text: text.rstrip(),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_saving_is_no_edit(lab, save):
    lab.freeze(PLAN + "Café.\n")
    lab.commit({"plan.md": save(PLAN + "Café.\n")})
    assert (lab.rules(), lab.blocks()) == ([], [])


def test_blocks_are_timed_against_results(frozen):
    frozen.append(ONE)
    frozen.result()
    frozen.append(TWO + block("Note", "Thanks to the lab.", 8))
    assert frozen.blocks() == [
        ("amendment", "before-results"),
        ("correction", "after-results"),
        ("note", "after-results"),
    ]
    assert (frozen.stamp(), frozen.rules()) == (GOOD, ["late-amendment"])


def test_block_in_the_result_commit_is_late(frozen):
    frozen.write({"plan.md": PLAN + ONE})
    frozen.result()
    assert frozen.blocks() == [("amendment", "after-results")]


@pytest.mark.parametrize(
    ("text", "kind", "labelled"),
    [
        ("13. CORRECTION - the seeds", "correction", True),
        ("---\n\n## Addendum\n\nMore.", "amendment", True),
        ("**Erratum.** A typo.", "correction", True),
        ("### deviation (5 Jan 2027)\n\nA crash.", "deviation", True),
        ("## Audit Notes\n\n**2027-01-05, lead.** Checked.", "note", True),
        ("## Pilot outcomes (recorded 2027-01-05)\n\nIt rose.", "outcome", True),
        ("## Expected outcomes (recorded 2027-01-05)\n\nIt will rise.", "amendment", False),
        ("LOAD-BEARING CORRECTION: use the prior.", "amendment", False),
        ("## Outcome mapping\n\nA table.", "amendment", False),
        ("Also, 0.01 will do.", "amendment", False),
    ],
)
def test_block_grammar(frozen, text, kind, labelled):
    frozen.append(f"\n{text}\n")
    assert [each.kind for each in frozen.record().blocks] == [kind]
    assert frozen.rules() == ([] if labelled else ["unlabelled-block"])


def test_dated_paragraph_under_a_frozen_log_heading(lab):
    lab.freeze(PLAN + "\n## Deviations\n")
    lab.append("\n2027-01-05: one site closed.\n")
    assert (lab.blocks(), lab.rules()) == ([("deviation", "before-results")], [])


def test_status_line_in_a_block_withdraws(frozen):
    frozen.append(block("Correction", "The proof fails.\n\nSTATUS: WITHDRAWN"))
    assert frozen.record().state == "withdrawn"


@pytest.mark.parametrize("text", [PLAN, PLAN + ONE.replace("Ours", "Mine"), PLAN + TWO + ONE])
def test_sealed_block_cannot_change(frozen, text):
    frozen.append(ONE)
    frozen.commit({"plan.md": text})
    assert frozen.rules() == ["block-edited"]


def fork(lab):
    lab.branch("side")
    lab.append(TWO)
    lab.switch()
    lab.append(ONE)


@pytest.mark.parametrize("tail", [ONE + TWO, TWO + ONE])
def test_parallel_blocks_merge_in_either_order(frozen, tail):
    fork(frozen)
    frozen.merge("side", {"plan.md": PLAN + tail})
    assert (frozen.rules(), len(frozen.blocks())) == ([], 2)


@pytest.mark.parametrize("files", [{"plan.md": PLAN + ONE}, {"plan.md": PLAN + TWO}, {}])
def test_merge_that_drops_a_side_or_keeps_markers(frozen, files):
    fork(frozen)
    commit = frozen.merge("side", files)
    assert frozen.finding("block-edited").commit == commit


def test_merge_that_drops_a_whole_study(lab):
    lab.branch("side")
    lab.freeze()
    lab.switch()
    lab.merge("side", None, "-s", "ours")
    assert lab.rules() == ["ledger-rewritten", "record-deleted"]


def test_draft_edits_are_no_findings(lab):
    lab.commit({"plan.md": EDITED})
    lab.branch("draft")
    lab.commit({"plan.md": "Another idea.\n"})
    lab.switch()
    lab.freeze()
    lab.merge("draft", {"plan.md": PLAN})
    assert lab.rules() == []


@pytest.mark.parametrize("extra", ["", ONE])
def test_moved_record_is_followed_and_guarded(frozen, extra):
    frozen.move("plan.md", "studies/nap.md", extra)
    assert (frozen.rules(), frozen.record().path) == ([], "studies/nap.md")
    frozen.commit({"studies/nap.md": EDITED + extra})
    assert frozen.rules() == ["frozen-text-edited"]


@pytest.mark.parametrize("target", ["plan.md", "other.md"])
def test_record_may_move_with_an_append_to_a_path_that_was_left(frozen, target):
    frozen.freeze("# Walks\n\nH1: They help.\n", "other.md", "T", ["walks/"])
    frozen.move("plan.md", "a.md")
    frozen.move("other.md", "b.md")
    frozen.move("a.md", target, ONE)
    assert (frozen.rules(), frozen.record().path) == ([], target)


def test_new_record_that_extends_a_deleted_one_is_no_move(frozen):
    frozen.freeze(PLAN + ONE, "other.md", "T", ["walks/"], commit=False)
    frozen.commit({"plan.md": None})
    assert frozen.rules() == ["record-deleted"]


def test_deleting_the_ledger_silences_nothing(frozen):
    frozen.result()
    frozen.commit({FREEZE: None, "plan.md": None})
    assert frozen.rules() == ["ledger-rewritten", "record-deleted"]
    assert frozen.stamp() == ("altered", "strict-ancestor")


def test_yaml_formatter_changes_nothing(frozen):
    frozen.commit({FREEZE: "---\n" + yaml.safe_dump(yaml.safe_load(frozen.read(FREEZE)), default_style='"', indent=4)})
    assert frozen.rules() == []


def test_first_freeze_stands(frozen):
    digest = frozen.record().digest
    frozen.commit({FREEZE: frozen.read(FREEZE).replace(digest[-8:], "0" * 8), "plan.md": EDITED})
    assert frozen.record().digest == digest
    assert frozen.rules() == ["frozen-text-edited", "ledger-rewritten"]


def test_two_branches_that_freeze_one_id_earn_no_prospective(lab):
    lab.branch("side")
    lab.freeze(EDITED)
    lab.switch()
    lab.freeze()
    lab.merge("side", None, "-X", "ours")
    lab.result()
    assert "ledger-rewritten" in lab.rules()
    assert lab.stamp()[0] == "altered"


def test_digest_must_match_its_own_commit(lab):
    lab.freeze(commit=False)
    lab.commit({"plan.md": EDITED})
    lab.result()
    assert (lab.rules(), lab.stamp()[0]) == (["ledger-invalid"], "altered")


def test_bad_entry_hides_no_other_record(frozen):
    frozen.result()
    frozen.commit({".prereg-ledger/X/freeze.yaml": "format: 1\nentry: [\n"})
    assert (frozen.rules(), frozen.stamp()) == (["ledger-invalid"], GOOD)


def test_newer_format_asks_for_an_upgrade(frozen):
    frozen.commit({".prereg-ledger/S/new.yaml": "format: 3\nanything: else\n"})
    assert "upgrade" in frozen.prereg("verify", code=2).words


def test_opaque_record_is_sealed_byte_for_byte(lab):
    lab.freeze(b"%PDF-1.7\r\n\xff", "plan.pdf")
    lab.prereg("amend", "S", "-m", "One more site.")
    lab.result()
    assert (lab.rules(), lab.blocks(), lab.stamp()) == ([], [("amendment", "before-results")], GOOD)
    lab.commit({"plan.pdf": b"%PDF-1.7\n\xff"})
    assert lab.rules() == ["frozen-text-edited"]
