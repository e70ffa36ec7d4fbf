"""npcd check: every error in one run, in order; what it makes of folders; and when it fails."""

import json
import re
import tempfile
import unittest
from pathlib import Path
from xml.parsers import expat

from product import DATA, ROOT, run, serving

YARD = "type octile\nheight 8\nwidth 8\nmap\n" + "........\n" * 8
STUCK = '<Sequence><Patrol route="beat"/>\n<Sleep msec="5"/></Sequence>'
WORLD = """\
level: yard.map
markers: {well: [4, 0, 4]}
routes: {beat: {points: [[2, 0, 2], [6, 0, 6]]}}
blackboard: {alert: {type: bool, external: true}}
archetypes: {guard: {brain: guard.xml}}
"""


def tree(nodes, name="T"):
    return f'<root BTCPP_format="4"><BehaviorTree ID="{name}">\n{nodes}</BehaviorTree></root>'


def stubs_within(xml, places):
    """The names of the Stubs at or below the elements that start at those lines and columns."""
    parser = expat.ParserCreate()
    is_within, names = [False], set()

    def enter(element, attributes):
        is_within.append(is_within[-1] or (parser.CurrentLineNumber, parser.CurrentColumnNumber + 1) in places)
        if element == "Stub" and is_within[-1]:
            names.add(attributes["name"])

    parser.StartElementHandler = enter
    parser.EndElementHandler = lambda element: is_within.pop()
    parser.Parse(xml, True)
    return names


