"""Results that are known by a hash: pointers of DVC and Git LFS, ignored outputs, and private data."""

import pytest
from experiments import (
    HIGH,
    LOW,
    LOWER_BAR,
    dvc_cache,
    dvc_listing,
    dvc_lock,
    dvc_output,
    dvc_pointer,
    findings,
    gains,
    gated,
    lfs_pointer,
    md5,
    measurements,
    result,
    run,
    sha256,
    word,
)
from lab import GOOD, PLAN, numbers, with_keys

A, B = "out/a.csv", "out/b.csv"
POINTERS = {
    "lfs": lambda path, content: {path: lfs_pointer(content)},
    "dvc": dvc_pointer,
    "lock": lambda path, content: {"dvc.lock": dvc_lock({path: content})},
}
each_pointer = pytest.mark.parametrize("point", POINTERS.values(), ids=POINTERS)


def cache(lab, content):
    name = sha256(content)
    lab.write({f".git/lfs/objects/{name[:2]}/{name[2:4]}/{name}": content})
    dvc_cache(lab, content)


@pytest.fixture
def ignoring(lab):
    """A gated study whose results git ignores."""
    lab.commit({".gitignore": "/out/*.csv\n"})
    return gated(lab)


@each_pointer
def test_pointer_stands_for_its_file(lab, point):
    gated(lab).commit(point(A, HIGH))
    found = result(lab, A)
    assert (lab.stamps(), found.in_git, found.sighted_by, lab.rules()) == ({A: GOOD}, False, "pointer", [])
    assert word(lab) is None and " pull`" in lab.verdict().cause
    cache(lab, HIGH)
    assert word(lab) == "ACCEPT"


@each_pointer
def test_pointer_before_the_freeze_dates_the_file(lab, point):
    lab.commit(point("old/a.csv", HIGH))
    lab.freeze()
    lab.prereg("link", "S", "old/")
    lab.commit({"old/a.csv": HIGH})
    assert (lab.stamps(), lab.rules()) == ({"old/a.csv": ("retrospective", "result-first")}, ["retrospective-result"])


@each_pointer
@pytest.mark.parametrize(("committed", "differs"), [(HIGH, False), (HIGH + "\n", False), (LOW, True)])
def test_pointer_is_held_to_its_run(lab, point, committed, differs):
    dvc_cache(gated(lab))
    run(lab, {A: HIGH})
    lab.commit({A: None, **point(A, committed)})
    cache(lab, committed)
    assert findings(lab) == [("result-differs-from-run", "error", A)] * differs


@each_pointer
def test_replaced_pointer_keeps_the_earlier_verdict(lab, point):
    gated(lab)
    for content in LOW, HIGH:
        cache(lab, content)
        lab.commit(point(A, content))
    assert (result(lab, A).versions, lab.rules()) == (2, ["verdict-changed"])


@each_pointer
def test_moving_a_result_out_of_git_is_no_second_attempt(lab, point):
    gated(lab, "one_attempt: true").commit({A: HIGH})
    lab.commit({A: None, **point(A, HIGH)})
    assert (lab.stamps(), lab.rules()) == ({A: GOOD}, [])


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({A: HIGH}, "ACCEPT"),
        ({A: HIGH.replace("\n", "\r\n")}, "ACCEPT"),
        ({f".dvc/cache/{md5(HIGH)[:2]}/{md5(HIGH)[2:]}": HIGH}, "ACCEPT"),
        ({".dvc/config": "[cache]\ndir = ../store\n", f"store/{md5(HIGH)[:2]}/{md5(HIGH)[2:]}": HIGH}, "ACCEPT"),
        ({A: gains(1)}, None),
        ({".dvc/config": "no [section", f".dvc/cache/{md5(HIGH)[:2]}/{md5(HIGH)[2:]}": gains(1)}, None),
    ],
)
def test_gates_read_only_bytes_that_have_the_hash(lab, files, verdict):
    gated(lab).commit(dvc_pointer(A, HIGH))
    lab.write(files)
    assert word(lab) == verdict


