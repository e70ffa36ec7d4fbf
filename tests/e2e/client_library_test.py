"""A game takes proto/ alone, builds the manual's example against it, and plays."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import PATIENCE_S, ROOT, serving

PROJECT = """cmake_minimum_required(VERSION 3.21)
project(game C)
add_subdirectory(proto)
add_executable(game game.c)
target_link_libraries(game npcd_client)
"""

AROUND_THE_EXAMPLE = """#include "proto/client/client.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void draw(const float position[3], float yaw, const char *state)
{
    if (strcmp(state, "stroll") == 0) {
        printf("someone strolls at %%.0f %%.0f, facing %%.1f\\n", position[0], position[2], yaw);
        exit(0);
    }
}

static void wait_for_next_frame(void)
{
    usleep(16000);
}

int main(void)
{
%s
    return 1;
}
"""


class ClientLibrary(unittest.TestCase):
    def test_the_manuals_example_builds_outside_the_project_and_sees_an_npc(self):
        example = re.findall(r"```c\n(.*?)```", (ROOT / "docs/clients.md").read_text(), re.DOTALL)[0]
        with tempfile.TemporaryDirectory() as name, serving() as server:
            game = Path(name)
            shutil.copytree(ROOT / "proto", game / "proto")
            (game / "CMakeLists.txt").write_text(PROJECT)
            (game / "game.c").write_text(AROUND_THE_EXAMPLE % example.replace("7777", str(server.port)))
            for command in (["cmake", "-G", "Ninja", "-B", "out"], ["cmake", "--build", "out"], ["out/game"]):
                done = subprocess.run(command, cwd=game, capture_output=True, text=True, timeout=PATIENCE_S)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertIn("someone strolls at", done.stdout)


if __name__ == "__main__":
    unittest.main()
