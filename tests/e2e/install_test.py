"""What `cmake --install` installs, and the manual page. tests/packaging has the slow checks."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from library import EXAMPLES, build, call
from product import BUILD, ROOT, run, serving

IS_SANITIZED = "NPCD_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()


def names_in(help_text):
    return re.findall(r"^  ([a-z][\w-]*)  ", help_text, re.MULTILINE)


def flags_in(help_text):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_text, re.MULTILINE)


@unittest.skipIf(IS_SANITIZED, "a sanitized build is not for installing")
class Install(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        call("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")

    def test_everything_is_where_its_readers_look(self):
        for pattern in [
            "bin/npcd",
            "lib*/**/libnpcd_client.so",
            "lib*/**/pkgconfig/npcd-client.pc",
            "lib/systemd/system/npcd.service",
            "lib/sysusers.d/npcd.conf",
            "share/bash-completion/completions/npcd",
            "share/doc/npcd/docs/installing.md",
            "share/fish/vendor_completions.d/npcd.fish",
            "share/zsh/site-functions/_npcd",
        ]:
            self.assertTrue(list(self.prefix.glob(pattern)), pattern)
        self.assertEqual((self.prefix / "share/man/man1/npcd.1").read_text(), run("--manual").stdout)

    def test_the_server_and_the_client_install_apart(self):
        for component, wanted, unwanted in [("server", "npcd", "client.h"), ("client_dev", "client.h", "npcd")]:
            call("cmake", "--install", BUILD, "--prefix", self.folder / component, "--component", component)
            names = [path.name for path in (self.folder / component).rglob("*") if path.is_file()]
            self.assertIn(wanted, names)
            self.assertNotIn(unwanted, names)

    def test_nothing_looks_for_a_file_in_the_checkout_or_the_build(self):
        for binary in [self.prefix / "bin/npcd", *self.prefix.rglob("*.so")]:
            self.assertNotRegex(call("readelf", "--dynamic", binary), "RPATH|RUNPATH")
        for path in [*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc")]:
            self.assertNotIn(f"{ROOT}/", path.read_text(), path)
            self.assertNotIn(f"{BUILD}/", path.read_text(), path)

    def test_another_project_links_the_library_and_the_installed_bots_play(self):
        build(EXAMPLES / "c", self.folder / "walk", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        with serving() as server:
            self.assertIn("you at", call(self.folder / "walk/walk", "127.0.0.1", server.port))
            bots = ["bots", "--connect", f"127.0.0.1:{server.port}", "--players", 2, "--seconds", 1, "--json"]
            self.assertEqual(json.loads(call(self.prefix / "bin/npcd", *bots))["connected"], 2)

    def test_the_proto_files_compile_where_they_are(self):
        for name in ("npcd", "link"):
            call("protoc", f"--python_out={self.folder}", f"{name}.proto", cwd=self.prefix / "share/npcd")
            self.assertTrue((self.folder / f"{name}_pb2.py").exists())


class Manual(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        groff = ["groff", "-man", "-Tascii", "-P-cbou", "-ww", "-rLL=300n"]
        cls.typeset = subprocess.run(groff, input=run("--manual").stdout, capture_output=True, text=True, check=True)
        parts = re.split(r"^   npcd ([a-z-]+(?: [a-z][\w-]*)?).*\n", cls.typeset.stdout, flags=re.MULTILINE)
        cls.sections = dict(zip(parts[1::2], parts[2::2]))

    def flags_of(self, command):
        section = self.sections[command]
        own = set(re.findall(r"^ {7}(?:-\w, )?(--[\w-]+)", section, re.MULTILINE))
        return own.union(*(self.flags_of(other) for other in re.findall(r"as for npcd (\w+)\.", section)))

    def test_it_is_typeset_without_a_warning(self):
        self.assertEqual(self.typeset.stderr, "")

    def test_it_has_every_flag_of_every_command_and_action(self):
        commands = re.findall(r"^  (\w+) ", run("--help").stdout, re.MULTILINE)
        self.assertIn("serve", commands)
        for command in commands:
            self.assertLessEqual(set(flags_in(run(command, "--help").stdout)), self.flags_of(command), command)
        actions = names_in(run("ctl", "--help").stdout)
        self.assertIn("noise", actions)
        for action in actions:
            wanted = set(flags_in(run("ctl", action, "--help").stdout))
            self.assertEqual(wanted, self.flags_of(f"ctl {action}") | self.flags_of("ctl"), action)

    def test_a_flag_has_its_value_default_and_variable(self):
        self.assertRegex(
            self.sections["serve"], r"--tick-rate HZ\s+ticks a second\s+Default: 30\.\s+Variable: NPCD_TICK_"
        )
        self.assertIn("-o, --output FILE", self.sections["bake"])
        self.assertIn("--gather-at 'X;Y;Z'", self.sections["bots"])

    def test_the_service_and_the_images_name_only_real_variables(self):
        real = set(re.findall(r"Variable: (\w+)", self.typeset.stdout))
        for name in ("systemd/npcd.env", "systemd/npcd.service", "Containerfile", "game.Containerfile"):
            named = set(re.findall(r"NPCD_\w+", (ROOT / "deploy" / name).read_text())) - {"NPCD_IMAGE"}
            self.assertTrue(named, name)
            self.assertLessEqual(named, real, name)

    def test_the_image_is_labelled_with_this_version(self):
        version = re.match(r"npcd ([\d.]+)", run("--version").stdout)[1]
        self.assertIn(f"ARG VERSION={version}\n", (ROOT / "deploy/Containerfile").read_text())


if __name__ == "__main__":
    unittest.main()
