"""npcd trace, on trees of our own and on those whose traces were recorded from BehaviorTree.CPP."""

import json
import tempfile
import unittest
from pathlib import Path

from product import DATA, run


class Trace(unittest.TestCase):
    def trace(self, xml, *options):
        with tempfile.TemporaryDirectory() as folder:
            tree = Path(folder, "tree.xml")
            tree.write_text(xml if xml.startswith("<root") else f"<root><BehaviorTree>\n{xml}</BehaviorTree></root>")
            return run("trace", tree, *options)

    def test_each_step_is_a_line_of_results_and_halts(self):
        xml = '<ReactiveFallback><Stub name="x" results="FS"/><Stub name="y" results="R"/></ReactiveFallback>'
        done = self.trace(xml, "--ticks", 2)
        self.assertEqual((done.returncode, done.stdout), (0, "1 x:F y:R => R\n2 x:S halt:y => S\n"))

    def test_time_passes_at_the_tick_rate(self):
        done = self.trace('<Sleep msec="1s"/>', "--ticks", 3, "--tick-rate", 2)
        self.assertEqual(done.stdout, "1 => R\n2 => R\n3 => S\n")

    def test_a_run_time_error_fails_its_node_and_the_command(self):
        done = self.trace('<Fallback><Script code="a = 1"/><Stub name="x"/></Fallback>', "--ticks", 1)
        self.assertEqual((done.returncode, done.stdout), (1, "1 x:S => S\n"))
        self.assertIn("tree.xml:2:25: at step 1, 'a' has no value", done.stderr)

    def test_what_needs_a_world_is_refused(self):
        done = self.trace('<Sequence><Wander/><ScriptCondition code="speed > 1"/></Sequence>')
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("tree.xml:2:11: Wander needs a world", done.stderr)
        self.assertIn("speed needs a world", done.stderr)

    def test_a_missing_file_is_named(self):
        done = run("trace", "missing.xml")
        self.assertEqual(done.returncode, 1)
        self.assertIn("missing.xml: cannot read", done.stderr)

    def test_the_recorded_traces_match(self):
        files = sorted((DATA / "tree-cases").glob("*.jsonl"))
        if not files:
            self.skipTest(f"there are no recorded traces in {DATA}")
        for line in [line for file in files for line in file.read_text().splitlines()]:
            case = json.loads(line)
            done = self.trace(case["xml"], "--ticks", case["ticks"])
            self.assertEqual(done.stdout.splitlines(), case["trace"], case["name"])


if __name__ == "__main__":
    unittest.main()
