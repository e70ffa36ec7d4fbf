/* What a reload does to what agents know and are doing. */
#include "tests/unit/edit.h"

#include "ai/probe.h"
#include "server/host/thread_pool.h"

#define FOR_EVER "<Sleep msec='999000'/>"
#define GUARDS(count) "archetypes: {guard: {brain: tree.xml}}\nspawns: [{archetype: guard, count: " #count "}]\n"

static EntityId id_at(const Scene *scene, uint32_t slot)
{
    return entities_id(&scene->sim->world->entities, slot);
}

static const Key *key_named(const Scene *scene, const char *name)
{
    const Key *key = schema_find(&scene->content->ai.schema, name);
    EXPECT(key, "no key '%s' is declared", name);
    return key;
}

static Value read_key(const Scene *scene, uint32_t slot, const char *name)
{
    return probe_read(scene->sim->ai, id_at(scene, slot), key_named(scene, name));
}

static int64_t number_in(const Scene *scene, uint32_t slot, const char *name)
{
    return (int64_t)value_number(read_key(scene, slot, name));
}

static void write_key(Scene *scene, uint32_t slot, const char *name, Value value)
{
    Problem problem;
    EXPECT(probe_write(scene->sim->ai, scene->sim->world, id_at(scene, slot), key_named(scene, name), value, &problem),
           "%s", problem.text);
}

#define DUTY(action)                                             \
    "<root main_tree_to_execute='Main'><BehaviorTree ID='Main'>" \
    "<SubTree ID='Duty' _autoremap='true'/></BehaviorTree>"      \
    "<BehaviorTree ID='Duty'><Sequence><Script code='starts += 1'/>" action "</Sequence></BehaviorTree></root>"
#define TALLY "blackboard: {starts: integer, halts: integer}\n"

TEST(an_edited_subtree_halts_each_of_200_agents_once_under_the_old_content)
{
    Scene *scene = stage_field(200, TALLY GUARDS(200),
                               DUTY("<Wander name='stroll' min_distance='40' max_distance='90' "
                                    "_onHalted='halts += 1'/>"));
    scene_run(scene, 30);
    const Movers *movers = &scene->sim->world->movers;
    for (uint32_t slot = 0; slot < 200; slot++)
        EXPECT(movers->status[slot] == MOVE_RUNNING, "%u is not walking", slot);

    SwapCounts counts =
        edit_apply(scene, TALLY GUARDS(200), DUTY("<Sleep name='rest' msec='9000' _onHalted='halts += 100'/>"));
    ck_assert(counts.restarted == 200 && counts.kept == 0);
    scene_run(scene, 1);
    for (uint32_t slot = 0; slot < 200; slot++) {
        EXPECT(movers->status[slot] == MOVE_CANCELLED, "%u still has its move", slot);
        EXPECT(number_in(scene, slot, "starts") == 2 && number_in(scene, slot, "halts") == 1, "%u miscounted", slot);
        EXPECT(strcmp(stage_state(scene, slot), "rest") == 0, "%u is '%s'", slot, stage_state(scene, slot));
    }
    scene_destroy(scene);
}

TEST(one_that_is_removed_is_halted_first)
{
    static const char BRAIN[] = TREE("<Sleep msec='999000' _onHalted='halts += 1'/>");
    Scene *scene = stage_field(20, "blackboard: {halts: {type: integer, scope: world}}\n" GUARDS(5), BRAIN);
    scene_run(scene, 5);
    edit_apply(scene, "blackboard: {halts: {type: integer, scope: world}}\n" GUARDS(2), BRAIN);
    ck_assert_int_eq(number_in(scene, 0, "halts"), 3);
    scene_destroy(scene);
}

#define GUARD_SPAWN "spawns: [{archetype: guard}]\n"