def test_folder_is_one_result_until_its_listing_is_fetched(lab):
    folder = {"a.csv": HIGH, "deep/b.txt": "Other.\n"}
    gated(lab).commit(dvc_pointer("out", folder))
    assert (lab.stamps(), lab.rules(), word(lab)) == ({"out/": GOOD}, [], None)
    dvc_cache(lab, folder)
    assert (lab.stamps(), lab.rules(), word(lab)) == ({A: GOOD, "out/deep/b.txt": GOOD}, [], "ACCEPT")


def test_unlisted_folder_before_the_freeze_leaves_its_study_unproven(lab):
    before, after = {"other.txt": "Other.\n"}, {"other.txt": "Other.\n", "a.csv": HIGH}
    lab.commit(dvc_pointer("store", before))
    lab.freeze()
    lab.freeze(PLAN + "Another.\n", "other.md", "T", ["other/"])
    lab.prereg("link", "S", "store/*.csv")
    dvc_cache(lab, after)
    lab.commit({**dvc_pointer("store", after), "other/r.txt": "1\n"})
    assert (lab.record().stamp, lab.record("T").stamp) == ("unproven", "prospective")
    assert "dvc fetch" in lab.prereg("verify", code=3).words
    dvc_cache(lab, before)
    assert (lab.stamp("store/a.csv"), lab.rules()) == (GOOD, [])


def test_unlisted_folder_makes_an_amendment_late(lab):
    gated(lab).commit(dvc_pointer("out", {"a.csv": LOW}))
    lab.append(LOWER_BAR)
    dvc_cache(lab, folder := {"a.csv": LOW, "b.csv": LOW})
    lab.commit(dvc_pointer("out", folder))
    assert (word(lab), lab.blocks()) == ("REJECT", [("amendment", "after-results")])


def test_file_that_leaves_a_folder_is_deleted(frozen):
    for folder in {"a.csv": HIGH, "b.csv": LOW}, {"a.csv": HIGH}:
        dvc_cache(frozen, folder)
        frozen.commit(dvc_pointer("out", folder))
    assert findings(frozen) == [("result-deleted", "error", B)]


@pytest.mark.parametrize(
    "files",
    [
        {"out/sub/a.dvc": "wdir: ..\nouts:\n" + dvc_output("a.csv", HIGH)},
        {"dvc.lock": dvc_lock({"a.csv": HIGH}), "dvc.yaml": "stages:\n  train: {cmd: x, wdir: out}\n"},
        {"out/dvc.lock": dvc_lock({"a.csv": HIGH, "s3://bucket/b.csv": LOW, "../../b.csv": LOW})},
        {"dvc.lock": "train:\n  outs:\n" + dvc_output(A, HIGH, "  ")},
        {"out.dvc": f"outs:\n- path: out\n  files:\n  - {{relpath: a.csv, md5: {md5(HIGH)}}}\n"},
    ],
    ids=["wdir", "wdir of a stage", "outside the repository", "lock of DVC 1", "files inline"],
)
def test_ways_in_which_dvc_names_a_file(frozen, files):
    frozen.commit(files)
    assert (frozen.stamps(), frozen.rules()) == ({A: GOOD}, [])


@pytest.mark.parametrize(
    "text",
    [
        "<<<<<<< HEAD\nouts:\n=======\n",
        "[]\n",
        "outs: 3\n",
        "outs:\n- {path: b.csv, md5: ../../secret}\n",
        f"outs:\n- {{md5: {md5(LOW)}}}\n",
        f"outs:\n- path: d\n  files:\n  - {{relpath: ../../x, md5: {md5(LOW)}}}\n",
        b"\xff\0",
        "#" * 2**26,
    ],
    ids=["conflict", "list", "number", "no hash", "no path", "leaves its folder", "binary", "huge"],
)
def test_bad_pointer_is_named_and_hides_nothing_else(frozen, text):
    frozen.commit({**dvc_pointer(A, HIGH), f"{B}.dvc": text})
    assert (frozen.stamps(), findings(frozen)) == ({A: GOOD}, [("pointer-invalid", "warning", f"{B}.dvc")])


