"""The README's commands, a prefix and the Debian packages, each in a fresh root."""

import re
import shutil
from pathlib import Path

from roots import NOBODY, SERVICES_OFF, Root, fresh_root
from system import CHECKOUT, bots_for, call, judge_bots, note, private_network, require, serving

SOURCE = "/root/npcd"
PREFIX = "/opt/npcd"
UNIT = "/usr/lib/systemd/system/npcd.service"
ANY_PORTS = ["NPCD_LISTEN=127.0.0.1:0", "NPCD_ADMIN=127.0.0.1:0"]
GUEST = Path(__file__).with_name("guest")
GUEST_PATIENCE_S = 1800
MOST_EXPOSURE = 13  # in tenths, of systemd-analyze's scale to 10

# CPack always writes scripts that call ldconfig; and a build for /usr/local has no folder for its architecture.
KNOWN_LINTIAN_TAGS = "maintscript-calls-ldconfig,pkg-config-unavailable-for-cross-compilation"


def clone_into(root: Root) -> None:
    call("git", "clone", "--quiet", CHECKOUT.as_uri(), f"{root.path}{SOURCE}")
    require(not (root.path / "usr/bin/cc").exists(), "the root is not fresh")


def serve_bots(root: Root, program: str, user: str) -> None:
    with private_network(), serving(root.command(program, "serve", user=user)) as server:
        judge_bots(root.call(program, *bots_for(server), user=NOBODY))


def walk_with(root: Root, program: str, *options: str) -> None:
    """Builds the example in a folder of its own, and has it play."""
    game = root.path / "game"
    shutil.rmtree(game, ignore_errors=True)
    shutil.copytree(CHECKOUT / "proto/examples/c", game)
    root.call("cmake", "-S", "/game", "-B", "/game/out", *options)
    root.call("cmake", "--build", "/game/out")
    with private_network(), serving(root.command(program, "serve", user=NOBODY)):
        view = root.call("/game/out/walk", "127.0.0.1", "7777")
    require("you at" in view and "sentry at" in view, view)
    note("a separate CMake project linked the library, joined and saw the sentry")


def built(work: Path) -> Root:
    """A root with npcd in PREFIX and the packages in /packages, from a clone that is now gone."""
    done = work / "built"
    if done.exists():
        return Root(done)
    with fresh_root(work, "build") as root:
        clone_into(root)
        note("deploy/run, in a fresh root")
        with serving(root.command("deploy/run", folder=SOURCE, env=ANY_PORTS)) as server:
            judge_bots(root.call("build/npcd", *bots_for(server), folder=SOURCE))
        root.call("deploy/build", "release", folder=SOURCE)
        root.call("cmake", "--install", "build", "--prefix", PREFIX, folder=SOURCE)
        root.call("deploy/install-packages", "build", "deb", folder=SOURCE)
        root.call("deploy/build", "release", "package", folder=SOURCE)
        root.call("sh", "-ec", "mkdir /packages; mv build/*.deb /packages", folder=SOURCE)
        shutil.rmtree(f"{root.path}{SOURCE}")
        root.path.rename(done)
    return Root(done)


def copy_packages(work: Path, root: Root, pattern: str) -> list[str]:
    return ["/" + Path(shutil.copy(file, root.path)).name for file in (built(work).path / "packages").glob(pattern)]


def check_run(work: Path) -> None:
    """the README's deploy/run serves bots, with nothing installed by hand"""
    shutil.rmtree(work / "built", ignore_errors=True)
    built(work)


def check_suite(work: Path) -> None:
    """the README's tests/run passes, with nothing installed by hand"""
    with fresh_root(work, "suite") as root:
        clone_into(root)
        # The shell stays as process 1, to reap orphans.
        printed = root.call("bash", "-c", "tests/run; exit $?", folder=SOURCE)
    summary = re.findall(r"100% tests passed.*", printed)
    require(summary, printed)
    note(f"{summary[0]}; skipped: {', '.join(re.findall(r'- (.*) .Skipped', printed)) or 'none'}")


