"""The dashboard and the alert rules ask only for what a live server has, and Prometheus takes all three."""

import json
import re
import shutil
import socket
import subprocess
import tempfile
import unittest
import urllib.error
import urllib.parse
from contextlib import closing, contextmanager
from pathlib import Path

import yaml
from incident import post
from linked import ANY_LINK, SECRETS, Peer
from mock_sidecar import Sidecar
from product import HTTP, PATIENCE_S, ROOT, serving, start, wait_for
from scrape import scrape, scrape_text

MONITORING = ROOT / "deploy/monitoring"
DASHBOARD = json.loads((MONITORING / "dashboard.json").read_text())
TARGETS = [(panel["title"], target) for panel in DASHBOARD["panels"] for target in panel.get("targets", [])]
RULES = [it for group in yaml.safe_load((MONITORING / "alerts.yaml").read_text())["groups"] for it in group["rules"]]
RULE_TESTS = ROOT / "tests/monitoring/alerts.yaml"
MANUAL = (ROOT / "docs/monitoring.md").read_text()
TARGET_LABELS = {"job", "instance"}
GROUPING = r"\b(?:by|without|on|ignoring) \(([^)]*)\)"

needs_prometheus = unittest.skipUnless(
    shutil.which("promtool") and shutil.which("prometheus"),
    "there is no Prometheus: deploy/install-packages monitoring",
)


def mistakes_in(query, metrics, legend=""):
    """Its metrics that the server lacks, and labels and values that those metrics lack."""
    mistakes, labels = [], set(TARGET_LABELS)
    bare = re.sub(GROUPING + r"|\[.*?\]", "", query)
    for name, matchers in re.findall(r"\b([a-z_]+)\b(?!\s*\()(\{.*?\})?", bare):
        if name in ("and", "or", "unless", "up"):
            continue
        series = [key for key in metrics.samples if key[0] == name]
        if not series:
            mistakes.append(name)
        labels |= {key[1] for key in series}
        for label, values in re.findall(r'(\w+)[=!~]+"(.*?)"', matchers):
            if label not in TARGET_LABELS:
                mistakes += [f"{label}={it}" for it in values.split("|") if (name, label, it) not in metrics.samples]
    used = re.findall(r"\w+", " ".join(re.findall(GROUPING, query)))
    used += re.findall(r"\{\{ ?(?:\$labels\.)?(\w+) ?\}\}", legend)
    return mistakes + [label for label in used if label not in labels]


