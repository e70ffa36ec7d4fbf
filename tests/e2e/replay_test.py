"""Recordings, and what npcd replay and npcd test make of them."""

import shutil
import tempfile
import unittest
from pathlib import Path

from incident import edit, new_game, post, replay, stir_up
from parts import TICKS, pack, unpack
from product import run, serving

SECRET = "correct horse battery staple 0123456789"


class Replay(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.recording = cls.folder / "night.npcdrec"
        secret = {"NPCD_TOKEN_SECRET": SECRET}
        live = cls.folder / "live"
        options = ("--record", cls.recording, "--save-interval", "2s", "--flight-time", "3s", "--seed", 7)
        with serving(new_game(live), *options, "--flight-dir", cls.folder / "flights", env=secret) as server:
            cls.reload_tick = stir_up(server, live, 8, secret)
            cls.flight = post(server, "/v1/flight")
            cls.seen = server.get("/v1/agents?limit=1000")

        # The file alone must be enough.
        cls.game = live.rename(cls.folder / "game")
        cls.whole = replay(cls.recording, "--agents")
        cls.ids = {agent["archetype"]: agent["id"] for agent in cls.whole["agents"]}

    def edited_game(self, *changes):
        game = Path(tempfile.mkdtemp(dir=self.folder)) / "game"
        shutil.copytree(self.game, game)
        for change in changes:
            edit(game, *change)
        return game / "world.yaml"

    def expect_failure(self, status, words, *args):
        done = run(*args)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(words, done.stderr)

    def test_it_replays_to_one_hash_with_any_threads_and_either_kernel_and_from_any_state(self):
        self.assertEqual((self.whole["diverged_at"], self.whole["reloads"], self.whole["file"]), (None, 1, "whole"))
        self.assertEqual(self.whole["verified_to"], self.whole["last_tick"])
        self.assertGreaterEqual(self.whole["hashes_compared"], self.whole["ticks"] // 30)
        for threads, kernel in ((1, "portable"), (2, "auto"), (4, "portable")):
            self.assertEqual(
                replay(self.recording, "--threads", threads, "--kernel", kernel)["hash"], self.whole["hash"]
            )

        parts = replay(self.recording, "--list")["parts"]
        self.assertEqual([part["tick"] for part in parts if part["kind"] == "reload"], [self.reload_tick])
        states = [part["tick"] for part in parts if part["kind"] == "state"]
        for tick in (states[1], states[-1]):
            report = replay(self.recording, "--from", tick + 1)
            self.assertEqual((report["first_tick"], report["hash"]), (tick, self.whole["hash"]))
        self.assertGreater(states[-1], self.reload_tick)

    def test_at_a_tick_everyone_is_where_the_server_said(self):
        replayed = {
            agent["id"]: agent for agent in replay(self.recording, "--until", self.seen["tick"], "--agents")["agents"]
        }
        self.assertGreater(len(self.seen["agents"]), 100)
        for agent in self.seen["agents"]:
            self.assertEqual(replayed[agent["id"]]["state"], agent["state"])
            for here, there in zip(replayed[agent["id"]]["position"], agent["position"]):
                self.assertAlmostEqual(here, there, delta=0.0011)

    def test_the_flight_recorder_has_the_last_seconds(self):
        report = replay(self.flight["file"])
        self.assertEqual((report["first_tick"], report["last_tick"]), (self.flight["first_tick"], self.flight["tick"]))
        self.assertGreater(report["first_tick"], 0)
        self.assertGreaterEqual(report["ticks"], 90)
        self.assertEqual(report["hash"], replay(self.recording, "--until", report["last_tick"])["hash"])

    def test_it_holds_no_secret_and_no_players_id(self):
        plain = b"".join(part[3] for part in unpack(self.recording)[1])
        self.assertIn(b"rampart_sentry", plain)
        for private in (SECRET.encode(), b"bot-", b"eyJhbGci"):
            self.assertNotIn(private, plain)

    def test_a_changed_input_is_found_at_the_next_hash(self):
        start, parts = unpack(self.recording)
        part = [part for part in parts if part[0] == TICKS][2]
        part[3] = b"\x0a\x04\x08\x02\x18\x63" + part[3]  # player 99 joins
        pack(self.folder / "forged.npcdrec", start, parts)
        report = replay(self.folder / "forged.npcdrec", status=1)
        self.assertEqual((report["verified_to"], report["diverged_at"]), (part[1], part[1] + 30))
        self.assertIn("DIVERGED", run("replay", self.folder / "forged.npcdrec").stdout)

    def test_a_cut_one_replays_up_to_the_cut_and_others_get_a_clear_error(self):
        whole, path = self.recording.read_bytes(), self.folder / "hurt.npcdrec"
        path.write_bytes(whole[: len(whole) * 2 // 3])
        report = replay(path)
        self.assertEqual((report["file"], report["diverged_at"]), ("cut", None))
        self.assertTrue(0 < report["ticks"] < self.whole["ticks"])

        for data, words in (
            (b"", "the file is empty"),
            (whole[:5000], "the recording is cut short"),
            (whole[:-100] + bytes([whole[-100] ^ 1]) + whole[-99:], "the recording has been altered"),
            (whole.replace(b"\r\n", b"\n"), "this is not a recording or a checkpoint"),
            (whole[:8] + b"\x02" + whole[9:], "format version 2, and this npcd reads up to 1; use a newer npcd"),
        ):
            path.write_bytes(data)
            self.expect_failure(1, words, "replay", path)
        self.expect_failure(1, "cannot read it", "replay", self.folder / "none")
        self.expect_failure(1, "before tick 999999", "replay", self.recording, "--until", 999999)
        self.expect_failure(1, "it begins at tick", "replay", self.flight["file"], "--until", 1)
        self.expect_failure(1, "there is no agent 999999", "replay", self.recording, "--explain", 999999)
        self.expect_failure(2, "--from is after --until", "replay", self.recording, "--from", 9, "--until", 8)

    def explain(self, archetype):
        report = replay(self.recording, "--explain", self.ids[archetype])
        self.assertEqual(report["hash"], self.whole["hash"])
        remarks = {topic: said for task in report["explanation"]["running"] for topic, said in task["remarks"].items()}
        return report["explanation"], remarks

    def test_an_agent_is_explained_with_its_scores_or_its_plan(self):
        cat, remarks = self.explain("cat")
        self.assertEqual(
            [score["name"] for score in remarks["scores"] if score["current"]], [cat["running"][1]["name"]]
        )
        self.assertTrue(any(decision["text"].startswith("chose ") for decision in cat["decisions"]))
        self.assertIn("fed_at", cat["blackboard"]["agent"])
        self.assertIn("intruder", cat["blackboard"]["squad"])

        looter, remarks = self.explain("looter")
        self.assertEqual([step["name"] for step in remarks["plan"] if step["current"]], [looter["running"][1]["name"]])
        self.assertEqual(sum(goal["current"] for goal in remarks["goals"]), 1)
        self.assertEqual(sum(method["current"] for method in self.explain("captain")[1]["methods"]), 1)

        text = run("replay", self.recording, "--explain", self.ids["looter"]).stdout
        self.assertRegex(
            text, r"(?s)Agent \d+ \(looter\).*Perceives.*Blackboard.*Running.*\| plan:.*\*.*Latest decisions"
        )

    def test_every_kind_of_agent_can_be_explained(self):
        for archetype, id in self.ids.items():
            self.assertIn(
                f"Agent {id} ({archetype})",
                run("replay", self.recording, "--from", self.whole["last_tick"], "--explain", id).stdout,
            )

    def test_an_edit_that_changes_nothing_shows_no_difference_though_it_restarts_a_brain(self):
        world = self.edited_game(
            ("brains/looter.yaml", "goals:", "goals:\n  idle: {wants: sold, when: '0'}"),
            ("world.yaml", "items:\n", "items:\n  rope: {}\n"),
            ("world.yaml", "  sentry:\n    brain", "  statue: {}\n  sentry:\n    brain"),
            ("world.yaml", "influence:\n", "influence:\n  unused: {from: allies}\n"),
        )
        report = replay(self.recording, "--world", world)
        self.assertEqual(
            report["edited"], {"first_tick": self.reload_tick, "restarted": 1, "difference": None, "explanation": None}
        )
        self.assertEqual(report["last_tick"], self.whole["last_tick"])
        text = run("replay", self.recording, "--world", world).stdout
        self.assertIn(f"The edit restarts 1 brain, at tick {self.reload_tick} in both runs.", text)

    def test_a_key_that_nobody_uses_shows_no_difference_though_it_wakes_every_brain(self):
        world = self.edited_game(("world.yaml", "blackboard:\n", "blackboard:\n  unused: number\n"))
        edited = replay(self.recording, "--world", world)["edited"]
        self.assertEqual((edited["restarted"], edited["difference"]), (0, None))

    def test_an_edit_that_disturbs_no_brain_leaves_the_recorded_run_true(self):
        report = replay(self.recording, "--world", self.edited_game(("world.yaml", "items:\n", "items:\n  rope: {}\n")))
        self.assertEqual((report["hash"], report["verified_to"]), (self.whole["hash"], self.whole["last_tick"]))

    def test_restarting_a_brain_in_the_recorded_run_takes_nothing_else_of_the_edit_there(self):
        start = ("--from", self.reload_tick + 1)
        world = self.edited_game(
            ("brains/cat.yaml", "min_time: 2s", "min_time: 1s"), ("world.yaml", "count: 95", "count: 80")
        )
        report = replay(self.recording, "--world", world, *start, "--agents", status=1)
        truth = replay(self.recording, "--until", report["last_tick"], "--agents")
        self.assertEqual((report["edited"]["restarted"], report["edited"]["difference"]["aspect"]), (1, "presence"))
        self.assertIn(report["edited"]["difference"]["agent"], [agent["id"] for agent in truth["agents"]])
        self.assertEqual(
            [(agent["id"], agent["position"]) for agent in report["agents"]],
            [(agent["id"], agent["position"]) for agent in truth["agents"]],
        )

    def test_an_edit_is_traced_to_the_first_agent_and_tick_that_it_changes(self):
        world = self.edited_game(
            (
                "brains/cat.yaml",
                "options:",
                "options:\n  sulk: {weight: 99, consider: {input: 'time > %g'}, do: {Wait: 1h}}"
                % (self.reload_tick / 30 + 2.5),
            )
        )
        report = replay(self.recording, "--world", world, "--explain", self.ids["cat"], status=1)
        difference = report["edited"]["difference"]
        self.assertEqual(
            (difference["agent"], difference["aspect"], difference["edited"]), (self.ids["cat"], "state", "sulk")
        )
        self.assertGreater(difference["tick"], self.reload_tick + 75)
        self.assertEqual(
            (report["explanation"]["state"], report["edited"]["explanation"]["state"]), (difference["recorded"], "sulk")
        )

    def test_from_the_first_tick_the_edited_world_starts_afresh(self):
        world = new_game(self.folder / "first")
        report = replay(self.recording, "--world", world, "--from", 0)
        self.assertEqual((report["edited"]["difference"], report["last_tick"]), (None, self.reload_tick))

        edit(world.parent, "world.yaml", "{archetype: cat, at: [27, 0, 39]}", "{archetype: cat, at: [29, 0, 39]}")
        difference = replay(self.recording, "--world", world, "--from", 0, status=1)["edited"]["difference"]
        self.assertEqual((difference["tick"], difference["archetype"], difference["aspect"]), (0, "cat", "position"))

        edit(world.parent, "world.yaml", "doors:\n", "doors:\n  new: {at: [40, 0, 30], size: [2, 2, 1]}\n")
        self.expect_failure(1, "the door 'new' was added; only edits", "replay", self.recording, "--world", world)

    def test_a_server_can_go_on_from_any_tick(self):
        state = self.folder / "state"
        replay(self.recording, "--until", self.reload_tick + 10, "--state-dir", state)
        with serving(self.game / "world.yaml", "--state-dir", state, "--seed", 7) as server:
            server.wait_ticks(2)
            self.assertEqual(server.get("/v1/status")["players"], 0)
        self.assertRegex(server.log, rf"at tick {self.reload_tick + 10}: \d+ NPCs go on, 0 start afresh")

    def scenario(self, text):
        path = Path(tempfile.mkdtemp(dir=self.folder)) / "incident.yaml"
        path.write_text(text)
        return path

    def test_a_scenario_starts_at_a_tick_and_its_players_do_as_they_did(self):
        start, end = self.reload_tick + 5, self.reload_tick + 65
        before, after = (
            {agent["id"]: agent for agent in replay(self.recording, "--until", tick, "--agents")["agents"]}
            for tick in (start, end)
        )
        avatars = [id for id in before if before[id]["archetype"] == "player" and id in after]
        runner = max(avatars, key=lambda id: abs(before[id]["position"][0] - after[id]["position"][0]))
        self.assertNotEqual(before[runner]["position"], after[runner]["position"])

        cast = {"runner": runner, "tom": self.ids["cat"]}
        head = f"recording: {{file: ../night.npcdrec, tick: {start}, cast: {cast}}}\n"
        expect = "duration: 2s\nexpect:\n"
        for name, id in cast.items():
            place = ";".join(map(str, after[id]["position"]))
            is_there = f"time * 30 > {end - 0.5} && distance('{place}') < 0.002"
            expect += f'  - {{who: {name}, within: 2s, that: "{is_there}"}}\n'
        for world in ("", "world: ../game/world.yaml\n"):
            path = self.scenario(head + world + expect)
            for command in ("test", "check"):
                done = run(command, path)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_an_incident_fails_as_a_scenario_until_the_world_is_mended(self):
        text = (
            f"recording: {{file: ../night.npcdrec, tick: {self.reload_tick}, cast: {{tom: {self.ids['cat']}}}}}\n"
            "players: {visitor: {at: [40, 0, 8], script: [{walk_to: [40, 0, 10]}]}}\n"
            "expect:\n  - {who: tom, within: 3s, state: sulk}\n"
            "  - {who: visitor, within: 3s, that: distance('40;0;10') < 0.6}\n"
        )
        sulks = "options:\n  sulk: {weight: 99, consider: {input: '%d'}, do: {Wait: 1h}}"
        done = run(
            "test", self.scenario(f"world: {self.edited_game(('brains/cat.yaml', 'options:', sulks % 0))}\n{text}")
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn(f"seed 7, tick {self.reload_tick + 90} (3.00s at 30 Hz)\n  tom is at", done.stdout)
        done = run(
            "test", self.scenario(f"world: {self.edited_game(('brains/cat.yaml', 'options:', sulks % 1))}\n{text}")
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_mistakes_in_such_a_scenario_are_explained(self):
        for recording, more, words in (
            ("{file: none}", "", "incident.yaml:1:12: cannot start from"),
            ("{file: ../night.npcdrec, tick: 999999}", "", "; give an earlier one"),
            ("{file: ../night.npcdrec, cast: {tom: 999999}}", "", "nobody has the id '999999' at tick 0"),
            ("{file: ../night.npcdrec, tik: 1}", "", "did you mean 'tick'"),
            ("{file: ../night.npcdrec}", "level: {field: 9}", "the recording has its own level"),
            ("{file: ../night.npcdrec}", "doors: {new: {at: [40, 0, 30], size: [2, 2, 1]}}", "add 'world:'"),
        ):
            path = self.scenario(
                f"recording: {recording}\n{more}\nexpect: [{{who: cat, within: 1s, that: speed > 0}}]\n"
            )
            self.expect_failure(1, words, "test", path)


if __name__ == "__main__":
    unittest.main()
