#!/usr/bin/env python3
"""Layers of influence on the admin port."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from product import ROOT, fetch, serving  # noqa: E402

WORLD = f"""
level: {ROOT}/tests/scenarios/tactics/house.obj
factions: {{red: {{enemies: blue}}}}
influence: {{threat: {{from: enemies, range: 4}}, calm: -threat}}
archetypes: {{red: {{faction: red}}, blue: {{faction: blue}}}}
spawns: [{{archetype: red, at: [6.5, 0, 2.5]}}, {{archetype: blue, at: [8.5, 0, 2.5]}}]
"""


class Influence(unittest.TestCase):
    def test_a_layer_is_drawn_as_an_archetype_knows_it(self):
        with tempfile.TemporaryDirectory() as folder:
            world = Path(folder, "world.yaml")
            world.write_text(WORLD)
            with serving(world) as server:
                server.wait_ticks(2)
                self.assertEqual(server.get("/v1/influence"), {"layers": ["threat", "calm"]})
                self.assertGreater(server.get("/v1/status")["influence"]["refreshes"], 0)

                view = server.get("/v1/influence?layer=threat&as=red&radius=3")
                self.assertEqual((round(view["x"], 1), round(view["z"], 1), view["step"]), (3.5, -0.5, 1))
                self.assertEqual((view["picture"][0], view["picture"][3]), ("#######", "..35797"))
                self.assertAlmostEqual(view["values"][3][3], 0.5, delta=0.03)
                self.assertEqual(server.get("/v1/influence?layer=calm&as=red&radius=3")["picture"][3], "..cegig")
                self.assertEqual(server.get("/v1/influence?layer=threat&as=red&radius=3&y=3")["picture"][3], "." * 7)
                self.assertEqual(len(server.get("/v1/influence?layer=threat&as=red&radius=10000")["values"]), 65)

                for query, advice in [
                    ("layer=thret&as=red", "did you mean 'threat'?"),
                    ("layer=threat", "as must name an archetype"),
                    ("layer=threat&as=red&step=0", "step must be"),
                ]:
                    status, body = fetch(server.admin_port, f"/v1/influence?{query}")
                    self.assertEqual(status, 400)
                    self.assertIn(advice, body["error"])


if __name__ == "__main__":
    unittest.main()
