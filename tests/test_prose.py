"""Hypotheses, methods and thresholds, in the many ways that people write them."""

import json
import random

import pytest
from documents import latex, notebook, pdf, word

from prereg_ledger.records.blank import is_blank_form
from prereg_ledger.records.reader import read_plan

CLAIM = "Naps improve recall."
QUESTIONS = {
    "other": "1) Have any data been collected for this study already?",
    "hypotheses": "2) What's the main question being asked or hypothesis\nbeing tested in this study?",
    "outcomes": "3) Describe the key dependent variable(s) specifying how they will be measured.",
    "analysis": "5) Specify exactly which analyses you will conduct to examine the main question/hypothesis.",
    "exclusions": "6) Describe exactly how outliers will be defined and handled, and your rules for observations.",
    "sample_size": "7) How many observations will be collected? No need to justify it, but say how it is determined.",
}
ANSWERS = {
    "other": "None yet.",
    "hypotheses": CLAIM,
    "outcomes": "Words recalled.",
    "analysis": "A paired test.",
    "exclusions": "Whoever stays awake.",
    "sample_size": "120 people.",
}
HEADINGS = {
    "osf": ["Study type", "Hypotheses", "Measured variables", "Statistical models", "Data exclusion", "Sample size"],
    "german": ["Ablauf", "Hypothesen", "Abhängige Variablen", "Auswertung", "Ausschlusskriterien", "Stichprobengröße"],
    "spanish": ["Diseño", "Hipótesis", "Variable dependiente", "Análisis", "Exclusiones", "Tamaño de la muestra"],
}


def read(text, name="plan.md"):
    return read_plan(name, text.encode() if isinstance(text, str) else text)


def texts(items):
    return [item.text for item in items]


def assert_answers(reading):
    for field in ANSWERS.keys() - {"other"}:
        assert texts(getattr(reading, field)) == [ANSWERS[field]]


@pytest.mark.parametrize("shape", ["{}\n{}\n\n", "{}\n{}\n", "**{}**\n\n{}\n\n", "{} {} "])
def test_aspredicted(shape):
    assert_answers(read("".join(shape.format(QUESTIONS[field], ANSWERS[field]) for field in ANSWERS)))


@pytest.mark.parametrize("language", HEADINGS)
@pytest.mark.parametrize(
    "shape",
    ["## {} {{#sec-x .unnumbered}}\n\n{}\n\n", "{}\n{}\n", "{}\n\n{}\n\n", "**{}**\n{}\n\n", "- **{}:** {}\n"],
)
def test_headings(language, shape):
    reading = read("".join(map(shape.format, HEADINGS[language], ANSWERS.values())))
    for field in ANSWERS.keys() - {"other"}:
        (text,) = texts(getattr(reading, field))
        assert text.endswith(ANSWERS[field])


@pytest.mark.parametrize("name", ["plan.docx", "plan.pdf", "plan.tex", "plan.ipynb", "plan.json"])
def test_formats(name):
    sections = dict(zip(HEADINGS["osf"], ANSWERS.values(), strict=True))
    paragraphs = ["# Naps", *(part for title, text in sections.items() for part in (f"# {title}", text))]
    files = {
        "plan.docx": word(*paragraphs),
        "plan.pdf": pdf("\n\n".join(paragraphs)),
        "plan.tex": latex("".join(f"\\section{{{title}}}\n{text}\n" for title, text in sections.items())),
        "plan.ipynb": notebook(*paragraphs),
        "plan.json": json.dumps({title.lower().replace(" ", "_"): text for title, text in sections.items()}),
    }
    assert_answers(read(files[name], name))


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("**H1** {}", "H1"),
        ("$H_{{1a}}$: {}", "H1a"),
        ("H~2~. {}", "H2"),
        ("Hypothese 3: {}", "H3"),
        ("### Hypothesis 1 (memory)\n\n{}", "H1"),
        ("**H1.2:**\n\n{}", "H1.2"),
        ("| H1 | {} |\n|---|---|", "H1"),
        ("**Primary hypothesis**: {}", None),
        ("## Hypothesis: {}", None),
        ("## Aims and hypotheses\n\nSleep matters.\n\nWe predict the following:\n\n- {}", None),
        ("| Question | Hypothesis | Analysis plan |\n|-|-|-|\n| Why? | {} | A test |", None),
    ],
)
def test_hypothesis_spellings(source, name):
    (item,) = read("# Plan\n\n" + source.format(CLAIM)).hypotheses
    assert item.id == name and CLAIM in item.text


