"""What each of the game's orders does, and what the game is told. Lock-step makes every tick exact."""

import math
import tempfile
import unittest
from pathlib import Path

from link_yard import ROWS, RULES, WORLD
from linked import Peer, at, mirror, spawn, training, value_of, write_world

HERO, GUARD, MAGE, PORTER, PET = 2**63 + 5, 10, 11, 12, 13
DOOR, OBSTACLE, LIGHT = 1, 2, 3
OPEN, LOCKED = 1, 3


def who(game_id):
    return {"game": game_id}


def set_key(game_id, name, **value):
    return {"set_key": {"who": who(game_id), "key": {"name": name, **value}}}


def send_on_errand(x, z):
    return set_key(PORTER, "errand", position=at(x, z))


def answer(request, success=True):
    return {"answer": {"request": request.id, "success": success}}


GO = {"raise_event": {"event": "go"}}
GAME_HAS_COMBAT = {"set_combat": {"game_has_combat": True, "attack_timeout": 2}}


class InLockStep(unittest.TestCase):
    script = ""

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (folder / "rules.lua").write_text(cls.script)
        world = write_world(folder, WORLD + ("scripts: [rules.lua]" if cls.script else ""), ROWS)
        cls.game = Peer(cls.enterClassContext(training(world)))
        cls.addClassCleanup(cls.game.close)

    def setUp(self):
        self.game.link.send(subscribe={"everywhere": True})
        self.game.reset()

    def tearDown(self):
        self.assertEqual(self.refusals(), [])

    def refusals(self):
        return [refusal.text for refusal in self.game.take("refusals")]

    def status(self, game_id):
        return self.game.entity(game_id).status

    def await_state(self, game_id, state):
        self.game.step_until(lambda: self.status(game_id).state == state, state)

    def await_request(self):
        self.game.step_until(lambda: self.game.told["requests"], "a request")
        (request,) = self.game.take("requests")
        return request


class Mirrors(InLockStep):
    def test_a_guard_sees_and_chases_a_mirrored_player_but_not_through_a_wall(self):
        self.game.step(spawn(GUARD, "guard", 27, 3), mirror(HERO, 33, 3), ticks=60)
        self.assertEqual(self.status(GUARD).state, "watch")
        self.assertTrue(self.game.entity(HERO).identity.is_player)

        self.game.step(mirror(HERO, 21, 3), ticks=90)
        self.assertEqual((self.status(GUARD).state, self.status(GUARD).target.game), ("fight", HERO))
        self.assertLess(math.dist(self.game.position(GUARD), (21, 3)), 2.5)

    def test_one_who_is_off_the_navmesh_is_seen_exactly_where_the_game_says(self):
        overhead = {"mirror": {"game_id": HERO, "position": at(10, 10, y=6)}}
        self.game.step(spawn(GUARD, "guard", 12, 10), overhead, ticks=60)
        self.assertEqual(self.status(GUARD).target.game, HERO)
        self.game.step({"damage": {"victim": who(HERO), "amount": 1}})
        self.assertEqual([event.position.y for event in self.game.take("events") if event.kind == event.HIT], [6])

    def test_with_no_word_it_goes_on_for_half_a_second_and_stops(self):
        self.game.step(mirror(HERO, 5, 5, velocity=at(4, 0)), ticks=60)
        self.game.step({"damage": {"victim": who(HERO), "amount": 1}})
        self.assertAlmostEqual(self.game.take("events")[0].position.x, 7, delta=0.01)

    def test_npcs_walk_round_it_and_never_push_it(self):
        self.game.step(spawn(PORTER, "porter", 5, 10), mirror(HERO, 10, 10), send_on_errand(15, 10))
        nearest = math.inf
        for _ in range(240):
            self.game.step()
            nearest = min(nearest, math.dist(self.game.position(PORTER), (10, 10)))
        self.assertGreater(nearest, 0.7)
        self.assertLess(math.dist(self.game.position(PORTER), (15, 10)), 0.6)
        self.game.step({"damage": {"victim": who(HERO), "amount": 1}})
        place = self.game.take("events")[-1].position
        self.assertEqual((place.x, place.z), (10, 10))

    def test_one_who_is_removed_is_forgotten_and_their_id_can_be_used_again(self):
        self.game.step(spawn(GUARD, "guard", 10, 10), mirror(HERO, 16, 10))
        self.await_state(GUARD, "fight")
        first = self.game.entity(HERO).id.npcd
        self.game.step({"remove": who(HERO)}, mirror(HERO, 38, 2), ticks=3)
        self.assertEqual([(gone.game, gone.npcd) for gone in self.game.take("gone")], [(HERO, first)])
        self.assertNotEqual(self.game.entity(HERO).id.npcd, first)
        self.assertEqual(self.status(GUARD).state, "watch")


