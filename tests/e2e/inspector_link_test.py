"""The inspector in Chromium, on a world that has a game's server."""

import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from browser import inspecting
from link_yard import ROWS, WORLD
from linked import ANY_LINK, SECRETS, Peer, mirror, spawn, write_world
from product import serving

HERO, MAGE = 2**63 + 1, 11


class Linked(unittest.TestCase):
    def test_it_shows_what_the_game_has_made_and_what_is_asked_of_it(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        patient = WORLD.replace("timeout: 1s", "timeout: 10min").replace("grace: 2s", "grace: 10min")
        server = self.enterContext(serving(write_world(folder, patient, ROWS), *ANY_LINK, env=SECRETS))
        with closing(Peer(server)) as game:
            game.order(
                *(spawn(MAGE, "mage", 5, 5), mirror(HERO, 9, 9)),
                {"set_key": {"who": {"game": MAGE}, "key": {"name": "friend", "entity": {"game": HERO}}}},
                {"set_faction": {"who": {"game": MAGE}, "faction": "guards"}},
                {"set_speed": {"who": {"game": MAGE}, "factor": 1.5}},
                {"raise_event": {"event": "go"}},
            )
            game.wait_for(lambda: game.told["requests"], "a request")

        page = self.enterContext(inspecting(server.admin_port))
        page.wait_for_map()
        page.find("mage")
        page.expect("#agent", r"(?s)11, spawned.*guards.*× 1\.5.*fireball; \d+ s left")
        page.click_map(9, 9)
        page.expect("#agent", f"{HERO}, mirrored")


if __name__ == "__main__":
    unittest.main()
