"""`audit` and `adopt`, on repositories that never used the tool."""

import shlex

import pytest
from documents import word
from lab import EDITED, GOOD, PLAN, block, numbers

import prereg_ledger

RECORD, RESULT = "NAP_PREREG.md", "NAP_RESULT.md"
STATUS = "Status: awaiting data.\n\n"


def audit(lab, **options):
    return prereg_ledger.audit(lab.path, **options)


def test_nothing_checked_is_no_pass_and_the_guess_runs(lab):
    lab.prereg("audit", code=3)
    lab.commit({"my idea.md": PLAN})
    assert "no record was found" in lab.prereg("audit", code=3).words
    lab.commit({"data/a.csv": numbers("a")})
    clone = lab.clone("--bare").path
    guess = lab.prereg("audit", clone, code=3).out.rpartition("Best guess: prereg ")[2]
    assert shlex.split(guess) == ["audit", str(clone), "--pair", "my idea.md", "data/a.csv"]
    assert "1 prospective" in lab.prereg(*shlex.split(guess)).words


def test_plan_without_a_result_exits_3(lab):
    lab.commit({RECORD: PLAN, "WALK_PREREG.md": "# Walks\n\nH1: They help.\n"})
    lab.commit({"WALK_PREREG.md": None})
    said = lab.prereg("audit", code=3).words
    for line in f"without a result (1): {RECORD}", "deleted (1): WALK_PREREG.md", "Nothing was checked":
        assert line in said


def test_many_studies_fit_one_screen_with_the_worst_first(lab, monkeypatch):
    monkeypatch.setenv("LINES", "24")
    lab.commit({f"S{n}_PREREG.md": f"{PLAN}Study {n}.\n" for n in range(30)})
    lab.commit({f"S{n}_RESULT.md": numbers(n) for n in range(31)} | {f"results/{n}.csv": "1,2\n" for n in "abc"})
    lab.commit({"S30_PREREG.md": PLAN, "S7_PREREG.md": EDITED})
    lines = lab.prereg("audit", code=1).out.splitlines()
    assert len(lines) <= 24
    assert [" ".join(line.split()) for line in lines[:6]] == [
        "31 studies: 29 prospective, 1 altered, 1 retrospective.",
        "",
        "retrospective S30_PREREG.md",
        "before the plan: S30_RESULT.md",
        "altered S7_PREREG.md",
        "the plan was rewritten with or after S7_RESULT.md",
    ]
    assert "Results without a plan (3): 3 in results/" in lines
    assert "-Accept if the gain is at least 0.05" in lab.prereg("audit", "--records", "S7_PREREG.md", code=1).out


@pytest.mark.parametrize(
    ("later", "drift", "stamp"),
    [
        (STATUS + PLAN.replace("\n", "\r\n"), "none", "prospective"),
        (STATUS + PLAN.replace("nap ", "nap\n"), "none", "prospective"),
        (STATUS + PLAN + block(), "appended", "prospective"),
        ("Status: done.\n\n" + PLAN, "status-only", "prospective"),
        (f"> **Outcome:** refuted.\n>\n> The gain was 0.01.\n\n{STATUS}{PLAN}", "outcome-only", "prospective"),
        (f"Status: done.\n\n{PLAN}\n## What happened\n\nNo gain.\n{block()}", "outcome-only", "prospective"),
        (f"Status: closed.\nThe gain was 0.01.\n\n{PLAN}", "outcome-only", "prospective"),
        (STATUS + PLAN.replace("recall.", "recall. **Status: refuted.**"), "outcome-only", "prospective"),
        (f"> **Outcome:** confirmed.\n\n{STATUS}{EDITED}", "rewritten", "altered"),
        (f"> **Outcome:** confirmed.\n\nOutliers are dropped.\n\n{STATUS}{PLAN}", "inserted", "altered"),
        (f"> **Outcome:** we now predict a loss.\n\n{STATUS}{PLAN}", "inserted", "altered"),
        (f"{STATUS}{PLAN}\n## Expected results\n\nA loss.\n", "inserted", "altered"),
        (STATUS + PLAN + "\nOr 0.01.\n", "inserted", "altered"),
        (STATUS + EDITED, "rewritten", "altered"),
        (None, "rewritten", "altered"),
    ],
)
def test_drift_counts_from_just_before_the_result(lab, later, drift, stamp):
    lab.commit({RECORD: "A first draft.\n"})
    lab.commit({RECORD: STATUS + PLAN})
    lab.commit({RECORD: later, RESULT: numbers("r")})
    result = audit(lab, pairs=[(RECORD, RESULT)]).results[0]
    assert (result.drift, result.stamp, bool(result.diff)) == (drift, stamp, drift != "none")


