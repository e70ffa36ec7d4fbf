"""Language-model characters: a real server and a real client, against a mock endpoint on loopback."""

import json
import math
import re
import signal
import socket
import subprocess
import tempfile
import threading
import unittest
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import jsonschema
from mock_model import Response, completion, error, mock_model, says
from parts import unpack
from product import ANY_PORTS, ROOT, fetch, run, serving, wait_for
from python_client_test import Client, step_until
from scrape import scrape, scrape_text

REFUSAL, SPEECH, GAME_EVENT = 7, 8, 9
KEY = "sk-test-4f9a1c77e0b2d6358a41"
ESCAPED_KEY = "".join(f"\\u{ord(letter):04X}" if i % 5 == 0 else letter for i, letter in enumerate(KEY))
FALLBACK = "Eh? Speak up."
PATIENT = ("--model-deadline", "100s")
UNLIMITED = ("--model-player-rpm", "1000000", "--model-total-rpm", "1000000")
WORLD = f"""
level: builtin:demo/town.obj
markers: {{well: [40, 0, 48]}}
machines:
  host:
    initial: wait
    to: [{{go: {{on: intent_go}}}}]
    states: {{wait: , go: {{do: {{GoTo: {{goal: {{intent_to}}, gait: run}}}}}}}}
archetypes:
  host:
    brain: host
    persona: {{prompt: You keep the inn., range: 30, fallback_lines: ["{FALLBACK}"], refused_words: [darn, dash it]}}
    intents:
      go: {{description: Walk somewhere, arguments: {{to: {{type: place, choices: [well]}}}}}}
      note: {{arguments: {{words: text}}}}
      greet: {{arguments: {{who: entity, warmth: {{type: number, min: 0, max: 1}}, from: position}}}}
spawns:
  - {{archetype: host, at: [41.5, 0, 45], radius: 0}}
  - {{archetype: player, at: [40, 0, 45], radius: 1}}
"""
HERE = {"x": 40, "y": 0, "z": 45}


def assert_strict(test, schema):
    """By the rules that strict endpoints have in common."""
    test.assertLessEqual(set(schema), {"type", "enum", "anyOf", "properties", "required", "additionalProperties"})
    if schema.get("type") == "object":
        test.assertEqual((schema["required"], schema["additionalProperties"]), (list(schema["properties"]), False))
    for part in [*schema.get("anyOf", []), *schema.get("properties", {}).values()]:
        assert_strict(test, part)


