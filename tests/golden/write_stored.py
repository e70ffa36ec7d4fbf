#!/usr/bin/python3
"""Makes tests/golden/stored_v1 with build/npcd. Once a release has the format, these files never change."""

import json
import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).resolve().parent
STORED = HERE / "stored_v1"
sys.dont_write_bytecode = True
sys.path += [str(HERE.parent / "support"), str(HERE.parent / "e2e")]
incident, product = import_module("incident"), import_module("product")


def pick(report, *names):
    return {name: report[name] for name in names}


def record(game):
    """Returns the avatars that are on the checkpoint's roll."""
    with product.serving(game / "world.yaml", "--record", "run.npcdrec", "--state-dir", "state") as server:
        incident.stir_up(server, game, 6)
        bots = product.start("bots", "--connect", f"127.0.0.1:{server.port}", "--players", 3, "--seconds", 4)
        server.wait_ticks(60)
        incident.post(server, "/v1/spawn?archetype=goose&at=30,0,30")
        for edit in ("door?name=gate&state=locked", "obstacle?at=33,0,33", "noise?at=20,0,20&radius=3", "remove?id=1"):
            incident.post(server, f"/v1/{edit}")
        incident.post(server, "/v1/key?id=2&name=job&value=looms")
        shutil.copy(incident.post(server, "/v1/checkpoint")["file"], STORED / "demo.npcdstate")
        avatars = [player["avatar"] for player in server.get("/v1/players")["players"]]
        product.finish(bots)
    shutil.copy("run.npcdrec", STORED / "demo.npcdrec")
    return avatars


def record_outside_parties():
    """With a script, a game's server, a controller and a model."""
    session = import_module("link_session_test").Session()
    session.folder = Path("linked")
    session.folder.mkdir()
    shutil.copy(session.record_every_outside_party(), STORED / "linked.npcdrec")
    session.doCleanups()


def gather_facts(avatars):
    saved = incident.replay(STORED / "demo.npcdstate", "--agents")
    guard_id = next(agent["id"] for agent in saved["agents"] if agent["archetype"] == "guard" and not agent["dead"])
    guard = incident.replay(STORED / "demo.npcdstate", "--explain", guard_id)["explanation"]
    linked = incident.replay(STORED / "linked.npcdrec", "--agents")
    level = json.loads(product.run("bake", STORED / "demo.npcdlevel", "--json").stdout)
    return {
        "checkpoint_tick": saved["last_tick"],
        "avatars": avatars,
        "guard": {
            **pick(guard, "id", "health"),
            "beat": guard["blackboard"]["agent"]["beat"],
            "running": [task["name"] for task in guard["running"]],
        },
        "recording": pick(incident.replay(STORED / "demo.npcdrec"), "file", "last_tick", "reloads", "hashes_compared"),
        "linked": {
            **pick(linked, "file", "last_tick", "hashes_compared"),
            "archetypes": sorted(agent["archetype"] for agent in linked["agents"]),
        },
        "level": pick(level, "triangles", "polygons", "walkable_area", "islands", "places"),
        "agents": {agent["id"]: [agent["archetype"], *agent["position"]] for agent in saved["agents"]},
    }


def main():
    STORED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # so that the files hold no path of this machine's
        product.run("bake", incident.new_game(Path("game")), "-o", STORED / "demo.npcdlevel")
        record_outside_parties()
        facts = gather_facts(record(Path("game")))
    lines = [f"  {json.dumps(name)}: {json.dumps(fact)}" for name, fact in facts.items()]
    (STORED / "facts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