def test_pointer_that_was_broken_for_a_while_keeps_its_file(frozen):
    for files in dvc_pointer(A, HIGH), {f"{A}.dvc": "outs: 3\n"}, dvc_pointer(A, HIGH):
        frozen.commit(files)
    assert (frozen.stamps(), frozen.rules()) == ({A: GOOD}, [])


def test_listing_that_is_no_list_is_named(frozen):
    name = md5("Not JSON")
    frozen.commit({"out.dvc": f"outs:\n- {{path: out, md5: {name}.dir}}\n"})
    frozen.write({f".dvc/cache/{name[:2]}/{name[2:]}.dir": "Not JSON"})
    assert "listing" in frozen.finding("pointer-invalid").message


def test_listing_that_lacks_its_hash_is_not_read(frozen):
    name = md5(dvc_listing({"a.csv": LOW}))
    frozen.commit(dvc_pointer("out", {"a.csv": LOW}))
    frozen.write({f".dvc/cache/{name[:2]}/{name[2:]}.dir": dvc_listing({"a.csv": HIGH})})
    assert frozen.stamps() == {"out/": GOOD}


@pytest.mark.parametrize(("content", "rules"), [(LOW, []), (HIGH, ["pin-changed"])])
def test_pinned_file_in_dvc(lab, content, rules):
    lab.commit(dvc_pointer("data.csv", LOW))
    lab.freeze(with_keys("pins: [data.csv.dvc]"))
    lab.commit({**dvc_pointer("data.csv", content), "out/r.txt": "1\n"})
    assert lab.rules() == rules


def test_ignored_output_of_a_run(ignoring):
    run(ignoring, {A: HIGH})
    ignoring.commit({})
    assert (ignoring.stamps(), result(ignoring, A).in_git, word(ignoring)) == ({A: GOOD}, False, "ACCEPT")
    clone = ignoring.clone()
    assert (clone.stamps(), clone.rules(), word(clone)) == ({A: GOOD}, [], None)
    assert "kept outside git" in clone.verdict().cause
    ignoring.write({A: gains(1)})
    assert word(ignoring) is None


@pytest.mark.parametrize("commit_between", [False, True])
@pytest.mark.parametrize(("second", "rules"), [(HIGH, ["run-output-missing"]), (gains(0.02, 0.03), [])])
def test_only_the_last_content_of_an_ignored_path_is_kept(ignoring, second, rules, commit_between):
    run(ignoring, {A: LOW})
    if commit_between:
        ignoring.commit({})
    run(ignoring, {A: second})
    ignoring.commit({})
    assert [rule for rule in ignoring.rules() if rule != "content-unchecked"] == rules


def test_ignored_output_of_a_failed_run_is_no_result(ignoring):
    run(ignoring, {A: "gain\n"}, code=1)
    ignoring.commit({})
    assert (ignoring.stamps(), ignoring.rules()) == ({}, [])


def test_private_data_are_entered_by_their_hashes(ignoring):
    ignoring.write({A: gains(0.0987)})
    assert (ignoring.record().not_entered, ignoring.stamps()) == ([A], {})
    assert "--hash" in ignoring.prereg("status", "S").words
    ignoring.prereg("link", "S", "out/", "--hash")
    assert (ignoring.record().not_entered, ignoring.stamps(), word(ignoring)) == ([], {A: GOOD}, "ACCEPT")
    assert "0.0987" not in ignoring.git("log", "-p")
    assert "entered already" in ignoring.refused("link", "S", "out/", "--hash")
    ignoring.write({A: HIGH})
    ignoring.prereg("link", "S", "out/", "--hash")
    assert (result(ignoring, A).versions, word(ignoring)) == (2, "ACCEPT")


