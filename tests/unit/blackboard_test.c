/* Declared keys, those that squads and the world share, events, and what expressions know of the world. */
#include "tests/unit/dry_run.h"

#include "ai/probe.h"
#include "tests/unit/stage.h"

#define FOR_EVER "<Sleep msec='999s'/>"

static const char *key_of(const Scene *scene, uint32_t slot, const char *name)
{
    static TextBuffer buffer;
    const Sim *sim = scene->sim;
    EntityId id = entities_id(&sim->world->entities, slot);
    for (uint32_t i = 0; probe_key_at(sim->ai, sim->world, id, i); i++) {
        const Key *key = probe_key_at(sim->ai, sim->world, id, i);
        if (strcmp(key->name, name) == 0)
            return value_describe(probe_read(sim->ai, id, key), &buffer);
    }
    return "no such key";
}

static void write_key(Scene *scene, uint32_t slot, const char *name, Value value)
{
    Sim *sim = scene->sim;
    Problem problem;
    const Key *key = schema_find(&scene->content->ai.schema, name);
    ck_assert(probe_write(sim->ai, sim->world, entities_id(&sim->world->entities, slot), key, value, &problem));
}

TEST(declared_keys_start_with_their_own_or_their_archetypes_values_and_keep_their_types)
{
    Scene *scene = stage_field(
        20,
        "constants: {FULL: 30}\n"
        "blackboard: {alert: bool, ammo: {type: integer, initial: FULL}, pause: {type: number, initial: 500ms},\n"
        "             mood: text, foe: entity, post: {type: position, initial: [1, 2, 3]}, spot: position}\n"
        "archetypes: {npc: {brain: tree.xml, stationary: true, blackboard: {ammo: 5, mood: 007}}, idler: {}}\n"
        "spawns: [{archetype: npc, at: [5, 0, 5]}, {archetype: idler}]",
        TREE("<Sequence>" SCRIPT(
            "alert = 7; pause = 2; ammo -= 1; spot = self") "<Sleep msec='1s'/><UnsetBlackboard key='ammo'/>" FOR_EVER
                                                            "</Sequence>"));
    static const char *const AT_FIRST[][2] = {{"alert", "0"},    {"ammo", "30"},    {"pause", "0.5"},   {"mood", "''"},
                                              {"foe", "nobody"}, {"post", "1;2;3"}, {"spot", "nowhere"}};
    for (size_t i = 0; i < COUNT_OF(AT_FIRST); i++)
        ck_assert_str_eq(key_of(scene, 1, AT_FIRST[i][0]), AT_FIRST[i][1]);

    scene_run(scene, 10);
    ck_assert_str_eq(key_of(scene, 0, "alert"), "1");
    ck_assert_str_eq(key_of(scene, 0, "ammo"), "4");
    ck_assert_str_eq(key_of(scene, 0, "mood"), "'007'");
    ck_assert_str_eq(key_of(scene, 0, "spot"), "5;0;5");
    scene_run(scene, 30);
    ck_assert_str_eq(key_of(scene, 0, "ammo"), "5");
    scene_destroy(scene);
}

#define SQUADS                                                                                             \
    "blackboard: {go: bool, alarm: {type: bool, scope: squad}, total: {type: integer, scope: world},\n"    \
    "             last: {type: entity, scope: world}, foe: entity, focus: {type: entity, scope: squad}}\n" \
    "archetypes: {npc: {brain: tree.xml, think_rate: 30}}\n"                                               \
    "spawns: [{archetype: npc, count: 2, squad: red}, {archetype: npc, count: 600}, {archetype: npc, squad: red}]"

enum { RED_LAST = 602, BLUE = 2, SQUAD_NPCS = 603 };

TEST(a_squads_key_wakes_its_watchers_on_the_next_tick_and_nobody_else)
{
    Scene *scene = stage_field(60, SQUADS,
                               TREE("<Fallback><Observe if='alarm'><Sleep name='roused' msec='999s'/></Observe>"
                                    "<Observe if='go'><Sequence>" SCRIPT("alarm = true") FOR_EVER
                                    "</Sequence></Observe>" FOR_EVER "</Fallback>"));
    scene_run(scene, 100);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, SQUAD_NPCS);

    write_key(scene, 0, "go", value_integer(true));
    scene_run(scene, 1);
    ck_assert_str_eq(key_of(scene, RED_LAST, "alarm"), "1");
    ck_assert_str_eq(stage_state(scene, RED_LAST), "Sleep");
    scene_run(scene, 1);
    ck_assert_str_eq(stage_state(scene, 0), "roused");
    ck_assert_str_eq(stage_state(scene, RED_LAST), "roused");
    ck_assert_str_eq(key_of(scene, BLUE, "alarm"), "0");
    scene_run(scene, 100);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, SQUAD_NPCS + 1 + 3);
    scene_destroy(scene);
}

