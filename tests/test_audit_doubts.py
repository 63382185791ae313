"""What an audit only suggests, and the older files that it must not pass over."""

import shlex

import pytest
from documents import pdf, word
from lab import EDITED, PLAN, numbers
from test_audit_discovery import MODELS, PAPER, PEOPLE, SCORES, audit, pairs, table

import prereg_ledger

TRIALS = {"data/trials.csv": table("a")}
WAITING = "Status: no model outputs have been observed.\n\n"


@pytest.mark.parametrize(
    ("older", "content", "is_deleted", "folder"),
    [
        ("data/trials.csv", table("a"), True, ""),
        ("results/table.csv", table("a"), True, ""),
        ("manuscript.md", PAPER + "An early draft.\n" * 20, True, ""),
        ("data/trials.csv", table("a"), False, "texts/"),
        ("data/reference_group.csv", table("a"), False, ""),
        ("data/trials_version_2.csv", table("a"), False, ""),
        ("data/sub-01.edf", "0 recording", False, ""),
    ],
    ids=range(7),
)
def test_older_file_of_a_lone_plan_counts(lab, older, content, is_deleted, folder):
    lab.commit({older: content})
    if is_deleted:
        lab.commit({older: None})
    report = audit(lab, {f"{folder}prereg.md": PEOPLE}, {f"{folder}paper.md": PAPER})
    assert (pairs(report)[f"{folder}prereg.md", older], report.exit_code) == ("retrospective", 1)
    lab.prereg("adopt")
    assert (lab.stamp(older)[0], lab.rules()) == ("retrospective", [])


def test_deleted_pilot_does_not_count(lab):
    pilot = "data/pilot.csv"
    report = audit(lab, {pilot: table("p")}, {pilot: None}, {"prereg.md": PEOPLE}, {"paper.md": PAPER})
    assert (report.exit_code, report.suggestions) == (0, [])


@pytest.mark.parametrize(
    ("others", "folder", "older", "content"),
    [
        ({"tea_prereg.md": "# Tea\n\nH1: It helps.\n"}, "", "data/old.csv", table("b")),
        ({}, "naps/", "data/old.csv", table("b")),
        ({}, "", "survey/wave.csv", table("b")),
        ({}, "", "README.md", PAPER),
        ({}, "", "Smith 2027.docx", word("Results", "Nappers recalled 0.31 more.")),
    ],
    ids=range(5),
)
def test_older_file_that_may_be_anothers_is_named_beside_the_pass(lab, others, folder, older, content):
    plan = f"{folder}PREREG.md"
    report = audit(
        lab,
        others | {"code.R": "1\n"},
        {older: content},
        {plan: PEOPLE},
        {f"{folder}results.csv": table("a"), f"{folder}RESULTS.md": PAPER},
    )
    (record,) = (each for each in report.records if each.stamp)
    assert (record.stamp, record.audit.guesses) == ("prospective", [older])
    assert [each.rule for each in report.findings] == ["unclaimed-result"]
    said = lab.prereg("audit").out
    advice = next(line for line in said.splitlines() if line.startswith("Try a pair: prereg "))
    assert "1 retrospective" in lab.prereg(*shlex.split(advice)[4:], code=1).words
    assert f"may be its results: {older}" in lab.prereg("adopt", "--dry-run").words


@pytest.mark.parametrize(
    ("commits", "reason"),
    [
        ([{"PREREG.md": PLAN} | TRIALS, {"PREREG.md": WAITING + PLAN}], "said afterwards"),
        ([{"PREREG.md": WAITING + PLAN, "reports/check.md": "# Check\n\nA mock model gave 0.31.\n"}], "trial run"),
        (
            [
                {"results/old.json": SCORES},
                {"PREREG.md": MODELS + "Earlier runs hinted at it.\n"},
                {"split.json": SCORES + " "},
            ],
            "earlier work",
        ),
        ([{"PREREG.md": PLAN, "TEA_PREREG.md": PEOPLE} | TRIALS], "several plans"),
        ([{"first project/results/a.csv": table("b")}, {"texts/PREREG.md": PLAN}, TRIALS], "another study's"),
    ],
    ids=range(5),
)
def test_doubtful_pairs_are_all_suggestions(lab, commits, reason):
    report = audit(lab, *commits)
    assert (pairs(report), report.exit_code) == ({}, 3)
    assert all(reason in each.hint for each in report.suggestions)
    guess = report.suggestions[0]
    assert prereg_ledger.audit(lab.path, records=[guess.record]).suggestions == report.suggestions
    said = lab.prereg("audit", code=3).words
    assert "Best guess" in said
    assert reason in said or "only guessed (1): PREREG.md" in said


