"""A server that is given far more than any machine can do in a tick, and then relieved of it."""

import re
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from incident import post, replay
from product import run, serving, wait_for
from python_client_test import Client
from scrape import scrape

WORLD = """
level: builtin:demo/town.obj
settings: {tick_rate: 240, threads: 1, max_players: 8}
archetypes:
  post: {radius: 0.1}
  walker: {brain: "builtin:demo/trees/wanderer.xml", detail: {}}
spawns:
  - {archetype: walker, count: 20}
  - {archetype: post, count: %d}
"""
CRUSH = 30000
STEPS = ["less_far_detail", "less_detail", "slower_sends", "no_joins"]


class Overload(unittest.TestCase):
    def test_it_gives_things_up_in_order_serves_on_and_recovers_and_all_of_that_replays(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        world, recording = folder / "world.yaml", folder / "crush.npcdrec"

        def populate(count):
            world.write_text(WORLD % count)
            post(server, "/v1/reload")

        def load():
            return server.get("/v1/status")["detail"]["load"]

        def join():
            return run("bots", "--connect", address, "--players", 1, "--seconds", 0.5)

        world.write_text(WORLD % 0)
        with serving(world, "--record", recording, env={"NPCD_SHED_LOAD": "true"}) as server:
            address = f"127.0.0.1:{server.port}"
            with closing(Client("127.0.0.1", server.port)) as player:
                populate(CRUSH)
                wait_for(lambda: player.step() or load() == "no_joins", "the last step")
                self.assertIn("too busy to take more players", join().stderr)
                server.get("/healthz")
                metrics = scrape(server.admin_port)
                self.assertEqual(metrics.total("npcd_overload_step"), len(STEPS))
                self.assertGreater(metrics.total("npcd_overload_steps_total", step="no_joins"), 0)
                self.assertEqual(server.get("/v1/status")["players"], 1)
                tick = player.replica.tick
                wait_for(lambda: player.step() or player.replica.tick > tick + 10, "snapshots")

            populate(0)
            wait_for(lambda: load() == "normal", "recovery")
            self.assertEqual(join().returncode, 0)
            self.assertEqual(list(server.get("/v1/status")["overloads"]), STEPS)

        told = re.findall(r"load is now '(\w+)'", server.log)
        self.assertEqual((told[:4], told[-1]), (STEPS, "normal"))
        report = replay(recording)
        self.assertEqual((report["diverged_at"], report["verified_to"]), (None, report["last_tick"]))


if __name__ == "__main__":
    unittest.main()
