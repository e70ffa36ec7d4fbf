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
spawns:
  - {archetype: player, at: [5, 0, 5], radius: 0, yaw: 90}
"""
FIELD = "type octile\nheight 30\nwidth 30\nmap\n" + ("." * 30 + "\n") * 30
LENGTH_TICKS = 120
JOIN, STEER, DEED = 2, 4, 6
ATTACK = 1


def entry(kind, player, fields=b""):
    """As in server/store/archive.proto. Each whole number here is below 128, and so one byte."""
    body = bytes([0x08, kind, 0x18, player]) + fields
    return bytes([0x0A, len(body)]) + body


def steer(player, x):
    return entry(STEER, player, b"\x2d" + struct.pack("<f", x) + b"\x45" + struct.pack("<f", 1.5708))


def attack(player, slot, seen):
    return entry(DEED, player, bytes([0x50, slot, 0x58, 1, 0x60, ATTACK, 0x80, 0x01, seen]))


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

    def play(self, inputs, scenario):
        """Two players join at once. `inputs` is by tick, and the scenario starts at tick 1."""
        inputs = {0: entry(JOIN, 0) + entry(JOIN, 1), **inputs}
        ticks = b"".join(inputs.get(tick, b"") + b"\x0a\x00" for tick in range(LENGTH_TICKS))
        start, parts = unpack(self.folder / "empty.npcdrec")
        pack(self.folder / "run.npcdrec", start, [*parts[:3], [TICKS, 0, 0, ticks], [END, LENGTH_TICKS, 0, b""]])
        path = self.folder / "scenario.yaml"
        path.write_text("recording: {file: run.npcdrec, tick: 1, cast: {ann: 1, bob: 2}}\n" + scenario)
        return run("test", path)

    def expect_pass(self, inputs, scenario):
        done = self.play(inputs, scenario)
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


if __name__ == "__main__":
    unittest.main()
