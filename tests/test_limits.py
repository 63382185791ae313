"""Input past a stated limit is refused, under a cap on memory and processor time."""

import sys

import pytest
from documents import zipped
from lab import PLAN, with_keys

CAPS = "ulimit -t 30; " + "ulimit -v 2000000; " * (sys.platform == "linux")


def capped(lab, *arguments, code):
    return lab.spawn("sh", "-c", CAPS + 'exec prereg "$@"', "sh", *arguments, code=code).words


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word\n" * 2_100_000, "limit of 10 MiB"),
        (with_keys("results: " + "[" * 100), "32 levels"),
        (with_keys("a: &a [x, x]\n" + "".join(f"k{n}: &a [*a, *a]\n" for n in range(90))), "aliases"),
        (with_keys(f"results: ['{'**/' * 30}x']"), "at most 4"),
        (with_keys(f"metrics: {{m: '{'1+' * 100_000}1'}}"), "2000 characters"),
        (with_keys("metrics:\n" + "".join(f"  m{n}: 1\n" for n in range(5000))), "500 metrics"),
    ],
    ids=["size", "depth", "aliases", "stars", "expression", "metrics"],
)
def test_refused(lab, text, message):
    lab.write({"plan.md": text})
    assert message in capped(lab, "freeze", "plan.md", code=1)


@pytest.mark.parametrize(
    "unit", [" ", "*", "[", "> ", "- ", "1.", "a/", "\n", "## ", "Status: ", "seed 1,", "\n## Note\n", "`"]
)
def test_repetitive_text_within_the_limit_is_read(lab, unit):
    lab.write({"plan.md": PLAN + unit * (90_000 // len(unit)) + "x\n"})
    assert "Sleep and recall" in capped(lab, "show", "plan.md", code=0)


def test_show_refuses_too_many_lines(lab):
    lab.write({"plan.md": "## " * 1_000_000})
    assert "100,000 lines" in capped(lab, "show", "plan.md", code=1)


def test_metrics_that_square_themselves_stay_small(lab):
    metrics = "".join(f"  m{n + 1}: m{n} * m{n}\n" for n in range(200))
    lab.freeze(
        with_keys(
            f"data: {{t: out/t.csv}}\nmetrics:\n  m0: t.a\n{metrics}gates: [{{id: g, verdict: V, when: m200 > 0}}]"
        )
    )
    lab.commit({"out/t.csv": "a\n9\n"})
    assert "overflows" in capped(lab, "verdict", "S", code=3)


def test_small_file_that_stands_for_a_huge_table(lab):
    lab.freeze(with_keys("data: {t: out/t.csv}\ngates: [{id: g, verdict: V, when: sum(t.a) > 0}]"))
    lab.commit({"out/t.csv": "a" + "," * 100_000 + "\n" + "1\n" * 100_000})
    assert "past the limit" in capped(lab, "verdict", "S", code=3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plan.docx", zipped({"word/document.xml": bytes(101 * 2**20)})),
        ("plan.html", b"<div>" * 5000 + b"Deep."),
        ("plan.tex", b"{" * 5000 + b"Deep."),
        ("plan.ipynb", b"[" * 100_000),
    ],
    ids=["swollen", "html", "latex", "notebook"],
)
def test_a_plan_past_a_readers_limit_is_frozen_unread(lab, name, content):
    lab.write({name: content})
    assert "sealed, but not read" in capped(lab, "freeze", name, code=0)
