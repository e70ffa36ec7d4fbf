"""Records the demo live, with all that can reach it: bots on a bad link who come and go, admin calls, and a reload."""

import json
from pathlib import Path
from typing import Any, Optional

from product import PATIENCE_S, Server, fetch, finish, run, start

# The reload adds NPCs, so that the tables grow; takes away a marker; changes a brain; and opens a door.
EDITS = [
    ("world.yaml", "{archetype: villager, count: 90", "{archetype: villager, count: 95"),
    ("world.yaml", "  spare: [40, 0, 30]\n", ""),
    ("world.yaml", "size: [2, 2.4, 1], state: closed, closes_after: 4s}\n  smithy", "size: [2, 2.4, 1]}\n  smithy"),
    ("brains/cat.yaml", "min_time: 3s", "min_time: 2s"),
]


def edit(game: Path, name: str, old: str, new: str) -> None:
    text = (game / name).read_text()
    if old not in text:
        raise AssertionError(f"{name} does not have {old!r}")
    (game / name).write_text(text.replace(old, new, 1))


def new_game(game: Path) -> Path:
    """Returns its world file."""
    run("new", game)
    edit(game, "world.yaml", "markers:\n", "markers:\n  spare: [40, 0, 30]\n")
    return game / "world.yaml"


def post(server: Server, route: str) -> Any:
    status, body = fetch(server.admin_port, route, "POST")
    if status != 200:
        raise AssertionError(f"POST {route} gave {status}: {body}")
    return body


def stir_up(server: Server, game: Path, seconds: int, env: Optional[dict[str, str]] = None) -> int:
    """Returns the tick of the reload."""
    bots = start(
        *("bots", "--connect", f"127.0.0.1:{server.port}", "--players", 12, "--seconds", seconds, "--json"),
        *("--loss-percent", 5, "--delay", "20ms", "--leave-after", f"{seconds}s", "--max-failures", 12),
        env=env,
    )
    try:
        server.wait_ticks(15 * seconds)
        for route in ("/v1/agents", "/v1/players", "/v1/influence?layer=safe&as=soldier"):
            server.get(route)
        for change in EDITS:
            edit(game, *change)
        tick: int = post(server, "/v1/reload")["tick"]
        report = json.loads(bots.communicate(timeout=seconds + PATIENCE_S)[0])
    finally:
        bots.kill()
    if report["desyncs"] > 0 or report["joined"] == 0:
        raise AssertionError(f"the bots report {report}")
    return tick


def replay(*args: object, status: int = 0, patience_s: float = PATIENCE_S) -> Any:
    done = finish(start("replay", *args, "--json"), patience_s)
    if done.returncode != status:
        raise AssertionError(f"replay exited with {done.returncode}: {done.stdout}{done.stderr}")
    return json.loads(done.stdout)
