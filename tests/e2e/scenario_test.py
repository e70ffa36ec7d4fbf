"""npcd test: every kind of expectation can fail, a failure says where and why, and no check passes for nothing."""

import json
import re
import shlex
import tempfile
import textwrap
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from product import run

# At 10 Hz each guard thinks on every tick. It dozes for ticks 1 to 20 and paces for 21 to 30, and starts again.
WORLD = """\
level: {field: 20}
settings: {tick_rate: 10}
blackboard:
  rank: number
archetypes:
  guard: {brain: guard.xml}
  slow: {brain: guard.xml, think_rate: 0.5}
  gambler: {brain: gambler.xml}
  faulty: {brain: faulty.xml}
"""
CAST = """\
actors:
  guard: {at: [5, 0, 5]}
players:
  thief: {at: [15, 0, 5]}
"""
TREES = {
    "guard": '<Sequence>\n<Sleep name="doze" msec="2000"/>\n<Sleep name="pace" msec="1000"/>\n</Sequence>',
    "gambler": '<RandomFallback>\n<Sleep name="heads" msec="9000"/>\n<Sleep name="tails" msec="9000"/>\n'
    "</RandomFallback>",
    "faulty": '<Sequence>\n<Sleep name="calm" msec="1000"/>\n<Script code="half := 1; half = 0.5"/>\n</Sequence>',
}


class ScenarioCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "case.yaml"
        for name, tree in TREES.items():
            (self.folder / f"{name}.xml").write_text(f"<root><BehaviorTree>{tree}</BehaviorTree></root>")

    def write(self, text, cast=CAST):
        """The text comes first, so that its lines count from 1."""
        self.file.write_text(textwrap.dedent(text).lstrip("\n") + "\n" + cast + WORLD)

    def play(self, text, *args, cast=CAST):
        self.write(text, cast)
        done = run("test", self.file, "--json", *args)
        (result,) = json.loads(done.stdout)["scenarios"]
        self.assertEqual(done.returncode, int(result["result"] != "passed"), done.stderr)
        return result

    def passes(self, text, cast=CAST):
        result = self.play(text, cast=cast)
        self.assertEqual(result["result"], "passed", result)

    def fails(self, text, message, tick, cast=CAST):
        result = self.play(text, cast=cast)
        self.assertEqual(result["result"], "failed", result)
        self.assertIn(message, result["failure"]["message"])
        self.assertEqual(result["failure"]["tick"], tick)
        return result["failure"]


