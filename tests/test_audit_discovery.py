"""Which plans an audit finds, and which files it gives to each."""

import pytest
from documents import notebook, pdf, word
from lab import PLAN, numbers

import prereg_ledger

PAPER = "# Naps\n\n## Method\n\nAs planned.\n\n## Results\n\nNappers recalled more, t(58) = 2.41, p = .019.\n"
PEOPLE = PLAN + "\nWe will recruit 60 participants, who give consent and fill in a survey.\n"
MODELS = PLAN + "\nEach checkpoint is scored on the benchmark with five seeds.\n"
SCORES = '{"a": 0.4312, "b": 0.5521, "c": 0.9917}\n'
CITES = "# Result\n\nPre-registered as {}.\n\n".format


def table(name):
    return "person,words\n" + "".join(f"{name}{row},{row * 37 % 29}\n" for row in range(12))


def audit(lab, *commits, **options):
    for files in commits:
        lab.commit(files)
    return prereg_ledger.audit(lab.path, **options)


def pairs(report):
    return {(each.record, each.path): each.stamp for each in report.results if each.record}


@pytest.mark.parametrize(
    ("plan", "words", "result", "text", "sign"),
    [
        ("NAP_PREREG.md", "", "NAP_RESULT.md", "", "same-stem"),
        ("a/PREREG-nap.md", "", "a/VERDICT-nap.md", "", "same-stem"),
        ("PREREG_nap_2027_01_04.md", "", "FINDING_nap_2027_01_09.md", "", "same-stem"),
        ("stage1.Rmd", "", "stage2.Rmd", PAPER, "same-stem"),
        ("prereg/E7_naps.md", "", "results/E7.md", "", "same-id"),
        ("research/11-naps.md", "", "logs/day1.md", "**Pre-registered spec:** `research/11-naps.md`\n", "citation"),
        ("PREREG_naps.md", "", "x/FINDING_rest.md", CITES("naps"), "citation"),
        ("AMENDMENT_4.md", "", "COFFEE_RESULTS.md", "# Coffee\n\nDeclared in AMENDMENT_4.md.\n\n", "citation"),
        ("A_PREREG.md", "", "B_RESULT.md", "# Result\n\nThis carries out A_PREREG.md.\n\n", "mention"),
        ("NAP_PREREG.md", "Scores are written to runs/x.csv.\n", "runs/x.csv", "", "named-path"),
        ("NAP_PREREG.md", "", "runs/nap/seed1.json", "", "shared-name"),
        ("Exp 3/Preregistration/AsPredicted.txt", "", "data/experiment_3.csv", "", "shared-name"),
        ("scaling_H8_prereg.md", "", "results/h8-large/table.csv", "", "shared-name"),
        ("studies/naps/prereg.md", "", "results/naps/table.csv", "", "shared-name"),
        ("studies/naps/docs/Präregistrierung.md", "", "studies/naps/Daten/roh.csv", "", "nearest"),
        ("prereg_study2.md", "", "paper.Rmd", PAPER.replace("## Method", "# Study 2"), "section"),
    ],
)
def test_signs_among_other_plans(lab, plan, words, result, text, sign):
    others = {"WALK_PREREG.md": "# Walks\n\nH1: They help.\n", "TEA_PREREG.md": "# Tea\n\nH1: It helps.\n"}
    report = audit(lab, others | {plan: PLAN + words}, {result: text + numbers(result)})
    assert [(each.record, each.path, each.paired_by, each.stamp) for each in report.results] == [
        (plan, result, sign, "prospective")
    ]


def test_title_and_sibling(lab):
    title = "# Short naps at noon v2"
    plan = {"amendments/march.md": f"{title} amendment\n\nFrozen before the run.\n", "PREREG.md": PLAN}
    report = audit(lab, plan, {"results/noon.md": f"{title}: result\n\nNo gain.\n", "results/noon.json": SCORES})
    assert {(each.record, each.paired_by) for each in report.results} == {
        ("amendments/march.md", "same-title"),
        ("amendments/march.md", "sibling"),
    }