class Changes(InLockStep):
    def test_a_spawn_that_is_repeated_makes_one_npc(self):
        self.game.step(spawn(PORTER, "porter", 5, 5, yaw=math.pi / 2), spawn(PORTER, "porter", 9, 9))
        (porter,) = self.game.entities.values()
        self.assertEqual((porter.identity.archetype, self.game.position(PORTER)), ("porter", (5, 5)))
        self.assertAlmostEqual(porter.motion.yaw, math.pi / 2, delta=0.02)

    def test_keys_of_every_type_are_set_and_told(self):
        self.game.step(
            *(spawn(MAGE, "mage", 5, 5), mirror(HERO, 9, 9)),
            *(set_key(MAGE, "mood", text="née"), set_key(MAGE, "debt", integer=-7), set_key(MAGE, "load", number=0.25)),
            *(set_key(MAGE, "is_wet", flag=True), set_key(MAGE, "friend", entity=who(HERO))),
            *(set_key(MAGE, "errand", position=at(1, 2)), set_key(0, "weather", text="rain")),
        )
        keys = self.game.keys(MAGE)
        self.assertEqual((keys.pop("friend").game, keys.pop("errand").z), (HERO, 2))
        self.assertEqual(keys, {"mood": "née", "debt": -7, "load": 0.25, "is_wet": True})
        self.assertEqual(self.game.world_keys, {"weather": "rain"})

        self.game.step(set_key(MAGE, "errand"), set_key(MAGE, "friend", entity={}))
        self.assertEqual(set(self.game.keys(MAGE)), {"mood", "debt", "load", "is_wet"})

    def test_a_noise_is_heard_only_within_its_radius(self):
        self.game.step(spawn(GUARD, "guard", 10, 10), {"noise": {"position": at(20, 10), "radius": 9}}, ticks=10)
        self.assertEqual(self.status(GUARD).state, "watch")
        self.game.step({"noise": {"position": at(20, 10), "radius": 11}}, ticks=10)
        self.assertEqual(self.status(GUARD).state, "listen")

    def test_a_teleported_npc_goes_on_to_its_goal(self):
        self.game.step(spawn(PORTER, "porter", 3, 3), send_on_errand(25, 3), ticks=30)
        self.game.step({"teleport": {"who": who(PORTER), "position": at(25, 15)}})
        self.assertLess(math.dist(self.game.position(PORTER), (25, 15)), 0.2)
        self.await_state(PORTER, "wait")
        self.assertLess(math.dist(self.game.position(PORTER), (25, 3)), 0.6)

    def test_speed_applies_to_the_move_under_way_and_to_later_ones(self):
        def metres_in_a_second():
            self.game.step(ticks=20)
            before = self.game.position(PORTER)
            self.game.step(ticks=30)
            return math.dist(before, self.game.position(PORTER))

        self.game.step(spawn(PORTER, "porter", 2, 3), send_on_errand(28, 3))
        self.assertAlmostEqual(metres_in_a_second(), 2, delta=0.15)
        self.game.step({"set_speed": {"who": who(PORTER), "factor": 2}})
        self.assertAlmostEqual(metres_in_a_second(), 4, delta=0.15)
        self.await_state(PORTER, "wait")
        self.game.step(send_on_errand(2, 3), ticks=20)
        self.assertAlmostEqual(metres_in_a_second(), 4, delta=0.15)

    def test_threat_gives_a_target_that_was_never_seen_and_takes_it_away(self):
        def threat(amount):
            return {"set_threat": {"who": who(GUARD), "about": who(HERO), "threat": amount}}

        self.game.step(spawn(GUARD, "guard", 3, 3), mirror(HERO, 28, 18), threat(50), ticks=10)
        self.assertEqual((self.status(GUARD).state, self.status(GUARD).target.game), ("fight", HERO))
        self.game.step(threat(0), ticks=2)
        self.assertEqual(self.status(GUARD).state, "watch")

    def test_a_change_of_faction_ends_one_fight_and_starts_another(self):
        def join(game_id, faction):
            return {"set_faction": {"who": who(game_id), "faction": faction}}

        self.game.step(spawn(GUARD, "guard", 10, 10), mirror(HERO, 18, 10))
        self.await_state(GUARD, "fight")
        self.game.step(join(HERO, "guards"), ticks=60)
        self.assertEqual(self.status(GUARD).state, "watch")

        self.game.step(spawn(20, "guard", 6, 10), join(20, "player"), ticks=30)
        self.assertEqual(self.status(GUARD).target.game, 20)
        self.assertIn(self.status(20).target.game, (GUARD, HERO))
        self.game.step(join(20, ""), ticks=30)
        self.assertEqual((self.status(GUARD).state, self.status(20).state), ("watch", "watch"))

    def path(self, goal, **more):
        self.game.link.send(find_path={"id": 9, "start": at(25, 2), "goal": goal, **more})
        self.game.step()
        (path,) = self.game.take("paths")
        self.assertEqual(path.id, 9)
        return path

    def test_doors_and_obstacles_change_paths(self):
        self.assertEqual(self.path(at(35, 2)).problem, "there is no way there")
        self.assertEqual(self.game.fixtures[DOOR, 0].state, LOCKED)
        self.game.step({"set_door": {"name": "gate", "state": "OPEN"}})
        self.assertEqual(self.game.fixtures[DOOR, 0].state, OPEN)
        path = self.path(at(35, 2))
        points = [(point.x, point.z) for point in path.points]
        self.assertEqual((points[0], points[-1]), ((25, 2), (35, 2)))
        self.assertAlmostEqual(path.length, sum(map(math.dist, points, points[1:])), places=3)
        self.assertAlmostEqual(path.length, math.hypot(5, 7.4) + 1 + math.hypot(4, 7.4), delta=0.5)

        crate = {"game_id": 7, "position": at(30.5, 10.5), "size": at(3, 6, y=2)}
        self.game.step({"set_obstacle": crate}, {"set_obstacle": crate}, ticks=10)
        self.assertEqual(len(self.path(at(35, 2)).points), 0)
        self.assertEqual(sum(one.state for (kind, _), one in self.game.fixtures.items() if kind == OBSTACLE), 1)
        self.game.step({"set_obstacle": {**crate, "position": at(10, 10)}}, ticks=10)
        self.assertAlmostEqual(self.path(at(35, 2)).length, path.length, delta=0.3)
        self.game.step({"set_obstacle": {"game_id": 7, "is_absent": True}}, {"set_obstacle": {"name": "cart"}})
        there = [one.name for (kind, _), one in self.game.fixtures.items() if kind == OBSTACLE and one.state]
        self.assertEqual(there, ["cart"])

    def test_a_path_that_cannot_be_asked_for_says_why(self):
        self.assertEqual(self.path(at(500, 2)).problem, "the goal is not near the navmesh")
        self.assertEqual(self.path(at(math.nan, 2)).problem, "the goal is not near the navmesh")
        self.assertEqual(self.path(None).problem, "it needs a start and a goal")
        self.assertIn("did you mean 'guard'", self.path(at(5, 5), archetype="gaurd").problem)

    def test_a_light_is_put_out(self):
        self.assertEqual((self.game.fixtures[LIGHT, 0].name, self.game.fixtures[LIGHT, 0].state), ("lamp", 1))
        self.game.step({"set_light": {"name": "lamp"}})
        self.assertEqual(self.game.fixtures[LIGHT, 0].state, 0)

    def test_each_bad_order_is_refused_with_its_place_and_reason_and_the_rest_go_on(self):
        self.game.step(spawn(GUARD, "guard", 3, 3), spawn(PORTER, "porter", 5, 5), mirror(HERO, 38, 18))
        bad = [
            ({}, "it is empty"),
            (mirror(0, 1, 1), "game_id is missing"),
            ({"mirror": {"game_id": 1}}, "position is missing"),
            (mirror(1, math.nan, 1), "position must be within"),
            (mirror(1, 1, 1, yaw=math.inf), "yaw must be from"),
            (mirror(1, 1, 1, velocity=at(1e9, 0)), "its speed must be"),
            (mirror(1, 1, 1, gait=7), "gait must be"),
            (mirror(1, 1, 1, archetype="guard"), "has a brain or senses"),
            (mirror(GUARD, 1, 1), "that id is an NPC's"),
            (spawn(HERO, "guard", 1, 1), "of one who is mirrored"),
            (spawn(1, "gaurd", 1, 1), "did you mean 'guard'"),
            (spawn(1, "é" * 400, 1, 1), "there is no archetype"),
            (spawn(1, "guard", 900, 1), "no ground"),
            ({"remove": who(99)}, "nobody has the game id 99"),
            ({"remove": {"npcd": 2**64 - 1}}, "nobody has the npcd id"),
            ({"teleport": {"who": who(GUARD), "position": at(900, 1)}}, "no ground"),
            ({"noise": {"position": at(1, 1), "radius": -1}}, "radius must be"),
            ({"damage": {"victim": who(PORTER), "amount": 1}}, "cannot be hurt"),
            ({"damage": {"victim": who(GUARD), "amount": math.nan}}, "amount must be"),
            ({"set_health": {"health": 1}}, "who is missing"),
            (set_key(GUARD, "mod", text="x"), "did you mean 'mood'"),
            (set_key(GUARD, "debt", text="x"), "cannot set 'debt'"),
            (set_key(GUARD, "load", number=math.inf), "must be finite"),
            (set_key(GUARD, "mood", text="x" * 64), "cannot set 'mood'"),
            (set_key(GUARD, "target", entity=who(HERO)), "only the senses write"),
            (set_key(0, "mood", text="x"), "not one of the world's keys"),
            ({"set_threat": {"who": who(PORTER), "about": who(HERO), "threat": 1}}, "no senses"),
            ({"set_faction": {"who": who(GUARD), "faction": "guard"}}, "did you mean 'guards'"),
            ({"set_speed": {"who": who(GUARD)}}, "factor must be from 0.05 to 10"),
            ({"set_door": {"name": "gat"}}, "did you mean 'gate'"),
            ({"set_health": {"who": who(GUARD), "health": 51}}, "above its archetype's 50; send a share"),
            ({"set_obstacle": {"game_id": 1}}, "position is missing"),
            ({"set_door": {"name": "gate"}}, "state must be"),
            ({"set_door": {"name": "gate", "state": 9}}, "state must be"),
            ({"set_obstacle": {}}, "either a name or a game_id"),
            ({"set_obstacle": {"game_id": 1, "position": at(1, 1), "size": {}}}, "no size"),
            ({"raise_event": {"event": "goo"}}, "did you mean 'go'"),
            ({"answer": {"request": 12345}}, "is not open"),
        ]
        self.game.order(*[order for order, _ in bad], set_key(GUARD, "mood", text="calm"), sequence=4)
        self.game.step()
        refusals = self.game.take("refusals")
        self.assertEqual([(one.sequence, one.index) for one in refusals], [(4, i) for i in range(len(bad))])
        for refusal, (_, words) in zip(refusals, bad):
            self.assertIn(words, refusal.text)
        self.assertEqual((len(self.game.entities), self.game.keys(GUARD)["mood"]), (3, "calm"))

    def test_the_limits_name_their_settings_and_room_comes_back(self):
        self.game.step(*[mirror(i, i, 5) for i in range(1, 6)], *[spawn(i, "porter", i, 9) for i in range(11, 20)])
        mirrored, spawned = self.refusals()
        self.assertIn("raise max_mirrored", mirrored)
        self.assertIn("raise max_spawned", spawned)
        self.game.step({"remove": who(1)}, {"remove": who(11)}, mirror(5, 5, 5), spawn(19, "porter", 19, 9))
        self.assertEqual(len(self.game.entities), 12)

    def test_a_flood_of_refusals_is_cut_short_and_counted(self):
        self.game.step(*[{}] * 1000)
        self.assertEqual(len(self.refusals()), 256)

    def test_orders_with_an_old_sequence_are_not_applied_twice(self):
        self.game.step(mirror(HERO, 5, 5))
        for sequence in (1, 2, 2, 1, 3):
            self.game.order({"damage": {"victim": who(HERO), "amount": 10}}, sequence=sequence)
        self.game.step()
        self.assertEqual((self.status(HERO).health, self.game.update.applied), (70, 3))
        refusals = self.game.take("refusals")
        self.assertEqual([(one.sequence, one.of == one.ORDERS) for one in refusals], [(2, True), (1, True)])
        self.assertRegex(refusals[1].text, "sequence 1 is not above 2.*epoch")

    def test_a_spawn_takes_the_place_of_a_body_even_with_no_room_to_spare(self):
        self.game.step(*[spawn(i, "mage", i, 9) for i in range(11, 19)], {"set_health": {"who": who(MAGE)}})
        body = self.game.entity(MAGE).id.npcd
        self.game.step(spawn(MAGE, "mage", 900, 5))
        self.assertIn("no ground", self.refusals()[0])
        self.assertEqual(self.game.entity(MAGE).id.npcd, body)

        self.game.step(spawn(MAGE, "mage", 3, 4))
        self.assertEqual([gone.npcd for gone in self.game.take("gone")], [body])
        self.assertEqual((self.status(MAGE).health, self.game.position(MAGE)), (20, (3, 4)))


