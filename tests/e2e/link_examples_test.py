"""The example game server and the example policy, run as their documentation says."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from unittest import mock

from linked import ANY_LINK, CONTROLLER_SECRET, EXAMPLE, GAME_SECRET, GENERATED, SECRETS, link_address, training
from product import PATIENCE_S, finish, launch, serving

from link import connect_controller  # isort: skip

HEIST = EXAMPLE / "heist/world.yaml"
FARM = EXAMPLE / "farm/world.yaml"


class Examples(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "game.secret").write_text(GAME_SECRET + "\n")
        (self.folder / "controller.secret").write_text(CONTROLLER_SECRET + "\n")

    def start(self, script, *args):
        command = [sys.executable, "-Bu", EXAMPLE / script, *map(str, args)]
        env = {**os.environ, "PYTHONPATH": GENERATED.name}
        process = self.enterContext(
            subprocess.Popen(command, cwd=self.folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        )
        limit = threading.Timer(5 * PATIENCE_S, process.kill)
        limit.start()
        self.addCleanup(process.kill)
        self.addCleanup(limit.cancel)
        return process

    def read_until(self, process, words):
        text = ""
        while words not in text:
            line = process.stdout.readline().decode()
            self.assertTrue(line, f"it ended without saying {words!r}:\n{text}")
            text += line
        return text

    def start_game(self, address):
        return self.start("game_server.py", address, "game.secret", "--save", "save.json", "--patience", PATIENCE_S)

    def crash(self, server):
        server.process.send_signal(signal.SIGKILL)
        finish(server.process)

    def test_the_heist_is_played_to_its_end(self):
        with serving(HEIST, *ANY_LINK, env=SECRETS) as server:
            game = self.start_game(link_address(server.banner))
            story = self.read_until(game, "health left")
            self.assertEqual(game.wait(), 0)
            status = server.get("/v1/status")["link"]
        self.assertEqual(re.findall(r"stage: (\w+)", story), ["sneak", "steal", "fight", "flee", "escaped"])
        self.assertRegex(story, r'(?s)"What was that\?".*"Put that back!".*fireball hits.*stabs the warden')
        self.assertGreaterEqual(status["requests"], 2)
        self.assertNotIn("refused", story.split("stage: fight")[0])
        self.assert_fails(self.start_game("127.0.0.1:0"), "is over; delete that file")

    def assert_fails(self, process, words):
        (line,) = process.stdout.read().decode().splitlines()
        self.assertIn(words, line)
        self.assertEqual(process.wait(), 1)

    def test_a_wrong_secret_or_the_wrong_kind_of_server_is_told_in_one_line(self):
        (self.folder / "fox.json").write_text(str([0] * 8))
        with training(FARM) as lock_step, serving(FARM, *ANY_LINK, env=SECRETS) as server:
            live = link_address(server.banner)
            for script, address, secret, words in [
                ("train.py", lock_step, "game.secret", "not made with the controller's secret"),
                ("play.py", live, "game.secret", "not made with the controller's secret"),
                ("train.py", live, "controller.secret", "needs an `npcd train`"),
                ("play.py", lock_step, "controller.secret", "needs an `npcd serve`"),
            ]:
                self.assert_fails(self.start(script, address, secret, "fox.json"), words)

    def test_a_controller_tries_again_until_npcd_listens(self):
        with training(FARM) as address, socket.create_connection(("127.0.0.1", int(address.split(":")[1]))) as late:
            with mock.patch("socket.create_connection", side_effect=[ConnectionRefusedError] * 2 + [late]):
                link = connect_controller(address, self.folder / "controller.secret", is_lock_step=True)
            self.assertIs(link.socket, late)

    def test_the_heist_survives_a_crash_of_the_game_and_of_npcd_with_and_without_a_checkpoint(self):
        state = ("--state-dir", self.folder / "state", "--save-interval", "1s")
        server = launch(HEIST, *ANY_LINK, *state, env=SECRETS)
        address = link_address(server.banner)
        try:
            game = self.start_game(address)
            self.read_until(game, "stage: sneak")
            game.kill()
            game.wait()
            game = self.start_game(address)
            self.assertIn("npcd holds [101, 102]", self.read_until(game, "stage: steal"))

            self.crash(server)
            server = launch(HEIST, "--link", address, *state, env=SECRETS)
            self.assertRegex(self.read_until(game, "stabs the warden"), r"(?s)lost npcd.*npcd holds \[101, 102\]")

            self.crash(server)
            server = launch(HEIST, "--link", address, env=SECRETS)
            self.assertRegex(self.read_until(game, "health left"), r"(?s)lost npcd.*npcd holds \[\].*stage: escaped")
        finally:
            self.crash(server)

    def test_a_trained_policy_beats_a_random_one_on_unseen_seeds_and_plays_live(self):
        with training(FARM) as address:
            report = self.read_until(self.start("train.py", address, "controller.secret", "fox.json"), "did better")
        trained, chance = map(float, re.search(r"trained (\S+), random (\S+)", report).groups())
        self.assertGreater(trained, chance + 0.4)
        self.assertGreaterEqual(int(re.search(r"better on (\d+) of 30", report)[1]), 27)

        with serving(FARM, *ANY_LINK, "--seed", 424242, env=SECRETS) as server:
            player = self.start(
                "play.py", link_address(server.banner), "controller.secret", "fox.json", "--decisions", 45
            )
            reward = float(self.read_until(player, "mean reward").split()[-1])
            status = server.get("/v1/status")["link"]
        self.assertGreater(reward, chance + 0.15)
        self.assertGreaterEqual(status["intents"] - status["refusals"], 40)


if __name__ == "__main__":
    unittest.main()
