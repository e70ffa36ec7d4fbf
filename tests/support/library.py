"""Builds and installs the client library as a game would: from proto/ alone, with no sanitizer."""

import fcntl
import os
import re
import secrets
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Optional

from product import BUILD, ROOT, run

EXAMPLES = ROOT / "proto/examples"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
PATIENCE_S = 240


def call(*command: object, cwd: Optional[Path] = None, env: Optional[dict[str, str]] = None) -> str:
    """What it prints. It must succeed."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True, timeout=PATIENCE_S
    )
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(words)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def build(source: Path, out: Path, *options: str, env: Optional[dict[str, str]] = None) -> None:
    call("cmake", "-G", "Ninja", "-S", source, "-B", out, f"-DCMAKE_C_FLAGS={' '.join(WARNINGS)}", *options, env=env)
    call("cmake", "--build", out, "--parallel", 2)


@cache
def installed() -> Path:
    """The prefix. Tests that run at the same time share one build."""
    folder = BUILD / "client_library"
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        build(ROOT / "proto", folder / "out", "-DCMAKE_INSTALL_LIBDIR=lib")
        call("cmake", "--install", folder / "out", "--prefix", folder / "prefix")
    return folder / "prefix"


def compile_against_headers(code: str, folder: Path) -> None:
    """For checking a binding with static assertions."""
    (folder / "check.c").write_text(f'#include "proto/client/client.h"\n{code}\n')
    call("cc", "-fsyntax-only", "-Werror", f"-I{ROOT}", folder / "check.c")


@dataclass
class Admission:
    server_variables: dict[str, str]
    public_key: str
    token: str


def make_admission(folder: Path) -> Admission:
    """For a server that needs both encryption and a token."""
    public_key = re.findall(r"[0-9a-f]{64}", run("key", folder / "key").stdout)[0]
    secret = {"NPCD_TOKEN_SECRET": secrets.token_hex(32)}
    token = run("token", "alice", env=secret).stdout.strip()
    return Admission({**secret, "NPCD_SERVER_KEY": (folder / "key").read_text()}, public_key, token)
