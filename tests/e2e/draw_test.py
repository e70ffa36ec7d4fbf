"""npcd draw. Graphviz itself reads what is written for it."""

import html
import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import ROOT, run

WORLD = """\
level: unread.map
blackboard: {hp: integer, foe: entity}
archetypes: {knight: {brain: guard}, statue: {}}
machines:
  guard:
    to: [{failure: {when: hp <= 0, urgent: true}}]
    states:
      calm:
        to: [{fight: foe}, {rest: {on: bell, then: hp = 9}}]
        states:
          rest: {when: hp < 5, do: {Wait: 2s}}
          patrol: {do: {Patrol: beat}}
      fight:
        min_time: 2s
        do: [{Face: "{foe}"}, {Follow: "{foe}"}]
        to: calm
"""
AWKWARD = """a "b" <i>&amp; \\N #35; `*c*` | %% é ] ) {"""


class Draw(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.world = self.folder / "world.yaml"
        self.world.write_text(WORLD)

    def drawn(self, *args):
        done = run("draw", *args)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def laid_out(self, *args):
        """The lines that Graphviz puts in each box, the boxes of each group, and the arrows, by first lines."""
        dot = subprocess.run(
            ["dot", "-Tjson"], input=self.drawn(*args, "--format", "dot"), capture_output=True, text=True, check=True
        )
        graph = json.loads(dot.stdout)

        def lines(part):
            return [step["text"] for step in part.get("_ldraw_", []) if step["op"] == "T"]

        boxes = {box["_gvid"]: lines(box) for box in graph["objects"] if "nodes" not in box}
        groups = [{boxes[number][0] for number in box["nodes"]} for box in graph["objects"] if "nodes" in box]
        arrows = [(boxes[edge["tail"]][0], boxes[edge["head"]][0], *lines(edge)) for edge in graph.get("edges", [])]
        return list(boxes.values()), groups, arrows

    def test_a_machine_has_its_nested_states_their_tasks_and_its_transitions(self):
        boxes, groups, arrows = self.laid_out(self.world, "knight")
        self.assertIn(["rest", "when: hp < 5", "do: Wait", "min: 2s"], boxes)
        self.assertIn(["fight", "min_time: 2s"], boxes)
        self.assertIn({"calm", "rest", "patrol"}, groups)
        self.assertCountEqual(
            arrows,
            [
                ("guard", "calm"),
                ("guard", "failure", "hp <= 0", "urgent"),
                ("calm", "rest", "1"),
                ("calm", "patrol", "2"),
                ("calm", "fight", "1: foe"),
                ("calm", "rest", "2: on bell", "then: hp = 9"),
                ("fight", "Sequence", "do"),
                ("fight", "calm", "on done"),
                ("Sequence", "Face", "1"),
                ("Sequence", "Follow", "2"),
            ],
        )

    def test_mermaid_has_the_same_boxes_groups_and_arrows(self):
        boxes, groups, arrows = self.laid_out(self.world, "guard")
        text = self.drawn(self.world)
        self.assertTrue(text.startswith("flowchart TD\n"))
        self.assertEqual(len(re.findall(r'^ +n\d+[(\[]+"', text, re.MULTILINE)), len(boxes))
        self.assertEqual(len(re.findall(r"^ +end$", text, re.MULTILINE)), len(groups))
        self.assertEqual(len(re.findall(r" n\d+$", text, re.MULTILINE)), len(arrows))
        self.assertEqual(json.loads(self.drawn(self.world, "--json"))["diagram"], text)

    def test_any_name_is_shown_as_it_was_written(self):
        tree = self.folder / "t.xml"
        tree.write_text(f'<root><BehaviorTree><Stub name="{html.escape(AWKWARD)}"/></BehaviorTree></root>')
        self.assertEqual(" ".join(self.laid_out(tree)[0][0]), f"Stub '{AWKWARD}'")

        label = re.search(r'n0\["(.*)"\]', self.drawn(tree))[1].replace("<br>", " ")
        self.assertNotRegex(re.sub(r"#\d+;", "", label), r'["<>&#`*|%\\]')
        self.assertEqual(re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label), f"Stub '{AWKWARD}'")

    def test_a_tree_is_chosen_by_its_id(self):
        tree = self.folder / "t.xml"
        tree.write_text(
            '<root><BehaviorTree ID="A"><SubTree ID="B"/></BehaviorTree>'
            '<BehaviorTree ID="B"><Grip/></BehaviorTree></root>'
        )
        self.assertEqual(self.laid_out(tree, "A", "--foreign-nodes")[2], [("SubTree 'B'", "Grip")])
        self.assertEqual(self.laid_out(f"{tree}#B", "--foreign-nodes")[0], [["Grip"]])
        self.assertEqual(run("draw", tree, "A").returncode, 1)

    def test_a_worlds_tree_and_a_machines_own_file_are_drawn(self):
        demo = ROOT / "config/demo"
        self.assertEqual(self.drawn(demo / "world.yaml", "dog"), self.drawn(demo / "trees/dog.xml"))
        self.assertEqual(self.drawn(demo / "world.yaml", "trees/dog.xml"), self.drawn(demo / "trees/dog.xml"))
        (self.folder / "lamp.yaml").write_text("states: {lit: {}}")
        self.assertEqual(self.laid_out(self.folder / "lamp.yaml")[2], [("lamp", "lit")])

    def test_an_htn_has_its_tasks_their_methods_and_their_steps(self):
        file = self.folder / "cook.yaml"
        file.write_text(
            "facts: {hot: }\nactions: {light: {gives: hot, do: Wander}, fry: {do: Steer}}\n"
            "tasks: {dine: {now: {needs: hot, steps: fry}, later: [light, dine]}}"
        )
        boxes, _, arrows = self.laid_out(file)
        self.assertIn(["now", "needs: hot"], boxes)
        self.assertIn(["light", "gives: hot"], boxes)
        self.assertCountEqual(
            arrows,
            [
                ("Htn 'cook'", "dine"),
                ("dine", "now", "1"),
                ("dine", "later", "2"),
                ("now", "fry"),
                ("later", "light", "1"),
                ("later", "dine", "2"),
                ("light", "Wander"),
                ("fry", "Steer"),
            ],
        )

    def test_a_brain_that_is_not_there_is_named(self):
        for args, message in [
            ((self.world, "night"), "did you mean 'knight'?"),
            ((self.world, "statue"), "there is no brain for 'statue'"),
            ((ROOT / "config/demo/world.yaml",), "name one after it: sentry, "),
            ((self.folder / "gone.xml",), "cannot read"),
        ]:
            done = run("draw", *args)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(message, done.stderr)
        self.assertEqual(run("draw", self.world, "knight", "guard").returncode, 2)


if __name__ == "__main__":
    unittest.main()
