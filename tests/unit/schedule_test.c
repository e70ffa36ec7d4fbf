/* Schedules and venues in the large, through reloads, and written wrongly. See also tests/scenarios/planners. */
#include "tests/unit/edit.h"
#include "tests/unit/wire.h"

#include "world/clock.h"

enum { WORLD_BYTES = 2048 };

static int64_t key_of(const Scene *scene, uint32_t slot, const char *name)
{
    const Ai *ai = scene->sim->ai;
    return entry_value(board_read(ai_memory(ai, slot), schema_find(&ai->def.schema, name))).integer;
}

static void run_to_hour(Scene *scene, double hour)
{
    do
        scene_run(scene, 1);
    while (fabs(clock_hour(scene->sim->world) - hour) > 1e-6);
}

/* An hour is ten ticks. */
static const char DAYS[] =
    "settings: {tick_rate: 10, day_length: 24s, start_hour: 4}\n"
    "blackboard: {sure: integer, even: integer, rare: integer, breaks: integer}\n"
    "schedules:\n"
    "  day:\n"
    "    blocks:\n"
    "      night: {from: '20:00', to: '08:00', do: {Sleep: 1h}}\n"
    "      work: {from: 8, to: 20, do: {Sleep: 1h}}\n"
    "    one_shots:\n"
    "      sure: {at: 9, within: 3:00, do: [{Script: sure += 1}, {Sleep: 500ms}]}\n"
    "      even: {at: 14, within: 3:00, chance: 0.5, do: [{Script: even += 1}, {Sleep: 500ms}]}\n"
    "      rare: {at: 14, within: 3:00, chance: 0.25, do: [{Script: rare += 1}, {Sleep: 500ms}]}\n"
    "machines:\n"
    "  fitful:\n"
    "    states:\n"
    "      on: {do: day, to: [{off: {after: 300ms}}]}\n"
    "      off: {enter: breaks += 1, do: {Sleep: 100ms}, to: on}\n"
    "archetypes: {clerk: {brain: %s}}\n"
    "spawns: [{archetype: clerk, count: 200}]\n";

enum { CLERKS = 200, DAY_COUNT = 50 };

static Scene *create_clerks(const char *brain)
{
    char world[WORLD_BYTES];
    snprintf(world, sizeof world, DAYS, brain);
    return stage_field(64, world, NULL);
}

static void expect_rates(Scene *scene)
{
    static const char *const NAMES[] = {"sure", "even", "rare"};
    int64_t so_far[CLERKS][COUNT_OF(NAMES)] = {0};
    int64_t totals[COUNT_OF(NAMES)] = {0};
    int64_t both = 0;
    for (int day = 0; day < DAY_COUNT; day++) {
        run_to_hour(scene, 4.0);
        for (uint32_t slot = 0; slot < CLERKS; slot++) {
            int64_t today[COUNT_OF(NAMES)];
            for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
                today[i] = key_of(scene, slot, NAMES[i]) - so_far[slot][i];
                EXPECT(today[i] <= 1, "NPC %u did '%s' more than once on day %d", slot, NAMES[i], day + 1);
                so_far[slot][i] += today[i];
                totals[i] += today[i];
            }
            both += today[1] * today[2];
        }
    }

    /* Four standard deviations, or more. */
    ck_assert_int_eq(totals[0], 10000);
    ck_assert_double_eq_tol((double)totals[1], 5000, 200);
    ck_assert_double_eq_tol((double)totals[2], 2500, 175);
    ck_assert_double_eq_tol((double)both, 1250, 135);
}

TEST(over_10000_agent_days_one_shots_fire_at_their_rates_and_at_most_once_a_day)
{
    Scene *scene = create_clerks("day");
    expect_rates(scene);
    scene_destroy(scene);
}

TEST(the_rates_are_the_same_for_a_routine_that_is_interrupted_all_day)
{
    Scene *scene = create_clerks("fitful");
    expect_rates(scene);
    ck_assert_int_gt(key_of(scene, 0, "breaks"), (int64_t)DAY_COUNT * 24);
    scene_destroy(scene);
}