TEST(an_unchanged_brain_runs_on_though_keys_states_and_archetypes_move)
{
    static const char BRAIN[] = TREE("<Sequence><Script code='own := 7; starts += 1'/><Sleep name='nap' msec='2000'/>"
                                     "<Script code='halts := own'/><Sleep name='up' msec='999000'/></Sequence>");
    Scene *scene = stage_field(20, TALLY GUARDS(1), BRAIN);
    stage_await(scene, "nap", 1);
    scene_run(scene, 29);

    char retyped[sizeof BRAIN + 32];
    snprintf(retyped, sizeof retyped, "<!-- a remark -->\n\n%s", BRAIN);
    SwapCounts counts = edit_apply(scene,
                                   "blackboard: {motto: text, halts: integer, starts: integer}\n"
                                   "machines: {cat: {states: {prowl: , purr: }}}\n"
                                   "archetypes: {cat: {brain: cat}, guard: {brain: tree.xml}}\n" GUARD_SPAWN,
                                   retyped);
    ck_assert_uint_eq(counts.kept, 1);
    ck_assert_str_eq(scene->content->states.items[scene->sim->ai->brains.state[0]], "nap");
    scene_run(scene, 30);
    ck_assert_str_eq(stage_state(scene, 0), "nap");
    scene_run(scene, 1);
    ck_assert_str_eq(stage_state(scene, 0), "up");
    ck_assert(number_in(scene, 0, "starts") == 1 && number_in(scene, 0, "halts") == 7);
    scene_destroy(scene);
}

TEST(declared_keys_keep_their_values_only_with_their_name_scope_and_type)
{
    Scene *scene = stage_field(20,
                               "blackboard: {motto: text, friend: entity, gold: integer, rank: integer, fame: integer,"
                               " alarm: {type: number, scope: world}}\n" GUARDS(2),
                               TREE(FOR_EVER));
    write_key(scene, 0, "motto", value_text("ever watchful"));
    write_key(scene, 0, "friend", value_entity(id_at(scene, 1)));
    static const char *const NUMBERS[] = {"gold", "rank", "fame", "alarm"};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        write_key(scene, 0, NUMBERS[i], value_integer(5));

#define EDITED                                                                                        \
    "blackboard: {calm: {type: bool, scope: world}, alarm: {type: number, scope: world}, rank: bool," \
    " fame: {type: integer, scope: squad}, gold: {type: integer, initial: 9}, friend: entity, motto: text}\n"
    edit_apply(scene, EDITED GUARDS(2), TREE("<Sleep msec='1'/>"));
    TextBuffer buffer;
    ck_assert_str_eq(value_describe(read_key(scene, 0, "motto"), &buffer), "'ever watchful'");
    ck_assert(entity_id_equal(read_key(scene, 0, "friend").entity, id_at(scene, 1)));
    ck_assert(number_in(scene, 0, "gold") == 5 && number_in(scene, 0, "alarm") == 5);
    ck_assert(number_in(scene, 0, "rank") == 0 && number_in(scene, 0, "fame") == 0);
    ck_assert_int_eq(number_in(scene, 1, "gold"), 9);

    edit_apply(scene, EDITED GUARDS(1), TREE("<Sleep msec='1'/>"));
    scene_run(scene, 1);
    ck_assert(entity_id_is_nobody(read_key(scene, 0, "friend").entity));
    scene_destroy(scene);
}

static const char ON_ALERT[] = TREE("<Fallback><Observe if='alert'><Sleep name='up' msec='999000'/></Observe>"
                                    "<Sleep name='nap' msec='999000'/></Fallback>");

TEST(a_sleeper_still_wakes_for_a_watched_key_that_has_moved)
{
    Scene *scene = stage_field(20, "blackboard: {alert: bool}\n" GUARDS(1), ON_ALERT);
    stage_await(scene, "nap", 1);
    ck_assert_uint_eq(edit_apply(scene, "blackboard: {a: text, b: text, alert: bool}\n" GUARDS(1), ON_ALERT).kept, 1);
    scene_run(scene, 5);
    write_key(scene, 0, "alert", value_integer(1));
    scene_run(scene, 1);
    ck_assert_str_eq(stage_state(scene, 0), "up");
    scene_destroy(scene);
}

