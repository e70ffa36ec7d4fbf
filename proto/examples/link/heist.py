"""The rules of a small game, which owns its player and all combat. Its one player is played by a script."""

import math
from dataclasses import dataclass, field
from typing import Any, Optional

THIEF, SENTRY, WARDEN = 1, 101, 102  # the game's own ids
BARRICADE = 201

STONE_LANDS = [17.0, 0.0, 13.0]
DOOR = [18.8, 0.0, 7.5]
IDOL = [24.0, 0.0, 7.5]
WAY_OUT = [28.0, 0.0, 2.0]
SPEEDS = {"CROUCH": 2.5, "RUN": 5.0}
REACH = 2.5
DAGGER_DAMAGE = 25
DAGGER_COOLDOWN_S = 0.5
CASTING_TIMES_S = {"fireball": 0.6, "attack": 0.3}

Point = list[float]


def vec3(point: Point) -> dict[str, float]:
    return dict(zip("xyz", point))


@dataclass
class Saved:
    """All that the game is the authority on. It can put npcd right from this alone."""

    stage: str = "distract"
    thief: Point = field(default_factory=lambda: [11.0, 0.0, 2.0])
    health: float = 200
    guards: dict[str, dict[str, Any]] = field(
        default_factory=lambda: {
            "sentry": {"id": SENTRY, "at": [18.0, 0.0, 7.5], "yaw": -math.pi / 2, "health": 100},
            "warden": {"id": WARDEN, "at": [28.0, 0.0, 13.0], "yaw": 0.0, "health": 100},
        }
    )
    is_door_open: bool = False
    has_idol: bool = False
    is_barricaded: bool = False