static uint32_t count_in(const Scene *scene, const char *state)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < world_population(scene->sim->world, ENTITY_NPC); slot++)
        count += strcmp(stage_state(scene, slot), state) == 0;
    return count;
}

TEST(a_block_from_20_to_8_holds_at_23_and_at_3_and_costs_no_thought)
{
    Scene *scene = create_clerks("day");
    for (int day = 0; day < DAY_COUNT; day++) {
        run_to_hour(scene, 19.0);
        ck_assert_uint_eq(count_in(scene, "night"), 0);
        run_to_hour(scene, 23.0);
        ck_assert_uint_eq(count_in(scene, "night"), CLERKS);
        uint64_t thoughts = ai_stats(scene->sim->ai).thoughts;
        run_to_hour(scene, 3.0);
        ck_assert_uint_eq(count_in(scene, "night"), CLERKS);
        ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, thoughts);
    }
    scene_destroy(scene);
}

TEST(a_town_sets_off_over_many_ticks_and_walks_without_thinking)
{
    Scene *scene = stage_field(64,
                               "settings: {start_hour: 7.9}\n"
                               "venues: {mill: {at: [60, 0, 60], offsite: true}}\n"
                               "schedules: {day: {blocks: {work: {from: 8, to: 20, do: {Stay: mill}}}}}\n"
                               "archetypes: {clerk: {brain: day}}\n"
                               "spawns: [{archetype: clerk, count: 200, at: [15, 0, 15], radius: 12}]\n",
                               NULL);
    for (uint32_t at_work = 0; at_work < CLERKS;) {
        scene_run(scene, 1);
        EXPECT(count_in(scene, "work") <= at_work + 5, "%u set off at once", count_in(scene, "work") - at_work);
        EXPECT(clock_hour(scene->sim->world) < 8.26, "only %u have set off", at_work);
        at_work = count_in(scene, "work");
    }
    scene_run(scene, 2);
    uint64_t thoughts = ai_stats(scene->sim->ai).thoughts;
    scene_run(scene, 60);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, thoughts);
    ck_assert_float_gt(stage_speed(scene, 0), 0.5f);
    scene_destroy(scene);
}

static const char *lodgings(const char *venues, const char *venue)
{
    static char world[WORLD_BYTES];
    snprintf(
        world, sizeof world,
        "markers: {west: [4, 0, 10], east: [16, 0, 10], north: [10, 0, 16]}\n"
        "venues: {%s}\n"
        "schedules: {day: {retry: 1s, blocks: {rest: {do: {Stay: %s}}}}}\n"
        "archetypes: {lodger: {brain: day}}\n"
        "spawns: [{archetype: lodger, at: [6, 0, 10], radius: 0}, {archetype: lodger, at: [14, 0, 10], radius: 0}]\n",
        venues, venue);
    return world;
}

static Scene *settle_lodgers(const char *venues, const char *venue)
{
    Scene *scene = stage_field(20, lodgings(venues, venue), NULL);
    scene_run(scene, 300);
    return scene;
}

TEST(claims_go_by_name_through_a_reload)
{
    Scene *scene = settle_lodgers("bed: {at: [west, east], owned: true}", "bed");
    uint64_t hash = sim_hash(scene->sim);
    edit_apply(scene, lodgings("bed: {at: [west, east], owned: true}", "bed"), NULL);
    ck_assert_uint_eq(sim_hash(scene->sim), hash);

    SwapCounts counts =
        edit_apply(scene, lodgings("inn: {at: north}, bed: {at: [north, east, west], owned: true}", "bed"), NULL);
    ck_assert_uint_eq(counts.restarted, 0);
    ck_assert_uint_eq(claims_agent_count(&scene->sim->ai->claims, 0), 0);
    ck_assert_uint_eq(claims_agent_count(&scene->sim->ai->claims, 1), 2);

    /* The one whose bed is taken away finds another, and the other is not disturbed. */
    edit_apply(scene, lodgings("bed: {at: [north, east], owned: true}", "bed"), NULL);
    ck_assert_uint_eq(claims_agent_count(&scene->sim->ai->claims, 0), 1);
    scene_run(scene, 300);
    ck_assert_float_lt(stage_distance(scene, 0, (Vec3){10, 0, 16}), 1.0f);
    ck_assert_float_lt(stage_distance(scene, 1, (Vec3){16, 0, 10}), 1.0f);
    scene_destroy(scene);
}

