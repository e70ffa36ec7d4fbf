"""Completion: what npcd answers, and what pressing Tab does in bash, zsh and fish."""

import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import BUILD, PATIENCE_S, ROOT, run

SCRIPTS = ROOT / "deploy/completion"
PROMPT = "ready>"

# What is typed, and the words after npcd once Tab has been pressed.
CASES = [
    ("ser", ["serve"]),
    ("serve --tick-r", ["serve", "--tick-rate"]),
    ("serve --kernel po", ["serve", "--kernel", "portable"]),
    ("serve --kernel=po", ["serve", "--kernel=portable"]),
    ("serve --listen 127.0.0.1:7777 --log-format j", ["serve", "--listen", "127.0.0.1:7777", "--log-format", "json"]),
    ("serve --seed=2 wor", ["serve", "--seed=2", "world.yaml"]),
    ("serve --level=wor", ["serve", "--level=world.yaml"]),
    ("serve --state-dir sa", ["serve", "--state-dir", "saves"]),
    ("serve --seed wor", ["serve", "--seed", "wor"]),
    ("check my", ["check", "my game.yaml"]),
    ("ctl noi", ["ctl", "noise"]),
    ("ctl noise --rad", ["ctl", "noise", "--radius"]),
]


def answer(*words):
    done = run("--complete", *words)
    assert (done.returncode, done.stderr) == (0, ""), done
    return [line.split("\t")[0] for line in done.stdout.splitlines()]


class Answers(unittest.TestCase):
    def test_every_command_offers_the_flags_of_its_help(self):
        commands = [[name] for name in answer("")[1:] if name != "ctl"]
        actions = [["ctl", name] for name in answer("ctl", "")[1:]]
        self.assertIn(["serve"], commands)
        self.assertIn(["ctl", "pause"], actions)
        for command in commands + actions:
            flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(*command, "--help").stdout, re.MULTILINE)
            self.assertEqual(answer(*command, "-"), ["words", *flags, "--help"], command)

    def test_values_and_operands_are_of_their_kind(self):
        for words, wanted in [
            (["--v"], ["words", "--version"]),
            (["schema", ""], ["words", "world", "brain", "scenario"]),
            (["new", ""], ["folders"]),
            (["bake", "-o", ""], ["files"]),
            (["serve", "--watch", ""], ["files"]),
            (["serve", "--watch="], ["words", "true", "false"]),
            (["serve", "--seed", "1", ""], ["files"]),
            (["serve", "--seed", ""], ["words"]),
            (["check", "a", "b", "c", ""], ["files"]),
            (["key", "a", ""], ["words", "--json", "--help"]),
            (["token", "x"], ["words"]),
        ]:
            self.assertEqual(answer(*words), wanted, words)

    def test_nonsense_gets_no_offer_and_no_complaint(self):
        long = "x" * 5000
        for words in (["sevre", ""], ["ctl", "nothing", ""], ["ctl", long, ""], ["serve", f"--{long}="], ["", "", ""]):
            self.assertEqual(answer(*words), ["words"])

    def test_a_bad_variable_does_not_stop_it(self):
        self.assertIn("--seed", run("--complete", "serve", "--se", env={"NPCD_THREADS": "lots"}).stdout)


class Shells(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.home / "saves").mkdir()
        for name in ("world.yaml", "my game.yaml", "sample.txt"):
            (self.home / name).touch()

    def start(self, *command):
        if not shutil.which(command[0]):
            self.skipTest(f"there is no {command[0]}")
        self.terminal, inner = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        env = {"HOME": str(self.home), "PATH": f"{BUILD}:{os.environ['PATH']}", "TERM": "vt100", "LANG": "C.UTF-8"}
        shell = subprocess.Popen(
            ["setsid", "--ctty", *command], stdin=inner, stdout=inner, stderr=inner, cwd=self.home, env=env
        )
        os.close(inner)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        self.read_until(PROMPT)

    def read_until(self, pattern):
        shown = ""
        while not (found := re.search(pattern, shown, re.DOTALL)):
            self.assertTrue(select.select([self.terminal], [], [], PATIENCE_S)[0], shown)
            shown += os.read(self.terminal, 4096).decode(errors="replace")
        return found

    def assert_completes(self):
        """After Tab, it goes to the start of the line and has the shell print the words in place of running them."""
        for typed, wanted in CASES:
            os.write(self.terminal, f"npcd {typed}\t\x01printf '<<%s>>' \r".encode())
            printed = self.read_until(f"<<npcd>>(.*?){PROMPT}")[1]
            self.assertEqual([word.rstrip("/") for word in re.findall("<<(.*?)>>", printed)], wanted, typed)

    def test_bash(self):
        lines = [". /usr/share/bash-completion/bash_completion", f". '{SCRIPTS}/npcd.bash'", f"PS1='{PROMPT}'"]
        (self.home / ".bashrc").write_text("\n".join(lines))
        self.start("bash", "--noprofile", "-i")
        self.assert_completes()

    def test_zsh(self):
        lines = [f"fpath+=('{SCRIPTS}')", "autoload compinit", "compinit -u -D", "bindkey -e", f"PS1='{PROMPT}'"]
        (self.home / ".zshrc").write_text("\n".join(lines))
        self.start("zsh", "--no-globalrcs", "-i")
        self.assert_completes()

    def test_fish(self):
        # Without this folder, fish starts to read every manual page in the background.
        (self.home / ".local/share/fish/generated_completions").mkdir(parents=True)
        lines = [f"source '{SCRIPTS}/npcd.fish'", f"function fish_prompt; echo '{PROMPT}'; end"]
        self.start("fish", "--interactive", "--init-command", "; ".join(lines))
        self.assert_completes()


if __name__ == "__main__":
    unittest.main()
