"""A world in a fleet: what it tells Agones and systemd, and when."""

import signal
import socket
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from mock_sidecar import Sidecar, check_against_swagger, has_swagger
from product import ANY_PORTS, PATIENCE_S, VAST_LEVEL, finish, run, serving, start, tick_stalled, wait_for
from python_player import Client


def play_until(player, condition, what):
    wait_for(lambda: player.step() or condition(), what)


class Agones(unittest.TestCase):
    def test_a_sidecar_that_starts_late_and_once_hangs_holds_up_no_tick(self):
        with Sidecar() as sidecar, serving(env=sidecar.variables) as server:
            server.wait_ticks(300)
            sidecar.hangs = {"/ready", "/health", "/watch/gameserver", "/v1beta1/counters/players"}
            sidecar.listen()
            wait_for(lambda: sidecar.state == "Ready" and sidecar.players == (0, 1024), "Ready")
            wait_for(lambda: sidecar.count("/health") >= 2, "the pings")
            self.assertEqual((sidecar.hangs, sidecar.count("/ready")), (set(), 2))

            # The watch has no timeout, and is hanging still.
            server.wait_ticks(30)
            self.assertEqual(sidecar.count("/watch/gameserver"), 1)
        self.assertEqual(sidecar.state, "Shutdown")
        self.assertEqual(server.log.split("is answering")[0].count("does not answer"), 1, server.log)

    def test_what_the_sidecar_took_and_then_lost_is_said_again(self):
        with Sidecar() as sidecar:
            sidecar.forgets = {"/metadata/annotation", "/ready", "/allocate"}
            with serving(env=sidecar.listen().variables) as server:
                wait_for(lambda: sidecar.state == "Ready", "Ready")
                self.assertEqual(sidecar.ready_annotations, {"agones.dev/sdk-npcd-instance": "npcd"})
                with closing(Client("127.0.0.1", server.port)) as player:
                    play_until(player, lambda: sidecar.state == "Allocated", "Allocated")
        self.assertEqual([sidecar.count(it) for it in ("/metadata/annotation", "/ready", "/allocate")], [2, 2, 2])

    def test_a_new_key_is_published(self):
        with Sidecar().listen() as sidecar, tempfile.TemporaryDirectory() as folder:
            file, annotations = Path(folder, "key"), sidecar.game_server["object_meta"]["annotations"]
            run("key", file)
            with serving("--server-key-file", file, env=sidecar.variables) as server:
                wait_for(lambda: sidecar.state == "Ready", "Ready")
                file.unlink()
                made = run("key", file).stdout
                server.process.send_signal(signal.SIGHUP)
                wait_for(lambda: annotations["agones.dev/sdk-npcd-public-key"] in made, "the new key")

    def test_health_pings_stop_when_ticks_stop(self):
        with Sidecar().listen() as sidecar, Sidecar().listen() as clock:
            with serving(env=sidecar.variables) as server, serving(env=clock.variables):

                def wait_pings(count):
                    end = clock.count("/health") + count
                    wait_for(lambda: clock.count("/health") >= end, "the other server's pings")

                wait_for(lambda: sidecar.count("/health") > 0, "a ping")
                with tick_stalled(server.process), socket.create_connection(("127.0.0.1", server.admin_port)) as probe:
                    wait_pings(1)
                    pings = sidecar.count("/health")
                    probe.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
                    wait_pings(2)
                    self.assertEqual(sidecar.count("/health"), pings)
                    self.assertRaises(BlockingIOError, probe.recv, 1, socket.MSG_DONTWAIT)
                wait_for(lambda: sidecar.count("/health") > pings, "pings to go on")
                self.assertEqual(server.get("/healthz"), {"status": "ticking"})

    def test_it_is_healthy_but_not_ready_while_it_loads(self):
        with Sidecar().listen() as sidecar, tempfile.TemporaryDirectory() as folder:
            Path(folder, "vast.obj").write_text(VAST_LEVEL)
            process = start("serve", "--level", f"{folder}/vast.obj", "--threads", 1, *ANY_PORTS, env=sidecar.variables)
            try:
                wait_for(lambda: sidecar.count("/health") >= 2, "two pings")
                self.assertEqual(sidecar.state, "Scheduled")
            finally:
                process.terminate()
            self.assertEqual((finish(process).returncode, sidecar.state, sidecar.count("/ready")), (0, "Shutdown", 0))

    def test_a_server_that_cannot_load_is_left_to_be_found_unhealthy(self):
        with Sidecar().listen() as sidecar:
            done = run("serve", "--level", "absent.obj", *ANY_PORTS, env=sidecar.variables)
            self.assertEqual((done.returncode, sidecar.state), (1, "Scheduled"))

    def test_it_is_allocated_while_anyone_plays_and_ready_again_when_idle(self):
        with Sidecar().listen() as sidecar:
            with serving("--idle-time", 0.3, "--max-players", 6, env=sidecar.variables) as server:
                for visit in (1, 2):
                    wait_for(lambda: sidecar.state == "Ready" and sidecar.players == (0, 6), "Ready")
                    with closing(Client("127.0.0.1", server.port)) as player:
                        play_until(player, lambda: sidecar.state == "Allocated" and sidecar.players == (1, 6), "it")
                        for _ in range(30):
                            player.step()
                        self.assertEqual((sidecar.state, sidecar.count("/allocate")), ("Allocated", visit))

                wait_for(lambda: sidecar.state == "Ready", "Ready")
                sidecar.allocate()
                wait_for(lambda: sidecar.state == "Ready", "an allocation that nobody used to lapse")

    def test_it_has_no_room_while_it_drains(self):
        with Sidecar().listen() as sidecar, serving("--drain-time", "1h", env=sidecar.variables) as server:
            with closing(Client("127.0.0.1", server.port)) as player:
                server.process.send_signal(signal.SIGTERM)
                play_until(player, lambda: sidecar.players == (1, 1), "the counter")
            self.assertEqual((server.process.wait(PATIENCE_S), sidecar.state), (0, "Shutdown"))

    def test_a_counter_that_is_not_declared_is_named_and_holds_nothing_up(self):
        with Sidecar(has_counter=False).listen() as sidecar, serving(env=sidecar.variables) as server:
            wait_for(lambda: sidecar.state == "Ready" and sidecar.count("/v1beta1/counters/players"), "Ready")
            server.wait_ticks(10)
        self.assertIn('counter not found: players"}; does the GameServer declare it?', server.log)

    def test_with_no_sidecar_it_still_stops(self):
        with Sidecar() as sidecar, serving(env=sidecar.variables) as server:
            server.wait_ticks(5)
        self.assertIn("Agones did not hear that the server has shut down", server.log)

    def test_a_bad_port_is_named(self):
        done = run("serve", *ANY_PORTS, env={"AGONES_SDK_HTTP_PORT": "http"})
        self.assertEqual(done.returncode, 1)
        self.assertIn("AGONES_SDK_HTTP_PORT must be", done.stderr)

    @unittest.skipUnless(has_swagger(), "Agones' swagger files are absent")
    def test_the_mock_would_notice_a_call_that_the_swagger_files_forbid(self):
        counter = "/v1beta1/counters/players"
        check_against_swagger("PATCH", counter, {"count": "5"}, {})
        for call in [("PATCH", counter, {"count": 5}), ("PATCH", counter, {"cuont": "5"}), ("PUT", "/ready", {})]:
            self.assertRaisesRegex(Exception, "5|cuont|no PUT", check_against_swagger, *call, {})


class Systemd(unittest.TestCase):
    def test_it_says_when_it_is_ready_alive_and_stopping(self):
        with tempfile.TemporaryDirectory() as folder:
            for name in (f"{folder}/notify", f"@{folder}"):
                with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
                    manager.bind(name.replace("@", "\0"))
                    manager.settimeout(PATIENCE_S)
                    heard = []
                    with serving(env={"NOTIFY_SOCKET": name}):
                        while b"READY=1" not in heard[:-1]:
                            heard.append(manager.recv(100))
                    self.assertEqual(heard[-1], b"WATCHDOG=1")
                    while heard[-1] != b"STOPPING=1":
                        heard.append(manager.recv(100))
                    self.assertEqual(heard.count(b"READY=1"), 1)


if __name__ == "__main__":
    unittest.main()
