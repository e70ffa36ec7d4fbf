"""A short soak. Memory is judged only by tests/soak, which runs for long enough; a leak shows here under --asan."""

import unittest

from soak import STUCK_AFTER_S, Stillness, find_leaks, soak

CALM = {"tokens": {"held": 0}, "queries": {"spots_held": 0}}
WALKER = {
    **{"id": 1, "archetype": "baker", "position": [0, 0, 0], "dead": False, "offsite": False},
    **{"move": {"status": "running", "goal": [9, 0, 0]}, "running": [], "tokens": [], "venues": [], "spot": None},
}


class Soak(unittest.TestCase):
    def test_churn_loss_reloads_doors_and_checkpoints_leave_nothing_wrong(self):
        report = soak(45)
        self.assertEqual((report["faults"], report["desyncs"], report["brain_errors"]), ([], 0, 0))
        for busy in (
            "reloads",
            "checkpoints",
            "resumed",
            "checks_made",
            "claims_seen",
            "tokens_granted",
            "ticks_replayed",
        ):
            self.assertGreater(report[busy], 0, busy)

    def test_it_would_notice_a_leak(self):
        self.assertEqual(find_leaks([WALKER], CALM), [])
        for leak in ({"tokens": [{"held": False}]}, {"venues": [{"owned": False}]}, {"spot": [1, 0, 1]}):
            self.assertEqual(len(find_leaks([{**WALKER, **leak}], CALM)), 1, leak)

    def test_it_would_notice_an_agent_that_is_stuck(self):
        for step_m, faults in ((0.1, 1), (1, 0)):
            stillness = Stillness()
            self.assertEqual(stillness.find_stuck([WALKER], 0, 30), [])
            later = {**WALKER, "position": [step_m, 0, 0]}
            self.assertEqual(len(stillness.find_stuck([later], STUCK_AFTER_S * 30 + 1, 30)), faults)


if __name__ == "__main__":
    unittest.main()