TEST(additions_to_a_shared_key_in_one_tick_all_count_and_of_plain_writes_the_last_slots_wins)
{
    Scene *scene = stage_field(60, SQUADS, TREE("<Sequence>" SCRIPT("total += 2; last = self") FOR_EVER "</Sequence>"));
    scene_run(scene, 3);
    ck_assert_str_eq(key_of(scene, 0, "total"), "1206");
    ck_assert_uint_eq(ai_stats(scene->sim->ai).commands_refused, 0);
    scene_destroy(scene);

    scene = stage_field(60, SQUADS, TREE("<Sequence>" SCRIPT("last = self") FOR_EVER "</Sequence>"));
    scene_run(scene, 1);
    ck_assert_str_eq(key_of(scene, 0, "last"), "entity 603");
    scene_destroy(scene);
}

TEST(an_event_reaches_the_sender_its_squad_or_everyone)
{
    static const struct {
        const char *audience;
        bool reaches_squad, reaches_others;
    } CASES[] = {{"self", false, false}, {"squad", true, false}, {"world", true, true}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char tree[512];
        snprintf(tree, sizeof tree,
                 TREE("<Sequence><Raise event='call' to='%s' _skipIf='!go'/><WaitForEvent event='call'/>"
                      "<Sleep name='heard' msec='999s'/></Sequence>"),
                 CASES[i].audience);
        Scene *scene = stage_field(60, SQUADS, tree);
        write_key(scene, 0, "go", value_integer(true));
        scene_run(scene, 2);
        ck_assert_str_eq(stage_state(scene, 0), "heard");
        ck_assert_str_eq(stage_state(scene, RED_LAST), CASES[i].reaches_squad ? "heard" : "WaitForEvent");
        ck_assert_str_eq(stage_state(scene, BLUE), CASES[i].reaches_others ? "heard" : "WaitForEvent");
        scene_destroy(scene);
    }
}

