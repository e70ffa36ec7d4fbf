"""Commands, namespaces, and servers that run in them."""

import ctypes
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
CLONE_NEWNS, CLONE_NEWNET = 0x20000, 0x40000000
PATIENCE_S = 3600  # a whole build may come first
SHOWN_BYTES = 6000
LIBC = ctypes.CDLL(None, use_errno=True)

Command = Sequence[object]


class Failure(Exception):
    pass


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def note(text: str) -> None:
    print(f"  {text}", flush=True)


def call(*command: object, status: int = 0) -> str:
    """All that it prints. It must exit with that status."""
    words = [str(word) for word in command]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    printed = done.stdout.decode(errors="replace")
    require(done.returncode == status, f"{' '.join(words)} exited with {done.returncode}:\n{printed[-SHOWN_BYTES:]}")
    return printed


def unshare(namespace: int) -> None:
    if LIBC.unshare(namespace) != 0:
        raise SystemExit(f"cannot make a namespace here: {os.strerror(ctypes.get_errno())}")


def isolate_mounts() -> None:
    """From here on, no mount is seen by the machine or outlasts this process, however that ends."""
    unshare(CLONE_NEWNS)
    call("mount", "--make-rprivate", "/")


@contextmanager
def private_network() -> Iterator[None]:
    """This thread, and what it starts, have only a loopback interface of their own."""
    with open("/proc/thread-self/ns/net") as outside:
        unshare(CLONE_NEWNET)
        try:
            call("ip", "link", "set", "lo", "up")
            yield
        finally:
            require(LIBC.setns(outside.fileno(), CLONE_NEWNET) == 0, "cannot go back to the machine's network")


def confined(
    root: Path, command: Command, variables: Sequence[str], user: str, folder: str, mounts: Sequence[str] = ()
) -> list[object]:
    """Runs it as process 1 in that root. `mounts` are lines of shell, in which the root is $0; they end with it."""
    script = [
        'mount --bind "$0" "$0"',
        'mount -t proc proc "$0/proc"',
        'mount -t sysfs -o ro sysfs "$0/sys"',
        'mount --rbind /dev "$0/dev"',
        *mounts,
        'exec "$@"',
    ]
    uid, gid = user.split(":")
    enter = ["/usr/bin/unshare", f"--root={root}", f"--wd={folder}", f"--setgid={gid}", f"--setuid={uid}"]
    isolate = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]
    return [*isolate, "sh", "-ec", "\n".join(script), root, "env", "-i", *variables, *enter, *command]


def descendants(pid: int) -> list[int]:
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, listing.read_text().split()):
            found += [child, *descendants(child)]
    return found


@dataclass
class Server:
    launcher: "subprocess.Popen[bytes]"
    log_file: Path

    @property
    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    @property
    def address(self) -> str:
        return "127.0.0.1:" + str(re.findall(r"udp://[\d.]+:(\d+)", self.log)[0])

    @property
    def pid(self) -> int:
        return descendants(self.launcher.pid)[-1]

    def status(self, field: str) -> list[str]:
        return str(re.findall(rf"^{field}:(.*)", Path(f"/proc/{self.pid}/status").read_text(), re.MULTILINE)[0]).split()

    def stop(self, number: int = signal.SIGTERM, status: int = 0) -> None:
        os.kill(self.pid, number)
        require(self.launcher.wait(PATIENCE_S) == status, f"it exited with {self.launcher.returncode}:\n{self.log}")


@contextmanager
def serving(command: Command) -> Iterator[Server]:
    """Waits until it is ready. Unless it was stopped meanwhile, SIGTERM must afterwards end it with 0."""
    with tempfile.NamedTemporaryFile() as log:
        words = [str(word) for word in command]
        launcher = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        server = Server(launcher, Path(log.name))
        try:
            deadline = time.monotonic() + PATIENCE_S
            while "/v1/agents" not in server.log:
                is_alive = launcher.poll() is None and time.monotonic() < deadline
                require(is_alive, f"the server did not start:\n{server.log[-SHOWN_BYTES:]}")
                time.sleep(0.2)
            yield server
            if launcher.returncode is None:
                server.stop()
        finally:
            # A process that has changed its user no longer dies with its parent.
            for pid in descendants(launcher.pid) if launcher.poll() is None else []:
                os.kill(pid, signal.SIGKILL)
            launcher.kill()
            launcher.wait()


def bots_for(server: Server) -> list[str]:
    return ["bots", "--connect", server.address, "--players", "20", "--seconds", "3", "--progress", "0", "--json"]


def judge_bots(printed: str) -> None:
    reports = [line for line in printed.splitlines() if line.startswith("{")]
    require(reports, printed)
    report = json.loads(reports[0])
    figures = {name: report[name] for name in ("connected", "dropped", "checks_made", "desyncs")}
    require(report["connected"] == 20 and report["checks_made"] > 0 and report["entities_in_view"] > 0, printed)
    note(f"bots: {figures}")