TEST(a_new_first_value_wakes_those_who_watch_the_key)
{
    static const char *const SCOPES[] = {"agent", "squad", "world"};
    for (size_t i = 0; i < COUNT_OF(SCOPES); i++) {
        char worlds[2][256];
        for (int initial = 0; initial < 2; initial++)
            snprintf(worlds[initial], sizeof worlds[0],
                     "blackboard: {alert: {type: bool, scope: %s, initial: %d}}\n" GUARDS(1), SCOPES[i], initial);
        Scene *scene = stage_field(20, worlds[0], ON_ALERT);
        stage_await(scene, "nap", 1);
        ck_assert_uint_eq(edit_apply(scene, worlds[1], ON_ALERT).kept, 1);
        scene_run(scene, 1);
        ck_assert_str_eq(stage_state(scene, 0), "up");
        scene_destroy(scene);
    }
}

#define LISTENER "guard: {states: {nap: {to: [{fed: {on: dinner}}, {up: {on: horn}}]}, up: , fed: }}"

TEST(an_event_that_is_on_its_way_arrives_under_its_new_number)
{
    Scene *scene = stage_field(20, "machines: {" LISTENER "}\narchetypes: {guard: {brain: guard}}\n" GUARD_SPAWN, NULL);
    stage_await(scene, "nap", 1);
    EventId horn = names_find(&scene->content->events, "horn");
    probe_raise(scene->sim->ai, scene->sim->world, NOBODY, SCOPE_WORLD, horn);
    edit_apply(scene,
               "machines: {" LISTENER "}\narchetypes: {herald: {brain: tree.xml}, guard: {brain: guard}}\n" GUARD_SPAWN,
               TREE("<Sequence><Raise event='horn'/><Raise event='dinner'/></Sequence>"));
    ck_assert_uint_eq(names_find(&scene->content->events, "dinner"), horn);
    scene_run(scene, 1);
    ck_assert_str_eq(stage_state(scene, 0), "up");
    scene_destroy(scene);
}

#define LOOT(spawns) \
    "blackboard: {loot: {type: integer, scope: squad}}\narchetypes: {rat: , cat: }\nspawns: [" spawns "]"

TEST(squads_keep_their_keys_by_name_or_with_their_spawn)
{
    Scene *scene = stage_field(20,
                               LOOT("{archetype: rat, name: a, squad: north}, {archetype: rat, name: b, squad: south},"
                                    "{archetype: rat}, {archetype: rat, count: 2}"),
                               NULL);
    for (uint32_t slot = 0; slot < 4; slot++)
        write_key(scene, slot, "loot", value_integer(10 + slot));
    edit_apply(scene,
               LOOT("{archetype: cat, squad: south}, {archetype: rat, name: b, squad: north},"
                    "{archetype: rat, count: 2}, {archetype: rat}, {archetype: rat, name: a}"),
               NULL);
    static const int64_t EXPECTED[] = {0, 10, 12, 13, 13, 11};
    for (uint32_t slot = 0; slot < COUNT_OF(EXPECTED); slot++)
        EXPECT(number_in(scene, slot, "loot") == EXPECTED[slot], "slot %u has %d", slot,
               (int)number_in(scene, slot, "loot"));
    scene_destroy(scene);
}

TEST(an_archetype_can_gain_a_brain_and_lose_it)
{
    static const char BRAINLESS[] = "archetypes: {guard: }\n" GUARD_SPAWN;
    Scene *scene = stage_field(20, BRAINLESS, NULL);
    const Journal *journal = ai_keep_journal(scene->sim->ai, id_at(scene, 0));
    edit_apply(scene, GUARDS(1), TREE("<Wander name='stroll'/>"));
    stage_await(scene, "stroll", 0.1f);
    ck_assert_str_eq(journal_at(journal, 0)->subject, "stroll");

    edit_apply(scene, BRAINLESS, NULL);
    scene_run(scene, 30);
    ck_assert_str_eq(stage_state(scene, 0), "idle");
    ck_assert_float_eq(stage_speed(scene, 0), 0.0f);
    ck_assert_uint_gt(ai_stats(scene->sim->ai).thoughts, 0);
    scene_destroy(scene);
}

