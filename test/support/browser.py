"""The tool's pages in headless Chromium."""

import contextlib
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from harness.jvm import wait_until
from support.tools import output_of, skip

FLAGS = """headless disable-gpu disable-quic no-first-run disable-background-networking
disable-component-update disable-sync window-size=1200,800""".split()


def start_browser(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or skip("Chromium is not installed")
    for flag in FLAGS:
        options.add_argument(f"--{flag}")
    options.add_argument(f"--user-data-dir={folder}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    driver = shutil.which("chromedriver") or skip("ChromeDriver is not installed")
    return webdriver.Chrome(options=options, service=Service(driver))


@contextlib.contextmanager
def screen_of(browser, width, scheme="light"):
    def emulate(size, preferred):
        metrics = {"width": size, "height": 0, "deviceScaleFactor": 0, "mobile": False}
        features = [{"name": "prefers-color-scheme", "value": preferred}]
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    emulate(width, scheme)
    try:
        yield
    finally:
        emulate(0, "")


class Page:
    """What `jfrview COMMAND WORDS` writes, opened."""

    def __init__(self, browser, folder, command, *words):
        self.browser = browser
        self.path = folder / "page.html"
        self.path.unlink(missing_ok=True)
        output_of(command, "--output", self.path, *words)
        browser.get(self.path.as_uri())
        self.await_loading()

    def await_loading(self):
        wait_until(lambda: not self.all("[aria-busy]"), "the page has read its data", 30)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def click(self, target):
        """In the middle of the window, where the pinned bar is not."""
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
        target.click()

    def drag(self, chart, first, last):
        """Across these steps of a chart."""
        steps = self.all(f"{chart} .step")
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", steps[0])
        ActionChains(self.browser, duration=0).drag_and_drop(steps[first], steps[last]).perform()

    def rows(self, selector):
        script = """return [...document.querySelectorAll(arguments[0] + ' tbody tr:not(.path)')]
            .filter((row) => row.offsetParent)
            .map((row) => [...row.cells].map((one) => one.textContent))"""
        return self.browser.execute_script(script, selector)

    def matched(self, text):
        self.find("search").send_keys(Keys.CONTROL, "a", Keys.NULL, text)
        return self.find("matched").text.removeprefix("Matched: ")

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Also of what is hidden."""
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.browser.execute_script(script, selector)

    def find(self, name):
        """The first of a class that is not in a hidden tab."""
        return self.all(f".{name}:not([hidden] *)")[0]

    def frames(self, kind="frame"):
        """By name and depth."""
        return {
            (one.get_attribute("title").split("\n")[0], one.get_property("offsetTop") // 20): one
            for one in self.all(f".{kind}:not([hidden] *)")
        }

    def share_of_width(self, name, depth):
        return pytest.approx(
            self.frames()[name, depth].rect["width"] / self.find("frames").rect["width"], abs=0.002
        )

    def width(self):
        return self.browser.execute_script("return document.documentElement.scrollWidth")

    def await_drawing(self):
        self.browser.execute_async_script(
            "const next = requestAnimationFrame; next(() => next(() => next(arguments[0])))"
        )

    def is_quiet(self):
        loaded = self.browser.execute_script("return performance.getEntriesByType('resource')")
        return (self.browser.get_log("browser"), loaded) == ([], [])
