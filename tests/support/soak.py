"""Keeps the demo busy for a long time, and takes stock of it as it goes. As a program, it takes the minutes."""

import json
import math
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from incident import edit, post, replay
from product import PATIENCE_S, Server, fetch, finish, run, serving, start

PLAYERS = 40
ROUND_S = 5
STUCK_AFTER_S = 30
STUCK_WITHIN_M = 0.5
CALM_WITHIN_S = 600  # of the world's time
MOST_GROWTH = 0.03
SECRET = {"NPCD_TOKEN_SECRET": "a secret for the soak, and for nothing else"}

# The flight recorder fills by design, so it is short, and has done so before memory is compared.
SERVER_FLAGS = ("--save-interval", "10s", "--flight-time", "30s", "--reconnect-grace", "3s", "--day-length", "6min")
BOT_FLAGS = (
    *("--players", PLAYERS, "--leave-after", "12s", "--disconnect-after", "30s", "--progress", 0, "--json"),
    *("--loss-percent", 5, "--delay", "30ms", "--jitter", "20ms", "--reorder-percent", 1),
)

# Bots do not find their way out of the town, and only the company outside it uses tokens and spots.
PLAYERS_BY_THE_COMPANY = (
    "world.yaml",
    "  - {archetype: player, at: square}",
    "  - {archetype: player, at: square}\n" * 5 + "  - {archetype: player, at: [58, 0, -14], radius: 3}",
)

# Each is made, and in a later round undone.
EDITS = [
    ("world.yaml", "{archetype: villager, count: 90", "{archetype: villager, count: 110"),
    ("world.yaml", "melee: {count: 2,", "melee: {count: 1,"),
    ("world.yaml", "pews: {at: [66, 0, 12], capacity: 12}", "pews: {at: [66, 0, 12], capacity: 3}"),
    ("brains/cat.yaml", "min_time: 3s", "min_time: 2s"),
    ("brains/townsfolk.yaml", "distance: 18", "distance: 12"),
    ("world.yaml", "sword: {damage: 25,", "sword: {damage: 30,"),
]
DOORS = ("gate", "inn", "smithy", "keep", "postern")


def find_leaks(agents: list[Any], status: Any) -> list[str]:
    """Each claim is some running task's, and the server's counts are of just those."""
    leaks = []
    for agent in agents:
        running = [task["type"] for task in agent["running"]]
        visits = [venue for venue in agent["venues"] if not venue["owned"]]
        if len(agent["tokens"]) > sum(kind.startswith("WithToken") for kind in running):
            leaks.append(f"NPC {agent['id']} has the tokens {agent['tokens']} while it runs {running}")
        if len(visits) > running.count("Stay"):
            leaks.append(f"NPC {agent['id']} has the venues {visits} while it runs {running}")
        if agent["dead"] and (agent["spot"] or agent["venues"]):
            leaks.append(f"NPC {agent['id']} is dead, and has a reservation")
    held = sum(token["held"] for agent in agents for token in agent["tokens"])
    spots = sum(agent["spot"] is not None for agent in agents)
    if (held, spots) != (status["tokens"]["held"], status["queries"]["spots_held"]):
        leaks.append(f"NPCs have {held} tokens and {spots} spots, and the server counts others: {status}")
    return leaks


@dataclass
class Stillness:
    """Since when, and where, each agent has stood while on its way to one goal."""

    since: dict[int, tuple[int, list[float], list[float]]] = field(default_factory=dict)
    longest_s: float = 0

    def find_stuck(self, agents: list[Any], tick: int, tick_rate: int) -> list[str]:
        stuck, before, self.since = [], self.since, {}
        for agent in agents:
            move = agent["move"]
            if move["status"] != "running" or not move["goal"] or agent["offsite"]:
                continue
            began, place, goal = before.get(agent["id"], (tick, agent["position"], move["goal"]))
            if math.dist(place, agent["position"]) > STUCK_WITHIN_M or goal != move["goal"]:
                began, place, goal = tick, agent["position"], move["goal"]
            self.since[agent["id"]] = (began, place, goal)
            self.longest_s = max(self.longest_s, (tick - began) / tick_rate)
            if tick - began > STUCK_AFTER_S * tick_rate:
                stuck.append(f"NPC {agent['id']}, a {agent['archetype']}, has stood at {place} since tick {began}")
        return stuck