/* Each state counts itself in and out of the world's `open`, which must come to one for each NPC that has begun. */
#define COUNTED "enter: 'open += 1; begun = true', exit: 'open -= 1; begun = false'"

static void draw_world(Random *random, char *text, size_t capacity)
{
    static const char *const KEYS[] = {"", "motto: text, ", "spot: {type: position, scope: squad}, foe: entity, "};
    static const char *const TASKS[] = {"Wander", "{Sleep: {msec: 300}}", "{Follow: {target: guard}}",
                                        "{DropObstacle: {radius: 0.5, height: 1, ahead: 2, lasts: 1s}}",
                                        "[{Wait: {max: 1s}}, Despawn]"};
    static const char *const BODIES[] = {"", "size: ogre", "stationary: true", "speed: {walk: 3}", "radius: 0.2"};
    static const char *const FIRSTS[] = {"", "owl: , ", "owl: {brain: m}, "};
    uint32_t draws[8];
    for (size_t i = 0; i < COUNT_OF(draws); i++)
        draws[i] = random_below(random, 300);
    snprintf(text, capacity,
             "settings: {max_players: 1, path_budget: 200}\nlevel: {sizes: {ogre: {radius: 1}}}\n"
             "blackboard: {%sbegun: bool, open: {type: integer, scope: world}}\n"
             "machines: {m: {states: {a: {" COUNTED ", do: %s, to: [{b: {after: 500ms}}]},\n"
             "                        b: {" COUNTED ", do: Wander, to: [{a: {after: 1s}}]}}}}\n"
             "archetypes: {%sguard: {brain: m, %s}, rat: {brain: m, %s}}\n"
             "spawns: [{archetype: guard, count: %u, respawn: 1s}, {archetype: rat, count: %u, squad: s%u}]",
             KEYS[draws[0] % COUNT_OF(KEYS)], TASKS[draws[1] % COUNT_OF(TASKS)], FIRSTS[draws[2] % COUNT_OF(FIRSTS)],
             BODIES[draws[3] % COUNT_OF(BODIES)], BODIES[draws[4] % COUNT_OF(BODIES)], draws[5] % 12, draws[6] % 12,
             draws[7] % 2);
}

static void expect_each_start_matched(const Scene *scene, uint32_t avatar, uint64_t seed)
{
    const Entities *entities = &scene->sim->world->entities;
    int64_t begun = 0;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++)
        begun += entities->kind[slot] == ENTITY_NPC && number_in(scene, slot, "begun");
    EXPECT(number_in(scene, avatar, "open") == begun, "seed %d: %d are open, of %d", (int)seed,
           (int)number_in(scene, avatar, "open"), (int)begun);
}

TEST(random_edits_match_every_start_and_give_one_state_at_any_thread_count)
{
    char *town = scene_town(32);
    Executor *pool = thread_pool_create(3);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Random random = {seed};
        char world[1024];
        draw_world(&random, world, sizeof world);
        Scene *scenes[] = {scene_create(town, world, NULL), scene_create(town, world, NULL)};
        uint32_t avatar = stage_join(scenes[0]);
        stage_join(scenes[1]);
        for (int edit = 0; edit < 30; edit++) {
            draw_world(&random, world, sizeof world);
            edit_apply(scenes[0], world, NULL);
            edit_apply(scenes[1], world, NULL);
            expect_each_start_matched(scenes[0], avatar, seed);
            for (uint32_t ticks = 1 + random_below(&random, 25); ticks > 0; ticks--) {
                sim_step(scenes[0]->sim, (Inputs){0}, NULL);
                sim_step(scenes[1]->sim, (Inputs){0}, pool);
            }
            EXPECT(sim_hash(scenes[0]->sim) == sim_hash(scenes[1]->sim), "seed %d differs", (int)seed);
        }
        scene_destroy(scenes[0]);
        scene_destroy(scenes[1]);
    }
    thread_pool_destroy(pool);
    free(town);
}
