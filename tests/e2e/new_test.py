"""npcd new: a game that runs, and nothing of the user's lost."""

import base64
import json
import os
import re
import shlex
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import NPCD, ROOT, run, serving

FLOOR = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n"


def floor_with_start(at):
    """glTF for one large triangle, and a spawn point."""
    corners = base64.b64encode(struct.pack("<9f", 0, 0, 0, 0, 0, 40, 40, 0, 0)).decode()
    positions = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "floor", "mesh": 0}, {"name": "spawn_point.start", "translation": at}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{**positions, "min": [0, 0, 0], "max": [40, 0, 40]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + corners}],
    }


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


class New(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_a_new_game_is_the_demo_and_runs(self):
        game = self.folder / "jeux/l'été"
        done = run("new", game, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        names = json.loads(done.stdout)["files"]
        self.assertIn("world.yaml", names)
        for name in names:
            if not name.endswith((".json", ".btproj")):
                copy = re.sub(rb"\A# yaml-language-server.*\n", b"", (game / name).read_bytes())
                self.assertEqual(copy, (ROOT / "config/demo" / name).read_bytes())
        with serving(game / "world.yaml") as server:
            self.assertGreater(server.get("/v1/status")["npcs"], 100)

    def test_its_scenarios_pass_by_the_command_that_it_gives(self):
        done = run("new", self.folder / "my game")
        tested = run(*shlex.split(done.stdout.splitlines()[-1])[1:])
        self.assertEqual((tested.returncode, tested.stderr), (0, ""))
        self.assertRegex(tested.stdout, r"[1-9]\d+ passed, 0 failed")

    def test_a_game_on_ones_own_level_names_it_where_it_is_and_keeps_its_options(self):
        level = self.folder / "art/l'été: 2.obj"
        level.parent.mkdir()
        level.write_text("v 0 0 0\nv 2000 0 0\nv 2000 2000 0\nv 0 2000 0\nf 1 2 3 4\n")
        done = run("new", self.folder / "games/first", "--level", level, "--up", "z", "--scale", "0.01")
        self.assertEqual(done.returncode, 0, done.stderr)

        moved = Path(self.enterContext(tempfile.TemporaryDirectory()), "moved")
        game = self.folder.rename(moved) / "games/first"
        self.assertEqual(run("check", game, "--strict").returncode, 0)
        self.assertIn("1 passed, 0 failed", run("test", game).stdout)
        with serving(game / "world.yaml") as server:
            self.assertEqual([0 < x < 20 and -20 < z < 0 for x, _, z in server.positions()], [True] * 5)

    def test_the_level_is_found_however_the_folder_is_spelt(self):
        (self.folder / "floor.obj").write_text(FLOOR)
        (self.folder / "far/away").mkdir(parents=True)
        (self.folder / "link").symlink_to("far/away")
        for spelling in ("new/./one", "gone/../two", "link/three", "four//"):
            with self.subTest(spelling):
                game = f"{self.folder}/{spelling}"
                self.assertEqual(run("new", game, "--level", self.folder / "floor.obj").returncode, 0)
                checked = run("check", game, "--no-bake")
                self.assertEqual(checked.returncode, 0, checked.stderr)

    def test_a_level_whose_path_a_world_cannot_hold_starts_nothing(self):
        for name in (os.fsdecode(b"caf\xe9.obj"), "a\\b.obj"):
            (self.folder / name).write_text(FLOOR)
            command = [NPCD, "new", self.folder / "game", "--level", self.folder / name]
            done = subprocess.run(command, capture_output=True)
            self.assertEqual((done.returncode, (self.folder / "game").exists()), (1, False))
            self.assertIn(b"rename it", done.stderr)

    def test_a_levels_own_start_stays_where_it_is(self):
        level = self.folder / "keep.gltf"
        level.write_text(json.dumps(floor_with_start([4, 0, 30])))
        self.assertEqual(run("new", self.folder, "--level", level).returncode, 0)
        (start,) = json.loads(run("bake", self.folder / "world.yaml", "--json").stdout)["places"]
        self.assertEqual(start["position"], [4, 0, 30])
        self.assertIn("1 passed, 0 failed", run("test", self.folder).stdout)

    def test_a_level_that_does_not_load_starts_nothing(self):
        for status, message, *options in [
            (1, "no such file", "--level", self.folder / "gone.glb"),
            (2, "not a world's", "--level", ROOT / "config/demo/world.yaml"),
            (2, "add --level FILE", "--up", "z"),
        ]:
            done = run("new", self.folder / "game", *options)
            self.assertEqual((done.returncode, contents(self.folder)), (status, {}))
            self.assertIn(message, done.stderr)

    def test_the_demo_needs_none_of_the_variables_that_are_set_for_a_level(self):
        done = run("new", self.folder, env={"NPCD_UP": "z"})
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_folder_may_hold_other_files(self):
        (self.folder / "notes.txt").write_text("mine")
        self.assertEqual(run("new", self.folder).returncode, 0)
        self.assertEqual((self.folder / "notes.txt").read_text(), "mine")

    def test_anything_in_the_way_leaves_the_folder_as_it_was(self):
        for number, (name, message) in enumerate([("world.yaml", "is there already"), ("trees", "is not a folder")]):
            game = self.folder / str(number)
            game.mkdir()
            (game / name).write_text("mine")
            done = run("new", game)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(f"{game / name} {message}", done.stderr)
            self.assertEqual(contents(game), {name: b"mine"})

    def test_a_link_to_nowhere_is_not_written_through(self):
        (self.folder / "world.yaml").symlink_to(self.folder / "elsewhere")
        self.assertEqual(run("new", self.folder).returncode, 1)
        self.assertEqual(list(contents(self.folder)), ["world.yaml"])

    def test_it_needs_a_folder(self):
        for args in [(), ("",)]:
            self.assertEqual(run("new", *args).returncode, 2)


if __name__ == "__main__":
    unittest.main()
