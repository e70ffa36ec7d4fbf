"""Places that do not fit their level are warned of, with how to mend them; and those that do fit are not."""

import json
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from product import ROOT, fetch, run, serving

# The tutorial's fort has a doorway at x = 14 from z = 6 to 10, and a gallery at y = 3. This adds a larger roof.
ROOF = "v 0 9 0\nv 0 9 30\nv 30 9 30\nv 30 9 0\nf -4 -3 -2 -1\n"
GUARD = "machines: {guard: {do: %s}}\narchetypes: {guard: {brain: guard}}\n"
IN_YARD = "spawns: [{archetype: guard, at: [3, 0, 3]}]\n"


class Places(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.world = self.folder / "world.yaml"
        (self.folder / "fort.obj").write_text((ROOT / "docs/tutorial/fort.obj").read_text() + ROOF)

    def write(self, text):
        self.world.write_text("level: fort.obj\n" + text)

    def problems(self, text):
        self.write(text)
        return json.loads(run("check", self.world, "--json").stdout)["problems"]

    def warns(self, text, kind, *phrases):
        (problem,) = self.problems(text)
        self.assertEqual((problem["severity"], problem["kind"]), ("warning", kind))
        for phrase in phrases:
            self.assertRegex(problem["message"], phrase)
        self.assertEqual(self.problems(f"{text}\nsilence: [{kind}]"), [])
        return problem

    def test_a_point_of_a_route_in_the_air_is_told_the_heights_of_the_floors(self):
        problem = self.warns(
            "routes:\n  beat:\n    points:\n      - [3, 0, 3]\n      - [20, 6, 2]",
            "off-mesh",
            "on the route 'beat'; the ground there is at y = 0.0 or 3.0 or 9.0$",
        )
        self.assertEqual(problem["line"], 6)

    def test_each_kind_that_needs_ground_is_told_the_nearest(self):
        for text in [
            "doors: {it: {at: [-9, 0, 8], size: [2, 2, 1]}}",
            "areas: {it: {at: [-9, 0, 8], size: [2, 2, 1]}}",
            "triggers: {it: {at: [-9, 0, 8], size: [2, 2, 1]}}",
            "links: {it: {from: [3, 0, 3], to: [-9, 0, 8]}}",
        ]:
            with self.subTest(text):
                self.warns(text, "off-mesh", r"at \[-9.0, 0.0, 8.0\]", r"nearest ground is at \[0.\d, 0.0, 8.0\]")
        self.assertEqual(self.problems("markers: {moon: [0, 90, 0]}\nlights: {moon: [0, 90, 0]}"), [])

    def test_a_route_over_two_islands_needs_a_link(self):
        route = "routes: {beat: {points: [[3, 0, 3], [20, 3, 2], [20, 9, 2]]}}\n"
        self.warns(route, "cut-off", r"from \[20.0, 3.0, 2.0\] to \[20.0, 9.0, 2.0\]")
        self.assertEqual(self.problems(route + "links: {up: {from: [3, 0, 3], to: [3, 9, 3]}}"), [])

    def test_a_goal_that_none_of_a_brains_spawns_can_reach(self):
        places = "markers: {top: [3, 9, 3]}\nroutes: {top: {points: [[3, 9, 3], [9, 9, 9]]}}\n"
        on_both = "spawns: [{archetype: guard, at: [3, 0, 3]}, {archetype: guard, at: top}]"
        for task in "{GoTo: top}", "{GoTo: {goal: [3, 9, 3]}}", "{Patrol: top}":
            with self.subTest(task):
                self.warns(places + GUARD % task + IN_YARD, "cut-off", r"where 'guard' appears \(.*world.yaml:6\)")
                self.assertEqual(self.problems(places + GUARD % task + on_both), [])
        self.assertEqual(self.problems(GUARD % "{GoTo: {goal: [20, 3, 2]}}" + IN_YARD), [])

    def test_a_spawn_with_no_place_on_a_roof_that_players_cannot_reach(self):
        spawns = "archetypes: {rat: {}}\nspawns: [{archetype: rat}, {archetype: player, at: [3, %d, 3]}]"
        self.warns(spawns % 0, "cut-off", "largest island")
        self.assertEqual(self.problems(spawns % 9), [])

    def test_a_door_must_fill_its_doorway_alone_or_with_help(self):
        half = "{at: [14, 0, %d], size: [2, 2.5, 0.3], yaw: 90}"
        self.warns(f"doors: {{gate: {half % 7}}}", "door-gap", r"4.\d m wide, at \[14.0, 0.0, 8.0\]")
        self.warns("doors: {gate: {at: [14, 0, 8], size: [4, 2.5, 0.3]}}", "door-gap", "'yaw'")
        for text in [
            "doors: {gate: {at: [14, 0, 8], size: [4, 2.5, 0.3], yaw: 90}}",
            "doors: {gate: {at: [14, 0, 8], size: [0.3, 2.5, 4]}}",
            "doors: {gate: {at: [14.5, 0, 8], size: [5, 2.5, 0.3], yaw: 90}}",
            f"doors: {{left: {half % 7}, right: {half % 9}}}",
            f"doors: {{gate: {half % 7}}}\nobstacles: {{crate: {half % 9}}}",
        ]:
            self.assertEqual(self.problems(text), [], text)

    def test_bake_and_a_reload_warn_too(self):
        self.write("")
        with serving(self.world) as server:
            self.write("routes: {beat: {points: [[3, 0, 3], [3, 5, 3]]}}")
            status, report = fetch(server.admin_port, "/v1/reload", "POST")
        self.assertEqual((status, len(report["warnings"])), (200, 1))
        self.assertIn("[off-mesh]", report["warnings"][0])
        self.assertIn(report["warnings"][0], run("bake", self.world).stderr)

    def test_a_spawn_at_a_name_is_told_where_that_is(self):
        (problem,) = self.problems("markers: {post: [3, 4, 3]}\nspawns: [{archetype: player, at: post}]")
        self.assertIn("nobody can stand at 'post', which is [3.0, 4.0, 3.0]", problem["message"])

    def test_the_report_gives_each_places_island(self):
        self.write("markers: {roof: [3, 9, 3], gallery: [20, 3, 2], moon: [0, 90, 0]}")
        places = json.loads(run("bake", self.world, "--json").stdout)["places"]
        self.assertEqual([place["island"] for place in places], [1, 2, None])
        self.assertRegex(run("bake", self.world).stdout, r"gallery .* on island 2\n")

    def test_coordinates_can_be_read_from_the_drawing(self):
        self.write("markers: {one: [28, 1.5, 8], other: [28, 1.5, 8]}")
        run("bake", self.world, "--svg", self.folder / "plan.svg")
        texts = list(ElementTree.parse(self.folder / "plan.svg").iter("{http://www.w3.org/2000/svg}text"))

        def find(kind, words, axis):
            return [float(text.get(axis)) for text in texts if (text.get("class"), text.text) == (kind, words)]

        x_of_28 = find("axis", "28", "x")[0]
        self.assertAlmostEqual(find("label", "one", "x")[0], x_of_28, delta=10)
        self.assertAlmostEqual(find("height", "1.6", "x")[0], x_of_28, delta=3)
        self.assertGreater(find("label", "other", "y")[0] - find("label", "one", "y")[0], 12)

    def test_a_move_that_fails_says_why(self):
        self.write(
            GUARD % "{GoTo: {goal: [3, 9, 3]}}" + IN_YARD + "expect: [{who: guard, within: 1s, that: speed > 0}]"
        )
        self.assertIn("failed in GoTo, as its goal is unreachable", run("test", self.world).stdout)


if __name__ == "__main__":
    unittest.main()
