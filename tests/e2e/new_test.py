"""npcd new: a game that runs, and nothing of the user's lost."""

import json
import re
import shlex
import tempfile
import unittest
from pathlib import Path

from product import ROOT, run, serving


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

    def test_a_level_that_does_not_load_starts_nothing(self):
        for status, message, *options in [
            (1, "no such file", "--level", self.folder / "gone.glb"),
            (2, "not a world's", "--level", ROOT / "config/demo/world.yaml"),
            (2, "add --level FILE", "--up", "z"),
        ]:
            done = run("new", self.folder / "game", *options)
            self.assertEqual((done.returncode, contents(self.folder)), (status, {}))
            self.assertIn(message, done.stderr)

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
