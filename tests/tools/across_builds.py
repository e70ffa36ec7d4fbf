"""Fails unless each npcd that is named replays one live minute to one hash, with any threads and either kernel."""

import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from incident import new_game, stir_up
from product import serving

SECONDS = 60
KERNELS = ["portable", "avx2"] if "avx2" in Path("/proc/cpuinfo").read_text().split() else ["portable"]


def main():
    hashes = set()
    with tempfile.TemporaryDirectory() as folder:
        game, recording = Path(folder) / "game", Path(folder) / "minute.npcdrec"
        with serving(new_game(game), "--record", recording) as server:
            stir_up(server, game, SECONDS)
            network = server.get("/v1/status")["network"]
        print(f"recorded {network['joins']} joins and {network['deeds']} deeds")

        for npcd, threads, kernel in product(sys.argv[1:], ("1", "2", "4"), KERNELS):
            command = [npcd, "replay", recording, "--threads", threads, "--kernel", kernel, "--json"]
            report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            print(f"{npcd}, {threads} threads, {kernel}: {report['ticks']} ticks, {report['hash']}", flush=True)
            hashes.add(report["hash"])
    return 0 if len(hashes) == 1 else 1


if __name__ == "__main__":
    sys.exit(main())
