"""The inspector in Chromium: changing the world, reloading its files, and replaying it."""

import re
import signal
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

import yaml
from browser import inspecting
from incident import edit, new_game, post
from product import fetch, finish, serving, start, wait_for
from selenium.webdriver.common.keys import Keys

REFUSED = "status of 422"


@contextmanager
def replaying(recording):
    """Gives the admin port."""
    process = start("replay", recording, "--serve", "--admin", "127.0.0.1:0")
    try:
        ports = (re.search(r"http://127\.0\.0\.1:(\d+)", line) for line in process.stdout)
        port = int(next(filter(None, ports))[1])
        wait_for(lambda: fetch(port, "/v1/control")[0] == 200, "the replay to load")
        yield port
    finally:
        process.send_signal(signal.SIGTERM)
        finish(process)


class Editing(unittest.TestCase):
    def setUp(self):
        self.game = Path(self.enterContext(tempfile.TemporaryDirectory()), "game")
        self.server = self.enterContext(serving(new_game(self.game)))
        self.page = self.enterContext(inspecting(self.server.admin_port, tolerated=f"{REFUSED}|/agent\\?.*of 404"))
        self.page.wait_for_map()

    def test_a_broken_file_is_shown_and_then_mended(self):
        page = self.page
        page.find("sentry")
        edit(self.game, "brains/sentry.yaml", "halt: alert_meter > 0", "<b>hlat</b>: alert_meter > 0")
        page.click("#reload")
        page.expect("#report .verdict", "Refused")
        page.expect("#report .bad code", r"brains/sentry\.yaml:13:\d+$")
        page.expect("#report .bad p", "<b>hlat</b>")
        page.expect("#report-mark", "!")

        # The page also learns of a reload that someone else has asked for.
        edit(self.game, "brains/sentry.yaml", "<b>hlat</b>: alert_meter > 0", "halt: alert_meter > 12")
        post(self.server, "/v1/reload")
        page.expect("#report .verdict", "Applied")
        page.expect("#report .findings", "'sentry' changed its brain")
        page.expect_no("#report-mark")
        page.click("[data-tab=agent]")
        page.expect(".transition", "halt.*alert_meter > 12")

    def test_spawn_edit_a_key_and_remove(self):
        page = self.page
        page.pause()
        page.click("[data-tool=spawn]")
        page.click("#spawn-archetype [value=cat]")
        page.click_map(40, 25)
        page.expect("#agent-name", "^cat #")
        route = f"/v1/agent?id={page.evaluate('state.selected')}"
        self.assertEqual([round(value) for value in self.server.get(route)["position"]], [40, 0, 25])

        page.click("[data-edit-key=fed_at]")
        page.fill("#key-value", "soon" + Keys.ENTER)
        page.expect_toast("soon")
        page.fill("#key-value", "12.5" + Keys.ENTER)
        page.expect("[data-edit-key=fed_at]", r"^12\.5$")
        self.assertEqual(self.server.get(route)["blackboard"]["agent"]["fed_at"], 12.5)

        page.click("[data-remove]")
        page.expect("#welcome")
        self.assertEqual(fetch(self.server.admin_port, route)[0], 404)

    def test_an_agent_that_leaves_is_said_to_have(self):
        post(self.server, f"/v1/remove?id={self.page.find('cat')}")
        self.page.expect("#agent .verdict", "has left the world")

    def test_a_door_an_obstacle_and_a_noise(self):
        page = self.page
        page.pause()
        page.click("[data-tool=door]")
        for wanted in ("open", "closed", "locked"):
            page.click_map(45.5, 65)
            page.wait_until(f"state.view.doors[4] === '{wanted}'")

        page.click("[data-tool=obstacle]")
        page.fill("#obstacle-radius", "1.5")
        page.click_map(40, 25)
        page.wait_until("state.view.obstacles.some(({radius, at}) => radius === 1.5 && Math.round(at[2]) === 25)")

        page.click("[data-tool=noise]")
        page.click_map(40, 30)
        page.wait_until("crowd.happenings.some(({kind, amount}) => kind === 'noise' && amount === 15)")

    def test_a_position_and_a_route_are_copied_as_yaml_that_loads(self):
        page = self.page
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        page.driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
        page.press(Keys.PAGE_UP)
        page.click("[data-tool=point]")
        page.click_map(55, 62)
        page.expect_toast("Copied")
        point = page.evaluate("navigator.clipboard.readText()")
        self.assertEqual([round(value) for value in yaml.safe_load(point)], [55, 4, 62])

        page.click_map(40, 20)
        page.expect_toast("nobody can stand there")

        page.press(Keys.PAGE_DOWN)
        page.click("[data-tool=route]")
        for place in ((40, 20), (40, 30), (35, 30), (10, 10)):
            page.click_map(*place)
        page.click("[data-undo-point]")
        route = page.texts("#yaml")[0]
        self.assertEqual(len(yaml.safe_load(route)["points"]), 3)
        wait_for(lambda: page.evaluate("navigator.clipboard.readText()") == route, "the route to be copied")

        edit(self.game, "world.yaml", "markers:\n", f"markers:\n  picked: {point}\n")
        edit(self.game, "world.yaml", "\ndoors:\n", f"  drawn: {route}\n\ndoors:\n")
        edit(self.game, "world.yaml", "\ndoors:\n", f"  climb: {{points: [[40, 0, 20], {point}]}}\n\ndoors:\n")
        page.click("#reload")
        page.wait_until("state.level.places.routes.some(({name}) => name === 'drawn')")
        self.assertEqual(page.evaluate("state.level.places.routes.at(-1).storeys"), [0, 1])


class Replaying(unittest.TestCase):
    def test_scrubbing_goes_to_and_fro(self):
        recording = Path(self.enterContext(tempfile.TemporaryDirectory()), "night.npcdrec")
        with serving("--record", recording) as server:
            server.wait_ticks(30)
            noise_tick = post(server, "/v1/noise?at=60,0,54&radius=20")["tick"]
            server.wait_ticks(45)

        with replaying(recording) as port, inspecting(port) as page:
            page.wait_for_map()
            page.expect("#scrubber", "Replay")
            self.assertEqual(page.texts("#play, #reload, [data-tool=spawn]"), [])
            last_tick = page.evaluate("state.control.replay.last_tick")

            page.fill("#seek", Keys.END)
            page.expect("#tick", f"^{last_tick:,}$")
            page.find("sentry")
            page.expect("#agent-state", "halt|investigate")
            at_the_end = page.evaluate("state.agent.position")

            # The slider is dragged to a tenth of the way to the noise.
            slider = page.driver.find_element("id", "seek")
            half = slider.size["width"] / 2 - 8
            drag = page.actions().move_to_element_with_offset(slider, round(half), 0).click_and_hold()
            drag.move_to_element_with_offset(slider, 0, 0)
            drag.move_to_element_with_offset(slider, round(half * (0.2 * noise_tick / last_tick - 1)), 0)
            drag.release().perform()
            page.wait_until(f"state.agent.tick < {noise_tick}")
            page.expect("#agent-state", "patrol")

            page.click("#pause")
            page.wait_until(f"state.agent.tick === {last_tick}")
            self.assertEqual(page.evaluate("state.agent.position"), at_the_end)


if __name__ == "__main__":
    unittest.main()