def test_items_are_whole():
    text = "H1: A nap of\n\n1. ten minutes, or\n2. twenty\n\nimproves recall.\nH2: So does\ntea.\n\nWe ask twice.\n"
    whole = ["H1: A nap of • ten minutes, or • twenty improves recall.", "H2: So does tea."]
    assert texts(read(text).hypotheses) == whole
    (gate,) = read("# Plan\n\n## Gates\n\nAccept only if:\n\n```\na >= 1\nb >= 2\n```\n").gates
    assert gate.text == "Accept only if: a >= 1 b >= 2"


def test_the_test_of_a_hypothesis_is_no_second_hypothesis():
    reading = read(f"# Plan\n\n## Hypotheses\n\n{CLAIM}\n\n## Hypothesis tests\n\nH1: A paired test.\n")
    assert (texts(reading.hypotheses), texts(reading.analysis)) == ([CLAIM], ["H1: A paired test."])


def test_sentences_without_any_heading():
    text = "Our pilot had 12 participants. We predict that naps help. We will recruit 120 adults. We exclude sleepers."
    reading = read(text)
    assert texts(reading.hypotheses) == ["We predict that naps help."]
    assert texts(reading.sample_size) == ["We will recruit 120 adults."]
    assert texts(reading.exclusions) == ["We exclude sleepers."]
    assert reading.outcomes == reading.analysis == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Accept if the gain is at least **+5.0 percentage points**.", (">=", "5.0", "percentage points")),
        ("We use $p \\leq .05$.", ("<=", "0.05", None)),
        ("We use p &lt; 5 × 10^-8.", ("<", "0.00000005", None)),
        ("Drop trials under 200 ms.", ("<", "200", "ms")),
        ("No more than 1,500 trials count.", ("<=", "1500", "trials")),
        ("Der Effekt beträgt mindestens 0,3 SD.", (">=", "0.3", "SD")),
        ("It passes on ≥4/5 seeds.", (">=", "0.8", "seeds")),
        ("The gain was large, t(28) = 2.4, p < .05.", None),
        ("An earlier study found a gain (p < .001).", None),
        ("The model is $y = a + e, \\sigma > 0$.", None),
        ("The grid spans at least 0 to 40 degrees.", None),
        ("We average over 5 seeds, so x -> 3, in m<sup>2</sup>.", None),
        ("```{r}\nkeep <- rt > 200\n```", None),
    ],
)
def test_thresholds(text, expected):
    found = [(each.operator, each.value, each.unit) for each in read(f"# Plan\n\n{text}\n").thresholds]
    assert found == ([expected] if expected else [])


PROMPTS = [
    "Enter your response here.",
    "<!-- H1: Sugar is tasty, with p < .05. -->",
    "Please describe your hypotheses.\n\nExample: Sugar is tasty, with p < .05.",
    "[Insert text]",
    "H1: TBD.",
    "*No response*",
]


@pytest.mark.parametrize("prompt", PROMPTS)
def test_prompts_are_not_answers(prompt):
    form = f"# Plan\n\nDate: 2027-01-05\n\n## Sample size\n\n{prompt}\n\n## Hypotheses\n\n{prompt}\n"
    assert is_blank_form(form) and not is_blank_form(f"{form}\n{CLAIM}\n")
    reading = read(f"{form}\n{CLAIM}\n")
    assert (texts(reading.hypotheses), reading.sample_size, reading.thresholds) == ([CLAIM], [], [])


def test_questions_alone_are_a_blank_form():
    assert is_blank_form("Naps\n\n" + "\n\n".join(QUESTIONS.values()))


@pytest.mark.parametrize(
    "text",
    [
        "# Naps improve recall\n",
        "## Hypotheses\n\n### H1: naps improve recall\n",
        "## Hypotheses\n\n- Naps\n",
        "## Hypothesis: naps help\n",
        "## Hypotheses\n### Naps improve recall\n",
        "## Sample size\n120\n",
    ],
)
def test_a_short_plan_is_no_blank_form(text):
    assert not is_blank_form(text)


def test_included_text_is_read_at_its_place(lab):
    chunk = "```{r child='parts/size.Rmd'}\n```\n"
    lab.write({"s/plan.Rmd": f"# Plan\n\n## Sample size\n\n{chunk}", "s/parts/size.Rmd": "120 people.\n"})
    lab.write({"s/plan.tex": latex("\\section{Hypotheses}\n\\input{claim}"), "s/claim.tex": CLAIM})
    shown = lab.prereg("show", "plan.Rmd", "--format", "json", folder="s").json
    assert shown["sample_size"] == [{"id": None, "text": "120 people.", "line": 6}]
    assert shown["includes"] == ["s/parts/size.Rmd"]
    assert CLAIM in lab.prereg("show", "s/plan.tex").out