def check_prefix(work: Path) -> None:
    """a build from a git URL, installed to a prefix, serves bots and a game with its checkout deleted"""
    root = built(work)
    require(not Path(f"{root.path}{SOURCE}").exists(), "the checkout is still there")
    program = f"{PREFIX}/bin/npcd"
    serve_bots(root, program, NOBODY)
    root.call("sh", "-ec", f"cd $(mktemp -d); {program} new game; {program} check game", user=NOBODY)
    walk_with(root, program, f"-DCMAKE_PREFIX_PATH={PREFIX}")


def check_deb(work: Path) -> None:
    """the server's package passes lintian, serves bots with only its dependencies, and purges"""
    packages = sorted((built(work).path / "packages").glob("*.deb"))
    call("lintian", "--allow-root", "--fail-on", "error,warning", "--suppress-tags", KNOWN_LINTIAN_TAGS, *packages)
    note(", ".join(f"{file.name} {file.stat().st_size / 1e6:.2f} MB" for file in packages))
    with fresh_root(work, "deb") as root:
        root.install(*copy_packages(work, root, "npcd_*.deb"))
        user = ":".join(root.call("getent", "passwd", "npcd").split(":")[2:4])
        serve_bots(root, "npcd", user)
        files = [root.path / name[1:] for name in root.call("dpkg-query", "--listfiles", "npcd").splitlines()]
        files = [file for file in files if file.is_file()]
        root.call("apt-get", "remove", "--yes", "npcd")
        left = [file for file in files if file.exists()]
        require(left == [root.path / "etc/npcd/npcd.env"], f"removing left {left}")
        root.call("apt-get", "purge", "--yes", "npcd")
        require(not (root.path / "etc/npcd").exists(), "purging left /etc/npcd")


def check_client(work: Path) -> None:
    """a separate CMake project links the client's packages, and plays"""
    with fresh_root(work, "client") as root:
        root.install("cmake", "make", "gcc", "libc6-dev", *copy_packages(work, root, "*.deb"))
        walk_with(root, "npcd")
        root.call("sh", "-ec", "cc /game/walk.c -o /game/shared $(pkg-config --cflags --libs npcd-client)")
        require("libnpcd_client.so.0" in root.call("ldd", "/game/shared"), "it did not link the shared library")
        with private_network(), serving(root.command("npcd", "serve", user=NOBODY)):
            require("you at" in root.call("/game/shared", "127.0.0.1", "7777"), "the shared library did not play")


def check_systemd(work: Path) -> None:
    """the packaged service starts, reloads, restarts and stops under systemd, in an emulated x86-64 machine"""
    with fresh_root(work, "systemd") as root:
        package = copy_packages(work, root, "npcd_*.deb")[0]
        root.install("systemd-sysv", "dbus", "man-db", "linux-image-cloud-amd64", package)
        complaints = root.call("systemd-analyze", "verify", UNIT)
        require(not complaints, complaints)
        rating = root.call("systemd-analyze", "security", "--offline=true", f"--threshold={MOST_EXPOSURE}", UNIT)
        note(re.findall(r"exposure level.*\d", rating)[0])

        (root.path / SERVICES_OFF).unlink()
        root.call("apt-get", "clean")
        root.call("mv", package, "/npcd.deb")
        shutil.copy(GUEST, root.path / "guest")
        disk = work / "disk"
        try:
            call("mkfs.ext4", "-q", "-F", "-d", root.path, disk, "2G")
            console = boot(root, disk)
        finally:
            disk.unlink(missing_ok=True)
    require("guest: all passed" in console, console)
    for line in re.findall(r"guest: (.*\S)", console):
        note(line)


def boot(root: Root, disk: Path) -> str:
    """Runs /guest in a machine with no network, and gives what its console showed."""
    options = "root=/dev/vda rw console=ttyS0 quiet panic=-1 systemd.run=/guest"
    options += " systemd.run_success_action=poweroff systemd.run_failure_action=poweroff"
    machine = ["-accel", "tcg", "-smp", 2, "-m", 1024, "-nic", "none", "-nographic", "-no-reboot"]
    start = ["-kernel", root.path / "vmlinuz", "-initrd", root.path / "initrd.img", "-append", options]
    drive = ["-drive", f"file={disk},format=raw,if=virtio"]
    return call("timeout", "--foreground", GUEST_PATIENCE_S, "qemu-system-x86_64", *machine, *start, *drive)
