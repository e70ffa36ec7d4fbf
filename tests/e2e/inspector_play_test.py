"""The inspector in Chromium: playing with keyboard and mouse, and seeing other players."""

import tempfile
import threading
import unittest
from contextlib import contextmanager
from pathlib import Path

from browser import inspecting
from incident import edit, new_game
from mock_model import error, mock_model, says
from open_port_test import SECRET, WELCOME, Peer, issue
from product import serving, wait_for
from selenium.webdriver.common.keys import Keys

MARKUP = "<img src=x onerror=alert(1)><b>eve"

NOTE_LABELS = """
window.labelsDrawn = new Set();
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    window.labelsDrawn.add(text);
    fillText.call(this, text, ...place);
};
"""


@contextmanager
def connected(server, name):
    peer, leaving = Peer(server.port, issue(SECRET, name)), threading.Event()
    peer.hear(WELCOME)

    def stay():
        while not leaving.is_set():
            peer.poll()

    thread = threading.Thread(target=stay)
    thread.start()
    try:
        yield
    finally:
        leaving.set()
        thread.join()


class Playing(unittest.TestCase):
    def open_demo(self, players_at, *flags):
        """A player there cannot die, however slowly the test goes."""
        game = Path(self.enterContext(tempfile.TemporaryDirectory()), "game")
        world = new_game(game)
        edit(game, "world.yaml", "{archetype: player, at: square}", f"{{archetype: player, at: {players_at}}}")
        edit(game, "world.yaml", "health: 100\n", "health: 100000\n")
        edit(game, "world.yaml", "      fallback_lines:", "      range: 20\n      fallback_lines:")
        self.server = self.enterContext(serving(world, *flags, env={"NPCD_TOKEN_SECRET": SECRET}))
        page = self.enterContext(inspecting(self.server.admin_port))
        page.wait_for_map()
        return page

    def play(self, page):
        page.click("#play")
        page.expect("#hud", "move.*crouch.*use")
        page.wait_until("crowd.agents.has(state.avatar?.avatar)")

    def test_a_player_talks_the_shepherd_into_following_and_sees_why_a_fallback_was_given(self):
        model = self.enterContext(mock_model())
        model.responses.put(says(f"Lead on. {MARKUP}", "follow", who="speaker"))
        model.responses.put(error(500, "Out of memory"))
        page = self.open_demo([37, 0, 54], "--model-url", model.url, "--model-deadline", "100s")
        self.play(page)
        for words, answer in (("Wolves, and a wasp!", "Lead on. <img"), ("Well?", "sheep.*Fallback")):
            page.press("t")
            page.expect("#words:not([hidden])")
            page.press(words + Keys.ENTER)
            page.expect("#answer", answer)
            self.assertIn(words, model.requests[-1].body["messages"][-1]["content"])
        page.expect("#character .exchange .chip", r"^follow \(who: speaker\)")
        page.expect("#character .fallback", "HTTP 500")
        page.expect_no("#character img")

    def test_the_panel_follows_a_sentry_from_patrol_to_combat(self):
        # From there, south leads into the yard and ends at the keep's wall, under the lamp.
        page = self.open_demo([54.5, 0, 46])
        page.pause()
        sentry = page.evaluate("[...crowd.agents.values()].find(({archetype}) => archetype.name === 'sentry')")
        page.click_map(sentry["x"], sentry["z"])
        page.expect("#agent-name", f"^sentry #{sentry['id']}")
        page.expect("#agent-state", "patrol")
        page.expect(".task.running b", "^patrol$")

        self.play(page)
        with page.holding("s"):
            page.wait_until("state.avatar.position[2] > 48")
            page.expect("#agent-state", "combat")
        page.pause()  # or the fight would push its beginning off the timeline
        page.expect(".task.running b", "^combat$")
        self.assertNotIn("patrol", page.texts(".task.running b"))
        page.expect("#decisions li", "combat.*combat_meter >= 100")
        page.wait_until(f"state.view.sights.some(([id]) => id === {sentry['id']})")
        page.expect("#senses", "Youtarget")
        page.press("p")
        page.expect("#standing", "Seen")
        page.wait_until("Math.hypot(camera.x - state.avatar.position[0], camera.z - state.avatar.position[2]) < 1")

        def strike():
            page.click_map(*page.evaluate("[state.agent.position[0], state.agent.position[2]]"))
            return page.evaluate("state.agent.health < 75")

        wait_for(strike, "a blow to land")
        page.press(Keys.ESCAPE)
        page.expect_no("#hud")
        wait_for(lambda: self.server.get("/v1/status")["players"] == 0, "the avatar to leave")

    def test_one_key_uses_a_switch_a_door_or_an_item(self):
        for at, prompt, result in [
            ([44.6, 0, 52], "use yard_switch", "state.view.lights.includes(false)"),
            ([44.4, 0, 65], "open postern", "window.labelsDrawn.has('E: close postern')"),
            ([40, 0, 42.5], "take bandage", "document.querySelector('.belongings').textContent.includes('bandage')"),
        ]:
            with self.subTest(prompt):
                page = self.open_demo(at)
                page.driver.execute_script(NOTE_LABELS)
                self.play(page)
                page.wait_until(f"window.labelsDrawn.has('E: {prompt}')")
                page.press("e")
                page.wait_until(result)
            self.doCleanups()

    def test_gaits_a_throw_and_a_refusal(self):
        page = self.open_demo([40, 0, 45])
        self.play(page)
        with page.holding(Keys.SHIFT):
            page.expect(".key.lit", "run")
        page.press("c")
        page.expect(".key.lit", "crouch")
        page.wait_until("crowd.agents.get(state.avatar.avatar).flags & 4")
        page.press("r")
        page.expect_toast("Cannot reload")

        def throw():
            page.pointing_at(40, 52).context_click().perform()
            return page.evaluate("crowd.happenings.some(({kind}) => kind === 'throw')")

        wait_for(throw, "a stone to be thrown")

    def test_a_soldiers_query_and_tokens_are_shown_in_a_fight(self):
        page = self.open_demo([68, 0, -19])
        page.find("soldier")
        self.play(page)
        page.expect("#query", r"(ring|flank), .*scoring")
        page.expect("#squad", "melee (held|waiting)")

    def test_a_name_that_is_markup_stays_text(self):
        page = self.open_demo([40, 0, 45])
        page.driver.execute_script(NOTE_LABELS)
        with connected(self.server, MARKUP):
            page.click("[data-tab=players]")
            page.expect("#players .link", f"^{MARKUP[:10]}")
            self.assertEqual(page.texts("#players .link"), [MARKUP])
            page.wait_until(f"window.labelsDrawn.has({MARKUP!r})")
            page.click("#players .link")
            page.expect("#agent-name", "#")
            self.assertIn(MARKUP, page.texts("#agent-name")[0])
            self.assertEqual(page.texts("#panel img, #players b, #agent-name b"), [])


if __name__ == "__main__":
    unittest.main()
