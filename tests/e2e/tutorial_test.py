"""Follows docs/tutorial.md from top to bottom, as its reader would.

A block of sh is run, and a block of text must be part of what the one before it printed. A comment before any other
block says what the reader does with it: `write FILE`, `merge FILE` (each section replaces that of its name) or `skip`.
"""

import contextlib
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import BUILD, OUTSIDE_VARIABLES, PATIENCE_S, ROOT, run, serving

BLOCK = re.compile(r"(?:<!-- test: (\w+) ?(\S*) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
BUILD_PATIENCE_S = 10 * PATIENCE_S


def sections(text):
    parts = re.split(r"^(?=\w+:)", text, flags=re.MULTILINE)
    return {part.partition(":")[0]: part for part in parts if part}


class Tutorial(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith(OUTSIDE_VARIABLES)}
        self.variables |= {"SOURCE": str(ROOT), "PATH": f"{BUILD}:{os.environ['PATH']}"}
        self.server = None

    def with_port(self, text):
        """The page has the default port, and the test's server another."""
        return text.replace("7777", str(self.server.port)) if "7777" in text else text

    def enter(self, commands):
        if commands.startswith("npcd serve"):
            self.server = self.enterContext(serving(*shlex.split(commands)[2:]))
            self.variables["NPCD_ADMIN"] = f"127.0.0.1:{self.server.admin_port}"
            return self.server.banner
        shell = ["bash", "-e", "-c", self.with_port(commands)]
        done = subprocess.run(shell, env=self.variables, capture_output=True, text=True, timeout=BUILD_PATIENCE_S)
        self.assertEqual(done.returncode, 0, commands + done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_each_step_does_what_the_page_says(self):
        printed = ""
        for verb, name, language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text()):
            if verb == "write":
                Path(name).write_text(self.with_port(text))
            elif verb == "merge":
                Path(name).write_text("".join((sections(Path(name).read_text()) | sections(text)).values()))
            elif language == "text":
                self.assertIn(text.strip(), printed)
            elif verb != "skip":
                self.assertEqual(language, "sh", f"nothing says what to do with:\n{text}")
                printed = self.enter(text)

        self.assertIn('"tick_ms"', printed)
        is_current = Path("plan.svg").read_text() == (ROOT / "docs/tutorial/plan.svg").read_text()
        self.assertTrue(is_current, "follow the page to the end of step 2, and copy plan.svg to docs/tutorial")

        world = Path("game/world.yaml")
        world.write_text(world.read_text().replace("range: 12", "range: 0"))
        self.assertIn("its recent decisions", run("test", "game").stdout)


if __name__ == "__main__":
    unittest.main()
