"""The admin API as the inspector and npcd ctl use it: looking, time, edits, playing, replays, and who may ask."""

import http.client
import json
import math
import re
import signal
import socket
import tempfile
import time
import unittest
from pathlib import Path

from incident import edit, new_game, post, replay
from product import ROOT, Server, fetch, finish, launch, run, serving, start, wait_for

TOKEN = "a long and secret token"
ID, ARCHETYPE, STATE, X, Y, Z = range(6)


def ask(port, route, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request(method, route, headers=headers)
    reply = connection.getresponse()
    reply.read()
    connection.close()
    return reply


def first(server, archetype):
    return next(
        agent
        for agent in server.get(f"/v1/agents?search={archetype}&limit=1000")["agents"]
        if agent["archetype"] == archetype
    )


def step(server, ticks):
    post(server, f"/v1/step?ticks={ticks}")
    wait_for(lambda: server.get("/v1/control")["steps_left"] == 0, "the steps")


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def expect_error(self, server, method, route, status, words):
        given, body = fetch(server.admin_port, route, method)
        self.assertEqual(given, status, body)
        self.assertIn(words, body["error"])


class Looking(Case):
    def test_a_view_has_just_those_in_its_rectangle_and_storey_and_thins_a_crowd(self):
        with serving() as server:
            post(server, "/v1/pause")
            level, everyone = server.get("/v1/level"), server.get("/v1/agents?limit=1000")["agents"]
            whole = server.get("/v1/view")
            part = server.get("/v1/view?min_x=30&min_z=20&max_x=70&max_z=70&storey=0")
            upstairs, thinned = server.get("/v1/view?storey=1"), server.get("/v1/view?limit=50")

        self.assertEqual(whole["total"], len(everyone))
        for row, agent in zip(whole["agents"], everyone):
            described = (row[ID], level["archetypes"][row[ARCHETYPE]]["name"], level["states"][row[STATE]])
            self.assertEqual(described, (agent["id"], agent["archetype"], agent["state"]))
            self.assertLess(math.dist([row[X] / 100, row[Y] / 100, row[Z] / 100], agent["position"]), 0.01)

        inside = [row for row in whole["agents"] if 3000 <= row[X] <= 7000 and 2000 <= row[Z] <= 7000 and row[Y] < 100]
        self.assertLessEqual(len({row[ID] for row in inside} ^ {row[ID] for row in part["agents"]}), 2)
        self.assertEqual(
            [level["archetypes"][row[ARCHETYPE]]["name"] for row in upstairs["agents"]], ["rampart_sentry"]
        )
        self.assertEqual((thinned["stride"], thinned["agents"]), (4, whole["agents"][::4]))

    def test_the_navmesh_comes_in_squares_and_covers_what_was_baked(self):
        baked = json.loads(run("bake", "builtin:demo/world.yaml", "--json").stdout)
        with serving() as server:
            grid = server.get("/v1/level")["squares"]
            count = grid["columns"] * grid["rows"]
            squares = [server.get(f"/v1/navmesh?squares={number}")["squares"][0] for number in range(count)]
            self.expect_error(server, "GET", f"/v1/navmesh?squares=0,{count}", 400, "numbers below")

        polygons = [polygon for square in squares for polygon in square["polygons"]]
        area = 0
        for polygon in polygons:
            xs, zs = polygon[2::4], polygon[4::4]
            area += abs(sum(xs[i - 1] * zs[i] - xs[i] * zs[i - 1] for i in range(len(xs)))) / 20000
        self.assertEqual(len(polygons), baked["polygons"])
        self.assertAlmostEqual(area, baked["walkable_area"], delta=5)

    def test_running_tasks_index_the_brain_and_a_path_ends_at_the_goal(self):
        with serving() as server:
            server.wait_ticks(20)
            post(server, "/v1/pause")
            paths = {row[0]: row[1:] for row in server.get("/v1/view?paths=true")["paths"]}
            ends = []
            for archetype in server.get("/v1/level")["archetypes"][1:]:
                tasks = server.get(f"/v1/brain?archetype={archetype['name']}")["tasks"]
                agent = server.get(f"/v1/agent?id={first(server, archetype['name'])['id']}")
                for task in agent["running"]:
                    self.assertEqual(
                        (tasks[task["index"]]["name"], tasks[task["index"]]["at"]), (task["name"], task["at"])
                    )
                if agent["id"] in paths and len(paths[agent["id"]]) < 24:
                    x, _, z = agent["move"]["goal"]
                    ends.append(math.dist(paths[agent["id"]][-2:], [x * 100, z * 100]))
            sentry = server.get("/v1/brain?archetype=sentry")["tasks"]

        self.assertGreater(sum(distance < 2 for distance in ends), 5)
        patrol = next(task for task in sentry if task["name"] == "patrol")
        self.assertIn("halt", [sentry[transition["to"]]["name"] for transition in patrol["transitions"]])

    def test_lamps_belong_to_the_floor_they_light_and_walls_cut_sight_short(self):
        with serving() as server:
            level = server.get("/v1/level")
            view = server.get("/v1/view?sights=true")

        storeys = {light["name"]: light["storey"] for light in level["places"]["lights"]}
        self.assertEqual((storeys["yard_lamp"], storeys["hall_lamp"]), (0, 0))
        archetypes = {row[ID]: level["archetypes"][row[ARCHETYPE]] for row in view["agents"]}
        shares = []
        for agent, *rays in view["sights"]:
            self.assertEqual((archetypes[agent]["is_enemy"], len(rays)), (True, 33))
            shares += [ray / 100 / archetypes[agent]["sight"]["range"] for ray in rays]
        self.assertAlmostEqual(max(shares), 1, places=2)
        self.assertLess(min(shares), 0.5)

    def test_mistakes_in_arguments_are_explained(self):
        with serving() as server:
            for method, route, status, words in (
                ("GET", "/v1/view?minx=3", 400, "did you mean 'min_x'"),
                ("GET", "/v1/agent", 400, "give id"),
                ("GET", "/v1/agent?id=999999", 404, "nobody has that id"),
                ("GET", "/v1/brain?archetype=sentri", 400, "did you mean 'sentry'"),
                ("POST", "/v1/noise?at=1,2", 400, "must be a point"),
                ("POST", "/v1/speed?factor=0", 400, "factor must be"),
                ("POST", "/v1/break?archetype=sentry&name=patrl", 400, "did you mean 'patrol'"),
                ("POST", "/v1/seek?tick=1", 409, "not a replay"),
                ("POST", "/v1/spawn?archetype=player&at=40,0,45", 422, "no archetype of NPC"),
                ("POST", "/v1/spawn?archetype=cat&at=900,0,45", 422, "no ground"),
                ("POST", "/v1/door?name=gat&state=open", 422, "did you mean 'gate'"),
                ("POST", "/v1/door?name=gate&state=ajar", 422, "open, closed or locked"),
                ("POST", "/v1/key?id=1&name=fed_at&value=soon", 422, "cannot set 'fed_at'"),
                ("POST", "/v1/key?id=1&name=target&value=2", 422, "only the senses write"),
                ("POST", "/v1/obstacle?at=900,0,0", 422, "outside the level"),
                ("POST", "/v1/play/input?session=1", 404, "has ended"),
                ("GET", "/v1/pause", 405, "only POST"),
            ):
                self.expect_error(server, method, route, status, words)

    def test_readers_that_never_read_do_not_stop_the_ticks(self):
        with serving() as server:
            for _ in range(20):
                reader = self.enterContext(socket.socket())
                reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
                reader.connect(("127.0.0.1", server.admin_port))
                reader.sendall(b"GET /v1/view HTTP/1.1\r\nHost: localhost\r\n\r\n" * 20)
            server.wait_ticks(30)
            self.assertEqual(server.get("/v1/view")["stride"], 1)


class Time(Case):
    def test_paused_it_stands_still_keeps_its_players_and_steps_exactly(self):
        with serving("--max-message-rate", 100) as server:
            bots = start("bots", "--connect", f"127.0.0.1:{server.port}", "--players", 3, "--seconds", 600, "--json")
            self.addCleanup(bots.kill)
            wait_for(lambda: server.get("/v1/status")["players"] == 3, "the bots")
            tick = post(server, "/v1/pause")["tick"]
            time.sleep(7)  # longer than a client's patience, and than its allowance of messages
            self.assertEqual(server.get("/v1/status")["tick"], tick)
            step(server, 5)
            self.assertEqual(server.get("/v1/status")["tick"], tick + 5)
            post(server, "/v1/resume")
            server.wait_ticks(30)
            bots.send_signal(signal.SIGINT)
            report = json.loads(finish(bots).stdout)
            self.assertEqual((report["dropped"], report["desyncs"]), (0, 0))
            post(server, "/v1/pause")

    def test_players_of_a_slowed_world_are_not_taken_for_a_flood(self):
        with serving("--max-message-rate", 100) as server:
            bots = start("bots", "--connect", f"127.0.0.1:{server.port}", "--players", 2, "--seconds", 600, "--json")
            self.addCleanup(bots.kill)
            wait_for(lambda: server.get("/v1/status")["players"] == 2, "the bots")
            post(server, "/v1/pause")
            step(server, 30 - server.get("/v1/status")["tick"] % 30)
            post(server, "/v1/speed?factor=0.1")
            step(server, 20)
            bots.send_signal(signal.SIGINT)
            report = json.loads(finish(bots).stdout)
            self.assertEqual((report["dropped"], report["desyncs"]), (0, 0))

    def test_a_breakpoint_pauses_in_the_tick_that_enters_a_state_and_goes_when_its_brain_is_edited(self):
        world = new_game(self.folder / "game")
        with serving(world) as server:
            sentry = first(server, "sentry")
            post(server, "/v1/break?archetype=sentry&name=halt")
            post(server, "/v1/break?archetype=cat&name=bolt&id=%d" % first(server, "cat")["id"])
            post(server, "/v1/unbreak?number=2")
            post(server, "/v1/noise?radius=30&at=" + ",".join(map(str, sentry["position"])))
            wait_for(lambda: server.get("/v1/control")["paused"], "the breakpoint")
            control, agent = server.get("/v1/control"), server.get(f"/v1/agent?id={sentry['id']}")
            self.assertEqual(control["hit"], {"breakpoint": 1, "id": sentry["id"], "tick": control["tick"]})
            self.assertEqual(agent["state"], "halt")

            edit(world.parent, "world.yaml", "archetypes:\n", "archetypes:\n  aardvark:\n")
            post(server, "/v1/reload")
            self.assertEqual(len(server.get("/v1/control")["breakpoints"]), 1)
            edit(world.parent, "brains/sentry.yaml", "1.5s", "1.6s")
            post(server, "/v1/reload")
            self.assertEqual(server.get("/v1/control")["breakpoints"], [])
            self.assertEqual(server.get("/v1/control")["tick"], control["tick"] + 2)


class Changing(Case):
    def test_edits_take_effect_are_replayed_exactly_and_outlast_a_restart(self):
        recording, options = self.folder / "run.npcdrec", ("--state-dir", self.folder / "state", "--max-spawned", 2)
        with serving("--record", recording, *options) as server:
            post(server, "/v1/pause")
            spawned = [post(server, "/v1/spawn?archetype=guard&at=40,0,30&yaw=1.5")["id"] for _ in range(2)]
            self.assertAlmostEqual(server.get(f"/v1/agent?id={spawned[1]}")["yaw"], 1.5, delta=0.3)
            self.expect_error(server, "POST", "/v1/spawn?archetype=cat&at=40,0,30", 422, "raise max_spawned")
            post(server, f"/v1/remove?id={spawned[0]}")
            guard = spawned[1]
            for name, value in (
                ("job", "a+b%2Cc"),
                ("fed_at", "2.5"),
                ("lead", "1,2,3"),
                ("mark", "1"),
                ("intruder", "2"),
            ):
                post(server, f"/v1/key?id={guard}&name={name}&value={value}")
            post(server, "/v1/door?name=gate&state=locked")
            post(server, "/v1/obstacle?at=40,0,25&radius=1.5")
            since = server.get("/v1/view")["tick"]
            post(server, "/v1/noise?at=5,0,5&radius=3")

            view, boards = server.get(f"/v1/view?since={since}"), server.get(f"/v1/agent?id={guard}")["blackboard"]
            self.assertEqual(
                [boards["agent"][name] for name in ("job", "fed_at", "lead", "mark")], ["a b,c", 2.5, [1, 2, 3], 1]
            )
            self.assertEqual((boards["squad"]["intruder"], view["doors"][0]), (2, "locked"))
            self.assertEqual(
                [(obstacle["at"], obstacle["radius"]) for obstacle in view["obstacles"]], [([40, 0, 25], 1.5)]
            )
            self.assertIn(("noise", [5, 0, 5]), [(event["kind"], event["at"]) for event in view["events"]])
            self.assertNotIn(spawned[0], [row[ID] for row in view["agents"]])
            saved = post(server, "/v1/checkpoint")["tick"]
            step(server, 45)
            for agent in view["agents"]:
                fetch(server.admin_port, f"/v1/agent?id={agent[ID]}")
            step(server, 45)

        whole = replay(recording)
        self.assertEqual((whole["diverged_at"], whole["verified_to"]), (None, saved + 90))
        self.assertEqual(replay(recording, "--from", saved)["hash"], whole["hash"])
        for more in ((), ("--tick-rate", 20)):
            with serving(*options, *more) as server:
                self.assertEqual(server.get(f"/v1/agent?id={guard}")["blackboard"]["agent"]["job"], "a b,c")
                self.assertEqual(len(server.get("/v1/view")["obstacles"]), 1)
        with serving(*options, "--tick-rate", 20, "--max-spawned", 0) as server:
            self.expect_error(server, "GET", f"/v1/agent?id={guard}", 404, "nobody")

    def test_a_spawned_npc_goes_when_a_reload_takes_its_archetype(self):
        world = new_game(self.folder / "game")
        edit(world.parent, "world.yaml", "archetypes:\n", "archetypes:\n  aardvark:\n")
        with serving(world) as server:
            post(server, "/v1/spawn?archetype=aardvark&at=40,0,30")
            edit(world.parent, "world.yaml", "  aardvark:\n", "")
            self.assertEqual(post(server, "/v1/reload")["npcs"]["removed"], 1)

    def test_a_guest_has_a_players_seat_speed_and_refusals_and_leaves_when_silent(self):
        with serving("--max-players", 1) as server:
            post(server, "/v1/pause")
            steer = "/v1/play/input?session=" + post(server, "/v1/play")["session"]
            self.expect_error(server, "POST", "/v1/play", 409, "full")
            step(server, 1)
            before = post(server, steer + "&x=-900&gait=walk")
            step(server, 12)
            after = post(server, steer + "&deed=takedown&target=%d" % first(server, "sentry")["id"])
            self.assertTrue(0.3 < math.dist(before["position"], after["position"]) <= 2 * 12 / 30)
            self.assertEqual((after["wielded"], after["health"]), ("dagger", 100))
            step(server, 1)
            self.assertEqual(post(server, steer)["refusal"]["reason"], "too_far")
            self.assertEqual(server.get("/v1/players")["players"][0]["avatar"], after["avatar"])

            post(server, "/v1/speed?factor=8")
            step(server, 8 * 295)
            self.assertEqual(server.get("/v1/status")["players"], 1)
            step(server, 8 * 10)
            self.assertEqual(server.get("/v1/status")["players"], 0)
            self.expect_error(server, "POST", steer, 404, "has ended")

    def test_an_edit_that_comes_after_the_last_checkpoint_is_refused(self):
        server = launch()
        self.enterContext(server.process)
        self.addCleanup(server.process.kill)
        bots = self.enterContext(start("bots", "--connect", f"127.0.0.1:{server.port}", "--players", 1))
        self.addCleanup(bots.kill)
        wait_for(lambda: server.get("/v1/status")["players"] == 1, "the bot")
        bots.send_signal(signal.SIGSTOP)  # the server then waits for it to take its goodbye
        server.process.send_signal(signal.SIGTERM)
        next(line for line in server.process.stderr if "stopping" in line)
        self.expect_error(server, "POST", "/v1/door?name=gate&state=locked", 503, "stopping")


class Connections(Case):
    def test_a_script_can_make_more_edits_than_there_are_connections(self):
        with serving() as server:
            post(server, "/v1/speed?factor=8")
            statuses = {ask(server.admin_port, "/v1/noise?at=5,0,5", "POST").status for _ in range(300)}
        self.assertEqual(statuses, {200})

    def test_a_connection_that_cannot_take_another_request_says_so_and_is_closed(self):
        with serving() as server:
            for route, rest in (
                ("/v1/pause", "\r\n"),
                ("/v1/pause", "Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"),
                ("/v1/noise?at=5,0,5", "\r\n"),
                ("/v1/noise?at=5,0,5", "Content-Length: 0\r\n\r\n"),
            ):
                with socket.create_connection(("127.0.0.1", server.admin_port), timeout=60) as connection:
                    connection.sendall(f"POST {route} HTTP/1.1\r\nHost: localhost\r\n{rest}".encode())
                    head, body = connection.makefile("rb").read().split(b"\r\n\r\n")
                self.assertIn(b"connection: close", head)
                self.assertIn("tick", json.loads(body))

    def test_arguments_in_a_body_are_refused_and_the_connection_goes_on(self):
        with serving() as server:
            post(server, "/v1/break?archetype=sentry&name=halt")
            connection = http.client.HTTPConnection("127.0.0.1", server.admin_port, timeout=60)
            self.addCleanup(connection.close)
            connection.request("POST", "/v1/unbreak", "number=2")
            self.assertIn("in the query", json.load(connection.getresponse())["error"])
            connection.request("POST", "/v1/pause", "{}")
            self.assertEqual(len(json.load(connection.getresponse())["breakpoints"]), 1)


class Replays(Case):
    def test_a_replay_can_be_scrubbed_both_ways_over_a_reload_and_cannot_be_changed(self):
        world, recording = new_game(self.folder / "game"), self.folder / "run.npcdrec"
        with serving(world, "--record", recording, "--save-interval", "1s") as server:
            server.wait_ticks(40)
            edit(world.parent, "world.yaml", "archetypes:\n", "archetypes:\n  aardvark:\n")
            reload_tick = post(server, "/v1/reload")["tick"]
            server.wait_ticks(40)

        process = self.enterContext(start("replay", recording, "--serve", "--admin", "127.0.0.1:0"))
        self.addCleanup(process.kill)
        viewer = Server(process, "", 0, int(re.search(r"127.0.0.1:(\d+)", process.stdout.readline())[1]))
        reel = viewer.get("/v1/control")["replay"]
        self.assertEqual((reel["last_tick"], reel["reloads"]), (replay(recording)["last_tick"], [reload_tick]))
        for tick in (reload_tick + 25, 7, reload_tick, reload_tick + 1, 0):
            post(viewer, f"/v1/seek?tick={tick}")
            wait_for(lambda: viewer.get("/v1/control")["replay"]["seeking"] is None, "the seek")
            expected = replay(recording, "--until", tick, "--explain", 1)["explanation"]
            self.assertEqual(
                [viewer.get("/v1/agent?id=1")[name] for name in ("tick", "position")], [tick, expected["position"]]
            )
            names = [archetype["name"] for archetype in viewer.get("/v1/level")["archetypes"]]
            self.assertEqual("aardvark" in names, tick > reload_tick)

        for route in ("/v1/noise?at=0,0,0", "/v1/play", "/v1/reload"):
            self.expect_error(viewer, "POST", route, 409, "this is a replay")
        post(viewer, "/v1/speed?factor=8")
        post(viewer, "/v1/resume")
        wait_for(lambda: viewer.get("/v1/control")["paused"], "the end")
        control = viewer.get("/v1/control")
        self.assertEqual((control["tick"], control["replay"]["diverged_at"]), (reel["last_tick"], None))
        self.assertIn("phase_ms", viewer.get("/v1/status"))
        process.send_signal(signal.SIGINT)
        self.assertEqual(finish(process).returncode, 0)


class Access(Case):
    def test_another_web_page_cannot_drive_a_local_server(self):
        with serving() as server:
            port = server.admin_port
            for headers, status in (
                ({"Origin": f"http://127.0.0.1:{port}"}, 200),
                ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
                ({"Origin": "http://127.0.0.1:1"}, 403),
                ({"Origin": "null"}, 403),
                ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
                ({"Host": "127.0.0.1.rebound.example"}, 403),
            ):
                self.assertEqual(ask(port, "/v1/resume", "POST", **headers).status, status, headers)
                self.assertEqual(ask(port, "/v1/status", **headers).status, status, headers)
            self.assertEqual(ask(port, "/healthz", Host="10.1.2.3").status, 200)
            self.assertIn("frame-ancestors 'none'", ask(port, "/").getheader("Content-Security-Policy"))

    def test_with_a_token_the_api_needs_it_and_a_reload_changes_it(self):
        file = self.folder / "token"
        file.write_text(f"\ufeff{TOKEN}\r\n")
        with serving("--admin-token-file", file) as server:
            port = server.admin_port
            for header, status in ((f"Bearer {TOKEN}", 200), (f"bearer {TOKEN}x", 401), ("Bearer ", 401), (TOKEN, 401)):
                self.assertEqual(ask(port, "/v1/status", Authorization=header, Host="npcd.example").status, status)
            self.assertEqual(
                [ask(port, route).status for route in ("/v1/none", "/healthz", "/readyz")], [401, 200, 200]
            )

            file.write_text("the next secret token")
            ctl = ("--admin", f"127.0.0.1:{port}")
            self.assertEqual(run("ctl", "reload", *ctl, env={"NPCD_ADMIN_TOKEN": TOKEN}).returncode, 0)
            self.assertIn("needs the admin token", run("ctl", "status", *ctl, env={"NPCD_ADMIN_TOKEN": TOKEN}).stderr)
            self.assertEqual(run("ctl", "status", *ctl, "--admin-token-file", file).returncode, 0)
        self.assertNotIn(TOKEN, server.banner + server.log)
        self.assertIn("under 16 bytes", run("serve", env={"NPCD_ADMIN_TOKEN": "short"}).stderr)

    def test_off_loopback_with_no_token_only_the_probes_answer(self):
        server = launch("--admin", "0.0.0.0:0")
        self.enterContext(server.process)
        self.addCleanup(server.process.kill)
        self.assertEqual(ask(server.admin_port, "/healthz").status, 200)
        self.expect_error(server, "GET", "/v1/status", 401, "--admin-token-file")

    def test_a_name_cannot_forge_a_line_of_the_log(self):
        with serving("--record", self.folder / "a\nwarning: b") as server:
            pass
        with serving("--record", self.folder / "a\nwarning: b") as server:
            pass
        self.assertIn("/a?warning: b", server.log)


class Ctl(Case):
    def test_it_has_every_route_of_the_openapi_file_and_passes_on_arguments_and_errors(self):
        described = json.loads((ROOT / "docs/openapi.json").read_text())
        actions = [operation["operationId"] for path in described["paths"].values() for operation in path.values()]
        self.assertEqual(sorted(re.findall(r"(?m)^  (\S+)  +[A-Z0-9]", run("ctl", "--help").stdout)), sorted(actions))
        number = described["paths"]["/v1/unbreak"]["post"]["parameters"][0]["schema"]
        self.assertEqual(number["maximum"], 2**32 - 1)
        self.assertIn("--radius", run("ctl", "noise", "--help").stdout)

        with serving() as server:
            variables = {"NPCD_ADMIN": f"127.0.0.1:{server.admin_port}"}
            self.assertEqual(json.loads(run("ctl", "openapi", env=variables).stdout), described)
            done = run("ctl", "key", "--id", 1, "--name", "job", "--value", "a&b=c; d+e", env=variables)
            self.assertEqual(done.returncode, 0, done.stderr)
            agent = json.loads(run("ctl", "agent", "--id", 1, env=variables).stdout)
            self.assertEqual(agent["blackboard"]["agent"]["job"], "a&b=c; d+e")
            for words, status, message in (
                (("door", "--name", "gat", "--state", "open"), 1, "did you mean 'gate'"),
                (("pasue",), 2, "did you mean 'pause'"),
                (("pause", "--ticks", "1"), 2, "there is no option --ticks"),
            ):
                done = run("ctl", *words, env=variables)
                self.assertEqual((done.returncode, message in done.stderr), (status, True), done.stderr)
        self.assertIn("is npcd running there?", run("ctl", "status", env=variables).stderr)


if __name__ == "__main__":
    unittest.main()
