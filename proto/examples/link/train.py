"""Trains a fox against `npcd train`, by the cross-entropy method, and tries it on seeds that it has not met."""

import argparse
import json
import random
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from link import Link, connect_controller
from policy import TICKS_PER_DECISION, WEIGHT_COUNT, Policy, at_random, decide, linear, read

DECISIONS = 40
GENERATIONS, CANDIDATES, KEPT, EPISODES = 6, 20, 4, 2
UNSEEN_SEEDS = range(1_000_000, 1_000_030)


def end_of_turn(link: Link) -> Any:
    """The fox's observation."""
    while not (update := link.expect().update).ends_turn:
        pass
    return update.observations[0]


def episode(link: Link, policy: Policy, seed: int) -> float:
    """The mean reward."""
    link.send(reset={"seed": seed})
    fox = end_of_turn(link)
    total = 0.0
    for _ in range(DECISIONS):
        link.send(intents={"intents": [decide(policy, fox)]})
        link.send(step={"ticks": TICKS_PER_DECISION})
        fox = end_of_turn(link)
        total += read(fox)["reward"]
    return total / DECISIONS


def train(link: Link) -> list[float]:
    dice = random.Random(1)
    means, spreads = [0.0] * WEIGHT_COUNT, [1.0] * WEIGHT_COUNT
    for generation in range(GENERATIONS):
        seeds = range(generation * EPISODES, (generation + 1) * EPISODES)
        candidates = [[dice.gauss(*pair) for pair in zip(means, spreads)] for _ in range(CANDIDATES)]
        scores = [statistics.mean(episode(link, linear(weights), seed) for seed in seeds) for weights in candidates]
        best = [weights for _, weights in sorted(zip(scores, candidates), reverse=True)[:KEPT]]
        means = [statistics.mean(column) for column in zip(*best)]
        spreads = [statistics.pstdev(column) + 0.1 for column in zip(*best)]
        print(f"generation {generation + 1}: mean reward {statistics.mean(scores):.2f}")
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="npcd's --link, as HOST:PORT")
    parser.add_argument("secret_file", help="the same as its --controller-secret-file")
    parser.add_argument("weights", type=Path, help="the file to write")
    options = parser.parse_args()

    with closing(connect_controller(options.address, options.secret_file, is_lock_step=True)) as link:
        link.send(observe={"archetypes": ["fox"]})
        began = time.monotonic()
        weights = train(link)
        ticks = GENERATIONS * CANDIDATES * EPISODES * DECISIONS * TICKS_PER_DECISION
        print(f"{ticks} ticks in {time.monotonic() - began:.1f} s")
        options.weights.write_text(json.dumps(weights))

        trained = [episode(link, linear(weights), seed) for seed in UNSEEN_SEEDS]
        chance = [episode(link, at_random(seed), seed) for seed in UNSEEN_SEEDS]
    wins = sum(ours > theirs for ours, theirs in zip(trained, chance))
    print(f"unseen seeds: trained {statistics.mean(trained):.2f}, random {statistics.mean(chance):.2f}")
    print(f"the trained policy did better on {wins} of {len(UNSEEN_SEEDS)}")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"train.py: {error}")
