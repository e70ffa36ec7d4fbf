"""The LÖVE game plays the demo in a window on a virtual screen."""

import re
import shutil
import subprocess
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

from library import EXAMPLES, call, compile_against_headers, installed, make_admission
from product import ROOT, serving

GAME = EXAMPLES / "love"


@contextmanager
def virtual_screen():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1120x700x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield ":" + process.stdout.readline().strip()
        finally:
            process.terminate()


def claims_about(declarations):
    """That each struct and constant, renamed to begin with Lua or LUA, is like the real one."""
    for name in re.findall(r"NPCD_(\w+)", declarations):
        yield f"(int)LUA_{name} == (int)NPCD_{name}"
    for body, name in re.findall(r"struct {(.*?)} Npcd(\w+);", declarations, re.DOTALL):
        yield f"sizeof(Lua{name}) == sizeof(Npcd{name})"
        for member in re.findall(r"(\w+)(?:\[\d+\])?[,;]", body):
            yield f"offsetof(Lua{name}, {member}) == offsetof(Npcd{name}, {member})"


class LoveGame(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_its_declarations_are_those_of_the_headers(self):
        declarations = re.search(r"\[\[(.*)\]\]", (GAME / "declarations.lua").read_text(), re.DOTALL)[1]
        types, functions = declarations.strip().rsplit("\n\n", 1)
        claims = [f'_Static_assert({claim}, "");' for claim in claims_about(types)]
        self.assertIn("offsetof(LuaDeed, seen_tick)", "".join(claims))
        renamed = types.replace("Npcd", "Lua").replace("NPCD_", "LUA_")
        compile_against_headers("\n".join([renamed, *claims, functions]), self.folder)

    def test_it_joins_picks_up_collides_puts_out_a_lamp_and_fights(self):
        game = shutil.copytree(GAME, self.folder / "game")
        (game / "main.lua").rename(game / "game_main.lua")
        shutil.copytree(Path(__file__).parent / "love", game, dirs_exist_ok=True)
        admission = make_admission(self.folder)
        env = {
            "NPCD_LIBRARY": str(installed() / "lib/libnpcd_client.so"),
            "NPCD_TOWN": str(ROOT / "config/demo/town.obj"),
            "NPCD_TOKEN": admission.token,
            "SDL_VIDEODRIVER": "x11",
            "HOME": str(self.folder),
        }
        with virtual_screen() as display, serving(env=admission.server_variables) as server:
            said = call("love", game, "127.0.0.1", server.port, admission.public_key, env={**env, "DISPLAY": display})
            self.assertEqual(server.get("/v1/status")["network"]["bad_messages"], 0)
        self.assertIn("played", said)


if __name__ == "__main__":
    unittest.main()
