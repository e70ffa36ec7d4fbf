"""The C# binding, under Mono. No engine is run: the tests have each one's own rule for which way a yaw faces."""

import math
import re
import tempfile
import unittest
from pathlib import Path

from library import EXAMPLES, call, compile_against_headers, installed, make_admission
from product import serving

HERE = Path(__file__).parent / "csharp"
BINDING = sorted((EXAMPLES / "csharp/Npcd").glob("*.cs"))

RENAMED = {
    "EntityAction": "Action",
    "PlayerInput": "Input",
    "GameEvent": "Event",
    "ItemStack": "Stack",
    "KeyValue": "Key",
}
ARRAYS_IN_C = {"Vec3", "Centimetres", "GaitSpeeds"}
ENUM_NAMES = {
    "CloseCode": "CLOSE_{}",
    "NameList": "{}_NAMES",
    "Outcome": "OUTCOME_{}",
    "DoorState": "DOOR_{}",
    "KeyType": "KEY_{}",
}

WORLD = """
level: builtin:demo/town.obj
settings: {game_version: bêta}
spawn_points:
  square: {at: [40, 0, 45], radius: 0}
doors:
  gate: {at: [40, 0, 0.5], size: [4, 3.5, 1]}
  postern: {at: [45.5, 0, 65], size: [2, 2.4, 1], yaw: 60, state: locked}
blackboard:
  home: {type: position, replicated: true, initial: [1, 2, 3]}
  weather: {type: text, scope: world, replicated: true, initial: grêle}
weapons:
  dagger: {damage: 25}
archetypes:
  player: {weapon: dagger, speed: {walk: 2, run: 5}, throw: {range: 20}}
  statue: {persona: {prompt: You are stone., range: 10, fallback_lines: [Plaît-il?]}}
spawns:
  - {archetype: statue, at: [37, 0, 43], radius: 0, yaw: 60}
  - {archetype: player, at: square}
"""


def snake(name):
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()


def claim_about_c(kind, owner, member):
    struct = "Npcd" + RENAMED.get(owner, owner)
    if kind == "value":
        return "NPCD_" + ENUM_NAMES.get(owner, "{}").format(snake(member).upper())
    return f"sizeof({struct})" if kind == "size" else f"offsetof({struct}, {snake(member)})"


class CSharpClient(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, source, *args, token=""):
        program = self.folder / "program.exe"
        call("mcs", "-warn:4", "-warnaserror", f"-out:{program}", source, *BINDING)
        env = {"LD_LIBRARY_PATH": str(installed() / "lib"), "LC_ALL": "C.UTF-8", "NPCD_TOKEN": token}
        return call("mono", program, *args, env=env)

    def assert_near(self, words, expected, within=0.1):
        self.assertLess(math.dist(map(float, words), expected), within, words)

    def assert_plays(self, axes, east_x, east_yaw, forward):
        """`forward` gives the x and z that the engine faces at one of its yaws."""
        (self.folder / "world.yaml").write_text(WORLD)
        with serving(self.folder / "world.yaml") as server:
            lines = self.run_program(HERE / "Play.cs", server.port, axes, east_x, east_yaw).splitlines()
        told = {label: words for label, *words in map(str.split, lines)}

        self.assert_near(told["statue"], [37 * east_x, 0, 43], within=0.3)
        self.assert_near(told["home"], [east_x, 2, 3])
        self.assert_near(told["door"], [45.5 * east_x, 0, 65])
        self.assert_near(told["stone"], [43 * east_x, 0, 45], within=0.3)
        self.assert_near(told["aim"], [42 * east_x, 0, 45], within=5)
        self.assert_near(told["velocity"], [2 * east_x, 0, 0], within=0.5)
        for yaw in told["yaws"]:
            self.assert_near(forward(float(yaw)), [east_x * math.sin(math.pi / 3), math.cos(math.pi / 3)])
        self.assertEqual(told["facing"], ["64"])
        self.assertEqual(told["words"], ["postern", "Locked", "grêle", "dagger", "5", "30", "0", "True"])
        self.assertEqual(told["speech"], ["Plaît-il?", "[]"])
        self.assertEqual(told["failure"], ["caught"])

    def test_in_unitys_axes(self):
        self.assert_plays("Unity", -1, 270, lambda yaw: [math.sin(math.radians(yaw)), math.cos(math.radians(yaw))])

    def test_in_godots_axes(self):
        self.assert_plays("Godot", 1, -math.pi / 2, lambda yaw: [-math.sin(yaw), -math.cos(yaw)])

    def test_its_structs_and_enums_are_those_of_c(self):
        rows = [line.split() for line in self.run_program(HERE / "Layouts.cs").splitlines()]
        claims = [f"{claim_about_c(*row[:3])} == {row[3]}" for row in rows if row[1] not in ARRAYS_IN_C]
        self.assertIn("offsetof(NpcdDeed, seen_tick) == 32", claims)
        compile_against_headers("\n".join(f'_Static_assert({claim}, "");' for claim in claims), self.folder)

    def test_the_example_joins_with_a_token_and_encryption(self):
        admission = make_admission(self.folder)
        with serving(env=admission.server_variables) as server:
            args = [EXAMPLES / "csharp/Walk.cs", "127.0.0.1", server.port, admission.public_key]
            self.assertRegex(self.run_program(*args, token=admission.token), r"you at -\d.* facing 270")
            with self.assertRaisesRegex(AssertionError, "exited with 1:\n.*token"):
                self.run_program(*args, token=admission.token)


if __name__ == "__main__":
    unittest.main()
