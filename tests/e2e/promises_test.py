"""
Every name and number that users may have written down still exists; see docs/compatibility.md.

With --write, it adds new ones to the list. It never takes one off.
"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorSet

from product import BUILD, ROOT, run, serving

PROMISED = ROOT / "tests/golden/promised.txt"
PROTOS = ["proto/npcd", "proto/link", "server/store/archive", "server/store/level", "server/net/roll"]
HEADERS = ["avatar.h", "keys.h", "protocol.h", "client/client.h", "client/session.h"]


def describe_enums(prefix, enums):
    return [f"{prefix}.{enum.name}.{one.name} = {one.number}" for enum in enums for one in enum.value]


def describe_messages(prefix, messages):
    for message in messages:
        name = f"{prefix}.{message.name}"
        for field in message.field:
            kind = field.type_name.split(".")[-1] or FieldDescriptorProto.Type.Name(field.type)[5:].lower()
            label = "repeated " if field.label == field.LABEL_REPEATED else ""
            oneof = f" in {message.oneof_decl[field.oneof_index].name}" if field.HasField("oneof_index") else ""
            yield f"{name}.{field.name} = {field.number} {label}{kind}{oneof}"
        yield from describe_enums(name, message.enum_type)
        yield from describe_messages(name, message.nested_type)


def messages():
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "set")
        subprocess.run(["protoc", f"-o{out}", *(f"{stem}.proto" for stem in PROTOS)], cwd=ROOT, check=True)
        for file in FileDescriptorSet.FromString(out.read_bytes()).file:
            yield from describe_enums(file.package, file.enum_type)
            yield from describe_messages(file.package, file.message_type)


def flags():
    for command in re.findall(r"(?m)^  (\w+)  ", run("--help").stdout):
        yield command
        yield from (
            f"{command} {it}" for it in re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", run(command, "--help").stdout)
        )


def routes():
    for path, operations in json.loads((ROOT / "docs/openapi.json").read_text())["paths"].items():
        for method, operation in operations.items():
            yield f"{method} {path} as {operation['operationId']}"
            yield from (f"{method} {path}?{it['name']}" for it in operation.get("parameters", []))


def fields(value, prefix):
    for name, inner in value.items() if isinstance(value, dict) else ():
        yield f"{prefix}.{name}"
        yield from fields(inner, f"{prefix}.{name}")


def answers():
    with serving("--npcs", 1) as server:
        yield from fields(server.get("/v1/status"), "status")
        yield from fields(server.get("/v1/agents")["agents"][0], "agents")


def tables():
    """The first name in each row of the manual's generated tables, and each node's ports."""
    pages = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    for table in set(re.findall(r"<!-- generated: (\w+) -->", pages)):
        rows = subprocess.check_output([BUILD / "npcd-reference", table], text=True)
        for name, rest in re.findall(r"(?m)^\| `([\w.:-]+)(.*)", rows):
            yield f"{table} {name}"
            if table.endswith("_nodes"):
                yield from (f"{table} {name}.{port}" for port in re.findall(r"(?:\| |<br>)\**`(\w+)`[*:]*[ :]", rest))


def words_in(shape, key):
    """Each key and each choice in a part of a schema, under the key that it belongs to; but not nodes and ports."""
    if isinstance(shape, list):
        for inner in shape:
            yield from words_in(inner, key)
    elif isinstance(shape, dict):
        yield from (f"{key} = {choice}" for choice in shape.get("enum", []) if isinstance(choice, str))
        for name, inner in shape.get("properties", {}).items():
            if name[0].islower() and not key[:1].isupper():
                yield f"{key}.{name}".lstrip(".")
            elif name[0] == "_":
                yield f"node.{name}"
            yield from words_in(inner, name)
        for name, inner in shape.get("definitions", {}).items():
            yield from words_in(inner, name.removesuffix("_overlay"))
        for part in shape.keys() - {"properties", "definitions"}:
            yield from words_in(shape[part], key)


def schemas():
    """The tables lack the choices of a key or a port, and the keys that hold lists and mappings."""
    for kind in ("world", "scenario"):
        yield from words_in(json.loads(run("schema", kind).stdout), "")


def memory():
    """A stored state holds running nodes of any type, and not only those that the stored files here have."""
    return subprocess.check_output([BUILD / "npcd-reference", "task_memory"], text=True).splitlines()


def library():
    for header in HEADERS:
        code = re.sub(r"(?s)/\*.*?\*/", "", (ROOT / "proto" / header).read_text())
        yield from re.findall(r"\b(?:npcd_\w+|NPCD_\w+|Npcd\w+)", code)


def offered():
    kinds = {
        "answer": answers,
        "c": library,
        "flag": flags,
        "memory": memory,
        "message": messages,
        "route": routes,
        "schema": schemas,
        "table": tables,
    }
    return {f"{kind}: {name}" for kind, names in kinds.items() for name in names()}


def promised():
    return set(PROMISED.read_text().splitlines())


class Promises(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.offered = offered()

    def test_nothing_that_was_promised_has_changed_or_gone(self):
        self.assertEqual(sorted(promised() - self.offered), [], "this would break what users have written")

    def test_all_that_is_offered_is_promised(self):
        self.assertEqual(sorted(self.offered - promised()), [], "run this with --write to add them")


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        PROMISED.write_text("\n".join(sorted(promised() | offered())) + "\n")
    else:
        unittest.main()
