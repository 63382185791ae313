"""The page in real browsers: on a phone, on a desktop and in print."""

import pytest
from browsers import chromium, firefox
from lab import PLAN, block, needs, with_keys
from test_hostile_text import make_hostile

GATES = "data: {t: z/m.json}\ngates:\n  - {id: beats-every-baseline, verdict: ACCEPT, when: t.acc > 0.8}"
SHOWN = "[...document.querySelectorAll('{}')].filter(each => each.offsetParent).length"


@pytest.fixture
def page(lab, tmp_path):
    make_hostile(lab).freeze(with_keys(GATES, f"{PLAN}\nThe zebra clause, {'x' * 200}.\n"), "z.md", "Z", ["z/"])
    lab.commit({"z/m.json": '{"acc": 0.9}'})
    lab.append(block("Deviation", "Planned: 120\nActual: 87"), "z.md")
    lab.prereg("status", "--format", "html", "--output", tmp_path / "page.html")
    return tmp_path / "page.html"


@needs("pdftotext")
@pytest.mark.parametrize("start", [chromium, firefox])
def test_on_screen_and_in_print(lab, page, start):
    with start() as browser:
        for width in 360, 1200:
            browser.open(page, width)
            assert "<script>" in browser.value("document.querySelector('#study-1 h2').innerText")
            assert "zebra" not in browser.value("document.body.innerText")
            browser.click("#study-2 .plan summary")
            assert "zebra" in browser.value("document.body.innerText")
            assert browser.value("document.documentElement.scrollWidth") <= width
            lines = "(range.selectNodeContents(document.querySelector('.gates tbody th')), range.getClientRects())"
            assert browser.value(f"(range => {lines})(new Range()).length") == 1
            assert browser.value(SHOWN.format("[data-stamp]")) == 4
            browser.click("#only-prospective")
            assert browser.value(SHOWN.format("[data-stamp]")) == 2
            assert browser.value(SHOWN.format("[data-stamp=prospective]")) == 2
        browser.open(page, 1200)
        printed = lab.spawn("pdftotext", "-", "-", feed=browser.pdf()).out
    assert "The zebra clause" in printed and "beats-every-baseline" in printed


def test_it_asks_for_nothing_and_works_by_keyboard(page):
    events = []
    with chromium() as browser:
        for name in "console", "pageerror", "dialog":
            browser.page.on(name, lambda event: events.append(str(event)))
        browser.page.on("request", lambda request: events.append(request.url))
        browser.open(page, 360)
        browser.page.get_by_role("link", name="Z", exact=True).press("Enter")
        assert browser.value("document.activeElement.id") == "study-2"
    assert events == [page.as_uri()]
