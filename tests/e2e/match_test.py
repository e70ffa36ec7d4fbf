"""Matches, from the warm server to the result. The world is that of docs/matches.md."""

import json
import os
import re
import resource
import signal
import tempfile
import threading
import unittest
from contextlib import closing
from pathlib import Path

from linked import ANY_LINK, Peer, mirror
from linked import SECRETS as LINK_SECRETS
from mock_sidecar import NAME, Sidecar
from product import ANY_PORTS, PATIENCE_S, ROOT, VAST_LEVEL, fetch, finish, launch, run, start, wait_for
from python_player import Client

from link import Goodbye  # isort: skip

PAGE = (ROOT / "docs/matches.md").read_text()
WORLD = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[0]
SHOWN_RESULT = json.loads(re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)[0])
SECRET = {"NPCD_TOKEN_SECRET": "a secret that the whole fleet shares"}
INSTANCE, PUBLIC_KEY = "agones.dev/sdk-npcd-instance", "agones.dev/sdk-npcd-public-key"


def token(player, instance):
    return run("token", player, "--audience", instance, env=SECRET).stdout.strip()


class MatchCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.results = self.folder / "results"
        self.world = self.folder / "world.yaml"
        self.world.write_text(WORLD)

    def warm(self, *flags, env=None, asks=True):
        server = launch(self.world, "--match", "--match-dir", self.results, *flags, env={**SECRET, **(env or {})})
        self.addCleanup(server.process.wait)
        self.addCleanup(server.process.kill)
        server.terms = server.get("/v1/match") if asks else None
        return server

    def begin(self, server, query=""):
        status, answer = fetch(server.admin_port, f"/v1/match?{query}", "POST")
        self.assertEqual(status, 202, answer)

    def join(self, server, player, instance=None):
        key = bytes.fromhex(server.terms["public_key"])
        return Client("127.0.0.1", server.port, token(player, instance or server.terms["instance"]), key)

    def play_to_the_end(self, player, words, move_x=0):
        with self.assertRaisesRegex(ConnectionError, words), closing(player):
            for _ in range(3000):
                player.step(move_x)

    def result(self, server, status=0):
        done = finish(server.process)
        server.log = done.stderr
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout.splitlines()[-1])


