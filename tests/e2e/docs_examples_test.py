"""The manual's fragments, each put in the least world that it needs. docs_test.py has the larger examples."""

import functools
import json
import re
import tempfile
import unittest
from pathlib import Path

from docs_test import PAGES, examples
from product import ROOT, run

TOWN = "level: builtin:demo/town.obj\n"
IDLE = '<root><BehaviorTree ID="Idle"><Sleep msec="1000"/></BehaviorTree></root>'
STAGE = """
markers: {post: [40, 0, 19], belfry: [40, 0, 20], gatehouse: [40, 0, 8], cellar: [40, 0, 30]}
routes: {beat: {points: [[40, 0, 19], [40, 0, 30]]}}
"""
SECTIONS = {
    ("worlds.md", 1): "areas: {mud: {at: [40, 0, 20], size: [2, 2, 2]}}",
    ("worlds.md", 2): "archetypes: {guard: {}, rat: {}, turret: {stationary: true}}",
    ("movement.md", 0): "",
    ("combat.md", 1): "items: {key: {}, potion: {}}\ndoors: {gate: {at: [40, 0, 0.5], size: [4, 3.5, 1]}}",
    ("combat.md", 2): "",
    ("checking.md", 0): "archetypes: {guard: {brain: guard}}",
    ("capacity.md", 0): "",
    ("policies.md", 0): "machines: {fox: {do: Wander}}",
}
BANDITS = """
level: {field: 60}
seeds: 3
players: {hero: {at: [40, 0, 32], yaw: 180}}
expect:
  - {all: bandit, within: 8s, state: fight}
  - {count: bandit, at_most: 2, for: 12s, always: has_token('melee')}
  - {who: hero, within: 12s, that: health < 100}
  - {any: bandit, within: 12s, that: "spot && abs(distance(hero) - 5) < 1 && influence('watched') == 0"}
"""


class Fragments(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "trees").mkdir()
        (self.folder / "trees/guard.xml").write_text(IDLE)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def succeeds(self, command, text, *options):
        done = run(command, self.write("world.yaml", text), *options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_sections_of_a_world_load(self):
        for (page, index), rest in SECTIONS.items():
            with self.subTest(page=page, index=index):
                text = examples(page, "yaml")[index]
                hen = "  hen: {}\n" if page == "policies.md" else ""
                self.succeeds("check", TOWN + STAGE + text + hen + rest)

    def test_a_levels_options_and_places_load(self):
        *options, places = examples("levels.md", "yaml")
        for text in options:
            self.succeeds("check", text.replace("keep.glb", "builtin:demo/town.obj"))
        self.succeeds("check", TOWN + places)

    def test_fragments_of_trees_load(self):
        for page in "movement.md", "utility.md":
            self.write("tree.xml", f"<root><BehaviorTree>{examples(page, 'xml')[0]}</BehaviorTree></root>")
            self.succeeds("check", TOWN + STAGE + "archetypes: {it: {brain: tree.xml}}", "--strict")

        chase = '<Follow target="{who}" range="{limit}"/>'
        self.write("moves.xml", f'<root><BehaviorTree ID="Chase">{chase}</BehaviorTree></root>')
        self.write("tree.xml", examples("trees.md", "xml")[2])
        self.succeeds("check", TOWN + "blackboard: {foe: entity}\narchetypes: {it: {brain: tree.xml}}")

    def test_the_consideration_and_the_remote_action_load(self):
        self.write("menace.lua", examples("scripting.md", "lua")[0])
        state = re.sub(r"(?m)^(?=.)", "      ", examples("link.md", "yaml")[0])
        brain = f"machines:\n  mage:\n    states:\n{state}        when: menace(target) > 1\n"
        self.succeeds("check", TOWN + brain + "scripts: [menace.lua]\narchetypes: {mage: {brain: mage, sight: {}}}")

    def test_fragments_of_scenarios_load(self):
        _, rows, _, _, expectations, steps = examples("scenarios.md", "yaml")
        stage = """
blackboard: {alarm: {type: bool, scope: world}}
doors: {gate: {at: [5, 0, 3], size: [2, 2, 1], yaw: 90}}
machines: {guard: {states: {patrol: {to: {chase: alarm}}, chase: {}}}}
archetypes: {guard: {brain: guard}, sheep: {}, rat: {}}
actors: {guard: {}, sheep: {count: 2}, rat: {count: 3}}
duration: 1min
"""
        self.succeeds("check", rows + stage + expectations + steps)

    def test_the_bandits_take_turns_and_wait_unwatched(self):
        self.succeeds("test", examples("tactics.md", "yaml")[0] + BANDITS)

    def test_every_command_in_the_manual_has_the_flags_that_it_is_given(self):
        helps = functools.cache(lambda command: run(*command.split(), "--help").stdout)
        for page in PAGES:
            for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL):
                lines = re.findall(
                    r"(?m)(?:^|\| |build/)npcd ((?:ctl )?[a-z][\w-]*)([^#|&\n]*)", block.replace("\\\n", " ")
                )
                for command, rest in lines:
                    self.assertIn(f"Usage: npcd {command}", helps(command), page)
                    for flag in re.findall(r" (--[\w-]+)", rest):
                        self.assertRegex(helps(command), rf"{flag}\s", page)

    def test_the_page_on_worlds_lists_every_section(self):
        page = (ROOT / "docs/worlds.md").read_text()
        schema = json.loads(run("schema", "world").stdout)
        for name in schema["properties"]:
            self.assertIn(f"`{name}`", page)

    def test_the_page_on_reloading_lists_the_live_settings(self):
        rows = re.findall(r'\{"(\w+)",(.*?)\},\n', (ROOT / "config/settings.c").read_text(), re.DOTALL)
        listed = (ROOT / "docs/reloading.md").read_text().split("are live:")[1].split("\n\n")[0]
        self.assertCountEqual(re.findall(r"`(\w+)`", listed), [name for name, row in rows if "is_live" in row])


if __name__ == "__main__":
    unittest.main()