class Heist:
    def __init__(self, saved: Saved) -> None:
        self.saved = saved
        self.orders: list[dict[str, Any]] = []
        self.path_wanted: Optional[Point] = None
        self._now = 0.0
        self._next_strike = 0.0
        self._next_stone = 0.0
        self._gait = "CROUCH"
        self._yaw = 0.0
        self._forget_npcd()

    def _forget_npcd(self) -> None:
        self._states: dict[int, str] = {}
        self._casts: dict[int, tuple[float, Any]] = {}
        self._route: list[Point] = []
        self._is_waiting_for_path = False

    def resync(self, welcome: Any) -> None:
        """Whichever side has restarted, it says again all that should be so. None of it does harm twice."""
        self._forget_npcd()
        saved = self.saved
        alive = {guard["id"] for guard in saved.guards.values() if guard["health"] > 0}
        self.orders = [{"set_combat": {"game_has_combat": True}}]
        strangers = {*welcome.mirrored, *welcome.spawned} - alive - {THIEF}
        for unwanted in strangers | ({THIEF} & set(welcome.dead)):
            self.orders.append({"remove": {"game": unwanted}})
        self.orders.append(self._mirror([0.0, 0.0, 0.0]))
        for name, guard in saved.guards.items():
            if guard["id"] in alive:
                spawn = {"game_id": guard["id"], "archetype": name, "position": vec3(guard["at"]), "yaw": guard["yaw"]}
                self.orders += [{"spawn": spawn}, self._set_health(guard["id"], guard["health"])]
        self.orders.append(self._set_health(THIEF, saved.health))
        self._tell_of_the_vault()

    def take(self, update: Any) -> None:
        for entity in update.entities:
            self._take_entity(entity)
        for cancel in update.cancels:
            self._casts.pop(cancel.request, None)
        for request in update.requests:
            self._casts[request.id] = (self._now + CASTING_TIMES_S.get(request.action, 0.0), request)
        for path in update.paths:
            self._route = [[point.x, point.y, point.z] for point in path.points]
            self._is_waiting_for_path = False
        for event in update.events:
            if event.kind == event.BARK:
                print(f'the {self._name_of(event.actor.game)} says "{event.name}"')

    def _take_entity(self, entity: Any) -> None:
        guard = self.saved.guards.get(self._name_of(entity.id.game))
        if guard and entity.HasField("motion"):
            position = entity.motion.position
            guard["at"] = [position.x, position.y, position.z]
            guard["yaw"] = entity.motion.yaw
        if guard and entity.HasField("status"):
            self._states[guard["id"]] = entity.status.state

    def _name_of(self, game_id: int) -> str:
        return next((name for name, guard in self.saved.guards.items() if guard["id"] == game_id), "thief")

    def step(self, seconds: float) -> None:
        self._now += seconds
        before = self.saved.thief
        self._land_casts()
        self._strike_back()
        if self.saved.health <= 0:
            self._begin("caught")
        else:
            getattr(self, f"_{self.saved.stage}")(seconds)
        self.orders.append(self._mirror([(now - was) / seconds for now, was in zip(self.saved.thief, before)]))

    def is_over(self) -> bool:
        return self.saved.stage in ("escaped", "caught")

    def _begin(self, stage: str) -> None:
        self.saved.stage = stage
        self._route = []
        print(f"stage: {stage}")

    # The stages of the thief's plan.

    def _distract(self, _seconds: float) -> None:
        if self._states.get(SENTRY) == "post" and self._now >= self._next_stone:
            self._next_stone = self._now + 3
            self.orders.append({"noise": {"position": vec3(STONE_LANDS), "radius": 9}})
        if math.dist(self.saved.guards["sentry"]["at"], STONE_LANDS) < 3:
            self._begin("sneak")

    def _sneak(self, seconds: float) -> None:
        if self._go(DOOR, "CROUCH", seconds):
            self.saved.is_door_open = True
            self._tell_of_the_vault()
            self._begin("steal")

    def _steal(self, seconds: float) -> None:
        if self._go(IDOL, "CROUCH", seconds):
            self.saved.has_idol = True
            self.saved.is_barricaded = True
            self._tell_of_the_vault()
            self._begin("fight")

    def _fight(self, _seconds: float) -> None:
        if self.saved.guards["warden"]["health"] <= 0:
            self._begin("flee")

    def _flee(self, seconds: float) -> None:
        if self._go(WAY_OUT, "RUN", seconds):
            self._begin("escaped")

    def _go(self, goal: Point, gait: str, seconds: float) -> bool:
        """Along a path that npcd finds. True once he is there."""
        self._gait = gait
        if not self._route and not self._is_waiting_for_path:
            self.path_wanted = goal
            self._is_waiting_for_path = True
        left = SPEEDS[gait] * seconds
        while self._route and left > 0:
            here, corner = self.saved.thief, self._route[0]
            distance = math.dist(here, corner)
            if distance <= left:
                self.saved.thief = self._route.pop(0)
            else:
                self.saved.thief = [a + (b - a) * left / distance for a, b in zip(here, corner)]
                self._yaw = math.atan2(corner[0] - here[0], corner[2] - here[2])
            left -= distance
        return math.dist(self.saved.thief, goal) < 0.5

    # Combat.

    def _land_casts(self) -> None:
        for due, request in [cast for cast in self._casts.values() if cast[0] <= self._now]:
            del self._casts[request.id]
            name = self._name_of(request.who.game)
            reach = 15 if request.action == "fireball" else REACH
            lands = request.target.game == THIEF and math.dist(self.saved.guards[name]["at"], self.saved.thief) <= reach
            self.orders.append({"answer": {"request": request.id, "success": lands}})
            if lands:
                self.saved.health -= request.amount
                self._hurt(THIEF, request.who.game, request.amount, self.saved.health)
                print(f"the {name}'s {request.action} hits the thief for {request.amount:g}")

    def _strike_back(self) -> None:
        for name, guard in self.saved.guards.items():
            is_at_hand = guard["health"] > 0 and math.dist(guard["at"], self.saved.thief) <= REACH
            if is_at_hand and self._states.get(guard["id"]) == "fight" and self._now >= self._next_strike:
                self._next_strike = self._now + DAGGER_COOLDOWN_S
                guard["health"] -= DAGGER_DAMAGE
                self._hurt(guard["id"], THIEF, DAGGER_DAMAGE, guard["health"])
                print(f"the thief stabs the {name}")

    def _hurt(self, victim: int, attacker: int, amount: float, health: float) -> None:
        self.orders.append({"damage": {"victim": {"game": victim}, "attacker": {"game": attacker}, "amount": amount}})
        self.orders.append(self._set_health(victim, health))

    # Orders that say what is so.

    def _set_health(self, game_id: int, health: float) -> dict[str, Any]:
        return {"set_health": {"who": {"game": game_id}, "health": health}}

    def _mirror(self, velocity: Point) -> dict[str, Any]:
        pose = {"position": vec3(self.saved.thief), "velocity": vec3(velocity), "yaw": self._yaw, "gait": self._gait}
        return {"mirror": {"game_id": THIEF, **pose}}

    def _tell_of_the_vault(self) -> None:
        saved = self.saved
        crate = {"position": vec3([21.7, 0, 7.5]), "size": vec3([1, 2, 3])}
        self.orders += [
            {"set_door": {"name": "vault", "state": "OPEN" if saved.is_door_open else "LOCKED"}},
            {"set_key": {"key": {"name": "is_idol_gone", "flag": saved.has_idol}}},
            {"set_obstacle": {"game_id": BARRICADE, "is_absent": not saved.is_barricaded, **crate}},
        ]
        if saved.has_idol and saved.guards["warden"]["health"] > 0:
            self.orders.append({"set_threat": {"who": {"game": WARDEN}, "about": {"game": THIEF}, "threat": 50}})
