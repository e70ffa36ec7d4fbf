"""The project's own samples, as editors save them and people mistype them: the same result, or an error with the cause.

docs/files.md makes these promises.
"""

import base64
import codecs
import hashlib
import hmac
import json
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import BUILD, ROOT, run

SECRET = "a secret with an é in it, for tests alone"
SQUARE = struct.pack("<12f6H", 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 0, 1, 2, 0, 2, 3)
GLTF = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0, 1]}],
    "nodes": [
        {"mesh": 0, "scale": [20, 1, 20], "translation": [0.5, 2, 0]},
        {"name": "marker.café", "translation": [4.5, 2, 6]},
    ],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
        {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
    "buffers": [{"uri": "data:application/octet-stream;base64," + base64.b64encode(SQUARE).decode(), "byteLength": 60}],
}
CONSTANTS = """\
world: world.yaml
constants: {FEW: 9, MANY: 10, HALF: 0.5, PAUSE: 4s, KEEN: true, CODE: "'007'", WHO: Zoë 😀}
blackboard: {rest: {type: number, initial: 2s}}
actors: {witch: {at: [12, 0, 6]}}
expect:
  - {who: witch, within: 1s, that: "FEW < MANY && HALF * PAUSE == rest && KEEN"}
  - {who: witch, within: 1s, that: "CODE .. WHO == '007Zoë ' .. '😀'"}
"""
EXTRA_SAMPLES = {
    "tutorial/constants.yaml": CONSTANTS,
    "floor.gltf": json.dumps(GLTF, ensure_ascii=False).replace('], "', '],\n  "') + "\n",
    "queries.txt": "# from the café\n1.5 0 2 4.5 0 6\n",
    "secret.txt": f"{SECRET}\nthe old secret, which is on the second line\n",
}


def encoded(encoding, mark=b"", line_end="\n"):
    return lambda path, text: mark + text.replace("\n", line_end).encode(encoding)


def edited(suffixes, pattern, replacement):
    return lambda path, text: (re.sub(pattern, replacement, text) if path.suffix in suffixes else text).encode()


def declared(name, encoding):
    opening = f'<?xml version="1.0" encoding="{name}"?><!-- é -->\n'
    return lambda path, text: (opening + text).encode(encoding) if path.suffix == ".xml" else text.encode()


ALL = (".yaml", ".xml", ".lua", ".obj", ".map", ".gltf", ".txt")

# Each is done to all the samples at once, and changes no result.
FORMS = {
    "Notepad's UTF-8, with a mark and CRLF": encoded("utf-8", codecs.BOM_UTF8, "\r\n"),
    "PowerShell's UTF-16": encoded("utf-16-le", codecs.BOM_UTF16_LE, "\r\n"),
    "big-endian UTF-16": encoded("utf-16-be", codecs.BOM_UTF16_BE),
    "CR alone": encoded("utf-8", line_end="\r"),
    "no final newline": edited(ALL, r"\n\Z", ""),
    "blank lines at the end": edited(ALL, r"\Z", "\n\n"),
    "trailing spaces and tabs": edited(ALL, r"(?<=\S)\n", " \t\n"),
    "tabs for indentation": edited((".xml", ".lua", ".gltf"), r"(?m)^ +", "\t"),
    "tabs after YAML's colons": edited((".yaml",), r"(?m)^( *\w+:) (?=[\d\[{])", "\\1\t"),
    "tabs between numbers": edited((".obj", ".map", ".txt"), r" (?=[-\d])", "\t"),
    "no-break spaces between numbers": edited((".obj", ".map", ".txt"), r" (?=[-\d])|(?=\n)", "\u00a0"),
    "no-break spaces round nodes": edited((".xml",), r"(?m)^ +(?=<)", "\u00a0\u00a0"),
    "keywords in capitals": edited((".obj", ".map"), r"(?m)^[a-z]+", lambda word: word[0].upper()),
    "quoted numbers": edited((".yaml",), r"(?<=[:,] )-?\d[\d.]*(s|ms|min)?(?=[}\]]|, \w+:|\n)(?!.*\")", r'"\g<0>"'),
    "TRUE and FALSE": edited((".yaml",), r"(?<=: )(true|false)(?=[,}\n])", lambda word: word[0].upper()),
    "backslashes in paths": edited((".yaml",), r"(brains|trees|\.\.)/", r"\1\\"),
    "XML that says it is Latin-1": declared("ISO-8859-1", "latin-1"),
    "XML that still names its old encoding": declared("windows-1252", "utf-8"),
    "Windows-1252 in an OBJ's comment": lambda path, text: b"# caf\xe9\n" * (path.suffix == ".obj") + text.encode(),
}