class Check(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("yard.map", YARD)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def problems(self, *args):
        done = run("check", "--json", *args)
        result = json.loads(done.stdout)
        self.assertEqual((done.returncode, done.stderr), (0 if result["passed"] else 1, ""))
        return [f"{Path(p['file']).name}:{p['line']}: {p['kind'] or p['message']}" for p in result["problems"]]

    def assert_problems(self, found, *wanted):
        self.assertEqual(len(found), len(wanted), found)
        for problem, pattern in zip(found, wanted):
            self.assertRegex(problem, pattern)

    def test_the_demo_and_the_projects_scenarios_are_clean(self):
        done = run("check", "--strict", ROOT / "config/demo", ROOT / "tests/scenarios")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertRegex(done.stdout, r"^\d\d+ files checked: 0 errors, 0 warnings\n$")

    def test_errors_of_loading_linking_binding_and_placing_come_at_once_and_in_order(self):
        nodes = '<GoTo goal="wel"/>\n<Script code="alert = distance(5)"/>\n<Slep/>'
        self.write("guard.xml", tree(f"<Sequence>\n{nodes}</Sequence>"))
        world = self.write("world.yaml", WORLD + (
            "spawns:\n- {archetype: guard, at: [90, 0, 4]}\n- {archetype: guard, at: wall}\n- {archetype: gaurd}\n"
            "settings: {tickrate: 30}\n"
        ))
        self.assert_problems(
            self.problems(world),
            "guard.xml:3: .*did you mean 'well'",
            "guard.xml:4: distance takes",
            "guard.xml:5: .*did you mean 'Sleep'",
            "world.yaml:7: nobody can stand here",
            "world.yaml:8: .*did you mean 'well'",
            "world.yaml:9: .*did you mean 'guard'",
            "world.yaml:10: .*did you mean 'tick_rate'",
        )
        lines = run("check", world).stderr.splitlines()
        self.assertEqual(len(lines), 7)
        self.assertTrue(lines[2].startswith(f"{self.folder}/guard.xml:5:1: npcd has no node 'Slep'"), lines[2])

    def test_one_mistake_is_one_error(self):
        self.write("guard.xml", tree('<GoTo goal="well"/>'))
        for old, new in [
            ("[4, 0, 4]", "[4, 0]"),
            ("markers", "marker"),
            ("guard.xml}", "guard.xml, size: [big]}"),
            ("guard.xml}", "guard.xml, costs: [mud]}"),
            ("archetypes", "spawns: [{archetype: guard, at: [1, 2]}]\narchetypes"),
            ("yard.map", "gone.map"),
            ("level:", "level: ["),
        ]:
            with self.subTest(new):
                self.write("world.yaml", WORLD.replace(old, new))
                self.assertEqual(len(self.problems(self.folder)), 1)

    def test_without_a_bake_names_are_checked_but_ground_is_not(self):
        self.write("guard.xml", tree('<GoTo goal="wel"/>'))
        world = self.write("world.yaml", WORLD + (
            "areas: {pen: {at: [4, 0, 4], size: [2, 2, 2]}}\n"
            "spawns: [{archetype: guard, at: [90, 0, 4]}, {archetype: guard, at: pen}]"
        ))
        self.assert_problems(self.problems(world, "--no-bake"), "did you mean 'well'")

    def test_warnings_fail_only_a_strict_check_and_are_also_given_by_serve(self):
        self.write("guard.xml", tree(STUCK))
        world = self.write("world.yaml", WORLD)
        done = run("check", world)
        self.assertEqual((done.returncode, done.stdout), (0, "2 files checked: 0 errors, 1 warning\n"))
        self.assertRegex(done.stderr, r"guard.xml:3:1: warning: Sleep can never run.* \[never-runs\]\n$")
        self.assertEqual(run("check", "--strict", world).returncode, 1)
        with serving(world) as server:
            server.wait_ticks(1)
        self.assertIn(done.stderr, server.log)

    def test_a_flood_of_warnings_hides_no_error(self):
        keys = "".join(f'<ScriptCondition code="key_{number}"/>\n' for number in range(150))
        self.write("guard.xml", tree(f'<Sequence>{keys}<GoTo goal="wel"/></Sequence>'))
        found = self.problems(self.write("world.yaml", WORLD))
        self.assertEqual(len(found), 151)
        self.assertIn("did you mean 'well'", found[-1])

    def test_a_stationary_archetype_with_a_move_is_warned_of(self):
        self.write("guard.xml", tree('<GoTo goal="well"/>'))
        world = self.write("world.yaml", WORLD.replace("{brain", "{stationary: true, brain"))
        self.assert_problems(self.problems(world), "guard.xml:2: stationary-move")
        for node in ('<Search around="well"><Scan/></Search>', "<InFormation><Scan/></InFormation>"):
            self.write("guard.xml", tree(node))
            self.assert_problems(self.problems(world), "guard.xml:2: stationary-move")
        self.write("guard.xml", tree('<Face target="well"/>'))
        self.assert_problems(self.problems(world))

    def test_a_fighter_with_no_enemy_weapon_or_victim_is_warned_of(self):
        self.write("guard.xml", tree('<Attack target="{target}"/>'))
        self.write("field.map", "type octile\nheight 8\nwidth 8\nmap\n" + "........\n" * 8)
        sound = (
            "level: field.map\nweapons: {axe: {damage: 1}}\nfactions: {watch: {enemies: player}}\n"
            "archetypes: {player: {health: 9}, guard: {brain: guard.xml, weapon: axe, faction: watch, sight: {}}}\n"
        )
        self.assert_problems(self.problems(self.write("world.yaml", sound)))
        slips = {"enemies: player": "no-enemies", "weapon: axe, ": "harmless-attack", "health: 9": "harmless-attack"}
        for left_out, kind in slips.items():
            world = self.write("world.yaml", sound.replace(left_out, ""))
            self.assert_problems(self.problems(world), f"guard.xml:2: {kind}")

    def test_tactics_for_an_archetype_with_no_enemies_are_warned_of(self):
        self.write("field.map", "type octile\nheight 8\nwidth 8\nmap\n" + "........\n" * 8)
        sound = (
            "level: field.map\nfactions: {watch: {enemies: player}, town: {}}\n"
            "influence: {threat: {from: enemies}, safe: -threat, near: {from: allies}, any: {from: [enemies, guard]}}\n"
            "queries: {hide: {generator: grid, tests: [{hidden_from: threats}]}, wall: {generator: cover},\n"
            "  calm: {generator: grid, tests: [{influence: safe, min: 0}]}}\n"
            "archetypes: {a: {faction: watch}, b: {faction: town}, guard: {brain: guard.xml, health: 9%s}}\n"
        )
        for node, with_no_enemies, with_no_faction in [
            ('<GoToSpot query="hide"/>', ["guard.xml:2: no-enemies"], ["guard.xml:2: no-enemies"]),
            ('<GoToSpot query="wall"/>', [], []),
            ('<GoToSpot query="calm"/>', ["world.yaml:5: empty-layer"], ["world.yaml:5: empty-layer"]),
            ('<Wander avoid="threat"/>', ["guard.xml:2: empty-layer"], ["guard.xml:2: empty-layer"]),
            ('<Wander avoid="any"/>', [], []),
            ("<Wander _skipIf=\"influence('near') > 2\"/>", [], ["guard.xml:2: empty-layer"]),
        ]:
            self.write("guard.xml", tree(node))
            for faction, expected in [("watch", []), ("town", with_no_enemies), (None, with_no_faction)]:
                with self.subTest(node=node, faction=faction):
                    world = self.write("world.yaml", sound % (f", faction: {faction}" if faction else ""))
                    self.assert_problems(self.problems(world), *expected)

    def test_a_pickup_or_a_usable_that_nobody_can_reach_is_warned_of(self):
        self.write("field.map", "type octile\nheight 8\nwidth 8\nmap\n" + "........\n" * 8)
        world = self.write(
            "world.yaml",
            "level: field.map\nitems: {key: {}}\npickups: {lost: {item: key, at: [40, 0, 4]}}\n"
            "usables: {high: {at: [4, 2.2, 4]}, too_high: {at: [4, 4, 4]}}\n",
        )
        said = run("check", world).stderr
        self.assertEqual(said.count("warning"), 2, said)
        self.assertIn("nobody can reach 40;0;4", said)
        self.assertIn("nobody can reach 4;4;4", said)

    def test_every_tree_of_a_file_is_checked_and_none_need_be_main(self):
        trees = (
            '<root><BehaviorTree ID="Part"><ScriptCondition code="given"/></BehaviorTree>\n'
            '<BehaviorTree ID="Whole"><SubTree ID="Part" given="1"/></BehaviorTree>\n'
            '<BehaviorTree ID="Spare"><Sleep msec="5"/></BehaviorTree></root>'
        )
        self.assert_problems(self.problems(self.write("guard.xml", trees)))
        self.write("guard.xml", trees.replace("Sleep", "Slep"))
        self.assert_problems(self.problems(self.folder / "guard.xml"), "guard.xml:3: .*'Sleep'")
        world = self.write("world.yaml", WORLD.replace("guard.xml", "guard.xml#Whole"))
        self.assert_problems(self.problems(world), "guard.xml:3: .*'Sleep'")

    def test_a_main_tree_that_is_named_must_exist(self):
        file = self.write("t.xml", tree("<Stub/>", "Guard").replace("<root", '<root main_tree_to_execute="Gaurd"'))
        self.assert_problems(self.problems(file), "did you mean 'Guard'")

    def test_a_tree_alone_is_warned_of_its_keys_and_waits(self):
        file = self.write("t.xml", tree('<Sequence><WaitForEvent event="bell"/>\n<GoTo goal="{post}"/></Sequence>'))
        self.assert_problems(self.problems(file), "t.xml:2: no-timeout", "t.xml:3: unwritten-key")

    def test_in_a_folder_loose_files_are_checked_in_their_world_and_others_passed_over(self):
        self.write("world.yaml", WORLD)
        self.write("guard.xml", tree('<ScriptCondition code="alert"/>'))
        self.write("more/spare.xml", tree('<GoTo goal="wel" _while="alert"/>'))
        self.write("more/sentry.yaml", "states: {a: {to: {bb: alert}}, b: {}}")
        self.write("compose.yaml", "name: game\nservices: {}")
        self.write("results.xml", "<testsuites/>")
        self.assert_problems(self.problems(self.folder), "sentry.yaml:1: .*'b'", "spare.xml:2: .*'well'")

    def test_a_file_that_another_includes_is_checked_as_a_part_of_it(self):
        self.write("a.xml", tree('<SubTree ID="B"/>', "A"))
        self.write("z.xml", '<root><include path="a.xml"/><BehaviorTree ID="B"><Stub/></BehaviorTree></root>')
        self.assert_problems(self.problems(self.folder))
        self.assert_problems(self.problems(self.folder / "a.xml"), "there is no tree 'B'")

    def test_scenarios_are_checked_and_not_played(self):
        self.write("guard.xml", tree('<GoTo goal="well"/>'))
        self.write("world.yaml", WORLD)
        text = "world: world.yaml\nactors: {guard: {at: well}}\nexpect: [{within: 1s, that: speed > 99}]\n"
        file = self.write("dash.yaml", text)
        self.assert_problems(self.problems(file))
        self.assertEqual(run("test", file).returncode, 1)
        self.write("dash.yaml", text.replace("at: well", "at: wel"))
        self.assert_problems(self.problems(self.folder), "dash.yaml:2: .*'well'")

    def test_an_error_in_a_world_is_not_repeated_for_its_scenarios(self):
        self.write("guard.xml", tree("<Stub/>"))
        self.write("world.yaml", WORLD.replace("{brain", "{sped: 1, brain"))
        self.write("scenarios/dash.yaml", "world: ../world.yaml\nexpect: [{who: guard, within: 1s, that: speed > 1}]")
        self.assert_problems(self.problems(self.folder), "world.yaml:5: .*'speed'")

    def test_foreign_nodes_are_listed_and_the_standard_ones_still_checked(self):
        file = self.write("t.xml", tree('<Sequence><Grip arm="left"/><Wait wait_duration="5"/><Grip/></Sequence>'))
        self.assertEqual(run("check", file).returncode, 1)
        done = run("check", "--foreign-nodes", "--strict", file)
        self.assertEqual((done.returncode, done.stdout.splitlines()[0]), (0, "Taken on trust: Grip, Wait"))
        self.write("t.xml", tree('<Repeat cycles="2"><Grip/></Repeat>'))
        self.assertEqual(run("check", "--foreign-nodes", file).returncode, 1)

    def test_paths_that_hold_nothing_to_check_are_errors(self):
        for name, message in [
            ("gone.xml", "cannot read"),
            ("gone.yaml", "cannot read"),
            ("yard.map", "use `npcd bake`"),
            (".", "no world or tree in this folder"),
        ]:
            self.assert_problems(self.problems(self.folder / name), message)
        self.assertEqual(run("check").returncode, 2)

    def test_a_huge_file_in_a_folder_is_refused_by_its_size(self):
        with open(self.folder / "capture.xml", "wb") as capture:
            capture.truncate(300 << 20)
        self.assert_problems(self.problems(self.folder), "capture.xml is over .* MB")

    @unittest.skipUnless((DATA / "trees").is_dir(), "needs trees that were written for BehaviorTree.CPP")
    def test_other_programs_trees_pass_with_no_warning(self):
        done = run("check", "--foreign-nodes", "--strict", DATA / "trees")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    @unittest.skipUnless((DATA / "tree-cases").is_dir(), "needs traces that were recorded from BehaviorTree.CPP")
    def test_nothing_that_is_said_never_to_run_is_in_a_recorded_trace(self):
        ruled_out = 0
        for path in (DATA / "tree-cases").glob("*.jsonl"):
            for case in map(json.loads, path.read_text().splitlines()):
                problems = json.loads(run("check", "--json", self.write("t.xml", case["xml"])).stdout)["problems"]
                places = {(p["line"], p["column"]) for p in problems if p["kind"] == "never-runs"}
                never = stubs_within(case["xml"], places)
                self.assertFalse(never & set(re.findall(r"(\w+):[SFR]", " ".join(case["trace"]))), case["name"])
                ruled_out += len(never)
        self.assertGreater(ruled_out, 100)


if __name__ == "__main__":
    unittest.main()
