"""The statement for a paper."""

import html

import pytest
from documents import latex, word
from lab import EDITED, PLAN, block, numbers, with_keys
from markdown_it import MarkdownIt

from prereg_ledger.render.markdown import paragraph

KEYS = """\
data: {t: out/m.json}
metrics: {accuracy: t.acc, spread: t.sd}
gates:
  - {id: win, verdict: ACCEPT, when: accuracy >= 0.8}
  - {id: lose, verdict: REJECT}"""
DEVIATION = "Planned: 120 people\nActual: 87 people\nReason: The lab closed\nImpact: Power fell to 0.71"


def statement_of(lab, *command):
    return lab.prereg(*command or ["status"], "--format", "markdown", code=None).out


def test_it_holds_what_a_methods_section_needs(lab, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2020-03-01T23:30:00-08:00")
    lab.freeze(with_keys(KEYS))
    monkeypatch.delenv("GIT_AUTHOR_DATE")
    lab.commit({"out/m.json": '{"acc": 0.875, "sd": 0.25}'})
    lab.append(block("Deviation", DEVIATION) + block("Note", "Room 4 was used.", day=6))
    statement = statement_of(lab)
    for part in (
        "was frozen on 2020-03-01",
        lab.record().digest,
        "- H1: A nap improves recall.",
        "| win | accuracy >= 0.8 | ACCEPT | accuracy = 0.875 | yes |",
        "spread = 0.25",
        "| Deviation | after results | 120 people | 87 people | The lab closed | Power fell to 0.71 |",
        "- Note of 2027-01-06 (after results): Room 4 was used.",
    ):
        assert part in statement
    assert "| Note |" not in statement


def test_it_has_no_command_line_wording(lab):
    lab.freeze(with_keys(KEYS))
    lab.commit({"out/m.json": '{"acc": 0.9, "sd": 1}'})
    lab.commit({"out/m.json": None})
    for statement in statement_of(lab), statement_of(lab.clone("--depth=1")):
        assert not [word for word in (" --r", " --f", "prereg ", "OK:", "Failed:", "`") if word in statement]


def test_an_audit_gives_the_hypothesis_that_came_first_and_what_changed(lab):
    lab.commit({"plan.md": PLAN})
    lab.commit({"plan.md": EDITED.replace("improves", "affects"), "out/r.txt": numbers("r")})
    statement = statement_of(lab, "audit", "--pair", "plan.md", "out")
    _, row = [line for line in statement.split("\n") if "Edit to the text" in line]
    assert "- H1: A nap improves recall." in statement and "at least 0.05 | " in row and "at least 0.01 | " in row


def test_thresholds_in_prose_are_quoted_once(lab):
    lab.freeze("# Naps\n\nH1: Naps help by at least 5%.\n\nWe test at p < .05 in all arms.\n")
    statement = statement_of(lab)
    assert statement.count("at least 5%") == statement.count("p < .05") == 1 and "not checked against" in statement


@pytest.mark.parametrize("text", ["1. a", "- a", "---", "> a", "+ a", "# a", "a <b> x < 3 >= 2 != ![a](b)", "2**3**4"])
def test_a_paragraph_renders_as_the_words_it_was_given(text):
    (inline,) = [token for token in MarkdownIt().parse(paragraph(text)) if token.level or token.type == "hr"]
    assert "".join(child.content for child in inline.children) == text


def test_the_data_of_someone_who_withdrew_are_not_said_to_be_kept(frozen):
    frozen.commit({".gitignore": "out/\n", "out/p1.txt": numbers(1), "out/p2.txt": numbers(2)})
    frozen.prereg("link", "S", "out/", "--hash")
    frozen.write({"out/p2.txt": None})
    frozen.prereg("disclose", "out/p2.txt", "--reason", "Consent was withdrawn.")
    frozen.commit({})
    statement = statement_of(frozen)
    assert "The results are in out/p1.txt. Deleted since, and still counted for the order: out/p2.txt." in statement
    assert "in a ledger entry: out/p1.txt." in statement and "Reason given: “Consent was withdrawn.”" in statement


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_a_declared_result_is_given_no_reason_in_the_authors_name(lab, format):
    lab.result()
    lab.freeze(results_seen=True)
    lab.freeze(path="other.md", id="T", results=["other/"])
    said = lab.prereg("status", "--format", format).out
    assert "The authors declared 1 result that" in said
    assert "Reason given" not in said and "give a reason" not in said


def test_a_file_that_was_saved_again_is_not_called_an_edited_text(lab):
    lab.freeze(word("We test 120 people."), "plan.docx")
    lab.commit({"plan.docx": word("We test 120 people.", saved_by="LibreOffice")})
    assert "A frozen file was changed, and remains so; the words" in statement_of(lab)
    lab.commit({"plan.docx": word("We test 80 people.")})
    assert "The frozen text was edited, and remains so." in statement_of(lab)


def test_a_gate_that_moved_stands_beside_its_old_wording(lab):
    lab.freeze(with_keys(KEYS))
    gates = "gates: [{id: win, verdict: ACCEPT, when: accuracy >= 0.7}, {id: lose, verdict: REJECT}]"
    lab.append(block(words=f"The bar was too high.\n\n```prereg\n{gates}\ndue: 2099-01-01\n```"))
    old, new = (f"ACCEPT if accuracy >= {bar}; otherwise REJECT" for bar in (0.8, 0.7))
    statement = statement_of(lab)
    assert "| The bar was too high. Restates the due date. | none | 2099-01-01 |" in statement
    assert f"| Restates the decision rules. | {old} | {new} |" in statement
    assert f'"Planned">{html.escape(old)}</td>' in lab.prereg("status", "--format", "html").out


def test_each_edited_paragraph_is_a_row_under_its_own_heading(lab):
    plan = "# Naps\n\n## Aim\n\nIt is new.\n\nA gain of {} words.\n\n## Sample\n\n{} people.\n\nThe end.\n"
    lab.freeze(plan.format(5, 120))
    lab.commit({"plan.md": plan.format(3, 80)})
    statement = statement_of(lab)
    assert "| Under “Aim” | A gain of 5 words. | A gain of 3 words. |" in statement
    assert "| Under “Sample” | 120 people. | 80 people. |" in statement


def test_a_threshold_is_quoted_as_its_whole_sentence(lab):
    text = "We exclude **scores more than 3 SD from the mean**. It is x**2 + y**2 above 0.5\nat home and over 2 abroad."
    lab.freeze(f"# Naps\n\nWe will test 120 people.\n\n{text}\n\n| Gate | Bar |\n|-|-|\n| A | x**2 >= 0.8 |\n")
    planned = statement_of(lab).replace("\\", "").partition("**Sample size, as planned.**")[2]
    assert [line for line in planned.split("\n") if line.startswith("- ")] == [
        "- We will test 120 people.",
        "- We exclude scores more than 3 SD from the mean.",
        "- It is x**2 + y**2 above 0.5 at home and over 2 abroad.",
        "- A x**2 >= 0.8",
    ]


def test_hypotheses_come_from_all_files_and_stand_once(lab):
    first, second = "H1: A nap improves recall.", "H2: A walk improves mood."
    lab.write({"plan.tex": latex(f"{first}\n\n\\input{{more}}"), "more.tex": second, "plan.docx": word(first, second)})
    lab.prereg("freeze", "plan.tex", "plan.docx")
    assert f"**\n\n- {first}\n- {second}\n\n**" in statement_of(lab)


@pytest.mark.parametrize(
    ("path", "plan", "edited"), [("plan.md", PLAN, EDITED), ("plan.docx", word(PLAN), word(PLAN, saved_by="Pages"))]
)
def test_putting_a_plan_back_is_no_deviation_from_it(lab, path, plan, edited):
    lab.freeze(plan, path)
    lab.prereg("amend", "S", "-m", "The sample grows.")
    lab.commit({path: lab.read(path).replace(plan, edited) if path == "plan.md" else edited})
    lab.prereg("restore", "S")
    lab.commit({})
    lab.prereg("disclose", lab.finding("frozen-text-edited").id, "--reason", "A slip.")
    _, edit, back = [line for line in statement_of(lab).split("\n") if line.startswith("| 20")]
    assert "| Edit to the text |" in edit and "| A slip. |" in edit
    assert "| Text put back |" in back and "0.01" not in back
    assert "Put back in commit" in lab.prereg("status", "--format", "html").out


@pytest.mark.parametrize(("content", "what"), [(EDITED, "The frozen text was edited"), (None, "The plan was deleted")])
def test_it_says_whether_the_plan_was_put_back(frozen, content, what):
    frozen.commit({"plan.md": content})
    (finding,) = frozen.verify().findings
    frozen.prereg("disclose", finding.id, "--reason", "It had to be.", "--accept-current")
    assert f"{what}, and remains so." in statement_of(frozen)
    frozen.commit({"plan.md": PLAN})
    assert f"{what}, and later put back." in statement_of(frozen)
