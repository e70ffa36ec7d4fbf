"""The Python client shares no code with the server, so it also tests docs/protocol.md."""

import math
import os
import subprocess
import sys
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from library import make_admission
from product import PATIENCE_S, serving
from python_player import EXAMPLE, GENERATED

from client import ACTIONS, ARCHETYPES, CROUCH, KEYS, RUN, Client  # on the path once python_player has been imported

ATTACK = 1
WORLD = """
level: builtin:demo/town.obj
spawn_points:
  square: {at: [40, 0, 45], radius: 0}
blackboard:
  awake: {type: bool, replicated: true, initial: true}
  debt: {type: integer, replicated: true, initial: -7}
  mood: {type: number, replicated: true, initial: 0.25}
  motto: {type: text, replicated: true, initial: née à Paris}
  home: {type: position, replicated: true, initial: [1, 2, -3]}
  weather: {type: text, scope: world, replicated: true, initial: rain}
weapons:
  dagger: {damage: 25, range: 3, wind_up: 100ms}
archetypes:
  player: {weapon: dagger}
  dummy: {health: 80}
spawns:
  - {archetype: dummy, at: [41.5, 0, 45], radius: 0}
  - {archetype: player, at: square}
"""


def walk(server, *args, token=""):
    return subprocess.run(
        [sys.executable, "-B", EXAMPLE / "walk.py", "127.0.0.1", str(server.port), "--seconds", "1", *args],
        env={**os.environ, "PYTHONPATH": GENERATED.name, "NPCD_TOKEN": token},
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )


def step_until(client, condition, **steering):
    for _ in range(PATIENCE_S * client.welcome.tick_rate):
        if condition():
            return
        client.step(**steering)
    raise AssertionError("gave up waiting")


class PythonClient(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def join(self, server):
        client = self.enterContext(closing(Client("127.0.0.1", server.port)))
        step_until(client, lambda: client.checks_passed > 0)
        return client

    def test_it_joins_with_a_token_and_encryption_and_plays(self):
        admission = make_admission(self.folder)
        key, token = admission.public_key, admission.token
        with serving(env=admission.server_variables) as server:
            impostor = walk(server, "--server-key", key[::-1], token=token)
            played = walk(server, "--server-key", key, token=token)
            again = walk(server, "--server-key", key, token=token)
            network = server.get("/v1/status")["network"]

        self.assertIn("does not have the key", impostor.stderr)
        self.assertEqual(played.returncode, 0, played.stderr)
        self.assertRegex(played.stdout, r"you at .* facing 90")
        self.assertIn("door keep is locked", played.stdout)
        self.assertIn("a stone was thrown", played.stdout)
        self.assertRegex(played.stdout, r"[1-9]\d* checks passed")
        self.assertIn("token", again.stderr)
        self.assertEqual([network[name] for name in ("joins", "deeds", "bad_messages", "forged_packets")], [1, 1, 0, 0])

    def test_its_replica_passes_checks_as_the_demo_comes_and_goes(self):
        with serving("--view-distance", 15) as server:
            client = self.join(server)
            first = set(client.replica.entities)
            step_until(client, lambda: first - set(client.replica.entities), move_z=-1, gait=RUN)
            step_until(client, lambda: set(client.replica.entities) - first, move_z=-1, gait=RUN)
            passed = client.checks_passed
            step_until(client, lambda: client.checks_passed >= passed + 3, move_z=1, gait=CROUCH)

    def test_it_reads_keys_and_wounds_and_notices_a_wrong_replica(self):
        (self.folder / "world.yaml").write_text(WORLD)
        with serving(self.folder / "world.yaml") as server:
            client = self.join(server)
            in_view = client.replica.entities.values()
            entities = {client.name(ARCHETYPES, it.groups["identity"][1]): it for it in in_view}
            dummy = entities["dummy"]
            self.assertLess(math.dist(client.position(dummy), server.positions()[0]), 0.06)
            self.assertEqual(
                {client.name(KEYS, number): value for number, value in dummy.keys().items()},
                {"awake": True, "debt": -7, "mood": 0.25, "motto": "née à Paris", "home": (1, 2, -3)},
            )
            self.assertEqual(list(client.world_keys.values()), ["rain"])

            client.do(kind=ATTACK, target_slot=dummy.slot, target_generation=dummy.groups["identity"][0])
            step_until(client, lambda: dummy.groups["health"] == [55, 80], yaw=1.57)
            self.assertEqual(client.name(ACTIONS, entities["player"].groups["action"][0]), "attack")
            passed = client.checks_passed
            step_until(client, lambda: client.checks_passed > passed)

            dummy.groups["wielded"] = [9]
            with self.assertRaisesRegex(ConnectionError, "failed the server's check"):
                step_until(client, lambda: False)


if __name__ == "__main__":
    unittest.main()
