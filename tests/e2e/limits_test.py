#!/usr/bin/env python3
"""Files at each limit of docs/limits.md load, and past it they are refused, within a cap on memory and time."""

import json
import os
import resource
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import BUILD, NPCD, ROOT

# Far above what any case needs, so that only a cost that has lost its bound meets them.
IS_SANITIZED = "NPCD_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()
MOST_CPU_S = 120 if IS_SANITIZED else 20
MOST_MB = 4000 if IS_SANITIZED else 1000

PAGE = (ROOT / "docs/limits.md").read_text()
FIELD = "type octile\nheight 4\nwidth 4\nmap\n" + "....\n" * 4
TRIANGLE = "v 0 0 0\nv 0 0 9\nv 9 0 9\n"


def each(count, pattern, between="\n"):
    return between.join(pattern.replace("#", str(i)) for i in range(count))


def world(text, **files):
    return {"world.yaml": f"level: field.map\n{text}\n", **{name.replace("_", "."): files[name] for name in files}}


def section(name, entry):
    return lambda count: world(f"{name}:\n" + each(count, "  " + entry))


def trees(text, **files):
    root = f'<root main_tree_to_execute="main">{text}</root>'
    return world("archetypes: {a: {brain: a.xml}}", a_xml=root, **files)


def tree(nodes):
    return trees(f'<BehaviorTree ID="main">{nodes}</BehaviorTree>')


def script(code):
    return tree(f'<Script code="{code}"/>')


def level(name, text):
    return {"world.yaml": f"level: {name}\n", name: text}


def padded(files, name, size):
    return {**files, name: files[name] + "\n" * (size - len(files[name]))}


def includes(depth):
    """A chain of so many files."""
    files = {f"i{i}_xml": f'<root><include path="i{i + 1}.xml"/></root>' for i in range(1, depth - 1)}
    files[f"i{depth - 1}_xml"] = "<root/>"
    return trees('<include path="i1.xml"/><BehaviorTree ID="main"><Wander/></BehaviorTree>', **files)


def gltf(nodes, **more):
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}],
        **more,
    }
    return {**level("a.gltf", json.dumps(document)), "a.bin": struct.pack("9f", 0, 0, 0, 0, 0, 9, 9, 0, 9)}


def archetype(keys, rest=""):
    return world(f"machines: {{m: {{do: Wander}}}}\narchetypes: {{a: {{brain: m, {keys}}}}}\n{rest}")


def persona(keys, rest=""):
    return archetype(f"persona: {{fallback_lines: [Hm], {keys}}}", rest)


def spread(count, entry):
    """So many archetypes, for what is counted over the whole world."""
    return world("machines: {m: {do: Wander}}\narchetypes:\n" + each(count, f"  a#: {{brain: m, {entry}}}"))


def lua(code):
    return world("scripts: [a.lua]", a_lua=code)


