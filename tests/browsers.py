"""Chromium and Firefox behind one small interface. Both open local files only, with their own networking off."""

import base64
import shutil
import socket
from contextlib import contextmanager

import pytest

CHROMIUM_FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}


class Chromium:
    def __init__(self, page):
        self.page = page

    def open(self, path, width):
        self.page.set_viewport_size({"width": width, "height": 900})
        self.page.goto(path.as_uri())

    def value(self, expression):
        return self.page.evaluate(expression)

    def click(self, selector):
        self.page.locator(selector).first.click()

    def pdf(self):
        return self.page.pdf()


class Firefox:
    def __init__(self, client):
        self.client = client

    def open(self, path, width):
        """A window has a least width, so a narrow screen is a frame in it."""
        frame = path.with_suffix(".frame.html")
        frame.write_text(f'<iframe src="{path.name}" style="width:{width}px;height:900px;border:0"></iframe>')
        self.client.set_window_rect(width=width + 100, height=1100)
        self.client.navigate(frame.as_uri())
        self.client.switch_to_frame(0)
        self.path = path

    def value(self, expression):
        return self.client.execute_script(f"return {expression}")

    def click(self, selector):
        self.client.find_element("css selector", selector).click()

    def pdf(self):
        self.client.navigate(self.path.as_uri())
        return base64.b64decode(self.client._send_message("WebDriver:Print", {}, key="value"))


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"not on PATH: {names[0]}")


@contextmanager
def chromium():
    path = program("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield Chromium(browser.new_page(offline=True))
        browser.close()


@contextmanager
def firefox():
    path = program("firefox-esr", "firefox")
    marionette = pytest.importorskip("marionette_driver.marionette")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client = marionette.Marionette(port=port, bin=path, headless=True, prefs=FIREFOX_PREFERENCES, gecko_log="gecko.log")
    try:
        client.start_session()
        yield Firefox(client)
    finally:
        client.cleanup()
