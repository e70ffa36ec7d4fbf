"""The demo's level is current and sound, and its scenarios miss no decision of the sentry, guard or hunter."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml
from product import ROOT, run

DEMO = ROOT / "config/demo"


def transitions(state):
    """The YAML nodes of a state's transitions, and of its substates'."""
    for key, value in state.value:
        if key.value == "to":
            yield from value.value
        elif key.value == "states":
            for _, substate in value.value:
                yield from transitions(substate)


def machine_mutants(text):
    """For each transition, its line and the machine in which it is never taken."""
    for node in transitions(yaml.compose(text)):
        to, last = node.value[0] if isinstance(node, yaml.MappingNode) else (node, node)
        never = f"{to.value}: time < 0"
        yield to.start_mark.line + 1, text[: to.start_mark.index] + never + text[last.end_mark.index:]


def tree_mutants(text):
    """The same, for each branch that is never entered, and each time limit or `_while` that never ends one."""
    for pattern, disabled in [
        (r'(?<= if=")[^"]*', "time < 0"),
        (r'(?<= _while=")[^"]*', "time >= 0"),
        (r'(?<=<Timeout msec=")[^"]*', "0"),
    ]:
        for found in re.finditer(pattern, text):
            yield text.count("\n", 0, found.start()) + 1, text[: found.start()] + disabled + text[found.end():]


class Level(unittest.TestCase):
    def test_it_is_what_its_script_prints(self):
        printed = subprocess.check_output([sys.executable, ROOT / "config/town.py"], text=True)
        self.assertTrue(printed == (DEMO / "town.obj").read_text(), "run config/town.py > config/demo/town.obj")

    def test_all_its_floors_are_joined_and_every_place_is_on_one(self):
        report = json.loads(run("bake", DEMO / "world.yaml", "--json").stdout)
        self.assertEqual(report["islands"], 1)
        self.assertEqual([place["name"] for place in report["places"] if place["off_mesh"]], [])


class Coverage(unittest.TestCase):
    def assert_covered(self, character, brain, mutants_of, at_least):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        game = shutil.copytree(DEMO, folder / "demo", ignore=shutil.ignore_patterns("scenarios"))
        for file in (ROOT / "tests/scenarios/stealth").glob(f"{character}*.yaml"):
            (folder / file.name).write_text(file.read_text().replace("builtin:", ""))

        def play():
            return json.loads(run("test", folder, "--seeds", 1, "--json").stdout)

        self.assertEqual(play()["failed"], 0)
        mutants = list(mutants_of((game / brain).read_text()))
        self.assertGreaterEqual(len(mutants), at_least)
        for line, text in mutants:
            with self.subTest(f"{brain}:{line}"):
                (game / brain).write_text(text)
                report = play()
                self.assertEqual(report["broken"], 0)
                self.assertGreater(report["failed"], 0, "no scenario notices that this is gone")

    def test_each_transition_of_the_sentry_is_missed(self):
        self.assert_covered("sentry", "brains/sentry.yaml", machine_mutants, 11)

    def test_each_branch_of_his_combat_is_missed(self):
        self.assert_covered("sentry", "trees/sentry_combat.xml", tree_mutants, 1)

    def test_each_transition_of_the_guard_is_missed(self):
        self.assert_covered("guard", "brains/guard.yaml", machine_mutants, 18)

    def test_each_branch_of_the_hunter_is_missed(self):
        self.assert_covered("hunter", "trees/hunter.xml", tree_mutants, 9)


if __name__ == "__main__":
    unittest.main()
