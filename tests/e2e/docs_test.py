#!/usr/bin/env python3
"""The manual's tables are the code's, its links lead somewhere, and its examples run. --write renews the tables."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from product import BUILD, ROOT, run, serving  # noqa: E402

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FIRE = """
world: world.yaml
actors: {farmer: {at: [40, 0, 28]}}
steps: [{at: 2s, set: {fire: true}}]
expect:
  - {from: 1s, for: 1s, always: {state: stroll, that: speed < 2}}
  - from: 2s
    within: 10s
    that: fire && distance('well') < 1
    then:
      - {within: 10s, that: "!fire && distance('barn') < 1"}
      - {within: 1s, state: stroll}
"""
FOX = """
actors:
  fox: {at: [30, 0, 30], radius: 0}
  near: {archetype: hen, at: [36, 0, 30], radius: 0}
  far: {archetype: hen, at: [10, 0, 30], radius: 0}
scenarios:
  fed, it roams until it is hungry:
    steps: [{who: fox, set: {hunger: 0}}]
    expect: [{who: fox, within: 1s, state: roam, then: [{within: 10min, not_before: 5s, state: hunt}]}]
  hungry, it goes for the nearer hen:
    expect:
      - {who: fox, within: 1s, state: hunt, that: prey == near}
      - {who: fox, within: 5s, that: hunger == 0 && distance(near) < 1.5}
  it hides from a player:
    players: {hero: {at: [30, 0, 27]}}
    expect: [{who: fox, within: 1s, state: hide, then: [{within: 5s, that: distance(hero) > 7}]}]
"""
BRAWLER = """
archetypes: {player: {health: 100}}
actors: {brawler: {at: [30, 0, 30], radius: 0}}
players: {hero: {at: [40, 0, 30]}}
scenarios:
  it fetches an axe:
    pickups: {axe: {at: [30, 0, 35], item: axe}}
    expect:
      - {who: brawler, within: 1s, state: pick_up_weapon}
      - {who: hero, within: 10s, that: health == 70}
  it uses its fists:
    expect: [{who: hero, within: 10s, that: health == 96}]
"""
LOOKOUT = """
actors: {lookout: {at: [33, 0, 30], radius: 0}}
players: {hero: {at: [35, 0, 30], script: [{wait: 1s}, join]}}
scenarios:
  it rings the bell:
    expect:
      - {who: lookout, within: 1s, state: stroll}
      - {who: lookout, within: 1.3s, state: run_to_bell, then: [{within: 5s, state: ring}, {within: 3s, state: stare}]}
  it shouts if it cannot get there:
    archetypes: {lookout: {stationary: true}}
    silence: [stationary-move]
    expect: [{who: lookout, within: 4s, that: said('To arms!'), then: [{within: 1s, state: stare}]}]
"""


def renewed(page):
    def table(match):
        rows = subprocess.check_output([BUILD / "npcd-reference", match[1]], text=True)
        return f"<!-- generated: {match[1]} -->\n{rows}<!-- end -->"

    return re.sub(r"<!-- generated: (\w+) -->\n.*?<!-- end -->", table, page.read_text(), flags=re.DOTALL)


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


class Docs(unittest.TestCase):
    def test_reference_tables_are_current(self):
        for page in PAGES:
            self.assertEqual(page.read_text(), renewed(page), "run tests/e2e/docs_test.py --write")

    def test_links_and_named_files_exist(self):
        for page in PAGES:
            text = page.read_text()
            for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
                linked = (page.parent / target if target else page).read_text(errors="replace")
                headings = [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in re.findall(r"#+ (.*)", linked)]
                self.assertIn(anchor, ["", *headings], page)
            for path in re.findall(r"`((?:world|ai|config|proto|server|tests|deploy)/[\w/.]*)`", text):
                self.assertTrue((ROOT / path).exists(), f"{page}: {path}")

    def test_the_example_world_and_tree_run(self):
        with tempfile.TemporaryDirectory() as folder:
            game = shutil.copytree(ROOT / "config/demo", Path(folder, "game"))
            (game / "world.yaml").write_text(examples("worlds.md", "yaml")[0])
            (game / "trees/villager.xml").write_text(examples("trees.md", "xml")[0])
            with serving(game / "world.yaml") as server:
                server.wait_ticks(5)
                self.assertEqual([agent["state"] for agent in server.get("/v1/agents")["agents"]], ["stroll"] * 50)

    def test_the_example_scenarios_pass_and_fail_as_shown(self):
        with tempfile.TemporaryDirectory() as folder:
            run("new", f"{folder}/game")
            file = Path(folder, "game/scenarios/visitor.yaml")
            first, _, several = examples("scenarios.md", "yaml")[:3]
            for text in (first, several):
                file.write_text(text)
                self.assertEqual(run("test", file).returncode, 0)
            file.write_text(first.replace("5s", "1s"))
            shown = run("test", file).stdout.replace(f"{folder}/", "").replace(f"{BUILD}/", "")
            self.assertIn(examples("scenarios.md", "text")[0], shown)

    def test_each_of_the_six_farmers_strolls_and_puts_out_the_fire(self):
        stage, *brains = examples("brains.md", "yaml")
        self.assertEqual(len(brains), 5)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "farmer.xml").write_text(examples("brains.md", "xml")[0])
            Path(folder, "fire.yaml").write_text(FIRE)
            for world in [stage.replace("brain: farmer", "brain: farmer.xml"), *(stage + brain for brain in brains)]:
                Path(folder, "world.yaml").write_text("level: builtin:demo/town.obj\n" + world)
                done = run("test", folder)
                self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)

    def test_the_example_brains_load_without_a_warning(self):
        with tempfile.TemporaryDirectory() as folder:
            world, tree = Path(folder, "world.yaml"), Path(folder, "tree.xml")
            places = "level: builtin:demo/town.obj\nroutes: {beat: {points: [[40, 0, 19], [40, 0, 30]]}}\n"
            tree.write_text(f"<root><BehaviorTree>{examples('trees.md', 'xml')[1]}</BehaviorTree></root>")
            cast = "archetypes: {sentry: {brain: sentry}, stroller: {brain: tree.xml}}\n"
            pages = ("expressions", "senses", "combat", "utility", "queries", "influence", "squads")
            first = [examples(f"{page}.md", "yaml")[0] for page in pages]
            for sections in (examples("machines.md", "yaml")[0] + cast, *first, *examples("planners.md", "yaml")):
                world.write_text(places + sections)
                done = run("check", world)
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_example_utility_and_planners_do_what_is_said(self):
        brains = [examples("utility.md", "yaml")[0], *examples("planners.md", "yaml")]
        with tempfile.TemporaryDirectory() as folder:
            for brain, scenario in zip(brains, (FOX, BRAWLER, LOOKOUT), strict=True):
                Path(folder, "world.yaml").write_text("level: builtin:demo/town.obj\n" + brain)
                Path(folder, "play.yaml").write_text("world: world.yaml\nlevel: {field: 60}" + scenario)
                done = run("test", folder)
                self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)

    def test_the_example_squads_do_what_is_said(self):
        scenario = """