# What, as the page has it; the most; files with so many; and words of the refusal.
LIMITS = [
    (
        "Bytes of a world, scenario, tree or script",
        16 << 20,
        lambda n: padded(tree("<Wander/>"), "a.xml", n),
        "over 16 MB",
    ),
    ("NPCs", 1000000, lambda n: world(f"archetypes: {{a: {{}}}}\nspawns: [{{archetype: a, count: {n}}}]"), "1000000"),
    ("Spawns", 16384, lambda n: world("archetypes: {a: {}}\nspawns:\n" + "- {archetype: a}\n" * n), "16384"),
    ("Archetypes, with `player`", 1024, lambda n: section("archetypes", "a#: {}")(n - 1), "1024"),
    ("Bytes of a name", 63, lambda n: world(f"archetypes: {{{'a' * n}: {{}}}}"), "63"),
    ("Declared keys", 1024, section("blackboard", "k#: integer"), "1024"),
    ("Constants", 1024, section("constants", "C#: 1"), "1024"),
    ("Layers of influence", 32, section("influence", "l#: {from: enemies}"), "32"),
    ("Factions", 64, lambda n: section("factions", "f#: {}")(n - 1), "64"),
    ("Kinds of token", 64, section("tokens", "t#: 1"), "64"),
    ("Roles of a squad", 16, lambda n: world("squads: {s: {roles: {" + each(n, "r#: 1", ",") + "}}}"), "16"),
    (
        "Triggers that raise events",
        256,
        lambda n: world(
            "triggers:\n"
            + each(n, "  t#: {at: [2, 0, 2], size: [1, 1, 1]}")
            + "\ntrigger_events:\n"
            + each(n, "  t#: {enter: e}")
        ),
        "256",
    ),
    (
        "Levels on an archetype's meters, in all",
        16,
        lambda n: archetype("meters: {m: {levels: {" + each(n, "l#: 50", ",") + "}}}"),
        "16",
    ),
    ("Names of meters and levels in a world", 123, lambda n: spread(n - 1, "meters: {m: {levels: {l#: 50}}}"), "123"),
    (
        "Names of intents' arguments in a world",
        126,
        lambda n: spread(n, "persona: {prompt: Hi, fallback_lines: [Hm]}, intents: {go: {arguments: {x#: bool}}}"),
        "126",
    ),
    (
        "Names under an argument's `choices`",
        64,
        lambda n: archetype("intents: {go: {arguments: {x: {type: choice, choices: [" + each(n, "c#", ",") + "]}}}}"),
        "64",
    ),
    ("Bytes of a persona's prompt", 16384, lambda n: persona("prompt: " + "a" * n), "16384"),
    (
        "Keys that a persona knows",
        32,
        lambda n: persona("prompt: Hi, knows: [" + each(n, "k#", ",") + "]", "blackboard:\n" + each(n, "  k#: bool")),
        "32",
    ),
    (
        "Transitions of a state",
        256,
        lambda n: world("machines: {m: {states: {b: {}, a: {to: [" + each(n, "{b: time > #}", ",") + "]}}}}"),
        "256",
    ),
    (
        "Points of a piecewise curve",
        16,
        lambda n: world(
            "utilities: {u: {options: {o: {do: Wander, consider: {input: time, curve: piecewise, points: ["
            + ", ".join(f"[{i / n}, 1]" for i in range(n))
            + "]}}}}}"
        ),
        "16",
    ),
    (
        "Nodes, functions and rules that scripts define",
        1024,
        lambda n: lua("npcd.every(1, function() end)\n" * n),
        "1024",
    ),
    (
        "Values in a scripted action's `memory`",
        32,
        lambda n: lua('npcd.action("A", {tick = function() end, memory = {' + each(n, 'v# = "bool"', ",") + "}})"),
        "32",
    ),
    ("Places of one kind", 4096, section("markers", "m#: [1, 0, 1]"), "4096"),
    ("Points of a route", 1024, lambda n: world("routes: {r: {points: [" + each(n, "[1, 0, 1]", ",") + "]}}"), "1024"),
    (
        "Scripts",
        256,
        lambda n: {**world("scripts: [" + each(n, "s#.lua", ",") + "]"), **{f"s{i}.lua": "" for i in range(n)}},
        "256",
    ),
    (
        "Nodes of a brain, with its subtrees and machines written out",
        4096,
        lambda n: tree("<Sequence>" + "<Wander/>" * (n - 1) + "</Sequence>"),
        "4096",
    ),
    ("Depth of a brain", 256, lambda n: tree("<Inverter>" * (n - 1) + "<Wander/>" + "</Inverter>" * (n - 1)), "256"),
    (
        "Includes of a tree file, at any depth",
        1024,
        lambda n: trees(
            '<include path="b.xml"/>' * n + '<BehaviorTree ID="main"><Wander/></BehaviorTree>', b_xml="<root/>"
        ),
        "1024",
    ),
    (
        "Trees and models of nodes in a file, with its includes",
        8192,
        lambda n: trees(
            each(n - 1, '<BehaviorTree ID="t#"><Wander/></BehaviorTree>')
            + '<BehaviorTree ID="main"><Wander/></BehaviorTree>'
        ),
        "8192",
    ),
    ("Files in a chain of includes", 32, includes, "32 deep"),
    ("Bytes of an expression", 16384, lambda n: script("a := 1".ljust(n)), "16384"),
    (
        "Side of a grid map",
        16384,
        lambda n: level("a.map", f"height 3\nwidth {n}\nmap\n" + ("...".ljust(n, "@") + "\n") * 3),
        "16384",
    ),
    ("Corners of a face", 1024, lambda n: level("a.obj", TRIANGLE + "f 1 2" + " 3" * (n - 2) + "\n"), "1024"),
    (
        "Metres from the origin",
        16384,
        lambda n: level("a.obj", f"v {n - 9} 0 0\nv {n - 9} 0 9\nv {n} 0 9\nf 1 2 3\n"),
        "16384",
    ),
    (
        "Depth of a glTF file's nodes",
        256,
        lambda n: gltf([{"children": [i + 1]} for i in range(n - 1)] + [{"mesh": 0}]),
        "256",
    ),
]


