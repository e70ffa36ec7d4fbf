"""The inspector in Chromium: looking at the demo, asking its agents why, and controlling time."""

import unittest

from browser import inspecting
from product import serving
from selenium.webdriver.common.keys import Keys

PIXELS = "document.getElementById('map').toDataURL()"
OVERLAY = "#overlay-list [value=%s]"


class Watching(unittest.TestCase):
    def setUp(self):
        self.server = self.enterContext(serving())
        self.page = self.enterContext(inspecting(self.server.admin_port))
        self.page.wait_for_map()

    def tick(self):
        return self.server.get("/v1/status")["tick"]

    def expect_tick(self, tick):
        self.page.expect("#tick", f"^{tick:,}$")
        self.assertEqual(self.tick(), tick)

    def expect_map_to_change(self, action):
        self.page.evaluate(f"void (window.before = {PIXELS})")
        action()
        self.page.wait_until(f"window.before !== {PIXELS}")

    def test_pause_step_speed_and_resume(self):
        page = self.page
        page.pause()
        paused_at = self.tick()
        self.expect_tick(paused_at)
        page.click("#step")
        self.expect_tick(paused_at + 1)
        page.press(">")
        self.expect_tick(paused_at + 31)

        page.click("#speed [value='2']")
        page.wait_until("state.control.speed === 2")
        page.press(" ")
        page.expect("#pause", "Pause")
        page.wait_until(f"state.view.tick > {paused_at + 40}")

    def test_a_breakpoint_pauses_and_shows_who_hit_it(self):
        page = self.page
        sentry = page.find("sentry")
        page.click("[data-task=halt] .breakpoint")
        page.expect("#breakpoints", f"haltsentry #{sentry}")
        page.wait_until("Math.hypot(camera.x - state.agent.position[0], camera.z - state.agent.position[2]) < 3")
        page.click("[data-deselect]")

        page.click("[data-tool=noise]")
        page.click_map(*self.server.get(f"/v1/agent?id={sentry}")["position"][::2])
        page.expect("#hit", f"sentry #{sentry} started halt")
        page.expect("#agent-name", f"sentry #{sentry}")
        page.expect(".task.running b", "^halt$")
        self.expect_tick(self.server.get("/v1/control")["hit"]["tick"])

        page.click("#breakpoints button")
        page.expect_no("#breakpoints button")
        page.click("#hit button")
        page.expect_no("#hit")
        self.server.wait_ticks(2)

    def test_search_by_archetype_state_and_id(self):
        page = self.page
        page.fill("#search", "goos")
        page.expect("#results button", "goose #")
        self.assertEqual(len(page.texts("#results button")), 5)
        page.fill("#search", "patrol")
        page.expect("#results button", r"^sentry #\d+patrol")
        page.fill("#search", "nobody at all")
        page.expect("#results", "No NPC")

        agents = self.server.get("/v1/agents?limit=1000")["agents"]
        upstairs = next(agent["id"] for agent in agents if agent["archetype"] == "rampart_sentry")
        page.fill("#search", f"{upstairs}{Keys.ENTER}")
        page.expect("#agent-name", f"rampart_sentry #{upstairs}")
        page.expect("#storey-number", "1")
        page.wait_until(f"crowd.agents.has({upstairs}) && [...crowd.agents.values()].every(({{y}}) => y > 2)")

    def test_each_kind_of_brain_is_shown(self):
        page = self.page
        page.wait_until("state.view.tick > 30")
        page.pause()
        page.find("cat")
        page.expect(".option.current")
        page.expect(".considerations", "time - rested_at")
        page.find("looter")
        page.expect(".steps .lit")
        page.find("captain")
        page.expect("[id^=remarks]", "methods")
        page.expect("#squad", "company, 7 members")
        page.find("baker")
        page.expect(".task.running code", r"\d:\d\d")
        page.expect("#blackboard", "jobovens")

        page.click("[data-deselect]")
        page.click("[data-archetype=hunter]")
        page.expect("#agent-name", "^hunter")
        page.expect(".task.running", "Patrol")
        shown = len(page.texts(".task"))
        page.click("[data-fold-all]")
        self.assertGreater(len(page.texts(".task")), shown)

    def test_only_what_is_on_screen_is_fetched(self):
        page = self.page
        page.wait_until("crowd.agents.size > 100")
        for _ in range(7):
            page.click("[data-zoom=in]")
        page.wait_until("crowd.agents.size < 100")
        before = page.evaluate("camera.x")
        page.pointing_at(before, page.evaluate("camera.z")).click_and_hold().move_by_offset(-200, 0).release().perform()
        page.wait_until(f"Math.abs((camera.x - {before}) * camera.scale - 200) < 2")

    def test_overlays_change_the_map_and_are_remembered(self):
        page = self.page
        page.wait_until("state.view.tick > 30")
        page.pause()
        page.click("#overlays summary")
        for name in ("navmesh", "lights", "routes", "markers", "cones", "other_cones", "paths", "leash", "detail"):
            with self.subTest(name):
                self.expect_map_to_change(lambda: page.click(OVERLAY % name))
        page.expect("#legend", "reduced")
        page.click("#layer [value=friendly]")
        page.expect("#heat", "friendly, as sentry knows it")

        page.driver.refresh()
        page.wait_until("state.overlays.has('navmesh') && !state.overlays.has('lights')")

    def test_health_is_charted(self):
        self.page.click("[data-tab=health]")
        self.page.expect("#phase-chart li", "network")
        for chart in ("queue", "deferred", "player", "bandwidth"):
            self.page.expect(f"#{chart}-chart path")


if __name__ == "__main__":
    unittest.main()
