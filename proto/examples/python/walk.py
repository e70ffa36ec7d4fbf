"""Joins a server, runs east, throws a stone, and prints what it can see."""

import argparse
import math
import os
import sys

from client import ARCHETYPES, DOORS, KEYS, REFUSALS, RUN, STATES, Client

THROW_DEED = 6
THROW_EVENT = 6
REFUSAL_EVENT = 7
DOOR_STATES = ("open", "closed", "locked")


def play(client: Client, seconds: float) -> None:
    for _ in range(round(seconds * client.welcome.tick_rate)):
        client.step(move_x=1, yaw=math.pi / 2, gait=RUN)
    while client.avatar.slot not in client.replica.entities:
        client.step()

    x, y, z = client.position(client.replica.entities[client.avatar.slot])
    client.do(kind=THROW_DEED, x=x + 3, y=y, z=z)
    for _ in range(client.welcome.tick_rate):
        client.step(yaw=math.pi / 2)


def report(client: Client) -> None:
    for slot, entity in sorted(client.replica.entities.items()):
        who = "you" if slot == client.avatar.slot else client.name(ARCHETYPES, entity.groups["identity"][1])
        state = client.name(STATES, entity.groups["state"][0])
        x, y, z = client.position(entity)
        keys = {client.name(KEYS, number): value for number, value in entity.keys().items()}
        print(f"{who} at {x:.1f} {y:.1f} {z:.1f} facing {math.degrees(entity.yaw()):.0f}: {state}", keys or "")
    for door in client.fixtures[DOORS].values():
        print(f"door {door.name} is {DOOR_STATES[door.state]}")
    for event in client.events:
        if event.kind == THROW_EVENT:
            print(f"a stone was thrown to {event.x:.1f} {event.y:.1f} {event.z:.1f}")
        elif event.kind == REFUSAL_EVENT:
            print(f"the throw was refused: {client.name(REFUSALS, event.name)}")
    print(f"{client.checks_passed} checks passed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="A token is read from the variable NPCD_TOKEN.")
    parser.add_argument("host", nargs="?", default="127.0.0.1")
    parser.add_argument("port", nargs="?", type=int, default=7777)
    parser.add_argument("--server-key", type=bytes.fromhex, help="the server's public key; this turns on encryption")
    parser.add_argument("--seconds", type=float, default=2, help="how long to run")
    args = parser.parse_args()

    try:
        client = Client(args.host, args.port, os.environ.get("NPCD_TOKEN", ""), args.server_key)
        play(client, args.seconds)
    except OSError as error:
        sys.exit(str(error))
    report(client)
    client.close()


if __name__ == "__main__":
    main()
