"""The other end of the link, for tests. It uses the example's connection, and keeps all that it is told."""

import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Optional

from product import PATIENCE_S, ROOT, Server, finish, start

EXAMPLE = ROOT / "proto/examples/link"
GENERATED = tempfile.TemporaryDirectory()
subprocess.run(["protoc", f"--python_out={GENERATED.name}", "link.proto"], cwd=ROOT / "proto", check=True)
sys.path += [str(EXAMPLE), GENERATED.name]

from link import Link, value_of  # noqa: E402

GAME_SECRET = "the secret of the game's own server, for tests"
CONTROLLER_SECRET = "the secret of the controllers, for tests"
SECRETS = {"NPCD_GAME_SECRET": GAME_SECRET, "NPCD_CONTROLLER_SECRET": CONTROLLER_SECRET}
ANY_LINK = ("--link", "127.0.0.1:0")
LISTS = ("gone", "events", "cancels", "requests", "refusals", "paths", "observations")

Order = dict[str, Any]


def at(x: float, z: float, y: float = 0) -> dict[str, float]:
    return {"x": x, "y": y, "z": z}


def mirror(game_id: int, x: float, z: float, **more: Any) -> Order:
    return {"mirror": {"game_id": game_id, "position": at(x, z), **more}}


def spawn(game_id: int, archetype: str, x: float, z: float, **more: Any) -> Order:
    return {"spawn": {"game_id": game_id, "archetype": archetype, "position": at(x, z), **more}}


def link_address(banner: str) -> str:
    return str(re.findall(r"tcp://(\S+)", banner)[0])


def write_world(folder: Path, world: str, rows: list[str]) -> Path:
    header = f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n"
    (folder / "level.map").write_text(header + "\n".join(rows) + "\n")
    (folder / "world.yaml").write_text("level: level.map\n" + world)
    return folder / "world.yaml"


@contextmanager
def training(*args: object) -> Iterator[str]:
    """Gives the address of an `npcd train`, and afterwards requires that it stops cleanly."""
    process = start("train", *args, *ANY_LINK, env=SECRETS)
    try:
        banner = process.stdout.readline() if process.stdout else ""
        if not banner:
            raise AssertionError(f"train ended: {finish(process).stderr}")
        yield link_address(banner)
        process.send_signal(signal.SIGTERM)
        done = finish(process)
        if done.returncode != 0:
            raise AssertionError(f"train exited with {done.returncode}: {done.stderr}")
    finally:
        process.kill()
        process.wait()


class Peer:
    def __init__(self, where: "str | Server", role: str = "GAME", epoch: int = 0) -> None:
        address = where if isinstance(where, str) else link_address(where.banner)
        self.link = Link(address, (GAME_SECRET if role == "GAME" else CONTROLLER_SECRET).encode(), role, epoch)
        self.entities: dict[int, Any] = {}
        self.fixtures: dict[tuple[int, int], Any] = {}
        self.world_keys: dict[str, Any] = {}
        self.told: dict[str, list[Any]] = {name: [] for name in LISTS}
        self.update: Any = None

    def close(self) -> None:
        self.link.close()

    def order(self, *orders: Order, sequence: int = 0) -> None:
        self.link.send(orders={"sequence": sequence, "orders": orders})

    def take(self, name: str) -> list[Any]:
        """Those of one list that have come since the last call."""
        items, self.told[name] = self.told[name], []
        return items

    def entity(self, game_id: int) -> Optional[Any]:
        return next((entity for entity in self.entities.values() if entity.id.game == game_id), None)

    def keys(self, game_id: int) -> dict[str, Any]:
        entity: Any = self.entity(game_id)
        return {key.name: value_of(key) for key in entity.status.keys}

    def position(self, game_id: int) -> tuple[float, float]:
        entity: Any = self.entity(game_id)
        motion = entity.motion
        seconds = (self.update.tick - motion.tick) / self.link.welcome.tick_rate
        return motion.position.x + motion.velocity.x * seconds, motion.position.z + motion.velocity.z * seconds

    def read(self) -> None:
        message = self.link.expect()
        if message.HasField("welcome"):
            self.entities.clear()
            self.update = None
            return
        update = self.update = message.update
        for name in LISTS:
            self.told[name] += getattr(update, name)
        for gone in update.gone:
            del self.entities[gone.npcd]
        for entity in update.entities:
            if entity.HasField("identity"):
                self.entities[entity.id.npcd] = entity
            for part in ("motion", "status"):
                if entity.HasField(part):
                    getattr(self.entities[entity.id.npcd], part).CopyFrom(getattr(entity, part))
        self.fixtures.update({(fixture.kind, fixture.number): fixture for fixture in update.fixtures})
        if update.HasField("world_keys"):
            self.world_keys = {key.name: value_of(key) for key in update.world_keys.keys}

    def wait_for(self, condition: Callable[[], object], what: str) -> None:
        """On a live server."""
        deadline = time.monotonic() + PATIENCE_S
        while not (self.update and condition()):
            if time.monotonic() > deadline:
                raise AssertionError(f"gave up waiting for {what}")
            self.link.send(ping={})
            self.read()

    def turn(self, **body: Any) -> None:
        """In lock-step, like those below."""
        self.link.send(**body)
        self.read()
        while not (self.update and self.update.ends_turn):
            self.read()

    def reset(self, seed: int = 1) -> None:
        self.turn(reset={"seed": seed})
        self.told = {name: [] for name in LISTS} | {"observations": list(self.update.observations)}

    def step(self, *orders: Order, ticks: int = 1) -> None:
        if orders:
            self.order(*orders)
        self.turn(step={"ticks": ticks})

    def step_until(self, condition: Callable[[], object], what: str, most_ticks: int = 600) -> None:
        for _ in range(most_ticks):
            self.step()
            if condition():
                return
        raise AssertionError(f"gave up waiting for {what}")
