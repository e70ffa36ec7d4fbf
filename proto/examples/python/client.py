"""A player: joins a server, sends input and keeps all that it is told. Whatever ends it raises ConnectionError."""

import math
import time
from collections import defaultdict, deque
from typing import Any, Optional

import npcd_pb2  # type: ignore[import]
from connection import PATIENCE_S, PROTOCOL_VERSION, RELIABLE, UNRELIABLE, Connection
from replica import Entity, KeyValue, Replica, decode_keys

ARCHETYPES, STATES, KEYS, ACTIONS, ITEMS, LINES, REFUSALS = range(7)  # lists of names
DOORS, OBSTACLES, LIGHTS, GROUND_ITEMS, USABLES = range(5)  # kinds of fixture
WALK, RUN, CROUCH = range(3)

FULL_SPEED = 1000
MOST_DEEDS = 8
MOST_EARLIER = 7
MOST_EVENTS = 1024


class Client:
    def __init__(
        self, host: str, port: int, token: str = "", server_key: Optional[bytes] = None, game_version: str = ""
    ) -> None:
        """Returns once it is welcomed."""
        self.replica = Replica()
        self.welcome: Any = None
        self.avatar: Any = None
        self.fixtures: dict[int, dict[int, Any]] = defaultdict(dict)  # by kind, and then by number
        self.world_keys: dict[int, KeyValue] = {}
        self.events: deque[Any] = deque(maxlen=MOST_EVENTS)  # take them from the left
        self.checks_passed = 0
        self.closing_s: Optional[float] = None  # how long the server said was left, if it is about to stop

        self._names: dict[int, list[str]] = defaultdict(list)
        self._sequence = 0
        self._earlier: deque[tuple[int, int, int, int]] = deque(maxlen=MOST_EARLIER)
        self._deeds: deque[Any] = deque()
        self._first_deed = 1

        self._connection = Connection(host, port)
        if server_key:
            self._connection.encrypt(server_key)
        self._greet(npcd_pb2.Hello(protocol_version=PROTOCOL_VERSION, game_version=game_version, token=token))
        self._next_tick_at = time.monotonic()

    def step(self, move_x: float = 0, move_z: float = 0, yaw: float = 0, gait: int = WALK) -> None:
        """Sends one tick's input, and listens until the next is due. A direction of length 1 is full speed."""
        facing = round(yaw / math.tau * 256) % 256
        self._send_input((round(move_x * FULL_SPEED), round(move_z * FULL_SPEED), facing, gait))

        self._next_tick_at = max(self._next_tick_at + 1 / self.welcome.tick_rate, time.monotonic())
        while (message := self._connection.receive(self._next_tick_at)) is not None:
            self._handle(message)

    def do(self, **deed: Any) -> None:
        """Takes the fields of a Deed."""
        self._deeds.append(npcd_pb2.Deed(seen_tick=self.replica.tick, **deed))

    def command(self, name: str, **fields: Any) -> None:
        """One of the game's own. Takes the other fields of a Command."""
        self._connection.send(RELIABLE, command=npcd_pb2.Command(name=name, **fields))

    def talk(self, slot: int, generation: int, text: str) -> None:
        """To an NPC that has a persona. An event follows: its speech, or a refusal."""
        self._connection.send(RELIABLE, talk=npcd_pb2.Talk(target_slot=slot, target_generation=generation, text=text))

    def name(self, kind: int, number: int) -> str:
        """Empty while a snapshot is ahead of its list."""
        names = self._names[kind]
        return names[number] if number < len(names) else ""

    def position(self, entity: Entity) -> list[float]:
        """In metres, at the newest snapshot."""
        return entity.position(self.replica.tick, self.welcome.tick_rate)

    def close(self) -> None:
        self._connection.close()

    def _greet(self, hello: Any) -> None:
        self._connection.send(RELIABLE, hello=hello)
        deadline = time.monotonic() + PATIENCE_S
        while self.welcome is None:
            message = self._connection.receive(deadline)
            if message is None:
                raise ConnectionError("the server did not answer the greeting")
            self._handle(message)

    def _send_input(self, steering: tuple[int, int, int, int]) -> None:
        self._sequence += 1
        move_x, move_z, facing, gait = steering
        message = npcd_pb2.Input(
            sequence=self._sequence,
            ack=self.replica.ack,
            ack_bits=self.replica.ack_bits,
            move_x=move_x,
            move_z=move_z,
            facing=facing,
            gait=gait,
            want_check=self._sequence % (self.welcome.tick_rate // 2) == 0,
            first_deed=self._first_deed,
            deeds=list(self._deeds)[:MOST_DEEDS],
            earlier=[value for earlier in self._earlier for value in earlier],
        )
        self._connection.send(UNRELIABLE, input=message)
        self._earlier.appendleft(steering)

    def _handle(self, message: Any) -> None:
        kind = message.WhichOneof("body")
        if kind == "snapshot" and self.welcome is not None:
            self._apply_snapshot(message.snapshot)
        elif kind == "welcome":
            self.welcome = message.welcome
        elif kind == "names":
            self._names[message.names.list] = list(message.names.names)
        elif kind == "avatar":
            self.avatar = message.avatar
        elif kind == "scenery":
            self._apply_scenery(message.scenery)
        elif kind == "world_keys":
            self.world_keys = decode_keys(message.world_keys.values)
        elif kind == "events":
            self.events.extend(message.events.events)
        elif kind == "closing":
            self.closing_s = message.closing.seconds

    def _apply_snapshot(self, snapshot: Any) -> None:
        if not self.replica.apply(snapshot):
            return
        while self._deeds and self._first_deed <= snapshot.deeds_taken:
            self._deeds.popleft()
            self._first_deed += 1

        if snapshot.HasField("check"):
            if not self.replica.passes(snapshot.check):
                raise ConnectionError(f"the replica failed the server's check at tick {snapshot.tick}")
            self.checks_passed += 1

    def _apply_scenery(self, scenery: Any) -> None:
        fixtures = self.fixtures[scenery.kind] | {fixture.number: fixture for fixture in scenery.fixtures}
        self.fixtures[scenery.kind] = {number: it for number, it in fixtures.items() if number < scenery.count}
