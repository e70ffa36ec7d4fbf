"""A server that saves, stops, is killed, crashes, or runs out of disk, and what the next one finds."""

import ctypes
import random
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from incident import edit, new_game, post, replay
from library import installed
from parts import CONTENT, pack, unpack
from product import ANY_PORTS, NPCD, fetch, finish, launch, run, serving, wait_for

FIELD = "type octile\nheight 60\nwidth 60\nmap\n" + ("." * 60 + "\n") * 60
KILLS = 50
PLAYING, RECONNECTING = 1, 3
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH = 24, 1, 2


def heed_permissions():
    """Makes root heed them too, in the program that this process goes on to run."""
    for capability in (CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH):
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)


class Checkpoints(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.state = self.folder / "deep" / "state"
        (self.folder / "field.map").write_text(FIELD)
        self.crowd = ("--level", self.folder / "field.map", "--npcs", 300, "--state-dir", self.state)

    def checkpoints(self):
        return sorted(self.state.glob("checkpoint-*"))

    def launch(self, *args):
        server = launch(*args)
        self.enterContext(server.process)
        self.addCleanup(server.process.kill)
        return server

    def expect_refusal(self, words, *args):
        done = run("serve", *args, *ANY_PORTS)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(words, done.stderr)

    def save_some(self, count):
        with serving(*self.crowd) as server:
            return [post(server, "/v1/checkpoint")["tick"] for _ in range(count)]

    def test_it_saves_periodically_and_as_it_stops_and_keeps_the_last_few(self):
        with serving(*self.crowd, "--save-interval", "100ms", "--keep-checkpoints", 2) as server:
            wait_for(lambda: server.get("/v1/status")["checkpoints"]["written"] >= 4, "four checkpoints")
            tick = server.get("/v1/status")["tick"]
        self.assertEqual(len(self.checkpoints()), 2)
        saved = replay(self.checkpoints()[-1])
        self.assertGreaterEqual(saved["last_tick"], tick)

        with serving(*self.crowd, "--record", self.folder / "next.npcdrec") as server:
            server.wait_ticks(2)
        self.assertIn(f"at tick {saved['last_tick']}: 300 NPCs go on, 0 start afresh", server.log)
        self.assertEqual(replay(self.folder / "next.npcdrec", "--until", saved["last_tick"])["hash"], saved["hash"])

    def test_a_damaged_one_is_reported_and_set_aside_and_the_one_before_is_used(self):
        ticks = self.save_some(2)
        newest, second = self.checkpoints()[:0:-1]
        newest.write_bytes(newest.read_bytes()[:-1])
        second.write_bytes(second.read_bytes()[:999] + b"??" + second.read_bytes()[1001:])
        with serving(*self.crowd) as server:
            pass
        self.assertIn(f"error: cannot resume {newest}: the checkpoint is cut short", server.log)
        self.assertIn(f"error: cannot resume {second}: the checkpoint has been altered", server.log)
        self.assertIn(f"at tick {ticks[0]}:", server.log)
        self.assertEqual(len(list(self.state.glob("damaged-*"))), 2)

    def test_it_will_not_start_afresh_over_checkpoints_that_it_cannot_use(self):
        self.save_some(1)
        older, newest = self.checkpoints()
        newest.write_bytes(newest.read_bytes()[:8] + b"\x02" + newest.read_bytes()[9:])
        self.expect_refusal("format version 2, and this npcd reads up to 1; use a newer npcd", *self.crowd)
        for path in (older, newest):
            path.write_bytes(b"")
        self.expect_refusal("can be used; move them away to start the world afresh", *self.crowd)
        self.assertEqual(self.checkpoints(), [older, newest])

    def test_a_sound_one_that_this_release_cannot_load_is_neither_passed_over_nor_called_damaged(self):
        self.save_some(1)
        older, newest = self.checkpoints()
        start, parts = unpack(newest)
        (content,) = [part for part in parts if part[0] == CONTENT]
        content[3] += b"\x22\x0a\x0a\x05later\x12\x011"  # the setting `later` is 1
        pack(newest, start, parts)
        self.expect_refusal("it has the setting later, which this npcd does not", *self.crowd)
        self.expect_refusal("to do without it, move it away", *self.crowd)
        self.assertEqual(sorted(self.state.glob("*.npcdstate")), [older, newest])

    def test_two_servers_share_neither_a_folder_nor_a_recording(self):
        recording = self.folder / "run.npcdrec"
        with serving(*self.crowd, "--record", recording):
            self.expect_refusal("another npcd is using it", *self.crowd)
            self.expect_refusal("another npcd is recording to it", "--record", recording)

    def test_paths_that_will_not_do_are_refused_and_nothing_is_overwritten(self):
        field = self.folder / "field.map"
        self.expect_refusal("it is not a recording; choose another", "--record", field)
        self.expect_refusal("no such file or directory", "--record", self.folder / "none" / "run")
        self.expect_refusal("is not a folder", "--state-dir", field)
        self.expect_refusal("is not a folder", "--flight-dir", field)
        self.assertEqual(field.read_text(), FIELD)

        for _ in range(3):
            with serving(*self.crowd, "--record", self.folder / "run.npcdrec") as server:
                server.wait_ticks(2)
        first_ticks = [replay(self.folder / f"run{number}.npcdrec")["first_tick"] for number in (".1", ".2", "")]
        self.assertTrue(0 == first_ticks[0] < first_ticks[1] < first_ticks[2])

    def serve_without_privilege(self, *args):
        process = subprocess.Popen(
            [NPCD, "serve", *args, *ANY_PORTS],
            preexec_fn=heed_permissions,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_paths_that_it_may_not_use_are_reported_at_the_start(self):
        private, locked = self.folder / "private.txt", self.folder / "locked"
        private.write_text("not a recording")
        private.chmod(0)
        locked.mkdir(0o500)
        for option, path in (("--record", private), ("--record", locked / "run"), ("--state-dir", locked)):
            done = finish(self.serve_without_privilege(option, path))
            self.assertEqual(done.returncode, 1)
            self.assertIn(f"{path}: permission denied", done.stderr)

        process = self.serve_without_privilege("--flight-dir", locked)
        process.stdout.readline()
        process.terminate()
        self.assertIn(f"warning: the flight recorder cannot be written in {locked}: permission", finish(process).stderr)

    def test_the_routes_say_when_there_is_nothing_to_write(self):
        with serving(*self.crowd[:4], "--flight-time", 0) as server:
            self.assertEqual(
                [fetch(server.admin_port, f"/v1/{name}", "POST")[0] for name in ("checkpoint", "flight")], [409, 409]
            )
            status = server.get("/v1/status")
        self.assertEqual([status[name] for name in ("checkpoints", "recording", "flight_recorder")], [None] * 3)

    def test_a_full_disk_is_an_error_and_a_count_and_loses_nothing(self):
        recording = self.folder / "run.npcdrec"
        server = self.launch(*self.crowd, "--record", recording, "--keep-checkpoints", 1)
        server.wait_ticks(35)
        post(server, "/v1/checkpoint")
        saved = {path: path.read_bytes() for path in self.state.iterdir()}
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        full = (1000, usual[1])

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, full)
        for route in ("/v1/checkpoint", "/v1/flight"):
            status, body = fetch(server.admin_port, route, "POST")
            self.assertEqual(status, 507)
            self.assertIn("file too large", body["error"])
        wait_for(lambda: server.get("/v1/status")["recording"]["error"], "the recording to fail")
        self.assertEqual(server.get("/v1/status")["checkpoints"]["failed"], 1)
        self.assertEqual({path: path.read_bytes() for path in self.state.iterdir()}, saved)

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        tick = post(server, "/v1/checkpoint")["tick"]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, full)
        server.process.send_signal(signal.SIGTERM)
        done = finish(server.process)
        self.assertEqual(done.returncode, 1)
        self.assertIn("error: cannot save a checkpoint", done.stderr)
        self.assertEqual([replay(path)["last_tick"] for path in self.checkpoints()], [tick])
        self.assertGreaterEqual(replay(recording)["ticks"], 30)

    def test_killed_at_any_moment_it_leaves_a_state_that_loads_and_a_recording_that_replays(self):
        chance = random.Random(9)
        recording = self.folder / "run.npcdrec"
        least_tick = self.save_some(1)[0]
        in_mid_save = 0
        for kill in range(KILLS):
            server = self.launch(*self.crowd, "--save-interval", "10ms", "--record", recording)
            status = server.get("/v1/status")
            self.assertGreaterEqual(status["tick"], least_tick)
            self.assertEqual(status["npcs"], 300)
            least_tick = post(server, "/v1/checkpoint")["tick"]

            time.sleep(chance.uniform(0, 0.1))
            deadline = time.monotonic() + 2
            while kill % 2 and not any(self.state.glob(".npcd-*")) and time.monotonic() < deadline:
                pass
            server.process.kill()
            self.assertNotIn("error", finish(server.process).stderr)
            in_mid_save += any(self.state.glob(".npcd-*"))
            if kill % 10 == 0:
                self.assertEqual(replay(recording)["file"], "cut")
        print(f"{in_mid_save} of {KILLS} kills were in mid-save")
        self.assertGreater(in_mid_save, 0)

        with serving(*self.crowd) as server:
            self.assertGreaterEqual(server.get("/v1/status")["tick"], least_tick)
        self.assertEqual([path.name for path in self.state.iterdir() if path not in self.checkpoints()], ["lock"])

    def test_no_number_of_signals_to_stop_loses_the_last_checkpoint(self):
        server = self.launch(*self.crowd, "--npcs", 3000)
        server.wait_ticks(2)
        tick = server.get("/v1/status")["tick"]
        deadline = time.monotonic() + 5
        while server.process.poll() is None and time.monotonic() < deadline:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                server.process.send_signal(number)
            time.sleep(0.001)
        finish(server.process)
        (path,) = self.checkpoints()
        self.assertGreaterEqual(replay(path)["last_tick"], tick)

    def test_a_failed_assertion_writes_the_flight_recorder_up_to_the_last_tick(self):
        server = self.launch(*self.crowd)
        resource.prlimit(server.process.pid, resource.RLIMIT_CORE, (0, 0))
        server.wait_ticks(40)
        tick = server.get("/v1/status")["tick"]
        server.process.send_signal(signal.SIGABRT)
        done = finish(server.process)
        self.assertEqual(done.returncode, -signal.SIGABRT)

        (path,) = self.state.glob("crash-*")
        self.assertIn(f"what led up to it is in {path}", done.stderr)
        report = replay(path)
        self.assertEqual((report["file"], report["first_tick"], report["diverged_at"]), ("whole", 0, None))
        self.assertGreaterEqual(report["last_tick"], tick)

    def test_it_ends_after_its_last_words_even_where_the_signal_would_not_end_it(self):
        """As for the first process of a container."""
        usual = signal.signal(signal.SIGABRT, signal.SIG_IGN)
        try:
            server = self.launch(*self.crowd)
        finally:
            signal.signal(signal.SIGABRT, usual)
        server.process.send_signal(signal.SIGABRT)
        self.assertEqual(finish(server.process).returncode, 128 + signal.SIGABRT)
        self.assertEqual([replay(path)["file"] for path in self.state.glob("crash-*")], ["whole"])

    def test_edited_content_keeps_what_matches_and_a_new_level_keeps_the_old_checkpoint(self):
        world = new_game(self.folder / "game")
        with serving(world, "--state-dir", self.state) as server:
            server.wait_ticks(5)
        edit(world.parent, "brains/cat.yaml", "min_time: 3s", "min_time: 2s")
        with serving(world, "--state-dir", self.state) as server:
            npcs = server.get("/v1/status")["npcs"]
        self.assertIn(f"{npcs - 1} NPCs go on, 1 start afresh", server.log)

        before = self.checkpoints()[-1].read_bytes()
        with serving(world, "--state-dir", self.state, "--agent-radius", 0.35, "--keep-checkpoints", 1) as server:
            server.wait_ticks(60)
            self.assertEqual(server.get("/v1/status")["brains"]["errors"], 0)
        self.assertIn("every brain starts afresh, as the level, or its bake, has changed", server.log)
        self.assertEqual([path.read_bytes() for path in self.state.glob("before-change-*")], [before])

    def test_changing_between_a_level_and_its_baked_file_disturbs_nobody(self):
        world, baked = new_game(self.folder / "game"), self.folder / "town.npcdlevel"
        self.assertEqual(run("bake", world, "-o", baked).returncode, 0)
        with serving(world, "--state-dir", self.state) as server:
            server.wait_ticks(5)
        for level in (("--level", baked), ()):
            saved = replay(self.checkpoints()[-1])
            with serving(world, "--state-dir", self.state, *level, "--record", self.folder / "run.npcdrec") as server:
                server.wait_ticks(5)
            self.assertRegex(server.log, r"\d+ NPCs go on, 0 start afresh")
            self.assertEqual(replay(self.folder / "run.npcdrec", "--until", saved["last_tick"])["hash"], saved["hash"])

    def test_the_client_library_comes_back_by_itself_to_its_avatar_after_a_restart(self):
        library = ctypes.CDLL(installed() / "lib/libnpcd_client.so")
        library.npcd_client_connect.restype = ctypes.c_void_p
        server = self.launch(*self.crowd)
        client = ctypes.c_void_p(library.npcd_client_connect(b"127.0.0.1", server.port, None))
        self.addCleanup(library.npcd_client_destroy, client)

        def await_status(status):
            wait_for(lambda: library.npcd_client_poll(client) == status, f"status {status}")

        await_status(PLAYING)
        (before,) = server.get("/v1/players")["players"]
        post(server, "/v1/checkpoint")
        for ending in (signal.SIGKILL, signal.SIGTERM):
            server.process.send_signal(ending)
            await_status(RECONNECTING)
            finish(server.process)
            server = self.launch(*self.crowd, "--listen", f"127.0.0.1:{server.port}")
            await_status(PLAYING)
            (after,) = server.get("/v1/players")["players"]
            self.assertEqual((after["avatar"], after["connected"]), (before["avatar"], True))
            self.assertEqual(server.get("/v1/status")["network"]["joins"], 0)


if __name__ == "__main__":
    unittest.main()
