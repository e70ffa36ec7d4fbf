/* Actions, conditions and considerations that are written in Lua. */
#include "ai/probe.h"
#include "server/host/thread_pool.h"
#include "server/sim/explain.h"
#include "tests/unit/scripted.h"
#include "world/combat/health.h"

#define KEYS                                                                                                \
    "blackboard: {n: integer, calls: integer, halts: integer, word: text, foe: entity, spot_at: position, " \
    "alarm: {type: bool, scope: world}, band: {type: integer, scope: squad}}\n"
#define ALONE                                                              \
    KEYS "markers: {well: [20, 0, 5]}\n"                                   \
         "archetypes: {a: {brain: tree.xml, think_rate: 30, health: 9}}\n" \
         "spawns: [{archetype: a, at: [5, 0, 5], radius: 0}]"
#define REST "<Sleep name='rest' msec='1h'/>"
#define THEN_REST(nodes) \
    TREE("<Fallback><Sequence>" nodes REST "</Sequence><Sleep name='failed' msec='1h'/></Fallback>")

static EntityId first_npc(const Scene *scene)
{
    return entities_id(&scene->sim->world->entities, 0);
}

static void set_key(Scene *scene, const char *name, Value value)
{
    Sim *sim = scene->sim;
    ck_assert(probe_write(sim->ai, sim->world, first_npc(scene), schema_find(&sim->ai->def.schema, name), value,
                          &(Problem){0}));
}

static void expect_word(const Scene *scene, const char *wanted)
{
    Text word = scripted_read(scene, 0, "word").text;
    EXPECT(word.length == strlen(wanted) && memcmp(word.start, wanted, word.length) == 0, "it is '%.*s'",
           (int)word.length, word.start);
}

TEST(ports_have_types_defaults_and_live_values)
{
    Scene *scene = scripted_create(
        ALONE,
        "npcd.action('Show', {ports = {count = 'integer', wait = {type = 'duration', default = '500ms'}, who = "
        "'entity',"
        "place = 'position', mood = {type = 'text', choices = {'calm', 'wild'}, default = 'calm'},"
        "spare = {type = 'number', optional = true}, loud = {type = 'bool', default = true},"
        "found = {type = 'entity', output = true}},"
        "start = function(me, node) node.found = node.who me.word = table.concat({node.count, node.wait, node.mood,"
        "tostring(node.spare), tostring(node.loud), node.place.x}, ' ') return 'success' end})",
        THEN_REST("<Script code='n = 6'/><Show count='{n + 1}' who='{self}' place='well' found='{own}'/>"
                  "<Script code='foe = own'/>"));
    scene_run(scene, 1);
    ck_assert_str_eq(scripted_faults(scene), "");
    expect_word(scene, "7 0.5 calm nil true 20.0");
    ck_assert(entity_id_equal(scripted_read(scene, 0, "foe").entity, first_npc(scene)));
    scene_destroy(scene);
}

static const char NAP[] =
    "npcd.action('Nap', {memory = {left = 'integer', why = 'text'}, events = {'bell'}, watches = {'alarm'},\n"
    "start = function(_, node) node.left = 3 node.why = 'tired' npcd.sleep(1) return 'running' end,\n"
    "tick = function(me, node) me.calls = me.calls + 1 if npcd.got_event('bell') then me.word = 'rung' end\n"
    "  node.left = node.left - 1 npcd.sleep(1) return node.left > 0 and 'running' or 'success' end,\n"
    "halt = function(me) me.halts = me.halts + 1 end})";

TEST(a_sleeping_action_is_not_called_though_its_agent_thinks)
{
    Scene *scene = scripted_create(
        ALONE, NAP, THEN_REST("<ReactiveSequence><ScriptCondition code='time &gt;= 0'/><Nap/></ReactiveSequence>"));
    ck_assert_float_eq_tol(stage_await(scene, "rest", 5.0f), 3.0f, 0.1f);
    ck_assert_uint_gt(ai_stats(scene->sim->ai).thoughts, 80);
    ck_assert_double_eq(scripted_number(scene, 0, "calls"), 3);
    ck_assert_double_eq(scripted_number(scene, 0, "halts"), 0);
    scene_destroy(scene);
}

