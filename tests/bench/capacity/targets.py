"""The figures that npcd aims at, each worked out from one round of the cases."""

from dataclasses import dataclass
from typing import Callable

from measure import Figures

TICK_MS = 1000 / 30

Round = dict[str, Figures]


@dataclass(frozen=True)
class Target:
    name: str
    limit: float
    figure: Callable[[Round], float]  # raises KeyError unless its cases were run
    is_a_floor: bool = False

    def is_met_by(self, value: float) -> bool:
        return value >= self.limit if self.is_a_floor else value <= self.limit


def of(case: str, figure: str) -> Callable[[Round], float]:
    return lambda results: results[case][figure]


def ratio(case: str, other: str, figure: str) -> Callable[[Round], float]:
    return lambda results: results[case][figure] / results[other][figure]


def whole_tick_speedup(results: Round) -> float:
    full = results["full_one_thread"]
    return results["baselines"]["detour_crowd_us"] / (1000 * full["step_ms"] / full["npcs"])


def kb_per_npc(case: str) -> Callable[[Round], float]:
    def figure(results: Round) -> float:
        return 1000 * (results[case]["resident_mb"] - results["empty_town"]["resident_mb"]) / results[case]["npcs"]

    return figure


def kb_per_player(results: Round) -> float:
    served = results["thousand_bots"]
    return 1000 * (served["resident_mb"] - served["resident_mb_alone"]) / served["players"]


TARGETS = (
    Target("crowd step, times DetourCrowd's speed", 20, of("baselines", "crowd_speedup"), is_a_floor=True),
    Target("long paths, times Detour's speed", 8, of("baselines", "paths_speedup"), is_a_floor=True),
    Target("whole step, times DetourCrowd's speed", 8, whole_tick_speedup, is_a_floor=True),
    Target("100,000 NPCs and 200 bots, ms at p99", TICK_MS, of("hundred_thousand", "tick_ms_p99")),
    Target("20,000 NPCs and 1,000 bots, ms at p99", TICK_MS, of("thousand_bots", "tick_ms_p99")),
    Target("socket time, times bare ENet's", 1.5, of("baselines", "times_bare")),
    Target("two threads, times one", 1.6, ratio("full_one_thread", "full_two_threads", "step_ms"), is_a_floor=True),
    Target("ten times the NPCs, times the time", 13, ratio("hundred_thousand", "ten_thousand", "step_ms")),
    Target("ten times the NPCs, times the memory", 11, ratio("hundred_thousand", "ten_thousand", "resident_mb")),
    Target("kB for an NPC, with nothing kept", 2, kb_per_npc("unrecorded")),
    Target("kB for an NPC, with the flight recorder", 2, kb_per_npc("recorded")),
    Target("kB for a player", 128, kb_per_player),
    Target("idle demo, percent of a core", 2, of("idle_demo", "percent_of_a_core")),
)