@pytest.mark.parametrize(
    ("path", "content", "found_by"),
    [
        ("SAP.docx", word("The primary outcome is recall."), "plan-name"),
        ("paper/pap.tex", PLAN, "plan-name"),
        ("AsPredicted_12345.pdf", pdf("H1: A nap improves recall."), "name"),
        ("osf/StudyPreRegistration.ipynb", notebook(PLAN), "name"),
        ("odd place/naps.docx", word("Preregistration: naps", "H1: They help."), "text"),
        ("Stage 1/manuscript.md", PLAN, "plan-name"),
        ("PROTOCOL.md", PLAN, "plan-name"),
        ("prereg/naps.md", PLAN, "folder"),
        (
            "preregistration.Rmd",
            f"---\ntitle: Form\n---\n\n<!-- State your aim. What do you expect? -->\n{PLAN}",
            "name",
        ),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_lone_plan_has_the_repository(lab, path, content, found_by):
    report = audit(lab, {path: content}, {"data/trials.csv": table("a"), "manuscript.Rmd": PAPER})
    assert pairs(report) == {(path, "data/trials.csv"): "prospective", (path, "manuscript.Rmd"): "prospective"}
    assert report.records[0].audit.found_by == found_by


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("README.md", PAPER),
        ("Smith 2027.docx", word("Results", "Nappers recalled 0.31 more.")),
        ("notebooks/naps.ipynb", '{"cells": [{"outputs": [{"output_type": "stream"}]}]}'),
    ],
    ids=["readme", "word", "notebook"],
)
def test_results_under_any_name(lab, path, content):
    report = audit(lab, {"README.md": "# Naps\n", "code.ipynb": notebook(PLAN)}, {"PREREG.md": PLAN}, {path: content})
    assert pairs(report) == {("PREREG.md", path): "prospective"}


def test_what_is_no_plan(lab):
    files = {
        "prereg.py": PLAN,
        "docs/stage1.md": "# Training\n\nThe model predicts a token above a threshold.\n",
        "docs/protocol.md": "# Wire format\n\nA client retries below the threshold.\n",
        "templates/PREREG.md": PLAN,
        "docs/preregistration.md": "# How to pre-register\n\nYou should state your hypothesis before you look.\n",
        "preregistered_analyses.Rmd": "```{r}\nt.test(x)\n```\n",
        "paper.md": "# A preregistered study of naps\n\nOur hypothesis held.\n",
        "docs/work_plan.md": "# Next year\n\nStatus: preregistered studies come next.\n\nNo hypothesis yet.\n",
    }
    assert audit(lab, files).records == []


def test_what_is_no_result(lab):
    files = ["results/make.py", "tests/results.json", "results/config.yaml", "data/codebook.csv", "stimuli/words.csv"]
    stubs = {"RESULTS.md": "# Results\n\nNot run yet.\n", "results.Rmd": "# Results\n", "data/trials.csv": "id,words\n"}
    skeleton = {"manuscript.md": "# Naps\n\n## Results\n\nWe will test at the 0.05 level.\n"}
    report = audit(lab, {path: numbers(path) for path in files} | stubs | skeleton, {"PREREG.md": PEOPLE})
    assert (report.results, report.exit_code) == ([], 3)


@pytest.mark.parametrize(
    ("plan", "older", "content", "counts"),
    [
        (PEOPLE, "data/trials.csv", table("a"), True),
        (PEOPLE + "Previous results show a gain.\n", "results/table.csv", table("a"), True),
        (PEOPLE, "data/pilot/trials.csv", table("a"), False),
        (PEOPLE, "data/simulated.csv", table("a"), False),
        (PEOPLE + "We will use data/panel.csv.\n", "data/panel.csv", table("a"), False),
        (PEOPLE, "analysis.md", PAPER + "This uses simulated data.\n", False),
        (PEOPLE, "analysis.md", PAPER, True),
        (PEOPLE, "data_files/test.csv", table("a"), True),
        (MODELS, "results/test/scores.json", SCORES, True),
        (MODELS, "data/items.json", SCORES, False),
        (MODELS, "results/old.json", SCORES, True),
        (MODELS + "There are no earlier results.\n", "results/old.json", SCORES, True),
        (MODELS + "Earlier runs hinted at it.\n", "results/old.json", SCORES, False),
    ],
    ids=range(13),
)
def test_older_file_is_a_result_or_a_listed_input(lab, plan, older, content, counts):
    (record,) = audit(lab, {older: content}, {"PREREG.md": plan}, {"paper.md": PAPER}).records
    assert (record.stamp, record.audit.inputs) == (("retrospective", []) if counts else ("prospective", [older]))
    assert counts or any(older in note for note in record.audit.notes)


def test_folder_of_earlier_work_pairs_nothing(lab):
    older = {f"results/{name}.json": numbers(name) for name in "abc"}
    report = audit(lab, older, {"PREREG.md": MODELS + "Earlier runs hinted at it.\n"}, {"results/d.json": SCORES})
    assert (report.exit_code, report.unclaimed, report.suggestions[0].result) == (3, {"results": 4}, "results/d.json")


def test_later_wording_excuses_no_file(lab):
    excuse = MODELS + "\n## Note 2027-01-09\n\nEarlier runs hinted at it.\n"
    report = audit(lab, {"results/old.json": SCORES}, {"PREREG.md": MODELS}, {"PREREG.md": excuse})
    assert report.records[0].stamp == "retrospective"


