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