def test_hash_does_not_hide_an_edit_after_the_run(ignoring):
    run(ignoring, {A: LOW})
    ignoring.commit({A: HIGH})
    ignoring.prereg("link", "S", "out/", "--hash")
    assert ignoring.finding("result-differs-from-run").fails


def test_hash_mends_an_output_that_must_stay_out_of_git(frozen):
    run(frozen, {A: LOW})
    frozen.git("commit", "-qm", "Run")
    assert frozen.rules() == ["run-output-missing"]
    assert "does not ignore" in frozen.prereg("link", "S", A, "--hash").words
    assert (frozen.stamps(), frozen.rules()) == ({A: GOOD}, [])


def test_hash_needs_a_file_that_git_never_held(frozen):
    assert "no file outside git" in frozen.refused("link", "S", "out/", "--hash")
    frozen.commit({A: LOW})
    frozen.commit({A: None})
    frozen.write({A: HIGH})
    assert "has held this file" in frozen.refused("link", "S", "out/", "--hash")


@pytest.mark.parametrize("kept", ["git", "dvc", "hash"])
def test_deletion_is_disclosed_in_its_own_commit(lab, kept):
    gated(lab).commit({A: HIGH, ".gitignore": "" if kept == "git" else B})
    lab.commit({B: gains(0.08), **(dvc_pointer(B, gains(0.08)) if kept == "dvc" else {})})
    if kept == "hash":
        lab.prereg("link", "S", B, "--hash")
    assert "no finding" in lab.refused("disclose", B, "--reason", "Consent was withdrawn.")
    lab.stage({B: None, **({f"{B}.dvc": None} if kept == "dvc" else {})})
    lab.prereg("disclose", B, "--reason", "Consent was withdrawn.")
    lab.commit({})
    assert (lab.rules(), result(lab, B).deleted, word(lab)) == ([], True, "ACCEPT")
    assert lab.finding("result-deleted").reason == "Consent was withdrawn."


@pytest.mark.parametrize(
    ("seen", "rules"),
    [
        ("[{file: ../outside.csv, sha256: 'sha256:%s'}]" % ("0" * 64), []),
        ("[{file: ''}, {file: out/gone.csv}]", []),
        ("[{file: out/b.csv, sha256: nonsense}]", ["ledger-invalid"]),
        ("3", ["ledger-invalid"]),
    ],
)
def test_odd_entry_hides_no_result(lab, seen, rules):
    entry = f"format: 2\nentry: seen\nkept_outside: true\nseen: {seen}\n"
    gated(lab).commit({A: HIGH, ".prereg-ledger/S/seen-000000000000.yaml": entry})
    assert (lab.stamps(), lab.rules(), word(lab)) == ({A: GOOD}, rules, "ACCEPT")


@pytest.mark.parametrize("content", [measurements("raw"), numbers("raw")], ids=["decimals", "words"])
@pytest.mark.parametrize("spoil", [("outs", "deps"), ("stages", "<<<<<<< HEAD\nstages")], ids=["input", "conflict"])
def test_hash_anywhere_in_an_older_pointer_counts(lab, spoil, content):
    lab.commit({"dvc.lock": dvc_lock({"out/raw.txt": content}).replace(*spoil)})
    lab.freeze()
    lab.commit({"dvc.lock": None, "out/raw.txt": content, A: measurements("new")})
    assert lab.stamp(A) == GOOD and lab.stamp("out/raw.txt")[0] in ("unproven", "retrospective")


def test_file_stays_while_one_pointer_names_it(frozen):
    for files in {"dvc.lock": dvc_lock({A: HIGH})}, dvc_pointer(A, HIGH), {"dvc.lock": None}:
        frozen.commit(files)
    assert (frozen.stamps(), frozen.rules()) == ({A: GOOD}, [])