TEST(its_events_and_watched_keys_wake_it)
{
    Scene *scene = scripted_create(ALONE, NAP, THEN_REST("<Nap/>"));
    scene_run(scene, 5);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, 1);
    set_key(scene, "alarm", value_integer(1));
    scene_run(scene, 1);
    ck_assert_double_eq(scripted_number(scene, 0, "calls"), 1);
    probe_raise(scene->sim->ai, scene->sim->world, NOBODY, SCOPE_WORLD, names_find(&scene->content->events, "bell"));
    scene_run(scene, 1);
    expect_word(scene, "rung");
    scene_destroy(scene);
}

static const char WALK[] = "npcd.action('Walk', {moves = true, ports = {to = 'position'},"
                           "start = function(_, node) npcd.sleep() return npcd.go_to(node.to, 'run') and 'running' end,"
                           "tick = function(me) me.calls = me.calls + 1 return npcd.move_status() == 'arrived' end,"
                           "halt = function(me) me.halts = me.halts + 1 end})";

TEST(an_action_moves_its_agent_and_sleeps_until_it_arrives)
{
    Scene *scene = scripted_create(ALONE, WALK, THEN_REST("<Walk to='well'/>"));
    stage_await(scene, "rest", 10.0f);
    ck_assert_float_lt(stage_distance(scene, 0, (Vec3){20, 0, 5}), 0.6f);
    ck_assert_double_eq(scripted_number(scene, 0, "calls"), 1);
    scene_destroy(scene);

    scene = scripted_create(ALONE, WALK, THEN_REST("<Walk to='500;0;500'/>"));
    stage_await(scene, "failed", 0.1f);
    scene_destroy(scene);
}

TEST(a_halt_is_called_once_and_ends_the_move)
{
    Scene *scene = scripted_create(ALONE, WALK, THEN_REST("<Timeout msec='500'><Walk to='well'/></Timeout>"));
    scene_run(scene, 60);
    ck_assert_double_eq(scripted_number(scene, 0, "halts"), 1);
    ck_assert_float_eq(stage_speed(scene, 0), 0.0f);
    scene_destroy(scene);
}

TEST(an_action_faces_plays_speaks_and_knows_when_it_is_interrupted)
{
    Scene *scene = scripted_create(
        ALONE,
        "npcd.action('Chant', {start = function() npcd.face('well') npcd.play('chant', 5) npcd.say('Om') npcd.noise(4) "
        "npcd.sleep() return 'running' end, tick = function(me) me.word = npcd.cue_status() .. ' ' .. "
        "tostring(me:said('Om')) .. (' %.0f'):format(me.yaw) return true end})",
        THEN_REST("<Chant/>"));
    scene_run(scene, 40);
    ck_assert_str_eq(scene->content->actions.items[scene->sim->world->combat.actions.name[0]], "chant");
    health_stun(scene->sim->world, first_npc(scene), 1.0f);
    scene_run(scene, 2);
    expect_word(scene, "interrupted true 90");
    scene_destroy(scene);
}

TEST(a_call_that_fails_has_done_nothing_and_fails_only_its_node)
{
    Scene *scene = scripted_create(
        ALONE,
        "npcd.action('Botch', {moves = true, start = function(me) me.n = 1 return 'running' end,\n"
        "tick = function(me) me.n = 2 me.word = 'half' me.band = 5 npcd.world.alarm = true npcd.go_to('well')\n"
        "  npcd.raise('bang') error('no good') end, halt = function(me) me.halts = me.n end})\n"
        "npcd.on_event('bang', function(who) who.calls = 9 end)",
        THEN_REST("<Botch/>"));
    scene_run(scene, 10);
    ck_assert_str_eq(scripted_faults(scene), "s.lua:3: Botch: no good\n");
    ck_assert_str_eq(stage_state(scene, 0), "failed");
    expect_word(scene, "");
    ck_assert_double_eq(scripted_number(scene, 0, "halts"), 1);
    ck_assert_double_eq(
        scripted_number(scene, 0, "band") + scripted_number(scene, 0, "alarm") + scripted_number(scene, 0, "calls"), 0);
    ck_assert_float_eq(stage_speed(scene, 0), 0.0f);
    scene_destroy(scene);
}

TEST(a_wrong_result_is_blamed_on_its_function)
{
    Scene *scene = scripted_create(ALONE, "npcd.action('Mute', {\ntick = function() end})", THEN_REST("<Mute/>"));
    scene_run(scene, 1);
    EXPECT_CONTAINS(scripted_faults(scene), "s.lua:2: Mute: start and tick must return");
    scene_destroy(scene);
}