def doubling(name, first, step, count=40):
    return "\n".join(
        [first.replace("#", "0")] + [step.replace("#", str(i)).replace(name, str(i - 1)) for i in range(1, count)]
    )


def sparse_gltf(count, primitives, indexed=True):
    sparse = {"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}}
    accessors = [
        {"componentType": 5126, "count": count, "type": "VEC3", "sparse": sparse},
        {"bufferView": 0, "componentType": 5121, "count": 3, "type": "SCALAR"},
    ]
    meshes = [{"primitives": [{"attributes": {"POSITION": 0}, **({"indices": 1} if indexed else {})}] * primitives}]
    return gltf([{"mesh": 0}], accessors=accessors, meshes=meshes)


def checkerboard(side):
    return level(
        "a.map",
        f"height {side}\nwidth {side}\nmap\n" + (".@" * (side // 2) + "\n" + "@." * (side // 2) + "\n") * (side // 2),
    )


BIG_MAPPING = "{" + each(4000, "key#: 1", ",") + "}"

# Small files that stand for far more, or that would be too costly to make at the limit itself.
EXCESSES = [
    ("aliases of aliases", lambda: world(doubling("@", "a#: &a# [x, x]", "a#: &a# [*a@, *a@]")), "aliases written out"),
    (
        "aliases of a long text",
        lambda: world(
            f"a: &a {'x' * 1000000}\nconstants: {{" + each(1000, "C#: *a", ",") + "}\nsilence: [" + "*a," * 100000 + "]"
        ),
        "aliases written out",
    ),
    ("many values", lambda: world("silence: [" + "a," * 1000001 + "]"), "1000000 values"),
    ("many anchors", lambda: world("silence: [" + each(4098, "&a# x", ",") + "]"), "4096 anchors"),
    ("many keys", lambda: section("markers", "m#: 1")(4097), "4096 keys"),
    ("deep YAML", lambda: world("a: " + "[" * 100000), "64 deep"),
    ("many merges", lambda: world(f"a: &a {BIG_MAPPING}\nb: [" + "{<<: *a}," * 200 + "]"), "shorten it"),
    (
        "many heirs",
        lambda: world(
            f"archetypes:\n  a: {{costs: {BIG_MAPPING}}}\n" + each(1000, "  a#: {extends: a, costs: {b: 1}}")
        ),
        "extends",
    ),
    (
        "many mistakes",
        lambda: world(
            "archetypes:\n"
            + each(1000, f"  {'a' * 50}#: {{}}")
            + f"\nspawns: [&a {{archetype: {'a' * 50}}}"
            + ",*a" * 16000
            + "]"
        ),
        "there is no archetype",
    ),
    ("XML entities", lambda: {**tree(""), "a.xml": '<!DOCTYPE a [<!ENTITY b "bb">]><root>&b;</root>'}, "DOCTYPE"),
    ("many XML elements", lambda: trees("<a/>" * 4000000), "elements"),
    (
        "subtrees of subtrees",
        lambda: trees(
            doubling(
                "@",
                '<BehaviorTree ID="t#"><Wander/></BehaviorTree>',
                '<BehaviorTree ID="t#"><Sequence><SubTree ID="t@"/><SubTree ID="t@"/></Sequence></BehaviorTree>',
            )
            + '<BehaviorTree ID="main"><SubTree ID="t39"/></BehaviorTree>'
        ),
        "4096 nodes",
    ),
    (
        "machines of machines",
        lambda: world(
            "machines:\n"
            + doubling("@", "  m#: {states: {a: {}}}", "  m#: {states: {a: {do: m@}, b: {do: m@}}}")
            + "\narchetypes: {a: {brain: m39}}"
        ),
        "4096 nodes",
    ),
    ("a deep expression", lambda: script("a := " + "(" * 8000 + "1" + ")" * 8000), "deep"),
    ("a script that never ends", lambda: world("scripts: [a.lua]", a_lua="while true do end"), "instructions"),
    (
        "a wide level",
        lambda: level("a.obj", "v -9000 0 -9000\nv -9000 0 9000\nv 9000 0 9000\nf 1 2 3\n"),
        "the most for an agent",
    ),
    (
        "many triangles of an OBJ file",
        lambda: level("a.obj", TRIANGLE + ("f" + " 1" * 1024 + "\n") * 49000),
        "50000000 triangles",
    ),
    ("many triangles of a grid map", lambda: checkerboard(2900), "50000000 triangles"),
    (
        "many primitives of a glTF file",
        lambda: gltf(
            [{"children": list(range(1, 10002))}] + [{"mesh": 0}] * 10001,
            meshes=[{"primitives": [{"attributes": {"POSITION": 0}}] * 5000}],
        ),
        "1000000 primitives",
    ),
    ("many triangles of a glTF file", lambda: sparse_gltf(150000000, 2, indexed=False), "50000000 triangles"),
    ("many vertices of a glTF file", lambda: sparse_gltf(100000000, 9), "vertices"),
    ("much JSON in a glTF file", lambda: level("a.gltf", "[" + "[]," * 30000000 + "[]]"), "values"),
]


def check(files):
    """The exit status, what it said, and the most memory that it held in MB."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+", errors="replace") as output:
        for name, data in {"field.map": FIELD, **files}.items():
            Path(folder, name).write_bytes(data if isinstance(data, bytes) else data.encode())
        process = subprocess.Popen(
            [NPCD, "check", "world.yaml"],
            cwd=folder,
            stdout=output,
            stderr=output,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_S, MOST_CPU_S)),
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return process.returncode, output.read(), usage.ru_maxrss >> 10


class LimitsTest(unittest.TestCase):
    def assert_refused(self, files, words):
        status, said, megabytes = check(files)
        self.assertEqual(status, 1, said[:2000])
        self.assertIn(words, said)
        self.assertLess(megabytes, MOST_MB)

    def test_the_page_has_each_limit(self):
        for what, most, _, _ in LIMITS:
            self.assertIn(f"| {what} | {most:,} |", PAGE)

    def test_files_at_a_limit_load(self):
        for what, most, files, _ in LIMITS:
            with self.subTest(what):
                status, said, _ = check(files(most))
                self.assertEqual(status, 0, said[:2000])

    def test_one_more_is_refused_and_the_error_gives_the_limit(self):
        for what, most, files, words in LIMITS:
            with self.subTest(what):
                self.assert_refused(files(most + 1), words)

    def test_files_that_stand_for_far_too_much_are_refused_before_it_is_made(self):
        for what, files, words in EXCESSES:
            with self.subTest(what):
                self.assert_refused(files(), words)


if __name__ == "__main__":
    unittest.main()
