"""The numbers of proto/link.proto, on which games and recordings depend. With --write, it adds new ones to the list."""

import sys
import unittest

from linked import ROOT

import link_pb2  # isort: skip

GOLDEN = ROOT / "tests/golden/link_v1.txt"


def describe_field(field):
    scalars = {getattr(field, name): name[5:].lower() for name in dir(field) if name.startswith("TYPE_")}
    named = field.message_type or field.enum_type
    label = "repeated " if field.label == field.LABEL_REPEATED else ""
    oneof = f" in {field.containing_oneof.name}" if field.containing_oneof else ""
    kind = named.name if named else scalars[field.type]
    return f"{field.containing_type.name}.{field.name} = {field.number} {label}{kind}{oneof}"


def describe_wire():
    lines = []
    enums = list(link_pb2.DESCRIPTOR.enum_types_by_name.values())
    for message in link_pb2.DESCRIPTOR.message_types_by_name.values():
        lines += map(describe_field, message.fields)
        enums += message.enum_types
    for enum in enums:
        lines += [f"{enum.full_name.removeprefix('npcd.link.')}.{one.name} = {one.number}" for one in enum.values]
    return set(lines)


def pinned():
    return set(GOLDEN.read_text().splitlines())


class Wire(unittest.TestCase):
    def test_nothing_that_is_pinned_has_changed_or_gone(self):
        self.assertEqual(sorted(pinned() - describe_wire()), [], "this would break games and recordings")

    def test_all_is_pinned(self):
        self.assertEqual(sorted(describe_wire() - pinned()), [], "run this with --write to add them")


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        GOLDEN.write_text("\n".join(sorted(pinned() | describe_wire())) + "\n")
    else:
        unittest.main()
