"""Each kind of bot really plays, over real sockets, and the admin port shows the fight."""

import json
import tempfile
import unittest
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

from product import finish, run, serving, start, wait_for

SIDE = 20
FIELD = f"type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n" + ("." * SIDE + "\n") * SIDE
MOST_ROUNDS = 8

ARENA = """
level: field.map
blackboard:
  mood: {type: text, replicated: true}
  round: {type: integer, scope: world, initial: 3, replicated: true}
  secret: {type: integer, initial: 1}
factions: {watch: {enemies: player}}
weapons:
  sword: {damage: 30, wind_up: 200ms, cooldown: 500ms}
  sling: {damage: 20, ranged: true, range: 30, arc: 360}
machines:
  slinger:
    states:
      wait: {do: Scan, to: {shoot: sees_target}}
      shoot: {enter: "mood = 'cross'", do: [{Say: halt}, {Attack: "{target}"}], to: wait}
archetypes:
  player: {health: 40, weapon: sword, body_lasts: 500ms}
  dozer: {health: 50, body_lasts: 500ms}
  slinger:
    faction: watch
    weapon: sling
    brain: slinger
    sight: {range: 30, cone: 360}
    meters: {alarm: {fill: 100, drain: 10}}
spawns:
  - {archetype: slinger, count: 2}
  - {archetype: dozer, count: 16, respawn: 500ms}
"""

# What each kind must have done sooner or later, and what it must never do.
DOES = {
    "walk": ["metres"],
    "sneak": ["metres_crouched", "takedowns", "kills"],
    "fight": ["metres", "attacks", "hits", "kills"],
    "idle": ["hits_taken", "deaths", "respawns", "barks"],
}
NEVER = {
    "walk": ["metres_crouched", "attacks", "takedowns", "kills"],
    "sneak": ["attacks", "hits"],
    "fight": ["metres_crouched", "takedowns"],
    "idle": ["metres", "attacks", "takedowns", "kills", "refusals"],
}


@contextmanager
def arena():
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "field.map").write_text(FIELD)
        (Path(folder) / "world.yaml").write_text(ARENA)
        with serving(Path(folder) / "world.yaml") as server:
            yield server


def bots(server, *args):
    return run("bots", "--connect", f"127.0.0.1:{server.port}", *args)


class Play(unittest.TestCase):
    def test_each_kind_of_bot_plays_in_its_own_way_with_no_desync(self):
        totals = defaultdict(Counter)
        with arena() as server:
            for seed in range(MOST_ROUNDS):
                done = bots(server, "--players", 8, "--seconds", 5, "--seed", seed, "--json")
                self.assertEqual(done.returncode, 0, done.stderr)
                report = json.loads(done.stdout)
                self.assertEqual((report["desyncs"], report["events_missed"]), (0, 0))
                self.assertEqual(report["kills"], sum(kind["kills"] for kind in report["kinds"].values()))
                for kind, record in report["kinds"].items():
                    totals[kind].update(record)
                undone = [(kind, deed) for kind in DOES for deed in DOES[kind] if totals[kind][deed] == 0]
                if not undone:
                    break
            network = server.get("/v1/status")["network"]

        self.assertEqual(undone, [])
        self.assertEqual([(kind, deed) for kind in NEVER for deed in NEVER[kind] if totals[kind][deed] > 0], [])
        self.assertGreaterEqual(network["deeds"], totals["fight"]["attacks"] + totals["sneak"]["takedowns"])
        self.assertGreaterEqual(network["events"], totals["idle"]["barks"])
        self.assertEqual(network["bad_messages"], 0)

    def test_the_mix_sets_how_many_there_are_of_each_kind(self):
        with arena() as server:
            done = bots(server, "--players", 8, "--seconds", 2, "--mix", "sneak=3,idle,walk=0")
            self.assertRegex(done.stdout, r"walk +sneak +fight +idle\nbots +0 +6 +0 +2\n")
            for mix in ("", "dance", "sneak=0", "sneak=1.5", "sneak=-1", "sneak,", "sneak=,fight"):
                done = bots(server, "--mix", mix)
                self.assertEqual(done.returncode, 2, mix)
                self.assertIn("--mix", done.stderr)

    def test_the_list_of_agents_has_health_targets_actions_and_replicated_keys(self):
        with arena() as server:
            listing = server.get("/v1/agents")
            slinger, dozer = listing["agents"][0], listing["agents"][-1]
            self.assertEqual(listing["keys"], {"round": 3})
            self.assertEqual((slinger["target"], slinger["action"], slinger["keys"]), (None, None, {}))
            self.assertEqual((dozer["health"], dozer["max_health"]), (50, 50))
            self.assertNotIn("health", slinger)

            seen = []

            def has_seen_an_attack():
                slinger = server.get("/v1/agents?limit=1")["agents"][0]
                if slinger["target"] and slinger["action"] and "alarm" in slinger["keys"]:
                    seen.append(slinger)
                return seen

            players = start("bots", "--connect", f"127.0.0.1:{server.port}", "--mix", "idle", "--seconds", 60)
            try:
                wait_for(has_seen_an_attack, "an attack")
            finally:
                players.terminate()
                finish(players)

        action = seen[0]["action"]
        self.assertEqual((action["name"], action["item"], action["ticks"]), ("attack", "sling", 18))
        self.assertGreater(seen[0]["target"], 18)
        self.assertEqual((sorted(seen[0]["keys"]), seen[0]["keys"]["mood"]), (["alarm", "mood"], "cross"))


if __name__ == "__main__":
    unittest.main()
