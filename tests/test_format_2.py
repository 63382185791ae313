"""A ledger of format 2 gives the same answers in every release.

It holds every new key and kind of entry but a timestamp's `files`, which needs an authority's secret key.
"""

from released import cut_to, open_fixture

OUTSIDE_GIT = {
    "out/outside/1.csv": "acc,loss\n0.774120,0.561893\n",
    "private/table/1.csv": "acc,loss\n0.861047,0.392785\n",
}


def test_same_stamps_timings_verdicts_and_finding_ids(tmp_path):
    lab, expected = open_fixture("format-2", tmp_path)
    assert cut_to(expected, lab.prereg("verify", "--strict", "--format", "json").json) == expected


def test_gates_know_files_outside_git_by_their_hashes(tmp_path):
    lab, _ = open_fixture("format-2", tmp_path)
    lab.write(OUTSIDE_GIT)
    assert [lab.verdict(id).verdicts for id in ("OUTSIDE", "PRIVATE")] == [{"primary": "ACCEPT"}] * 2
    lab.write({path: text.replace("0.", "1.") for path, text in OUTSIDE_GIT.items()})
    assert [lab.verdict(id).verdicts for id in ("OUTSIDE", "PRIVATE")] == [{"primary": None}] * 2
