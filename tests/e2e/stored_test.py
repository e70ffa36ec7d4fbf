"""What a release with format version 1 stored still opens, whole. tests/golden/write_stored.py made the files."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

from incident import replay
from product import ROOT, run, serving

STORED = ROOT / "tests/golden/stored_v1"
FACTS = json.loads((STORED / "facts.json").read_text())


class Version1(unittest.TestCase):
    def test_every_state_loads_with_its_running_tasks(self):
        for name in ("demo.npcdstate", "demo.npcdrec", "linked.npcdrec"):
            with self.subTest(name):
                done = run("replay", STORED / name)
                self.assertNotIn("starts afresh", done.stderr, "the state's layout has changed, and needs a migration")

    def test_the_checkpoint_has_everyone_where_they_were_with_what_they_knew_and_were_doing(self):
        report = replay(STORED / "demo.npcdstate", "--agents", "--explain", FACTS["guard"]["id"])
        self.assertEqual(report["last_tick"], FACTS["checkpoint_tick"])
        agents = {str(agent["id"]): agent for agent in report["agents"]}
        for id, (archetype, *position) in FACTS["agents"].items():
            self.assertEqual(agents[id]["archetype"], archetype)
            self.assertEqual(agents[id]["position"], position)
        self.assertEqual(report["explanation"]["health"], FACTS["guard"]["health"])
        self.assertEqual(report["explanation"]["blackboard"]["agent"]["beat"], FACTS["guard"]["beat"])
        self.assertEqual([task["name"] for task in report["explanation"]["running"]], FACTS["guard"]["running"])

    def test_a_server_resumes_it_and_awaits_its_players(self):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(STORED / "demo.npcdstate", Path(folder) / "checkpoint-00000001.npcdstate")
            with serving("--state-dir", folder) as server:
                server.wait_ticks(30)
                self.assertGreater(server.get("/v1/status")["tick"], FACTS["checkpoint_tick"])
                self.assertEqual(
                    [player["avatar"] for player in server.get("/v1/players")["players"]], FACTS["avatars"]
                )

    def test_the_recording_plays_to_its_end_though_a_later_release_may_diverge(self):
        done = run("replay", STORED / "demo.npcdrec", "--json")
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, 0 if report["diverged_at"] is None else 1, done.stderr)
        self.assertEqual({name: report[name] for name in FACTS["recording"]}, FACTS["recording"])

    def test_so_does_one_with_a_script_a_game_a_controller_and_a_model(self):
        report = json.loads(run("replay", STORED / "linked.npcdrec", "--json", "--agents").stdout)
        report["archetypes"] = sorted(agent["archetype"] for agent in report["agents"])
        self.assertEqual({name: report[name] for name in FACTS["linked"]}, FACTS["linked"])

    def test_the_baked_level_has_its_navmesh_and_places(self):
        report = json.loads(run("bake", STORED / "demo.npcdlevel", "--json").stdout)
        self.assertEqual({name: report[name] for name in FACTS["level"]}, FACTS["level"])


if __name__ == "__main__":
    unittest.main()
