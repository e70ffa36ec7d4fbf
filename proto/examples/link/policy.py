"""A fox's policy: a weighted sum of what it observes gives the direction to run in."""

import math
import random
from collections.abc import Callable
from typing import Any

from link import value_of

TICKS_PER_DECISION = 10
STRIDE_M = 2.0
WEIGHT_COUNT = 8

Observed = dict[str, Any]
Policy = Callable[[Observed], tuple[float, float]]


def read(observation: Any) -> Observed:
    return {key.name: value_of(key) for key in observation.values}


def towards(here: Any, there: Any, falls_off: int) -> list[float]:
    x, z = there.x - here.x, there.z - here.z
    scale = max(math.hypot(x, z), 0.5) ** falls_off
    return [x / scale, z / scale]


def linear(weights: list[float]) -> Policy:
    def choose(seen: Observed) -> tuple[float, float]:
        features = towards(seen["here"], seen["hen"], 1) + towards(seen["here"], seen["dog"], 2)
        x = sum(weight * feature for weight, feature in zip(weights[:4], features))
        z = sum(weight * feature for weight, feature in zip(weights[4:], features))
        return x, z

    return choose


def at_random(seed: int) -> Policy:
    dice = random.Random(seed)
    return lambda _: (dice.gauss(0, 1), dice.gauss(0, 1))


def decide(policy: Policy, observation: Any) -> dict[str, Any]:
    """The intent to send. It is all that a policy can do: the fox's own brain finds the way and runs."""
    seen = read(observation)
    x, z = policy(seen)
    scale = STRIDE_M / max(math.hypot(x, z), 1e-9)
    here = seen["here"]
    to = {"x": here.x + x * scale, "y": here.y, "z": here.z + z * scale}
    return {"who": observation.who, "name": "run", "arguments": [{"name": "to", "position": to}]}
