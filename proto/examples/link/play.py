"""Steers every fox on a live server with the weights that train.py wrote."""

import argparse
import json
import statistics
import sys
from contextlib import closing
from pathlib import Path

from link import connect_controller
from policy import TICKS_PER_DECISION, decide, linear, read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="npcd's --link, as HOST:PORT")
    parser.add_argument("secret_file", help="the same as its --controller-secret-file")
    parser.add_argument("weights", type=Path)
    parser.add_argument("--decisions", type=int, default=180, help="how many to make before it stops")
    options = parser.parse_args()

    policy = linear(json.loads(options.weights.read_text()))
    rewards: list[float] = []
    with closing(connect_controller(options.address, options.secret_file, is_lock_step=False)) as link:
        link.send(observe={"archetypes": ["fox"], "interval": TICKS_PER_DECISION})
        while len(rewards) < options.decisions:
            foxes = link.expect().update.observations
            link.send(intents={"intents": [decide(policy, fox) for fox in foxes]})
            rewards += [read(fox)["reward"] for fox in foxes]
    print(f"mean reward {statistics.mean(rewards):.2f}")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"play.py: {error}")