@each_pointer
def test_clone_says_that_it_lacks_a_replaced_table(lab, point):
    gated(lab).commit(point(A, LOW))
    cache(lab, HIGH)
    lab.commit(point(A, HIGH))
    assert (word(lab), findings(lab)) == ("ACCEPT", [("content-unchecked", "warning", A)])


@pytest.mark.parametrize("whole", [True, False])
def test_runs_that_add_up_to_a_folder_stand_for_its_listing(ignoring, whole):
    dvc_cache(ignoring)
    run(ignoring, {A: HIGH, B: LOW})
    run(ignoring, {"out/c.csv": gains(1)})
    ignoring.commit(dvc_pointer("out", {"a.csv": HIGH, "c.csv": gains(1), **({"b.csv": LOW} if whole else {})}))
    expected = ([A, B, "out/c.csv"], []) if whole else (["out/"], ["content-unchecked"])
    assert (list(ignoring.stamps()), ignoring.rules()) == expected


def test_folder_that_was_declared_without_its_listing_declares_its_files(lab):
    before, after = {"a.csv": LOW}, {"a.csv": LOW, "b.csv": HIGH}
    lab.commit(dvc_pointer("out", before))
    lab.freeze(results_seen=True)
    dvc_cache(lab, before, after)
    lab.commit(dvc_pointer("out", after))
    assert (lab.stamp(A)[0], lab.stamp(B), lab.rules()) == ("retrospective", GOOD, [])


def test_unlisted_folder_hides_no_retrospective_result(lab):
    lab.commit({"old/a.csv": LOW, **dvc_pointer("old/store", {"b.csv": HIGH})})
    lab.freeze()
    lab.prereg("link", "S", "old/")
    assert (lab.stamp("old/a.csv")[0], lab.verify().exit_code) == ("retrospective", 1)


def test_result_that_moves_into_an_unlisted_folder_is_not_deleted(frozen):
    frozen.commit({A: HIGH})
    frozen.commit({A: None, **dvc_pointer("out", {"a.csv": HIGH})})
    assert "result-deleted" not in frozen.rules()


@pytest.mark.parametrize(("committed", "versions"), [(LOW, 1), (HIGH, 2)])
def test_hashed_version_still_counts_once_git_holds_the_path(lab, committed, versions):
    lab.commit({".gitignore": "/out\n"})
    lab.freeze(with_keys("one_attempt: true"))
    lab.write({A: LOW})
    lab.prereg("link", "S", "out/", "--hash")
    lab.commit({".gitignore": None, A: committed})
    assert (result(lab, A).versions, lab.rules()) == (versions, ["result-overwritten"] * (versions - 1))


def test_run_after_git_held_a_path_does_not_stand_for_it(frozen):
    frozen.commit({A: LOW})
    frozen.commit({A: None, ".gitignore": "/out\n"})
    run(frozen, {A: HIGH})
    frozen.commit({})
    assert result(frozen, A).deleted and "result-deleted" in frozen.rules()


@pytest.mark.parametrize("source", ["pilot", "other"])
def test_a_copy_in_another_layout_is_found_through_the_cache(lab, source):
    old, new = measurements("pilot"), measurements(source).replace("\n", "\r\n")
    dvc_cache(lab, old, new)
    lab.commit(dvc_pointer("pilot/a.csv", old))
    gated(lab).commit(dvc_pointer("out/a.csv", new))
    assert result(lab, "out/a.csv").stamp == ("unproven" if source == "pilot" else "prospective")


@pytest.mark.parametrize(("later", "rules"), [(LOW + "0.03\n", []), (HIGH, ["run-output-missing"])])
def test_private_data_that_an_amendment_saw_may_grow_but_not_be_replaced(lab, later, rules):
    gated(lab).commit({".gitignore": "out/\n"})
    lab.write({"out/a.csv": LOW.replace("\n", "\r\n")})
    lab.prereg("amend", "S", "--kind", "note", "-m", "Collection goes on.")
    lab.write({"out/a.csv": later})
    lab.prereg("link", "S", "out/", "--hash")
    assert lab.rules() == rules