class Expectations(ScenarioCase):
    def test_within_holds_to_the_tick(self):
        self.passes("expect: [{within: 2.1s, state: pace}]")
        self.fails("expect: [{within: 2s, state: pace}]", "did not happen in time", 20)

    def test_not_before_holds_to_the_tick(self):
        self.passes("expect: [{not_before: 2.1s, within: 3s, state: pace}]")
        self.fails("expect: [{not_before: 2.2s, within: 3s, state: pace}]", "too soon", 21)

    def test_always_holds_to_the_tick(self):
        self.passes("expect: [{for: 2s, always: {state: doze}}]")
        self.fails("expect: [{for: 2.1s, always: {state: doze}}]", "must always hold", 21)
        self.passes("duration: 2s\nexpect: [always: {state: doze}]")
        self.fails("duration: 2.1s\nexpect: [always: {state: doze}]", "must always hold", 21)

    def test_never_holds_to_the_tick(self):
        self.passes("expect: [{from: 2.1s, until: 3s, never: {state: doze}}]")
        self.fails("expect: [{from: 2s, until: 3s, never: {state: doze}}]", "must never happen", 20)
        self.fails("duration: 9s\nexpect: [never: {who: guard, state: [pace, idle]}]", "must never happen", 21)

    def test_a_later_stage_counts_from_the_one_before(self):
        text = """
            expect:
              - within: 5s
                state: pace
                then:
                  - {for: %s, always: {state: pace}}"""
        self.passes(text % "900ms")
        failure = self.fails(text % "2s", "count from 2.10s", 32)
        self.assertEqual((failure["at"]["line"], failure["at"]["column"]), (5, 9))

    def test_a_failure_shows_the_values_and_the_decisions(self):
        failure = self.fails("expect: [{within: 2.5s, that: rank > 1 || distance(thief) < 2}]", "in time", 25)
        agent = failure["agent"]
        self.assertEqual((agent["name"], agent["state"]), ("guard", "pace"))
        self.assertEqual([value["term"] for value in failure["values"]], ["rank", "distance(thief)"])
        self.assertAlmostEqual(float(failure["values"][1]["value"]), 10, delta=0.2)
        self.assertEqual(
            [(decision["tick"], decision["text"], decision["at"]["line"]) for decision in agent["decisions"]],
            [(1, "started doze", 2), (21, "succeeded in doze", 2), (21, "started pace", 3)],
        )

    def test_a_failure_shows_the_five_nearest_of_the_rest(self):
        cast = "actors:\n" + "".join(
            f"  g{x}: {{archetype: guard, at: [{x}, 0, 5]}}\n" for x in (1, 13, 3, 11, 5, 9, 7)
        )
        cast += "players: {thief: {at: [15, 0, 5]}}\n"
        others = self.fails("expect: [{who: thief, within: 2.5s, that: speed > 1}]", "in time", 25, cast)["others"]
        self.assertEqual([other["name"] for other in others], ["g13", "g11", "g9", "g7", "g5"])
        self.assertEqual((others[0]["state"], others[0]["decision"]["text"]), ("pace", "started pace"))

    def test_what_is_so_of_the_world_needs_nobody_named(self):
        world = "level: {field: 20}\nsettings: {tick_rate: 10}\nplayers: {thief: {at: [5, 0, 5]}}\n"
        world += "blackboard: {score: {type: integer, scope: world}, rank: number}\n"
        world += "steps: [{at: 1s, set: {score: 1}}, {when: score == 1, after: 1s, set: {score: 2}}]\n"

        def play(expectation):
            self.file.write_text(f"{world}expect: [{expectation}]")
            return json.loads(run("test", self.file, "--json").stdout)["scenarios"][0]

        steps = "{within: 2s, that: score == 1 && time > 0.5, then: [{within: %s, that: score == 2}]}"
        self.assertEqual(play(steps % "2s")["result"], "passed")
        failure = play(steps % "500ms")["failure"]
        self.assertEqual((failure["agent"], failure["values"]), (None, [{"term": "score", "value": "1"}]))
        for personal in "rank > 0", "speed > 0", "self == thief", "in_state('Sleep')", "true":
            self.assertIn("does not say whom", play(f"{{within: 3s, that: {personal}}}")["errors"][0], personal)

    def test_each_way_of_saying_whom_means_what_it_says(self):
        cast = "actors:\n  low: {archetype: guard, count: 2}\n  high: {archetype: guard, blackboard: {rank: 1}}\n"
        for whom, culprit in [
            ("any: guard", None),
            ("who: high", None),
            ("count: guard, at_least: 1, at_most: 1", None),
            ("who: guard", "low 1"),
            ("all: guard", "low 1"),
            ("any: low", "low 1"),
            ("count: guard, at_least: 2", "low 1"),
            ("count: guard, at_most: 0", "high"),
        ]:
            with self.subTest(whom):
                text = "expect: [{%s, within: 1s, that: rank == 1}]" % whom
                if culprit:
                    self.assertEqual(self.fails(text, "in time", 10, cast)["agent"]["name"], culprit)
                else:
                    self.passes(text, cast)

    def test_who_gives_each_its_own_time_and_all_wants_one_moment(self):
        cast = "actors:\n  slow: {count: 20}\n"
        self.passes("expect: [{who: slow, within: 4.5s, that: in_state('pace')}]", cast)
        self.fails("expect: [{all: slow, within: 4.5s, that: in_state('pace')}]", "it holds of", 45, cast)

    def test_one_who_is_gone_keeps_its_decisions(self):
        failure = self.fails(
            "duration: 5s\nsteps: [{at: 1s, remove: guard}]\nexpect: [always: {state: doze}]", "must always hold", 11
        )
        self.assertIsNone(failure["agent"]["position"])
        self.assertEqual([d["text"] for d in failure["agent"]["decisions"]], ["started doze", "halted doze"])

    def test_an_error_in_a_brain_fails_the_run_unless_it_is_expected(self):
        cast = "actors: {faulty: }\n"
        failure = self.fails("duration: 2s\nexpect: [{within: 1s, state: calm}]", "a brain met an error", 11, cast)
        self.assertEqual((Path(failure["at"]["file"]).name, failure["at"]["line"]), ("faulty.xml", 3))
        self.assertEqual(failure["agent"]["name"], "faulty")
        self.passes("duration: 2s\nexpect_error: '0.5'", cast)
        self.fails("duration: 2s\nexpect_error: other words", "a brain met an error", 11, cast)
        self.fails("duration: 2s\nexpect_error: '0.5'", "no brain met an error", 20)

    def test_a_player_who_cannot_follow_its_script_fails_the_run(self):
        cast = "actors: {guard: }\nplayers: {thief: {at: [1, 0, 1], script: [wait: 1s, walk_to: [50, 0, 50]]}}\n"
        self.fails("expect: [{within: 5s, state: pace}]", "nobody can stand there", 10, cast)


