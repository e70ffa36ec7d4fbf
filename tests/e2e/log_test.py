"""The log: its two formats, and floods."""

import fcntl
import json
import os
import re
import signal
import tempfile
import unittest
from datetime import datetime, timezone
from pathlib import Path

from product import ANY_PORTS, fetch, finish, run, serving, start, wait_for

WORLD = "level: builtin:demo/town.obj\narchetypes: {post: {}}\nspawns: [{archetype: post}]\n"


class Log(unittest.TestCase):
    def setUp(self):
        self.world = Path(self.enterContext(tempfile.TemporaryDirectory()), 'a "b"\udcff.yaml')
        self.world.write_text(WORLD)

    def test_in_json_every_line_of_both_streams_is_an_object(self):
        variables = {"NPCD_LOG_FORMAT": "json", "NPCD_WORLD": str(self.world), "NPCD_MATCH": "true"}
        process = start("serve", *ANY_PORTS, "--allow-anonymous", env=variables)
        self.addCleanup(process.kill)
        ready = json.loads(process.stdout.readline())
        self.assertEqual((ready["message"], ready["npcs"], ready["link"]), ("ready", 1, None))
        port = int(ready["admin"].split(":")[-1])
        self.assertEqual(fetch(port, "/v1/match?id=m9", "POST")[1]["instance"], ready["instance"])
        wait_for(lambda: fetch(port, "/readyz")[0] == 200, "the match")
        self.world.write_text(WORLD + "wether: rain\n")
        self.assertEqual(fetch(port, "/v1/reload", "POST")[0], 422)
        process.terminate()

        done = finish(process)
        lines = [json.loads(line) for line in (done.stderr + done.stdout).splitlines()]
        for line in lines:
            age = datetime.now(timezone.utc) - datetime.fromisoformat(line["time"])
            self.assertTrue(0 <= age.total_seconds() < 600, line)
        begun = next(i for i, line in enumerate(lines) if "a match begins" in line["message"])
        self.assertEqual([line.get("match") for line in lines], [None] * begun + ["m9"] * (len(lines) - begun))
        (mistake,) = [line for line in lines if "wether" in line["message"]]
        self.assertEqual(mistake["level"], "error")

    def test_in_json_so_is_a_failure_to_start(self):
        self.world.write_text(WORLD + "wether: rain\n")
        for args in ([self.world], ["--listen", "0.0.0.0:0"]):
            done = run("serve", *ANY_PORTS, "--log-format", "json", *args)
            self.assertEqual((done.returncode, json.loads(done.stderr)["level"]), (1, "error"))

    def test_a_misspelt_variable_is_named_and_other_programs_are_left_alone(self):
        others = {"NPCD_PORT": "1", "NPCD_SERVICE_HOST": "a", "NPCD_TOKEN": "b", "NPCD_ADMIN_TOKEN": "c" * 16}
        with serving(self.world, env={"NPCD_TICK_RAET": "60", **others}) as server:
            pass
        self.assertEqual(
            re.findall(r"variable (\w+) is not used.* (\w+)\?", server.log), [("NPCD_TICK_RAET", "NPCD_TICK_RATE")]
        )

    def test_a_flood_is_thinned_and_counted(self):
        with serving(self.world, "--tick-rate", 240) as server:
            for _ in range(400):
                self.assertEqual(fetch(server.admin_port, "/v1/reload", "POST")[0], 200)
        omitted = sum(map(int, re.findall(r"left out of the log, (\d+) in all", server.log)))
        shown = len(re.findall(r"^\S+ reload", server.log, re.MULTILINE))
        self.assertTrue(100 <= shown < 400 == shown + omitted, (shown, omitted))
        self.assertIn("SIGTERM: stopping", server.log)

    def test_a_reader_that_has_stopped_holds_up_no_tick(self):
        with serving(self.world) as server:
            pipe = os.open(f"/proc/{server.process.pid}/fd/2", os.O_WRONLY | os.O_NONBLOCK)
            self.addCleanup(os.close, pipe)
            size = fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ)
            os.read(server.process.stderr.fileno(), size)
            self.assertEqual(os.write(pipe, b"\n" * size), size)

            server.process.send_signal(signal.SIGHUP)
            wait_for(lambda: server.get("/v1/status")["reloads"]["applied"] == 1, "the reload")
            os.read(server.process.stderr.fileno(), size)
            self.doCleanups()
        self.assertRegex(server.log, "left out of the log, 1 in all; the last was: reload")


if __name__ == "__main__":
    unittest.main()
