"""Drives the inspector in headless Chromium as a user would. Every step waits for its condition, and never for time."""

import atexit
import functools
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from product import PATIENCE_S, wait_for
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

LAPTOP = (1366, 768)
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server"),
)
NOT_READY = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)

# Importing a module again gives the page's own copy, so tests can ask where things are drawn.
EVALUATE = """
const done = arguments[arguments.length - 1];
const paths = ['./model/store.js', './model/crowd.js', './model/navmesh.js', './map/camera.js'];
Promise.all(paths.map((path) => import(new URL(path, location.href))))
    .then(([{ state }, { crowd }, { navmesh }, { camera, toScreen }]) => (%s))
    .then((value) => done({ value }), (error) => done({ error: String(error) }));
"""
TEXTS = """
return [...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility()).map((e) => e.textContent.trim());
"""

# The page asks for its next frame before this does, so it has moved the camera by the time that this compares.
IS_CAMERA_STILL = """
new Promise((resolve) => {
    const before = JSON.stringify(camera);
    requestAnimationFrame(() => resolve(JSON.stringify(camera) === before));
})
"""

# A toast goes by itself, perhaps before a slow test has looked.
NOTE_TOASTS = """
const toasts = document.getElementById('toasts');
window.toastsShown = '';
new MutationObserver(() => (window.toastsShown += toasts.textContent)).observe(toasts, { childList: true });
"""


class Page:
    def __init__(self, driver: Any) -> None:
        self.driver = driver

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def evaluate(self, expression: str) -> Any:
        """JavaScript, which can use `state`, `crowd`, `navmesh`, `camera` and `toScreen`."""
        answer = self.driver.execute_async_script(EVALUATE % expression)
        if "error" in answer:
            raise AssertionError(f"{expression}: {answer['error']}")
        return answer.get("value")

    def wait_until(self, expression: str) -> None:
        wait_for(lambda: self.evaluate(f"Boolean({expression})"), expression)

    def wait_for_map(self) -> None:
        self.wait_until("state.connection === 'open' && state.view && navmesh.squares.size > 0")

    def texts(self, selector: str) -> list[str]:
        """Of the elements that are shown."""
        texts: list[str] = self.driver.execute_script(TEXTS, selector)
        return texts

    def expect(self, selector: str, pattern: str = "") -> None:
        """Waits until such an element is shown, with text that the pattern is found in."""
        try:
            wait_for(lambda: any(re.search(pattern, text) for text in self.texts(selector)), repr(pattern))
        except AssertionError as error:
            raise AssertionError(f"{error} in {selector}, which has {self.texts(selector)}") from None

    def expect_toast(self, text: str) -> None:
        self.wait_until(f"window.toastsShown.includes({text!r})")

    def expect_no(self, selector: str) -> None:
        wait_for(lambda: not self.texts(selector), f"{selector} to go")

    def _use(self, selector: str, action: Callable[[Any], object]) -> None:
        def attempt() -> bool:
            try:
                action(self.driver.find_element("css selector", selector))
            except NOT_READY:
                return False
            return True

        wait_for(attempt, selector)

    def click(self, selector: str) -> None:
        self._use(selector, lambda element: element.click())

    def fill(self, selector: str, text: str) -> None:
        self._use(selector, lambda element: element.send_keys(Keys.CONTROL, "a", Keys.NULL, text))

    def actions(self) -> Any:
        chains: Any = ActionChains
        return chains(self.driver, duration=0)

    def press(self, keys: str) -> None:
        self.actions().send_keys(keys).perform()

    @contextmanager
    def holding(self, key: str) -> Iterator[None]:
        self.actions().key_down(key).perform()
        try:
            yield
        finally:
            self.actions().key_up(key).perform()

    def pointing_at(self, x: float, z: float) -> Any:
        """Actions that begin with the mouse over that place in the world.

        The camera glides to whom it follows. Until it has arrived, the place would slide from under the mouse.
        """
        wait_for(lambda: self.evaluate(IS_CAMERA_STILL), "the camera to come to rest")
        pixel = self.evaluate(f"toScreen({{x: {x}, z: {z}}})")
        stage = self.driver.find_element("id", "map")
        across, down = pixel["left"] - stage.size["width"] / 2, pixel["top"] - stage.size["height"] / 2
        return self.actions().move_to_element_with_offset(stage, round(across), round(down))

    def click_map(self, x: float, z: float) -> None:
        self.pointing_at(x, z).click().perform()

    def find(self, archetype: str) -> int:
        """Selects the first of them, and gives its id."""
        self.fill("#search", archetype + Keys.ENTER)
        self.expect("#agent-name", rf"^{archetype} #")
        return int(self.evaluate("state.selected"))

    def pause(self) -> None:
        """Waits until the map shows the tick at which the world stopped."""
        self.click("#pause")
        self.wait_until("state.control.paused && crowd.tick === state.control.tick")

    def complaints(self) -> list[str]:
        """The console's errors and warnings since this was last asked."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] in ("SEVERE", "WARNING")]


def find_program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise AssertionError(f"{name} is not installed; see deploy/packages")
    return path


@functools.cache
def chromium() -> Any:
    """One serves all of a script's tests, each in a tab of its own."""
    options: Any = Options()
    options.binary_location = find_program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    options.ignore_local_proxy_environment_variables()
    for flag in FLAGS:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it will not start as root otherwise
    driver = WebDriver(service=Service(find_program("chromedriver")), options=options)
    driver.set_script_timeout(PATIENCE_S)
    atexit.register(driver.quit)
    return driver


@contextmanager
def inspecting(port: int, fragment: str = "", tolerated: str = "$^") -> Iterator[Page]:
    """Opens the page. Afterwards any complaint in the console fails, unless `tolerated` is found in it."""
    driver = chromium()
    driver.switch_to.new_window("tab")
    page = Page(driver)
    try:
        page.resize(*LAPTOP)
        driver.get(f"http://127.0.0.1:{port}/{fragment}")
        driver.execute_script(NOTE_TOASTS)
        yield page
    finally:
        complaints = [complaint for complaint in page.complaints() if not re.search(tolerated, complaint)]
        driver.close()
        driver.switch_to.window(driver.window_handles[0])
        if complaints:
            raise AssertionError("the console has:\n" + "\n".join(complaints))