level: {field: 60}
routes: {beat: {points: [[15, 0, 30], [45, 0, 30]]}}
seeds: 3
players: {thief: {at: [30, 0, 34], script: [{wait: 40s}, join, {wait: 6s}, leave]}}
expect:
  - {all: soldier, within: 1s, that: "squad_size == 7 && is_a(leader, 'sergeant')"}
  - {any: soldier, within: 40s, that: formed}
  - {count: soldier, at_most: 2, for: 50s, always: has_token('melee')}
  - {any: soldier, within: 46s, that: has_token('melee')}
  - {count: soldier, at_least: 2, at_most: 2, within: 1s, that: has_role('lookout')}
  - {all: soldier, from: 46s, within: 15s, state: march}
"""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "squads.yaml")
            file.write_text(examples("squads.md", "yaml")[0] + scenario)
            done = run("test", file)
            self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
            places = "level: builtin:demo/town.obj\nroutes: {beat: {points: [[40, 0, 19], [40, 0, 30]]}}\n"
            file.write_text(examples("squads.md", "yaml")[0] + places)
            with serving(file) as server:
                server.wait_ticks(5)
                status = server.get("/v1/status")
                self.assertTrue(status["squads"]["reviews"] >= 2 and status["tokens"]["granted"] == 0, status)

    def test_the_example_queries_hold_spots_in_a_server(self):
        spawns = "level: builtin:demo/town.obj\nspawns: [{archetype: thug, count: 4, at: [40, 0, 19], radius: 3}]\n"
        with tempfile.TemporaryDirectory() as folder:
            world = Path(folder, "world.yaml")
            world.write_text(examples("queries.md", "yaml")[0].replace("enemies: player", "enemies: bandits") + spawns)
            with serving(world) as server:
                server.wait_ticks(30)
                queries = server.get("/v1/status")["queries"]
                self.assertTrue(queries["work"] > queries["found"] >= queries["spots_held"] > 0, queries)

    def test_the_example_schedule_does_what_is_said(self):
        scenario = """
level: builtin:demo/town.obj
seeds: 2
actors: {smith: {at: anvil}, farmer: {at: anvil}}
expect:
  - {who: smith, within: 1min, state: sleep, that: "distance('bed_1') < 1 || distance('bed_2') < 1"}
  - {who: smith, from: 2min, for: 2min, always: distance('anvil') < 2}
  - {who: smith, within: 6min, state: lunch, that: distance('bar') < 3}
  - {who: farmer, from: 2min, for: 10min, always: offsite}
  - {who: farmer, from: 17min, for: 1min, always: {state: sleep, that: "!offsite"}}
"""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "day.yaml")
            file.write_text(examples("schedules.md", "yaml")[0] + scenario)
            done = run("test", file)
            self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
            file.write_text(examples("schedules.md", "yaml")[0] + "level: builtin:demo/town.obj\n")
            self.assertEqual(run("check", file).stderr, "")
            self.assertIn("lunch<br>at: 12:00", run("draw", file, "smith").stdout)

    def test_the_example_trace_is_what_is_printed(self):
        with tempfile.TemporaryDirectory() as folder:
            tree = Path(folder, "tree.xml")
            tree.write_text(f"<root><BehaviorTree>{examples('trees.md', 'xml')[3]}</BehaviorTree></root>")
            self.assertEqual(run("trace", tree, "--ticks", 3).stdout, examples("trees.md", "text")[0])


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        for path in PAGES:
            path.write_text(renewed(path))
    else:
        unittest.main()
