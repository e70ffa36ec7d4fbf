"""Levels made by other people. Skipped where they are absent; level_test.c and crowd_test.c cover the same code."""

import sys
import unittest

from product import DATA, SKIPPED, run, serving, wait_for


class PublicLevels(unittest.TestCase):
    def test_npcs_climb_and_descend_the_dungeons_stairs(self):
        with serving("--level", DATA / "levels/dungeon.obj", "--npcs", 100) as server:
            start = server.positions()

            def have_used_the_stairs():
                rises = [now[1] - then[1] for then, now in zip(start, server.positions())]
                return sum(rise > 2 for rise in rises) >= 2 and sum(rise < -2 for rise in rises) >= 2

            wait_for(have_used_the_stairs, "NPCs to change floor")
            self.assertEqual(server.get("/v1/status")["npcs"], 100)

    def test_npcs_keep_to_berlins_streets_while_bots_play(self):
        level = DATA / "movingai/Berlin_0_256.map"
        rows = level.read_text().split()[7:]
        with serving("--level", level, "--npcs", 2000) as server:
            done = run("bots", "--connect", f"127.0.0.1:{server.port}", "--players", 10, "--seconds", 3)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual([(x, z) for x, _, z in server.positions() if rows[int(z)][int(x)] != "."], [])


if __name__ == "__main__":
    if not (DATA / "levels").is_dir():
        print(f"skipped: there are no public levels in {DATA}")
        sys.exit(SKIPPED)
    unittest.main()
