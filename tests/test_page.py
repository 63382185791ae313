"""The reviewer's page."""

import html
import re
import shutil

import pytest
from lab import PLAN, block, needs
from test_hostile_text import make_hostile


def page_of(lab):
    return lab.prereg("status", "--format", "html").out


def test_troubled_studies_come_first_and_blocks_are_marked(frozen):
    frozen.append(block())
    frozen.result()
    frozen.append(block("Correction"))
    frozen.freeze(PLAN + "Again.\n", "z.md", "Z", ["z/"])
    frozen.result("z/r.txt")
    frozen.fold(2)
    page = page_of(frozen)
    assert re.findall(r'href="#study-\d">(\w+)', page) == ["Z", "S"]
    assert re.findall(r'<details class="text (\w+-results)"', page) == ["before-results", "after-results"]
    assert "same commit:" in page and "What this does not prove" in page


def test_the_git_commands_reproduce_the_stamp(frozen):
    freeze, result = frozen.head, frozen.result()
    script = html.unescape(re.search(r"git alone</summary>\s*<pre>(.*?)</pre>", page_of(frozen), re.S)[1])
    assert frozen.spawn("sh", "-ec", script).out.split() == [freeze, result, freeze]


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("git@github.com:lab/naps.git", "https://github.com/lab/naps/commit/"),
        ("https://me:secret@gitlab.com/lab/sub/naps", "https://gitlab.com/lab/sub/naps/-/commit/"),
        ("https://github.com.example.org/lab/naps", None),
    ],
)
def test_commit_links_only_for_known_forges(frozen, remote, link):
    frozen.git("remote", "add", "origin", remote)
    assert set(re.findall(r'href="(https[^"]*/)\w{40}"', page_of(frozen))) == ({link} if link else set())


@needs("chromium")
def test_in_a_browser(lab, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    make_hostile(lab).prereg("status", "--format", "html", "--output", tmp_path / "page.html")
    address, events = (tmp_path / "page.html").as_uri(), []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 640}, offline=True)
        for name in "console", "pageerror", "dialog":
            page.on(name, lambda event: events.append(str(event)))
        page.on("request", lambda request: events.append(request.url))
        page.goto(address)
        page.get_by_role("link", name="S", exact=True).press("Enter")
        playwright.expect(page.locator("#study-1 h2")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert "<script>" in page.locator("#study-1 h2").inner_text()
        browser.close()
    assert events == [address]