@pytest.mark.parametrize(
    ("commits", "stamp"),
    [
        ([TRIALS, {"PREREG.md": WAITING + PLAN}], "retrospective"),
        ([{"PREREG.md": WAITING + PLAN}, TRIALS, {"PREREG.md": WAITING + EDITED}], "altered"),
        ([{"PREREG.md": PLAN}, {"PREREG.md": WAITING + PLAN}, TRIALS], "prospective"),
        ([{"PREREG.md": PLAN, "RESULTS.md": PAPER}, {"PREREG.md": WAITING + PLAN}], "retrospective"),
    ],
    ids=range(4),
)
def test_status_alone_excuses_nothing(lab, commits, stamp):
    assert audit(lab, *commits).records[0].stamp == stamp


def test_best_guess_is_the_oldest_file(lab):
    report = audit(lab, TRIALS, {"idea.md": PLAN}, {"results/table.csv": table("b")})
    assert [(each.record, each.result) for each in report.suggestions] == [("idea.md", "data/trials.csv")]


@pytest.mark.parametrize(("section", "code"), [("<!-- To do -->", 3), ("```{r}\nreport(fit)\n```", 0)])
def test_pdf_of_a_skeleton_is_no_result(lab, section, code):
    settings = [f"One loading is 0.{number}" for number in range(10, 35)]
    files = {
        "paper.Rmd": f"# Naps\n\n## Results\n\n{section}\n\n## Discussion\n",
        "paper.pdf": pdf("\n".join(settings)),
    }
    assert audit(lab, {"PREREG.md": PLAN}, files).exit_code == code


def test_first_paragraph_is_no_title(lab):
    abstract = "It is hard to obtain the same results twice" + ", and harder with more data" * 9 + ".\n"
    assert audit(lab, {"abstract.md": abstract}, {"PREREG.md": PLAN}, TRIALS).exit_code == 0


@pytest.mark.parametrize(("heading", "stamp"), [("1. Introduction", None), ("Experiment 1", "retrospective")])
def test_results_in_the_introduction_are_not_the_plans_outcome(lab, heading, stamp):
    found = f"## {heading}\n\n### Evidence\n\n**Results (updated 2027-01-02):**\n\nThe gain was 0.2.\n\n"
    assert audit(lab, {"PREREG.md": PLAN.replace("H1", found + "## Claim\n\nH1")}).records[0].stamp == stamp
    lab.prereg("adopt")
    assert [each[0] for each in lab.stamps().values()] == ([stamp] if stamp else [])


def test_analysis_plan_needs_no_hypothesis(lab):
    report = audit(lab, {"analysis_plan.md": "# Naps\n\nWe will pool the trials.\n"}, TRIALS)
    assert pairs(report) == {("analysis_plan.md", "data/trials.csv"): "prospective"}


def test_diff_under_another_stamp_says_what_it_is(lab):
    audit(lab, {"PREREG.md": PLAN, "RESULTS.md": numbers("r")}, TRIALS, {"PREREG.md": EDITED})
    assert "Also, the plan was rewritten with or after" in lab.prereg("audit", code=1).words


@pytest.mark.parametrize(
    ("side", "content"),
    [("notebooks/01_data_prep.ipynb", '{"output_type": "stream"}'), ("data/question_wording.csv", table("q"))],
    ids=range(2),
)
def test_side_file_decides_no_stamp_and_is_named_if_older(lab, side, content):
    report = audit(lab, {side: content}, {"PREREG.md": PEOPLE}, TRIALS)
    assert pairs(report) == {("PREREG.md", "data/trials.csv"): "prospective"}
    assert report.records[0].audit.guesses == [side]


