"""The demo's level is current and sound."""

import json
import subprocess
import sys
import unittest

from product import ROOT, run

DEMO = ROOT / "config/demo"


class Level(unittest.TestCase):
    def test_it_is_what_its_script_prints(self):
        printed = subprocess.check_output([sys.executable, ROOT / "config/town.py"], text=True)
        self.assertTrue(printed == (DEMO / "town.obj").read_text(), "run config/town.py > config/demo/town.obj")

    def test_all_its_floors_are_joined_and_every_place_is_on_one(self):
        report = json.loads(run("bake", DEMO / "world.yaml", "--json").stdout)
        self.assertEqual(report["islands"], 1)
        self.assertEqual([place["name"] for place in report["places"] if place["off_mesh"]], [])


if __name__ == "__main__":
    unittest.main()
