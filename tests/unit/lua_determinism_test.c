/* A world that uses every kind of script goes the same way on any number of threads, after a resume, and if watched. */
#include "ai/lua/call.h"
#include "server/host/thread_pool.h"
#include "server/sim/explain.h"
#include "tests/unit/scripted.h"

enum { TICKS = 240 };

static const char WORLD[] =
    "settings: {script_instructions: 5000, script_budget: 30000}\n"
    "blackboard:\n"
    "  {mana: {type: number, initial: 5, replicated: true}, word: text, foe: entity, is_cursed: bool,\n"
    "   band: {type: integer, scope: squad}, halts: {type: integer, scope: world},\n"
    "   deaths: {type: integer, scope: world}, comings: {type: integer, scope: world}}\n"
    "factions: {red: {enemies: [blue]}, blue: {enemies: [red]}}\n"
    "machines:\n"
    "  plain: {states: {roam: {do: Wander}}}\n"
    "utilities: {picky: {options: {roam: {do: Wander, consider: {input: luck}}, rest: {do: {Wait: 1s}, weight: "
    "0.5}}}}\n"
    "archetypes:\n"
    "  player: {faction: blue, health: 20, body_lasts: 0.5s}\n"
    "  witch: {faction: red, health: 20, sight: {range: 8}, hearing: {}, brain: tree.xml}\n"
    "  sheep: {faction: blue, health: 20, brain: plain}\n"
    "  goat: {brain: picky}\n"
    "spawns: [{archetype: witch, count: 150}, {archetype: sheep, count: 300}, {archetype: goat, count: 100},\n"
    "         {archetype: player, at: [20, 0, 20]}]";

static const char BRAIN[] = TREE("<ReactiveSequence><Lucky/><Hex victim='sheep'/></ReactiveSequence>");

static const char SCRIPT[] =
    "npcd.consideration('luck', {evaluate = function() return math.random() end})\n"
    "npcd.condition('Lucky', {test = function(me) while me.is_cursed do end return math.random(20) > 1 end})\n"
    "npcd.action('Hex', {ports = {victim = 'entity'}, memory = {aim = 'position', tries = 'integer'}, moves = true,\n"
    "  start = function(me, node) node.aim = npcd.position(node.victim) npcd.play('chant', 0.3) npcd.sleep()\n"
    "    return 'running' end,\n"
    "  tick = function(me, node) node.tries = node.tries + 1 me.band = me.band + 1 npcd.go_to(node.aim, 'run')\n"
    "    if node.tries < 3 then return 'running' end\n"
    "    npcd.raise('hex', {target = node.victim, amount = me.mana ^ 1.3}) npcd.noise(4) return true end,\n"
    "  halt = function(me) npcd.raise('halted', {amount = #npcd.near(me, 9, 'witch')}) end})\n"
    "npcd.on_event('halted', function(_, e) npcd.world.halts = npcd.world.halts + 1 + e.amount end)\n"
    "npcd.on_event('hex', function(who, e) if e.target then who.foe = e.target npcd.damage(e.target, e.amount, who) "
    "end end)\n"
    "npcd.on_damage(function(victim, amount, by) victim.word = 'hit by ' .. tostring(by) return amount * "
    "math.random(2) end)\n"
    "npcd.on_death(function(victim) npcd.world.deaths = npcd.world.deaths + 1\n"
    "  npcd.spawn('witch', victim, {mana = math.random(9)}) end)\n"
    "npcd.on_join(function(player) player.mana = math.random(99) npcd.world.comings = npcd.world.comings + 1 end)\n"
    "npcd.on_leave(function() npcd.world.comings = npcd.world.comings + math.random(9) end)\n"
    "npcd.on_command('smite', function(player) local all = npcd.all('witch') npcd.kill(all[math.random(#all)], player) "
    "end)\n"
    "npcd.every(0.2, function() local all = npcd.all('witch') local who = all[math.random(#all)]\n"
    "  who.is_cursed = not who.is_cursed end)";

static Scene *create(void)
{
    return scripted_create(WORLD, SCRIPT, BRAIN);
}

/* In each tick a witch is taken out, so that some are halted before the tick's grid has been made. */
static void step(Scene *scene, Executor *executor)
{
    Tick tick = world_tick(scene->sim->world);
    Input inputs[] = {{.kind = INPUT_REMOVE, .entity = {(uint32_t)tick % 150, 1}},
                      {INPUT_COMMAND, .command = &(PlayerCommand){"smite", ""}}};
    if (tick % 60 == 0 || tick % 60 == 50)
        inputs[1] = (Input){tick % 60 == 0 ? INPUT_JOIN : INPUT_LEAVE};
    sim_step(scene->sim, (Inputs){inputs, tick % 5 == 0 ? 2 : 1}, executor);
}

static void expect_alike(const Scene *one, const Scene *other)
{
    EXPECT(sim_hash(one->sim) == sim_hash(other->sim), "they differ at tick %d", (int)world_tick(one->sim->world));
}

