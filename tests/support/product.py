"""Runs the built npcd for end-to-end tests, on loopback ports that the system chooses."""

import ctypes
import json
import os
import re
import select
import signal
import socket
import subprocess
import threading
import time
import unittest
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TEST_BUILD", ROOT / "build"))
DATA = Path(os.environ.get("TEST_DATA", "/nonexistent"))
NPCD = BUILD / "npcd"
SKIPPED = 77
PATIENCE_S = 60
ANY_PORTS = ("--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0")
UNHURRIED = {"NPCD_SHED_LOAD": "false"}  # so that a slow machine changes no result
OUTSIDE_VARIABLES = ("NPCD_", "AGONES_", "NOTIFY_SOCKET")
VAST_LEVEL = "v 0 0 0\nv 0 0 9000\nv 9000 0 9000\nv 9000 0 0\nf 1 2 3 4\n"  # it takes minutes to bake
PTRACE_DETACH, PTRACE_SEIZE, PTRACE_INTERRUPT = 17, 0x4206, 0x4207
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def start(*args: object, env: Optional[dict[str, str]] = None, launcher: Sequence[str] = ()) -> "subprocess.Popen[str]":
    clean = {name: value for name, value in os.environ.items() if not name.startswith(OUTSIDE_VARIABLES)}
    return subprocess.Popen(
        [*launcher, str(NPCD), *map(str, args)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        env={**clean, **UNHURRIED, "NPCD_DRAIN_TIME": "0", **(env or {})},
    )


def finish(process: "subprocess.Popen[str]", patience_s: float = PATIENCE_S) -> "subprocess.CompletedProcess[str]":
    try:
        out, err = process.communicate(timeout=patience_s)
    finally:
        process.kill()
    if "Sanitizer" in err or "runtime error" in err:
        raise AssertionError(err)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def run(*args: object, env: Optional[dict[str, str]] = None) -> "subprocess.CompletedProcess[str]":
    return finish(start(*args, env=env))


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.05)


def fetch(port: int, route: str, method: str = "GET") -> tuple[int, Any]:
    """The status and the JSON body."""
    request = urllib.request.Request(f"http://127.0.0.1:{port}{route}", method=method)
    try:
        with HTTP.open(request, timeout=PATIENCE_S) as reply:
            return reply.status, json.loads(reply.read() or "null")
    except urllib.error.HTTPError as error:
        with error:
            return error.code, json.loads(error.read())


@dataclass
class Server:
    process: "subprocess.Popen[str]"
    banner: str
    port: int
    admin_port: int
    log: str = ""  # its standard error, once it has stopped

    def get(self, route: str) -> Any:
        status, body = fetch(self.admin_port, route)
        if status != 200:
            raise AssertionError(f"GET {route} gave {status}: {body}")
        return body

    def wait_ticks(self, count: int) -> None:
        end = self.get("/v1/status")["tick"] + count
        wait_for(lambda: self.get("/v1/status")["tick"] >= end, f"tick {end}")

    def positions(self) -> list[list[float]]:
        return [agent["position"] for agent in self.get("/v1/agents?limit=100000")["agents"]]


def launch(*args: object, env: Optional[dict[str, str]] = None, launcher: Sequence[str] = ()) -> Server:
    """Waits until it is ready. The caller must end it."""
    process = start("serve", *ANY_PORTS, *args, env=env, launcher=launcher)
    banner = ""
    while "/v1/agents" not in banner:
        line = process.stdout.readline() if process.stdout else ""
        if not line:
            raise AssertionError(f"serve ended: {finish(process).stderr}")
        banner += line
    port, admin_port = re.findall(r"://[\d.]+:(\d+)", banner)[:2]
    return Server(process, banner, int(port), int(admin_port))


@contextmanager
def serving(*args: object, env: Optional[dict[str, str]] = None) -> Iterator[Server]:
    """Waits until it is ready; afterwards requires that it stops cleanly."""
    server = launch(*args, *ANY_PORTS, env=env)
    process = server.process
    try:
        yield server

        process.send_signal(signal.SIGTERM)
        done = finish(process)
        server.log = done.stderr
        if done.returncode != 0:
            raise AssertionError(f"serve exited with {done.returncode}: {done.stderr}")
    finally:
        process.kill()
        process.wait()


@contextmanager
def tick_stalled(process: "subprocess.Popen[str]") -> Iterator[None]:
    """Holds the thread that ticks, and no other."""
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.ptrace(PTRACE_SEIZE, process.pid, None, None) != 0:
        raise unittest.SkipTest(f"cannot stall a thread here: {os.strerror(ctypes.get_errno())}")
    libc.ptrace(PTRACE_INTERRUPT, process.pid, None, None)
    os.waitpid(process.pid, 0)
    try:
        yield
    finally:
        libc.ptrace(PTRACE_DETACH, process.pid, None, None)


@contextmanager
def relay(server_port: int, tamper: Callable[[bytes], Optional[bytes]]) -> Iterator[int]:
    """Forwards one client's datagrams. Those from the server go through `tamper`, which may return None to drop one."""
    stopping = threading.Event()

    def forward() -> None:
        client: Any = None
        while not stopping.is_set():
            for source in select.select([front, back], [], [], 0.01)[0]:
                data, sender = source.recvfrom(65536)
                if source is front:
                    client = sender
                    back.sendto(data, ("127.0.0.1", server_port))
                elif (passed := tamper(data)) is not None:
                    front.sendto(passed, client)

    with socket.socket(type=socket.SOCK_DGRAM) as front, socket.socket(type=socket.SOCK_DGRAM) as back:
        front.bind(("127.0.0.1", 0))
        back.bind(("127.0.0.1", 0))
        thread = threading.Thread(target=forward)
        thread.start()
        try:
            yield front.getsockname()[1]
        finally:
            stopping.set()
            thread.join()
