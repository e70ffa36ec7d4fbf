"""Lua as a user meets it: the tutorial, editors' files, a server with bad scripts, recordings and checkpoints."""

import json
import re
import shutil
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from incident import edit, post, replay
from product import ROOT, fetch, run, serving, wait_for

TUTORIAL = ROOT / "docs/lua-tutorial"

BAD_WORLD = """
level: yard.map
scripts: [bad.lua]
blackboard: {beats: {type: integer, scope: world}}
machines:
  spin: {states: {busy: {do: Spin}}}
  gorge: {states: {busy: {do: Gorge}}}
  pry: {states: {busy: {do: Pry}}}
  beat: {states: {busy: {do: Beat}}}
archetypes: {spinner: {brain: spin}, glutton: {brain: gorge}, spy: {brain: pry}, drummer: {brain: beat}}
spawns: [{archetype: drummer}, {archetype: spinner, count: 200}, {archetype: glutton}, {archetype: spy}]
"""
BAD_SCRIPT = """\
npcd.action("Spin", {tick = function() while true do pcall(function() while true do end end) end end})
npcd.action("Gorge", {tick = function() local t = {("x"):rep(9000)} while true do t[#t + 1] = t[1] .. "!" end end})
npcd.action("Pry", {tick = function() io.open("%s", "w"):close() end})
npcd.action("Beat", {tick = function() npcd.world.beats = npcd.world.beats + 1 return "running" end})
npcd.every(1, function() print("beats", npcd.world.beats > 0) end)
"""

COUNTING_WORLD = """
level: yard.map
scripts: [count.lua]
blackboard: {starts: integer, total: integer}
machines: {count: {states: {counting: {do: Count}}}}
archetypes: {counter: {brain: count}}
spawns: [{archetype: counter}]
"""
COUNTING_SCRIPT = """
npcd.action("Count", {
  memory = {sum = "integer"},
  start = function(me) me.starts = me.starts + 1 return "running" end,
  tick = function(me, node) node.sum = node.sum + 1 me.total = node.sum return "running" end,
})
"""


def key(server, name):
    boards = server.get("/v1/agent?id=1")["blackboard"]
    return {**boards["agent"], **boards["world"]}[name]


class Scripts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.game = shutil.copytree(TUTORIAL, self.folder / "game")
        self.world = self.game / "world.yaml"

    def test_the_tutorials_files_are_clean_and_its_scenarios_pass(self):
        for command in (("check", TUTORIAL, "--strict"), ("test", TUTORIAL)):
            done = run(*command)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("3 passed", done.stdout)

    def test_the_tutorials_page_shows_those_very_files(self):
        page = (ROOT / "docs/lua-tutorial.md").read_text()
        for language, names in {
            "lua": ["fireball.lua"],
            "xml": ["witch.xml"],
            "yaml": ["world.yaml", "scenarios.yaml"],
        }.items():
            shown = "\n".join(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL))
            self.assertEqual(shown, "\n".join((TUTORIAL / name).read_text() for name in names))

    def test_its_scenarios_fail_if_the_spell_is_changed(self):
        edit(self.game, "fireball.lua", "20, 30, 3", "20, 31, 3")
        self.assertEqual(run("test", self.game).returncode, 1)

    def test_the_palette_and_the_schema_have_a_worlds_nodes_even_if_its_trees_are_broken(self):
        edit(self.game, "witch.xml", "<CastFireball", "<CastFierball")
        self.assertIn("did you mean 'CastFireball'?", run("check", self.game).stderr)
        node = ElementTree.fromstring(run("palette", self.world).stdout).find(".//Action[@ID='CastFireball']")
        self.assertEqual(
            [(port.get("name"), port.get("default")) for port in node.findall("input_port")],
            [("at", None), ("wind_up", "1s")],
        )
        self.assertNotIn("CastFireball", run("palette").stdout)
        self.assertIn(
            "CastFireball", json.dumps(json.loads(run("schema", "--world", self.world).stdout)["definitions"]["task"])
        )

        edit(self.game, "fireball.lua", "local COST,", "local = COST,")
        done = run("palette", self.world)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("fireball.lua:1:1: ", done.stderr)

    def test_scripts_that_loop_eat_memory_or_reach_for_files_fail_alone(self):
        loot = self.folder / "loot"
        self.world.write_text(BAD_WORLD)
        (self.game / "bad.lua").write_text(BAD_SCRIPT % loot)
        with serving(self.world) as server:
            server.wait_ticks(45)
            beats = key(server, "beats")
            server.wait_ticks(15)
            self.assertGreater(key(server, "beats"), beats)
        self.assertIn("bad.lua:1:1: Spin: it took over 100000 instructions", server.log)
        self.assertIn("bad.lua:2:1: Gorge: it took over 1000000 bytes", server.log)
        self.assertIn("bad.lua:3:1: Pry: there is no 'io': scripts cannot reach files", server.log)
        self.assertIn("bad.lua:5: beats true", server.log)
        self.assertFalse(loot.exists())

    def test_a_recording_with_a_reload_replays_exactly_once_the_scripts_are_deleted(self):
        recording = self.folder / "duel.npcdrec"
        edit(self.game, "world.yaml", "{archetype: player, at: [12, 0, 16]}", "{archetype: rat, count: 30}")
        edit(self.game, "world.yaml", "archetypes:\n", "archetypes:\n  rat: {faction: heroes, health: 500}\n")
        edit(self.game, "fireball.lua", "victim, DAMAGE,", "victim, math.random(DAMAGE),")
        with serving(self.world, "--record", recording, "--save-interval", "1s") as server:
            wait_for(lambda: key(server, "mana") < 40, "a fireball")
            edit(self.game, "fireball.lua", "who.mana + 1", "who.mana + 25")
            post(server, "/v1/reload")
            wait_for(lambda: key(server, "mana") == 50, "the edit to take effect")
            server.wait_ticks(60)
        shutil.rmtree(self.game)
        whole = replay(recording, "--threads", 2)
        self.assertGreater(whole["hashes_compared"], 2)
        self.assertEqual(replay(recording, "--from", whole["last_tick"] - 35)["hash"], whole["hash"])

    def test_a_checkpoint_resumes_in_the_middle_of_an_action(self):
        self.world.write_text(COUNTING_WORLD)
        (self.game / "count.lua").write_text(COUNTING_SCRIPT)
        options = (self.world, "--state-dir", self.folder / "state")
        with serving(*options) as server:
            wait_for(lambda: key(server, "total") >= 5, "some counting")
            total = key(server, "total")
        with serving(*options) as server:
            self.assertGreaterEqual(key(server, "total"), total)
            wait_for(lambda: key(server, "total") > total + 2, "more counting")
            self.assertEqual(key(server, "starts"), 1)

    def test_saving_a_script_reloads_it_and_a_bad_edit_changes_nothing(self):
        self.world.write_text(COUNTING_WORLD)
        (self.game / "count.lua").write_text(COUNTING_SCRIPT)
        with serving(self.world, "--watch") as server:
            edit(self.game, "count.lua", "node.sum + 1", "node.sum + 1000000")
            wait_for(lambda: key(server, "total") > 1000000, "the edit to be noticed")
            edit(self.game, "count.lua", "memory =", "memory ==")
            self.assertIn("count.lua:", json.dumps(fetch(server.admin_port, "/v1/reload", "POST")[1]))
            total = key(server, "total")
            wait_for(lambda: key(server, "total") > total, "the old script to go on")
            self.assertEqual(key(server, "starts"), 1)


if __name__ == "__main__":
    unittest.main()
