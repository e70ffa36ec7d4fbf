"""The client library and the C example build for Windows with no warning. Nothing is run.

Debian has no Windows builds of ENet, protobuf-c or libsodium. Their headers are the same on every system, and each is
stood in for by an import library that has only the names of its functions.
"""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from library import EXAMPLES, build, call, installed
from product import ROOT

MINGW = "x86_64-w64-mingw32"
TOOLCHAIN = ["-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={MINGW}-gcc"]
HEADERS = {"enet": ["enet"], "protobuf-c": ["protobuf-c"], "sodium": ["sodium", "sodium.h"]}


def symbols(library):
    """Pairs of nm's letter and a name."""
    return [line.split()[1:] for line in call("nm", "--dynamic", "--defined-only", library).splitlines()]


def stand_in(name, folder):
    def variable(which):
        return Path(call("pkg-config", f"--variable={which}", f"lib{name}").strip())

    for header in HEADERS[name]:
        source = variable("includedir") / header
        (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / header)

    exports = [
        symbol.split("@")[0] + ("" if kind == "T" else " DATA")
        for kind, symbol in symbols(variable("libdir") / f"lib{name}.so")
        if kind != "A"  # the name of a version
    ]
    (folder / f"{name}.def").write_text("\n".join([f"LIBRARY {name}.dll", "EXPORTS", *exports, ""]))
    call(f"{MINGW}-dlltool", "--input-def", f"{name}.def", "--output-lib", f"lib{name}.dll.a", cwd=folder)
    (folder / f"lib{name}.pc").write_text(
        f"Name: {name}\nDescription: a stand-in\nVersion: 1\nCflags: -I{folder}\nLibs: -L{folder} -l{name}\n"
    )


class ClientWindows(unittest.TestCase):
    def test_it_compiles_links_installs_and_exports_the_same_functions(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        others = folder / "others"
        others.mkdir()
        for name in HEADERS:
            stand_in(name, others)
        only_others = {"PKG_CONFIG_LIBDIR": str(others), "PKG_CONFIG_PATH": ""}

        build(ROOT / "proto", folder / "out", *TOOLCHAIN, env=only_others)
        call("cmake", "--install", folder / "out", "--prefix", folder / "prefix")
        build(EXAMPLES / "c", folder / "game", *TOOLCHAIN, f"-DCMAKE_PREFIX_PATH={folder}/prefix", env=only_others)
        self.assertTrue((folder / "game/walk.exe").exists())

        tables = call(f"{MINGW}-objdump", "--private-headers", folder / "prefix/bin/npcd_client.dll")
        exported = set(re.findall(r"^\t\[ *\d+\] (\w+)$", tables, re.MULTILINE))
        self.assertEqual(exported, {name for _, name in symbols(installed() / "lib/libnpcd_client.so")})


if __name__ == "__main__":
    unittest.main()