@pytest.mark.parametrize(("held", "drift"), [("TBD", "outcome-only"), ("We expect a gain.", "rewritten")])
def test_filling_in_a_results_section(lab, held, drift):
    lab.commit({RECORD: f"{PLAN}\n## Results\n\n{held}\n"})
    lab.commit({RECORD: f"{PLAN}\n## Results\n\nA loss.\n", RESULT: numbers("r")})
    assert audit(lab).results[0].drift == drift


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ("## Deviations\n\nNone so far.\n", "## Deviations\n\nOne site closed.\n", "deviation"),
        ("## Amendments\n\n| What |\n|---|\n", "## Amendments\n\n| What |\n|---|\n| Fewer seeds |\n", "amendment"),
        ("", block(), "amendment"),
    ],
)
def test_logged_change_is_a_late_block_wherever_it_stands(lab, before, after, kind):
    lab.commit({RECORD: f"{PLAN}\n{before}\n## References\n\nNone.\n"})
    lab.result(RESULT)
    lab.commit({RECORD: f"{PLAN}\n{after}\n## References\n\nNone.\n"})
    report = audit(lab)
    assert (report.results[0].drift, report.results[0].stamp) == ("appended", "prospective")
    assert [(each.kind, each.timing) for each in report.records[0].blocks] == [(kind, "after-results")]
    assert kind in lab.prereg("audit").out
    lab.prereg("adopt")
    assert (lab.stamp(RESULT), lab.rules()) == (GOOD, [])


def test_drift_counts_from_the_earliest_result_of_the_study(lab):
    first = lab.commit({RECORD: "A first draft.\n"})
    standing = lab.commit({RECORD: PLAN})
    lab.result("runs/nap.json")
    lab.commit({RECORD: EDITED})
    lab.result(RESULT)
    report = audit(lab)
    assert [each.stamp for each in report.results] == ["altered", "altered"]
    assert [each.message for each in report.findings] == ["The record was rewritten with or after runs/nap.json."]
    (record,) = report.records
    assert (record.freeze_commit, record.audit.plan_commit, record.audit.rewrites) == (first, standing, [standing])


@pytest.mark.parametrize(
    ("path", "text", "stamp"),
    [(RECORD, PLAN, "prospective"), (f"docs/{RECORD}", PLAN, "prospective"), (RECORD, EDITED, "altered")],
)
def test_plan_deleted_and_restored(lab, path, text, stamp):
    lab.commit({RECORD: PLAN})
    lab.commit({RECORD: None})
    lab.result(RESULT)
    lab.commit({path: text})
    assert [(each.path, each.stamp) for each in audit(lab).records] == [(path, stamp)]


@pytest.mark.parametrize(("words", "drift"), [("Accept at  0.05", "none"), ("Accept at 0.01", "rewritten")])
def test_word_plan_is_compared_by_its_words(lab, words, drift):
    lab.commit({"prereg.docx": word("Naps help. " * 50 + "Accept at 0.05")})
    lab.commit({"prereg.docx": word("Naps help. " * 50 + words), RESULT: numbers("r")})
    (result,) = audit(lab).results
    assert (result.drift, "0.01" in result.diff) == (drift, drift != "none")
    assert ("[-0.05-] {+0.01+}" in lab.prereg("audit", code=None).out) == (drift != "none")


@pytest.mark.parametrize(
    ("tag", "frozen_at", "stamp"),
    [
        ("v0.1", None, "prospective"),
        ("v0.1", "v0.1", "altered"),
        ("v0.1-prereg", None, "altered"),
        ("v0.1-prereg", "HEAD", "prospective"),
        ("before-prereg", None, "prospective"),
    ],
)
def test_registered_version(lab, tag, frozen_at, stamp):
    lab.commit({RECORD: PLAN})
    lab.git("tag", "-a", "-m", "Mark", tag)
    lab.commit({RECORD: EDITED})
    lab.result(RESULT)
    assert audit(lab, frozen_at=frozen_at).records[0].stamp == stamp
    prereg_ledger.adopt(lab.path, frozen_at=frozen_at)
    lab.git("tag", "-d", tag)
    assert (lab.stamp(RESULT)[0], lab.rules()) == (stamp, [])


