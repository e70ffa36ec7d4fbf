"""Live reload, as a designer and an operator meet it."""

import json
import signal
import socket
import tempfile
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from product import PATIENCE_S, fetch, finish, run, serving, start, wait_for

WORLD = """\
level: field.map
archetypes:
  guard: {brain: guard.xml}
spawns:
  - {archetype: guard, count: 200}
"""
GUARD = """\
<root BTCPP_format="4" main_tree_to_execute="Guard">
  <include path="duty.xml"/>
  <BehaviorTree ID="Guard"><SubTree ID="Duty"/></BehaviorTree>
</root>
"""


def duty(state):
    return f'<root BTCPP_format="4"><BehaviorTree ID="Duty">\n<Wander name="{state}"/></BehaviorTree></root>'


def field(side):
    return f"type octile\nheight {side}\nwidth {side}\nmap\n" + ("." * side + "\n") * side


def agents(server):
    return server.get("/v1/agents?limit=1000")["agents"]


def states(server):
    return Counter(agent["state"] for agent in agents(server))


def reloads(server):
    return server.get("/v1/status")["reloads"]


def reload(server):
    return fetch(server.admin_port, "/v1/reload", "POST")


def post(server, headers, body=None):
    with closing(HTTPConnection("127.0.0.1", server.admin_port, timeout=PATIENCE_S)) as connection:
        connection.request("POST", "/v1/reload", body, headers)
        reply = connection.getresponse()
        return reply.status, json.load(reply)


