"""
For tests/cluster: the manifests against a real API server, and the controllers that make pods of them.

There is no node, so the pods stay pending; and no Agones but its CRDs, so a Fleet makes nothing.
"""

import copy
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import unittest
from contextlib import ExitStack, contextmanager
from pathlib import Path

import yaml
from product import DATA, ROOT, SKIPPED, wait_for

TOOLS = Path(os.environ["CLUSTER_TOOLS"])
DEPLOY = ROOT / "deploy"
CRDS = [DATA / f"agones/crd-{kind}.yaml" for kind in ("gameserver", "fleet", "fleetautoscaler")]
MANUAL = (ROOT / "docs/kubernetes.md").read_text()
FOLDERS = ["agones/matches", "agones/worlds", "kubernetes/load-test", "kubernetes/world"]
CONTROLLERS = "statefulset,job,serviceaccount"

TEMPORARY = tempfile.TemporaryDirectory()
HOME = Path(TEMPORARY.name)
ENVIRONMENT = {"PATH": f"{TOOLS}:{os.environ['PATH']}", "HOME": str(HOME), "KUBECONFIG": str(HOME / "kubeconfig")}


class Refused(AssertionError):
    pass


def call(*command, text=None):
    """It knows of no cluster but ours, whatever the user's own configuration says."""
    done = subprocess.run(
        list(map(str, command)), input=text, env=ENVIRONMENT, cwd=HOME, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise Refused(f"{' '.join(map(str, command))}: {done.stderr}")
    return done.stdout


def kubectl(*args, given=None):
    text = yaml.safe_dump_all(given) if given else None
    return call("kubectl", "--warnings-as-errors", *args, *(["--filename=-"] if given else []), text=text)


def apply(namespace, objects, *options):
    return kubectl("apply", "--namespace", namespace, "--server-side", "--validate=strict", *options, given=objects)


def listed(namespace, kind, *options):
    return json.loads(kubectl("get", kind, "--namespace", namespace, "--output=json", *options))["items"]


def rendered(folder):
    return list(yaml.safe_load_all(kubectl("kustomize", DEPLOY / folder)))


def only(kind, objects):
    (found,) = [it for it in objects if it["kind"] == kind]
    return found


@contextmanager
def daemon(name, *args):
    with open(HOME / f"{name}.log", "w") as log:
        process = subprocess.Popen([TOOLS / name, *args], env=ENVIRONMENT, cwd=HOME, stdout=log, stderr=log)
    try:
        yield process
    finally:
        has_ended = process.poll() is not None
        process.kill()
        process.wait()
        if has_ended:
            print(f"{name} ended early:", (HOME / f"{name}.log").read_text()[-2000:], file=sys.stderr)


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def is_api_ready():
    try:
        return kubectl("get", "--raw=/readyz") == "ok"
    except Refused:
        return False


def setUpModule():
    store, peer, api = free_ports(3)
    store_url, peer_url, token = f"http://127.0.0.1:{store}", f"http://127.0.0.1:{peer}", secrets.token_hex()
    (HOME / "tokens.csv").write_text(f"{token},tester,1,system:masters\n")
    call("openssl", "genrsa", "-out", "accounts.key", 2048)
    kubectl("config", "set-cluster", "test", f"--server=https://127.0.0.1:{api}")
    kubectl("config", "set", "clusters.test.certificate-authority", HOME / "certificates/apiserver.crt")
    kubectl("config", "set-credentials", "tester", f"--token={token}")
    kubectl("config", "set-context", "test", "--cluster=test", "--user=tester")
    kubectl("config", "use-context", "test")

    etcd = [f"--{it}-client-urls={store_url}" for it in ("listen", "advertise")]
    etcd += [f"--{it}-peer-urls={peer_url}" for it in ("listen", "initial-advertise")]
    unittest.enterModuleContext(daemon("etcd", *etcd, f"--initial-cluster=default={peer_url}"))
    api_server = [
        *(f"--etcd-servers={store_url}", f"--secure-port={api}", "--cert-dir=certificates"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
        *("--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--service-cluster-ip-range=10.96.0.0/24"),
        *("--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key"),
        f"--service-account-issuer=https://127.0.0.1:{api}",
    ]
    unittest.enterModuleContext(daemon("kube-apiserver", *api_server))
    wait_for(is_api_ready, "the API server")
    manager = ["--kubeconfig=kubeconfig", f"--controllers={CONTROLLERS}", "--secure-port=0", "--leader-elect=false"]
    unittest.enterModuleContext(daemon("kube-controller-manager", *manager))
    print("Kubernetes", json.loads(kubectl("get", "--raw=/version"))["gitVersion"], file=sys.stderr)


class Case(unittest.TestCase):
    def namespace(self, level="restricted"):
        name = f"test-{secrets.token_hex(4)}"
        labels = {f"pod-security.kubernetes.io/{mode}": level for mode in ("enforce", "warn")}
        kubectl(
            "create", given=[{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}]
        )
        wait_for(lambda: listed(name, "serviceaccounts"), "the default account")
        return name


class Plain(Case):
    def test_a_world_and_a_load_test_become_restricted_pods_that_their_services_tell_apart(self):
        namespace = self.namespace()
        for folder in ("kubernetes/world", "kubernetes/load-test"):
            apply(namespace, rendered(folder))
        wait_for(lambda: len(listed(namespace, "pods")) == 4, "two servers and two pods of bots")
        self.assertEqual(len(listed(namespace, "persistentvolumeclaims")), 2)

        reached = {}
        for service in listed(namespace, "services"):
            selector = ",".join(f"{key}={value}" for key, value in service["spec"]["selector"].items())
            (pod,) = listed(namespace, "pods", "--selector", selector)
            (port,) = service["spec"]["ports"]
            offered = [(it["name"], it["protocol"]) for it in pod["spec"]["containers"][0]["ports"]]
            self.assertIn((port["targetPort"], port["protocol"]), offered)
            address = f"{service['metadata']['name']}:{port['port']}"
            reached[address] = (pod["metadata"]["name"], port["protocol"], service["spec"]["type"])
        self.assertEqual(reached["npcd:7777"], ("npcd-0", "UDP", "LoadBalancer"))
        self.assertEqual(reached["npcd-admin:7780"], ("npcd-0", "TCP", "ClusterIP"))

        bots = listed(namespace, "pods", "--selector=app.kubernetes.io/component=bots")
        indices = sorted(it["metadata"]["annotations"]["batch.kubernetes.io/job-completion-index"] for it in bots)
        self.assertEqual(indices, ["0", "1"])
        args = " ".join(bots[0]["spec"]["initContainers"][0]["args"] + bots[0]["spec"]["containers"][0]["args"])
        self.assertEqual(
            [reached[address] for address in re.findall(r"--(?:admin|connect)=(\S+)", args)],
            [("npcd-load-test-0", protocol, "ClusterIP") for protocol in ("TCP", "UDP")],
        )

    def test_a_misspelt_field_a_bad_value_and_a_pod_that_could_be_root_are_refused(self):
        namespace, good = self.namespace(), yaml.safe_dump_all(rendered("kubernetes/world"))
        for old, new, complaint in (
            ("livenessProbe", "livelinessProbe", "livelinessProbe: field not declared"),
            ("protocol: UDP", "protocol: QUIC", "Unsupported value"),
            ("runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
        ):
            with self.assertRaisesRegex(Refused, complaint):
                apply(namespace, list(yaml.safe_load_all(good.replace(old, new))), "--dry-run=server")

    def test_the_manuals_secret_and_overlay_work(self):
        call("bash", "-euc", re.search(r"```sh\n(.*?create secret.*?)```", MANUAL, re.DOTALL)[1])
        (secret,) = listed("default", "secrets")
        self.assertEqual(set(secret["data"]), {"token-secret", "admin-token", "server-key", "public-key"})

        overlay = HOME / "overlay"
        overlay.mkdir()
        (HOME / "npcd").symlink_to(ROOT)
        (overlay / "kustomization.yaml").write_text(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])
        objects = rendered(overlay)
        apply(self.namespace(), objects, "--dry-run=server")
        (container,) = only("StatefulSet", objects)["spec"]["template"]["spec"]["containers"]
        self.assertEqual(container["image"], "registry.example.com/my-game:1.0")
        self.assertLessEqual({"NPCD_MAX_PLAYERS", "NPCD_STATE_DIR"}, {it["name"] for it in container["env"]})

    def test_no_manifest_is_left_out_of_these_tests(self):
        files = {*DEPLOY.glob("kubernetes/**/*.yaml"), *DEPLOY.glob("agones/**/*.yaml")}
        self.assertEqual(sorted({str(path.parent.relative_to(DEPLOY)) for path in files}), FOLDERS)
        for path in files:
            if path.name not in ("kustomization.yaml", "allocation.yaml"):
                self.assertRegex((path.parent / "kustomization.yaml").read_text(), rf"(?m)^ .* {path.name}$")


@unittest.skipUnless(all(path.exists() for path in CRDS), f"Agones' CRDs are not in {DATA / 'agones'}")
class Fleets(Case):
    @classmethod
    def setUpClass(cls):
        # Their schemas draw warnings, which are not ours.
        files = [f"--filename={path}" for path in CRDS]
        call("kubectl", "apply", "--server-side", *files)
        call("kubectl", "wait", "--for=condition=Established", *files)

    def test_each_fleet_and_autoscaler_is_accepted_as_is_a_game_server_of_it(self):
        namespace = self.namespace()
        for folder in ("agones/matches", "agones/worlds"):
            objects = rendered(folder)
            apply(namespace, objects)
            fleet = only("Fleet", objects)
            spec = fleet["spec"]["template"]["spec"]
            apply(namespace, [{**fleet, "kind": "GameServer", "spec": spec}])
        for kind in ("fleets", "fleetautoscalers", "gameservers"):
            self.assertEqual(
                [it["metadata"]["name"] for it in listed(namespace, kind)], ["npcd-matches", "npcd-worlds"]
            )

    def test_their_pods_are_restricted_but_for_the_host_port_that_agones_adds(self):
        restricted, privileged = self.namespace(), self.namespace("privileged")
        for folder in ("agones/matches", "agones/worlds"):
            template = copy.deepcopy(only("Fleet", rendered(folder))["spec"]["template"]["spec"]["template"])
            pod = {"apiVersion": "v1", "kind": "Pod", **template}
            pod["metadata"]["name"] = "game-server"
            apply(restricted, [pod], "--dry-run=server")

            pod["spec"]["containers"][0]["ports"].append({"containerPort": 7777, "hostPort": 7001, "protocol": "UDP"})
            apply(privileged, [pod], "--dry-run=server")
            with self.assertRaisesRegex(Refused, "PodSecurity.*hostPort"):
                apply(restricted, [pod], "--dry-run=server")

    def test_a_misspelt_field_and_a_bad_value_are_refused(self):
        namespace, good = self.namespace(), yaml.safe_dump_all(rendered("agones/worlds"))
        for old, new, complaint in (
            ("readOnlyRootFilesystem", "readOnlyRoot", "readOnlyRoot: field not declared"),
            ("portPolicy: Dynamic", "portPolicy: Random", 'Unsupported value: "Random"'),
            ("maxCapacity: 2000", "maxCapacity: 0", "greater than or equal to 1"),
        ):
            with self.assertRaisesRegex(Refused, complaint):
                apply(namespace, list(yaml.safe_load_all(good.replace(old, new))), "--dry-run=server")


class Compose(unittest.TestCase):
    def test_docker_compose_takes_the_file_and_would_refuse_a_misspelt_one(self):
        text = (DEPLOY / "compose.yaml").read_text()
        command = ("docker-compose", "--project-directory", DEPLOY, "--file=-", "config", "--format=json")
        services = json.loads(call(*command, text=text))["services"]
        self.assertEqual(sorted(services), ["bots", "grafana", "prometheus", "server"])
        self.assertEqual({port["host_ip"] for it in services.values() for port in it.get("ports", [])}, {"127.0.0.1"})
        build = services["server"]["build"]
        self.assertTrue(Path(build["context"], build["dockerfile"]).exists(), build)
        with self.assertRaisesRegex(Refused, "stop_grace"):
            call(*command, text=text.replace("stop_grace_period", "stop_grace"))


if __name__ == "__main__":
    result = unittest.main(exit=False, verbosity=2).result
    TEMPORARY.cleanup()
    sys.exit(1 if not result.wasSuccessful() else SKIPPED if result.skipped else 0)