TEST(fields_are_typed_and_mistakes_say_what_is_wrong)
{
    EXPECT_GIVES("",
                 "return tostring(me.flag) .. tostring(me.dead) .. me.health .. me.archetype .. tostring(me.here == "
                 "me.position)",
                 "falsefalse10.0testertrue");
    EXPECT_GIVES("", "return ((me.position + npcd.position(3, 0, 4)) - me.position).length", "5.0");
    EXPECT_FAULT("", "me.count = 1.5", "'count' must be a whole number");
    EXPECT_FAULT("", "me.flag = 1", "'flag' must be true or false, not a number");
    EXPECT_FAULT("", "me.health = 1", "'health' can only be read");
    EXPECT_FAULT("", "return me.cuont", "there is no key or fact 'cuont'");
    EXPECT_FAULT("", "return me.distance(me)", "write this with a colon");
    EXPECT_FAULT("", "me.out = '\\xff'", "is not UTF-8");
    EXPECT_FAULT("", "npcd.damage(me, 1)", "npcd.damage is only for rules; raise an event");
    EXPECT_FAULT("", "npcd.say('a' .. me.count)", "'a0' is not one of the world's lines");
    EXPECT_GIVES("npcd.declare({lines = {'a0'}})", "npcd.say('a' .. me.count)", "nil");
    EXPECT_GIVES("", "npcd.say(me.flag and 'yes' or 'no')", "nil");
}

TEST(a_brain_knows_others_only_as_it_believes_them_to_be)
{
    Scene *scene = scripted_create(
        KEYS "factions: {us: {enemies: [them]}, them: {}}\n"
             "archetypes: {a: {brain: tree.xml, think_rate: 30, faction: us, sight: {range: 5, cone: 360}},"
             " b: {faction: them, health: 5}}\n"
             "spawns: [{archetype: a, at: [5, 0, 5], radius: 0}, {archetype: b, at: [30, 0, 30], radius: 0},"
             " {archetype: b, at: [7, 0, 5], radius: 0}]",
        "npcd.action('Spy', {start = function(me) local near = npcd.near(me, 100, 'b')\n"
        "me.word = tostring(me.foe.position) .. #near .. near[1].id .. tostring(pcall(function() return "
        "me.foe.health end)) .. tostring(pcall(function() me.foe.n = 1 end)) return true end})",
        THEN_REST("<Sleep msec='1s'/><Spy/>"));
    set_key(scene, "foe", value_entity(entities_id(&scene->sim->world->entities, 1)));
    stage_await(scene, "rest", 2.0f);
    expect_word(scene, "nil13falsefalse");
    scene_destroy(scene);
}

static const char QUESTIONS[] =
    "npcd.condition('Above', {ports = {limit = 'number'}, test = function(me, node) return me.n > node.limit end})\n"
    "npcd.condition('Meddle', {test = function(me) me.n = 1 end})\n"
    "npcd.consideration('eagerness', {evaluate = function(me) return me.n / 10 end})\n"
    "npcd.consideration('label', {takes = {'text', 'position'}, gives = 'text',"
    " evaluate = function(_, word, place) return word .. place.x end})\n"
    "npcd.consideration('broken', {evaluate = function() return {} end})";

TEST(a_condition_is_asked_again_by_a_reactive_node_and_changes_nothing)
{
    Scene *scene = scripted_create(ALONE, QUESTIONS,
                                   TREE("<ReactiveFallback><Sequence><Above limit='2'/>" REST "</Sequence><Meddle/>"
                                        "<Sleep name='low' msec='1h'/></ReactiveFallback>"));
    scene_run(scene, 3);
    ck_assert_str_eq(stage_state(scene, 0), "low");
    EXPECT_CONTAINS(scripted_faults(scene), "s.lua:2: Meddle: a condition or a consideration changes nothing");
    set_key(scene, "n", value_integer(3));
    stage_await(scene, "rest", 0.2f);
    scene_destroy(scene);
}

TEST(a_consideration_serves_in_any_expression)
{
    Scene *scene = scripted_create(
        ALONE, QUESTIONS, THEN_REST("<Script code=\"word = label('at ', 'well')\"/><Script code='n = broken'/>"));
    scene_run(scene, 1);
    expect_word(scene, "at 20.0");
    ck_assert_str_eq(scripted_faults(scene),
                     "tree.xml:1: broken, at s.lua:5: 'what it returns' must be a number, not a table\n");
    ck_assert_str_eq(stage_state(scene, 0), "failed");
    scene_destroy(scene);
}

