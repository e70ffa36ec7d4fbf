"""Includes point one way, and the simulation touches no socket, clock, thread or file."""

import re
import subprocess
import unittest

from product import BUILD, ROOT

WORLD = ["world/"]
AI = ["ai/", *WORLD]
CONFIG = ["config/", *AI]
SIM = [
    "server/sim/",
    "proto/protocol.h",
    "proto/groups.h",
    "proto/keys.h",
    "proto/avatar.h",
    "proto/link.pb-c.h",
    *CONFIG,
]
HOST = ["server/host/", "server/admin/", "server/net/", "server/link/", "server/store/", "proto/", *SIM]
MAY_INCLUDE = {
    "world/core": ["world/core/"],
    "world": WORLD,
    "ai": AI,
    "config": CONFIG,
    "proto": ["proto/"],
    "server/sim": SIM,
    "server/scenario": ["server/scenario/", "server/store/", *SIM],
    "server/net": ["server/net/", "proto/codec.h", "proto/seal.h", *SIM],
    "server/link": ["server/link/", "server/net/token.h", *SIM],
    "server/store": ["server/store/", *SIM],
    "server/host": HOST,
    "server/admin": HOST,
}

PURE_FOLDERS = ["world", "ai", "config", "server/sim", "server/scenario", "server/net", "server/link", "server/store"]
PURE_LIBRARIES = ["world", "ai", "config", "proto", "sim", "scenario", "net", "link", "store"]
PURE_HEADERS = re.compile(
    r"(assert|errno|float|limits|math|stdalign|stdarg|stdatomic|stdbool|stddef|stdint|stdio|stdlib|strings?)\.h"
    r"|immintrin\.h|xxhash\.h|yaml\.h|expat\.h|Recast\.h|Detour\w+\.h|algorithm|cmath|cstdlib|cstring|memory|vector"
    r"|protobuf-c/protobuf-c\.h"
    r"|zstd\.h|jansson\.h|sodium\.h|assimp/\w+\.h|lua\.h|lauxlib\.h|lualib\.h"
)

# All that the pure libraries may need from outside. There is no trigonometry: libm's differs between versions.
PURE_SYMBOLS = re.compile(
    r"(__)?(mem(chr|cmp|cpy|move|set)|str(chr|cmp|cspn|len|ncmp|rchr|spn|str|tod|toull)|strn?casecmp|v?snprintf)(_chk)?"
    r"|malloc|calloc|realloc|free|(sqrt|floor|ceil|nextafter)f?|__assert_fail|__errno_location|__stack_chk_fail"
    r"|__cpu_model|_GLOBAL_OFFSET_TABLE_|XXH3_\w+|protobuf_c_\w+|yaml_(parser_(?!set_input_file)|event_)\w+|XML_\w+"
    r"|(rc|dt)[A-Z].*|(typeinfo|vtable) for .*|operator (new|delete).*|std::__throw_.*|_Unwind_Resume|__gxx_pers\w+"
    r"|ZSTD_\w+|qsort|strpbrk|json_(?!.*(file|fd|loadf|dumpf))\w+"
    r"|ai(ImportFileExWithProperties|ReleaseImport|GetErrorString|(At|De)tachLogStream|\w+Property(Store|Integer))"
    r"|(crypto|sodium|randombytes)_\w+"  # for sessions, which the simulation never sees
    r"|abort|lua_\w+|luaL_(?!.*(file|openlibs|requiref|execresult))\w+|luaopen_(base|string|utf8|math)"
    r"|__(asan|ubsan|tsan)_\w+"
)


def includes(folder):
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".c", ".h", ".cpp"):
            for bracket, name in re.findall(r'^\s*#\s*include\s*([<"])(.+?)[>"]', path.read_text(), re.MULTILINE):
                yield path.relative_to(ROOT), name, bracket == "<"


def foreign_symbols(libraries):
    folders = [BUILD / top for top in ("world", "ai", "config", "proto", "server")]
    archives = [path for name in libraries for folder in folders for path in folder.glob(f"libnpcd_{name}.a")]
    assert len(archives) == len(libraries)

    def symbols(flag):
        listing = subprocess.check_output(["nm", "--demangle", "--just-symbols", flag, *archives], text=True)
        return set(listing.splitlines())

    needed = symbols("--undefined-only") - symbols("--defined-only")
    return sorted(symbol for symbol in needed if not PURE_SYMBOLS.fullmatch(symbol))


class Layering(unittest.TestCase):
    def test_includes_point_one_way(self):
        for folder, allowed in MAY_INCLUDE.items():
            ours = [(path, name) for path, name, is_system in includes(folder) if not is_system]
            self.assertTrue(ours, folder)
            self.assertEqual([(path, name) for path, name in ours if not name.startswith(tuple(allowed))], [])

    def test_the_simulation_includes_nothing_of_the_system(self):
        for folder in PURE_FOLDERS:
            system = [(path, name) for path, name, is_system in includes(folder) if is_system]
            self.assertEqual([(path, name) for path, name in system if not PURE_HEADERS.fullmatch(name)], [])

    def test_the_simulation_links_to_no_socket_clock_thread_or_file(self):
        self.assertEqual(foreign_symbols(PURE_LIBRARIES), [])

    def test_the_same_check_finds_all_four_in_the_host(self):
        found = set(foreign_symbols([*PURE_LIBRARIES, "host"]))
        self.assertLessEqual({"bind", "uv_hrtime", "uv_thread_create", "fstat"}, found)

    def test_nothing_takes_up_the_users_locale_so_numbers_always_have_points(self):
        imported = subprocess.check_output(["nm", "--dynamic", "--undefined-only", BUILD / "npcd"], text=True)
        self.assertIn("strtod", imported)
        self.assertEqual(re.findall(r"(?:set|use)locale", imported), [])

    def test_the_only_cpp_in_the_product_is_the_shim(self):
        folders = {path.parent for top in MAY_INCLUDE for path in (ROOT / top).rglob("*.cpp")}
        self.assertEqual(folders, {ROOT / "world/nav"})


if __name__ == "__main__":
    unittest.main()