def test_version_registered_after_the_result_and_bad_revisions(lab):
    lab.commit({"notes.txt": "Start.\n"})
    lab.commit({RECORD: PLAN})
    lab.result(RESULT)
    lab.commit({RECORD: EDITED})
    assert audit(lab, frozen_at="HEAD").results[0].relation == "result-first"
    assert "no plan at `HEAD~3`" in lab.refused("audit", "--frozen-at", "HEAD~3", code=2)
    assert "not in the audited history" in lab.refused("audit", "--rev", "HEAD~", "--frozen-at", "HEAD", code=2)


@pytest.mark.parametrize(
    ("words", "others", "facts"),
    [
        ("Registered at https://osf.io/ab3de/.\n", 0, ("osf.io/ab3de", False)),
        ("The data are at https://osf.io/ab3de/.\n", 0, (None, False)),
        ("", 30, (None, True)),
    ],
)
def test_git_cannot_date_a_plan_from_elsewhere(lab, words, others, facts):
    lab.result(RESULT)
    lab.commit({RECORD: PLAN + words} | {f"code/{n}.R": f"{n}\n" for n in range(others)})
    found = audit(lab).records[0].audit
    assert (found.registry, found.bulk_import) == facts
    assert ("cannot date" in lab.prereg("audit", code=1).words) == any(facts)


@pytest.mark.parametrize("together", [True, False])
def test_record_that_holds_its_own_outcome(lab, together):
    if not together:
        lab.commit({RECORD: PLAN})
    lab.commit({RECORD: PLAN + "\n## Outcome (recorded 2027-01-09)\n\nThe gain was 0.2.\n"})
    (result,) = audit(lab).results
    assert (result.path, result.relation) == (RECORD, "same-commit" if together else "strict-ancestor")


@pytest.mark.parametrize(("last", "code"), [(numbers("again"), 0), ("", 1)], ids=["back", "empty"])
def test_result_that_was_built_again_is_no_error(lab, last, code):
    for files in {RECORD: PLAN}, {RESULT: numbers("r")}, {RESULT: None}, {RESULT: last}:
        lab.commit(files)
    report = audit(lab)
    assert ({each.rule for each in report.findings}, report.exit_code) == ({"result-deleted"}, code)


def test_title_of_a_latex_plan(lab):
    lab.commit({"prereg.tex": "\\usepackage{babel}\n\\title{Naps and \\emph{recall}}\n\nH1: They help.\n"})
    assert audit(lab).records[0].title == "Naps and recall"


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
    lab.git("config", "uploadpack.allowFilter", "true")
    blobless = lab.clone("--bare", "--filter=blob:none", name="blobless")
    assert blobless.prereg("audit", *flags, "--frozen-at", "HEAD", code=3).json["results"][0]["stamp"] == "unproven"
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


def test_adopt_takes_the_whole_study(lab):
    lab.commit({"paper.md": "# Naps\n\n## Results\n", "data/pilot/a.csv": numbers("pilot")})
    lab.commit({"prereg.Rmd": PLAN, "prereg.html": f"<p>{PLAN}</p>\n"})
    lab.commit({f"data/raw/{name}.csv": numbers(name) for name in "ab"})
    lab.commit({"paper.md": "# Naps\n\n## Results\n\nThe gain was 0.2.\n"})
    assert "its input: data/pilot/a.csv" in lab.prereg("adopt", "--dry-run").words
    (entry,) = prereg_ledger.adopt(lab.path).entries
    assert [seal.path for seal in entry.files] == ["prereg.html"]
    lab.result("data/raw/c.csv")
    assert lab.stamps() == dict.fromkeys(["paper.md", *(f"data/raw/{name}.csv" for name in "abc")], GOOD)


def test_adopt_cannot_replace_a_freeze(lab):
    lab.commit({RECORD: PLAN})
    lab.result(RESULT)
    lab.freeze(path=RECORD, results=[RESULT], results_seen=True)
    assert "frozen already" in lab.refused("adopt", "--pair", RECORD, RESULT)
    assert lab.stamp(RESULT)[0] == "retrospective"
