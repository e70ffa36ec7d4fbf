"""/metrics: its values follow what happens, its counters never fall, and it answers at every stage."""

import json
import os
import re
import resource
import socket
import tempfile
import time
import unittest
from contextlib import closing
from pathlib import Path

from incident import post
from linked import ANY_LINK, SECRETS, Peer, mirror, write_world
from mock_sidecar import Sidecar
from product import (
    ANY_PORTS,
    PATIENCE_S,
    VAST_LEVEL,
    fetch,
    finish,
    launch,
    run,
    serving,
    start,
    tick_stalled,
    wait_for,
)
from python_player import Client
from scrape import scrape

SECRET = {"NPCD_TOKEN_SECRET": "a secret of the metrics' test, of 32 bytes or more"}
PASSAGE = ["....@@@@....", "....@@@@....", "............", "....@@@@....", "....@@@@...."]
BLOCKED = """
archetypes:
  post: {stationary: true}
  walker: {brain: walker}
machines:
  walker: {states: {go: {do: {GoTo: {goal: [11, 0, 2.5]}}}}}
spawns:
  - {archetype: post, at: [6, 0, 2.5], radius: 0}
  - {archetype: walker, at: [1, 0, 2.5], radius: 0}
"""
FAULTY = """
level: builtin:demo/town.obj
scripts: [rules.lua]
archetypes:
  walker: {brain: "builtin:demo/trees/wanderer.xml", detail: {}}
  muddler: {brain: muddler.xml}
spawns: [{archetype: walker, count: %d}, {archetype: muddler, count: %d}]
"""
MUDDLER = """<root><BehaviorTree><Sequence>
<Sleep msec="100"/><Script code="known := unset + 1"/><Script code="unset := 1"/>
</Sequence></BehaviorTree></root>"""
BAD_RULE = 'npcd.every(0.1, function() error("on purpose") end)\n'


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.latest = {}

    def scrape(self, server):
        """It also requires that no counter has fallen or gone since the last scrape of that process."""
        metrics = scrape(server.admin_port)
        counters = metrics.counters()
        for series, before in self.latest.get(server.process.pid, {}).items():
            self.assertGreaterEqual(counters.get(series, -1), before, series)
        self.latest[server.process.pid] = counters
        return metrics

    def wait_until(self, server, name, condition, **label):
        wait_for(lambda: condition(self.scrape(server).total(name, **label)), f"{name} {label}")

    def bots(self, server, *args, env=None):
        return run("bots", "--connect", f"127.0.0.1:{server.port}", "--json", *args, env=env)

    def faulty_world(self, walkers, muddlers, rules):
        (self.folder / "muddler.xml").write_text(MUDDLER)
        (self.folder / "rules.lua").write_text(rules)
        (self.folder / "world.yaml").write_text(FAULTY % (walkers, muddlers))
        return self.folder / "world.yaml"