def test_show_says_why_it_read_nothing(lab):
    lab.write({"plan.docx": b"PK\x03\x04\x00"})
    assert "cannot be read as Word" in lab.prereg("show", "plan.docx").words


def test_a_heading_in_the_analysis_refers_back():
    reading = read(f"# Plan\n\nHypothesis 1. {CLAIM}\n\n## Analysis\n\n### Hypothesis 1\n\nA paired test.\n")
    assert (texts(reading.hypotheses), texts(reading.analysis)) == ([f"Hypothesis 1. {CLAIM}"], ["A paired test."])


def test_rival_hypotheses_and_their_predictions():
    text = "2. OUR HYPOTHESES AND WHAT FOLLOWS FROM THEM\n\nH1: Up.\n•\tP1: More.\n\nAlternative H1: Down.\n"
    assert [item.id for item in read(text).hypotheses] == ["H1", "P1", "Alternative H1"]


def test_a_numbered_question_ends_the_answer_above():
    form = "**1. What is the main question asked?**\n\n**2. Where do the data come from?**\n\n"
    assert is_blank_form(form) and read(form + "A museum.\n").hypotheses == []


@pytest.mark.parametrize(
    ("sentence", "is_size"),
    [
        ("As in the original study, I plan to recruit 376 listeners.", True),
        ("775 Democrats will be recruited.", True),
        ("Target N: 100 children.", True),
        ("We vary the sample size and run 100 simulations.", False),
        ("Assuming a sample size of 103, the effect was large.", False),
        ("The depth is N = 3, at which a ratio can be measured.", False),
    ],
)
def test_sample_size_in_a_sentence(sentence, is_size):
    assert texts(read(f"# Plan\n\n{sentence}\n").sample_size) == [sentence] * is_size


def test_a_study_named_like_a_hypothesis():
    assert read("# H1.2 Pilot\n\nIt is small.\n\n## H1.2a - First probe\n\nWe train.\n").hypotheses == []
    assert read("# Plan\n\n## 2. H1.1 Receipt\n\nImported.\n").hypotheses == []


def test_a_section_on_analysis_and_predictions():
    text = "# Plan\n\n## Analysis and predictions\n\nThe model will have two factors.\n\nWe predict that naps help.\n"
    assert texts(read(text).hypotheses) == ["We predict that naps help."]


def test_a_bold_label_in_a_pdf():
    reading = read(pdf("*Hypotheses* Naps help.\n*Sample size* Enter your response here."), "plan.pdf")
    assert (texts(reading.hypotheses), reading.sample_size) == (["Hypotheses Naps help."], [])


def test_any_mix_of_these_pieces_is_read():
    pieces = ["H1:", "**H2**", "## Hypotheses", "Sample size", "\n", "\n\n", "- ", "| a | b |\n|-|-|\n", "\t", "```"]
    pieces += ["<!--", "-->", "≥ 5", "at least 1/0", "> 0^-1", "mındestens 3", "$", ":", "&#10;", QUESTIONS["outcomes"]]
    chance = random.Random(1)
    for _ in range(1000):
        text = " ".join(chance.choices(pieces, k=10))
        reading = read(text)
        items = [*reading.hypotheses, *reading.sample_size, *reading.outcomes, *reading.thresholds]
        assert all(1 <= item.line <= text.count("\n") + 1 for item in items), text


def test_a_form_with_its_choices_and_layout_is_blank():
    form = "".join(f"## {heading}\n\nEnter your response here.\n\n" for heading in HEADINGS["osf"])
    form += "## Blinding\n\nNobody is blind.\n\n## Data source\n\n- A panel\n\n\\setlength{\\parskip}{8pt}\n"
    assert is_blank_form(form) and not is_blank_form(form + "\nWe expect naps to help.\n")


def test_only_paired_marks_are_dropped():
    (item,) = read("***H1:*** *x* grows as x**2 and y**2 in out/** and `a*b*c`, by **at least `5`**.").hypotheses
    assert item.text == "H1: x grows as x**2 and y**2 in out/** and a*b*c, by at least 5."


