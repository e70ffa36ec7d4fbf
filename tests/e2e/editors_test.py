"""What npcd gives to editors: JSON Schemas for YAML files, and a palette for Groot2."""

import json
import re
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import yaml
from jsonschema import Draft7Validator
from product import ROOT, run


class Yaml12(yaml.SafeLoader):
    """Editors read YAML 1.2, in which `on` is a word and 1e3 a number."""

    yaml_implicit_resolvers = {
        first: [rule for rule in rules if not rule[0].endswith(":bool") or first in "tTfF"]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


Yaml12.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^[-+]?[\d.]+[eE][-+]?\d+$"), list("-+0123456789"))

EVERYTHING = """\
level: {file: yard.map, scale: 1, sizes: {big: {radius: 0.8}}}
settings: {tick_rate: 20}
silence: [never-runs]
constants: {NEAR: 2, PAUSE: 500ms}
blackboard: {foe: entity, post: {type: position, initial: [1, 0, 1]}, alarm: {type: bool, scope: world}}
markers: {well: [4, 0, 4], gate: {at: [2, 0, 2], yaw: 90}}
routes: {beat: {points: [[2, 0, 2], {at: [6, 0, 6], wait: 1s}]}}
doors: {inn: {at: [4, 0, 6], size: [2, 2, 1], keys: [guards], state: locked}}
areas: {mud: {at: [2, 0, 6], radius: 1, height: 1}}
machines:
  guard:
    states:
      walk: {do: {Patrol: beat}, to: [{fight: {on: hit, when: foe, urgent: true}}, rest]}
      rest: {min_time: 2s, do: [{Sleep: 2s}, {GoTo: [1, 0, 1]}, Wander], to: {walk: alarm}}
      fight:
        do:
          Fallback:
            - {Timeout: {msec: 500, do: {Follow: {target: {foe}, gait: run, arrive: "{NEAR * 2}"}}}}
            - {Inverter: AlwaysSuccess}
            - {Face: {foe}}
            - {GoTo: {goal: well, name: back, _skipIf: alarm}}
factions: {town: {enemies: []}}
archetypes:
  guard: {brain: guard, faction: town, speed: {walk: 1}, costs: {mud: 2}, blackboard: {post: [2, 0, 2]}}
  sheep: {extends: guard, brain: ~, steering: [{cohesion: 5}, {seek: [4, 0, 4], weight: 2}]}
spawns: [{archetype: guard, at: well, respawn: 30s}, {archetype: sheep, at: [3, 0, 3], count: 2}]
"""


class Editors(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.schemas = {kind: json.loads(run("schema", kind).stdout) for kind in ("world", "brain", "scenario")}

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def faults(self, kind, text):
        errors = Draft7Validator(self.schemas[kind]).iter_errors(yaml.load(text, Yaml12))
        return [f"{list(error.absolute_path)}: {error.message}" for error in errors]

    def test_the_schemas_are_draft_7_and_give_help_and_defaults(self):
        for schema in self.schemas.values():
            Draft7Validator.check_schema(schema)
        rate = self.schemas["world"]["properties"]["settings"]["properties"]["tick_rate"]
        self.assertEqual((rate["type"], rate["default"], "description" in rate), ("integer", 30, True))
        self.assertEqual(json.loads(run("schema").stdout), self.schemas["world"])
        self.assertEqual(run("schema", "level").returncode, 2)

    def test_no_section_of_a_world_or_key_of_an_archetype_is_left_without_a_form(self):
        sections = self.schemas["world"]["properties"]
        keys = {**sections, **sections["archetypes"]["additionalProperties"]["properties"]}
        self.assertEqual([key for key, form in keys.items() if not form], [], "see server/cli/schema_world.c")

    def test_every_yaml_file_of_the_project_is_valid(self):
        paths = [*(ROOT / "config").rglob("*.yaml"), *(ROOT / "tests").rglob("*.yaml")]
        paths = [path for path in paths if path.parent.name != "monitoring"]  # those are Prometheus's
        self.assertGreater(len(paths), 10)
        for path in paths:
            kind = "scenario" if "scenarios" in path.parts else "brain" if "brains" in path.parts else "world"
            self.assertEqual(self.faults(kind, path.read_text()), [], path)

    def test_the_schema_and_the_loader_agree_on_what_is_right_and_what_is_not(self):
        world = self.folder / "world.yaml"
        (self.folder / "yard.map").write_text("type octile\nheight 8\nwidth 8\nmap\n" + "........\n" * 8)
        for old, new in [
            ("", ""),
            ("settings", "setings"),
            ("tick_rate: 20", "tick_rate: fast"),
            ("tick_rate: 20", "tick_rate: 20000"),
            ("radius: 0.8", "raduis: 0.8"),
            ("foe: entity", "foe: entiti"),
            ("well: [4, 0, 4]", "well: [4, 0]"),
            ("wait: 1s", "wait: soon"),
            ("size: [2, 2, 1], ", ""),
            ("state: locked", "state: ajar"),
            ("min_time", "mintime"),
            ("urgent: true", "urgent: 7"),
            ("{Patrol: beat}", "{Patroll: beat}"),
            ("gait: run", "gait: fly"),
            ("gait: run", "gate: run"),
            ("msec: 500", "msec: long"),
            ("goal: well, ", ""),
            ("{Sleep: 2s}", "{Sleep: 2s, Wait: 1s}"),
            ("{Sleep: 2s}", "{Sleep: 2}"),
            ("enemies", "enemys"),
            ("walk: 1}", "stroll: 1}"),
            ("mud: 2", "mud: 0"),
            ("cohesion", "cohesoin"),
            ("count: 2", "count: 2.5"),
            ("archetype: guard, ", ""),
        ]:
            with self.subTest(new or old):
                world.write_text(EVERYTHING.replace(old, new))
                done = run("check", "--no-bake", world)
                self.assertEqual(done.returncode, 1 if old else 0, done.stderr)
                faults = self.faults("world", world.read_text())
                self.assertEqual(bool(faults), bool(old), faults)

    def test_slips_in_machines_and_scenarios_are_invalid(self):
        scenario = (ROOT / "config/demo/scenarios/dog.yaml").read_text()
        for old, new in [("within", "witihn"), ("walk_to", "wlak_to"), ("duration: 60s", "duration: long")]:
            self.assertIn(old, scenario)
            self.assertTrue(self.faults("scenario", scenario.replace(old, new)), new)
        self.assertFalse(self.faults("brain", "states: {a: {do: Wander}}"))
        self.assertFalse(self.faults("brain", "options: {a: {do: Wander}}"))
        self.assertTrue(self.faults("brain", "options: {a: {do: Wander, weight: heavy}}"))
        self.assertTrue(self.faults("brain", "states: {a: {does: Wander}}"))

    def test_a_scenario_may_change_one_port_of_a_node_but_a_list_is_written_whole(self):
        overlay = "machines: {guard: {states: {walk: {do: %s}}}}"
        self.assertEqual(self.faults("scenario", overlay % "{GoTo: {gait: run}}"), [])
        self.assertEqual(self.faults("scenario", overlay % "{Timeout: {do: {GoTo: {gait: run}}}}"), [])
        self.assertTrue(self.faults("scenario", overlay % "{GoTo: {gait: fly}}"))
        self.assertTrue(self.faults("scenario", overlay % "[{GoTo: {gait: run}}]"))
        self.assertTrue(self.faults("world", overlay % "{GoTo: {gait: run}}"))

    def test_the_palette_has_our_own_nodes_and_passes_a_check(self):
        palette = self.folder / "nodes.xml"
        palette.write_text(run("palette").stdout)
        self.assertEqual(run("check", "--strict", palette).returncode, 0)
        nodes = {node.get("ID"): node for node in ElementTree.parse(palette).find("TreeNodesModel")}
        kinds = {name: nodes[name].tag for name in ("GoTo", "IsNear", "Cooldown", "Service", "RunBrain")}
        self.assertEqual(list(kinds.values()), ["Action", "Condition", "Decorator", "Control", "Action"])
        self.assertNotIn("Sequence", nodes)
        arrive = nodes["GoTo"].find("input_port[@name='arrive']")
        self.assertEqual((arrive.get("type"), arrive.get("default")), ("double", "0.5"))
        self.assertIn("metres", arrive.text)

    def test_a_node_as_groot2_writes_it_from_the_palette_loads(self):
        for node in ElementTree.fromstring(run("palette").stdout).find("TreeNodesModel"):
            ports = node.findall("input_port")
            if any(port.text.startswith("required") for port in ports) or node.get("ID") in ("DropObstacle", "Use"):
                continue
            attributes = " ".join(f'{port.get("name")}="{port.get("default", "")}"' for port in ports)
            child = (
                "" if node.tag in ("Action", "Condition") else "<Stub/>" * (2 if node.get("ID") == "ByDetail" else 1)
            )
            tree = self.folder / "t.xml"
            name = node.get("ID")
            tree.write_text(f"<root><BehaviorTree><{name} {attributes}>{child}</{name}></BehaviorTree></root>")
            self.assertEqual(run("check", tree).stderr, "")

    def test_a_new_game_is_ready_for_both_editors(self):
        run("new", self.folder)
        for path in self.folder.rglob("*.yaml"):
            named = re.match(r"# yaml-language-server: \$schema=(.*)\n", path.read_text())[1]
            Draft7Validator(json.loads((path.parent / named).read_text())).validate(yaml.load(path.read_text(), Yaml12))
        project = ElementTree.parse(self.folder / "game.btproj")
        included = [self.folder / include.get("path") for include in project.findall("include")]
        self.assertCountEqual(included, self.folder.rglob("*.xml"))
        self.assertIsNotNone(project.find("TreeNodesModel/Action[@ID='GoTo']"))
        self.assertEqual(run("check", "--strict", self.folder).returncode, 0)


if __name__ == "__main__":
    unittest.main()
