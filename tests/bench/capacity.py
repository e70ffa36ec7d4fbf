"""Runs the real server and real bots on the standard world, and prints what they took. See docs/capacity.md."""

import argparse
import json
import math
import os
import random
import signal
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[1] / "support"))

from product import Server, finish, launch, run, start  # noqa: E402

STANDARD = Path(__file__).parent / "standard/world.yaml"
NPCS_PER_M2 = 10000 / 512**2
LOT_M = 16
SHARES = {"townsfolk": 3 / 6, "sentry": 1 / 6, "guard": 1 / 6, "hunter": 1 / 6}
SETTLING_S, JOINING_S, MEASURED_S = 8, 5, 10

Figures = dict[str, float]


@dataclass(frozen=True)
class Case:
    npcs: int
    bots: int
    has_detail: bool = True
    serve_flags: tuple[str, ...] = ()
    bot_flags: tuple[str, ...] = ()
    side_m: int = 0  # 0 keeps the standard density
    sheds_load: bool = False


CASES = {
    "full_one_thread": Case(20000, 20, False, ("--threads", "1")),
    "full_two_threads": Case(20000, 20, False, ("--threads", "2")),
    "ten_thousand": Case(10000, 20),
    "hundred_thousand": Case(100000, 200),
    "thousand_bots": Case(20000, 1000, serve_flags=("--send-rate", "15"), bot_flags=("--input-rate", "15")),
    "one_square": Case(2000, 200, side_m=96, bot_flags=("--gather",)),
    "overloaded": Case(200000, 400, sheds_load=True),
    "match": Case(100, 8, serve_flags=("--threads", "1", "--max-players", "8")),
    "idle_demo": Case(0, 0),
}


def bake_town(folder: Path, side_m: int) -> Path:
    """A building 10 m square on four lots in five."""
    baked = folder / f"town{side_m}.npcdlevel"
    if not baked.exists():
        dice = random.Random(side_m)
        rows = [["."] * side_m for _ in range(side_m)]
        for z in range(0, side_m, LOT_M):
            for x in (x for x in range(0, side_m, LOT_M) if dice.random() < 0.8):
                left, top = x + dice.randint(2, 4), z + dice.randint(2, 4)
                for row in rows[top : top + 10]:
                    row[left : left + 10] = "@" * 10
        lines = ["type octile", f"height {side_m}", f"width {side_m}", "map", *map("".join, rows)]
        baked.with_suffix(".map").write_text("\n".join(lines) + "\n")
        finish(start("bake", baked.with_suffix(".map"), "-o", baked), patience_s=600).check_returncode()
    return baked


def write_world(folder: Path, case: Case) -> Path:
    side_m = case.side_m or LOT_M * round(math.sqrt(case.npcs / NPCS_PER_M2) / LOT_M)
    text = STANDARD.read_text()
    if case.has_detail:
        text = text.replace("{brain: townsfolk,", "{brain: townsfolk, detail: {full_within: 25},")
    spawns = [{"archetype": name, "count": round(share * case.npcs), "respawn": "5s"} for name, share in SHARES.items()]
    world = folder / "world.yaml"
    world.write_text(f"{text}level: {bake_town(folder, side_m).name}\nspawns: {json.dumps(spawns)}\n")
    return world


def processor_s(server: Server) -> float:
    tasks = Path(f"/proc/{server.process.pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def resident_mb(server: Server) -> float:
    return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def watch(server: Server) -> Figures:
    before, began_s, used_s = server.get("/v1/status"), time.monotonic(), processor_s(server)
    time.sleep(MEASURED_S)
    after, seconds = server.get("/v1/status"), time.monotonic() - began_s
    ticks = after["tick"] - before["tick"]

    def rise(group: str, name: str) -> float:
        return float(after[group][name] - before[group][name])

    phases = {name: rise("phase_ms", name) / ticks for name in after["phase_ms"]}
    step_ms = sum(phases.values()) - phases["network"] - phases["keeping"]
    return {
        "ticks_per_s": ticks / seconds,
        "tick_ms_p50": after["tick_ms"]["p50"],
        "tick_ms_p99": after["tick_ms"]["p99"],
        "step_ms": step_ms,
        "step_us_per_npc": 1000 * step_ms / after["npcs"],
        "network_ms": phases["network"],
        "percent_of_a_core": 100 * (processor_s(server) - used_s) / seconds,
        "resident_mb": resident_mb(server),
        **{f"npcs_{name}": after["detail"][name] for name in ("full", "reduced", "far", "moving")},
        "thoughts_per_s": rise("brains", "thoughts") / seconds,
        "looks_per_s": rise("senses", "looks") / seconds,
        "players": after["players"],
        "snapshots_per_player_s": rise("network", "snapshots") / seconds / max(after["players"], 1),
        "overload_steps": sum(count > 0 for count in after["overloads"].values()),
    }


def measure(folder: Path, case: Case) -> Figures:
    world = [write_world(folder, case)] if case.npcs else []
    began_s = time.monotonic()
    server = launch(*world, *case.serve_flags, env={"NPCD_SHED_LOAD": str(case.sheds_load).lower()})
    start_s = time.monotonic() - began_s
    bots = None
    try:
        time.sleep(SETTLING_S)
        alone_mb = resident_mb(server)
        if case.bots:
            flags = ("--players", case.bots, "--seconds", JOINING_S + MEASURED_S + 1, "--mix", "walk", *case.bot_flags)
            bots = start("bots", "--connect", f"127.0.0.1:{server.port}", *flags, "--json")
            time.sleep(JOINING_S)
        figures = watch(server)
        report: Any = json.loads(finish(bots).stdout) if bots else {"desyncs": 0}
        return {**figures, "resident_mb_alone": alone_mb, "start_s": start_s, "desyncs": report["desyncs"]}
    finally:
        if bots:
            bots.kill()
        server.process.send_signal(signal.SIGTERM)
        finish(server.process)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run capacity", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"all of them, unless some are named: {list(CASES)}")
    parser.add_argument("--rounds", type=int, default=3, help="each case is run this often, by turns")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"there is no case {unknown.pop()!r}")

    print(run("--version").stdout.strip())
    rounds: dict[str, list[Figures]] = {name: [] for name in options.cases or CASES}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.rounds):
            for name, results in rounds.items():
                results.append(measure(Path(folder), CASES[name]))
    for name, results in rounds.items():
        print(f"{name}: median, least and most of {len(results)}")
        for figure in results[0]:
            values = [result[figure] for result in results]
            spread = statistics.median(values), min(values), max(values)
            print(f"  {figure:24}" + "".join(f"{value:12.2f}" for value in spread))


if __name__ == "__main__":
    main()