TEST(a_reload_that_lowers_a_capacity_turns_some_out)
{
    Scene *scene = settle_lodgers("inn: {at: north, capacity: 2}", "inn");
    ck_assert_uint_eq(count_in(scene, "rest"), 2);
    edit_apply(scene, lodgings("inn: {at: north}", "inn"), NULL);
    scene_run(scene, 10);
    ck_assert_uint_eq(claims_agent_count(&scene->sim->ai->claims, 0), 1);
    ck_assert_uint_eq(count_in(scene, "rest"), 1);
    scene_destroy(scene);
}

TEST(those_off_site_are_hidden_from_clients_until_a_reload_brings_them_back)
{
    Scene *scene = settle_lodgers("mine: {at: north, offsite: true}", "mine");
    const Sim *sim = scene->sim;
    EntityId id = entities_id(&sim->world->entities, 0);
    ck_assert(entities_is_alive(&sim->world->entities, id) && !published_exists(&sim->published, id));
    ck_assert_uint_eq(sim->world->grid.count, 0);

    edit_apply(scene, lodgings("inn: {at: west}, mine: {at: north, offsite: true}", "mine"), NULL);
    scene_run(scene, 2);
    ck_assert(!published_exists(&sim->published, id));

    edit_apply(scene, lodgings("mine: {at: north, capacity: 2}", "mine"), NULL);
    scene_run(scene, 2);
    ck_assert(published_exists(&sim->published, id));
    ck_assert_uint_eq(sim->world->grid.count, 2);
    scene_destroy(scene);
}

TEST(a_client_on_a_lossy_link_sees_one_go_off_site_and_come_back_and_knows_the_hour)
{
    Wire *wire = wire_create(
        scene_field(20),
        "settings: {day_length: 12s, start_hour: 5}\n"
        "venues: {mine: {at: [9, 0, 9], offsite: true}}\n"
        "schedules:\n"
        "  day: {spread: 0, blocks: {dig: {from: 8, to: 16, do: {Stay: mine}},\n"
        "                            dither: {from: 18, to: 2, do: {Stay: {venue: mine, duration: 1ms}}}}}\n"
        "archetypes: {miner: {brain: day}}\n"
        "spawns: [{archetype: miner, at: [9, 0, 9], radius: 0}, {archetype: player, at: [3, 0, 3]}]\n",
        1);
    NpcdSession *session = wire_join(wire, 0, 1372);
    wire->loss = 0.2f;
    for (int hours = 1; hours <= 72; hours++) {
        wire_run(wire, 15);
        int hour = (5 + hours) % 24;
        bool is_seen = npcd_session_find(session, 0, 1) != NULL;
        EXPECT(!(hour > 9 && hour < 16 && is_seen), "it is seen at %d", hour);
        EXPECT(!(hour > 3 && hour < 8 && !is_seen), "it is not seen at %d", hour);
        EXPECT(hour == 0 || fabsf(npcd_session_hour(session) - (float)hour) < 0.5f, "the clock is wrong at %d", hour);
    }
    wire_expect_clean(session);
    wire_destroy(wire);
}