class UnderAgones(MatchCase):
    def setUp(self):
        super().setUp()
        self.sidecar = self.enterContext(Sidecar().listen())

    def ready(self, *flags):
        server = self.warm(*flags, env=self.sidecar.variables)
        wait_for(lambda: self.sidecar.state == "Ready", "Ready")
        return server

    def test_a_whole_match_is_allocated_joined_played_ended_and_shut_down(self):
        (self.folder / "heist.yaml").write_text(WORLD.replace("thieves", "robbers").replace("players: 8", "players: 3"))
        other, server = self.warm(), self.ready()
        self.assertEqual([server.get("/v1/status")[key] for key in ("stage", "tick")], ["waiting", 0])

        given = self.sidecar.allocate({"npcd/match-id": "final-7", "npcd/world": "heist.yaml", "npcd/seed": "42"})
        self.assertEqual(self.sidecar.ready_annotations, {it: given[it] for it in (INSTANCE, PUBLIC_KEY)})
        self.assertEqual((given[INSTANCE], given[PUBLIC_KEY]), (server.terms["instance"], server.terms["public_key"]))
        self.assertNotEqual(other.terms["public_key"], server.terms["public_key"])
        for instance in (other.terms["instance"], "npcd"):
            self.assertRaisesRegex(ConnectionError, "for another server", self.join, server, "eve", instance)

        alice = self.join(server, "alice")
        wait_for(lambda: alice.step() or self.sidecar.players == (1, 3), "the counter")
        self.play_to_the_end(alice, "robbers", move_x=1)
        printed = self.result(server)
        self.assertEqual((self.sidecar.state, self.sidecar.count("/ready")), ("Shutdown", 1))

        result = json.loads((self.results / "final-7.json").read_text())
        self.assertEqual(list(result), list(SHOWN_RESULT))
        self.assertEqual(printed, {**result, "time": printed["time"], "level": "info", "message": "result"})
        self.assertEqual([result[it] for it in ("reason", "outcome", "seed")], ["decided", "robbers", "42"])
        self.assertEqual((result["keys"], result["world"]), ({"winner": "robbers"}, f"{self.folder}/heist.yaml"))
        self.assertEqual([(it["id"], it["left_s"]) for it in result["players"]], [("alice", None)])
        self.assertIn("[final-7] the match is over: robbers", server.log)
        self.assertNotIn("not the level that it waited with", server.log)

        replayed = json.loads(run("replay", result["recording"], "--json").stdout)
        self.assertEqual((replayed["diverged_at"], replayed["file"]), (None, "whole"))
        self.assertGreaterEqual(replayed["ticks"], result["ticks"])

    def test_it_times_out_if_nobody_comes_but_not_while_it_waits(self):
        server = self.ready("--idle-time", 0.2)
        wait_for(lambda: self.sidecar.count("/health") >= 2, "far longer than that")
        self.sidecar.allocate()
        result = self.result(server)
        self.assertEqual((result["match"], result["reason"], result["players"]), (NAME, "no_show", []))
        self.assertEqual(self.sidecar.state, "Shutdown")

    def test_a_ready_that_seemed_to_fail_does_not_undo_the_allocation(self):
        self.sidecar.deaf_to = {"/ready"}
        server = self.ready()
        self.sidecar.allocate()
        pings = self.sidecar.count("/health")
        wait_for(lambda: self.sidecar.count("/health") >= pings + 3, "the time in which it would be repeated")
        self.assertEqual((self.sidecar.state, server.get("/v1/match")["stage"]), ("Allocated", "running"))

    def test_one_that_is_begun_by_hand_is_allocated_and_never_ready(self):
        with Sidecar() as late:
            server = self.warm(env=late.variables)
            self.begin(server)
            wait_for(lambda: fetch(server.admin_port, "/readyz")[0] == 200, "it to begin")
            server.wait_ticks(10)
            late.listen()
            wait_for(lambda: late.state == "Allocated", "Allocated")
            self.assertEqual(late.count("/ready"), 0)

    def test_a_restarted_container_does_not_play_its_match_again(self):
        crashed = self.ready()
        crashed.process.kill()
        self.sidecar.allocate({"npcd/match-id": "m1"})
        result = self.result(self.warm(env=self.sidecar.variables, asks=False), status=1)
        self.assertEqual((result["match"], result["reason"], self.sidecar.state), ("m1", "failed", "Shutdown"))
        self.assertIn(crashed.terms["instance"], result["error"])

    def test_bad_terms_fail_the_match_and_free_the_server(self):
        server = self.ready()
        self.sidecar.allocate({"npcd/match-id": "m1", "npcd/world": "absent.yaml"})
        result = self.result(server, status=1)
        self.assertEqual((result["match"], result["reason"], result["recording"]), ("m1", "failed", None))
        self.assertIn("absent.yaml", result["error"])
        self.assertEqual((self.sidecar.state, list(self.results.iterdir())), ("Shutdown", [self.results / "m1.json"]))


