"""The link of a live server: who may connect, what a slow or a restarted peer gets, and what a recording keeps."""

import math
import signal
import socket
import struct
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from incident import post, replay
from link_yard import ROWS, RULES, WORLD
from linked import ANY_LINK, GAME_SECRET, SECRETS, Peer, at, link_address, mirror, spawn, training, write_world
from mock_model import mock_model, says
from parts import unpack
from product import finish, launch, run, serving, wait_for

from link import Goodbye, Link  # isort: skip
from link_pb2 import ToNpcd  # isort: skip

HERO, MAGE, PET = 1, 11, 13
GO = {"raise_event": {"event": "go"}}
CAST = (
    *(spawn(MAGE, "mage", 5, 5), mirror(HERO, 9, 9)),
    {"set_key": {"who": {"game": MAGE}, "key": {"name": "friend", "entity": {"game": HERO}}}},
    GO,
)
CRATE = {"set_obstacle": {"game_id": 7, "position": at(20, 10), "size": at(2, 2, y=2)}}
PATIENT_WORLD = WORLD.replace("timeout: 1s", "timeout: 10min").replace("grace: 2s", "grace: 10min")


def hurt(amount):
    return {"damage": {"victim": {"game": HERO}, "amount": amount}}


class Session(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def serve(self, world=PATIENT_WORLD, *options):
        return serving(write_world(self.folder, world, ROWS), *ANY_LINK, *options, env=SECRETS)

    def connect(self, server, role="GAME", epoch=0):
        peer = self.enterContext(closing(Peer(server, role, epoch)))
        if role == "GAME":
            peer.link.send(subscribe={"everywhere": True})
        return peer

    def goodbye(self, link):
        with self.assertRaises(Goodbye) as caught:
            for _ in range(1000):
                link.expect()
        return caught.exception

    def await_request(self, game):
        game.wait_for(lambda: game.told["requests"], "a request")
        return game.take("requests")[0]

    def test_it_needs_an_address_and_a_long_secret(self):
        (self.folder / "short").write_text("hunter2\n")
        for options, words in [
            (ANY_LINK, "the link needs --game-secret-file or --controller-secret-file"),
            ((*ANY_LINK, "--game-secret-file", self.folder / "short"), "is under 32 bytes"),
            (("--game-secret-file", self.folder / "short"), "add --link HOST:PORT"),
        ]:
            done = run("serve", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", *options)
            self.assertEqual(done.returncode, 1)
            self.assertIn(words, done.stderr)

    def test_only_the_secret_of_a_role_opens_it_and_a_controller_gives_no_orders(self):
        with self.serve() as server:
            for secret, role in ((b"wrong", "GAME"), (GAME_SECRET.encode(), "CONTROLLER")):
                with self.assertRaises(Goodbye) as caught:
                    Link(link_address(server.banner), secret, role)
                self.assertEqual(caught.exception.reason, "BAD_PROOF")

            for body in ({"orders": {"orders": [mirror(1, 1, 1)]}}, {"subscribe": {}}, {"step": {}}):
                controller = self.connect(server, "CONTROLLER")
                controller.link.send(**body)
                self.assertEqual(self.goodbye(controller.link).reason, "NOT_ALLOWED")
            self.assertEqual(server.get("/v1/status")["players"], 0)
        self.assertIn("link: a stranger was sent away: the proof was not made with the game's secret", server.log)
        self.assertNotIn(GAME_SECRET, server.log)

    def test_a_bad_message_costs_only_its_sender(self):
        with self.serve() as server:
            game = self.connect(server)
            for data, words in [
                (struct.pack("<I", 16) + bytes(16), "most significant byte first"),
                (struct.pack(">I", 3) + b"\xff\xff\xff", "not a ToNpcd"),
                (bytes(4), "that message is empty"),
                (struct.pack(">I", 1_000_004) + b"\x3a\xc0\x84\x3d" + b"\x12\x00" * 500_000, "too many parts"),
            ]:
                controller = self.connect(server, "CONTROLLER")
                controller.link.socket.sendall(data)
                self.assertIn(words, str(self.goodbye(controller.link)))
            controller = self.connect(server, "CONTROLLER")
            controller.link.send(observe={"archetypes": ["mage"]})
            self.assertIn("'mage' has no `observations`", str(self.goodbye(controller.link)))

            host, port = link_address(server.banner).split(":")
            with socket.create_connection((host, int(port))) as stranger:
                stranger.sendall(b"GET / HTTP/1.1\r\n\r\n")
                self.assertIn(b"is over the limit of 1024", stranger.makefile("rb").read())
            game.order(mirror(HERO, 5, 5))
            game.wait_for(lambda: game.entity(HERO), "the hero")

    def test_orders_that_come_a_byte_at_a_time_or_just_before_the_end_are_applied(self):
        with self.serve() as server:
            game = self.connect(server)
            sent = []
            whole, game.link.socket = game.link.socket, type("Trap", (), {"sendall": staticmethod(sent.append)})
            game.order(spawn(MAGE, "mage", 5, 5))
            game.link.socket = whole
            for byte in sent[0]:
                whole.sendall(bytes([byte]))
            whole.shutdown(socket.SHUT_WR)
            wait_for(lambda: server.get("/v1/status")["npcs"] == 1, "the mage")
            wait_for(lambda: not server.get("/v1/status")["link"]["has_game"], "the end")

    def test_a_game_that_comes_back_is_told_what_is_held_and_what_is_still_asked(self):
        with self.serve() as server:
            first = self.connect(server, epoch=1)
            first.order(*CAST, CRATE, hurt(10), sequence=5)
            request = self.await_request(first)

            again = self.connect(server, epoch=1)
            self.assertEqual(self.goodbye(first.link).reason, "REPLACED")
            welcome = again.link.welcome
            self.assertEqual((welcome.mirrored, welcome.spawned, welcome.obstacles), ([HERO], [MAGE], [7]))
            self.assertEqual((welcome.applied, welcome.instance), (5, first.link.welcome.instance))
            again.order(hurt(10), sequence=5)
            self.assertEqual(self.await_request(again), request)
            again.close()

            restarted = self.connect(server, epoch=2)
            self.assertEqual(restarted.link.welcome.applied, 0)
            restarted.order(hurt(1), {"answer": {"request": request.id, "success": True}}, sequence=1)
            restarted.wait_for(lambda: restarted.update.applied == 1 and restarted.entity(MAGE), "its orders")
            restarted.wait_for(lambda: restarted.entity(MAGE).status.state == "succeeded", "the spell")
            self.assertEqual(restarted.entity(HERO).status.health, 89)

    def test_a_game_that_stays_away_loses_its_players_and_its_requests_fail(self):
        with self.serve(WORLD.replace("timeout: 1s", "timeout: 10min")) as server:
            game = self.connect(server)
            game.order(*CAST)
            self.await_request(game)
            game.close()
            wait_for(lambda: server.get("/v1/status")["players"] == 0, "the hero to go")
            wait_for(lambda: server.get("/v1/agents")["agents"][0]["state"] == "failed", "the spell to fail")
            self.assertEqual(self.connect(server).link.welcome.spawned, [MAGE])

    def test_after_a_crash_the_checkpoint_says_which_orders_it_has(self):
        options = (write_world(self.folder, PATIENT_WORLD, ROWS), *ANY_LINK, "--state-dir", self.folder / "state")
        crashed = launch(*options, env=SECRETS)
        try:
            game = self.connect(crashed, epoch=1)
            game.order(*CAST, CRATE, hurt(10), {"set_combat": {"game_has_combat": True}}, sequence=1)
            request = self.await_request(game)
            post(crashed, "/v1/checkpoint")
            game.order({"answer": {"request": request.id}}, GO, sequence=2)
            lost = self.await_request(game)
        finally:
            crashed.process.send_signal(signal.SIGKILL)
            finish(crashed.process)

        with serving(*options, env=SECRETS) as server:
            again = self.connect(server, epoch=1)
            welcome = again.link.welcome
            self.assertNotEqual(welcome.instance, game.link.welcome.instance)
            self.assertEqual((welcome.applied, welcome.game_has_combat), (1, True))
            self.assertEqual((welcome.mirrored, welcome.spawned, welcome.obstacles), ([HERO], [MAGE], [7]))
            self.assertEqual(self.await_request(again), request)
            again.order({"answer": {"request": request.id}}, GO, sequence=2)
            self.assertNotEqual(self.await_request(again).id, lost.id)
            again.wait_for(lambda: again.entity(HERO), "the hero")
            self.assertEqual(again.entity(HERO).status.health, 90)

        # With another tick rate, the world is carried over by names.
        with serving(*options, "--tick-rate", 20, env=SECRETS) as server:
            welcome = self.connect(server, epoch=1).link.welcome
            self.assertEqual((welcome.applied, welcome.game_has_combat), (2, True))
            self.assertEqual((welcome.mirrored, welcome.spawned, welcome.obstacles), ([], [MAGE], [7]))

    def test_a_reload_keeps_ids_and_requests_and_drops_those_whose_archetype_has_gone(self):
        with self.serve(PATIENT_WORLD.replace("archetypes:", "archetypes:\n  cart: {}")) as server:
            game = self.connect(server)
            game.order(*CAST, mirror(2, 3, 3, archetype="cart"))
            request = self.await_request(game)
            write_world(self.folder, PATIENT_WORLD + "spawns: [{archetype: stroller, count: 50}]\n", ROWS)
            post(server, "/v1/reload")
            game.wait_for(lambda: len(game.entities) == 52 and not game.entity(2), "the reload")
            game.order({"answer": {"request": request.id, "success": True}}, hurt(5))
            game.wait_for(lambda: game.entity(MAGE).status.state == "succeeded", "the spell")
            self.assertEqual((game.entity(HERO).status.health, game.take("refusals")), (95, []))

    def test_while_paused_the_game_is_served_and_its_orders_wait(self):
        with self.serve() as server:
            post(server, "/v1/pause")
            game = self.connect(server)
            game.link.send(find_path={"start": at(2, 2), "goal": at(9, 2)})
            game.order(mirror(HERO, 5, 5), sequence=1)
            game.wait_for(lambda: game.told["paths"], "a path")
            game.read()
            self.assertEqual((game.update.applied, game.entities), (0, {}))
            post(server, "/v1/resume")
            game.wait_for(lambda: game.entity(HERO), "the hero")

    def test_a_game_that_stops_reading_misses_events_and_then_catches_up(self):
        def link_status():
            return server.get("/v1/status")["link"]

        with self.serve(PATIENT_WORLD + "spawns: [{archetype: stroller, count: 100}]\n") as server:
            game = self.connect(server)
            din = [{"noise": {"position": at(5, 5), "radius": 1}}] * 4000

            def make_a_din():
                game.order(*din)
                return link_status()["events_missed"] > 0

            wait_for(make_a_din, "npcd to hold back")
            sent = link_status()["bytes_sent"]
            game.order(*din, *CAST, sequence=1)
            wait_for(lambda: server.get("/v1/status")["players"] == 1, "its orders to be applied meanwhile")
            server.wait_ticks(10)
            self.assertEqual(link_status()["bytes_sent"], sent)

            tick = post(server, "/v1/pause")["tick"]
            game.wait_for(lambda: game.update.tick == tick and game.update.is_synced, "it to catch up")
            self.assertGreater(game.update.events_missed, 0)
            agents = server.get("/v1/agents?limit=1000")["agents"]
            self.assertEqual({agent["id"] for agent in agents} - set(game.entities), set())
            for agent in agents:
                motion = game.entities[agent["id"]].motion
                x = motion.position.x + motion.velocity.x * (tick - motion.tick) / 30
                self.assertTrue(agent["archetype"] == "player" or math.isclose(x, agent["position"][0], abs_tol=0.06))

    def test_a_game_that_sends_too_fast_is_made_to_wait_and_loses_nothing(self):
        with self.serve() as server:
            game = self.connect(server)
            batch = [mirror(HERO, 5, 5)] * 8000
            for sequence in range(1, 41):
                game.order(*batch, hurt(1), sequence=sequence)
            applied = [0]
            game.wait_for(lambda: applied.append(game.update.applied) or applied[-1] == 40, "all of them")
            self.assertLessEqual(max(later - earlier for earlier, later in zip(applied, applied[1:])), 3)
            self.assertEqual(game.entity(HERO).status.health, 60)

    def record_every_outside_party(self):
        recording = self.folder / "linked.npcdrec"
        world = WORLD + "spawns: [{archetype: pet, at: [20, 0, 5]}, {archetype: guard, count: 3}]\n"
        (self.folder / "rules.lua").write_text(RULES)
        options = ("--record", recording, "--save-interval", "1s", "--model-deadline", "100s", "--model-url")
        with mock_model() as model, self.serve(world + "scripts: [rules.lua]", *options, model.url) as server:
            game, controller = self.connect(server), self.connect(server, "CONTROLLER")
            controller.link.send(observe={"archetypes": ["pet"], "interval": 5})
            game.order(*CAST, CRATE, mirror(2, 12, 12, velocity=at(-0.0, 1)), sequence=1)
            game.order({"answer": {"request": self.await_request(game).id, "success": True}}, GO, sequence=2)
            game.wait_for(lambda: game.told["cancels"], "a timeout")
            controller.wait_for(lambda: controller.told["observations"], "an observation")
            pet = controller.take("observations")[0].who
            come = {"who": pet, "name": "come", "arguments": [{"name": "to", "position": at(24, 5)}]}
            controller.link.send(intents={"intents": [come]})
            game.wait_for(lambda: game.entities[pet.npcd].status.state == "come", "the pet")

            model.responses.put(says("Pieces of eight!", "come", to=at(22, 3)))
            game.order(mirror(3, 22, 6), {"set_faction": {"who": {"game": 3}, "faction": "guards"}}, hurt(5))
            game.link.send(talk={"who": {"game": 3}, "to": pet, "text": "Who's a pretty boy?"})
            game.wait_for(lambda: "Pieces of eight!" in [event.text for event in game.told["events"]], "the reply")
            game.close()
            wait_for(lambda: server.get("/v1/status")["players"] == 0, "the game to be given up")
            server.wait_ticks(40)
        (self.folder / "rules.lua").unlink()
        return recording

    def test_a_recording_replays_with_no_script_game_controller_or_model_and_holds_no_secret(self):
        recording = self.record_every_outside_party()
        report = replay(recording, "--agents")
        self.assertEqual((report["diverged_at"], report["verified_to"]), (None, report["last_tick"]))
        self.assertIn("mage", [agent["archetype"] for agent in report["agents"]])
        self.assertEqual(replay(recording, "--from", report["last_tick"] // 2)["hash"], report["hash"])
        self.assertNotIn(GAME_SECRET.encode(), b"".join(body for *_, body in unpack(recording)[1]))

    def test_a_welcome_lists_the_dead_apart(self):
        with self.serve() as server:
            game = self.connect(server)
            deaths = [{"set_health": {"who": {"game": game_id}}} for game_id in (HERO, MAGE)]
            game.order(*CAST, mirror(2, 3, 3), spawn(12, "mage", 7, 7), *deaths, sequence=1)
            game.order(GO, GO, sequence=1)
            game.wait_for(lambda: game.told["refusals"], "the refusal")
            welcome = self.connect(server).link.welcome
            self.assertEqual((welcome.mirrored, welcome.spawned, sorted(welcome.dead)), ([2], [12], [HERO, MAGE]))
            self.assertEqual(server.get("/v1/status")["link"]["orders_skipped"], 2)

    def test_combat_is_taken_back_where_no_game_can_connect(self):
        world = write_world(self.folder, PATIENT_WORLD, ROWS)
        recording = self.folder / "alone.npcdrec"
        for number, link in enumerate((ANY_LINK, ())):
            state = ("--state-dir", self.folder / f"state{number}")
            with serving(world, *ANY_LINK, *state, env=SECRETS) as server:
                game = self.connect(server)
                game.order({"set_combat": {"game_has_combat": True}}, spawn(10, "guard", 8, 9), mirror(HERO, 9, 9))
                self.await_request(game)
            env = {"NPCD_CONTROLLER_SECRET": SECRETS["NPCD_CONTROLLER_SECRET"]}
            with serving(world, *link, *state, "--record", recording, env=env) as server:
                server.wait_ticks(40)
            self.assertEqual(server.log.count("npcd takes combat back"), 1)
            self.assertIsNone(replay(recording)["diverged_at"])
            recording.unlink()
            with serving(world, *ANY_LINK, *state, env=SECRETS) as server:
                self.assertFalse(self.connect(server).link.welcome.game_has_combat)

    def test_observations_that_do_not_fit_are_counted_and_come_next(self):
        wide = ", ".join(f"{'a' * 50}{i}: here" for i in range(60))
        world = WORLD + "  post: {observations: {%s}}\nspawns: [{archetype: post, count: 150}]\n" % wide
        with self.serve(world) as server:
            controller = self.connect(server, "CONTROLLER")
            controller.link.send(observe={"archetypes": ["post"]})
            controller.wait_for(lambda: controller.told["observations"], "observations")
            missed = controller.update.observations_missed
            self.assertEqual((missed > 0, len(controller.update.observations) + missed), (True, 150))
            controller.read()
            self.assertEqual(len({one.who.npcd for one in controller.told["observations"]}), 150)
            self.assertGreaterEqual(server.get("/v1/status")["link"]["observations_missed"], missed)

    def test_silent_connections_make_way_for_the_game_and_displace_nobody_else(self):
        with self.serve(WORLD, "--handshake-time", "60s") as server:
            controller = self.connect(server, "CONTROLLER")
            host, port = link_address(server.banner).split(":")
            silent = []
            for _ in range(20):
                silent.append(self.enterContext(socket.create_connection((host, int(port)), timeout=30)))
                self.assertTrue(silent[-1].recv(1))
            self.connect(server)
            self.assertIn(b"a newer connection needed its place", silent[5].makefile("rb").read())
            controller.read()
            status = server.get("/v1/status")["link"]
            self.assertEqual((status["has_game"], status["controllers"], status["turned_away"]), (True, 1, 6))

    def test_a_controller_that_leaves_while_its_intents_wait_gives_up_its_place(self):
        with self.serve() as server:
            post(server, "/v1/pause")
            for count in (1, 21):  # the second is more than npcd will read
                controller = self.connect(server, "CONTROLLER")
                for _ in range(count):
                    controller.link.send(intents={"intents": [{"name": "x" * 100_000}]})
                controller.close()
                wait_for(lambda: server.get("/v1/status")["link"]["controllers"] == 0, "it to be dropped")

    def test_a_peer_stays_only_while_its_secret_is_listed(self):
        secrets, newer = self.folder / "game.secret", "a newer secret, which is long enough too"
        secrets.write_text(GAME_SECRET)
        env = {"NPCD_CONTROLLER_SECRET": SECRETS["NPCD_CONTROLLER_SECRET"]}
        with serving(
            write_world(self.folder, WORLD, ROWS), *ANY_LINK, "--game-secret-file", secrets, env=env
        ) as server:
            game = self.connect(server)
            self.connect(server, "CONTROLLER")
            for lines, stays in (((newer, GAME_SECRET), True), ((newer,), False)):
                secrets.write_text("\n".join(lines))
                post(server, "/v1/reload")
                status = server.get("/v1/status")["link"]
                self.assertEqual((status["has_game"], status["controllers"]), (stays, 1))
            self.assertEqual(self.goodbye(game.link).reason, "BAD_PROOF")

    def talk_together(self, server, game, *speakers):
        """In one tick. Gives the lines that come of it."""
        post(server, "/v1/pause")
        before = server.get("/v1/status")["link"]["bytes_received"]
        talks = [ToNpcd(talk={"who": {"game": one}, "to": {"game": PET}, "text": "Hello"}) for one in speakers]
        data = b"".join(struct.pack(">I", talk.ByteSize()) + talk.SerializeToString() for talk in talks)
        game.link.socket.sendall(data)
        wait_for(lambda: server.get("/v1/status")["link"]["bytes_received"] >= before + len(data), "the talk")
        post(server, "/v1/resume")
        game.wait_for(lambda: any(event.text for event in game.told["events"]), "a line")
        return [event.text for event in game.take("events") if event.text]

    def test_refused_and_repeated_talk_take_nothing_from_good_talk(self):
        for places in (1, 16):
            limits = ("--model-deadline", "100s", "--model-max-in-flight", places)
            with mock_model() as model, self.serve(WORLD, "--model-url", model.url, *limits) as server:
                game = self.connect(server)
                game.order(spawn(PET, "pet", 5, 5), mirror(HERO, 7, 5), mirror(2, 25, 5))
                game.wait_for(lambda: game.entity(2), "the players")
                self.assertEqual(self.talk_together(server, game, 2, HERO, HERO, HERO), ["As you like."])
                self.assertEqual([one.text for one in game.take("refusals")], ["too_far", "busy", "busy"])
                self.assertEqual(server.get("/v1/status")["talk"]["model"]["requests"], 1)

    def test_the_rate_of_a_mirrored_player_goes_with_their_id(self):
        limits = ("--model-deadline", "100s", "--model-player-rpm", 1)
        with mock_model() as model, self.serve(WORLD, "--model-url", model.url, *limits) as server:
            game = self.connect(server)
            lines = []
            for sequence, speaker in enumerate((HERO, 2, HERO), 1):
                game.order(spawn(PET, "pet", 5, 5), mirror(speaker, 7, 5), sequence=sequence)
                game.wait_for(lambda: game.update.applied == sequence, "the player")
                lines += self.talk_together(server, game, speaker)
                game.order({"remove": {"game": speaker}})
            self.assertEqual(lines, ["As you like.", "As you like.", "Squawk"])

    def test_a_long_step_answers_newcomers_and_ends_with_its_trainer(self):
        with training(write_world(self.folder, WORLD + "spawns: [{archetype: stroller, count: 400}]", ROWS)) as address:
            with closing(Peer(address, "CONTROLLER")) as first:
                first.link.send(step={"ticks": 100_000})
                with self.assertRaisesRegex(Goodbye, "one trainer at a time"):
                    Peer(address, "CONTROLLER")
            with closing(Peer(address, "CONTROLLER")) as second:
                tick = second.link.welcome.tick
                second.step()
                self.assertEqual((tick < 100_000, second.update.tick), (True, tick + 1))

    def test_it_says_goodbye_as_it_stops(self):
        with self.serve() as server:
            game = self.connect(server)
        self.assertEqual(self.goodbye(game.link).reason, "SHUTTING_DOWN")

    def test_lock_step_takes_one_trainer_at_a_time_and_outlasts_it(self):
        with training(write_world(self.folder, WORLD, ROWS)) as address:
            with closing(Peer(address, "CONTROLLER")) as first:
                self.assertTrue(first.link.welcome.is_lock_step)
                with self.assertRaisesRegex(Goodbye, "one trainer at a time"):
                    Peer(address, "CONTROLLER")
                first.step(ticks=7)
                first.link.send(step={"ticks": 10**9})
                self.assertIn("at most 100000 ticks", str(self.goodbye(first.link)))
            with closing(Peer(address, "CONTROLLER")) as second:
                self.assertEqual(second.link.welcome.tick, 7)


if __name__ == "__main__":
    unittest.main()
