"""Help, wrong usage and bad files, from the command line; and the script that installs packages."""

import base64
import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import ANY_PORTS, NPCD, ROOT, run


class Usage(unittest.TestCase):
    def test_every_command_has_help_with_an_example(self):
        commands = re.findall(r"^  (\w+) ", run("--help").stdout, re.MULTILINE)
        self.assertIn("serve", commands)
        for command in commands:
            done = run(command, "--help")
            self.assertEqual(done.returncode, 0)
            self.assertIn(f"Example:\n  npcd {command}", done.stdout)

    def test_wrong_usage_exits_2_with_a_remedy(self):
        for args, env, message in [
            ((), {}, "Usage: npcd COMMAND"),
            (("sevre",), {}, "did you mean 'serve'?"),
            (("serve", "--tickrate", 3), {}, "did you mean '--tick-rate'?"),
            (("serve", "--npcs"), {}, "--npcs needs a value"),
            (("serve", "--npcs", "-1"), {}, "--npcs must be a whole number from 0 to 1000000, not '-1'"),
            (("serve", "a.yaml", "b.yaml"), {}, "'b.yaml' is one word too many"),
            (("serve", "a.yaml", "--npcs", 3), {}, "--npcs cannot be used with a world file"),
            (("serve", "town.obj"), {}, "put --level before it"),
            (("serve",), {"NPCD_THREADS": "lots"}, "NPCD_THREADS must be a whole number"),
            (("replay", "a.npcdrec", "--list", "--state-dir", "state"), {}, "--list replays nothing"),
            (("bake", "town.obj", "-o", "out", "--svg", "./out"), {}, "name the same file"),
            (("bots", "--players", 0), {}, "--players must be a whole number from 1"),
        ]:
            with self.subTest(args):
                done = run(*args, env=env)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(message, done.stderr)

    def test_after_two_dashes_a_word_is_never_an_option(self):
        for player in ("-Nx3k", "--help"):
            done = run("token", "--", player, env={"NPCD_TOKEN_SECRET": "s" * 32})
            claims = json.loads(base64.urlsafe_b64decode(done.stdout.split(".")[1] + "=="))
            self.assertEqual(claims["sub"], player)

    def test_help_that_cannot_be_written_is_a_failure(self):
        for args in [("--help",), ("--version",), ("bake", "--help"), ("ctl", "--help")]:
            with self.subTest(args), open("/dev/full", "w") as full:
                done = subprocess.run([NPCD, *args], stdout=full, stderr=subprocess.PIPE, text=True)
                self.assertEqual(done.returncode, 1)
                self.assertIn("cannot write", done.stderr)

    def test_a_word_that_would_be_ignored_is_refused(self):
        done = run("draw", ROOT / "config/demo/brains/goose.yaml", "watchman")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("leave out 'watchman'", done.stderr)

    def test_bad_input_exits_1_with_its_cause(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "cut.map").write_text("type octile\nheight 9\nwidth 4\nmap\n....\n")
            (folder / "world.yaml").write_text("level: cut.map\nsetings: {}\n")
            for args, message in [
                (("--level", folder / "gone.obj"), "gone.obj: cannot read the level: no such file or directory"),
                (("--level", folder / "cut.map"), "cut.map:5:1: the map ends after 1 of its 9 rows"),
                ((folder / "gone.yaml",), "gone.yaml: cannot read the world file: no such file or directory"),
                ((folder,), "it is a folder"),
                ((folder / "world.yaml",), "world.yaml:2:1: a world has no key 'setings'; did you mean 'settings'?"),
                (("--listen", "7777"), "'7777' is not HOST:PORT"),
                (("--listen", "0.0.0.0:0"), "add --allow-anonymous"),
            ]:
                with self.subTest(args):
                    done = run("serve", *ANY_PORTS, *args)
                    self.assertEqual((done.returncode, done.stdout), (1, ""))
                    self.assertIn(message, done.stderr)


class Warnings(unittest.TestCase):
    def test_a_level_that_seems_cut_short_and_a_goal_off_the_mesh_are_pointed_out(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "cut.obj").write_text("v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3")
            (folder / "t.xml").write_text('<root><BehaviorTree>\n<GoTo goal="5;9;15"/></BehaviorTree></root>')
            (folder / "world.yaml").write_text("level: cut.obj\narchetypes: {a: {brain: t.xml}}\n")
            done = run("bake", folder / "world.yaml")
            self.assertEqual(done.returncode, 0)
            self.assertIn("cut.obj: warning: the file ends in mid-line with its last 1 vertices unused", done.stderr)
            self.assertIn("t.xml:2:1: warning: nobody can stand at 5;9;15; the nearest place is 5.0;0.0;", done.stderr)


class Packages(unittest.TestCase):
    def install_with(self, **programs):
        """Runs the script where the only programs are these shell scripts."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "env").symlink_to(shutil.which("env"))
            for name, body in programs.items():
                program = Path(folder, name.replace("_", "-"))
                program.write_text(f"#!/bin/sh\n{body}\n")
                program.chmod(0o755)
            command = [shutil.which("bash"), ROOT / "deploy/install-packages", "build"]
            return subprocess.run(command, env={"PATH": folder}, capture_output=True, text=True, input="")

    ALL_BUT_ENET = '[ "$3" != libenet-dev ] && echo installed'

    def test_without_apt_it_lists_the_packages(self):
        done = self.install_with()
        self.assertEqual(done.returncode, 1)
        self.assertIn("libenet-dev", done.stderr)
        self.assertNotIn("clang-tidy", done.stderr)

    def test_without_root_it_gives_the_command_for_what_is_missing(self):
        done = self.install_with(dpkg_query=self.ALL_BUT_ENET, apt_get="exit 9", id="echo 1000")
        self.assertEqual(done.returncode, 1)
        self.assertIn("apt-get install --no-install-recommends libenet-dev\n", done.stderr)

    def test_as_root_it_installs_only_what_is_missing(self):
        done = self.install_with(dpkg_query=self.ALL_BUT_ENET, apt_get='echo "apt-get $*"', id="echo 0")
        self.assertEqual(done.returncode, 0)
        self.assertIn("--no-install-recommends libenet-dev\n", done.stderr)


if __name__ == "__main__":
    unittest.main()