class Values(Case):
    def test_a_paused_world_gives_the_same_figures_as_its_status(self):
        with serving("--npcs", 500, "--tick-rate", 50, "--threads", 2, "--max-players", 77) as server:
            self.bots(server, "--players", 3, "--seconds", 1)
            post(server, "/v1/pause")
            status, metrics = server.get("/v1/status"), self.scrape(server)

        same = {
            "npcd_paused": 1,
            "npcd_threads": 2,
            "npcd_max_players": 77,
            "npcd_tick_period_seconds": 0.02,
            "npcd_tick_duration_seconds_count": status["tick"],
            "npcd_late_ticks_total": status["late_ticks"],
            "npcd_npcs": 500,
            "npcd_path_searches_total": status["paths"]["searches"],
            "npcd_path_requests_waiting": status["paths"]["waiting"],
            "npcd_thoughts_total": status["brains"]["thoughts"],
            "npcd_joins_total": 3,
            "npcd_snapshots_sent_total": status["network"]["snapshots"],
            "npcd_flight_recorder_bytes": status["flight_recorder"]["bytes"],
        }
        self.assertEqual({name: metrics.total(name) for name in same}, same)
        for level, count in metrics.by_label("npcd_npcs").items():
            self.assertEqual(count, status["detail"][level], level)
        phases = metrics.by_label("npcd_tick_phase_seconds_total")
        self.assertEqual(list(phases), list(status["phase_ms"]))
        for phase, seconds in phases.items():
            self.assertAlmostEqual(seconds * 1000, status["phase_ms"][phase], delta=0.01, msg=phase)
        self.assertEqual(
            list(metrics.by_label("npcd_build_info")), re.findall(r"npcd ([^ ,]+)", run("--version").stdout)
        )

        buckets = [(float(le), count) for le, count in metrics.by_label("npcd_tick_duration_seconds_bucket").items()]
        pairs = list(zip([(0, 0), *buckets], buckets))
        least_s = sum(below * (count - before) for (below, before), (_, count) in pairs)
        most_s = sum(limit * (count - before) for (_, before), (limit, count) in pairs if count > before)
        self.assertEqual(buckets[-1], (float("inf"), status["tick"]))
        self.assertTrue(least_s <= metrics.total("npcd_tick_duration_seconds_sum") <= most_s, buckets)
        self.assertLessEqual(sum(phases.values()), metrics.total("npcd_tick_duration_seconds_sum"))

    def test_the_figures_of_the_process_are_the_kernels(self):
        before = time.time()
        with serving() as server:
            post(server, "/v1/pause")
            metrics = self.scrape(server)
            stat = Path(f"/proc/{server.process.pid}/stat").read_text().split()
            started = metrics.total("process_start_time_seconds")
            self.assertEqual(self.scrape(server).total("process_start_time_seconds"), started)
        self.assertTrue(before - 2 <= started <= time.time(), started)
        cpu_s = (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK")
        self.assertTrue(0 < metrics.total("process_cpu_seconds_total") <= cpu_s + 0.1, cpu_s)
        resident = int(stat[23]) * resource.getpagesize()
        self.assertAlmostEqual(metrics.total("process_resident_memory_bytes") / resident, 1, delta=0.2)

    def test_players_traffic_loss_and_refusals_are_counted_and_add_no_series(self):
        with serving("--max-players", 4, env=SECRET) as server:
            empty = self.scrape(server)
            self.bots(server, "--players", 2, "--seconds", 1)
            self.bots(server, "--players", 5, "--seconds", 1, env=SECRET)
            self.wait_until(server, "npcd_players", lambda count: count == 0)
            clean = self.scrape(server)
            report = json.loads(
                self.bots(server, "--players", 2, "--seconds", 2, "--loss-percent", 20, env=SECRET).stdout
            )
            with socket.socket(type=socket.SOCK_DGRAM) as stranger:
                stranger.sendto(b"this is not ENet", ("127.0.0.1", server.port))
            dropped = clean.total("npcd_dropped_datagrams_total")
            self.wait_until(server, "npcd_dropped_datagrams_total", lambda count: count > dropped)
            lossy, network = self.scrape(server), server.get("/v1/status")["network"]

        refusals = {reason: count for reason, count in clean.by_label("npcd_refusals_total").items() if count}
        self.assertEqual((refusals, clean.total("npcd_joins_total")), ({"bad_token": 2, "full": 1}, 4))
        self.assertEqual(clean.total("npcd_dismissals_total"), 0)
        lost = lossy.total("npcd_snapshots_lost_total") - clean.total("npcd_snapshots_lost_total")
        self.assertTrue(0 < lost <= report["snapshots_missed"], (lost, report))
        self.assertTrue(lost < lossy.total("npcd_snapshots_arrived_total") <= network["snapshots"] - lost)
        self.assertGreater(lossy.total("npcd_sent_bytes_total"), network["snapshot_bytes"])
        self.assertGreaterEqual(lossy.total("npcd_sent_datagrams_total"), network["snapshots"])
        self.assertGreater(lossy.total("npcd_received_bytes_total"), lossy.total("npcd_received_datagrams_total"))
        self.assertGreater(lossy.total("npcd_received_datagrams_total"), 0)
        self.assertEqual(list(lossy.samples), list(empty.samples))

    def test_a_slow_link_shows_in_the_round_trip(self):
        with serving() as server:
            options = ("--players", 2, "--delay", "100ms", "--seconds", PATIENCE_S)
            bots = self.enterContext(start("bots", "--connect", f"127.0.0.1:{server.port}", *options))
            self.addCleanup(bots.kill)
            self.wait_until(server, "npcd_mean_round_trip_seconds", lambda seconds: 0.15 < seconds < 5)

    def test_a_player_is_connected_then_away_then_kicked(self):
        with serving("--reconnect-grace", "10min", *ANY_LINK, env=SECRETS) as server:
            with closing(Client("127.0.0.1", server.port)), closing(Client("127.0.0.1", server.port)) as other:
                wait_for(lambda: other.step() or self.scrape(server).total("npcd_players", state="away"), "silence")
                with closing(Peer(server)) as game:
                    game.order(mirror(1, 40, 30))
                    wait_for(lambda: other.step() or server.get("/v1/status")["players"] == 3, "the mirrored player")
                    metrics = self.scrape(server)
                self.assertEqual(metrics.by_label("npcd_players"), {"connected": 1, "away": 1, "mirrored": 1})
                self.assertEqual(metrics.by_label("npcd_link_peers"), {"game": 1, "controller": 0})
                self.assertEqual(metrics.total("npcd_link_orders_total"), 1)

                avatar = next(it["avatar"] for it in server.get("/v1/players")["players"] if it["connected"])
                post(server, f"/v1/kick?avatar={avatar}")
                metrics = self.scrape(server)
                self.assertEqual(metrics.total("npcd_dismissals_total", reason="kicked"), 1)
                self.assertEqual(metrics.total("npcd_refusals_total"), 0)

    def test_an_npc_that_cannot_get_past_is_stuck_and_then_gives_up(self):
        with serving(write_world(self.folder, BLOCKED, PASSAGE)) as server:
            post(server, "/v1/pause")
            post(server, "/v1/speed?factor=8")
            seen = []
            while not seen or (seen[-1][1] == 0 and len(seen) < 60):
                tick = server.get("/v1/status")["tick"] + 30
                post(server, "/v1/step?ticks=30")
                wait_for(lambda: server.get("/v1/status")["tick"] >= tick, "a second")
                metrics = self.scrape(server)
                seen.append((metrics.total("npcd_stuck_npcs"), metrics.total("npcd_stuck_moves_total")))
        self.assertEqual((seen[-2], seen[-1][1]), ((1, 0), 1), seen)
        self.assertIn(seen.count((1, 0)), range(7, 10), seen)

    def test_a_crowd_that_sets_out_at_once_waits_for_its_paths(self):
        with serving("--npcs", 300, "--path-budget", 100) as server:
            self.wait_until(server, "npcd_path_requests_waiting", lambda count: count > 100)
            self.wait_until(server, "npcd_path_wait_seconds_total", lambda seconds: seconds > 1)
            post(server, "/v1/pause")
            metrics, paths = self.scrape(server), server.get("/v1/status")["paths"]
        mean_s = metrics.total("npcd_path_wait_seconds_total") / metrics.total("npcd_path_searches_total")
        self.assertAlmostEqual(mean_s * 1000, paths["mean_wait_ms"], delta=0.1)

    def test_a_stall_makes_ticks_late_and_skipped(self):
        with serving("--npcs", 10) as server:
            with tick_stalled(server.process):
                time.sleep(0.5)
            self.wait_until(server, "npcd_late_ticks_total", lambda count: count > 0)
            self.wait_until(server, "npcd_skipped_ticks_total", lambda count: count >= 5)


class Keeping(Case):
    def test_counters_go_on_through_reloads_and_begin_again_after_a_resume(self):
        world = self.faulty_world(40, 0, BAD_RULE)
        options = (world, "--state-dir", self.folder / "state")
        with serving(*options) as server:
            self.bots(server, "--players", 2, "--seconds", 1)
            self.wait_until(server, "npcd_script_errors_total", lambda count: count > 0)
            self.assertEqual(self.scrape(server).total("npcd_brain_errors_total"), 0)

            # Enough more that every table has to grow, and then fewer again.
            for walkers, muddlers in ((3000, 1), (5, 0)):
                self.faulty_world(walkers, muddlers, "")
                post(server, "/v1/reload")
                self.wait_until(server, "npcd_npcs", lambda count: count == walkers + muddlers)
                self.wait_until(server, "npcd_brain_errors_total", lambda count: count > 0)

            good = world.read_text()
            world.write_text(good + "spwans: []\n")
            self.assertEqual(fetch(server.admin_port, "/v1/reload", "POST")[0], 422)
            metrics = self.scrape(server)
            self.assertEqual(metrics.by_label("npcd_reloads_total"), {"applied": 2, "refused": 1})
            self.assertEqual(metrics.total("npcd_last_reload_successful"), 0)
            world.write_text(good)
            post(server, "/v1/reload")
            self.assertEqual(self.scrape(server).total("npcd_last_reload_successful"), 1)

        with serving(*options) as server:
            post(server, "/v1/pause")
            resumed, tick = self.scrape(server), server.get("/v1/status")["tick"]
        self.assertLess(resumed.total("npcd_tick_duration_seconds_count"), tick - 30)
        self.assertLess(resumed.total("npcd_path_searches_total"), metrics.total("npcd_path_searches_total"))
        for name in ("joins", "brain_errors", "script_errors", "reloads", "deeds_refused", "checkpoints_written"):
            self.assertEqual(resumed.total(f"npcd_{name}_total"), 0, name)

    def test_a_full_disk_leaves_the_time_of_the_last_good_checkpoint(self):
        with serving("--state-dir", self.folder / "state", "--record", self.folder / "run.npcdrec") as server:
            self.assertEqual(self.scrape(server).total("npcd_last_checkpoint_timestamp_seconds"), 0)
            before = int(time.time()) - 1
            written = post(server, "/v1/checkpoint")
            good = self.scrape(server)
            date = good.total("npcd_last_checkpoint_timestamp_seconds")
            self.assertTrue(before <= date <= time.time(), date)
            self.assertEqual(good.total("npcd_last_checkpoint_size_bytes"), Path(written["file"]).stat().st_size)
            self.assertEqual(good.total("npcd_checkpoint_interval_seconds"), 60)

            wait_for(lambda: time.time() > date + 1.1, "another second")
            usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1000, usual[1]))
            self.assertEqual(fetch(server.admin_port, "/v1/checkpoint", "POST")[0], 507)
            self.wait_until(server, "npcd_recording_failed", lambda has_failed: has_failed == 1)
            bad = self.scrape(server)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        self.assertEqual(bad.total("npcd_last_checkpoint_timestamp_seconds"), date)
        self.assertEqual([bad.total(f"npcd_checkpoints_{it}_total") for it in ("written", "failed")], [1, 1])