#define CHOOSER                                                                                                     \
    KEYS "utilities: {u: {options: {work: {do: {Wait: 1h}, consider: eagerness}, laze: {do: {Wait: 1h}, consider: " \
         "0.3}}}}\n"                                                                                                \
         "archetypes: {a: {brain: u}}\nspawns: [{archetype: a}]"

TEST(a_utility_chooses_by_one)
{
    Scene *scene = scripted_create(CHOOSER, QUESTIONS, NULL);
    stage_await(scene, "laze", 1.0f);
    set_key(scene, "n", value_integer(9));
    stage_await(scene, "work", 3.0f);
    scene_destroy(scene);
}

static char *explained(const Scene *scene)
{
    json_t *explanation = explain_agent(scene->sim, first_npc(scene));
    char *text = json_dumps(explanation, JSON_COMPACT);
    json_decref(explanation);
    return text;
}

TEST(one_that_a_squad_consults_is_within_the_budget_too)
{
    Scene *scene = scripted_create(
        "settings: {script_budget: 1000}\narchetypes: {a: {}}\nspawns: [{archetype: a, count: 8, squad: band}]\n"
        "squads: {band: {leader: seniority}}",
        "npcd.consideration('seniority', {evaluate = function(me) for _ = 1, me.id == 1 and 2000 or 0 do end "
        "return me.id end})",
        NULL);
    scene_run(scene, 30);
    ck_assert_uint_eq(scene->sim->ai->squad_state.all.leader[scene->sim->ai->brains.squad[0]].slot, 0);
    scripted_edit(
        scene,
        "archetypes: {a: {}}\nspawns: [{archetype: a, count: 8, squad: band}]\nsquads: {band: {leader: seniority}}",
        "npcd.consideration('seniority', {evaluate = function(me) return me.id end})", NULL);
    ai_despawn(scene->sim->ai, scene->sim->world, first_npc(scene));
    scene_run(scene, 30);
    ck_assert_uint_eq(scene->sim->ai->squad_state.all.leader[scene->sim->ai->brains.squad[1]].slot, 7);
    scene_destroy(scene);
}

TEST(the_inspector_shows_an_actions_memory)
{
    Scene *scene = scripted_create(ALONE, NAP, THEN_REST("<Nap/>"));
    scene_run(scene, 3);
    char *text = explained(scene);
    EXPECT_CONTAINS(text, "\"Nap\"");
    EXPECT_CONTAINS(text, "\"left\"");
    EXPECT_CONTAINS(text, "why: 'tired'");
    free(text);
    scene_destroy(scene);
}

TEST(looking_spends_no_budget_and_draws_no_numbers)
{
    const char *world = CHOOSER "\nsettings: {script_budget: 1000}";
    const char *lua = "npcd.consideration('eagerness', {evaluate = function() for _ = 1, 2000 do end "
                      "return math.random() end})";
    Scene *watched = scripted_create(world, lua, NULL), *alone = scripted_create(world, lua, NULL);
    for (int tick = 0; tick < 100; tick++) {
        scene_run(watched, 1);
        scene_run(alone, 1);
        for (int look = 0; look < 3; look++)
            free(explained(watched));
        EXPECT(sim_hash(watched->sim) == sim_hash(alone->sim), "they differ at tick %d", tick);
    }
    ck_assert_str_eq(scripted_faults(watched), "");
    scene_destroy(watched);
    scene_destroy(alone);
}

TEST(of_writes_to_a_shared_key_the_highest_slots_wins_whoever_is_scripted)
{
    Scene *scene = scripted_create(
        "blackboard: {word: {type: text, scope: world}, other: {type: text, scope: world}}\n"
        "machines: {plain: {states: {s: {do: {Script: \"word = 'plain'; other = 'own'\"}}}},"
        " last: {states: {s: {do: {Script: \"word = 'last'\"}}}}}\n"
        "archetypes: {a: {brain: tree.xml, think_rate: 30}, b: {brain: plain, think_rate: 30}, c: {brain: last, "
        "think_rate: 30}}\n"
        "spawns: [{archetype: b}, {archetype: a}, {archetype: c}]",
        "npcd.action('Set', {start = function(me) me.word = 'lua' me.other = 'lua' return true end})", TREE("<Set/>"));
    scene_run(scene, 1);
    expect_word(scene, "last");
    ck_assert_mem_eq(scripted_read(scene, 0, "other").text.start, "lua", 3);
    scene_destroy(scene);
}

