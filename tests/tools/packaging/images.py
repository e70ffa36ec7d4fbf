"""The image, and a game's image made from it."""

import json
import os
import re
import secrets
import shlex
import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers import named_https_server
from roots import base
from system import CHECKOUT, bots_for, call, confined, judge_bots, note, private_network, require, serving

USER = 65532
MOST_BYTES = 100_000_000
CERTIFICATES = "etc/ssl/certs/ca-certificates.crt"
ANONYMOUS = "NPCD_ALLOW_ANONYMOUS=true"


def buildah(work: Path) -> list[object]:
    storage = ["--root", work / "images", "--runroot", work / "images-run", "--storage-driver", "vfs"]
    return ["env", f"TMPDIR={work}", "buildah", *storage]


def build(work: Path, recipe: str, context: Path, *options: str, status: int = 0) -> str:
    usual = ["--isolation", "chroot", "--pull-never", "--format", "docker", "--no-cache", "--force-rm"]
    return call(*buildah(work), "build", *usual, "-f", CHECKOUT / "deploy" / recipe, *options, context, status=status)


def has_image(work: Path, name: str) -> bool:
    return f"localhost/{name}" in call(*buildah(work), "images", "--format", "{{.Name}}").split()


def provide_image(work: Path) -> None:
    if not has_image(work, "base"):
        draft = call(*buildah(work), "from", "scratch").strip()
        call(*buildah(work), "add", draft, base(work), "/")
        call(*buildah(work), "commit", "--rm", draft, "base")
    if not has_image(work, "npcd"):
        note("building the image")
        build(work, "Containerfile", CHECKOUT, "--build-arg", "BASE=localhost/base", "-t", "npcd")


@dataclass
class Container:
    work: Path
    name: str
    root: Path
    config: Any
    scratch: Path

    def by_buildah(self, *words: object, env: Sequence[str] = ()) -> list[object]:
        variables = [f"--env={variable}" for variable in env]
        return [*buildah(self.work), "run", "--isolation", "chroot", *variables, self.name, "--", *words]

    def locked_down(
        self, *words: object, env: Sequence[str] = (), binds: Sequence[tuple[Path, str]] = ()
    ) -> list[object]:
        """As a runtime would run it, by the image's own settings: as process 1, on a read-only file system."""
        mounts = [f'mount --bind {shlex.quote(str(source))} "$0{target}"' for source, target in binds]
        mounts.append('mount -o remount,bind,ro "$0"')
        command = words or [*self.config["Entrypoint"], *self.config["Cmd"]]
        variables = [*self.config["Env"], *env]
        return confined(self.root, command, variables, self.config["User"], self.config["WorkingDir"], mounts)

    def health_check(self, env: Sequence[str] = ()) -> list[object]:
        return self.locked_down(*self.config["Healthcheck"]["Test"][1:], env=env)

    def new_volume(self) -> Path:
        """As Docker makes one: with the owner of the folder that it covers."""
        volume = Path(tempfile.mkdtemp(dir=self.scratch))
        covered = (self.root / "var/lib/npcd").stat()
        os.chown(volume, covered.st_uid, covered.st_gid)
        return volume


@contextmanager
def container_of(work: Path, image: str) -> Iterator[Container]:
    name = call(*buildah(work), "from", "--pull-never", image).strip()
    try:
        root = Path(call(*buildah(work), "mount", name).strip())
        config = json.loads(call(*buildah(work), "inspect", "--type", "image", image))["Docker"]["config"]
        for folder in ("proc", "sys", "dev", "run/secrets"):
            (root / folder).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=work) as scratch, private_network():
            yield Container(work, name, root, config, Path(scratch))
    finally:
        call(*buildah(work), "rm", name)


def check_contents(container: Container) -> None:
    root = container.root
    files = [path for path in root.rglob("*") if path.is_file() and not path.is_symlink()]
    size = sum(path.stat().st_size for path in files)
    require(size <= MOST_BYTES, f"the image has {size} bytes")
    programs = [path.name for path in files if path.parent.name in ("bin", "sbin")]
    require(programs == ["npcd"], f"the image has these programs: {programs}")
    packages = [path.name for path in (root / "var/lib/dpkg/status.d").iterdir()]
    require({"libc6", "libwebsockets-evlib-uv", "ca-certificates"} <= set(packages), f"it names only {packages}")
    for package in ["npcd", *packages]:
        require((root / "usr/share/doc" / package / "copyright").is_file(), f"{package} has no licence")
    require(container.config["Labels"]["org.opencontainers.image.title"] == "npcd", "it is not labelled")
    note(f"{size / 1e6:.1f} MB, with files and licences of {len(packages)} Debian packages")


def check_under_buildah(container: Container) -> None:
    with serving(container.by_buildah("npcd", "serve", env=[ANONYMOUS])) as server:
        require(set(server.status("Uid") + server.status("Gid")) == {str(USER)}, f"it runs as {server.status('Uid')}")
        judge_bots(call(*container.by_buildah("npcd", *bots_for(server))))
    note(f"under buildah run it serves them as user {USER}")


def check_safe_defaults(container: Container) -> None:
    refusal = call(*container.locked_down(), status=1)
    require("allow-anonymous" in refusal, refusal)
    call(*container.health_check(), status=1)
    with serving(container.locked_down(env=[ANONYMOUS])) as server:
        call(*container.health_check())
        refusal = call(*container.locked_down("npcd", "ctl", "pause"), status=1)
        require("the API is off" in refusal, refusal)
        require("flight recorder cannot be written in" in server.log and "read-only" in server.log, server.log)
    note("it needs a secret or an opt-in; with no volume it warns that it has nowhere for its flight recorder")


