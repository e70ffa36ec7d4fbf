"""Signals, and the drain."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from product import (
    ANY_PORTS,
    NPCD,
    PATIENCE_S,
    VAST_LEVEL,
    fetch,
    finish,
    launch,
    run,
    serving,
    start,
    tick_stalled,
    wait_for,
)
from python_player import Client

AS_PROCESS_1 = ("unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child")


def can_be_process_1():
    return shutil.which("unshare") and subprocess.run([*AS_PROCESS_1, "true"], capture_output=True).returncode == 0


def start_bots(server, count):
    bots = start("bots", "--connect", f"127.0.0.1:{server.port}", "--players", count, "--seconds", 100, "--json")
    wait_for(lambda: server.get("/v1/status")["players"] == count, "the bots")
    server.wait_ticks(5)
    return bots


class Stopping(unittest.TestCase):
    def launch(self, *args, launcher=()):
        server = launch(*args, launcher=launcher)
        self.addCleanup(server.process.kill)
        return server

    def drain_with_50_players(self, launcher):
        state = Path(self.enterContext(tempfile.TemporaryDirectory()))
        server = self.launch(
            "--npcs", 50, "--state-dir", state, "--drain-time", 4, "--redirect", "b:1", launcher=launcher
        )
        pid = server.process.pid
        if launcher:
            pid = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
            self.assertRegex(Path(f"/proc/{pid}/status").read_text(), r"NSpid:.*\t1\n")
        bots = start_bots(server, 49)
        player = Client("127.0.0.1", server.port)
        self.assertIsNone(player.closing_s)

        os.kill(pid, signal.SIGTERM)
        wait_for(lambda: player.step() or player.closing_s, "the notice")
        self.assertTrue(0 < player.closing_s <= 4)
        self.assertEqual((fetch(server.admin_port, "/readyz")[0], fetch(server.admin_port, "/healthz")[0]), (503, 200))
        self.assertRaisesRegex(ConnectionError, "shutting down", Client, "127.0.0.1", server.port)
        self.assertEqual([server.get("/v1/status")[it] for it in ("stage", "players")], ["draining", 50])
        told_at = player.replica.tick

        with self.assertRaisesRegex(ConnectionError, "shutting down"), closing(player):
            while True:
                player.step()
        self.assertGreater(player.replica.tick, told_at)
        self.assertEqual(json.loads(finish(bots).stdout)["dropped_for"], {"shutting_down": 49})
        self.assertEqual(finish(server.process).returncode, 0)
        with serving("--npcs", 50, "--state-dir", state) as resumed:
            status = resumed.get("/v1/status")
        self.assertEqual(status["players"], 50)
        first, last = (
            json.loads(run("replay", it, "--json").stdout)["last_tick"] for it in sorted(state.glob("*.*"))[:2]
        )
        self.assertTrue(first <= told_at + 2 and player.replica.tick - 1 <= last, (first, told_at, last))

    def test_sigterm_refuses_joins_tells_the_players_lets_them_play_saves_and_exits_0(self):
        self.drain_with_50_players(launcher=())

    @unittest.skipUnless(can_be_process_1(), "there are no PID namespaces here")
    def test_it_does_the_same_as_process_1(self):
        self.drain_with_50_players(launcher=AS_PROCESS_1)

    def test_the_drain_ends_when_the_last_player_has_left(self):
        server = self.launch("--drain-time", "1h")
        with closing(Client("127.0.0.1", server.port)) as player:
            server.process.terminate()
            wait_for(lambda: player.step() or player.closing_s, "the notice")
        self.assertEqual(finish(server.process).returncode, 0)

    def test_ctrl_c_or_a_second_signal_does_not_wait(self):
        for numbers in ([signal.SIGINT], [signal.SIGTERM, signal.SIGTERM]):
            server = self.launch("--drain-time", "1h")
            bots = start_bots(server, 3)
            for number in numbers[:-1]:
                server.process.send_signal(number)
                wait_for(lambda: server.get("/v1/status")["stage"] == "draining", "the drain")
            server.process.send_signal(numbers[-1])
            self.assertIn("3 of 3 bots were dropped: the server is shutting down", finish(bots).stderr)
            self.assertEqual(finish(server.process).returncode, 0)

    @unittest.skipIf(b"__tsan_init" in NPCD.read_bytes(), "ThreadSanitizer holds back a signal from a sleeping thread")
    def test_a_second_signal_ends_it_even_when_its_tick_is_stuck(self):
        server = self.launch("--threads", 2)
        with tick_stalled(server.process):
            server.process.send_signal(signal.SIGINT)
            wait_for(lambda: "ShdPnd:\t" + "0" * 16 in Path(f"/proc/{server.process.pid}/status").read_text(), "it")
            server.process.send_signal(signal.SIGTERM)
            self.assertEqual(server.process.wait(PATIENCE_S), 128 + signal.SIGTERM)

    def test_during_a_long_bake_it_is_not_ready_and_still_stops(self):
        with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
            level = Path(folder, "vast.obj")
            level.write_text(VAST_LEVEL)
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
            probe.close()
            process = start("serve", "--level", level, *ANY_PORTS, "--admin", f"127.0.0.1:{port}")
            try:
                self.assertIn("loading", process.stderr.readline())
                self.assertEqual(fetch(port, "/readyz"), (503, {"error": "the level is loading"}))
            finally:
                process.terminate()
            self.assertEqual(finish(process).returncode, 0)


if __name__ == "__main__":
    unittest.main()
