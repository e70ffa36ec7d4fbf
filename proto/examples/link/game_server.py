"""A game's own server, with npcd beside it. It plays heist.py to its end, through any restart of either."""

import argparse
import dataclasses
import json
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Optional

from heist import Heist, Saved, vec3
from link import Goodbye, Link, read_secret

STEP_S = 0.05
RETRY_S = 0.25


def save(game: Heist, path: Optional[Path]) -> None:
    if path:
        draft = path.with_suffix(".new")
        draft.write_text(json.dumps(dataclasses.asdict(game.saved)))
        draft.replace(path)


def play(game: Heist, link: Link, save_path: Optional[Path]) -> None:
    game.resync(link.welcome)
    link.send(subscribe={"regions": [{"min_x": 0, "min_z": 0, "max_x": 30, "max_z": 15}]})
    while not game.is_over():
        next_step = time.monotonic() + STEP_S
        while message := link.receive(next_step - time.monotonic()):
            game.take(message.update)
            for refusal in message.update.refusals:
                print(f"npcd refused an order: {refusal.text}")

        game.step(STEP_S)
        save(game, save_path)
        link.send(orders={"orders": game.orders})
        game.orders = []
        if game.path_wanted:
            link.send(find_path={"start": vec3(game.saved.thief), "goal": vec3(game.path_wanted)})
            game.path_wanted = None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="npcd's --link, as HOST:PORT")
    parser.add_argument("secret_file", help="the same as its --game-secret-file")
    parser.add_argument("--save", type=Path, help="where the game keeps its own state, to go on after a restart")
    parser.add_argument("--patience", type=float, default=30, help="seconds to wait for npcd")
    options = parser.parse_args()

    has_save = options.save and options.save.exists()
    game = Heist(Saved(**json.loads(options.save.read_text())) if has_save else Saved())
    if game.is_over():
        print(f"the game in {options.save} is over; delete that file to play again", file=sys.stderr)
        return 1
    give_up_at = time.monotonic() + options.patience
    while not game.is_over():
        link = None
        try:
            link = Link(options.address, read_secret(options.secret_file), "GAME")
            print(f"connected at tick {link.welcome.tick}; npcd holds {sorted(link.welcome.spawned)}")
            with closing(link):
                play(game, link, options.save)
        except OSError as error:
            if link:
                print(f"lost npcd: {error}")
                give_up_at = time.monotonic() + options.patience
            is_hopeless = isinstance(error, Goodbye) and error.reason not in ("SHUTTING_DOWN", "SILENT", "TOO_SLOW")
            if is_hopeless or time.monotonic() > give_up_at:
                print(f"cannot reach npcd: {error}", file=sys.stderr)
                return 1
            time.sleep(RETRY_S)
    print(f"the thief has {game.saved.health:g} health left")
    return 0


if __name__ == "__main__":
    sys.exit(main())