def check_with_volume(container: Container) -> None:
    for name in ("token", "admin"):
        (container.root / "run/secrets" / name).write_text(secrets.token_hex(32))
    env = ["NPCD_TOKEN_SECRET_FILE=/run/secrets/token", "NPCD_ADMIN_TOKEN_FILE=/run/secrets/admin"]
    volume = container.new_volume()
    binds = [(volume, "/var/lib/npcd")]
    made = call(*container.locked_down("npcd", "key", "server.key", binds=binds))
    key = ["--server-key", re.findall(r"[0-9a-f]{64}", made)[0]]
    env.append("NPCD_SERVER_KEY_FILE=/var/lib/npcd/server.key")

    with serving(container.locked_down(env=[*env, "NPCD_STATE_DIR=/var/lib/npcd"], binds=binds)) as server:
        require(server.status("NSpid")[-1] == "1", "it is not process 1")
        call(*container.health_check(env))
        call(*container.locked_down("npcd", *bots_for(server), *key), status=1)
        judge_bots(call(*container.locked_down("npcd", *bots_for(server), *key, env=env)))
        require("warning" not in server.log.split("ready after")[0], server.log)
    require(list(volume.glob("*.npcdstate")), "SIGTERM left no checkpoint")

    with serving(container.locked_down(env=env, binds=binds)) as server:
        call(*container.locked_down("npcd", "ctl", "flight", env=env))
        server.stop(signal.SIGABRT, status=128 + signal.SIGABRT)
    for kind in ("flight", "crash"):
        found = list(volume.glob(f"{kind}-*.npcdrec"))
        require(found, f"the volume has no {kind} recording")
        call(*container.locked_down("npcd", "replay", found[0].name, binds=binds))
    note("as process 1, read-only, with secrets from files: healthy; SIGTERM saves and gives 0; recordings replay")


def check_names_and_certificates(container: Container) -> None:
    resolver = container.root / "etc/resolv.conf"
    resolver.unlink(missing_ok=True)
    resolver.write_text("nameserver 127.0.0.1\n")
    carried = (container.root / CERTIFICATES).read_text()
    require(carried.count("BEGIN CERTIFICATE") > 100, "it carries too few authorities")

    own, bundle = container.scratch / "own.crt", container.scratch / "bundle.crt"
    with named_https_server(own) as url:
        ask = ["npcd", "ctl", "health", "--admin", url]
        refusal = call(*container.locked_down(*ask), status=1)
        require("peer certificate" in refusal, refusal)
        bundle.write_text(carried + own.read_text())
        require("hello" in call(*container.locked_down(*ask, binds=[(bundle, f"/{CERTIFICATES}")])), "no greeting")
    note("it finds a host by DNS, and trusts it only once its certificate is in the bundle")


def check_image(work: Path) -> None:
    """the image is small, and serves bots as non-root on a read-only file system"""
    provide_image(work)
    with container_of(work, "npcd") as container:
        check_contents(container)
        check_under_buildah(container)
        check_safe_defaults(container)
        check_with_volume(container)
        check_names_and_certificates(container)


def check_breakage(work: Path, file: Path, text: str, step: str, complaint: str) -> None:
    """With that text in a file of the game, the build must stop at that step."""
    before = file.read_text()
    file.write_text(text)
    game = next(folder for folder in file.parents if (folder / "world.yaml").exists())
    last_step = build(work, "game.Containerfile", game, "-t", "broken", status=1).split("\nSTEP ")[-1]
    file.write_text(before)
    require(f'"{step}"' in last_step and complaint in last_step, last_step)
    require(not has_image(work, "broken"), "it made an image all the same")
    note(f"a mistake in {file.name} stops the build at npcd {step}")


def check_game(work: Path) -> None:
    """a game's image has its content baked, and is not made from broken content"""
    provide_image(work)
    with container_of(work, "npcd") as container:
        volume = container.new_volume()
        call(*container.locked_down("npcd", "new", "game", binds=[(volume, "/var/lib/npcd")]))
        game = volume / "game"
        (game / "token.secret").write_text(secrets.token_hex(32))
        build(work, "game.Containerfile", game, "-t", "game")

        world, scenario = game / "world.yaml", game / "scenarios/cat.yaml"
        check_breakage(work, world, world.read_text() + "\nsetings: {}\n", "bake", "did you mean 'settings'")
        check_breakage(work, scenario, "world: ../world.yaml\nexpcet: []\n", "check", "did you mean 'expect'")
        false_claim = "level: {field: 20}\narchetypes: {a: {}}\nactors: {a: {at: [5, 0, 5]}}\n"
        false_claim += "expect: [{within: 1s, that: speed > 99}]\n"
        check_breakage(work, scenario, false_claim, "test", "speed > 99")

    with container_of(work, "game") as container:
        require(not (container.root / "game/token.secret").exists(), "a secret is in the image")
        require({path.stat().st_uid for path in (container.root / "game").rglob("*")} == {0}, "root must own it all")
        (container.root / "game/town.obj").unlink()  # so that only the baked level can serve
        env = [ANONYMOUS, "NPCD_FLIGHT_TIME=0", f"NPCD_ADMIN_TOKEN={secrets.token_hex(16)}"]
        with serving(container.locked_down(env=env)) as server:
            call(*container.health_check())
            require("warning" not in server.log.split("ready after")[0], server.log)
            judge_bots(call(*container.locked_down("npcd", *bots_for(server))))
