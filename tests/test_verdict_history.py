"""A verdict that earlier data gave stays beside today's."""

import pytest
from experiments import GATES, HIGH, LOW, gains, gated, lfs_pointer, result, word
from lab import PLAN, with_keys

A, B = "out/a.csv", "out/b.csv"


def earlier(lab):
    return [(each.verdicts["primary"], each.replaced) for each in lab.verdict().earlier]


def changes(lab):
    return [each.severity for each in lab.verify().findings if each.rule == "verdict-changed"]


@pytest.mark.parametrize(
    ("states", "severity"),
    [
        pytest.param([{A: LOW}, {A: HIGH}], "error", id="overwritten"),
        pytest.param([{A: gains(-1, 0.09)}, {A: HIGH}], "error", id="row cut"),
        pytest.param([{A: HIGH, B: gains(-1)}, {B: "gain\n"}], "error", id="file cut to its header"),
        pytest.param([{A: HIGH}, {A: LOW}, {A: HIGH}], "error", id="reverted"),
        pytest.param([{A: LOW}, {A: gains(0.02, 1)}], "warning", id="row added"),
        pytest.param([{A: LOW}, {A: "seed,gain\n2,1\n1,0.02\n"}], "warning", id="row and column added"),
        pytest.param([{A: LOW}, {B: gains(0.03)}, {"out/c.csv": gains(1)}], "warning", id="files added"),
        pytest.param([{A: HIGH}, {A: gains(0.08)}], None, id="same verdict"),
        pytest.param([{A: "gain\n"}, {A: HIGH}], None, id="no rows yet"),
        pytest.param([{A: "loss\n1\n"}, {A: HIGH}], None, id="no verdict yet"),
    ],
)
def test_earlier_verdict(lab, states, severity):
    gated(lab)
    for files in states:
        lab.commit(files)
    assert word(lab) == "ACCEPT"
    assert (earlier(lab), changes(lab)) == (([("REJECT", severity == "error")], [severity]) if severity else ([], []))


def test_earlier_verdict_outlasts_its_disclosure(lab):
    rejected, accepted = gated(lab).commit({A: LOW}), lab.commit({A: HIGH})
    said = lab.prereg("verdict", "S", "--format", "json", code=1).json
    assert (said["state"], [each["rule"] for each in said["findings"]]) == ("frozen", ["verdict-changed"])
    assert said["earlier"] == [{"commit": rejected, "verdicts": {"primary": "REJECT"}, "replaced": True}]
    assert (said["commit"], lab.finding("verdict-changed").commit) == (accepted, accepted)
    lab.prereg("disclose", A, "--reason", "The first run had a bug.")
    lab.commit({B: gains(0.08)})
    assert (lab.rules(), earlier(lab)) == ([], [("REJECT", True)])
    assert rejected[:7] in lab.prereg("verdict", "S").words


def test_deleted_file_gives_no_verdict_until_that_is_disclosed(lab):
    gated(lab).commit({A: HIGH, B: gains(-1)})
    lab.commit({B: None})
    assert word(lab) is None and "deleted" in lab.verdict().cause
    lab.prereg("disclose", lab.finding("result-deleted").id, "--reason", "The sensor was broken.")
    assert (word(lab), earlier(lab), changes(lab)) == ("ACCEPT", [("REJECT", True)], ["error"])


@pytest.mark.parametrize(
    "keys",
    [
        GATES.replace('"out/*.csv"', '{files: "out/*.csv", rows: 2}'),
        GATES.replace("gates:\n", 'gates:\n  - {id: few, verdict: INCONCLUSIVE, when: "count(t) < 2"}\n'),
    ],
    ids=["promised rows", "gate on the size"],
)
def test_seeds_arrive_one_by_one(lab, keys):
    lab.freeze(with_keys(keys))
    lab.commit({A: LOW})
    lab.commit({B: gains(1)})
    assert (word(lab), earlier(lab), lab.rules()) == ("ACCEPT", [], [])


def test_verdict_on_a_merged_branch_counts(lab):
    gated(lab).branch("side")
    lab.commit({A: LOW})
    lab.commit({A: HIGH})
    lab.switch()
    lab.merge("side")
    assert earlier(lab) == [("REJECT", True)]


def test_one_replacement_among_many_states_is_found(lab):
    gated(lab)
    for rows in range(1, 46):
        lab.commit({A: gains(*[1] * rows), **({B: gains(-99 if rows == 22 else 1)} if rows in (22, 23) else {})})
    assert earlier(lab) == [("REJECT", True)]


def test_versions_count_contents_and_name_the_last_commit(frozen):
    frozen.commit({A: LOW, B: LOW})
    frozen.commit({A: HIGH})
    latest = frozen.commit({A: LOW})
    assert [(result(frozen, path).versions, result(frozen, path).latest == latest) for path in (A, B)] == [
        (2, True),
        (1, False),
    ]
    assert "2 versions" in frozen.prereg("status", "S").words


@pytest.mark.parametrize(("second", "rules"), [("gain\r\n\r\n0.09\r\n", []), (gains(0.08), ["result-overwritten"])])
def test_formatting_is_no_second_attempt(lab, second, rules):
    gated(lab, "one_attempt: true").commit({A: HIGH})
    lab.commit({A: second})
    assert lab.rules() == rules


@pytest.mark.parametrize(("whole", "verdict"), [(True, "REJECT"), (False, "ACCEPT")])
def test_table_follows_its_folder_only_if_all_of_it_moves(lab, whole, verdict):
    gated(lab).commit({A: HIGH, B: gains(0.08), "archive/older.csv": gains(100)})
    lab.commit({A: None, "archive/a.csv": HIGH, **({B: None, "archive/b.csv": gains(0.08)} if whole else {})})
    lab.commit({"archive/c.csv": gains(-1)})
    assert word(lab) == verdict


@pytest.mark.parametrize(("path", "kept"), [(B, True), ("out/next.md", False)])
def test_freezing_a_result_takes_it_out_unless_the_gates_read_it(lab, path, kept):
    gated(lab).commit({A: HIGH, path: gains(-1) if kept else PLAN + "Next.\n"})
    lab.freeze(lab.read(path), path, "T", ["other/"])
    assert (path in lab.stamps(), word(lab)) == (kept, "REJECT" if kept else "ACCEPT")


def test_data_frozen_on_a_branch_from_before_the_freeze_stay_in_the_table(lab):
    gated(lab).commit({A: HIGH, B: gains(-1)})
    lab.branch("side", "HEAD~2")
    lab.freeze(gains(-1), B, "T", ["other/"])
    lab.switch()
    lab.merge("side")
    assert word(lab) == "REJECT"


@pytest.mark.parametrize("into", ["main", "side"])
def test_merge_that_picks_the_better_of_two_results(lab, into):
    gated(lab).branch("side")
    lab.commit({A: LOW})
    lab.switch()
    accepted = lab.commit({A: HIGH})
    lab.switch(into)
    lab.merge("side" if into == "main" else "main", {A: HIGH})
    assert (earlier(lab), changes(lab), lab.verdict().commit) == ([("REJECT", True)], ["error"], accepted)


@pytest.mark.parametrize("now", [None, "loss\n1\n", lfs_pointer(HIGH)], ids=["deleted", "no column", "not fetched"])
def test_earlier_verdict_is_shown_where_today_gives_none(lab, now):
    gated(lab).commit({A: LOW})
    lab.commit({A: now})
    assert (word(lab), [verdict for verdict, _ in earlier(lab)]) == (None, ["REJECT"])
