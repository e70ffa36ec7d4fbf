"""npcd replay --untrusted."""

import tempfile
import unittest
from pathlib import Path

from incident import replay
from product import ROOT, run, serving

CHECKPOINT = ROOT / "tests/golden/stored_v1/demo.npcdstate"


class Untrusted(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_a_recording_from_tick_0_replays_exactly_without_its_state(self):
        recording = self.folder / "a.npcdrec"
        with serving("--record", recording) as server:
            server.wait_ticks(40)
        report = replay(recording, "--untrusted")
        self.assertEqual((report["hash"], report["diverged_at"]), (replay(recording)["hash"], None))
        self.assertGreater(report["hashes_compared"], 0)

    def test_a_later_state_keeps_its_npcs_and_not_their_brains(self):
        done = run("replay", CHECKPOINT, "--untrusted")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("every brain starts afresh, as it is not trusted", done.stderr)

        def npcs(*options):
            agents = replay(CHECKPOINT, "--agents", *options)["agents"]
            return {(agent["id"], agent["archetype"]) for agent in agents if not agent.get("dead")}

        self.assertEqual(npcs("--untrusted"), npcs())

    def test_it_cannot_skip_ahead(self):
        done = run("replay", CHECKPOINT, "--untrusted", "--from", 5)
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot be used with --from", done.stderr)


if __name__ == "__main__":
    unittest.main()
