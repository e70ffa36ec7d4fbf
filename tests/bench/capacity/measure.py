"""Runs one case, with the real server and real bots, and reads its figures."""

import json
import os
import signal
import statistics
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Iterator

from cases import Case, write_world
from product import BUILD, Server, fetch, finish, launch, start

# The last is as long as the window of the server's own percentiles.
SETTLING_S, JOINING_S, MEASURED_S = 8, 5, 10
PROBES = 20
LOAD_STEPS = ("normal", "less_far_detail", "less_detail", "slower_sends", "no_joins")

Figures = dict[str, float]


def processor_s(server: Server) -> float:
    tasks = Path(f"/proc/{server.process.pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def memory_mb(server: Server, kind: str = "Rss") -> float:
    lines = Path(f"/proc/{server.process.pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{kind}:")) * 1024 / 1e6


def slowest_probe_ms(server: Server) -> float:
    """Takes MEASURED_S."""
    slowest_s, end_s = 0.0, time.monotonic() + MEASURED_S
    while (began_s := time.monotonic()) < end_s:
        fetch(server.admin_port, "/healthz")
        slowest_s = max(slowest_s, time.monotonic() - began_s)
        time.sleep(MEASURED_S / PROBES)
    return 1000 * slowest_s


def describe(before: Any, after: Any, seconds: float) -> Figures:
    ticks = after["tick"] - before["tick"]

    def rise(group: str, name: str) -> float:
        return float(after[group][name] - before[group][name])

    phases = {name: rise("phase_ms", name) / ticks for name in after["phase_ms"]}
    return {
        "ticks_per_s": ticks / seconds,
        "late_ticks": after["late_ticks"] - before["late_ticks"],
        "tick_ms_p50": after["tick_ms"]["p50"],
        "tick_ms_p99": after["tick_ms"]["p99"],
        "step_ms": sum(phases.values()) - phases["network"] - phases["keeping"],
        **{f"{name}_ms": ms for name, ms in phases.items()},
        "npcs": after["npcs"],
        **{f"npcs_{name}": after["detail"][name] for name in ("full", "reduced", "far", "moving")},
        "thoughts_per_s": rise("brains", "thoughts") / seconds,
        "looks_per_s": rise("senses", "looks") / seconds,
        "looks_put_off_per_s": rise("senses", "looks_deferred") / seconds,
        "players": after["players"],
        "snapshots_per_player_s": rise("network", "snapshots") / seconds / max(after["players"], 1),
        "load_step": LOAD_STEPS.index(after["detail"]["load"]),
    }


def watch(servers: list[Server]) -> Figures:
    """Of several, the means; but the worst of their 99th percentiles."""
    starts = [(server.get("/v1/status"), time.monotonic(), processor_s(server)) for server in servers]
    probe_ms = slowest_probe_ms(servers[0])
    each = []
    for server, (before, began_s, used_s) in zip(servers, starts):
        after, seconds = server.get("/v1/status"), time.monotonic() - began_s
        share = (processor_s(server) - used_s) / seconds
        each.append({**describe(before, after, seconds), "percent_of_a_core": 100 * share})
    return {
        **{name: statistics.mean(figures[name] for figures in each) for name in each[0]},
        "tick_ms_p99": max(figures["tick_ms_p99"] for figures in each),
        "slowest_probe_ms": probe_ms,
        "resident_mb": memory_mb(servers[0]),
        "unshared_mb": memory_mb(servers[0], "Private_Dirty"),
    }


@contextmanager
def starting_on(cores: set[int]) -> Iterator[None]:
    """Processes that are started meanwhile keep to these."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores or allowed)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def stop(server: Server) -> None:
    server.process.send_signal(signal.SIGTERM)
    finish(server.process)


def start_bots(case: Case, server: Server) -> "subprocess.Popen[str]":
    flags = ("--players", case.bots, "--seconds", JOINING_S + MEASURED_S + 2, "--mix", "walk", *case.bot_flags)
    return start("bots", "--connect", f"127.0.0.1:{server.port}", *flags, "--json")


def measure(folder: Path, case: Case) -> Figures:
    world = [write_world(folder, case)] if case.npcs else []
    cores = os.sched_getaffinity(0)
    server_cores = {min(cores)} if case.copies > 1 else cores
    servers: list[Server] = []
    with ExitStack() as endings:
        began_s = time.monotonic()
        with starting_on(server_cores):
            for _ in range(case.copies):
                servers.append(launch(*world, *case.serve_flags, env={"NPCD_SHED_LOAD": str(case.sheds_load).lower()}))
                endings.callback(stop, servers[-1])
        start_s = (time.monotonic() - began_s) / case.copies
        time.sleep(SETTLING_S)
        alone_mb = memory_mb(servers[0])

        with starting_on(cores - server_cores):
            swarms = [start_bots(case, server) for server in servers if case.bots]
        for swarm in swarms:
            endings.callback(swarm.kill)
        time.sleep(JOINING_S if swarms else 0)
        figures = watch(servers)
        reports = [json.loads(finish(swarm).stdout) for swarm in swarms]
    of_bots = ("desyncs", "dropped", "turned_away", "cpu_percent")
    return {
        **figures,
        "resident_mb_alone": alone_mb,
        "start_s": start_s,
        **{f"bots_{name}": sum(report[name] for report in reports) for name in of_bots},
    }


def measure_baselines() -> Figures:
    """The benchmarks that run their baselines in their own process."""
    command = [str(BUILD / "npcd-bench"), "--json", "crowd", "paths", "sockets"]
    results = json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    return {
        "crowd_us": results["crowd"]["npcd"]["us_per_agent"],
        "detour_crowd_us": results["crowd"]["detour_crowd"]["us_per_agent"],
        "crowd_speedup": results["crowd"]["speedup"],
        "paths_speedup": results["paths"]["town"]["speedup"],
        **{name: ms for name, ms in results["sockets"].items() if name.endswith(("_ms", "_bare"))},
    }