class Regions(InLockStep):
    def subscribe(self, *spans):
        regions = [{"min_x": least, "max_x": most, "min_z": 0, "max_z": 20} for least, most in spans]
        self.game.link.send(subscribe={"regions": regions})

    def test_one_who_walks_through_a_region_comes_once_and_goes_once_beyond_a_margin(self):
        self.subscribe((10, 15))
        self.game.step(spawn(PORTER, "porter", 2, 3), send_on_errand(28, 3))
        self.game.step_until(lambda: self.game.entities, "it to come")
        self.assertAlmostEqual(self.game.position(PORTER)[0], 10, delta=0.2)
        came = self.game.update.tick
        self.game.step_until(lambda: not self.game.entities, "it to go")
        self.assertAlmostEqual((self.game.update.tick - came) / 30 * 2, 7, delta=0.2)
        self.game.step(ticks=200)
        self.assertEqual(len(self.game.take("gone")), 1)

    def test_a_new_subscription_brings_those_who_stand_still_and_drops_the_rest(self):
        self.subscribe((0, 5))
        self.game.step(spawn(1, "porter", 3, 3), spawn(2, "porter", 13, 3), spawn(3, "porter", 23, 3), ticks=20)
        self.assertEqual([one.id.game for one in self.game.entities.values()], [1])
        self.subscribe((10, 15), (20, 25))
        self.game.step(*[{"noise": {"position": at(x, 3), "radius": x}} for x in (3, 13)])
        self.assertEqual([one.id.game for one in self.game.entities.values()], [2, 3])
        self.assertEqual([event.amount for event in self.game.take("events")], [13])


