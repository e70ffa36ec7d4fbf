"""The entities in view, kept up to date from snapshots."""

import math
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from typing import Any, Union

# The columns of a snapshot in the order of their bits, and how many values an entry takes from each.
GROUPS = {
    "identity": 2,
    "motion": 7,
    "facing": 1,
    "state": 1,
    "gait": 1,
    "look": 1,
    "keys": 1,  # a count, which that many more follow
    "link": 1,
    "health": 2,
    "target": 2,
    "action": 8,
    "wielded": 1,
}
IDENTITY_BIT = 1
BOOL, INTEGER, NUMBER, METER, ENTITY, POSITION, TEXT = range(1, 8)

KeyValue = Union[bool, int, float, str, tuple[float, ...]]


def take(values: Iterator[int], count: int) -> list[int]:
    taken = list(islice(values, count))
    if len(taken) != count:
        raise ConnectionError("the server sent too few values")
    return taken


def take_bytes(values: Iterator[int], count: int) -> bytes:
    return struct.pack(f"<{count}I", *take(values, count))


def take_key(values: Iterator[int], kind: int) -> KeyValue:
    if kind == BOOL:
        return True
    if kind in (INTEGER, METER):
        return int.from_bytes(take_bytes(values, 1), "little", signed=True)
    if kind == NUMBER:
        return float(struct.unpack("<f", take_bytes(values, 1))[0])
    if kind == ENTITY:
        return tuple(take(values, 2))
    if kind == POSITION:
        return struct.unpack("<3f", take_bytes(values, 3))
    if kind == TEXT:
        [length] = take(values, 1)
        return take_bytes(values, (length + 3) // 4)[:length].decode(errors="replace")
    raise ConnectionError("the server sent a key of no known type")


def decode_keys(encoded: Sequence[int]) -> dict[int, KeyValue]:
    """Keys and meters, by the numbers of their names."""
    values = iter(encoded)
    return {heading // 8: take_key(values, heading % 8) for heading in values}


def mix(hashed: int, value: int) -> int:
    hashed = (hashed ^ (value % 2**32)) * 0x9E3779B97F4A7C15 % 2**64
    return hashed ^ (hashed >> 32)


@dataclass
class Entity:
    """`groups` has its values as they were sent, except that motion has a position in the world and a tick."""

    slot: int
    groups: dict[str, list[int]] = field(default_factory=lambda: {name: [0] * size for name, size in GROUPS.items()})

    def position(self, tick: float, tick_rate: int) -> list[float]:
        """In metres."""
        motion = self.groups["motion"]
        elapsed_s = (tick - motion[6]) / tick_rate
        return [(start + velocity * elapsed_s) / 100 for start, velocity in zip(motion[:3], motion[3:6])]

    def yaw(self) -> float:
        """In radians: 0 faces +Z, and a quarter turn +X."""
        return self.groups["facing"][0] * math.tau / 256

    def keys(self) -> dict[int, KeyValue]:
        return decode_keys(self.groups["keys"][1:])

    def hash(self) -> int:
        hashed = mix(1, self.slot)
        for bit, name in enumerate(GROUPS):
            if any(self.groups[name]):
                for value in (bit, *self.groups[name]):
                    hashed = mix(hashed, value)
        return hashed


def take_group(snapshot: Any, name: str, column: Iterator[int]) -> list[int]:
    values = take(column, GROUPS[name])
    if name == "keys":
        return values + take(column, values[0])
    if name == "motion":
        position = [origin + offset for origin, offset in zip(snapshot.origin, values[:3])]
        return [*position, *values[3:6], snapshot.tick - values[6]]
    return values


class Replica:
    def __init__(self) -> None:
        self.entities: dict[int, Entity] = {}  # by slot
        self.tick = 0
        self.ack = 0
        self.ack_bits = 0

    def apply(self, snapshot: Any) -> bool:
        """False for a snapshot that has been overtaken."""
        if snapshot.sequence <= self.ack:
            return False

        columns = {name: iter(getattr(snapshot, name)) for name in GROUPS}
        for slot, groups in zip(accumulate(snapshot.slot_steps), snapshot.groups):
            if groups == 0:
                self.entities.pop(slot, None)
                continue
            if groups & IDENTITY_BIT:
                self.entities[slot] = Entity(slot)
            if slot not in self.entities:
                raise ConnectionError("the server changed an entity that it never sent")
            for bit, name in enumerate(GROUPS):
                if groups >> bit & 1:
                    self.entities[slot].groups[name] = take_group(snapshot, name, columns[name])

        self.tick = snapshot.tick
        self._acknowledge(snapshot.sequence)
        return True

    def passes(self, check: Any) -> bool:
        skipped = set(check.skipped_slots)
        slots = [slot for slot in self.entities if check.first_slot <= slot < check.end_slot and slot not in skipped]
        return bool(sum(self.entities[slot].hash() for slot in slots) % 2**64 == check.sum)

    def _acknowledge(self, sequence: int) -> None:
        gap = sequence - self.ack
        if self.ack == 0 or gap > 32:
            self.ack_bits = 0
        else:
            self.ack_bits = (self.ack_bits << gap | 1 << (gap - 1)) % 2**32
        self.ack = sequence
