#!/usr/bin/python3
"""Prints the golden packets of protocol version 1: tests/golden/write.py > tests/golden/wire_v1.txt

They are made by protoc and PyNaCl from docs/protocol.md's rules, so they owe nothing to npcd's own code.
"""

import struct
import subprocess
from pathlib import Path

from nacl import bindings as sodium

ROOT = Path(__file__).resolve().parents[2]
LASTING_KEY, CLIENT_KEY, SERVER_KEY = (bytes([fill]) * 32 for fill in (1, 2, 3))
NONCE = bytes([4]) * 24
RELIABLE, UNRELIABLE = 0, 1

# One entity with every group, by the group's bit. Motion is as it is hashed.
ENTITY_SLOT = 300
ENTITY = [
    [7, 1],
    [1234, 50, -678, 150, 0, -20, 998],
    [64],
    [1],
    [2],
    [250],
    [4, 0 * 8 + 4, 75, 1 * 8 + 2, 2**32 - 9],
    [2],
    [40, 100],
    [5, 2],
    [1, 990, 30, 2, 3, 1, 5, 2],
    [1],
]


def entity_hash() -> int:
    value = 1
    for word in [ENTITY_SLOT, *(word for bit, group in enumerate(ENTITY) for word in (bit, *group))]:
        value = (value ^ word % 2**32) * 0x9E3779B97F4A7C15 % 2**64
        value ^= value >> 32
    return value


def quoted(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def packet(kind: str, text: str) -> bytes:
    command = ["protoc", f"--encode=npcd.{kind}Message", "proto/npcd.proto"]
    return b"\x01" + subprocess.check_output(command, input=text.encode(), cwd=ROOT)


def sealed(plain: bytes, key: bytes, channel: int, counter: bytes, count: int) -> bytes:
    header = bytes([2 + channel]) + counter
    nonce = struct.pack("<IQ", channel, count)
    return header + bytes(sodium.crypto_aead_chacha20poly1305_ietf_encrypt(plain[1:], header, nonce, key))


SERVER = {
    "names": 'names { list: 2 names: ["alert", "coins"] }',
    "scenery": """scenery { tick: 999 kind: 2 count: 1 fixtures {
        state: 1 name: "lamp" at: [1, 2, 3] size: [4, 5, 6] yaw: 0.5 radius: 7 item: 1 intensity: 0.25 } }""",
    "world_keys": "world_keys { values: [10, 3] }",
    "avatar": """avatar { slot: 5 generation: 2 speeds: [2, 5, 1.5] acceleration: 20 radius: 0.5
        stacks { item: 1 count: 2 loaded: 3 magazine: 4 range: 12 } }""",
    "welcome": f"""welcome {{ tick_rate: 30 view_distance: 50 day_length: 1440 start_hour: 8 send_interval: 1
        resume: {quoted(b"sixteen bytes...")} grace: 15 }}""",
    "snapshot": """snapshot { sequence: 3 tick: 1000 input_sequence: 2 deeds_taken: 1 origin: [1000, 0, -1000]
        slot_steps: [4, 296] groups: [0, 4095] identity: [7, 1] motion: [234, 50, 322, 150, 0, -20, 2] facing: 64
        state: 1 gait: 2 look: 250 keys: [4, 4, 75, 10, 4294967287] link: 2 health: [40, 100] target: [5, 2]
        action: [1, 990, 30, 2, 3, 1, 5, 2] wielded: 1 pose: [10, 0, -10, 1, 0] is_held: true
        check { first_slot: 1 end_slot: 400 skipped_slots: 9 sum: %d } }"""
    % entity_hash(),
    "held": "snapshot { sequence: 4 tick: 1001 input_sequence: 2 inputs_assumed: 1 pose: [7, 0, 8, 1, 0] }",
    "events": """events { tick: 1000 missed: 2 events { kind: 2 name: 1 actor_slot: 300 actor_generation: 7
        subject_slot: 5 subject_generation: 2 x: 1 y: 2 z: 3 amount: 25 } }""",
    "words": """events { tick: 1001 events { kind: 8 actor_slot: 300 actor_generation: 7 text: "Très bien." }
        events { kind: 1 } events { kind: 9 label: "spell" text: "fire" amount: 3 } }""",
    "closing": "closing { seconds: 2.5 }",
    "goodbye": 'goodbye { reason: KICKED text: "bye" redirect: "b:1" }',
}
CLIENT = {
    "hello": 'hello { protocol_version: 1 game_version: "1.2" token: "a.b.c" }',
    "input": """input { sequence: 2 move_x: 600 move_z: -800 facing: 64 gait: 1 want_check: true want_pose: true
        earlier: [-1000, 0, 0, 2] first_deed: 1 deeds { kind: 1 seen_tick: 997 target_slot: 300 target_generation: 7
        x: 1 y: 2 z: 3 item: 1 number: 4 } }""",
    "command": """command { name: "cast" text: "fire" target_slot: 300 target_generation: 7 x: 1 y: 2 z: 3
        amount: 0.5 }""",
    "talk": 'talk { target_slot: 300 target_generation: 7 text: "Ça va?" }',
    "ack": "input { sequence: 3 ack: 3 want_pose: true }",
    "resume": 'hello { protocol_version: 1 game_version: "1.2" resume: "sixteen bytes..." }',
}


def main() -> None:
    packets = {name: packet("Server", text) for name, text in SERVER.items()}
    packets |= {name: packet("Client", text) for name, text in CLIENT.items()}

    lasting, client, server = map(sodium.crypto_scalarmult_base, (LASTING_KEY, CLIENT_KEY, SERVER_KEY))
    box = sodium.crypto_box(server, NONCE, client, LASTING_KEY)
    receive_key, send_key = sodium.crypto_kx_client_session_keys(client, CLIENT_KEY, server)
    packets |= {
        "lasting_public_key": lasting,
        "offer": packet("Client", f"offer {{ protocol_version: 1 public_key: {quoted(client)} }}"),
        "answer": packet("Server", f"answer {{ nonce: {quoted(NONCE)} box: {quoted(box)} }}"),
        "sealed_hello": sealed(packets["hello"], send_key, RELIABLE, b"\x01", 1),
        "sealed_welcome": sealed(packets["welcome"], receive_key, RELIABLE, b"\x01", 1),
        "sealed_snapshot": sealed(packets["snapshot"], receive_key, UNRELIABLE, b"\xac\x02", 300),
    }
    for name, data in packets.items():
        print(name, data.hex())


if __name__ == "__main__":
    main()