class RemoteActions(InLockStep):
    def cast(self):
        self.game.step(ticks=1)  # so that the mage's first regular turn is not the one that it is spawned in
        self.game.step(spawn(MAGE, "mage", 5, 5), mirror(HERO, 9, 9), set_key(MAGE, "friend", entity=who(HERO)), GO)
        return self.await_request()

    def cancels(self):
        return [(cancel.request, cancel.Reason.Name(cancel.reason)) for cancel in self.game.take("cancels")]

    def test_the_answer_decides_the_node(self):
        request = self.cast()
        self.assertEqual((request.who.game, request.action, request.target.game), (MAGE, "fireball", HERO))
        self.assertEqual((request.amount, request.point.x, request.deadline), (30, 9, self.game.update.tick + 30))
        self.assertEqual((self.status(MAGE).action.name, self.status(MAGE).state), ("fireball", "cast"))
        self.game.step(answer(request))
        self.assertEqual(self.status(MAGE).state, "succeeded")

        self.game.step(GO)
        second = self.await_request()
        self.assertNotEqual(second.id, request.id)
        self.game.step(answer(second, False))
        self.assertEqual((self.status(MAGE).state, self.cancels()), ("failed", []))

    def test_an_answer_in_the_tick_of_the_deadline_counts(self):
        request = self.cast()
        self.game.step(ticks=29)
        self.game.step(answer(request))
        self.assertEqual((self.game.update.tick, self.status(MAGE).state), (request.deadline, "succeeded"))

    def test_it_times_out_and_a_late_answer_does_not_settle_the_next(self):
        request = self.cast()
        self.game.step(ticks=30)
        self.assertEqual(self.cancels(), [(request.id, "TIMED_OUT")])
        self.game.step()
        self.assertEqual(self.status(MAGE).state, "failed")

        self.game.step(GO)
        self.await_request()
        self.game.step(answer(request), ticks=2)
        self.assertIn("is not open", self.refusals()[0])
        self.assertEqual(self.status(MAGE).state, "cast")

    def test_an_answer_among_skipped_orders_leaves_the_request_as_it_was(self):
        request = self.cast()
        self.game.order(sequence=1)
        self.game.order(answer(request), sequence=1)
        self.game.step(ticks=2)
        self.assertEqual((len(self.refusals()), self.game.take("requests"), self.status(MAGE).state), (1, [], "cast"))

    def test_a_second_answer_is_refused(self):
        request = self.cast()
        self.game.step(answer(request), answer(request, False))
        self.assertEqual((len(self.refusals()), self.status(MAGE).state), (1, "succeeded"))

    def test_a_halt_a_stun_a_death_and_a_removal_each_cancel_it_once(self):
        for order in (
            {"raise_event": {"event": "stop", "who": who(MAGE)}},
            {"damage": {"victim": who(MAGE), "stun": 1}},
            {"set_health": {"who": who(MAGE)}},
            {"remove": who(MAGE)},
        ):
            with self.subTest(order=order):
                self.game.reset()
                request = self.cast()
                self.game.step(order, ticks=60)
                self.assertEqual(self.cancels(), [(request.id, "INTERRUPTED")])
                self.game.step(answer(request))
                self.assertIn("is not open", self.refusals()[0])


