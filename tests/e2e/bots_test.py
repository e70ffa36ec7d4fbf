"""Simulated players, over real sockets."""

import itertools
import json
import random
import socket
import unittest

from product import relay, run, serving, wait_for

ENET_SEND_UNRELIABLE = 7


def play(port, players, seconds):
    done = run("bots", "--connect", f"127.0.0.1:{port}", "--players", players, "--seconds", seconds, "--json")
    return done, json.loads(done.stdout)


class Bots(unittest.TestCase):
    def test_they_join_walk_check_and_leave(self):
        with serving() as server:
            done, report = play(server.port, 40, 3)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual((report["connected"], report["dropped"], report["desyncs"]), (40, 0, 0))
            self.assertGreaterEqual(report["checks_made"], 40)
            self.assertGreater(report["entities_in_view"], 50)
            self.assertGreater(report["metres_per_player"], 1)
            self.assertGreater(report["kbit_per_player"], 5)
            wait_for(lambda: server.get("/v1/status")["players"] == 0, "them to leave")

    def test_loss_causes_no_desync(self):
        generator = random.Random(1)
        with serving() as server, relay(server.port, lambda data: data if generator.random() > 0.2 else None) as port:
            done, report = play(port, 1, 5)
            self.assertEqual((done.returncode, report["desyncs"]), (0, 0))
            self.assertGreater(report["checks_made"], 1)

    def test_a_replica_made_wrong_fails_the_run(self):
        def alter_last_value(data):
            """The last byte of a large snapshot that travels alone is a value of some entity's."""
            is_lone_snapshot = data[0] & 0x80 == 0 and data[2] & 0x0F == ENET_SEND_UNRELIABLE and len(data) > 600
            return data[:-1] + bytes([data[-1] ^ 1]) if is_lone_snapshot else data

        with serving("--npcs", 600) as server, relay(server.port, alter_last_value) as port:
            done, report = play(port, 1, 3)
            self.assertEqual((done.returncode, report["connected"], report["dropped"]), (1, 1, 0))
            self.assertGreater(report["desyncs"], 0)
            self.assertIn("replicas differed", done.stderr)

    def test_a_full_server_is_reported(self):
        with serving("--max-players", 2) as server:
            done, report = play(server.port, 3, 2)
            self.assertEqual((done.returncode, report["connected"]), (1, 2))
            self.assertIn("1 of 3 bots did not get in", done.stderr)
            self.assertIn("the server is full", done.stderr)

    def test_a_server_that_goes_quiet_drops_its_bots(self):
        seen = itertools.count()
        with serving() as server, relay(server.port, lambda data: data if next(seen) < 30 else None) as port:
            done, report = play(port, 1, 60)
            self.assertEqual((done.returncode, report["connected"], report["dropped"]), (1, 1, 1))
            self.assertIn("no snapshot came for 2 s", done.stderr)

    def test_a_silent_server_is_reported(self):
        with socket.socket(type=socket.SOCK_DGRAM) as silent:
            silent.bind(("127.0.0.1", 0))
            done, report = play(silent.getsockname()[1], 1, 0.5)
            self.assertEqual((done.returncode, report["connected"]), (1, 0))
            self.assertIn("the server did not answer", done.stderr)


if __name__ == "__main__":
    unittest.main()