TEST(a_halt_at_any_tick_leaves_no_claim_no_move_and_nobody_off_site)
{
    Scene *scene = stage_field(20,
                               "venues: {seat: {at: [8, 0, 5]}, mine: {at: [5, 0, 5], offsite: true}}\n"
                               "schedules:\n"
                               "  day: {blocks: {all: {do: {Reserve: {venue: seat, do: errands}}}}}\n"
                               "machines:\n"
                               "  errands:\n"
                               "    states:\n"
                               "      sit: {do: {Visit: {venue: seat, do: {Sleep: 200ms}}}, to: dig}\n"
                               "      dig: {do: {Stay: {venue: mine, duration: 500ms}}, to: sit}\n"
                               "archetypes: {clerk: {brain: day, speed: {walk: 4}}}\n"
                               "spawns: [{archetype: clerk, at: [5, 0, 5]}]\n",
                               NULL);
    World *world = scene->sim->world;
    const Claims *claims = &scene->sim->ai->claims;
    uint32_t off_site = 0, walking = 0;
    for (uint32_t ticks = 1; ticks < 120; ticks++) {
        scene_run(scene, ticks);
        off_site += !world->entities.is_on_site[0];
        walking += world->movers.status[0] == MOVE_RUNNING;
        ai_halt(scene->sim->ai, world, entities_id(&world->entities, 0));
        EXPECT(claims_agent_count(claims, 0) + claims_agent_count(claims, 1) == 0, "held after %u ticks", ticks);
        EXPECT(world->entities.is_on_site[0] && world->movers.status[0] != MOVE_RUNNING, "after %u ticks", ticks);
    }
    ck_assert(off_site > 0 && walking > 0);
    scene_destroy(scene);
}

TEST(a_schedule_says_why_it_chose)
{
    Scene *scene = create_clerks("day");
    const Journal *journal = ai_keep_journal(scene->sim->ai, entities_id(&scene->sim->world->entities, 0));
    run_to_hour(scene, 9.4);
    char all[WORLD_BYTES * 4] = "";
    for (uint32_t i = 0; journal_at(journal, i); i++)
        decision_describe(journal_at(journal, i), all + strlen(all), sizeof all - strlen(all));
    EXPECT_CONTAINS(all, "chose work, as it is 08:");
    EXPECT_CONTAINS(all, "chose sure, as it is 09:");
    scene_destroy(scene);
}

TEST(mistakes_are_reported_where_they_are)
{
    static const char *const CASES[][2] = {
        {"schedules: {d: {blocks: {b: {from: '8:60', do: Wander}}}}", "1:36: from must be hours and minutes"},
        {"schedules: {d: {blocks: {b: {to: 25, do: Wander}}}}", "1:34: to must be hours and minutes"},
        {"schedules: {d: {blocks: {b: {to: 9}}}}", "a block needs 'do'"},
        {"schedules: {d: {blocks: {b: 3}}}", "a block"},
        {"schedules: {d: {one_shots: {b: {do: Wander}}}}", "a one-shot needs 'at'"},
        {"schedules: {d: {one_shots: {b: {at: 1, chance: 2, do: Wander}}}}", "chance must be"},
        {"schedules: {d: {blocks: {b: {do: Wander}}, emergencies: {e: {do: Wander}}}}", "an emergency needs 'when'"},
        {"schedules: {d: {blocks: {b: {do: Wander}}, one_shots: {b: {at: 1, do: Wander}}}}", "has another 'b'"},
        {"schedules: {d: {}}", "'d' has nothing to do"},
        {"schedules: {d: {blocks: {b: {do: d}}}}", "'d'"},
        {"venues: {bed: {at: [1, 0, 1]}}\nschedules: {d: {blocks: {b: {do: {Stay: bad}}}}}", "there is no venue 'bad'"},
        {"venues: {bed: {at: cot_*}}", "1:20: there is no marker 'cot_*'"},
        {"venues: {bed: {at: []}}", "1:20: at "},
        {"venues: {bed: {owned: true}}", "a venue needs 'at'"},
    };
    Scene *scene = stage_field(20, "settings: {seed: 1}", NULL);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Reload *reload = edit_prepare(scene, NULL, CASES[i][0], NULL);
        EXPECT(reload->verdict == RELOAD_HAS_ERRORS, "no error in %s", CASES[i][0]);
        EXPECT_CONTAINS(reload->diagnostics.lines.items[0], CASES[i][1]);
        reload_destroy(reload);
    }
    scene_destroy(scene);
}