#define COUNTER(step, memory)                                                                                \
    "npcd.action('Count', {memory = {" memory "}, tick = function(me, node) node.sum = node.sum + " step " " \
    "me.n = node.sum return 'running' end, halt = function(me) me.halts = me.halts + 1 end})"
#define MIXED                                                                     \
    KEYS "machines: {idle: {states: {s: {do: {Wait: 1h}}}}}\n"                    \
         "archetypes: {a: {brain: tree.xml, think_rate: 30}, b: {brain: idle}}\n" \
         "spawns: [{archetype: a}, {archetype: b}]"

TEST(an_edit_takes_effect_and_restarts_only_those_whose_node_changed_shape)
{
    Scene *scene = scripted_create(MIXED, COUNTER("1", "sum = 'integer'"), TREE("<Count/>"));
    scene_run(scene, 10);
    uint64_t hash = sim_hash(scene->sim);
    scripted_edit(scene, MIXED, COUNTER("1", "sum = 'integer'"), TREE("<Count/>"));
    ck_assert(sim_hash(scene->sim) == hash);

    ck_assert_uint_eq(scripted_edit(scene, MIXED, COUNTER("100", "sum = 'integer'"), TREE("<Count/>")).restarted, 0);
    scene_run(scene, 1);
    ck_assert_double_eq(scripted_number(scene, 0, "n"), 110);

    SwapCounts counts = scripted_edit(scene, MIXED, COUNTER("100", "sum = 'integer', more = 'text'"), TREE("<Count/>"));
    ck_assert(counts.restarted == 1 && counts.kept == 1);
    scene_run(scene, 1);
    ck_assert_double_eq(scripted_number(scene, 0, "n"), 100);
    ck_assert_double_eq(scripted_number(scene, 0, "halts"), 1);
    scene_destroy(scene);
}

/* Each call takes a random amount, so that about half go over a limit, by texts, tables, steps or a deep stack. */
static const char NEAR_THE_LIMITS[] = "local function deep(n) return n == 0 and 0 or 1 + deep(n - 1) end\n"
                                      "npcd.action('Strain', {start = function(me)\n"
                                      "  local t = {}\n"
                                      "  for i = 1, math.random(120) do t['k' .. math.random(500)] = "
                                      "{('x'):rep(math.random(200))} t['k' .. i] = nil end\n"
                                      "  for _ in pairs(t) do me.calls = me.calls + 1 end\n"
                                      "  pcall(function() error(deep(math.random(150))) end)\n"
                                      "  me.n = me.n + #(('y'):rep(1100):upper())\n"
                                      "  return true end})";

TEST(a_run_resumed_from_a_checkpoint_fails_at_the_same_calls)
{
    const char *world = KEYS "settings: {script_bytes: 14000, script_instructions: 9000, script_budget: 60000}\n"
                             "archetypes: {a: {brain: tree.xml, think_rate: 30}}\nspawns: [{archetype: a, count: 20}]";
    Scene *live = scripted_create(world, NEAR_THE_LIMITS, TREE("<Strain/>"));
    for (int round = 0; round < 6; round++) {
        scene_run(live, 25);
        Scene *resumed = scripted_create(world, NEAR_THE_LIMITS, TREE("<Strain/>"));
        scripted_resume(live, resumed);
        for (int tick = 0; tick < 25; tick++) {
            scene_run(live, 1);
            scene_run(resumed, 1);
            EXPECT(sim_hash(live->sim) == sim_hash(resumed->sim), "round %d differs at tick %d", round, tick);
        }
        scene_destroy(resumed);
    }
    AiStats stats = ai_stats(live->sim->ai);
    EXPECT(stats.errors > stats.thoughts / 5 && stats.errors < stats.thoughts * 4 / 5 && stats.thoughts_deferred > 0,
           "%d of %d failed", (int)stats.errors, (int)stats.thoughts);
    scene_destroy(live);
}