TEST(scripts_give_the_same_hash_on_one_two_and_four_threads)
{
    Scene *scenes[] = {create(), create(), create()};
    Executor *pools[] = {NULL, thread_pool_create(2), thread_pool_create(4)};
    bool has_overrun = false, has_queued = false;
    for (int tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < COUNT_OF(scenes); i++) {
            step(scenes[i], pools[i]);
            expect_alike(scenes[0], scenes[i]);
        }
        const Turns *turns = &scenes[0]->sim->ai->scripting->turns;
        has_overrun |= memchr(turns->agents.has_overrun, true, turns->agents.table.rows) != NULL;
        for (uint32_t queue = 0; queue < turns->queues.table.rows; queue++)
            has_queued |= turns->queues.next_slot[queue] != 0;
    }
    ck_assert(has_overrun && has_queued);
    ck_assert_double_gt(scripted_number(scenes[0], 0, "halts"), 0);
    ck_assert_double_gt(scripted_number(scenes[0], 0, "deaths"), TICKS / 5.0);
    ck_assert_double_gt(scripted_number(scenes[0], 0, "comings"), 0);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        scene_destroy(scenes[i]);
    thread_pool_destroy(pools[1]);
    thread_pool_destroy(pools[2]);
}

TEST(scripts_go_on_the_same_from_a_saved_state)
{
    enum { TICKS_COMPARED = 7 };
    Scene *live = create();
    while (world_tick(live->sim->world) < TICKS) {
        Scene *resumed = create();
        scripted_resume(live, resumed);
        for (int tick = 0; tick < TICKS_COMPARED; tick++) {
            step(live, NULL);
            step(resumed, NULL);
            expect_alike(live, resumed);
        }
        scene_destroy(resumed);
    }
    scene_destroy(live);
}

TEST(looking_at_scripted_brains_changes_nothing)
{
    Scene *unseen = create(), *watched = create();
    const Entities *entities = &watched->sim->world->entities;
    for (int tick = 0; tick < TICKS / 4; tick++) {
        for (uint32_t slot = (uint32_t)tick % 5; slot < entities->table.rows; slot += 5) {
            if (entities->kind[slot] == ENTITY_NPC)
                json_decref(explain_agent(watched->sim, entities_id(entities, slot)));
        }
        step(unseen, NULL);
        step(watched, NULL);
        expect_alike(unseen, watched);
    }
    scene_destroy(unseen);
    scene_destroy(watched);
}

/* A server that resumes with an edited brain begins its recording with just such a state. */
TEST(what_halts_do_in_a_reload_is_all_in_the_state_that_is_saved_next)
{
    const char *world = "machines: {m: {states: {a: {do: Wander}}}}\n"
                        "archetypes: {bomb: {brain: tree.xml}, a: {health: 9, hearing: {}, sight: {}, brain: m}}\n"
                        "spawns: [{archetype: bomb, at: [5, 0, 5]}, {archetype: a, count: 3, at: [5, 0, 5]}]";
    const char *lua =
        "npcd.action('Fizz', {tick = function() return 'running' end,\n"
        "  halt = function() npcd.noise(30) npcd.raise('bang') end})\n"
        "npcd.on_event('bang', function() local all = npcd.all('a') npcd.kill(all[1]) npcd.damage(all[2], 1) end)";
    const char *edited = TREE("<Sleep msec='1h'/>");
    Scene *live = scripted_create(world, lua, TREE("<Fizz/>")), *resumed = scripted_create(world, lua, edited);
    scene_run(live, 20);
    scripted_edit(live, world, lua, edited);
    ck_assert(live->sim->world->entities.is_dead[1]);
    scripted_resume(live, resumed);
    for (int tick = 0; tick < 5; tick++) {
        scene_run(live, 1);
        scene_run(resumed, 1);
        expect_alike(live, resumed);
    }
    ck_assert_str_eq(stage_state(resumed, 1), "idle");
    scene_destroy(live);
    scene_destroy(resumed);
}

TEST(a_script_that_says_who_is_off_guard_sees_the_same_just_after_a_resume)
{
    const char *world =
        "archetypes: {a: {health: 9, sight: {}, awareness: {off_guard: alone}}, friend: {}}\n"
        "spawns: [{archetype: a, at: [5, 0, 6], radius: 0, yaw: 0}, {archetype: friend, at: [5, 0, 9], radius: 0}]";
    const char *lua = "npcd.consideration('alone', {gives = 'bool', evaluate = function(me) return #npcd.near(me, 9, "
                      "'friend') == 0 end})";
    Scene *live = scripted_create(world, lua, NULL), *resumed = scripted_create(world, lua, NULL);
    EntityId guard = entities_id(&live->sim->world->entities, 0);
    scene_run(live, 2);
    world_despawn(resumed->sim->world, entities_id(&resumed->sim->world->entities, 1));
    scene_run(resumed, 1);
    ck_assert(ai_is_off_guard(resumed->sim->ai, resumed->sim->world, guard));
    scripted_resume(live, resumed);
    ck_assert(!ai_is_off_guard(live->sim->ai, live->sim->world, guard));
    ck_assert(!ai_is_off_guard(resumed->sim->ai, resumed->sim->world, guard));
    scene_destroy(live);
    scene_destroy(resumed);
}
