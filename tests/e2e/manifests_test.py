"""
Runs npcd with the arguments and variables of each container of the manifests and the compose file.

Volumes become folders, and addresses loopback. tests/cluster has a real API server judge the rest of them.
"""

import json
import re
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

import jsonschema
import yaml
from mock_sidecar import NAME, Sidecar
from product import ANY_PORTS, ROOT, Server, fetch, finish, run, serving, start, wait_for
from scrape import scrape

DEPLOY = ROOT / "deploy"
IMAGE_PORTS = {"game": 7777, "admin": 7780}
SPARE_S = 5  # after a drain
BRIEFLY = ("--players=5", "--ramp=0.1s", "--seconds=2")
UNTIMED = ("--max-join=1min", "--max-response=1min", "--max-gap=1min")


def closed(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def map_of(values):
    return {"type": "object", "additionalProperties": values}


# It has no CRD. This is the part of it that we use, as Agones' pkg/apis/allocation/v1 declares it.
TEXTS = map_of({"type": "string"})
SELECTOR = closed(
    ["matchLabels"],
    matchLabels=TEXTS,
    gameServerState={"enum": ["Ready", "Allocated"]},
    counters=map_of(closed(minAvailable={"type": "integer", "minimum": 0})),
)
ALLOCATION = closed(
    ["apiVersion", "kind", "spec"],
    apiVersion={"const": "allocation.agones.dev/v1"},
    kind={"const": "GameServerAllocation"},
    spec=closed(["selectors"], selectors={"type": "array", "items": SELECTOR}, metadata=closed(annotations=TEXTS)),
)


def load(path):
    return next(yaml.safe_load_all((DEPLOY / path).read_text()))


def seconds_of(text):
    number, unit = re.fullmatch(r"(\d+)(s|min)", text).groups()
    return int(number) * (60 if unit == "min" else 1)


def flag_of(args, name):
    return next(it.partition("=")[2] for it in args if it.startswith(f"--{name}="))


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        public_key = run("key", self.folder / "server.key").stdout
        self.secret = {
            "token-secret": "the secret of join tokens, for the manifests' test\n",
            "admin-token": "the token of the admin API\n",
            "server-key": (self.folder / "server.key").read_text(),
            "public-key": public_key.strip(),
        }
        manual = (ROOT / "docs/kubernetes.md").read_text()
        self.assertEqual(set(re.findall(r"--from-\w+=([\w-]+)", manual)), set(self.secret))

    def localise(self, command, variables, mounts):
        """npcd ignores a variable that it does not know, so each is looked for in the command's help."""
        usage = run(*command, "--help").stdout
        known = {"NPCD_" + flag.upper().replace("-", "_") for flag in re.findall(r"(?m)^  --([\w-]+)", usage)}
        known |= set(re.findall(r"or set (NPCD_\w+)", usage))
        self.assertEqual({name for name in variables if name.startswith("NPCD_")} - known, set())

        local = {}
        for name, value in variables.items():
            self.assertIsInstance(value, str, name)
            if value.startswith("/"):
                inside = [path for path in mounts if Path(value).is_relative_to(path)]
                self.assertEqual(len(inside), 1, f"{value} is not on a volume, and the root is read-only")
                value = str(mounts[inside[0]] / Path(value).relative_to(inside[0]))
            local[name] = value
        return local

    def make_volume(self, volume):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        if "secret" in volume:
            self.assertEqual(volume["secret"]["secretName"], "npcd")
            for item in volume["secret"].get("items", [{"key": key, "path": key} for key in self.secret]):
                (folder / item["path"]).write_text(self.secret[item["key"]])
                (folder / item["path"]).chmod(volume["secret"]["defaultMode"])
        return folder

    def value_of(self, variable):
        if "value" in variable:
            return variable["value"]
        source = variable["valueFrom"]
        if "secretKeyRef" in source:
            return self.secret[source["secretKeyRef"]["key"]]
        fields = {"metadata.name": NAME, "metadata.annotations['batch.kubernetes.io/job-completion-index']": "0"}
        return fields[source["fieldRef"]["fieldPath"]]

    def prepare(self, pod, container, claims=()):
        """As a kubelet would. Returns its arguments and variables."""
        self.assertEqual((container["image"], pod["enableServiceLinks"]), ("npcd", False))
        volumes = {it["name"]: it for it in [*pod["volumes"], *claims]}
        mounts = {it["mountPath"]: self.make_volume(volumes[it["name"]]) for it in container.get("volumeMounts", [])}
        variables = {it["name"]: self.value_of(it) for it in container.get("env", [])}
        args = [re.sub(r"\$\((\w+)\)", lambda it: variables[it[1]], arg) for arg in container.get("args", ["serve"])]
        return args, self.localise([it for it in args if not it.startswith("-")], variables, mounts)

    @contextmanager
    def serve(self, template, sidecar=None, claims=()):
        pod = template["spec"]
        (container,) = pod["containers"]
        args, variables = self.prepare(pod, container, claims)
        self.assertEqual(args, ["serve"])
        self.assertGreaterEqual(
            pod["terminationGracePeriodSeconds"], seconds_of(variables["NPCD_DRAIN_TIME"]) + SPARE_S
        )
        self.assertEqual(template["metadata"]["annotations"]["prometheus.io/port"], str(IMAGE_PORTS["admin"]))
        for port in container["ports"]:
            self.assertEqual(port["containerPort"], IMAGE_PORTS[port["name"]])
        self.variables = variables
        process = self.enterContext(start(*args, *ANY_PORTS, env=variables | (sidecar.variables if sidecar else {})))
        self.addCleanup(process.kill)
        banner = json.loads(process.stdout.readline() or self.fail(finish(process).stderr))
        yield Server(process, "", *(int(banner[it].rpartition(":")[2]) for it in ("listen", "admin")))
        process.terminate()
        done = finish(process)
        self.assertEqual(done.returncode, 0, done.stderr)

    def play(self, server, args, variables):
        done = run(*args, f"--connect=127.0.0.1:{server.port}", *BRIEFLY, *UNTIMED, env=variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertGreater(scrape(server.admin_port).total("npcd_joins_total"), 0)


class Kubernetes(Case):
    def serve_world(self, world):
        claims = [it["metadata"] for it in world["volumeClaimTemplates"]]
        return self.serve(world["template"], claims=claims)

    def test_the_world_answers_its_probes_and_saves_to_its_volume(self):
        world = load("kubernetes/world/statefulset.yaml")["spec"]
        container = world["template"]["spec"]["containers"][0]
        with self.serve_world(world) as server:
            for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
                self.assertEqual(container[probe]["httpGet"]["port"], "admin")
                server.get(container[probe]["httpGet"]["path"])
            self.assertEqual(fetch(server.admin_port, "/v1/status")[0], 401)
        self.assertEqual(len(list(Path(self.variables["NPCD_STATE_DIR"]).glob("checkpoint*"))), 1)

    def test_the_load_test_plays_on_its_world(self):
        world = load("kubernetes/world/statefulset.yaml")["spec"]
        patch = load("kubernetes/load-test/server-patch.yaml")["spec"]["template"]["spec"]["containers"][0]
        world["template"]["spec"]["containers"][0]["env"] += patch["env"]
        pod = load("kubernetes/load-test/job.yaml")["spec"]["template"]["spec"]
        with self.serve_world(world) as server:
            args, variables = self.prepare(pod, pod["initContainers"][0])
            self.assertEqual(run(*args, f"--admin=127.0.0.1:{server.admin_port}", env=variables).returncode, 0)
            args, variables = self.prepare(pod, pod["containers"][0])
            self.play(server, args, variables)
        self.assertGreater(int(self.variables["NPCD_MAX_PER_ADDRESS"]), int(flag_of(args, "players")))


class Agones(Case):
    def load_fleet(self, name):
        """Gives the GameServer's spec, and the allocation's."""
        fleet, autoscaler, allocation = (
            load(f"agones/{name}/{it}.yaml") for it in ("fleet", "autoscaler", "allocation")
        )
        game_server = fleet["spec"]["template"]["spec"]
        jsonschema.validate(allocation, ALLOCATION)
        self.assertEqual(autoscaler["spec"]["fleetName"], fleet["metadata"]["name"])
        self.assertEqual([(it["protocol"], it["containerPort"]) for it in game_server["ports"]], [("UDP", 7777)])
        self.assertEqual(list(game_server["counters"]), ["players"])
        for selector in allocation["spec"]["selectors"]:
            self.assertEqual(selector["matchLabels"], {"agones.dev/fleet": fleet["metadata"]["name"]})
            self.assertLessEqual(set(selector.get("counters", {})), set(game_server["counters"]))
        return game_server, allocation["spec"]

    def allocate_and_play(self, server, sidecar, allocation):
        wait_for(lambda: sidecar.state == "Ready", "Ready")
        answer = sidecar.allocate(allocation.get("metadata", {}).get("annotations"))
        audience, key = answer["agones.dev/sdk-npcd-instance"], answer["agones.dev/sdk-npcd-public-key"]
        secret = {"NPCD_TOKEN_SECRET": self.secret["token-secret"]}
        done = run(
            "bots",
            f"--connect=127.0.0.1:{server.port}",
            "--seconds=1",
            f"--audience={audience}",
            f"--server-key={key}",
            env=secret,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return audience

    def test_a_match_is_allocated_and_played_and_leaves_its_files_on_the_volume(self):
        game_server, allocation = self.load_fleet("matches")
        claim = game_server["template"]["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"]
        self.assertEqual(claim, load("agones/matches/volume.yaml")["metadata"]["name"])
        with Sidecar() as sidecar, self.serve(game_server["template"], sidecar.listen()) as server:
            self.allocate_and_play(server, sidecar, allocation)
            wait_for(lambda: server.process.poll() is not None, "the end of the match")
            self.assertEqual(sidecar.state, "Shutdown")

        terms = allocation["metadata"]["annotations"]
        result = json.loads(Path(self.variables["NPCD_MATCH_DIR"], terms["npcd/match-id"] + ".json").read_text())
        self.assertEqual((result["reason"], result["seed"]), ("abandoned", terms["npcd/seed"]))
        self.assertEqual(run("replay", result["recording"]).returncode, 0)

    def test_an_open_world_has_its_own_audience_and_the_capacity_that_its_fleet_declares(self):
        game_server, allocation = self.load_fleet("worlds")
        self.assertEqual(load("agones/worlds/autoscaler.yaml")["spec"]["policy"]["counter"]["key"], "players")
        with Sidecar() as sidecar, self.serve(game_server["template"], sidecar.listen()) as server:
            self.assertEqual(self.allocate_and_play(server, sidecar, allocation), NAME)
            wait_for(lambda: sidecar.players == (0, game_server["counters"]["players"]["capacity"]), "the counter")


class Compose(Case):
    compose = load("compose.yaml")["services"]

    def test_its_bots_play_on_its_server(self):
        service, bots = self.compose["server"], self.compose["bots"]["command"]
        mounts = {it.split(":")[1]: self.make_volume({}) for it in service["volumes"]}
        shell = {"NPCD_ADMIN_TOKEN": self.secret["admin-token"].strip()}
        given = {name: value or shell[name] for name, value in service["environment"].items()}
        variables = self.localise(["serve"], given, mounts)
        with serving(env=variables) as server:
            # They lose datagrams on purpose, and so short a run leaves no time to repeat many.
            self.play(server, [*bots, "--max-failures=4"], {})
            self.assertEqual(
                run("ctl", "checkpoint", f"--admin=127.0.0.1:{server.admin_port}", env=shell).returncode, 0
            )
        self.assertEqual((variables["NPCD_ALLOW_ANONYMOUS"], flag_of(bots, "connect")), ("true", "server:7777"))
        self.assertGreater(int(variables["NPCD_MAX_PER_ADDRESS"]), int(flag_of(bots, "players")))

    def test_it_publishes_on_loopback_only_and_its_services_find_each_other(self):
        for service in self.compose.values():
            for port in service.get("ports", []):
                self.assertRegex(port, r"^127\.0\.0\.1:")
            for volume in service.get("volumes", []):
                self.assertTrue(not volume.startswith(".") or (DEPLOY / volume.split(":")[0]).exists(), volume)
        (job,) = load("monitoring/prometheus.yaml")["scrape_configs"]
        self.assertEqual(job["static_configs"], [{"targets": [f"server:{IMAGE_PORTS['admin']}"]}])
        (source,) = load("monitoring/grafana/datasources/prometheus.yaml")["datasources"]
        self.assertEqual(source["url"], "http://prometheus:" + self.compose["prometheus"]["ports"][0].split(":")[2])
        (provider,) = load("monitoring/grafana/dashboards/npcd.yaml")["providers"]
        mount = f"./monitoring/dashboard.json:{provider['options']['path']}/dashboard.json:ro"
        self.assertIn(mount, self.compose["grafana"]["volumes"])


if __name__ == "__main__":
    unittest.main()