class NothingPassesByDefault(ScenarioCase):
    def test_a_check_of_nobody_fails(self):
        gone = "duration: 3s\nsteps: [remove: guard]\n"
        for expectation in [
            "never: {state: pace}",
            "{any: guard, never: speed > 1}",
            "{count: guard, at_most: 0, always: speed > 1}",
            "{who: thief, never: distance(guard) < 2}",
            "{who: thief, within: 3s, that: distance(guard) > 2}",
            "{all: guard, within: 3s, state: doze}",
        ]:
            with self.subTest(expectation):
                self.fails(f"{gone}expect: [{expectation}]", "never checked, as 'guard' was not in the world", 30)

    def test_a_window_that_ends_before_the_first_turn_fails(self):
        cast = "actors: {slow: {count: 2}}\n"
        self.fails("expect: [{for: 1s, never: {state: pace}}]", "before the NPC's first turn", 10, cast)
        self.passes("expect: [{for: 2s, always: {state: doze}}]", cast)

    def test_a_window_that_the_run_cuts_short_fails(self):
        for then in ["{for: 2s, never: rank > 0}", "{from: 1s, never: rank > 0}", "{within: 2s, that: rank > 0}"]:
            with self.subTest(then):
                self.fails("duration: 3s\nexpect: [{within: 3s, state: pace, then: %s}]" % then, "the run ended", 30)

    def test_a_step_that_never_happens_fails(self):
        expect = "\nexpect: [{within: 3s, state: pace}]"
        self.fails("steps: [{when: rank > 0, remove: guard}]" + expect, "this step never happened", 21)
        self.fails("steps: [{at: 5s, remove: guard}]" + expect, "met before this step", 21)
        self.fails("steps: [remove: guard, set: {rank: 1}]" + expect, "'guard' is not in the world", 0)

    def test_a_refusal_that_is_never_tried_fails(self):
        cast = "actors: {guard: {at: [5, 0, 5]}}\nplayers: {thief: {at: [15, 0, 5], script: [wait: 3s, %s]}}\n"
        text = "duration: 2s\nexpect: [never: rank > 0]"
        self.fails(text, "it was never checked", 20, cast % "{takedown: guard, refused: too_far}")
        self.passes(text, cast % "takedown: guard")

    def test_mistakes_and_empty_checks_are_refused_at_their_place(self):
        fine = "\nexpect: [{within: 1s, state: doze}]"
        for text, place, message in [
            ("seeds: 3", "1:1", "expects nothing"),
            ("expect: []", "1:1", "expects nothing"),
            ("expcet: []", "1:1", "did you mean 'expect'?"),
            ("expect: [{within: 1s, state: dose}]", "1:30", "did you mean 'doze'?"),
            ("expect: [{for: 1s, never: {state: heads}}]", "1:35", "'guard' has no state 'heads'"),
            ("expect: [{who: thief, within: 1s, state: doze}]", "1:42", "players have no state"),
            ("expect: [{who: gaurd, within: 1s, state: doze}]", "1:16", "did you mean 'guard'?"),
            ("expect: [{who: slow, within: 1s, state: doze}]", "1:16", "matches nobody"),
            ("expect: [{within: 1s, that: distance(slow) > 1}]", "1:29", "matches nobody"),
            ("expect: [{within: 1s, that: 1 < 2}]", "1:29", "the same whatever happens"),
            ("expect: [{within: 1s, that: rnak > 1}]", "1:29", "did you mean 'rank'?"),
            ("expect: [{for: 1s, never: distance(guard) > 1}]", "1:27", "distance from itself"),
            ("expect: [{for: 1s, never: pace}]", "1:27", "write {state: pace}"),
            ("expect: [{for: 1s, never: rank > 0, replied: Hi}]", "1:37", "'replied' does not go beside 'never'"),
            ("expect: [{for: 1s, always: rank < 1, emitted: bell}]", "1:38", "'emitted' does not go beside"),
            ("expect: [{for: 1s, never: {replied: Hi}}]", "1:28", "no archetype has a persona"),
            ("expect: [{for: 1s, never: {emitted: bell}}]", "1:28", "the world has no scripts"),
            ("expect: [{for: 1s, never: outcome == 'miss'}]", "1:38", "outcome is never 'miss'"),
            ("expect: [{within: 1s}]", "1:10", "no condition"),
            ("expect: [{state: doze}]", "1:10", "does not say when"),
            ("expect: [{within: soon, state: doze}]", "1:19", "within must be"),
            ("expect: [always: {state: doze}]", "1:10", "nothing says how long"),
            ("expect: [{from: 3s, until: 2s, never: rank > 0}]", "1:10", "before it begins"),
            ("duration: 2s\nexpect: [{from: 2s, never: rank > 0}]", "2:10", "the run ends at 2s"),
            ("duration: 2s\nexpect: [{within: 3s, state: doze}]", "2:10", "the run ends at 2s"),
            ("expect: [{count: guard, at_most: 1, within: 1s}]", "1:11", "the same whatever happens"),
            ("expect: [{within: 1s, within: 2s, state: doze}]", "1:23", "'within'"),
            ("duration: 2s\nsteps: [{at: 2s, remove: guard}]" + fine, "2:9", "the run ends at 2s"),
            ("steps: [remvoe: guard]" + fine, "1:9", "did you mean 'remove'?"),
            ("steps: [remove: thief]" + fine, "1:17", "is for NPCs"),
            ("steps: [lock: gate]" + fine, "1:15", "there is no door 'gate'"),
            ("steps: [raise: bell]" + fine, "1:16", "'bell'"),
            ("steps: [set: {rnak: 1}]" + fine, "1:15", "did you mean 'rank'?"),
            ("world: nowhere.yaml" + fine, "1:8", "cannot read"),
        ]:
            with self.subTest(text):
                result = self.play(text)
                self.assertEqual(result["result"], "broken", result)
                self.assertRegex("\n".join(result["errors"]), f"case.yaml:{place}: .*{re.escape(message)}")


