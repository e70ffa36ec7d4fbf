"""What makes the bots a load tester: ramps, churn, admission, progress and thresholds."""

import json
import os
import pty
import re
import shlex
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from product import NPCD, fetch, finish, run, serving, start, wait_for

SECRET = "thirty-two bytes of it, at the very least"
LONG = 50  # seconds; a run that is stopped once it has done enough
SIDE = 100
FIELD = f"type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n" + ("." * SIDE + "\n") * SIDE


def command(server, *args):
    return "bots", "--connect", f"127.0.0.1:{server.port}", *args


def play(server, *args, env=None):
    done = run(*command(server, "--json", *args), env=env)
    return done, json.loads(done.stdout)


def network(server):
    return server.get("/v1/status")["network"]


class Load(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(suffix=" it's")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def begin(self, server, *args):
        bots = start(*command(server, "--json", "--seconds", LONG, *args))
        self.addCleanup(bots.kill)
        return bots

    def stop(self, bots):
        bots.send_signal(signal.SIGINT)
        done = finish(bots)
        return done, json.loads(done.stdout)

    def credentials(self):
        (self.folder / "secret").write_text(SECRET)
        key = run("key", self.folder / "key").stdout.strip()
        return self.folder / "secret", self.folder / "key", key

    def test_a_ramp_holds_back_those_whose_time_has_not_come(self):
        with serving("--npcs", 10) as server:
            bots = self.begin(server, "--players", 4, "--ramp", "60min")
            wait_for(lambda: network(server)["snapshots"] > 20, "the first to play")
            done, report = self.stop(bots)
            self.assertEqual((done.returncode, report["connected"], network(server)["joins"]), (1, 1, 1))
            self.assertIn("3 of 4 bots did not get in", done.stderr)
            self.assertIn("the run ended first", done.stderr)

            done, report = play(server, "--players", 4, "--ramp", 1, "--seconds", 1.5)
            self.assertEqual((done.returncode, report["join_ms"]["samples"]), (0, 4))
            self.assertGreaterEqual(report["seconds"], 2.5)

    def test_players_leave_and_new_ones_join_with_new_tokens(self):
        secret, _, _ = self.credentials()
        with serving("--npcs", 10, "--token-secret-file", secret) as server:
            bots = self.begin(server, "--players", 5, "--leave-after", "400ms", "--token-secret-file", secret)
            wait_for(lambda: network(server)["joins"] >= 20, "four players for each bot")
            done, report = self.stop(bots)
            self.assertEqual((done.returncode, report["connected"], report["resumed"]), (0, 5, 0), done.stderr)
            self.assertGreaterEqual(report["left"], 15)
            self.assertIn(report["joined"] - report["left"], range(6))
            self.assertEqual(network(server)["reconnections"], 0)

    def test_those_who_lose_the_connection_resume_as_the_same_players(self):
        _, key_file, key = self.credentials()
        with serving("--npcs", 10, "--server-key-file", key_file) as server:
            bots = self.begin(server, "--players", 5, "--disconnect-after", 0.5, "--outage", 0.2, "--server-key", key)
            wait_for(lambda: network(server)["reconnections"] >= 15, "them to come back")
            done, report = self.stop(bots)
            self.assertEqual((done.returncode, report["dropped"], report["desyncs"]), (0, 0, 0), done.stderr)
            self.assertGreaterEqual(report["resumed"], 10)
            self.assertEqual(report["resume_ms"]["samples"], report["resumed"])
            self.assertEqual((report["joined"], network(server)["joins"]), (5, 5))

    def test_one_that_cannot_resume_is_dropped(self):
        with serving("--npcs", 10, "--reconnect-grace", 0) as server:
            done, report = play(server, "--players", 2, "--disconnect-after", 0.1, "--outage", 0, "--seconds", LONG)
            self.assertEqual((done.returncode, report["dropped_for"], report["resumed"]), (1, {"lost": 2}, 0))

    def test_they_gather(self):
        (self.folder / "field.map").write_text(FIELD)
        world = self.folder / "world.yaml"
        world.write_text(
            "level: field.map\nsettings: {view_distance: 22}\narchetypes: {player: {speed: {run: 20}}}\n"
            "spawns: [{archetype: player, at: [50, 0, 50], radius: 45}]\n"
        )
        for flags in (["--gather"], ["--gather-at", "15;0;15"]):
            with self.subTest(flags), serving(world) as server:
                bots = self.begin(server, "--players", 6, "--mix", "idle", *flags)
                wait_for(lambda: [each["in_view"] for each in server.get("/v1/players")["players"]] == [6] * 6, "all")
                done, report = self.stop(bots)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertGreater(report["metres_per_player"], 5)

    def test_the_command_that_a_locked_server_suggests_gets_in(self):
        secret, key_file, _ = self.credentials()
        terms = ("--server-key-file", key_file, "--audience", "eu west", "--game-version", "1.2 (beta)")
        for flags, env in ((("--token-secret-file", secret), {}), ((), {"NPCD_TOKEN_SECRET": SECRET})):
            with self.subTest(flags), serving("--npcs", 10, *terms, *flags, env=env) as server:
                self.assertNotIn(SECRET, server.banner)
                self.assertEqual("NPCD_TOKEN_SECRET" in server.banner, bool(env))
                words = shlex.split(re.search(r".* bots --connect .*", server.banner)[0])
                bots = start(*words[1:], env=env)
                self.addCleanup(bots.kill)
                wait_for(lambda: bots.poll() is not None or server.get("/v1/status")["players"] == 20, "the bots")
                players = server.get("/v1/players")["players"]
                self.assertEqual(len({each["player"] for each in players if each["encrypted"]}), 20)
                bots.terminate()
                finish(bots)

    def test_refusals_are_counted_by_reason_and_say_what_to_give(self):
        secret, key_file, key = self.credentials()
        locks = ("--token-secret-file", secret, "--server-key-file", key_file, "--game-version", 7)
        flags = ["--players", 3, "--seconds", LONG]
        with serving("--npcs", 10, *locks) as server:
            for reason, advice, remedy in (
                ("encryption", "give --server-key", ["--server-key", key]),
                ("wrong_game_version", "--game-version", ["--game-version", 7]),
                ("bad_token", "give --token-secret-file", ["--token-secret-file", secret, "--audience", "other"]),
                ("bad_token", "--audience", ["--server-key", run("key", self.folder / "other").stdout.strip()]),
                ("not_authentic", "does not have the key", []),
            ):
                done, report = play(server, *flags)
                self.assertEqual((done.returncode, report["turned_away_for"]), (1, {reason: 3}))
                self.assertIn(advice, done.stderr)
                flags += remedy
            self.assertIn("Turned away  3 not_authentic\n", run(*command(server, *flags)).stdout)

    def test_failures_may_be_allowed_and_each_is_counted_by_reason(self):
        with serving("--npcs", 10, "--max-players", 2) as server:
            for allowed, status in ((2, 1), (3, 0)):
                wait_for(lambda: server.get("/v1/status")["players"] == 0, "an empty server")
                before = network(server)
                bots = self.begin(server, "--players", 4, "--max-failures", allowed)
                wait_for(lambda: network(server)["refusals"] == before["refusals"] + 2, "two refusals")
                server.wait_ticks(20)
                avatar = server.get("/v1/players")["players"][0]["avatar"]
                fetch(server.admin_port, f"/v1/kick?avatar={avatar}", "POST")
                wait_for(lambda: network(server)["connections"] == 1, "it to hear")
                done, report = self.stop(bots)
                self.assertEqual((report["turned_away_for"], report["dropped_for"]), ({"full": 2}, {"kicked": 1}))
                self.assertEqual(done.returncode, status, done.stderr)

    def test_thresholds_set_the_exit_status(self):
        short = ("--players", 2, "--seconds", 2)
        loose = ("--max-join", 60, "--max-response", 60, "--max-gap", 60, "--max-kbit", 100000)
        tight = ("--max-join", "70ms", "--max-response", "70ms", "--max-gap", "5ms", "--max-kbit", 1)
        with serving("--npcs", 10) as server:
            done, report = play(server, *short, *loose)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(list(report["thresholds"]), ["join_ms", "response_ms", "gap_ms", "kbit"])
            for name, finding in report["thresholds"].items():
                self.assertAlmostEqual(finding["value"], report[name]["p99"], delta=0.051)

            done, report = play(server, *short, *tight, "--delay", "40ms", "--percentile", 100, "--max-resume", 60)
            self.assertEqual((done.returncode, report["connected"], report["dropped"]), (1, 2, 0))
            self.assertEqual([finding["passed"] for finding in report["thresholds"].values()], [False] * 5)
            self.assertRegex(done.stderr, r"input response: [\d.]+ ms at p100 is over the limit of 70\n")
            self.assertIn("time to resume: it has a limit, and was never measured", done.stderr)

    def test_checks_can_be_made_rare(self):
        with serving("--npcs", 10) as server:
            done, report = play(server, "--players", 3, "--seconds", 2, "--check-every", "10min")
            self.assertEqual((done.returncode, report["checks_made"]), (0, 3))

    def test_bots_that_were_held_up_own_up_to_it(self):
        with serving("--npcs", 10) as server:
            bots = self.begin(server, "--players", 2)
            wait_for(lambda: network(server)["snapshots"] > 20, "them to play")
            bots.send_signal(signal.SIGSTOP)
            time.sleep(1)
            bots.send_signal(signal.SIGCONT)
            server.wait_ticks(10)
            done, report = self.stop(bots)
            self.assertEqual((done.returncode, report["kept_up"]), (0, False), done.stderr)
            self.assertGreater(report["lag_ms"]["max"], 900)
            self.assertIn("the bots could not keep up", done.stderr)

    def test_progress_is_plain_lines_in_a_log_and_one_line_on_a_terminal(self):
        line = r"\d/2 s: \d in, 0 failed, 0 desyncs, \d+ kbit/s; [^\r\n]+"
        with serving("--npcs", 10) as server:
            words = [str(word) for word in command(server, "--players", 2, "--seconds", 2, "--progress", 0.25)]
            done = run(*words)
            self.assertRegex(done.stderr, rf"\A({line}\n){{2}}")
            self.assertRegex(done.stdout, r"p50 +p90 +p99 +max\ntime to join +ms( +[\d.]+){4}\n")
            self.assertNotIn(" in, ", run(*words, "--seconds", 0.5, "--progress", 0).stderr)

            terminal, its_end = pty.openpty()
            with open(terminal, "rb", 0) as screen, open(its_end, "wb") as stderr:
                subprocess.run([NPCD, *words], stdout=subprocess.DEVNULL, stderr=stderr, env={"TERM": "xterm"})
                os.set_blocking(terminal, False)
                shown = screen.read().decode()
            self.assertRegex(shown, rf"\A(\r\x1b\[K{line}){{2,}}\r\x1b\[K")

    def test_a_secret_key_is_not_taken_for_the_public_one_or_shown(self):
        _, key_file, _ = self.credentials()
        secret_key = key_file.read_text().strip()
        with serving("--npcs", 10) as server:
            done = run(*command(server, "--server-key", secret_key))
        self.assertEqual(done.returncode, 2)
        self.assertIn("must be the public key", done.stderr)
        self.assertNotIn(secret_key[-20:], done.stderr)


if __name__ == "__main__":
    unittest.main()
