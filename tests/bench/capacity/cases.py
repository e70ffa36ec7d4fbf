"""The servers that are measured, and the towns and world files that they run."""

import json
import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from product import DATA, finish, start

STANDARD = Path(__file__).parent / "world.yaml"
NPCS_PER_M2 = 10000 / 512**2
LOT_M = 16
SHARES = {"townsfolk": 3 / 6, "sentry": 1 / 6, "guard": 1 / 6, "hunter": 1 / 6}
LARGE_SIDE_M = 1616


@dataclass(frozen=True)
class Case:
    npcs: int  # with 0 it is the demo
    bots: int = 0
    serve_flags: tuple[str, ...] = ()
    bot_flags: tuple[str, ...] = ()
    has_detail: bool = True
    side_m: int = 0  # 0 keeps the standard density
    level: Optional[Path] = None  # in place of a town
    around: Optional[tuple[float, float, float]] = None  # on whose island all appear, in place of the largest
    sheds_load: bool = False
    copies: int = 1  # more than one share a core, and their bots have the others


AT_15_HZ = ("--send-rate", "15"), ("--input-rate", "15")
MATCH = ("--threads", "1", "--max-players", "8")

CASES = {
    "full_one_thread": Case(20000, 20, ("--threads", "1"), has_detail=False),
    "full_two_threads": Case(20000, 20, ("--threads", "2"), has_detail=False),
    "ten_thousand": Case(10000, 20),
    "hundred_thousand": Case(100000, 200),
    "five_hundred_bots": Case(20000, 500, *AT_15_HZ),
    "thousand_bots": Case(20000, 1000, *AT_15_HZ),
    "empty_town": Case(6, 0, ("--flight-time", "0"), side_m=LARGE_SIDE_M),
    "unrecorded": Case(100000, 0, ("--flight-time", "0")),
    "recorded": Case(100000, 0, ("--save-interval", "2s")),
    "one_square": Case(2000, 200, bot_flags=("--gather",), side_m=96),
    "storeys": Case(1000, 100, level=DATA / "levels/zdm2.glb", around=(0.5, -1.9, 16.1)),  # the largest is its roof
    "overloaded": Case(200000, 400, sheds_load=True),
    "matches": Case(100, 8, MATCH, copies=40),
    "idle_demo": Case(0),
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
    level = case.level or bake_town(folder, side_m)
    text = STANDARD.read_text()
    if case.has_detail:
        text = text.replace("{brain: townsfolk,", "{brain: townsfolk, detail: {full_within: 25},")
    spawns = [{"archetype": name, "count": round(share * case.npcs), "respawn": "5s"} for name, share in SHARES.items()]
    if case.around:
        spawns.append({"archetype": "player"})
        spawns = [{**spawn, "at": case.around, "radius": 45} for spawn in spawns]
    world = folder / "world.yaml"
    world.write_text(f"{text}level: {json.dumps(str(level))}\nspawns: {json.dumps(spawns)}\n")
    return world