class Seeds(ScenarioCase):
    GAMBLE = """
        seeds: 16
        tick_rates: [10, 20]
        scenarios:
          it's <heads> & "née":
            expect: [{within: 1s, state: heads}]
          either:
            expect: [{within: 1s, state: [heads, tails]}]"""

    def setUp(self):
        super().setUp()
        self.write(self.GAMBLE, "actors: {gambler: }\n")

    def first(self, *args):
        return json.loads(run("test", self.file, "--json", *args).stdout)["scenarios"][0]

    def test_the_runs_that_fail_are_those_that_fail_alone_at_any_thread_count(self):
        failure = self.first("--threads", 1)["failure"]
        self.assertEqual(failure, self.first("--threads", 4)["failure"])
        failed = [take["seed"] for take in failure["failed_runs"] if take["tick_rate"] == 10]
        alone = [seed for seed in range(1, 17) if "failure" in self.first("--seed", seed, "--tick-rate", 10)]
        self.assertEqual(failed, alone)
        self.assertTrue(0 < len(failed) < 16)
        self.assertEqual(failure["seed"], failed[0])

    def test_the_command_that_a_failure_gives_repeats_it(self):
        done = run("test", self.file, "--seed", 100, "--seeds", 20)
        self.assertRegex(done.stdout, r"started tails +\S+gambler.xml:3:1")
        self.assertIn("1 passed, 1 failed; 80 runs", done.stdout)
        again = run(*shlex.split(re.search("to play this run alone: (.*)", done.stdout)[1])[1:])
        self.assertIn("0 passed, 1 failed; 1 run ", again.stdout)
        self.assertIn(re.search(r"\n\n(.*?)  other seeds", done.stdout, re.DOTALL)[1], again.stdout)

    def test_junit_tells_passed_failed_and_broken_apart(self):
        (self.folder / "cut.yaml").write_text("expect: [")
        report = self.folder / "results.xml"
        self.assertEqual(run("test", self.folder, "--junit", report).returncode, 1)
        root = ElementTree.parse(report).getroot()
        self.assertEqual([root.get(name) for name in ("tests", "failures", "errors")], ["3", "1", "1"])
        self.assertEqual(
            [(case.get("name"), [child.tag for child in case]) for case in root.iter("testcase")],
            [('it\'s <heads> & "née"', ["failure"]), ("either", []), (str(self.folder / "cut.yaml"), ["error"])],
        )
        self.assertIn("started tails", root.find(".//failure").text)

    def test_junit_is_never_written_over_a_scenario_or_a_brain(self):
        for target in (self.file, self.folder / "gambler.xml"):
            before = target.read_bytes()
            self.assertNotEqual(run("test", self.file, "--only", "either", "--junit", target).returncode, 0)
            self.assertEqual(target.read_bytes(), before)

    def test_only_wants_a_name_that_there_is(self):
        self.assertEqual(run("test", self.file, "--only", "either").returncode, 0)
        done = run("test", self.file, "--only", "ether")
        self.assertEqual(done.returncode, 1)
        self.assertIn("did you mean 'either'?", done.stderr)


