"""npcd bake and npcd path, from the command line."""

import json
import math
import os
import pty
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from product import NPCD, PATIENCE_S, ROOT, run, serving

SVG = "{http://www.w3.org/2000/svg}"

# A hall with a wall part of the way across, and beyond a solid wall a closet.
YARD = "type octile\nheight 12\nwidth 30\nmap\n" + ("." * 10 + "@" + "." * 10 + "@" * 5 + "....\n") * 8
YARD += ("." * 21 + "@" * 5 + "....\n") * 4
WORLD = """
level: {file: yard.map, sizes: {ogre: {radius: 1}}}
markers:
  well: {at: [3, 0, 3]}
  <R&D>: {at: [3, 9, 3]}
routes:
  round: {points: [[2, 0, 2], [5, 0, 40]]}
links:
  hop: {from: [3, 0, 3], to: [6, 0, 6]}
  broken: {from: [3, 0, 3], to: [3, 0, 20]}
triggers:
  hall: {at: [-5, 0, 6], size: [14, 2, 4]}
  edge: {at: [0, 0, 6], size: [1.4, 2, 2]}
  buried: {at: [23.5, 0, 6], radius: 1, height: 2}
lights:
  moon: {at: [0, 90, 0]}
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.level = self.write("yard.map", YARD)
        self.world = self.write("world.yaml", WORLD)

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())
        return self.folder / name

    def succeed(self, *args):
        done = run(*args)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def refuse(self, status, message, *args):
        done = run(*args)
        self.assertEqual((done.returncode, done.stdout), (status, ""))
        self.assertIn(message, done.stderr)


class Bake(InFolder):
    def test_the_report_gives_islands_largest_first(self):
        report = json.loads(self.succeed("bake", self.level, "--json"))
        hall, closet = report["sizes"][0]["islands"]
        self.assertEqual(report["islands"], 2)
        self.assertAlmostEqual(closet["area"], 3.2 * 11.2, delta=4)
        self.assertAlmostEqual(report["walkable_area"], hall["area"] + closet["area"], delta=0.01)
        self.assertTrue(hall["point"][0] < 21 and 26 < closet["point"][0] < 30)

    def test_places_off_the_mesh_and_dead_links_are_flagged_for_each_size(self):
        report = json.loads(self.succeed("bake", self.world, "--json"))
        both = ["default", "ogre"]
        self.assertEqual(
            {place["name"]: [miss["size"] for miss in place["off_mesh"]] for place in report["places"]},
            {"well": [], "<R&D>": both, "round": both, "hop": [], "broken": both, "moon": []}
            | {"hall": [], "edge": ["ogre"], "buried": both},
        )
        self.assertEqual([size["dead_links"] for size in report["sizes"]], [["broken"]] * 2)
        text = self.succeed("bake", self.world)
        self.assertIn("dead link broken: there is no mesh near [3.0, 0.0, 20.0]", text)
        self.assertRegex(text, r"trigger +edge .* OFF THE MESH for ogre\n")

    def drawn_texts(self, level):
        self.succeed("bake", level, "--svg", self.folder / "plan.svg")
        return [text.text for text in ElementTree.parse(self.folder / "plan.svg").iter(SVG + "text")]

    def test_the_drawing_names_places_and_faults(self):
        texts = self.drawn_texts(self.world)
        self.assertLessEqual({"well", "<R&D> (off the mesh)", "broken (dead)", "dead link", "5 m"}, set(texts))

    def test_cover_points_are_reported_and_drawn(self):
        level = ROOT / "tests/scenarios/tactics/barricades.obj"
        cover = json.loads(self.succeed("bake", level, "--json"))["sizes"][0]["cover_points"]
        self.assertTrue(cover["low"] >= 6 and cover["high"] > cover["peeking"] >= 4, cover)
        self.assertIn(f"cover points: {cover['low']} low and {cover['high']} high", self.succeed("bake", level))
        self.assertIn("low cover", self.drawn_texts(level))
        paths = ElementTree.parse(self.folder / "plan.svg").iterfind(f"{SVG}g/{SVG}path")
        drawn = [path.get("class") for path in paths]
        self.assertEqual([drawn.count(kind) for kind in ("high", "low", "peek")], list(cover.values()))

    def test_each_storey_is_drawn_apart_with_all_of_its_floor(self):
        floors = [(0, 20), (3, 60), (6, 20)]
        obj = "".join(f"v 0 {y} 0\nv 0 {y} 20\nv {x} {y} 20\nv {x} {y} 0\nf -4 -3 -2 -1\n" for y, x in floors)
        captions = [text for text in self.drawn_texts(self.write("tower.obj", obj)) if text.startswith("Storey")]
        self.assertEqual(captions, [f"Storey {n}: y from {3 * n}.0 to {3 * n}.0" for n in range(3)])

    def test_progress_is_a_live_line_on_a_terminal_only(self):
        screen, terminal = pty.openpty()
        with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stderr:
            command = [NPCD, "bake", self.level]
            subprocess.run(command, stdout=subprocess.DEVNULL, stderr=stderr, env={"TERM": "xterm"}, check=True)
            stderr.write(b"end")
            stderr.flush()
            text = b""
            while not text.endswith(b"end"):
                text += shown.read(4096)
        self.assertRegex(text, rb"Baking: \d+%, \d+ of \d+ tiles.*\r\x1b\[Kend$")
        self.assertNotIn("\x1b", run("bake", self.level).stderr)


class BakedFile(InFolder):
    def test_it_is_the_same_on_any_number_of_threads_and_is_served(self):
        one, many = self.folder / "one.npcdlevel", self.folder / "many"
        report = self.succeed("bake", self.world, "-o", one, "--threads", 1, "--json")
        self.succeed("bake", self.world, "--output", many, "--threads", 3)
        self.assertEqual(one.read_bytes(), many.read_bytes())
        self.level.unlink()
        self.assertEqual(self.succeed("bake", many, "--json"), report)
        with serving("--level", one, "--npcs", 5) as server:
            self.assertEqual(len(server.positions()), 5)
        for path in one, many:
            self.refuse(2, "put --level before it", "serve", path)

    def test_a_write_that_fails_or_is_killed_leaves_the_old_file(self):
        baked = self.write("yard.npcdlevel", "old")
        for action, status in (signal.SIG_IGN, 1), (signal.SIG_DFL, -signal.SIGXFSZ):

            def limit_files(action=action):
                signal.signal(signal.SIGXFSZ, action)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

            done = subprocess.run([NPCD, "bake", self.level, "-o", baked], capture_output=True, preexec_fn=limit_files)
            self.assertEqual((done.returncode, baked.read_text()), (status, "old"))
            if status == 1:
                self.assertEqual(sorted(os.listdir(self.folder)), ["world.yaml", "yard.map", "yard.npcdlevel"])

    def test_it_is_written_through_a_symbolic_link(self):
        real, link = self.write("real", "old"), self.folder / "link"
        link.symlink_to(real)
        self.succeed("bake", self.level, "-o", link)
        self.assertTrue(link.is_symlink() and real.read_bytes().startswith(b"\x89NPCDLVL"))

    def test_slips_are_refused_and_cost_no_source_file(self):
        self.refuse(1, "one of the files being baked", "bake", self.world, "-o", self.level)
        self.refuse(1, "one of the files being baked", "bake", self.world, "--svg", self.world)
        self.assertEqual((self.level.read_text(), self.world.read_text()), (YARD, WORLD))
        self.refuse(1, "no such file or directory", "bake", self.level, "-o", self.folder / "gone/a")
        self.refuse(1, "it is a folder", "bake", self.level, "-o", self.folder)
        self.refuse(1, "this is not a baked level", "bake", self.write("text.npcdlevel", YARD))
        self.refuse(1, "is cut short", "bake", self.write("empty.npcdlevel", ""))
        self.refuse(2, "-o needs a value", "bake", self.level, "-o")
        self.refuse(2, "name a level", "bake")


class Paths(InFolder):
    def answers(self, level, queries, *options):
        lines = self.succeed("path", level, "--queries", self.write("q.txt", queries), *options).splitlines()
        return [json.loads(line) for line in lines]

    def test_each_query_gets_its_answer(self):
        queries = "\ufeff# a note\r\n5 0 2\t15 0 2\r\n\r\n5 0 2 28 0 2 # the closet\r\n5 9 2 5 0 2\r\n5 0 2 3e38 0 2"
        found, *others = self.answers(self.level, queries)
        self.assertEqual(
            others,
            [{"result": "unreachable"}, {"result": "off_mesh", "end": "start"}, {"result": "off_mesh", "end": "goal"}],
        )
        points = found["points"]
        self.assertEqual((points[0][::2], points[-1][::2]), ([5, 2], [15, 2]))
        self.assertAlmostEqual(found["length"], sum(map(math.dist, points, points[1:])), delta=0.01)
        round_the_wall = math.hypot(5, 6) + 1 + math.hypot(4, 6)
        self.assertTrue(round_the_wall + 0.4 < found["length"] < round_the_wall + 1.5, found)

    def test_a_larger_size_keeps_further_from_walls(self):
        world = self.write("sizes.yaml", WORLD.split("markers")[0])
        default, ogre = (self.answers(world, "5 0 2 15 0 2", "--size", size)[0] for size in ("default", "ogre"))
        self.assertGreater(ogre["length"], default["length"] + 0.5)
        self.refuse(1, "did you mean 'ogre'?", "path", world, "--queries", self.folder / "q.txt", "--size", "oger")

    def test_queries_can_be_piped_in(self):
        command = [NPCD, "path", self.level, "--queries", "-"]
        output = subprocess.check_output(command, input="2 0 2 5 0 6\n" * 9000, text=True, timeout=PATIENCE_S)
        self.assertEqual([json.loads(line)["length"] for line in output.splitlines()], [5] * 9000)

    def test_answers_that_cannot_be_written_are_a_failure(self):
        with self.write("q.txt", "2 0 2 5 0 6\n").open() as read_only:
            command = [NPCD, "path", self.level, "--queries", read_only.name]
            done = subprocess.run(command, stdout=read_only, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write all of the results", done.stderr)

    def test_a_bad_query_is_reported_with_its_line_and_column(self):
        for line, message in [
            ("1 2 3 4 5", "q.txt:2:10: the query has only 5 numbers"),
            ("1 2 3 4 5 6 7", "q.txt:2:13: the query has too many numbers"),
            ("1 nan 3 4 5 6", "q.txt:2:3: 'nan' is not a coordinate"),
            ("1 2 1e39 4 5 6", "q.txt:2:5: '1e39' is not a coordinate"),
        ]:
            self.refuse(1, message, "path", self.level, "--queries", self.write("q.txt", f"2 0 2 3 0 3\n{line}\n"))
        self.refuse(2, "add --queries FILE", "path", self.level)
        self.refuse(2, "--path-weight must be", "path", self.level, "--queries", "-", "--path-weight", 5)


if __name__ == "__main__":
    unittest.main()