/* Each of these reaches Lua only through an expression: in a transition, in a hook, and in a query. */
TEST(every_way_into_lua_is_on_one_thread_so_threads_change_nothing)
{
    const char *world =
        KEYS "queries: {q: {generator: ring, radius: 3, tests: [{expression: luck}]}}\n"
             "machines:\n  by_transition: {states: {a: {do: Wander, to: [{b: luck > 0.9}]}, b: {do: Wander, to: [{a: "
             "luck > 0.9}]}}}\n"
             "  by_hook: {states: {a: {do: {Wander: {_onSuccess: 'n += floor(9 * luck)', max_distance: 2}}}}}\n"
             "  by_query: {states: {a: {do: [{FindSpot: {query: q, spot: {spot_at}}}, {GoTo: {goal: {spot_at}}}]}}}\n"
             "  plain: {states: {a: {do: Wander}}}\n"
             "archetypes: {a: {brain: by_transition}, b: {brain: by_hook}, c: {brain: by_query}, d: {brain: plain}}\n"
             "spawns: [{archetype: a, count: 200}, {archetype: d, count: 200}, {archetype: b, count: 200}, {archetype: "
             "c, count: 20}]";
    const char *lua = "npcd.consideration('luck', {evaluate = function() return math.random() end})";
    Scene *serial = scripted_create(world, lua, NULL), *parallel = scripted_create(world, lua, NULL);
    for (uint32_t archetype = 1; archetype <= 4; archetype++)
        ck_assert(serial->content->brains.items[archetype].program->is_scripted == (archetype < 4));
    Executor *pool = thread_pool_create(3);
    for (int tick = 0; tick < 60; tick++) {
        sim_step(serial->sim, (Inputs){0}, NULL);
        sim_step(parallel->sim, (Inputs){0}, pool);
        EXPECT(sim_hash(serial->sim) == sim_hash(parallel->sim), "they differ at tick %d", tick);
    }
    ck_assert_str_eq(scripted_faults(parallel), "");
    thread_pool_destroy(pool);
    scene_destroy(serial);
    scene_destroy(parallel);
}

static const char SPINNERS[] = "npcd.action('Work', {start = function(me) while me.n > 0 do end "
                               "me.calls = me.calls + 1 return true end})";

TEST(thousands_that_loop_for_ever_take_a_bounded_share_and_starve_nobody)
{
    enum { SPINNER_COUNT = 2000, HEALTHY = 10, TICKS = 30, CALLS_IN_BUDGET = 10 };
    Scene *scene = scripted_create(
        KEYS "settings: {script_instructions: 10000, script_budget: 100000}\n"
             "archetypes: {bad: {brain: tree.xml, think_rate: 30, stationary: true, blackboard: {n: 1}},"
             " good: {brain: tree.xml, think_rate: 30}}\n"
             "spawns: [{archetype: bad, count: 2000}, {archetype: good, count: 10}]",
        SPINNERS, TREE("<Work/>"));
    for (int tick = 0; tick < TICKS; tick++) {
        uint64_t errors = ai_stats(scene->sim->ai).errors;
        scene_run(scene, 1);
        EXPECT(ai_stats(scene->sim->ai).errors - errors <= (uint64_t)2 * CALLS_IN_BUDGET, "too many ran in tick %d",
               tick);
    }
    for (uint32_t slot = SPINNER_COUNT; slot < SPINNER_COUNT + HEALTHY; slot++)
        ck_assert_double_eq(scripted_number(scene, slot, "calls"), TICKS);
    scene_destroy(scene);
}

TEST(those_that_have_overrun_do_not_hold_up_their_own_archetype_and_can_recover)
{
    enum { SPINNER_COUNT = 50 };
    Scene *scene =
        scripted_create(KEYS "settings: {script_instructions: 10000, script_budget: 100000}\n"
                             "archetypes: {a: {brain: tree.xml, think_rate: 30}}\nspawns: [{archetype: a, count: 60}]",
                        SPINNERS, TREE("<Work/>"));
    const Key *key = schema_find(&scene->content->ai.schema, "n");
    for (uint32_t slot = 0; slot < SPINNER_COUNT; slot++)
        entry_store(board_entry(ai_memory(scene->sim->ai, slot), key), key, value_integer(1));
    scene_run(scene, 10);
    double before = scripted_number(scene, SPINNER_COUNT, "calls");
    scene_run(scene, 20);
    ck_assert_double_eq(scripted_number(scene, SPINNER_COUNT, "calls") - before, 20);

    set_key(scene, "n", value_integer(0));
    scene_run(scene, 60);
    ck_assert_double_gt(scripted_number(scene, 0, "calls"), 30);
    scene_destroy(scene);
}
