"""The installed client library serves C and C++, through CMake and through pkg-config."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from library import EXAMPLES, WARNINGS, build, call, installed, make_admission
from product import serving

WALK = EXAMPLES / "c/walk.c"
CPP_PROJECT = """cmake_minimum_required(VERSION 3.21)
project(game CXX)
find_package(npcd 0.0 REQUIRED) # as a game that was written for an earlier release asks
add_executable(game game.cpp)
target_link_libraries(game npcd::client_shared)
"""
CPP_GAME = """#include "proto/client/client.h"
#include <cstdio>

int main()
{
    NpcdOptions options{};
    options.server_key = "nonsense";
    NpcdSession *session = npcd_session_create(&options);
    std::printf("%d", npcd_session_close_code(session) == NPCD_CLOSE_LOCAL);
    npcd_session_destroy(session);
}
"""


class ClientInstall(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.prefix = shutil.copytree(installed(), self.folder / "moved", symlinks=True)
        self.library = self.prefix / "lib/libnpcd_client.so"

    def pkg_config(self, *options):
        path = {"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}
        return call("pkg-config", "--cflags", "--libs", *options, "npcd-client", env=path).split()

    def assert_plays(self, program, env=None):
        admission = make_admission(self.folder)
        env = {"NPCD_TOKEN": admission.token, **(env or {})}
        with serving(env=admission.server_variables) as server:
            view = call(program, "127.0.0.1", server.port, admission.public_key, env=env)
            with self.assertRaisesRegex(AssertionError, "exited with 1:\n.*token"):
                call(program, "127.0.0.1", server.port, admission.public_key, env=env)
        self.assertRegex(view, r"\nsentry at .*: \w+")
        east_edge_of_the_square = 43
        self.assertGreater(float(re.search(r"you at (\S+)", view)[1]), east_edge_of_the_square)

    def test_the_example_plays_through_cmake_and_the_static_library(self):
        build(WALK.parent, self.folder / "out", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assert_plays(self.folder / "out/walk")
        self.assertLess(len(WALK.read_text().splitlines()), 100)

    def test_the_example_plays_through_pkg_config_and_the_shared_library(self):
        call("cc", "-std=c11", *WARNINGS, WALK, "-o", self.folder / "walk", *self.pkg_config())
        self.assertIn("libnpcd_client.so", call("readelf", "--dynamic", self.folder / "walk"))
        self.assert_plays(self.folder / "walk", {"LD_LIBRARY_PATH": str(self.library.parent)})

    def test_pkg_config_names_all_that_a_static_link_needs(self):
        self.library.unlink()
        call("cc", WALK, "-o", self.folder / "walk", *self.pkg_config("--static"))

    def test_cpp_uses_the_shared_library_without_the_packages_that_it_was_built_with(self):
        (self.folder / "CMakeLists.txt").write_text(CPP_PROJECT)
        (self.folder / "game.cpp").write_text(CPP_GAME)
        options = [f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON"]
        build(self.folder, self.folder / "out", *options)
        self.assertEqual(call(self.folder / "out/game"), "1")

    def test_each_header_stands_alone_in_c_and_cpp(self):
        headers = list(self.prefix.rglob("*.h"))
        self.assertTrue(headers)
        for header in headers:
            (self.folder / "one").write_text(f'#include "{header}"\n')
            for language in (["-xc", "-std=c11"], ["-xc++", "-std=c++11"]):
                call("cc", *language, *WARNINGS, "-fsyntax-only", f"-I{self.prefix}/include/npcd", self.folder / "one")

    def test_the_shared_library_exports_what_the_headers_declare_and_no_more(self):
        listing = self.folder / "declarations"
        call("cc", "-fsyntax-only", "-aux-info", listing, f"-I{self.prefix}/include/npcd", WALK)
        declared = set(re.findall(r"extern .*\b(npcd_\w+) \(", listing.read_text()))
        exported = set(call("nm", "--dynamic", "--defined-only", "--just-symbols", self.library).split())
        self.assertIn("npcd_client_connect", declared)
        self.assertEqual(exported, declared)


if __name__ == "__main__":
    unittest.main()
