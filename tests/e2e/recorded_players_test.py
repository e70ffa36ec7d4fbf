"""What recorded players do in a scenario whose world is not quite the recorded one. Their inputs are written here."""

import struct
import tempfile
import unittest
from pathlib import Path

from parts import END, TICKS, pack, unpack
from product import run, serving

WORLD = """
level: field.map
settings: {friendly_fire: true}
weapons: {knife: {damage: 10, range: 2, wind_up: 0s}}
archetypes:
  player: {health: 100, weapon: knife, speed: {walk: 5, run: 5}, acceleration: 1000}
  wolf: {health: 10}
  host: {persona: {prompt: You keep the inn., fallback_lines: [Hm]}}
spawns:
  - {archetype: player, at: [5, 0, 5], radius: 0, yaw: 90}
"""
FIELD = "type octile\nheight 30\nwidth 30\nmap\n" + ("." * 30 + "\n") * 30
LENGTH_TICKS = 120
JOIN, STEER, REMOVE, DEED, EDIT, TALK, REPLY = 2, 4, 5, 6, 7, 9, 10
ATTACK = 1
ANSWERED = 1
OBSTACLE = 4


def entry(kind, player, fields=b""):
    """As in server/store/archive.proto. Each whole number here is below 128, and so one byte."""
    body = bytes([0x08, kind, 0x18, player]) + fields
    return bytes([0x0A, len(body)]) + body


def steer(player, x):
    return entry(STEER, player, b"\x2d" + struct.pack("<f", x) + b"\x45" + struct.pack("<f", 1.5708))


def attack(player, slot, seen):
    return entry(DEED, player, bytes([0x50, slot, 0x58, 1, 0x60, ATTACK, 0x80, 0x01, seen]))


def real(tag, number):
    return tag + struct.pack("<f", number)


def text(tag, words):
    return tag + bytes([len(words)]) + words.encode()


def spawn(archetype, x, z):
    return entry(EDIT, 0, real(b"\x2d", x) + real(b"\x3d", z) + text(b"\x92\x01", archetype))


def remove(slot):
    return entry(REMOVE, 0, bytes([0x50, slot, 0x58, 1]))


def obstacle(x, z, radius):
    shape = bytes([0x88, 0x01, OBSTACLE]) + real(b"\xa5\x01", radius) + real(b"\xad\x01", 2)
    return entry(EDIT, 0, real(b"\x2d", x) + real(b"\x3d", z) + shape)


def talk(player, slot):
    return entry(TALK, player, bytes([0x50, slot, 0x58, 1]) + real(b"\x7d", 1) + text(b"\x9a\x01", "Hello"))


def reply(player, said_at, line):
    fields = bytes([0x80, 0x01, said_at]) + text(b"\x9a\x01", f'{{"line": "{line}"}}')
    return entry(REPLY, player, fields + bytes([0xB8, 0x01, ANSWERED]))


class RecordedPlayers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        (cls.folder / "field.map").write_text(FIELD)
        (cls.folder / "world.yaml").write_text(WORLD)
        with serving(cls.folder / "world.yaml", "--record", cls.folder / "empty.npcdrec"):
            pass

    def play(self, inputs, scenario, cast="ann: 1, bob: 2"):
        """Two players join at once. `inputs` is by tick, and the scenario starts at tick 1."""
        inputs = {**inputs, 0: entry(JOIN, 0) + entry(JOIN, 1) + inputs.get(0, b"")}
        ticks = b"".join(inputs.get(tick, b"") + b"\x0a\x00" for tick in range(LENGTH_TICKS))
        start, parts = unpack(self.folder / "empty.npcdrec")
        pack(self.folder / "run.npcdrec", start, [*parts[:3], [TICKS, 0, 0, ticks], [END, LENGTH_TICKS, 0, b""]])
        path = self.folder / "scenario.yaml"
        path.write_text(f"recording: {{file: run.npcdrec, tick: 1, cast: {{{cast}}}}}\n" + scenario)
        return run("test", path)

    def expect_pass(self, inputs, scenario, **options):
        done = self.play(inputs, scenario, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_they_keep_their_timing_at_any_tick_rate(self):
        self.expect_pass(
            {31: steer(1, 1), 91: steer(1, 0)},
            "tick_rates: [15, 30, 50, 120]\nduration: 4s\nexpect:\n"
            "  - {who: bob, until: 0.9s, always: distance('5;0;5') < 1}\n"
            "  - {who: bob, from: 3.2s, always: distance('15;0;5') < 1}\n",
        )

    def test_they_hit_what_they_saw_though_a_new_clock_renumbers_the_ticks(self):
        hurt = "expect: [{who: bob, within: 2s, that: health < 100}]\n"
        flight = {1: steer(0, 0) + steer(1, 1)}
        for settings in ("", "settings: {start_hour: 9}\n", "settings: {day_length: 1min}\n"):
            self.expect_pass({**flight, 15: attack(0, 1, seen=10)}, settings + hurt)
            self.assertIn("health is 100", self.play({**flight, 15: attack(0, 1, seen=14)}, settings + hurt).stdout)

    def test_they_never_appear_at_a_scripted_players_place(self):
        self.expect_pass(
            {tick: entry(JOIN, 1) for tick in range(1, 40)},
            "players: {visitor: {at: [25, 0, 25]}}\nduration: 2s\nexpect:\n"
            "  - {who: bob, always: distance('5;0;5') < 2}\n"
            "  - {who: visitor, always: distance('25;0;25') < 1}\n",
        )

    def test_an_npc_of_no_spawn_can_be_named_and_nobody_takes_its_name(self):
        self.expect_pass(
            {0: spawn("wolf", 20, 20), 31: remove(2), 61: spawn("wolf", 10, 10)},
            "tick_rates: [30, 60]\nduration: 4s\nexpect:\n"
            "  - {who: grey, until: 0.9s, always: distance('20;0;20') < 1}\n"
            "  - {who: grey, from: 1.1s, always: {present: false}}\n"
            "  - {any: wolf, within: 3s, not_before: 2s, that: distance('10;0;10') < 1}\n",
            cast="grey: 3",
        )

    def test_who_is_each_of_those_that_the_recording_starts_with(self):
        wolves = {0: spawn("wolf", 20, 20) + spawn("wolf", 10, 10)}
        done = self.play(wolves, "duration: 1s\nexpect: [{who: wolf, always: distance('20;0;20') < 1}]\n")
        self.assertIn("wolf 2 is at [10.0, 0.0, 10.0]", done.stdout)

    def test_a_model_answers_as_it_did_at_any_tick_rate_and_clock(self):
        inputs = {0: spawn("host", 6, 5), 11: talk(0, 2), 21: reply(0, said_at=11, line="Welcome")}
        for settings in ("tick_rates: [10, 30, 50]\n", "settings: {start_hour: 9}\n"):
            self.expect_pass(inputs, settings + "expect: [{who: host, within: 1s, replied: Welcome}]\n")

    def test_a_scripted_player_goes_round_the_first_obstacle_that_is_dropped(self):
        self.expect_pass(
            {11: obstacle(15, 20, radius=3)},
            "players: {visitor: {at: [3, 0, 20], script: [walk_to: [27, 0, 20]]}}\n"
            "expect: [{who: visitor, within: 8s, that: distance('27;0;20') < 1}]\n",
        )


if __name__ == "__main__":
    unittest.main()