class Combat(InLockStep):
    def test_the_same_guard_hurts_a_player_himself_or_asks_the_game_to(self):
        self.game.step(spawn(GUARD, "guard", 10, 10), mirror(HERO, 12, 10), ticks=90)
        self.assertLess(self.status(HERO).health, 100)
        self.assertEqual(self.game.take("requests"), [])

        self.game.reset()
        self.game.step(GAME_HAS_COMBAT, spawn(GUARD, "guard", 10, 10), mirror(HERO, 12, 10))
        request = self.await_request()
        self.assertEqual((request.action, request.item, request.amount), ("attack", "sword", 10))
        self.assertEqual((request.target.game, request.deadline), (HERO, self.game.update.tick + 60))
        self.game.step(ticks=40)
        self.assertEqual(self.game.take("requests"), [])
        self.game.step(answer(request))
        self.await_request()
        self.assertEqual(self.status(HERO).health, 100)

    def test_damage_wounds_and_kills_and_wounds_mend(self):
        blow = {"damage": {"victim": who(GUARD), "attacker": who(HERO), "amount": 30}}
        self.game.step(spawn(GUARD, "guard", 3, 3), mirror(HERO, 38, 18), blow)
        self.assertEqual((self.status(GUARD).health, self.status(GUARD).target.game), (20, HERO))
        self.game.step(ticks=120)
        self.assertEqual(self.status(GUARD).health, 50)
        self.game.step(blow, blow)
        death = self.game.take("events")[-1]
        self.assertEqual((death.kind, death.subject.game, death.actor.game), (death.DEATH, GUARD, HERO))

    def test_while_the_game_has_combat_only_it_changes_health(self):
        def blow(amount):
            return {"damage": {"victim": who(GUARD), "attacker": who(HERO), "amount": amount}}

        self.game.step(spawn(GUARD, "guard", 3, 3), mirror(HERO, 38, 18), blow(10), GAME_HAS_COMBAT)
        self.game.step(blow(500), ticks=60)
        self.assertEqual((self.status(GUARD).health, self.status(GUARD).target.game), (40, HERO))
        self.game.step({"set_health": {"who": who(GUARD), "health": 5}}, ticks=60)
        self.assertEqual(self.status(GUARD).health, 5)
        self.game.step({"set_combat": {}}, ticks=31)
        self.assertEqual(self.status(GUARD).health, 16)


