"""The inspector in Chromium: tokens, a server that goes and comes back, and a world too large to list."""

import signal
import unittest
from urllib.parse import quote

from browser import inspecting
from product import finish, launch, serving
from selenium.webdriver.common.keys import Keys

TOKEN = "sixteen+bytes/or=more"


class Connection(unittest.TestCase):
    def test_it_asks_for_the_token_until_it_is_right_and_keeps_it(self):
        with serving(env={"NPCD_ADMIN_TOKEN": TOKEN}) as server:
            with inspecting(server.admin_port, tolerated="status of 401") as page:
                page.expect("#token-dialog", "needs its admin token")
                page.expect_no("#token-refused")
                page.fill("#token", "a wrong guess, zoë" + Keys.ENTER)
                page.expect("#token-refused")
                page.fill("#token", TOKEN + Keys.ENTER)
                page.wait_for_map()
                page.expect_no("#token-dialog")
                page.driver.refresh()
                page.wait_for_map()

    def test_it_takes_the_token_from_the_address_and_hides_it(self):
        with serving(env={"NPCD_ADMIN_TOKEN": TOKEN}) as server:
            with inspecting(server.admin_port, f"#token={quote(TOKEN, safe='+')}") as page:
                page.wait_for_map()
                self.assertNotIn("token", page.driver.current_url)

    def launch(self, *args):
        server = launch(*args)
        self.addCleanup(finish, server.process)
        self.addCleanup(server.process.send_signal, signal.SIGTERM)
        return server

    def test_it_reconnects_to_a_server_that_has_another_world(self):
        first = self.launch()
        with inspecting(first.admin_port, tolerated="net::ERR_|status of (503|404)") as page:
            page.wait_for_map()
            page.find("sentry")
            page.click("#play")
            page.expect("#hud")
            first.process.send_signal(signal.SIGTERM)
            first.process.wait()
            page.expect("#offline", "Reconnecting")

            self.launch("--level", "builtin:demo/town.obj", "--npcs", 7, "--admin", f"127.0.0.1:{first.admin_port}")
            page.expect_no("#offline")
            page.expect_no("#hud")
            page.press("0")
            page.wait_until("crowd.agents.size === 7 && state.status.npcs === 7")

    def test_a_great_crowd_is_thinned_and_says_so(self):
        with serving("--level", "builtin:demo/town.obj", "--npcs", 5200, "--tick-rate", 10) as server:
            with inspecting(server.admin_port) as page:
                page.expect("#thinning", r"1 in 2 of 5,\d\d\d")
                for _ in range(6):
                    page.click("[data-zoom=in]")
                page.expect_no("#thinning")


if __name__ == "__main__":
    unittest.main()
