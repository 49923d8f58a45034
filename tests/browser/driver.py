"""Starts the dashboard and drives it in Chromium. The benchmarks use this too."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, nullcontext
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import sync_playwright

PATIENCE_MS = 120_000
POLLING_MS = 20
"""Asking on every frame, the default, makes a waiting browser draw without pause."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_up(url, process):
    for _ in range(1200):
        assert process.poll() is None, "the server stopped"
        try:
            return urllib.request.urlopen(url, timeout=1).close()
        except OSError:
            time.sleep(0.05)
    raise TimeoutError(url)


@contextmanager
def server(*flags, port=None, path="", command=(sys.executable, "-m", "metaphylo"), **environment):
    """``metaphylo app`` on loopback. Gives its process, which has a ``url``."""
    port = port or free_port()
    process = subprocess.Popen(
        [*command, "app", f"--server.port={port}", "--server.headless=true", *map(str, flags)],
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        stdout=subprocess.DEVNULL,
    )
    process.url = f"http://127.0.0.1:{port}{path}"
    try:
        wait_until_up(f"{process.url}/_stcore/health", process)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium(executable):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    quiet.append("--disable-gpu")  # emulating one would take the cores from the server
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=quiet)


class Visitor:
    """One browser with its own cookies. Every action waits until the page has answered."""

    def __init__(
        self,
        browser,
        url,
        width=1440,
        height=1000,
        theme="light",
        patience_ms=PATIENCE_MS,
        **context,
    ):
        self.url = url
        self.context = browser.new_context(
            viewport={"width": width, "height": height},
            color_scheme=theme,
            permissions=["clipboard-read", "clipboard-write"],
            **context,
        )
        self.context.set_default_timeout(patience_ms)
        self.page = self.context.new_page()

    def open(self, address=""):
        self.page.goto(address if address.startswith("http") else f"{self.url}/{address}")
        self.settle()
        return self

    def settle(self, after_run=0):
        self.page.wait_for_function(
            """after => Number(document.querySelector('#finished')?.dataset.run) > after
                && document.querySelector('[data-test-script-state=notRunning]')
                && !document.querySelector('[data-testid=stSkeleton]')
                || document.querySelector('[data-testid=stException]')""",
            arg=after_run,
            polling=POLLING_MS,
        )
        failures = self.page.locator("[data-testid=stException], .st-key-failure")
        assert not failures.count(), "the page raised an exception"

    @contextmanager
    def answered(self):
        """Around an action that reruns the page."""
        run = self.page.evaluate("Number(document.querySelector('#finished')?.dataset.run ?? 0)")
        yield
        self.settle(run)

    def follow(self, address, until=None):
        """Go to an address as Back and Forward do, without loading the browser's scripts again.

        With ``until``, wait only for that element, not for the end of the page's work.
        """
        jump = """url => {
            history.pushState({}, '', url);
            dispatchEvent(new PopStateEvent('popstate'));
        }"""
        with nullcontext() if until else self.answered():
            self.page.evaluate(jump, f"{self.url}/{address}")
        if until:
            self.page.locator(until).first.wait_for()

    def reload(self):
        self.page.reload()
        self.settle()

    def new_tab(self, address=""):
        """Goes on in another tab of the same browser."""
        self.page = self.context.new_page()
        return self.open(address)

    def go(self, title):
        with self.answered():
            self.page.locator(".st-key-navigation").get_by_role("link", name=title).click()

    def click(self, name, role="button"):
        with self.answered():
            self.page.get_by_role(role, name=name).first.click()

    def pick(self, label, option):
        with self.answered():
            box = self.page.get_by_role("combobox", name=label).first
            box.click()
            box.fill(option)
            self.page.get_by_role("option", name=option).first.click()

    def type(self, label, text):
        with self.answered():
            self.page.locator(f'input[aria-label^="{label}"]').first.fill(text)
            self.page.keyboard.press("Enter")

    @contextmanager
    def menu(self, button):
        """Opens a popover, by its button or that button's name, and closes it afterwards."""
        if isinstance(button, str):
            button = self.page.get_by_test_id("stPopoverButton").filter(has_text=button).first
        button.click()
        body = self.page.get_by_test_id("stPopoverBody")
        body.get_by_test_id("stElementContainer").first.wait_for()
        body.get_by_test_id("stSkeleton").first.wait_for(state="detached")
        yield body
        if body.count():
            button.dispatch_event("click")  # on a phone, the menu may cover it
            body.wait_for(state="detached")

    def upload(self, label, *paths):
        with self.answered():
            uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
            uploader.locator("input").first.set_input_files(paths)

    def drop(self, *paths, until):
        """Into the first box of Data. Files arrive one by one, and each may rerun the page."""
        self.page.get_by_test_id("stFileUploader").locator("input").first.set_input_files(paths)
        self.page.get_by_text(until).first.wait_for()
        self.settle()

    def bring(self, *paths, button="Use th"):
        """Opens Data by its menu, drops the files there, and takes them into use."""
        self.go("Data")
        if not self.page.get_by_role("tab", name="Your files", selected=True).count():
            self.click("Your files", "tab")
        for path in paths:
            self.upload("Files or zip", path)
        self.click(button)

    def share(self, store=False):
        """The link that the Share button copies."""
        self.click("Share")
        if store:
            self.page.get_by_role("button", name="Store and make the link").click()
        self.page.get_by_text("copied to your clipboard").wait_for()
        return self.page.evaluate("navigator.clipboard.readText()")

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return Path(started.value.path()).read_bytes()

    def dataset(self, name):
        """Its row in the Data page's list."""
        return self.page.locator("[class*=st-key-dataset-]").filter(has_text=name).first

    def on_dataset(self, name, button):
        with self.answered():
            self.dataset(name).get_by_role("button", name=button).click()

    @property
    def datasets(self):
        """The names in the Data page's list."""
        names = self.page.locator("[class*=st-key-dataset-] strong").all_inner_texts()
        return sorted(name.replace("\u2060", "") for name in names)

    @property
    def settings(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")

    @property
    def errors(self):
        return self.page.get_by_test_id("stAlertContentError").all_inner_texts()

    def rows(self):
        """The cells of the page's first table, by the first of each row."""
        table = self.page.get_by_test_id("stDataFrame").first
        table.locator("td").first.wait_for(state="attached")
        cells = [row.locator("td").all_text_contents() for row in table.locator("tbody tr").all()]
        return {first: others for first, *others in cells}

    def tree_labels(self, panel=0):
        labels = self.page.locator(f'.view .label[data-panel="{panel}"] text')
        labels.first.wait_for()
        return labels.all_text_contents()

    def screenshot(self, path):
        """The whole page, which Streamlit scrolls inside the window."""
        size = self.page.viewport_size
        height = self.page.get_by_test_id("stMainBlockContainer").bounding_box()["height"]
        self.page.set_viewport_size({**size, "height": int(height)})
        self.page.wait_for_timeout(700)
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
