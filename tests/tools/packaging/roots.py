"""Fresh Debian 12 systems in folders."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from system import call, confined, note, require

RELEASE = "bookworm"
NOBODY = "65534:65534"
VARIABLES = [
    "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME=/root",
    "LANG=C.UTF-8",
    "DEBIAN_FRONTEND=noninteractive",
]
SERVICES_OFF = "usr/sbin/policy-rc.d"


@dataclass
class Root:
    path: Path

    def command(self, *words: object, user: str = "0:0", folder: str = "/", env: Sequence[str] = ()) -> list[object]:
        return confined(self.path, words, [*VARIABLES, *env], user, folder)

    def call(self, *words: object, user: str = "0:0", folder: str = "/", status: int = 0) -> str:
        return call(*self.command(*words, user=user, folder=folder), status=status)

    def install(self, *packages: str) -> None:
        self.call("apt-get", "update")
        self.call("apt-get", "install", "--yes", "--no-install-recommends", *packages)


def find_mirror() -> str:
    uris = call("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", f"Codename: {RELEASE}").split()
    require(uris, f"this machine's apt knows no mirror of Debian {RELEASE}; add one, and run apt-get update")
    return uris[0]


def base(work: Path) -> Path:
    """The least that debootstrap installs, which reaches its mirror as this machine does."""
    done, draft = work / "base", work / "base.part"
    if not done.exists():
        note("running debootstrap")
        shutil.rmtree(draft, ignore_errors=True)
        call("unshare", "--mount", "debootstrap", "--variant=minbase", RELEASE, draft, find_mirror())
        call("chroot", draft, "apt-get", "clean")
        settings = re.findall(r"^Acquire::(?:Check-|https?::).*\n", call("apt-config", "dump"), re.MULTILINE)
        (draft / "etc/apt/apt.conf.d/99machine").write_text("".join(settings))
        shutil.copy("/etc/hosts", draft / "etc/hosts")
        (draft / SERVICES_OFF).write_text("#!/bin/sh\nexit 101\n")
        (draft / SERVICES_OFF).chmod(0o755)
        draft.rename(done)
    return done


@contextmanager
def fresh_root(work: Path, name: str) -> Iterator[Root]:
    path = work / f"root-{name}"
    shutil.rmtree(path, ignore_errors=True)
    try:
        call("cp", "--archive", base(work), path)
        yield Root(path)
    finally:
        shutil.rmtree(path, ignore_errors=True)
