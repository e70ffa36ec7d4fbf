"""The parts of tests/packaging, and the running of them."""

import argparse
import os
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import images
import installs
from system import Failure, isolate_mounts

PARTS = {
    "image": images.check_image,
    "game": images.check_game,
    "run": installs.check_run,
    "prefix": installs.check_prefix,
    "deb": installs.check_deb,
    "client": installs.check_client,
    "systemd": installs.check_systemd,
    "suite": installs.check_suite,
}


def parse_arguments() -> argparse.Namespace:
    listing = "".join(f"  {name:9}{check.__doc__}\n" for name, check in PARTS.items())
    parser = argparse.ArgumentParser(
        prog="tests/packaging",
        description="Builds of the image use the working tree, and the others a clone of the last commit.",
        epilog=f"parts:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="without any, all of them")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep builds here, and use those that it has")
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name not in PARTS:
            parser.error(f"there is no part '{name}'; choose from {', '.join(PARTS)}")
    if os.geteuid() != 0:
        parser.error("it makes roots and mounts, so run it as root")
    return arguments


def passes(name: str, work: Path) -> bool:
    print(f"{name}: {PARTS[name].__doc__}", flush=True)
    start = time.monotonic()
    try:
        PARTS[name](work)
    except Failure as failure:
        print(f"{failure}\n{name}: FAILED", flush=True)
        return False
    print(f"{name}: passed in {time.monotonic() - start:.0f} s", flush=True)
    return True


def main() -> int:
    arguments = parse_arguments()
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    os.umask(0o022)
    isolate_mounts()
    with ExitStack() as stack:
        work = arguments.keep or Path(stack.enter_context(tempfile.TemporaryDirectory(".npcd", dir="/var/tmp")))
        work.mkdir(parents=True, exist_ok=True)
        results = [passes(name, work.resolve()) for name in arguments.parts or PARTS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("stopped")