class Rules(InLockStep):
    script = RULES

    def events(self):
        return [(event.name, event.actor.game, event.text) for event in self.game.take("events")]

    def test_scripts_hear_of_a_mirrored_player_as_of_any_other(self):
        self.game.step(mirror(HERO, 5, 5))
        self.game.step({"command": {"who": who(HERO), "name": "wave", "text": "héllo"}})
        self.game.step({"command": {"who": who(HERO), "name": "dance"}}, {"remove": who(HERO)})
        self.assertEqual(self.events(), [("joined", HERO, ""), ("waved", HERO, "héllo"), ("left", HERO, "")])
        self.assertEqual(len(self.refusals()), 1)

    def test_a_mirrored_player_talks_even_in_the_tick_that_made_them(self):
        self.game.order(spawn(PET, "pet", 5, 5), mirror(HERO, 7, 5), mirror(2, 25, 5))
        for sequence, speaker in enumerate((HERO, 2, PET)):
            self.game.link.send(talk={"sequence": sequence, "who": who(speaker), "to": who(PET), "text": "Hello"})
        self.game.step()
        self.assertIn(("", PET, "Squawk"), self.events())
        refusals = sorted((one.sequence, one.of == one.TALK, one.text) for one in self.game.take("refusals"))
        self.assertEqual(refusals, [(1, True, "too_far"), (2, True, "who is not mirrored")])