@pytest.mark.parametrize(
    ("path", "listing", "stamp"), [("data/trials.csv", "", "retrospective"), ("data/raw/", ".dir", "unproven")]
)
def test_data_that_dvc_holds_count(lab, path, listing, stamp):
    text = f"outs:\n- md5: {'a1' * 16}{listing}\n  size: 900\n  path: {path.split('/')[1]}\n"
    report = audit(lab, {f"{path.rstrip('/')}.dvc": text}, {"PREREG.md": PEOPLE}, {"paper.md": PAPER})
    assert pairs(report)["PREREG.md", path] == report.records[0].stamp == stamp


def test_deleted_run_beside_a_kept_one_counts(lab):
    first = {"runs/1.json": SCORES}
    report = audit(lab, first, {"runs/1.json": None}, {"PREREG.md": PLAN}, {"runs/2.json": numbers("2")})
    assert pairs(report)["PREREG.md", "runs/1.json"] == "retrospective"


@pytest.mark.parametrize(
    ("path", "draft", "stamp"),
    [
        ("manuscript.Rmd", "# Naps\n\n## Results\n\n```{r}\nt.test(x, mu = 0.5)\n```\n", "prospective"),
        ("paper/main.tex", "\\section{Results}\n% 0.5\n\\section{Discussion}\nSmith found 0.4.\n", "prospective"),
        ("RESULTS.md", "# Results\n\nStatus: not run\n", "prospective"),
        ("manuscript.Rmd", "# Naps\n\nWe found a gain of 0.31.\n", "retrospective"),
        ("RESULTS.md", "# Results\n\nThe gain was large.\n", "retrospective"),
    ],
    ids=range(5),
)
def test_write_up_dates_from_its_first_results(lab, path, draft, stamp):
    report = audit(lab, {path: draft}, {"preregistration.md": PLAN}, {path: PAPER})
    assert pairs(report) == {("preregistration.md", path): stamp}


def test_each_study_has_its_own_files_and_its_part_of_the_paper(lab):
    one = "# Study 1\n\n## Results\n\nIt was 0.31.\n\n# Study 2\n\n## Results\n"
    report = audit(
        lab,
        {"prereg/study1.md": PLAN},
        {"data/exp1.csv": table("a"), "paper.md": one, "data/both.csv": table("c")},
        {"prereg/study2.md": PEOPLE},
        {"data/exp2.csv": table("b"), "paper.md": one + "\nIt was 0.12.\n"},
    )
    expected = [(f"prereg/study{n}.md", path) for n in (1, 2) for path in (f"data/exp{n}.csv", "paper.md")]
    assert pairs(report) == dict.fromkeys(expected, "prospective")


def test_renderings_and_versions_are_one_study(lab):
    report = audit(
        lab,
        {"prereg.Rmd": PEOPLE, "prereg.html": f"<p>{PEOPLE}</p>", "prereg_draft.md": PLAN},
        {"data.csv": table("a")},
        {"prereg_final.Rmd": PEOPLE + "Or 0.01.\n"},
    )
    (record,) = report.records
    assert (record.path, record.stamp, record.files) == (
        "prereg.Rmd",
        "prospective",
        ["prereg.html", "prereg_draft.md"],
    )
    assert [(each.rule, each.path) for each in report.findings] == [("late-amendment", "prereg_final.Rmd")]


def test_export_under_another_name_is_the_same_plan(lab):
    export = {"prereg/prereg_smith.pdf": pdf(*PEOPLE.split("\n")), "prereg/img/power_prereg.pdf": pdf("Predicted")}
    (record,) = audit(lab, {"prereg/prereg.qmd": PEOPLE} | export, {"data.csv": table("a")}).records
    assert (record.stamp, record.files) == ("prospective", ["prereg/prereg_smith.pdf"])


def test_rendering_that_came_first_is_judged(lab):
    report = audit(lab, {"prereg.pdf": pdf("H1: It helps.")}, {"data.csv": table("a")}, {"prereg.Rmd": PLAN})
    assert pairs(report) == {("prereg.pdf", "data.csv"): "prospective"}


def test_result_that_could_be_of_either_plan_has_no_stamp(lab):
    plans = {"NAP_PREREG.md": PLAN, "TEA_PREREG.md": PEOPLE}
    later = {"WALK_RESULT.md": "# Result\n\nUnlike NAP_PREREG.md, this is about walks.\n", "results/a.csv": table("a")}
    report = audit(lab, plans, later, {"NAP_RESULT.md": numbers("r")})
    assert {each.path for each in report.results if each.stamp is None} == set(later)
    assert (report.unclaimed, [each.rule for each in report.findings]) == ({".": 1, "results": 1}, ["unclaimed-result"])
    assert [(each.record, each.result) for each in report.suggestions] == [("NAP_PREREG.md", "WALK_RESULT.md")]
    assert pairs(audit(lab, records=["TEA_PREREG.md"])) == {}
