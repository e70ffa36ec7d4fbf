"""The demo, saved at a random tick and resumed in a new process, ends as if it had never stopped."""

import json
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import BUILD, PATIENCE_S

SEEDS = range(1, 21)
LAST_TICK = 1500


def play(seed, folder, tick):
    done = subprocess.run(
        [BUILD / "npcd-marathon", str(seed), folder, str(tick)], capture_output=True, text=True, timeout=4 * PATIENCE_S
    )
    if done.returncode != 0:
        raise AssertionError(f"seed {seed}: {done.stderr}")
    return json.loads(done.stdout), done.stderr


class Marathon(unittest.TestCase):
    def test_stopping_changes_nothing_even_in_a_chase_with_a_cooldown_running(self):
        in_the_thick_of_it = 0
        hashes = set()
        for seed in SEEDS:
            stop = random.Random(seed).randrange(1, LAST_TICK)
            with self.subTest(seed=seed, stop=stop), tempfile.TemporaryDirectory() as folder:
                unbroken, _ = play(seed, Path(folder) / "unbroken", LAST_TICK)
                saved, _ = play(seed, Path(folder) / "broken", stop)
                resumed, log = play(seed, Path(folder) / "broken", LAST_TICK)
                self.assertRegex(log, rf"at tick {stop}: \d+ NPCs go on, 0 start afresh, 0 added, 0 removed")
                self.assertEqual(resumed["hash"], unbroken["hash"])
                in_the_thick_of_it += saved["chasing"] > 0 and saved["cooling"] > 0
                hashes.add(resumed["hash"])
        self.assertEqual(len(hashes), len(SEEDS))
        self.assertGreaterEqual(in_the_thick_of_it, 3)


if __name__ == "__main__":
    unittest.main()
