"""The daemon, as an operator meets it."""

import json
import math
import random
import signal
import socket
import tempfile
import unittest
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from product import ANY_PORTS, fetch, run, serving, wait_for


class Routes(unittest.TestCase):
    def test_the_demo_says_where_it_is_and_its_npcs_walk(self):
        with serving() as server:
            self.assertIn(f"bots --connect 127.0.0.1:{server.port}", server.banner)
            server.get("/healthz")
            server.get("/readyz")
            before = server.positions()
            server.wait_ticks(45)
            moved = sum(math.dist(a, b) > 0.5 for a, b in zip(before, server.positions()))
            self.assertGreater(moved, 100)

            status = server.get("/v1/status")
            self.assertEqual((status["tick_rate"], status["npcs"], status["players"]), (30, len(before), 0))
            self.assertEqual(status["combat"]["happenings_dropped"], 0)
            clock = status["clock"]
            self.assertEqual(clock["day"], 1)
            self.assertGreater(clock["hour"], 24 * status["tick"] / 30 / clock["day_length_s"])
            self.assertTrue(0 < status["tick_ms"]["p50"] <= status["tick_ms"]["p99"])

    def test_agents_come_in_id_order_a_page_at_a_time(self):
        with serving("--npcs", 1500) as server:
            server.wait_ticks(5)
            agents = server.get("/v1/agents?limit=5000")["agents"]
            self.assertEqual([agent["id"] for agent in agents], list(range(1, 1501)))
            self.assertEqual((agents[0]["archetype"], agents[0]["state"]), ("wanderer", "walk"))
            self.assertEqual(len(server.get("/v1/agents")["agents"]), 100)
            self.assertEqual([agent["id"] for agent in server.get("/v1/agents?after=7&limit=2")["agents"]], [8, 9])

    def test_one_connection_carries_long_replies_even_if_it_offers_http_2(self):
        offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
        with serving("--npcs", 3000) as server, closing(HTTPConnection("127.0.0.1", server.admin_port)) as connection:
            for headers in ({}, offer, offer, {}):
                connection.request("GET", "/v1/agents?limit=3000", headers=headers)
                self.assertEqual(len(json.load(connection.getresponse())["agents"]), 3000)

    def test_bad_requests_get_a_reason(self):
        with serving() as server:
            for route, method, expected, word in [
                ("/v1/agents?limit=many", "GET", 400, "limit must be a whole number"),
                ("/v1/agents?limit=%ff", "GET", 400, "not valid"),
                ("/v2", "GET", 404, "no such route"),
                ("/v1/status", "DELETE", 405, "only GET"),
            ]:
                status, body = fetch(server.admin_port, route, method)
                self.assertEqual(status, expected)
                self.assertIn(word, body["error"])
            self.assertEqual(fetch(server.admin_port, "/healthz", "HEAD"), (200, None))

    def test_settings_come_from_the_file_then_variables_then_flags(self):
        with tempfile.TemporaryDirectory() as folder:
            world = Path(folder, "world.yaml")
            world.write_text("level: builtin:demo/town.obj\nsettings: {tick_rate: 20}\n")
            variable = {"NPCD_TICK_RATE": "40"}
            for flags, env, expected in [((), {}, 20), ((), variable, 40), (("--tick-rate=60",), variable, 60)]:
                with serving(world, *flags, env=env) as server:
                    self.assertEqual(server.get("/v1/status")["tick_rate"], expected)


class Trouble(unittest.TestCase):
    def test_a_brains_run_time_errors_are_all_counted_and_logged_once(self):
        with tempfile.TemporaryDirectory() as folder:
            world = Path(folder, "world.yaml")
            world.write_text(
                "level: builtin:demo/town.obj\nmachines: {m: {update: \"n := 1; n = 0.5\", states: {one: {}}}}\n"
                "archetypes: {npc: {brain: m}}\nspawns: [{archetype: npc, count: 300}]\n"
            )
            with serving(world) as server:
                wait_for(lambda: server.get("/v1/status")["brains"]["errors"] > 1000, "the errors")
                server.process.send_signal(signal.SIGTERM)
                log = server.process.stderr.read()
            self.assertEqual(log.count("world.yaml:2:33: 'n' keeps the type of its first value"), 1, log)

    def test_garbage_datagrams_are_dropped_and_counted(self):
        generator = random.Random(1)
        with serving() as server, socket.socket(type=socket.SOCK_DGRAM) as stray:
            for size in (0, 1, 4, 48, 1400, 5000) * 5:
                stray.sendto(generator.randbytes(size), ("127.0.0.1", server.port))
            wait_for(lambda: server.get("/v1/status")["network"]["dropped_datagrams"] == 30, "the count")
            self.assertEqual(run("bots", "--connect", f"127.0.0.1:{server.port}", "--seconds", 2).returncode, 0)

    def test_rude_http_clients_hold_nothing_up(self):
        with serving("--npcs", 2000) as server:
            requests = [b"", b"GET /hea", b"\x00\xff" * 5000, b"GET /v1/agents?limit=2000 HTTP/1.1\r\nHost: a\r\n\r\n"]
            clients = [socket.create_connection(("127.0.0.1", server.admin_port)) for _ in requests * 2]
            for client, request in zip(clients, requests * 2):
                client.sendall(request)
            for client in clients[:4]:
                client.close()
            server.wait_ticks(10)
            self.assertEqual(server.get("/readyz"), {"status": "ready"})
        for client in clients:
            client.close()

    def test_a_port_in_use_is_named(self):
        with serving() as server:
            for flag, port in [("--listen", server.port), ("--admin", server.admin_port)]:
                done = run("serve", *ANY_PORTS, flag, f"127.0.0.1:{port}")
                self.assertEqual(done.returncode, 1)
                self.assertIn(f"cannot listen on 127.0.0.1:{port}: address already in use", done.stderr)
                self.assertIn(flag, done.stderr)

    def test_it_catches_up_only_so_far_after_being_frozen(self):
        with serving("--tick-rate", 100) as server, serving("--tick-rate", 100) as clock:
            server.process.send_signal(signal.SIGSTOP)
            clock.wait_ticks(60)
            server.process.send_signal(signal.SIGCONT)
            server.wait_ticks(10)
            self.assertGreater(server.get("/v1/status")["skipped_ticks"], 40)


if __name__ == "__main__":
    unittest.main()