@pytest.mark.parametrize("older", ["data/all_conditions.csv", "data/trials_prep.csv", "results/hypotheses.csv"])
def test_data_named_like_a_side_file_count(lab, older):
    assert audit(lab, {older: table("b")}, {"PREREG.md": PEOPLE}, TRIALS).records[0].stamp == "retrospective"


@pytest.mark.parametrize(("name", "code"), [("reports/week_3.md", 3), ("reports/findings_so_far.md", 1)])
def test_progress_note_that_mentions_one_of_several_plans_is_a_guess(lab, name, code):
    note = "# 进展\n\n已冻结 `NAPS_PREREG.md`。\n"
    assert audit(lab, {"NAPS_PREREG.md": PLAN, "TEA_PREREG.md": PEOPLE, name: note}).exit_code == code


@pytest.mark.parametrize(
    ("path", "content", "is_plan"),
    [
        ("prereg_v2_dryrun.json", '{"checked": "prereg_v2.md"}', False),
        ("prereg_timeline.md", "# Dates\n\n`prereg_v2.md` was frozen in May.\n", False),
        ("prereg_v3.json", '{"replaces": "prereg_v2.md"}', True),
        ("prereg_v2_tea.json", '{"H1": "Tea helps."}', True),
    ],
    ids=range(4),
)
def test_paperwork_on_a_plan_is_no_plan(lab, path, content, is_plan):
    report = audit(lab, {"prereg_v2.md": MODELS, path: content})
    assert {each.path for each in report.records} == {"prereg_v2.md", *[path] * is_plan}


@pytest.mark.parametrize("page", ["prereg.qmd", "site/naps-prereg.html"])
def test_page_that_shows_a_pdf_leaves_the_pdf_to_be_judged(lab, page):
    files = {page: '<iframe src="prereg.pdf" width="100%"></iframe>\n', "prereg.pdf": pdf("H1: Naps help.")}
    if page.endswith(".qmd"):
        files["docs/prereg.html"] = "<nav>Home</nav>\n" * 200 + files[page]
    report = audit(lab, files, TRIALS, {"prereg.pdf": pdf("H1: Naps harm.")})
    assert [(each.path, each.stamp) for each in report.records] == [("prereg.pdf", "altered")]


@pytest.mark.parametrize(
    ("old", "new", "stamp"),
    [
        ("* Age\n* Sex\n    + self-reported\n", "-   Age\n-   Sex\n    -   self-reported\n", "prospective"),
        ("We record:\n* age\n", "We record:\n- age\n\n## Amendment 1 (2027-01-02)\n\nMore naps.\n", "prospective"),
        ("The score is recall\n+ errors.\n", "The score is recall\n- errors.\n", "altered"),
        ("```\ny ~ x\n\n+ age\n```\n", "```\ny ~ x\n\n- age\n```\n", "altered"),
    ],
    ids=range(4),
)
def test_bullet_mark_is_no_word_of_the_plan(lab, old, new, stamp):
    report = audit(lab, {"PREREG.md": f"{PLAN}\n{old}"}, TRIALS, {"PREREG.md": f"{PLAN}\n{new}"})
    assert report.records[0].stamp == stamp


@pytest.mark.parametrize(
    ("stray", "text"),
    [
        ("manuscript/crest.pdf", ""),
        ("Do naps help the old and the young to recall words - a meta analysis.pdf", "Results\nThe gain was 0.31."),
    ],
    ids=range(2),
)
def test_stray_pdf_is_a_guess(lab, stray, text):
    report = audit(lab, {stray: pdf(text)}, {"PREREG.md": PEOPLE}, TRIALS)
    assert (report.records[0].stamp, report.records[0].audit.guesses) == ("prospective", [stray])


def test_stages_of_a_registered_report_are_one_study(lab):
    report = audit(lab, {"stage1.md": PEOPLE}, TRIALS, {"stage2_manuscript.md": PAPER})
    assert set(pairs(report)) == {("stage1.md", "data/trials.csv"), ("stage1.md", "stage2_manuscript.md")}