TEST(every_key_that_holds_an_entity_clears_when_it_is_gone_and_a_newcomer_in_its_slot_is_not_mistaken_for_it)
{
    Scene *scene = stage_field(
        60, SQUADS,
        TREE("<Sequence><Precondition if='go' else='RUNNING'>" SCRIPT(
            "own := last = focus = foe = nearest('player', 99)") "</Precondition>"
                                                                 "<Sleep name='watching' msec='999s' _while='own && "
                                                                 "distance(own) < 99'/><Sleep name='alone' "
                                                                 "msec='999s'/></Sequence>"));
    uint32_t slot = stage_join(scene);
    write_key(scene, 0, "go", value_integer(true));
    stage_await(scene, "watching", 1);
    ck_assert_str_eq(key_of(scene, RED_LAST, "focus"), "entity 604");

    Input inputs[] = {{.kind = INPUT_LEAVE}, {.kind = INPUT_JOIN}};
    sim_step(scene->sim, (Inputs){inputs, COUNT_OF(inputs)}, NULL);
    ck_assert_int_eq(scene->sim->world->entities.kind[slot], ENTITY_PLAYER);
    static const char *const KEYS[] = {"own", "foe", "focus", "last"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        ck_assert_str_eq(key_of(scene, 0, KEYS[i]), "nobody");
    ck_assert_str_eq(stage_state(scene, 0), "alone");
    ck_assert_uint_eq(ai_stats(scene->sim->ai).errors, 0);
    scene_destroy(scene);
}

#define PAIR                                                             \
    "markers: {well: [5, 0, 15]}\n"                                      \
    "doors: {gate: {at: [15, 0, 15], size: [2, 3, 1], state: locked}}\n" \
    "routes: {long: {points: [[2, 0, 2], [9, 0, 2], [9, 0, 9]]},\n"      \
    "         short: {points: [[2, 0, 9], [4, 0, 9]]}}\n"                \
    "archetypes: {npc: {brain: tree.xml}, post: {stationary: true}}\n"   \
    "spawns: [{archetype: npc, at: [5, 0, 5], yaw: 0}, {archetype: post, at: [9, 0, 5]}]"

TEST(facts_and_functions_describe_the_world)
{
    static const char *const TRUTHS[] = {
        "abs(distance(nearest('post')) - 4) < 0.1 && distance('well', nearest('post')) > 10.7",
        "!nearest('post', 3) && distance(nearest('player')) > 1e300",
        "count_near('post') == 1 && count_near('npc') == 0",
        "abs(angle(nearest('post')) - 90) < 1 && angle('well') < 1",
        "is_a(self, 'npc') && !is_a(nobody, 'npc')",
        "here == home && round(x_of(here)) == 5 && z_of('1;2;3') == 3 && speed == 0",
        "door('gate') == 'locked' && line_of_sight('well') && !line_of_sight(nobody)",
    };
    for (size_t i = 0; i < COUNT_OF(TRUTHS); i++) {
        char tree[512];
        snprintf(tree, sizeof tree, TREE("<Sleep name='true' msec='9s' _while=\"%s\"/>"), TRUTHS[i]);
        Scene *scene = stage_field(20, PAIR, tree);
        scene_run(scene, 1);
        EXPECT(strcmp(stage_state(scene, 0), "true") == 0, "%s is false", TRUTHS[i]);
        scene_destroy(scene);
    }
}

TEST(moves_take_their_targets_from_keys_and_expressions)
{
    static const struct {
        const char *tree, *ending;
        Vec3 place;
    } CASES[] = {
        {ONCE(SCRIPT("g := point(15, 0, 5)") "<GoTo goal='{g}'/>"), "arrived", {15, 0, 5}},
        {ONCE(SCRIPT("g := 'well'") "<GoTo goal='{g}'/><GoTo goal='{home}' gait='run'/>"), "arrived", {5, 0, 5}},
        {ONCE("<Follow target=\"{nearest('post')}\" arrive='{2 - 1}'/>"), "arrived", {9, 0, 5}},
        {ONCE("<GoTo goal='{nowhere}'/>"), "unreachable", {5, 0, 5}},
        {ONCE("<Follow target='{nobody}'/>"), "cancelled", {5, 0, 5}},
        {ONCE(SCRIPT("r := 'long'") "<Parallel><Patrol route='{r}' laps='1'/><Delay delay_msec='9s'>" SCRIPT(
             "r = 'short'") "</Delay></Parallel>"),
         "arrived",
         {2, 0, 2}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Scene *scene = stage_field(20, PAIR, CASES[i].tree);
        stage_await(scene, CASES[i].ending, 40);
        EXPECT(stage_distance(scene, 0, CASES[i].place) < 1.05f, "case %zu ended at %g;%g", i,
               stage_position(scene, 0).x, stage_position(scene, 0).z);
        ck_assert_uint_eq(ai_stats(scene->sim->ai).errors, 0);
        scene_destroy(scene);
    }
}

TEST(a_live_port_with_a_bad_value_fails_its_node_and_is_reported_once_for_a_crowd)
{
    Scene *scene = stage_field(
        60, SQUADS,
        TREE("<Fallback><Sequence>" SCRIPT("g := 'wel'") "<GoTo goal='{g}'/></Sequence>" FOR_EVER "</Fallback>"));
    scene_run(scene, 1);
    Fault faults[16];
    ck_assert_uint_eq(ai_stats(scene->sim->ai).errors, SQUAD_NPCS);
    ck_assert_uint_eq(ai_take_faults(scene->sim->ai, faults, COUNT_OF(faults)), 1);
    EXPECT_CONTAINS(faults[0].problem.text, "GoTo: 'wel' names nothing");
    ck_assert_uint_eq(ai_take_faults(scene->sim->ai, faults, COUNT_OF(faults)), 0);
    ck_assert_str_eq(stage_state(scene, 0), "Sleep");
    scene_destroy(scene);
}

TEST(a_bad_declaration_is_refused_with_its_place_and_a_remedy)
{
    static const char *const CASES[][2] = {
        {"blackboard: {a: float}",
         "w.yaml:1:17: the type of 'a' must be bool, integer, number, text, entity or position"},
        {"blackboard: {a: {type: bool, scop: world}}", "did you mean 'scope'?"},
        {"blackboard: {a: {scope: world}}", "a key needs 'type'"},
        {"blackboard: {a: {type: integer, initial: 1.5}}", "'a' cannot start with this: 1.5 is not a whole number"},
        {"blackboard: {a: {type: position, initial: [1, 2]}}", "must be a point"},
        {"blackboard: {a-b: bool}", "an expression could not name the key 'a-b'"},
        {"constants: {a: 1}\nblackboard: {a: bool}", "'a' is also a constant"},
        {"constants: {a: [1]}", "a constant must be a single value"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_complaint(CASES[i][0], "<AlwaysSuccess/>", CASES[i][1]);
}