def test_the_fields_of_a_form_with_required_marks():
    assert texts(read("Sample size*\n\n120.\n\nWho pays for all of this *\n\nNobody.\n").sample_size) == ["120."]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("### Hypothesis I\n\nNaps help.\n\n### Hypothesis II\n\nTea helps.", 2),
        ("### Prediction P1 -- Recall\n\nNaps help.", 1),
        ("Null hypothesis (H0): Naps do nothing.\n\nAlternative hypothesis (H1): Naps help.", 2),
        ("## Hypotheses\n\nSleep matters.\n\n(1) Naps help.\n\n(2) Tea helps.", 2),
        ("## Hypothesis tests\n\n### Naps\n\nH1: Naps help.\n\n### Tea\n\nH1: Tea helps.", 2),
        ("We expect nappers to recall more words. I think that tea will reduce errors.", 2),
        ("We test the following hypotheses:\n\n- Naps help.\n- Tea helps.", 2),
        ("## Study\n\n3. Hypotheses\n\nNaps improve recall.", 1),
        ("The last seed gave 7. Predicted: the next gives 6 to 8.", 1),
        ("| Measure | Now | Predicted |\n|-|-|-|\n| Recall | 7 | 9 |\n| Errors | 3 | 2 |", 2),
        ("We expect to finish in May. We expect higher attrition in winter. We think that more is better.", 0),
    ],
)
def test_predictions_without_the_usual_label(text, count):
    assert len(read(f"# Plan\n\n{text}\n").hypotheses) == count


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our sample consists of the first 90 journals.", ["Our sample consists of the first 90 journals."]),
        ("| Field | Value |\n|-|-|\n| Participants | 120 |\n| Rooms | 2 |", ["Participants | 120"]),
        ("| Arm | Planned N |\n|-|-|\n| Nap | 60 |\n| Tea | 50 |", ["Nap | 60", "Tea | 50"]),
        ("## Data\n\nWe use 500 maths problems. Each has 12 questions.", ["We use 500 maths problems."]),
        ("## Pilot\n\n| Arm | Sample size |\n|-|-|\n| Nap | 6 |", []),
        ("## Procedure\n\nThe survey has 20 questions.", []),
    ],
)
def test_sample_sizes_in_tables_and_of_things(text, expected):
    assert texts(read(f"# Plan\n\n{text}\n").sample_size) == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("We expect nappers to recall more.\n\n**Hypothesis:** Tea helps.", 2),
        ("We ask about age, with the hypothesis that the old nap longer.\n\n**Hypothesis:** Tea helps.", 2),
        ("We also expect, from our own habits, that people nap at noon.", 1),
        ("## Summary\n\nWe expect nappers to recall more.\n\n## Hypotheses\n\nNaps improve recall.", 1),
        ("## H1 (confirmatory)\n\nNaps help.\n\n## H2（secondary）\n\nTea helps.", 2),
        ("## Hypotheses\n\n- H1: Naps help.\n- H-rival: Naps harm.", 2),
        ("## Measures\n\n- H-index: as listed in May.", 0),
        ("## Hypotheses\n\nOur hypotheses are mild:\n\n**Main hypothesis**: Naps help.\n\nTea will help.", 2),
        ("## What is being tested\n\nWhether naps beat tea.", 1),
    ],
)
def test_predictions_beside_labelled_ones(text, count):
    assert len(read(f"# Plan\n\n{text}\n").hypotheses) == count


@pytest.mark.parametrize(
    ("text", "is_size"),
    [
        ("A power analysis gave N=210 for the model.", True),
        ("The dataset covers 14 different sites.", True),
        ("The corpus holds 2.5M documents.", True),
        ("We compare the arms on n = 40 prompts, in pairs.", True),
        ("## Data\n\nEach room gives 30 nights, so 90 in total.", True),
        ("The pilot's dataset had 14 sites.", False),
    ],
)
def test_counts_in_running_text(text, is_size):
    assert texts(read(f"# Plan\n\n{text}\n").sample_size) == [text.split("\n")[-1]] * is_size


def test_an_aside_in_the_section_is_no_sample_size():
    aside = (
        "The survey should take 30 minutes. One word list takes about 85 seconds to learn, which leaves room for 18."
    )
    size, rule = "We test 120 participants.", "We stop at the end of May, " + "whatever the count is by then, " * 3
    plan = read(f"# Plan\n\n## Number of participants\n\n{aside}\n\n{size}\n\n{rule}and say so.\n")
    assert texts(plan.sample_size) == [size, f"{rule}and say so."]


def test_bold_punctuation_leaves_no_marks():
    assert texts(read("# Plan\n\n## Outcomes\n\nTable 1**.** Words recalled.\n").outcomes) == [
        "Table 1. Words recalled."
    ]


def test_a_paragraph_that_a_page_break_parts_is_read_by_sentences():
    plan = read("# Plan\n\nPeople join by\n\nemail. We will recruit 80 people. A pilot showed that this works.\n")
    assert texts(plan.sample_size) == ["We will recruit 80 people."]
