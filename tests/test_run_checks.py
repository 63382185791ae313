"""Results are held to what their runs wrote, and honest work stays clean."""

import pytest
import yaml
from experiments import HIGH, LOW, findings, gains, gated, job, run, sha256, word
from lab import GOOD, PLAN, with_keys

LONG_AGO = {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z"}


def run_in_format_1(lab, files, minute=0, start=None):
    """An entry as the first release wrote it. The files themselves are not written."""
    entry = {"format": 1, "entry": "run", "commit": start or lab.head, "digest": lab.record().digest}
    entry |= {"command": ["train"], "started": f"2027-01-05T10:{minute:02}:00Z", "exit_code": 0}
    entry["wrote"] = {path: f"sha256:{sha256(content)}" for path, content in files.items()}
    lab.write({f".prereg-ledger/S/run-{minute:012}.yaml": yaml.safe_dump(entry)})


@pytest.mark.parametrize("committed_first", [False, True])
@pytest.mark.parametrize(("path", "severity"), [("out/n.txt", "error"), ("out/report.md", "warning")])
def test_result_edited_after_its_run(frozen, path, severity, committed_first):
    run(frozen, {path: "gain 0.02\n"})
    if committed_first:
        frozen.commit({})
    frozen.commit({path: "gain 0.09\n"})
    assert (frozen.stamp(path), findings(frozen)) == (GOOD, [("result-differs-from-run", severity, path)])


def test_disclosure_covers_one_edit_and_not_the_next(frozen):
    run(frozen, {"out/a.csv": LOW})
    frozen.commit({"out/a.csv": HIGH})
    frozen.prereg("disclose", "out/a.csv", "--reason", "The unit was wrong.")
    assert frozen.rules() == []
    frozen.commit({"out/a.csv": gains(0.5)})
    assert frozen.rules() == ["result-differs-from-run"]


@pytest.mark.parametrize(
    ("written", "committed", "differs"),
    [
        ("a,b\r\n1,2\r\n", "a,b\n1,2\n", False),
        ('"a", "b"  \n\n1, 2', "a,b\n1,2\n", False),
        ('{"b": [1.0, 1e-05], "a": "\\u00e9"}', '{\n  "a": "é",\n  "b": [1, 1e-5]\n}\n', False),
        ("a,b\n1,2\n3,4\n", "a,b\n3,4\n1,2\n", True),
        ("1 23\n", "12 3\n", True),
        ('{"a": 1, "b": 2}', '{"a": 2, "b": 1}', True),
        ("\0a  \n", "\0a\n", True),
    ],
)
def test_formatter_is_no_edit(frozen, written, committed, differs):
    run(frozen, {"out/r.txt": written})
    frozen.commit({"out/r.txt": committed})
    assert frozen.rules() == ["result-differs-from-run"] * differs


def test_autocrlf_is_no_edit(frozen):
    frozen.git("config", "core.autocrlf", "true")
    run(frozen, {"out/a.csv": "gain\r\n0.09\r\n"})
    frozen.commit({})
    assert frozen.rules() == []


@pytest.mark.parametrize(
    ("keys", "path", "severity"),
    [("", "out/b.csv", "error"), ("", "out/b.log", "warning"), ("one_attempt: true", "out/b.log", "error")],
)
def test_output_left_out(lab, keys, path, severity):
    run(gated(lab, keys), {"out/a.csv": HIGH, path: LOW})
    lab.commit({path: None})
    assert findings(lab) == [("run-output-missing", severity, path)]
    lab.commit({path: LOW})
    assert findings(lab) == []


@pytest.mark.parametrize(
    ("runs", "missing"),
    [
        pytest.param([(LOW, 0), (HIGH, 0)], 1, id="rerun replaces"),
        pytest.param([(LOW, 0), (gains(0.03), 0), (HIGH, 0)], 2, id="twice"),
        pytest.param([(gains(0.02, 0.3), 0), (gains(0.3, 0.4), 0)], 1, id="first row lost"),
        pytest.param([(HIGH, 0), (HIGH, 0)], 0, id="same bytes"),
        pytest.param([("gain\n", 1), (HIGH, 0)], 0, id="after a failure"),
        pytest.param([(gains(1), 0), (gains(1, 2), 0), (gains(1, 2, 3), 0)], 0, id="appended"),
        pytest.param([(gains(1), 0), (gains(1, 2), 1), (gains(1, 2, 3), 0)], 0, id="appended past a failure"),
    ],
)
def test_several_runs_write_one_file(lab, runs, missing):
    gated(lab)
    for content, code in runs:
        run(lab, {"out/a.csv": content}, code)
    lab.commit({})
    assert findings(lab) == [("run-output-missing", "error", "out/a.csv")] * missing


def test_runs_append_to_a_json_list(frozen):
    run(frozen, {"out/a.json": "[1]\n"})
    run(frozen, {"out/a.json": "[1, 2]\n"})
    frozen.commit({})
    assert frozen.rules() == []


def test_each_run_is_committed_before_the_next(frozen):
    for content in LOW, HIGH:
        run(frozen, {"out/a.csv": content})
        frozen.commit({})
    assert frozen.rules() == []


def test_run_that_is_reverted_to_an_older_result(frozen):
    frozen.commit({"out/a.csv": HIGH})
    run(frozen, {"out/a.csv": LOW})
    frozen.commit({"out/a.csv": HIGH})
    assert frozen.rules() == ["run-output-missing"]


@pytest.mark.parametrize(("content", "rules"), [(LOW, []), (HIGH, ["run-output-missing"])])
def test_output_committed_under_another_name(frozen, content, rules):
    run(frozen, {"out/last.csv": LOW})
    frozen.commit({"out/last.csv": None, "out/seed_1.csv": content})
    assert frozen.rules() == rules


def test_jobs_side_by_side_each_list_their_own_files(lab):
    with job(gated(lab)) as write:
        write({"out/slow.csv": "gain\n"})
        run(lab, {"out/quick.csv": HIGH})
        write({"out/slow.csv": gains(0.08)})
    lab.commit({})
    assert ([each.wrote for each in lab.record().runs], lab.rules()) == ([["out/slow.csv"], ["out/quick.csv"]], [])


@pytest.mark.parametrize(
    ("at_run", "at_commit", "warned"),
    [("2\n", "2\n", False), (None, None, False), ("", "", False), ("2\n", "1\n", True), ("2\n", "3\n", True)],
)
def test_uncommitted_code(frozen, at_run, at_commit, warned):
    frozen.commit({"train.py": "1\n"})
    frozen.write({"train.py": at_run})
    run(frozen, {"out/a.csv": HIGH})
    frozen.commit({} if at_run == at_commit else {"train.py": at_commit})
    assert findings(frozen) == [("run-from-uncommitted-code", "warning", "train.py")] * warned


def test_uncommitted_prose_and_the_code_of_a_failed_run_do_not_matter(frozen):
    frozen.commit({"train.py": "1\n", "paper.md": "One.\n"})
    frozen.write({"train.py": "2\n"})
    run(frozen, {"out/a.csv": "gain\n"}, code=1)
    frozen.write({"train.py": "1\n", "paper.md": "Two.\n"})
    run(frozen, {"out/a.csv": HIGH})
    frozen.commit({"paper.md": "Three.\n"})
    assert frozen.rules() == []


@pytest.mark.parametrize("during", [False, True])
def test_pins_count_while_the_run_lasts(lab, during):
    lab.freeze(with_keys("pins: [NOTES.txt]"))
    run(lab, {"out/a.csv": HIGH, **({"NOTES.txt": "Other.\n"} if during else {})})
    lab.commit({"NOTES.txt": "Start.\n" if during else "Other.\n"})
    assert findings(lab) == [("pin-changed", "error", "NOTES.txt")] * during


def test_old_date_is_no_finding_for_a_logged_result(frozen):
    run(frozen, {"out/a.csv": HIGH})
    frozen.commit({"out/b.csv": LOW}, **LONG_AGO)
    assert findings(frozen) == [("dates-disagree", "error", "out/b.csv")]


@pytest.mark.parametrize("mishap", ["reset", "locked index"])
def test_entry_is_kept_until_it_is_committed(lab, mishap):
    gated(lab).write({".git/index.lock": ""} if mishap == "locked index" else {})
    said = run(lab, {"out/a.csv": LOW}).words
    assert ("could not be staged" in said) == (mishap == "locked index")
    lab.write({".git/index.lock": None} if mishap == "locked index" else {})
    lab.git("reset", "-q", "--hard")
    run(lab, {"out/a.csv": HIGH})
    lab.commit({})
    assert (len(lab.record().runs), lab.rules()) == (2, ["run-output-missing"])


def test_one_attempt_counts_an_entry_that_no_commit_holds(lab):
    run(gated(lab, "one_attempt: true"), {"out/a.csv": LOW})
    lab.git("reset", "-q", "--hard")
    lab.write({"out/a.csv": None})
    assert "one attempt" in lab.refused("run", "S", "--", "git", "--version")


def test_run_in_a_shallow_clone_is_judged_in_the_whole_one(lab):
    gated(lab).commit({"code.py": "pass\n"})
    clone = lab.clone("--depth=1")
    assert "It wrote out/a.csv" in run(clone, {"out/a.csv": HIGH}).words
    clone.commit({})
    lab.git("pull", "-q", str(clone.path), "main")
    assert (lab.stamp("out/a.csv"), lab.rules(), word(lab)) == (GOOD, [], "ACCEPT")


@pytest.mark.parametrize(
    ("committed", "rules"),
    [('{"a": 1}', []), ('{\r\n  "a": 1\r\n}\r\n', []), ('{"a": 2}', ["result-differs-from-run"])],
)
def test_format_1_run_holds_only_a_hash(frozen, committed, rules):
    run_in_format_1(frozen, {"out/a.json": '{"a": 1}'})
    frozen.commit({"out/a.json": committed})
    assert frozen.rules() == rules


def test_format_1_run_may_list_the_file_of_a_job_beside_it(lab):
    run_in_format_1(gated(lab), {"out/a.csv": HIGH, "out/b.csv": "gain\n"})
    run_in_format_1(lab, {"out/a.csv": HIGH, "out/b.csv": gains(0.08)}, minute=1)
    lab.commit({"out/a.csv": HIGH, "out/b.csv": gains(0.08)})
    assert (lab.rules(), word(lab)) == ([], "ACCEPT")


@pytest.mark.parametrize(("start", "timing"), [("HEAD~", "after"), ("HEAD", "before"), (None, "before")])
def test_format_1_run_lies_at_its_commit_unless_a_rebase_took_that(frozen, start, timing):
    frozen.commit({"plan.md": PLAN + "\n## Note 2027-01-05\n\nChecked.\n"})
    run_in_format_1(frozen, {"out/a.csv": HIGH}, start=frozen.git("rev-parse", start) if start else "f" * 40)
    frozen.commit({"out/a.csv": HIGH})
    assert (frozen.stamp("out/a.csv"), frozen.blocks()) == (GOOD, [("note", f"{timing}-results")])


def test_later_run_does_not_excuse_an_old_date(frozen):
    frozen.commit({"out/a.csv": HIGH}, **LONG_AGO)
    run(frozen, {"out/a.csv": HIGH})
    frozen.commit({})
    assert frozen.rules() == ["dates-disagree"]


def test_output_is_not_lost_to_a_job_that_fails_beside_it(lab):
    with job(gated(lab)) as write, job(lab, code=1):
        write({"out/b.csv": LOW})
    lab.commit({"out/a.csv": HIGH, "out/b.csv": None})
    assert findings(lab) == [("run-output-missing", "error", "out/b.csv")]


def test_temporary_file_of_a_job_beside_it_is_not_missed(lab):
    with job(gated(lab)) as slow:
        with job(lab) as quick:
            slow({"out/b.csv.tmp": "gain\n"})
            quick({"out/a.csv": HIGH})
        slow({"out/b.csv.tmp": None, "out/b.csv": gains(0.08)})
    lab.commit({})
    assert lab.rules() == []


@pytest.mark.parametrize("moved", [False, True])
def test_runs_reuse_a_name_whose_content_was_put_aside(frozen, moved):
    run(frozen, {"out/last.csv": LOW})
    if moved:
        frozen.commit({})
        frozen.move("out/last.csv", "out/first.csv")
    frozen.write({"out/first.csv": LOW})
    run(frozen, {"out/last.csv": HIGH})
    frozen.commit({})
    assert frozen.rules() == []


def test_output_renamed_out_of_its_table_is_missing(lab):
    run(gated(lab), {"out/a.csv": HIGH, "out/b.csv": LOW})
    lab.commit({"out/b.csv": None, "out/b.csv.bak": LOW})
    assert findings(lab) == [("run-output-missing", "error", "out/b.csv")]


def test_runs_may_overwrite_their_saved_settings(frozen):
    for seed in 1, 2:
        run(frozen, {"out/.hydra/config.yaml": f"seed: {seed}\n", f"out/{seed}.csv": gains(seed)})
    frozen.commit({})
    assert frozen.rules() == []


def test_output_that_is_only_named_like_settings_is_missed(frozen):
    run(frozen, {"out/env_maze.json": '{"reward": 12.5}', "out/env_pong.json": '{"reward": 99.5}'})
    frozen.commit({"out/env_maze.json": None})
    assert frozen.rules() == ["run-output-missing"]


@pytest.mark.parametrize(("merged", "rules"), [(gains(1, 2, 3), []), (gains(1, 2, 4), ["result-differs-from-run"])])
def test_rows_of_two_branches_are_merged(frozen, merged, rules):
    frozen.git("branch", "side")
    for name, row in ("side", 2), ("main", 3):
        frozen.switch(name)
        run(frozen, {"out/a.csv": gains(1, row)})
        frozen.commit({})
    frozen.merge("side", {"out/a.csv": merged})
    assert frozen.rules() == rules


def test_entry_that_a_reset_took_is_reported_until_it_is_restored(frozen):
    run(frozen, {"out/a.csv": HIGH})
    assert frozen.rules() == []
    frozen.git("reset", "-q", "--hard")
    assert frozen.rules() == ["run-not-committed"]
    frozen.prereg("restore", "S")
    frozen.commit({})
    assert (frozen.rules(), len(frozen.record().runs)) == ([], 1)


@pytest.mark.parametrize(("shared", "severity"), [(False, "error"), (True, "warning")])
def test_format_1_output_left_out_is_an_error_only_if_the_run_was_alone(lab, shared, severity):
    run_in_format_1(gated(lab), {"out/a.csv": HIGH, "out/b.csv": LOW})
    if shared:
        run_in_format_1(lab, {"out/a.csv": HIGH}, minute=1)
    lab.commit({"out/a.csv": HIGH})
    assert (lab.stamps(), findings(lab)) == ({"out/a.csv": GOOD}, [("run-output-missing", severity, "out/b.csv")])