class Files(ScenarioCase):
    def test_a_folder_gives_its_scenarios_and_passes_over_the_rest(self):
        (self.folder / "world.yaml").write_text("level: town.map\n")
        (self.folder / "compose.yml").write_text("name: mine\nservices: {}\n")
        (self.folder / ".hidden.yaml").write_text("expect: [")
        (self.folder / "loop").symlink_to(self.folder)
        for path in (self.folder, self.folder / "world.yaml"):
            done = run("test", path)
            self.assertEqual(done.returncode, 1)
            self.assertIn("there is no scenario here", done.stderr)
        self.write("expect: [{within: 1s, state: doze}]")
        self.assertIn("1 passed, 0 failed;", run("test", self.folder).stdout)
        self.assertEqual(run("test", self.folder, self.folder / "absent.yaml").returncode, 1)

    def test_paths_are_relative_to_the_file_that_has_them(self):
        self.assertEqual(run("new", self.folder / "game").returncode, 0)
        self.file.write_text(
            "world: game/world.yaml\narchetypes: {guard: {brain: guard.xml}}\nactors: {guard: , courier: }\n"
            "expect: [{who: guard, within: 1s, state: doze}, {who: courier, within: 1s, state: deliver}]"
        )
        self.assertEqual(run("test", self.file).returncode, 0)

    def test_a_level_is_shared_only_if_its_places_are_the_same(self):
        scenario = "  at %d: {markers: {post: [%d, 0, 5]}, expect: [{within: 1s, that: x_of('post') == %d}]}\n"
        self.write("scenarios:\n" + "".join(scenario % (x, x, x) for x in (3, 7)))
        self.assertIn("2 passed, 0 failed;", run("test", self.file).stdout)

    def test_a_file_may_be_saved_as_any_editor_does(self):
        self.write(
            """
            expect:  # à vérifier
              - &soon {who: Zoé, within: 500ms, that: distance(José) < 2}
              - {<<: *soon, within: 0.01min}""",
            "actors: {Zoé: {archetype: guard, at: [5, 0, 5]}}\nplayers: {José: {at: [6, 0, 5]}}\n",
        )
        text = self.file.read_text()
        for encoding, line_end in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]:
            with self.subTest(encoding=encoding, line_end=line_end):
                self.file.write_bytes(text.replace("\n", line_end).encode(encoding))
                self.assertEqual(run("test", self.file).returncode, 0)
                self.file.write_bytes(text.replace("< 2", "> 2").replace("\n", line_end).encode(encoding))
                self.assertRegex(run("test", self.file).stdout, "(?s)case.yaml:2:5: .* Zoé is at")


if __name__ == "__main__":
    unittest.main()