WORLD, TREE, LUA, MAP = (f"tutorial/{name}" for name in ("world.yaml", "witch.xml", "fireball.lua", "yard.map"))
SCENARIOS, NUMBERS, DEMO, OBJ = "tutorial/scenarios.yaml", "tutorial/constants.yaml", "demo/world.yaml", "demo/town.obj"
DECIMAL = "write decimals with a point"

# The sample, the first text to replace and with what, and what npcd must then say.
SLIPS = [
    (WORLD, "health: 60", "health: 60,5", f"13:35: YAML ends '60,5' at the comma; {DECIMAL}"),
    (WORLD, "[12, 0, 6]", "[12,5, 6]", f"'12,5' could be one number or two; {DECIMAL}"),
    (WORLD, "[12, 0, 6]", "[12,5, 0, 6]", DECIMAL),
    (WORLD, "[12, 0, 6]", "[12,5,0,6]", DECIMAL),
    (WORLD, "[12, 0, 6]", "[12,5; 0; 6]", DECIMAL),
    (WORLD, "[12, 0, 6]", "[12, \u22121, 6]", "a typeset minus sign"),
    (WORLD, "[12, 0, 6]", "[12,\u00a00, 6]", "this is a no-break space"),
    (WORLD, "heroes: {}", "heroes:\u00a0{}", "9:10: this is a no-break space"),
    (WORLD, "  heroes", "\u00a0\u00a0heroes", "9:1: this is a no-break space"),
    (WORLD, "  heroes", "\theroes", "indented with a tab"),
    (WORLD, "faction: coven", "faction: coven\u200b", "a zero-width space"),
    (WORLD, "faction: coven", "faction: \u201ccoven\u201d", "this is a curly quote"),
    (WORLD, "- {archetype: witch", "\u2013 {archetype: witch", "this is a long dash"),
    (WORLD, "faction: coven", "faction: Coven", "differs from 'Coven' only in letter case"),
    (WORLD, "  player:", "  Player:", "differs from 'player' only in letter case"),
    (WORLD, "sight", "Sight", "did you mean 'sight'?"),
    (WORLD, "number", "Number", "or position, not 'Number'"),
    (WORLD, "witch.xml", "Witch.XML", "witch.xml, and letter case matters"),
    (WORLD, "witch.xml", '".\\witch.xml"', "reads a backslash as an escape"),
    (WORLD, "witch.xml", '"..\\tutorial\\a.xml"', "reads a backslash as an escape"),
    (WORLD, "yard.map", "C:\\game\\yard.map", "names a Windows drive"),
    (WORLD, "yard.map", "../queries", "there is"),
    (WORLD, "\n\nspawns", "\n\x1a\nspawns", "14:1: this is the control character U+001A"),
    (DEMO, "ambient_light: 0.4", "ambient_light: 0,4", f"not '0,4'; {DECIMAL}"),
    (DEMO, "start_hour: 17", "day_length: 1,5min", f"not '1,5min'; {DECIMAL}"),
    (DEMO, "start_hour: 17", "path_budget: 100,000", "write it with no comma"),
    (DEMO, "keys: [garrison", "keys: [Garrison", "which is no faction; did you mean 'garrison'?"),
    (DEMO, "keys: [garrison", "keys: [crowbar", "opens for factions, and 'crowbar' is an item"),
    (DEMO, "areas:\n", "areas:\n  Mud: {at: [9, 0, 9], size: [1, 1, 1]}\n", "'Mud' and 'mud' differ only in"),
    (NUMBERS, "HALF: 0.5", "HALF: '0,5'", f"starts as a number or a time, and is not one; {DECIMAL}"),
    (NUMBERS, "PAUSE: 4s", "PAUSE: 4S", "starts as a number or a time"),
    (NUMBERS, "initial: 2s", "initial: '2,5'", DECIMAL),
    (SCENARIOS, "wait: 0.3s", "wait: 0,3s", DECIMAL),
    (SCENARIOS, "mana < 20", "mana < 20,5", DECIMAL),
    (TREE, "1.5s", "1,5s", f"not '1,5s'; {DECIMAL}"),
    (TREE, "{target}", "12,5;0;6", DECIMAL),
    (TREE, "sees_target", "distance(target) < 2,5", f"',' is out of place; {DECIMAL}"),
    (TREE, "sees_target", "clamp(mana, 0,5)", DECIMAL),
    (TREE, "sees_target", "mana \u2013 1", "this is a long dash"),
    (TREE, '"cast"', "\u201ccast\u201d", "4:22: this is a curly quote"),
    (TREE, "Sleep name", "Sleep\u00a0name", "this is a no-break space"),
    (TREE, "<Sleep", "<sleep", "did you mean 'Sleep'?"),
    (TREE, "<Sleep", '<Raise event="fireball "/><Sleep', "starts or ends with a space"),
    (TREE, "<Sleep", '<Raise event="Fireball"/><Sleep', "only in letter case"),
    (TREE, "<root", '\n<?xml version="1.0"?><root', "must be the very first thing"),
    (LUA, '"Burn!"', "\u201cBurn!\u201d", "a curly quote"),
    (LUA, "local COST", "local\u00a0COST", "a no-break space"),
    (MAP, "...", "\u2026", "5:1: this cell is not ASCII"),
    (MAP, "...", ". .", "5:2: this cell is blank"),
    (MAP, "...", ".s.", "'s' could be floor or wall"),
    (OBJ, "\nv ", "\nv 0,5 0 0\nv ", f"'0,5' is not a coordinate; {DECIMAL}"),
    (OBJ, "\nv ", '\nv "1" 0 0\nv ', "take the quotes away"),
    (OBJ, "\nv ", "\nv,1,0,0\nv ", "'v,1,0,0' is not how a line starts"),
    (OBJ, "\nf ", '\n"f 1 2 3"\nf ', "is not how a line starts"),
    ("floor.gltf", "[0.5,", "[0,5,", f"the translation of node 0 must be 3 numbers; {DECIMAL}"),
    ("floor.gltf", "[20,", '["20",', "the scale of node 0 must be 3 numbers"),
    ("floor.gltf", '"mode": 4', '"mode": "4"', "the mode of mesh 0 is not a number"),
    ("queries.txt", "1.5", "1,5", DECIMAL),
]