class Stages(Case):
    def stage(self, metrics):
        (stage,) = [name for name, value in metrics.by_label("npcd_stage").items() if value]
        return stage

    def test_while_it_loads_it_leaves_out_what_it_does_not_know(self):
        level = self.folder / "vast.obj"
        level.write_text(VAST_LEVEL)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        process = start("serve", "--level", level, *ANY_PORTS, "--admin", f"127.0.0.1:{port}", *ANY_LINK, env=SECRETS)
        try:
            self.assertIn("loading", process.stderr.readline())
            metrics = scrape(port)
        finally:
            process.terminate()
        self.assertEqual(finish(process).returncode, 0)
        self.assertEqual(self.stage(metrics), "loading")
        self.assertEqual((metrics.total("npcd_players"), metrics.total("npcd_link_peers")), (0, 0))
        self.assertGreater(metrics.total("process_resident_memory_bytes"), 0)
        self.assertFalse({"npcd_npcs", "npcd_max_players", "npcd_checkpoints_written_total"} & set(metrics.types))

    def test_a_match_answers_while_it_waits_loads_and_runs(self):
        with Sidecar() as sidecar:
            options = ("--match", "--match-dir", self.folder, "--idle-time", "10min", *ANY_LINK)
            with serving(*options, env=SECRET | SECRETS | sidecar.variables) as server:
                self.wait_until(server, "npcd_agones_failed_calls_total", lambda count: count > 0)
                waiting = self.scrape(server)
                self.assertEqual((self.stage(waiting), waiting.total("npcd_npcs") > 0), ("waiting", True))
                sidecar.listen()
                wait_for(lambda: sidecar.state == "Ready", "Ready")
                sidecar.allocate({"npcd/match-id": "final-7"})
                deadline = time.monotonic() + PATIENCE_S
                while self.stage(self.scrape(server)) != "running":
                    self.assertLess(time.monotonic(), deadline)
                self.wait_until(server, "npcd_recording_bytes_total", lambda count: count > 0)
                self.assertEqual(list(self.scrape(server).samples), list(waiting.samples))

    def test_it_answers_while_it_drains(self):
        server = launch("--drain-time", "10min")
        self.addCleanup(server.process.kill)
        with closing(Client("127.0.0.1", server.port)) as player:
            server.process.terminate()
            wait_for(lambda: player.step() or self.stage(self.scrape(server)) == "draining", "the drain")
        self.assertEqual(finish(server.process).returncode, 0)

    def test_a_replay_has_no_counter_that_a_seek_could_turn_back(self):
        recording = self.folder / "run.npcdrec"
        with serving("--npcs", 20, "--record", recording) as server:
            server.wait_ticks(5)
        process = self.enterContext(start("replay", recording, "--serve", "--admin", "127.0.0.1:0"))
        self.addCleanup(process.kill)
        metrics = scrape(int(re.search(r"127.0.0.1:(\d+)", process.stdout.readline())[1]))
        self.assertEqual((metrics.total("npcd_npcs"), metrics.total("npcd_paused")), (20, 1))
        self.assertEqual([series[0] for series in metrics.counters()], ["process_cpu_seconds_total"])

    def test_it_needs_no_token_and_ctl_prints_it(self):
        with serving(env={"NPCD_ADMIN_TOKEN": "a token for the admin API"}) as server:
            self.assertEqual(fetch(server.admin_port, "/v1/status")[0], 401)
            self.assertEqual(self.stage(self.scrape(server)), "running")
            done = run("ctl", "metrics", "--admin", f"127.0.0.1:{server.admin_port}")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn('\nnpcd_stage{stage="running"} 1\n', done.stdout)


if __name__ == "__main__":
    unittest.main()