def promtool(*args, text=None):
    done = subprocess.run(["promtool", *map(str, args)], input=text, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@contextmanager
def prometheus(folder, target_port):
    """With the compose file's configuration, made quicker. It gives a function that calls its API."""
    config = yaml.safe_load((MONITORING / "prometheus.yaml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["rule_files"] = [str(MONITORING / name) for name in config["rule_files"]]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [f"127.0.0.1:{target_port}"]}]
    (folder / "prometheus.yaml").write_text(yaml.safe_dump(config))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def ask(route, **arguments):
        with HTTP.open(f"http://{address}/api/v1/{route}?{urllib.parse.urlencode(arguments)}", None, PATIENCE_S) as it:
            return json.load(it)["data"]

    def is_ready():
        try:
            return ask("query", query="up == 1")["result"]
        except urllib.error.URLError:
            return False

    options = [f"--config.file={folder}/prometheus.yaml", f"--storage.tsdb.path={folder}/samples", "--log.level=error"]
    with subprocess.Popen(["prometheus", *options, f"--web.listen-address={address}"], cwd=folder) as process:
        try:
            wait_for(is_ready, "the first scrape")
            yield ask
        finally:
            process.kill()


class WithEveryMetric(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        sidecar = cls.enterClassContext(Sidecar()).listen()
        unused = cls.enterClassContext(socket.create_server(("127.0.0.1", 0)))
        options = ("--state-dir", cls.folder / "state", "--record", cls.folder / "run.npcdrec", *ANY_LINK)
        model = ("--model-url", f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        cls.server = cls.enterClassContext(serving(*options, *model, env=SECRETS | sidecar.variables))
        cls.metrics = scrape(cls.server.admin_port)

    def test_every_metric_and_label_of_the_dashboard_exists(self):
        self.assertGreater(len(TARGETS), 50)
        for title, target in TARGETS:
            self.assertEqual(mistakes_in(target["expr"], self.metrics, target.get("legendFormat", "")), [], title)
        for variable in DASHBOARD["templating"]["list"][1:]:
            selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            self.assertEqual((mistakes_in(selector, self.metrics), label), ([], variable["name"]))

    def test_every_metric_and_label_of_the_rules_exists(self):
        for rule in RULES:
            self.assertEqual(mistakes_in(rule["expr"], self.metrics, rule["annotations"]["summary"]), [], rule["alert"])

    def test_a_mistake_in_a_query_would_be_found(self):
        query = 'sum by (cause) (rate(npcd_refusals_total{reason=~"full|ful"}[5m])) / npcd_join_total or playres'
        found = ["reason=ful", "npcd_join_total", "playres", "cause", "phase"]
        self.assertEqual(mistakes_in(query, self.metrics, "{{reason}} {{phase}}"), found)

    def test_the_manual_has_every_metric(self):
        self.assertEqual(dict(re.findall(r"(?m)^\| `(\w+)` \| (counter|gauge|histogram) ", MANUAL)), self.metrics.types)

    @needs_prometheus
    def test_promtool_finds_no_fault_with_the_metrics(self):
        text = scrape_text(self.server.admin_port)
        self.assertEqual(promtool("check", "metrics", text=text), (0, ""))
        self.assertNotEqual(promtool("check", "metrics", text=text.replace("joins_total", "joins"))[0], 0)

    @needs_prometheus
    def test_prometheus_has_an_answer_for_every_panel_and_evaluates_every_rule(self):
        def values(query):
            for variable, value in {"$job": "npcd", "$instance": ".*", "$__rate_interval": "1m"}.items():
                query = query.replace(variable, value)
            return [float(it["value"][1]) for it in ask("query", query=query)["result"]]

        def rules():
            return [rule for group in ask("rules")["groups"] for rule in group["rules"]]

        port = self.server.admin_port
        with prometheus(self.folder, port) as ask, closing(Peer(self.server)):
            options = ("--players", 6, "--seconds", 5 * PATIENCE_S, "--loss-percent", 5)
            bots = self.enterContext(start("bots", "--connect", f"127.0.0.1:{self.server.port}", *options))
            self.addCleanup(bots.kill)
            post(self.server, "/v1/checkpoint")
            post(self.server, "/v1/reload")
            for name in ("snapshots_lost", "path_searches", "reloads"):
                wait_for(lambda: values(f"increase(npcd_{name}_total[1m]) > 0"), name)

            shown = {}
            for title, target in TARGETS:
                # Some hide the series in which nothing has happened.
                answer = values(target["expr"].removesuffix(" > 0"))
                self.assertNotEqual(answer, [], target)
                shown.setdefault(title, answer[0])
            wait_for(lambda: all(rule["health"] != "unknown" for rule in rules()), "the rules")
            healths = {rule["name"]: rule["health"] for rule in rules()}
            self.assertEqual(healths, {rule["alert"]: "ok" for rule in RULES})
            self.assertEqual([rule["name"] for rule in rules() if rule["state"] == "firing"], [])

        self.assertEqual((shown["Servers"], shown["NPCs"] > 100), (1, True))
        for title in ("Tick time", "Traffic", "Snapshots lost", "Processor", "Memory", "Age of the last checkpoint"):
            self.assertGreater(shown[title], 0, title)


class Files(unittest.TestCase):
    def test_every_alert_is_explained_and_has_a_test_in_which_it_fires(self):
        alerts = {rule["alert"]: rule["labels"]["severity"] for rule in RULES}
        self.assertEqual(dict(re.findall(r"(?m)^\| `(Npcd\w+)` \| (\w+) ", MANUAL)), alerts)
        checks = [it for test in yaml.safe_load(RULE_TESTS.read_text())["tests"] for it in test["alert_rule_test"]]
        self.assertEqual({it["alertname"] for it in checks if it["exp_alerts"]}, set(alerts))

    def test_every_panel_has_its_own_place_and_follows_the_variables(self):
        cells = []
        for panel in DASHBOARD["panels"]:
            x, y, width, height = (panel["gridPos"][key] for key in "xywh")
            cells += [(column, row) for column in range(x, x + width) for row in range(y, y + height)]
            self.assertTrue(panel["type"] == "row" or panel["datasource"]["uid"] == "${datasource}", panel["title"])
        self.assertEqual((len(set(cells)), max(cells)[0]), (len(cells), 23))
        self.assertEqual(len({panel["id"] for panel in DASHBOARD["panels"]}), len(DASHBOARD["panels"]))
        for title, target in TARGETS:
            self.assertNotRegex(
                target["expr"], r'\b(npcd|process)_\w+\b(?!\{job=~"\$job", instance=~"\$instance")', title
            )

    @needs_prometheus
    def test_promtool_takes_the_configuration_and_the_rules_pass_their_tests(self):
        for command in (("check", "config", MONITORING / "prometheus.yaml"), ("test", "rules", RULE_TESTS)):
            status, output = promtool(*command)
            self.assertEqual(status, 0, output)


if __name__ == "__main__":
    unittest.main()