class SavedFiles(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "config/demo", self.folder / "demo")
        shutil.copytree(ROOT / "docs/lua-tutorial", self.folder / "tutorial")
        for name, text in EXTRA_SAMPLES.items():
            (self.folder / name).write_text(text, "utf-8")
        self.samples = {path: path.read_text("utf-8") for path in self.folder.rglob("*") if path.suffix in ALL}

    def use(self, name):
        """Runs a command that reads the sample."""
        path = self.folder / name
        if name in (SCENARIOS, NUMBERS):
            return run("test", path, "--seeds", 1, "--json")
        if name == "queries.txt":
            return run("path", self.folder / MAP, "--queries", path)
        if name == "secret.txt":
            return run("token", "ann", "--token-secret-file", path)
        if path.suffix in (".obj", ".gltf"):
            return run("bake", path, "--json")
        return run("check", "--strict", "--no-bake", path.parent / "world.yaml")

    def output_of(self, name):
        done = self.use(name)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def hash_of(self, world):
        with tempfile.TemporaryDirectory() as state:
            command = [BUILD / "npcd-marathon", "1", state, "90", self.folder / world]
            return json.loads(subprocess.check_output(command, stderr=subprocess.PIPE))["hash"]

    def results(self):
        """Asserts the values that are known, and returns those that can only be compared."""
        self.assertEqual(json.loads(self.output_of(SCENARIOS))["passed"], 3)
        self.assertEqual(json.loads(self.output_of(NUMBERS))["passed"], 1)
        self.assertEqual(json.loads(self.output_of("queries.txt"))["length"], 5)
        floor = json.loads(self.output_of("floor.gltf"))
        self.assertEqual([(place["name"], place["position"]) for place in floor["places"]], [("café", [4.5, 2, 6])])

        signed, signature = self.output_of("secret.txt").strip().rsplit(".", 1)
        self.assertEqual(
            base64.urlsafe_b64decode(signature + "="), hmac.digest(SECRET.encode(), signed.encode(), hashlib.sha256)
        )
        return floor, self.output_of(OBJ), self.hash_of(DEMO), self.hash_of(WORLD)

    def test_every_form_gives_the_same_results(self):
        clean = self.results()
        for form, save in FORMS.items():
            with self.subTest(form):
                saved = {path: save(path, text) for path, text in self.samples.items()}
                self.assertNotEqual(saved, {path: text.encode() for path, text in self.samples.items()})
                for path, data in saved.items():
                    path.write_bytes(data)
                self.assertEqual(self.results(), clean)

    def test_the_hash_would_show_a_misread(self):
        clean = self.hash_of(DEMO)
        (self.folder / DEMO).write_text(self.samples[self.folder / DEMO].replace("[54, 0, 53.5]", "[54, 0, 53]"))
        self.assertNotEqual(self.hash_of(DEMO), clean)

    def expect_refusal(self, name, data, message):
        path = self.folder / name
        path.write_bytes(data)
        done = self.use(name)
        path.write_text(self.samples[path], "utf-8")
        self.assertEqual(done.returncode, 1)
        self.assertIn(message, done.stderr + done.stdout)

    def test_every_slip_is_named(self):
        for name, old, new, message in SLIPS:
            for line_end in ("\n", "\r"):
                with self.subTest(new, line_end=line_end):
                    text = self.samples[self.folder / name]
                    self.assertIn(old, text)
                    self.expect_refusal(name, text.replace(old, new, 1).replace("\n", line_end).encode(), message)

    def test_an_encoding_that_would_have_to_be_guessed_is_named(self):
        for name in (WORLD, SCENARIOS, TREE, LUA, MAP, OBJ, "floor.gltf", "queries.txt", "secret.txt"):
            text = self.samples[self.folder / name]
            with self.subTest(name):
                for encoding in ("utf-16-le", "utf-16-be", "utf-32"):
                    self.expect_refusal(name, text.encode(encoding), "UTF-16 with no byte-order mark, or UTF-32")
                self.expect_refusal(name, text.encode("utf-16")[:-1], "an odd number of bytes")

        for name, word in [(WORLD, "coven"), (TREE, "cast"), (LUA, "Burn"), ("floor.gltf", "marker")]:
            with self.subTest(name):
                data = self.samples[self.folder / name].replace(word, word + "é").encode("cp1252")
                self.expect_refusal(name, data, "the byte 0xE9 is not UTF-8")
        self.expect_refusal("secret.txt", SECRET.encode("cp1252"), "save it as ASCII or UTF-8")

    def test_a_pattern_with_an_accent_does_not_quietly_miss_a_name_in_a_code_page(self):
        (self.folder / "a.obj").write_bytes("o Décor\nv 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n".encode("cp1252"))
        (self.folder / "a.yaml").write_text("level: {file: a.obj, no_sight: [Décor]}\n", "utf-8")
        self.assertIn("a.obj:1:4: the byte 0xE9 is not UTF-8", run("bake", self.folder / "a.yaml").stderr)

    def test_extensions_may_be_in_capitals(self):
        tutorial, clean = self.folder / "tutorial", self.hash_of(WORLD)
        for path in list(tutorial.iterdir()):
            text = re.sub(r"\.(map|lua|xml|yaml)\b", lambda extension: extension[0].upper(), self.samples[path])
            path.rename(path.with_suffix(path.suffix.upper())).write_text(text, "utf-8")
        self.assertEqual(self.hash_of("tutorial/world.YAML"), clean)
        self.assertEqual(json.loads(run("test", tutorial, "--seeds", 1, "--json").stdout)["passed"], 4)

    def test_a_folder_does_not_pass_over_a_file_whose_keys_are_in_capitals(self):
        (self.folder / NUMBERS).write_text(re.sub(r"(?m)^\w", lambda letter: letter[0].upper(), CONSTANTS), "utf-8")
        for command in ("test", "check"):
            done = run(command, self.folder / "tutorial")
            self.assertEqual(done.returncode, 1)
            self.assertIn("did you mean 'expect'?", done.stderr)

    def test_a_variable_from_a_file_with_crlf_is_refused(self):
        done = run("token", "ann", env={"NPCD_TOKEN_SECRET": SECRET, "NPCD_AUDIENCE": "game\r"})
        self.assertIn("it holds a carriage return", done.stderr)


if __name__ == "__main__":
    unittest.main()