class Policies(InLockStep):
    def observed(self):
        return {key.name: value_of(key) for key in self.game.update.observations[0].values}

    def test_an_allowed_intent_is_carried_out_and_any_other_is_refused(self):
        def intent(name, x):
            return {"who": who(PET), "name": name, "arguments": [{"name": "to", "position": at(x, 5)}]}

        self.game.link.send(observe={"archetypes": ["pet"]})
        self.game.step(spawn(PET, "pet", 5, 5), spawn(MAGE, "mage", 20, 5), set_key(PET, "mood", text="keen"))
        seen = self.observed()
        self.assertEqual((seen["x"], seen["mood"], seen["friend"].npcd, seen["errand"]), (5, "keen", 0, None))
        self.assertEqual((repr(seen["is_wet"]), repr(seen["is_dry"])), ("False", "1.0"))

        forbidden = [intent("bite", 9), intent("come", 25), {**intent("come", 20), "who": who(MAGE)}]
        self.game.link.send(intents={"sequence": 3, "intents": forbidden})
        self.game.step(ticks=60)
        self.assertEqual([(one.of == one.INTENTS, one.sequence) for one in self.game.take("refusals")], [(True, 3)] * 3)
        self.assertEqual(self.observed()["x"], 5)

        self.game.link.send(intents={"intents": [intent("come", 9)]})
        self.game.step(ticks=150)
        self.assertAlmostEqual(self.observed()["x"], 9, delta=0.6)

    def test_a_seed_gives_the_same_episode_however_it_is_cut_into_steps(self):
        def episode(seed, steps):
            self.game.reset(seed)
            self.game.order(spawn(1, "stroller", 9, 9))
            for ticks in steps:
                self.game.step(ticks=ticks)
            return self.observed()["here"]

        self.game.link.send(observe={"archetypes": ["stroller"]})
        first = episode(5, [300])
        self.assertNotEqual(episode(6, [300]), first)
        self.assertEqual(episode(5, [1, 99, 200]), first)


if __name__ == "__main__":
    unittest.main()
