"""The server and real ENet, over the bots' simulated link. Runs last for a count of snapshots, and not for a time."""

import json
import signal
import statistics
import tempfile
import unittest
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path

from product import finish, relay, serving, start, wait_for

VERIFY_CONNECT, SEND_RELIABLE, SEND_UNRELIABLE = 3, 6, 7
FRAGMENTS = (8, 12)
COMMAND_BYTES = {1: 8, 2: 48, 3: 44, 4: 8, 5: 4, 6: 6, 7: 8, 8: 24, 9: 8, 10: 12, 11: 16, 12: 24}
WHERE_LENGTH_IS = {6: 4, 7: 6, 8: 6, 9: 6, 12: 6}
UNRELIABLE_CHANNEL = 1
FULL_SNAPSHOT_BYTES = 850  # one that had to leave something out is larger

Command = namedtuple("Command", "kind channel sequence size")


def commands_in(datagram):
    at = 4 if datagram[0] & 0x80 else 2
    while at < len(datagram):
        kind = datagram[at] & 0x0F
        length_at = at + WHERE_LENGTH_IS.get(kind, 0)
        size = int.from_bytes(datagram[length_at:][:2], "big") if kind in WHERE_LENGTH_IS else 0
        yield Command(kind, datagram[at + 1], datagram[at + 2] << 8 | datagram[at + 3], size)
        at += COMMAND_BYTES[kind] + size


@contextmanager
def tapped(server):
    """A port that leads to the server, and every command that the server has sent through it."""
    sent = []

    def note(datagram):
        sent.extend(commands_in(datagram))
        return datagram

    with relay(server.port, note) as port:
        yield port, sent


def network(server):
    return server.get("/v1/status")["network"]


class BadNetwork(unittest.TestCase):
    def play(self, server, port, snapshots, *args):
        bots = start("bots", "--connect", f"127.0.0.1:{port}", "--seconds", 50, "--json", *args)
        self.addCleanup(bots.kill)
        wait_for(lambda: bots.poll() is not None or network(server)["snapshots"] >= snapshots, "enough snapshots")
        bots.send_signal(signal.SIGINT)
        done = finish(bots)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_a_round_trip_that_jumps_from_40_to_100_ms_leaves_no_gaps(self):
        """ENet's throttle goes by the round trips of the last 5 s, so the link is steady for longer than that."""
        with serving("--npcs", 50) as server:
            link = ("--delay", "20ms", "--surge", "30ms", "--surge-period", 14)
            report = self.play(server, server.port, 4 * 30 * 11, "--players", 4, "--mix", "walk", *link)
        self.assertGreaterEqual(report["response_ms"]["p90"], 99)
        self.assertGreater(report["snapshots"], 1000)
        self.assertEqual((report["snapshots_missed"], report["link"]["lost"]), (0, 0))

    def test_500_in_view_at_5_percent_loss_make_no_queue_and_no_fragments(self):
        with tempfile.TemporaryDirectory() as folder:
            level = Path(folder, "field.map")
            level.write_text("type octile\nheight 100\nwidth 100\nmap\n" + ("." * 100 + "\n") * 100)
            with serving("--level", level, "--npcs", 500, "--view-distance", 200) as server:
                with tapped(server) as (port, sent):
                    link = ("--loss-percent", 5, "--delay", "20ms")
                    report = self.play(server, port, 300, "--players", 1, "--mix", "walk", *link)
                    written = network(server)["snapshots"]
                    wait_for(lambda: sum(each.channel == UNRELIABLE_CHANNEL for each in sent) >= written, "them all")

        self.assertGreater(report["entities_in_view"], 400)
        self.assertGreater(report["snapshots_missed"], 0)
        self.assertEqual([each for each in sent if each.kind in FRAGMENTS], [])

        # Nothing waits to be sent again: not in ENet, which has no reliable packets after the greeting,
        snapshots = [each for each in sent if each.channel == UNRELIABLE_CHANNEL]
        self.assertEqual({each.kind for each in snapshots}, {SEND_UNRELIABLE})
        self.assertLess(len({each.sequence for each in sent if each.kind == SEND_RELIABLE}), 16)

        # and not in the view, whose snapshots begin full and end with room to spare.
        self.assertGreater(max(each.size for each in snapshots), FULL_SNAPSHOT_BYTES)
        self.assertLess(statistics.median(each.size for each in snapshots[-100:]), FULL_SNAPSHOT_BYTES)

    def test_the_link_is_below_enet_so_that_reliable_packets_are_sent_again(self):
        """This seed loses the server's first datagram."""
        with serving("--npcs", 10) as server, tapped(server) as (port, sent):
            report = self.play(server, port, 60, "--players", 1, "--loss-percent", 20, "--seed", 87)
        self.assertEqual([each.kind for each in sent[:2]], [VERIFY_CONNECT] * 2)
        self.assertAlmostEqual(report["link"]["lost"] / report["link"]["datagrams"], 0.2, delta=0.1)

    def test_jitter_and_reordering_cost_snapshots_and_cause_no_desync(self):
        with serving() as server:
            link = ("--delay", "10ms", "--jitter", "20ms", "--reorder-percent", 20)
            report = self.play(server, server.port, 600, "--players", 8, *link)
            wait_for(lambda: network(server)["connections"] == 0, "them to go")
        self.assertGreater(report["snapshots_missed"], 0)
        self.assertGreater(report["link"]["held_back"], 0)
        self.assertEqual((report["link"]["lost"], report["desyncs"]), (0, 0))


if __name__ == "__main__":
    unittest.main()