class Game(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.world = self.folder / "world.yaml"
        for name, text in {"world.yaml": WORLD, "field.map": field(48), "guard.xml": GUARD}.items():
            self.save(name, text)
        self.save("duty.xml", duty("stroll"))

    def save(self, name, text):
        """By renaming, as many editors do."""
        draft = self.folder / "draft~"
        draft.write_text(text)
        draft.rename(self.folder / name)


class Watching(Game):
    def test_a_subtree_is_edited_under_200_agents_and_then_a_broken_file_is_saved(self):
        with serving(self.world, "--watch") as server:
            bots = start("bots", "--connect", f"127.0.0.1:{server.port}", "--players", 8, "--seconds", 8, "--json")
            self.addCleanup(bots.kill)
            wait_for(lambda: server.get("/v1/status")["players"] == 8, "the bots")
            wait_for(lambda: states(server) == {"stroll": 200}, "the first tree")
            ids = [agent["id"] for agent in agents(server)]

            self.save("duty.xml", duty("march"))
            wait_for(lambda: states(server) == {"march": 200}, "the edited tree")
            report = server.get("/v1/reload")
            self.assertEqual(report["npcs"], {"kept": 0, "restarted": 200, "added": 0, "removed": 0})
            self.assertIn(f"the file {self.folder}/duty.xml changed", report["changes"])

            self.save("duty.xml", duty("sprint").replace("Wander", "Wnader"))
            wait_for(lambda: reloads(server)["refused"] == 1, "the refusal")
            self.assertRegex(server.get("/v1/reload")["errors"][0], r"duty\.xml:2:1: .*Wnader")
            before = server.positions()
            server.wait_ticks(10)
            self.assertNotEqual(server.positions(), before)
            self.assertEqual(states(server), {"march": 200})
            self.assertEqual([agent["id"] for agent in agents(server)], ids)
            self.assertEqual(reloads(server), {"applied": 1, "refused": 1, "last_was_refused": True})

            done = finish(bots)
            played = json.loads(done.stdout)
            self.assertEqual((done.returncode, played["connected"], played["dropped"], played["desyncs"]), (0, 8, 0, 0))

    def test_a_file_that_was_missing_is_picked_up_when_it_appears(self):
        with serving(self.world, "--watch") as server:
            self.save("world.yaml", WORLD.replace("guard.xml", "new/tree.xml"))
            wait_for(lambda: reloads(server)["refused"] == 1, "the refusal")
            (self.folder / "new").mkdir()
            self.save("new/tree.xml", duty("march"))
            wait_for(lambda: states(server) == {"march": 200}, "the new tree")
            self.assertFalse(reloads(server)["last_was_refused"])

    def test_watching_needs_a_world_file(self):
        done = run("serve", "--watch")
        self.assertEqual(done.returncode, 2)
        self.assertIn("--watch needs a world file", done.stderr)


class Asking(Game):
    def test_sighup_reloads_and_the_log_says_what_happened(self):
        with serving(self.world) as server:
            self.save("world.yaml", WORLD.replace("200", "230"))
            server.process.send_signal(signal.SIGHUP)
            wait_for(lambda: server.get("/v1/status")["npcs"] == 230, "more guards")
            self.save("field.map", field(50))
            server.process.send_signal(signal.SIGHUP)
            wait_for(lambda: reloads(server)["refused"] == 1, "the refusal")
        self.assertIn("reload 1: the spawn of guard changed its count from 200 to 230\n", server.log)
        self.assertRegex(server.log, r"reload 1 \(SIGHUP\) applied at tick \d+ .* 200 NPCs go on, .* 30 added")
        self.assertRegex(server.log, r"reload 2: needs a restart: the level's file .*field\.map changed\n")
        self.assertIn("warning: reload 2 (SIGHUP) refused", server.log)

    def test_one_change_that_needs_a_restart_holds_back_the_rest(self):
        with serving(self.world) as server:
            self.save("world.yaml", WORLD.replace("200", "5") + "settings: {tick_rate: 60, max_players: 9}")
            status, report = reload(server)
            self.assertEqual((status, report["applied"], report["changes"]), (409, False, []))
            self.assertEqual(report["needs_restart"], ["the setting tick_rate changed from 30 to 60",
                                                       "the setting max_players changed from 1024 to 9"])
            self.assertEqual(server.get("/v1/status")["npcs"], 200)

    def test_a_flag_still_wins_over_the_file(self):
        with serving(self.world, "--tick-rate", 20) as server:
            self.save("world.yaml", WORLD.replace("200", "5") + "settings: {tick_rate: 60}")
            self.assertEqual(reload(server)[0], 200)
            status = server.get("/v1/status")
            self.assertEqual((status["npcs"], status["tick_rate"]), (5, 20))

    def test_errors_and_warnings_are_told_apart(self):
        with serving(self.world) as server:
            wide = WORLD.replace("{brain", "{radius: 2, brain")
            self.save("world.yaml", wide + "  - {archetype: guard, at: nowhere}")
            status, report = reload(server)
            self.assertEqual((status, len(report["errors"])), (422, 1))
            self.assertIn("world.yaml:6:28: ", report["errors"][0])

            self.save("world.yaml", wide)
            status, report = reload(server)
            self.assertEqual((status, report["errors"]), (200, []))
            self.assertTrue(any("world.yaml:3:19: warning: this is wider" in line for line in report["warnings"]))

    def test_a_web_page_from_elsewhere_cannot_ask(self):
        with serving(self.world) as server:
            for origin in ("https://example.com", "null", f"http://127.0.0.1:{server.port}.example"):
                self.assertEqual(post(server, {"Origin": origin, "Content-Type": "text/plain"}, "x")[0], 403)
            self.assertEqual(fetch(server.admin_port, "/v1/reload")[0], 404)
            self.assertEqual(reload(server)[1]["number"], 1)

    def test_every_caller_is_answered_whatever_the_others_do(self):
        def hang_up():
            with socket.create_connection(("127.0.0.1", server.admin_port)) as connection:
                connection.sendall(b"POST /v1/reload HTTP/1.1\r\nHost: localhost\r\n\r\n")

        def ask(turn):
            hang_up()
            return post(server, {}, "ignored" * (turn % 3) * 1000)[0]

        with serving() as server, ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(ask, range(40))), [200] * 40)

    def test_a_client_that_offers_http_2_is_told_where_to_look(self):
        offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
        with serving(self.world) as server:
            status, answer = post(server, offer)
            self.assertEqual((status, answer["number"]), (202, 1))
            wait_for(lambda: reloads(server)["applied"] == 1, "the reload")


if __name__ == "__main__":
    unittest.main()