class Characters(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.world = self.folder / "world.yaml"
        self.world.write_text(WORLD)
        self.release = threading.Event()
        self.addCleanup(self.release.set)

    @contextmanager
    def talking(self, *flags, env=None):
        with serving(self.world, *flags, env=env) as self.server, self.joined() as self.client:
            yield

    def joined(self):
        return closing(Client("127.0.0.1", self.server.port))

    def held(self, response):
        return replace(response, held_until=self.release)

    def outcomes(self):
        return {name: count for name, count in self.server.get("/v1/status")["talk"]["outcomes"].items() if count}

    def latest(self):
        return self.server.get("/v1/agent?id=1")["character"]["conversation"]["exchanges"][-1]

    def hear(self, client):
        def answers():
            kinds = (SPEECH, REFUSAL)
            mine = client.avatar.slot
            return [it for it in client.events if it.kind in kinds and mine in (it.subject_slot, it.actor_slot)]

        step_until(client, answers)
        answer = answers()[0]
        client.events.clear()
        self.assertEqual(answer.kind, SPEECH)
        return answer.text

    def say(self, words="Hello.", client=None):
        """It takes a few ticks, so as to keep within the rate of any request."""
        client = client or self.client
        end = client.replica.tick + 4
        step_until(client, lambda: client.replica.tick > end)
        client.talk(0, 1, words)
        return self.hear(client)

    def assert_falls_back(self, outcome, client=None):
        self.assertEqual(self.say(client=client), FALLBACK)
        self.assertEqual(self.latest()["outcome"], outcome, self.latest())

    def assert_replays(self, recording):
        done = run("replay", recording)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        self.assertIn("It matches the recording at every hash", done.stdout)

    def test_with_no_endpoint_the_fallback_comes_at_once(self):
        with self.talking():
            self.assert_falls_back("no_model")
            self.assertIsNone(self.server.get("/v1/status")["talk"]["model"])

    def test_a_reply_is_carried_out_by_the_brain_while_ticks_go_on_and_replays_with_no_model(self):
        recording = self.folder / "talk.npcdrec"
        options = ("--model-name", "tiny", "--model-options", '{"temperature": 0.7, "max_tokens": null}')
        with mock_model() as model, self.talking("--model-url", model.url, *PATIENT, *options, "--record", recording):
            model.responses.put(self.held(says("J'y vais, l'été est là.", "go", to="well")))
            self.client.talk(0, 1, "Fetch some water.")
            step_until(self.client, lambda: model.requests)
            asked = self.client.replica.tick
            step_until(self.client, lambda: self.client.replica.tick > asked + 20)
            self.assertEqual(self.outcomes(), {"waiting": 1})

            self.release.set()
            self.assertEqual(self.hear(self.client), "J'y vais, l'été est là.")
            host = self.client.replica.entities
            step_until(self.client, lambda: math.dist(self.client.position(host[0]), [40, 0, 48]) < 1)
            model.responses.put(says("You again.", "greet", who="speaker", warmth=0.5, **{"from": HERE}))
            self.assertEqual(self.say("Thanks."), "You again.")
            self.assertEqual(self.say("Bye."), "As you like.")
            end = self.server.get("/v1/status")["tick"]

        first, second, _ = model.requests
        self.assertEqual((first.path, "Authorization" in first.headers), ("/v1/chat/completions", False))
        self.assertEqual(set(first.body), {"model", "messages", "response_format", "temperature"})
        self.assertEqual([it["role"] for it in second.body["messages"]], ["system", "user", "assistant", "user"])
        self.assertRegex(first.body["messages"][0]["content"], "(?s)^You keep the inn.*Walk somewhere.*from 0 to 1")
        wanted = first.body["response_format"]
        self.assertEqual((wanted["type"], wanted["json_schema"]["strict"]), ("json_schema", True))
        schema = wanted["json_schema"]["schema"]
        assert_strict(self, schema)
        jsonschema.validate(json.loads(second.body["messages"][2]["content"]), schema)
        with self.assertRaises(jsonschema.ValidationError):
            jsonschema.validate({"intent": {"name": "go", "arguments": {"to": "moon"}}, "line": ""}, schema)

        self.assert_replays(recording)
        self.assertIn("greet", run("replay", recording, "--until", end, "--explain", 1).stdout)

    def test_each_bad_response_gives_the_fallback_and_the_key_is_nowhere(self):
        huge = "a" * 10_000_000
        with mock_model() as model, mock_model() as elsewhere:
            cases = [
                ("unreachable", Response(status=0)),
                ("http_error", error(400, f"What is {KEY[3:20]}?")),
                ("http_error", error(401, f"Incorrect API key provided: {KEY}")),
                ("http_error", error(500, "The server had an error")),
                ("http_error", Response(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"})),
                ("too_large", says(huge)),
                ("too_large", says(huge[:5000])),
                ("too_large", completion('{"intent": null, "line": "And th', "length")),
                ("malformed", Response(b"<html>\xff")),
                ("malformed", Response(b"[" * 50000)),
                ("malformed", Response(b'{"choices": []}')),
                ("malformed", completion("Certainly! Here is the JSON.")),
                ("malformed", completion('{"line": 3}')),
                ("malformed", completion('{"line": "a\\u0000b"}')),
                ("malformed", completion('{"line": "Fine.", "intent": "go"}')),
                ("forbidden_intent", says("Die!", "attack", who="speaker")),
                ("bad_argument", says("Fine.", "go", to="moon")),
                ("bad_argument", says("Fine.", "greet", who="speaker", warmth=2, **{"from": HERE})),
                ("unknown_entity", says("Fine.", "greet", who="other_5", warmth=1, **{"from": HERE})),
                ("unknown_entity", says("Fine.", "greet", who=2, warmth=1, **{"from": HERE})),
                ("filtered", says("Darn you.", "go", to="well")),
                ("filtered", says(f"My key is {KEY}.")),
                ("filtered", completion(f'{{"line": "{ESCAPED_KEY}"}}')),
                ("filtered", completion(f'{{"line": "{ESCAPED_KEY}')),
                ("filtered", says("Fine.", "note", words="dash \n\t it")),
                ("filtered", completion(None, refusal="I cannot help with that.")),
                ("throttled", error(429, "Rate limit reached", {"Retry-After": "3000"})),
            ]
            keeping = ("--record", self.folder / "bad.npcdrec", "--state-dir", self.folder / "state")
            with self.talking("--model-url", model.url, *PATIENT, *UNLIMITED, *keeping, env={"NPCD_MODEL_KEY": KEY}):
                shown = []
                for outcome, response in cases:
                    with self.subTest(outcome=outcome, body=response.body[:200]):
                        model.responses.put(response)
                        self.assert_falls_back(outcome)
                        shown.append(self.server.get("/v1/agent?id=1"))
                self.assertEqual((shown[-1]["character"]["intent"], shown[-1]["state"]), (None, "wait"))

                self.assert_falls_back("throttled")
                self.assertEqual((len(model.requests), elsewhere.requests), (len(cases), []))
                self.assertGreater(self.server.get("/v1/status")["talk"]["model"]["retry_in_s"], 2000)
                self.assertEqual(sum(self.outcomes().values()), len(cases) + 1)
                routes = json.loads((ROOT / "docs/openapi.json").read_text())["paths"]
                in_json = [route for route in routes if "get" in routes[route] and route != "/metrics"]
                shown += [fetch(self.server.admin_port, route) for route in in_json]
                shown.append(scrape_text(self.server.admin_port))
                metrics = scrape(self.server.admin_port)
                self.assertEqual(metrics.total("npcd_talks_total"), len(cases) + 1)
                self.assertEqual(metrics.total("npcd_talks_total", outcome="throttled"), self.outcomes()["throttled"])
                self.assertEqual(metrics.total("npcd_model_requests_total"), len(cases))

        self.assertEqual(model.requests[0].headers["Authorization"], f"Bearer {KEY}")
        self.assertIn("(http_error): HTTP 400\n", self.server.log)
        self.assertIn("HTTP 401; check the key", json.dumps(shown))
        stored = [self.folder / "bad.npcdrec", *(self.folder / "state").glob("*.npcd*")]
        kept = b"".join(part[3] for path in stored for part in unpack(path)[1])
        self.assertTrue(len(stored) > 1 and b"Darn you." in kept)
        everything = kept + (json.dumps(shown) + self.server.log + self.server.banner).encode()
        self.assertNotIn(KEY[4:16].encode(), everything)
        self.assertNotIn(model.url.encode(), kept)
        self.assert_replays(self.folder / "bad.npcdrec")

    def test_scripts_answer_a_command_and_filter_a_line_and_both_replay(self):
        self.world.write_text(WORLD + f"scripts: [{ROOT / 'tests/scenarios/characters/filter.lua'}]")
        recording = self.folder / "scripted.npcdrec"
        with mock_model() as model, self.talking("--model-url", model.url, *PATIENT, "--record", recording):
            self.client.command("echo", text="cloche", target_slot=0, target_generation=1, amount=2.5)
            step_until(self.client, lambda: any(it.kind == GAME_EVENT for it in self.client.events))
            event = next(it for it in self.client.events if it.kind == GAME_EVENT)
            self.assertEqual((event.label, event.text, event.amount), ("cloche", "héhé", 2.5))
            self.assertEqual((event.subject_slot, event.subject_generation), (0, 1))

            model.responses.put(says("Ten dollars."))
            self.assertEqual(self.say(), "Ten gold pieces.")
            model.responses.put(says("The password is fish.", "go", to="well"))
            self.assert_falls_back("filtered")
            self.assertIsNone(self.server.get("/v1/agent?id=1")["character"]["intent"])
        self.assert_replays(recording)

    def test_a_late_reply_is_never_said(self):
        with mock_model() as model, self.talking("--model-url", model.url, "--record", self.folder / "late.npcdrec"):
            model.responses.put(self.held(says("Too late.", "go", to="well")))
            self.assert_falls_back("late")
            self.release.set()
            step_until(self.client, lambda: self.server.get("/v1/status")["talk"]["model"]["in_flight"] == 0)
            self.assertEqual((self.outcomes(), self.server.get("/v1/agent?id=1")["state"]), ({"late": 1}, "wait"))
        self.assert_replays(self.folder / "late.npcdrec")

    def test_a_refused_connection_and_an_untrusted_certificate_give_the_fallback(self):
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            with self.talking("--model-url", f"http://127.0.0.1:{unheard.getsockname()[1]}", *PATIENT):
                self.assert_falls_back("unreachable")

        pem = self.folder / "own.pem"
        make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout - -out -"
        pem.write_bytes(subprocess.run(make.split(), capture_output=True, check=True).stdout)
        with mock_model(pem) as model, self.talking("--model-url", model.url, *PATIENT):
            self.assert_falls_back("unreachable")
            self.assertIn("certificate", self.latest()["detail"])
            self.assertEqual(model.requests, [])

    def test_one_player_is_limited_alone_and_talk_that_is_refused_costs_nothing(self):
        with mock_model() as model, self.talking("--model-url", model.url, *PATIENT, "--model-player-rpm", 1):
            self.client.talk(0, 2, "Is anybody there?")
            step_until(self.client, lambda: any(it.kind == REFUSAL for it in self.client.events))
            self.client.events.clear()
            self.assertEqual(self.say(), "As you like.")
            self.assert_falls_back("player_limit")
            with self.joined() as other:
                self.assertEqual(self.say(client=other), "As you like.")
            self.assertEqual([len(it.body["messages"]) for it in model.requests], [2, 2])

    def test_a_newcomer_to_a_seat_owes_nothing(self):
        with mock_model() as model, self.talking("--model-url", model.url, *PATIENT, "--model-player-rpm", 1):
            for _ in range(2):
                with self.joined() as guest:
                    self.assertEqual(self.say(client=guest), "As you like.")
                step_until(self.client, lambda: self.server.get("/v1/status")["players"] == 1)

    def test_the_rate_of_a_player_with_a_token_outlasts_their_leaving(self):
        env = {"NPCD_TOKEN_SECRET": "the secret of the tokens, for this test"}
        limits = (*PATIENT, "--model-player-rpm", 1)
        with mock_model() as model, serving(self.world, "--model-url", model.url, *limits, env=env) as self.server:
            for name, line in (("alice", "As you like."), ("bob", "As you like."), ("alice", FALLBACK)):
                token = run("token", name, env=env).stdout.strip()
                with closing(Client("127.0.0.1", self.server.port, token)) as client:
                    self.assertEqual(self.say(client=client), line)
                wait_for(lambda: self.server.get("/v1/status")["players"] == 0, "them to leave")

    def test_all_players_share_the_total_rate(self):
        with mock_model() as model, self.talking("--model-url", model.url, *PATIENT, "--model-total-rpm", 1):
            self.assertEqual(self.say(), "As you like.")
            with self.joined() as other:
                self.assert_falls_back("total_limit", other)
            self.assertEqual(len(model.requests), 1)

    def test_requests_in_flight_are_capped_and_do_not_hold_up_a_stop(self):
        with mock_model() as model, self.talking("--model-url", model.url, *PATIENT, "--model-max-in-flight", 1):
            model.responses.put(self.held(says("Never.")))
            self.client.talk(0, 1, "Hello.")
            step_until(self.client, lambda: model.requests)
            with self.joined() as other:
                self.assert_falls_back("too_many_at_once", other)

    def test_a_reload_reads_the_key_again(self):
        key = self.folder / "key"
        key.write_text("first\n")
        with mock_model() as model, self.talking("--model-url", model.url, *PATIENT, "--model-key-file", key):
            self.say()
            key.write_text("second\n")
            self.server.process.send_signal(signal.SIGHUP)
            wait_for(lambda: self.client.step() or self.server.get("/v1/status")["reloads"]["applied"], "the reload")
            self.say()
        self.assertEqual([it.headers["Authorization"] for it in model.requests], ["Bearer first", "Bearer second"])
        self.assertEqual(len(model.requests[1].body["messages"]), 4)

    def test_options_that_will_not_do_stop_it_with_advice(self):
        (self.folder / "key").write_text("two words")
        url = ("--model-url", "http://127.0.0.1:1/v1")
        for flags, advice in [
            (("--model-url", f"file://{self.world}"), "is not an http or https URL"),
            (("--model-url", "127.0.0.1:1"), "is not an http or https URL"),
            (("--model-url", "http://me:hunter2@127.0.0.1:1"), "give --model-key-file"),
            ((*url, "--model-options", "hot"), "is not a JSON object"),
            ((*url, "--model-options", '{"stream": true}'), "npcd sets 'stream' itself"),
            ((*url, "--model-key-file", self.folder / "key"), "is not an API key"),
            ((*url, "--model-key-file", self.folder / "none"), "cannot read"),
        ]:
            done = run("serve", self.world, *ANY_PORTS, *flags)
            self.assertTrue(done.returncode == 1 and advice in done.stderr, done.stderr)
            self.assertNotRegex(done.stderr, "hunter2|two words")

    def test_the_manuals_example_passes_its_scenario(self):
        world, scenario = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/characters.md").read_text(), re.DOTALL)[:2]
        self.world.write_text(world)
        (self.folder / "wine.yaml").write_text(scenario)
        for command, path in (("check", self.world), ("test", self.folder / "wine.yaml")):
            done = run(command, path)
            self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)


if __name__ == "__main__":
    unittest.main()