class OnItsOwn(MatchCase):
    def test_it_ends_when_everyone_has_left_and_lists_them_all(self):
        self.world.write_text(
            WORLD.replace("blackboard:", "blackboard:\n  gold: {type: integer, replicated: true, initial: 3}")
        )
        server = self.warm()
        self.begin(server)
        with closing(self.join(server, "alice")) as alice:
            for _ in range(2):
                with closing(self.join(server, "bob")) as bob:
                    bob.step()
                wait_for(lambda: alice.step() or server.get("/v1/status")["players"] == 1, "Bob to leave")
        result = self.result(server)
        self.assertEqual((result["reason"], result["match"]), ("abandoned", server.terms["instance"]))
        first, second = result["players"]
        self.assertEqual((first["id"], second["id"], second["keys"]), ("alice", "bob", {"gold": 3}))
        self.assertTrue(first["joined_s"] < second["joined_s"] < second["left_s"] <= first["left_s"], result)

    def test_bots_play_until_its_time_is_up(self):
        server = self.warm("--match-time", 3)
        self.begin(server)
        terms = ("--audience", server.terms["instance"], "--server-key", server.terms["public_key"])
        bots = run(
            "bots",
            "--connect",
            f"127.0.0.1:{server.port}",
            "--players",
            4,
            "--seconds",
            600,
            "--json",
            *terms,
            env=SECRET,
        )
        self.assertEqual((bots.returncode, json.loads(bots.stdout)["saw_match_end"]), (0, 4), bots.stderr)

    def test_a_player_who_comes_early_gets_in_when_it_begins(self):
        server = self.warm("--match-time", 0.5)
        ticket, key = token("alice", server.terms["instance"]), bytes.fromhex(server.terms["public_key"])
        threading.Timer(0.7, self.begin, [server]).start()
        self.play_to_the_end(Client("127.0.0.1", server.port, ticket, key), "time_up")
        result = self.result(server)
        self.assertEqual(result["ticks"], round(result["players"][0]["joined_s"] * 30) + 15)

    def test_the_seed_and_the_level_are_the_matchs_own(self):
        (self.folder / "field.obj").write_text("v 0 0 0\nv 0 0 30\nv 30 0 30\nv 30 0 0\nf 1 2 3 4\n")
        (self.folder / "more").mkdir()
        (self.folder / "more/field.yaml").write_text(
            "level: ../field.obj\narchetypes: {post: {}}\nspawns: [{archetype: post, count: 5}]"
        )
        places = []
        for seed in (7, 7, 8):
            server = self.warm()
            self.begin(server, f"world=more/field.yaml&seed={seed}&id=again")
            wait_for(lambda: fetch(server.admin_port, "/readyz")[0] == 200, "its level")
            places.append(server.positions())
            server.process.terminate()
            self.assertEqual(self.result(server)["reason"], "stopped")
        self.assertTrue(places[0] == places[1] != places[2])
        self.assertTrue(all(x < 30 and z < 30 for x, _, z in places[0]))
        self.assertEqual(len(list(self.results.glob("again.*"))), 6)

    def test_it_can_be_decided_while_it_drains(self):
        server = self.warm("--drain-time", "1h")
        self.begin(server)
        alice = self.join(server, "alice")
        server.process.send_signal(signal.SIGTERM)
        self.play_to_the_end(alice, "thieves", move_x=1)
        self.assertEqual(self.result(server)["outcome"], "thieves")

    def test_a_world_with_a_mistake_fails_it(self):
        (self.folder / "broken.yaml").write_text(WORLD.replace("brain: referee", "brain: umpire"))
        server = self.warm()
        self.begin(server, "world=broken.yaml")
        self.assertRegex(self.result(server, status=1)["error"], r"broken.yaml:\d+:\d+: .*umpire")

    def test_so_does_a_level_that_is_missing_or_takes_too_long(self):
        (self.folder / "vast.obj").write_text(VAST_LEVEL)
        for level, words in (("absent.obj", "absent.obj"), ("vast.obj", "did not load within --idle-time")):
            (self.folder / "other.yaml").write_text(f"level: {level}")
            server = self.warm("--idle-time", 1, "--threads", 1)
            self.begin(server, "world=other.yaml")
            if level == "vast.obj":
                statuses = [fetch(server.admin_port, it)[0] for it in ("/healthz", "/readyz", "/v1/match")]
                self.assertEqual((statuses, fetch(server.admin_port, "/v1/match", "POST")[0]), ([200, 503, 200], 409))
            self.assertIn(words, self.result(server, status=1)["error"])

    def test_another_world_cannot_open_it_to_anyone(self):
        (self.folder / "lax.yaml").write_text(
            WORLD.replace("max_players: 8", "allow_anonymous: true, allow_unencrypted: true")
        )
        server = self.warm()
        self.begin(server, "world=lax.yaml")
        key = bytes.fromhex(server.terms["public_key"])
        self.assertRaisesRegex(ConnectionError, "only encrypted", Client, "127.0.0.1", server.port)
        self.assertRaisesRegex(ConnectionError, "needs a join token", Client, "127.0.0.1", server.port, "", key)

    def test_it_waits_for_the_players_that_it_expects(self):
        server = self.warm()
        self.begin(server, "players=2")
        for player in ("alice", "bob"):
            self.join(server, player).close()
            if player == "alice":
                wait_for(lambda: server.get("/v1/status")["players"] == 0, "Alice to leave")
        result = self.result(server)
        self.assertEqual((result["reason"], len(result["players"])), ("abandoned", 2))

    def test_a_pause_neither_outlasts_the_wait_nor_keeps_a_match_for_ever(self):
        server = self.warm("--idle-time", 5)
        fetch(server.admin_port, "/v1/pause", "POST")
        self.begin(server)
        with closing(self.join(server, "alice")) as alice:
            wait_for(lambda: alice.step() or server.get("/v1/status")["players"] == 1, "her avatar")
            fetch(server.admin_port, "/v1/pause", "POST")
        self.assertEqual(self.result(server)["reason"], "abandoned")

    def test_a_full_disk_costs_the_files_and_not_the_match(self):
        for most_bytes, status in ((0, 1), (2000, 0)):
            server = self.warm("--match-time", 0.5)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
            self.begin(server)
            self.play_to_the_end(self.join(server, "alice"), "time_up")
            self.assertIn("too large", self.result(server, status)["recording_error"])

    def test_servers_that_are_given_one_id_at_once_keep_their_files_apart(self):
        servers = [self.warm("--idle-time", 1, "--record-match=false") for _ in range(3)]
        for server in servers:
            self.begin(server, "id=twin")
        self.assertEqual([self.result(server)["recording"] for server in servers], [None] * 3)
        instances = [json.loads(path.read_text())["instance"] for path in self.results.iterdir()]
        self.assertCountEqual(instances, [server.terms["instance"] for server in servers])

    def test_readers_that_have_stopped_do_not_hold_it(self):
        server = self.warm("--idle-time", 0.2)
        for stream in (1, 2):
            with open(f"/proc/{server.process.pid}/fd/{stream}", "wb", buffering=0) as pipe:
                os.set_blocking(pipe.fileno(), False)
                while pipe.write(b"\n" * 512):
                    pass
        self.begin(server, "id=m1")
        self.assertEqual(server.process.wait(PATIENCE_S), 0)
        self.assertEqual(json.loads((self.results / "m1.json").read_text())["reason"], "no_show")

    def test_the_game_on_the_link_can_decide_it_and_is_told(self):
        server = self.warm(*ANY_LINK, env=LINK_SECRETS)
        self.begin(server)
        wait_for(lambda: fetch(server.admin_port, "/readyz")[0] == 200, "it to begin")
        with closing(Peer(server)) as game, self.assertRaisesRegex(Goodbye, "100%s guards"):
            game.order(mirror(1, 30, 30), {"set_key": {"key": {"name": "winner", "text": "100%s guards"}}})
            game.wait_for(lambda: False, "the goodbye")
        self.assertEqual(self.result(server)["outcome"], "100%s guards")

    def test_bad_terms_are_refused_and_it_goes_on_waiting(self):
        server = self.warm()
        for query, words in [
            ("id=../up", "cannot be a match's id"),
            ("id=" + "x" * 64, "up to 63"),
            ("world=../world.yaml", "name a file beside"),
            (f"world={self.world}", "name a file beside"),
            ("world=builtin:demo/world.yaml", "name a file beside"),
            ("world=absent.yaml", "cannot read"),
            ("seed=-1", "seed must be"),
            ("players=0", "players must be"),
        ]:
            status, answer = fetch(server.admin_port, f"/v1/match?{query}", "POST")
            self.assertEqual(status, 400, query)
            self.assertIn(words, answer["error"])
        for route in ("/v1/reload", "/v1/play", "/v1/spawn?archetype=referee&at=40,0,40"):
            self.assertEqual(
                fetch(server.admin_port, route, "POST"), (503, {"error": "the server is waiting for its match"})
            )
        server.process.send_signal(signal.SIGHUP)
        self.assertEqual(server.get("/v1/match"), server.terms)

        self.begin(server)
        wait_for(lambda: fetch(server.admin_port, "/readyz")[0] == 200, "it to begin")
        self.assertEqual(fetch(server.admin_port, "/v1/match", "POST")[0], 409)
        self.assertEqual(fetch(server.admin_port, "/v1/reload", "POST")[0], 200)
        self.join(server, "alice").close()

    def test_one_that_is_stopped_while_it_waits_has_no_result(self):
        server = self.warm()
        server.process.terminate()
        done = finish(server.process)
        self.assertEqual((done.returncode, done.stdout, list(self.results.iterdir())), (0, "", []))

    def test_misuse_is_named(self):
        for flags, status, words in [
            (["--match"], 1, "give --token-secret-file"),
            (["--match-dir", self.results], 2, "needs --match"),
            (["--match", "--state-dir", self.results], 2, "starts afresh"),
            (["--match", "--record", self.results], 2, "give --match-dir"),
            (["--match", "--match-dir", self.world], 1, "give another --match-dir"),
            (["--match-outcome", "loser"], 1, "declare loser: {type: text, scope: world}"),
        ]:
            done = finish(start("serve", self.world, *ANY_PORTS, *flags))
            self.assertEqual(done.returncode, status, flags)
            self.assertIn(words, done.stderr)
        self.world.write_text(WORLD.replace("scope: world}", "scope: world, initial: nobody}"))
        self.assertRegex(run("check", self.world).stderr, r"world.yaml:2:\d+: every match would end at once")


if __name__ == "__main__":
    unittest.main()