@dataclass
class Soak:
    server: Server
    game: Path
    chance: random.Random = field(default_factory=lambda: random.Random(1))
    edits: list[tuple[str, str, str]] = field(default_factory=lambda: list(EDITS))
    stillness: Stillness = field(default_factory=Stillness)
    memory_kb: list[int] = field(default_factory=list)
    descriptors: list[int] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    claims_seen: int = 0

    def disturb(self) -> None:
        number = self.chance.randrange(len(self.edits))
        name, old, new = self.edits[number]
        edit(self.game, name, old, new)
        self.edits[number] = (name, new, old)
        post(self.server, "/v1/reload")

        door, state = self.chance.choice(DOORS), self.chance.choice(("open", "open", "closed", "locked"))
        place = f"{self.chance.uniform(30, 50):.1f},0,{self.chance.uniform(18, 48):.1f}"
        fetch(self.server.admin_port, f"/v1/door?name={door}&state={state}", "POST")  # someone may be in the way
        fetch(self.server.admin_port, f"/v1/obstacle?at={place}&lasts=8", "POST")
        post(self.server, "/v1/checkpoint")

    def take_stock(self) -> tuple[list[Any], Any]:
        post(self.server, "/v1/pause")
        status = self.server.get("/v1/status")
        listed = self.server.get("/v1/agents?limit=1000")["agents"]
        agents = [self.server.get(f"/v1/agent?id={agent['id']}") for agent in listed]
        post(self.server, "/v1/resume")

        self.faults += find_leaks(agents, status)
        self.faults += self.stillness.find_stuck(agents, status["tick"], status["tick_rate"])
        self.claims_seen += sum(len(it["tokens"]) + len(it["venues"]) + bool(it["spot"]) for it in agents)
        return agents, status

    def weigh(self) -> None:
        process = Path(f"/proc/{self.server.process.pid}")
        self.memory_kb.append(int(re.findall(r"RssAnon:\s*(\d+)", (process / "status").read_text())[0]))
        self.descriptors.append(len(list((process / "fd").iterdir())))

    def churn(self, bots: "subprocess.Popen[str]") -> None:
        while bots.poll() is None:
            self.disturb()
            time.sleep(ROUND_S)
            self.take_stock()
            self.weigh()

    def wait_for_calm(self) -> None:
        """With nobody left to fight, everything that a fight claims must come back."""
        post(self.server, "/v1/speed?factor=8")
        status = self.server.get("/v1/status")
        end = status["tick"] + CALM_WITHIN_S * status["tick_rate"]
        while (
            status["players"]
            or status["tokens"]["held"]
            or status["tokens"]["waiting"]
            or status["queries"]["spots_held"]
        ):
            if status["tick"] > end:
                self.faults.append(f"it is not calm {CALM_WITHIN_S} s after the bots left: {status}")
                return
            self.server.wait_ticks(30)
            status = self.server.get("/v1/status")
        self.take_stock()


def quarters(samples: list[int]) -> list[float]:
    ends = [len(samples) * quarter // 4 for quarter in range(5)]
    return [statistics.median(samples[start : max(end, start + 1)]) for start, end in zip(ends, ends[1:])]


def soak(seconds: float) -> dict[str, Any]:
    """A report, whose `faults` are empty if all went well."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run("new", folder / "game")
        edit(folder / "game", *PLAYERS_BY_THE_COMPANY)
        key = re.findall(r"[0-9a-f]{64}", run("key", folder / "key").stdout)[0]
        kept = (
            "--state-dir",
            folder / "state",
            "--record",
            folder / "run.npcdrec",
            "--server-key-file",
            folder / "key",
        )
        with serving(folder / "game/world.yaml", *kept, *SERVER_FLAGS, env=SECRET) as server:
            address = ("--connect", f"127.0.0.1:{server.port}", "--server-key", key)
            bots = start("bots", *address, "--seconds", seconds, *BOT_FLAGS, env=SECRET)
            it = Soak(server, folder / "game")
            try:
                it.churn(bots)
            finally:
                played = finish(bots)
            it.wait_for_calm()
            status = server.get("/v1/status")
        replayed = replay(folder / "run.npcdrec", patience_s=PATIENCE_S + seconds)

    report = json.loads(played.stdout)
    if played.returncode != 0:
        it.faults.append(f"the bots failed: {played.stderr}")
    return {
        "faults": it.faults,
        "ticks": status["tick"],
        "ticks_replayed": replayed["ticks"],
        "memory_kb_by_quarter": quarters(it.memory_kb),
        "descriptors_by_quarter": quarters(it.descriptors),
        "longest_standstill_s": it.stillness.longest_s,
        "claims_seen": it.claims_seen,
        "tokens_granted": status["tokens"]["granted"],
        "spots_found": status["queries"]["found"],
        "brain_errors": status["brains"]["errors"],
        "reloads": status["reloads"]["applied"],
        "checkpoints": status["checkpoints"]["written"],
        "obstacles": status["obstacles"]["added"],
        **{name: report[name] for name in ("joined", "resumed", "dropped", "checks_made", "desyncs")},
    }


def main() -> int:
    report = soak(60 * float(sys.argv[1]))
    _, second, _, last = report["memory_kb_by_quarter"]
    if last > second * (1 + MOST_GROWTH):
        report["faults"].append(f"memory grew from {second} kB in the second quarter to {last} kB in the last")
    if report["descriptors_by_quarter"][-1] > report["descriptors_by_quarter"][1] + 1:
        report["faults"].append("it has ever more descriptors open")
    print(json.dumps(report, indent=2))
    return 1 if report["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
