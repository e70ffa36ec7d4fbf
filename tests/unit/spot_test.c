/* Position queries: search, budget, reservations, reloading and errors. Behaviour is in the scenarios. */
#include "tests/unit/edit.h"

#include "tests/support/plain_query.h"
#include "tests/unit/loaded_level.h"

enum { TOWN_SIDE = 64 };

#define SEEKERS(count) "archetypes: {npc: {brain: tree.xml}}\nspawns: [{archetype: npc, count: " count "}]\n"
#define GO_AND_STAY TREE("<Sequence><GoToSpot query='q' gait='run'/><Sleep msec='999000'/></Sequence>")
#define KEEP_FINDING TREE("<Repeat num_cycles='-1'><FindSpot query='q' spot='{there}'/></Repeat>")

/* With much to do, and a winner all the same. */
#define DEAR_QUERY "queries: {q: {generator: grid, tests: [{exposure: '0;0;0', from: 20, to: 0}]}}\n"

static Scene *create_in_town(const char *world, const char *tree)
{
    char *town = scene_town(TOWN_SIDE);
    Scene *scene = scene_create(town, world, tree);
    free(town);
    return scene;
}

static const Spots *spots_of(const Scene *scene)
{
    return &scene->sim->ai->spots;
}

/* Returns how many found a spot. */
static uint32_t compare_with_plain(Scene *scene, const char *query, uint64_t *quick_work, uint64_t *plain_work)
{
    Ai *ai = scene->sim->ai;
    SpotSearch *search = memory_alloc(1, sizeof *search);
    uint32_t found = 0;
    spots_index(&ai->spots, scene->sim->world);
    for (uint32_t slot = 0; slot < ai->brains.table.rows; slot++) {
        Mind quick_mind = ai_mind(ai, scene->sim->world, slot, ai->outboxes), plain_mind = quick_mind;
        Inquiry plain = {plain_query_of(plain_mind.def->program), search, &plain_mind, &ai->spots};
        Inquiry quick = {plain.query, search, &quick_mind, &ai->spots};
        uint32_t expected = plain_query_answer(&plain);
        QueryStatus status = spot_search_begin(&quick);
        while (status == QUERY_RUNNING)
            status = spot_search_continue(&quick, quick.work + 1);
        EXPECT((status == QUERY_FOUND ? search->winner : PLAIN_QUERY_NONE) == expected, "slot %u, for %s", slot, query);
        found += status == QUERY_FOUND;
        *quick_work += quick.work;
        *plain_work += plain.work;
    }
    free(search);
    return found;
}

TEST(testing_only_the_best_so_far_finds_what_testing_all_would_for_less_work)
{
    static const char *const QUERIES[] = {
        "generator: cover, radius: 20, tests: [{path_length: self, from: 30, to: 0}, {hidden_from: threats}]",
        "generator: cover, spacing: 3, tests: [{can_shoot: threats, weight: 1}, {path_length: self, max: 9}]",
        "generator: grid, tests: [{path_length: threats, from: 0, to: 30, curve: logistic}, {sees: threats, weight: "
        "1}]",
        "generator: grid, tests: [{path_length: self, from: 0, to: 12, curve: piecewise, points: [[0, 0], [.5, 1], [1, "
        "0]]}]",
        "generator: ring, around: threats, radius: 6, inner_radius: 2, tests: [{distance: reserved, from: 0, to: 6}, "
        "{angle: threats, from: 0, to: 90, invert: true}, {exposure: threats, from: 10, to: 0, max: 12}]",
        "generator: navmesh, tests: [{expression: x_of(candidate), from: 0, to: 64}, {distance: self, min: 3}]",
        "generator: grid, radius: 30, tests: [{path_length: self, from: 40, to: 0}, {distance: self, min: 20}]",
    };
    uint64_t quick_work = 0, plain_work = 0;
    for (size_t i = 0; i < COUNT_OF(QUERIES); i++) {
        char world[1024];
        snprintf(world, sizeof world,
                 "factions: {red: {enemies: blue}}\nqueries: {q: {%s}}\n%s"
                 "archetypes: {red: {faction: red, brain: tree.xml}, blue: {extends: red, faction: blue}}\n"
                 "spawns: [{archetype: red, count: 60}, {archetype: blue, count: 6}]",
                 QUERIES[i],
                 i + 1 < COUNT_OF(QUERIES) ? "" : "links: {l: {kind: teleport, from: [16, 0, 16], to: [32, 0, 32]}}\n");
        Scene *scene = create_in_town(world, GO_AND_STAY);
        scene_run(scene, 20);
        EXPECT(compare_with_plain(scene, QUERIES[i], &quick_work, &plain_work) > 20, "few found %s", QUERIES[i]);
        scene_destroy(scene);
    }
    ck_assert_uint_lt(quick_work, plain_work * 3 / 4);
}

static void expect_spots_apart(const Scene *scene)
{
    const HeldSpots *held = &spots_of(scene)->held;
    const Entities *entities = &scene->sim->world->entities;
    for (uint32_t a = 0; a < entities->table.rows; a++) {
        EXPECT(!held->is_held[a] || entities->kind[a] == ENTITY_NPC, "%u has gone, and holds a spot", a);
        for (uint32_t b = 0; b < a && held->is_held[a]; b++) {
            float spacing_m = max_f32(held->spacing_m[a], held->spacing_m[b]);
            EXPECT(!held->is_held[b] || vec3_distance(held->position[a], held->position[b]) >= spacing_m,
                   "%u and %u are too close", a, b);
        }
    }
}

TEST(no_two_ever_hold_spots_too_close_whatever_halts_or_replaces_them)
{
    static const char *const BUDGETS[] = {"150", "100000"};
    for (size_t i = 0; i < COUNT_OF(BUDGETS); i++) {
        char world[512];
        snprintf(world, sizeof world,
                 "settings: {query_budget: %s}\n"
                 "queries: {near: {generator: navmesh, radius: 6, spacing: 1}, wide: {generator: grid, spacing: 7}}\n"
                 "archetypes: {npc: {brain: tree.xml}}\nspawns: [{archetype: npc, count: 60, respawn: 100ms}]",
                 BUDGETS[i]);
        Scene *scene =
            stage_field(30, world,
                        TREE("<WeightedFallback weights='4;4;4;1'><Timeout msec='1500'><GoToSpot query='near' "
                             "every='300ms'/></Timeout>"
                             "<Parallel><HoldSpot query='wide'><Wait max='1s'/></HoldSpot><GoToSpot query='near' "
                             "gait='run'/></Parallel>"
                             "<Timeout msec='100'><GoToSpot query='wide'/></Timeout><Despawn/></WeightedFallback>"));
        for (int tick = 0; tick < 600; tick++) {
            scene_run(scene, 1);
            expect_spots_apart(scene);
        }
        ck_assert_uint_gt(spots_of(scene)->stats.found, 200);
        ck_assert_uint_gt(*scene->sim->world->globals.departures, 20);
        scene_destroy(scene);
    }
}

TEST(a_short_budget_is_kept_and_all_are_served_alike)
{
    enum { COUNT = 20, TICKS = 900, BUDGET = 1000, MOST_BEYOND = 400 };
    Scene *scene = create_in_town(
        "settings: {query_budget: 1000}\nblackboard: {served: integer}\n" DEAR_QUERY SEEKERS("20"),
        TREE("<Repeat num_cycles='-1'><FindSpot query='q' spot='{there}' _post='served += 1'/></Repeat>"));
    const QueryStats *stats = &spots_of(scene)->stats;
    for (uint32_t tick = 1; tick <= TICKS; tick++) {
        uint64_t before = stats->work;
        scene_run(scene, 1);
        EXPECT(stats->work - before <= BUDGET + MOST_BEYOND && stats->work <= tick * BUDGET + MOST_BEYOND,
               "too much in tick %u", tick);
    }
    ck_assert_uint_gt(stats->ticks_over_budget, TICKS - 10);

    const Key *served = schema_find(&scene->content->ai.schema, "served");
    uint32_t least = UINT32_MAX, most = 0;
    for (uint32_t slot = 0; slot < COUNT; slot++) {
        uint32_t count = (uint32_t)entry_value(board_read(ai_memory(scene->sim->ai, slot), served)).integer;
        least = min_u32(least, count);
        most = max_u32(most, count);
    }
    ck_assert_uint_gt(least, 5);

    /* First thoughts are staggered, so some miss the first round; and the last is not complete. */
    ck_assert_uint_le(most - least, 2);
    scene_destroy(scene);
}

TEST(the_budget_changes_when_a_spot_is_found_and_not_which)
{
    Scene *slow = create_in_town("settings: {query_budget: 20}\n" DEAR_QUERY SEEKERS("1"), GO_AND_STAY);
    Scene *fast = create_in_town(DEAR_QUERY SEEKERS("1"), GO_AND_STAY);
    scene_run(fast, 10);
    scene_run(slow, 10);
    ck_assert(spots_of(fast)->held.is_held[0] && !spots_of(slow)->held.is_held[0]);
    scene_run(slow, 300);
    ck_assert(spots_of(slow)->held.is_held[0]);
    ck_assert_mem_eq(spots_of(slow)->held.position, spots_of(fast)->held.position, sizeof(Vec3));
    scene_destroy(slow);
    scene_destroy(fast);
}

TEST(a_half_done_query_is_dropped_with_its_npc_and_the_next_in_the_slot_starts_afresh)
{
    Scene *scene = create_in_town("settings: {query_budget: 20}\n" DEAR_QUERY SEEKERS("1"), GO_AND_STAY);
    Sim *sim = scene->sim;
    scene_run(scene, 5);
    ck_assert_uint_ne(spots_of(scene)->desks.desk->ticket, 0);

    EntityId old = entities_id(&sim->world->entities, 0);
    uint16_t archetype = sim->world->entities.archetype[0];
    Vec3 start = stage_position(scene, 0);
    NavPoint far = scene_point(sim->world->meshes[0], start.x < 32.0f ? 62.0f : 1.0f, 0.0f, 1.0f);
    ai_despawn(sim->ai, sim->world, old);
    EntityId next = world_spawn(sim->world, ENTITY_NPC, archetype, far, 0.0f);
    ai_attach(sim->ai, sim->world, next, 0);
    ck_assert_uint_eq(next.slot, old.slot);

    scene_run(scene, 300);
    ck_assert_uint_eq(spots_of(scene)->stats.abandoned, 1);
    ck_assert(spots_of(scene)->held.is_held[0]);
    ck_assert_float_lt(vec3_distance(spots_of(scene)->held.position[0], far.position), 12.0f);
    scene_destroy(scene);
}

TEST(a_reload_keeps_spots_and_a_half_done_query_unless_the_query_changed)
{
#define RELOADED(query) "settings: {query_budget: 300}\n" query SEEKERS("8")
    Scene *scene = create_in_town(RELOADED(DEAR_QUERY), GO_AND_STAY);
    while (spots_held_count(spots_of(scene)) < 3 || spots_of(scene)->desks.desk->ticket == 0)
        scene_run(scene, 1);
    uint64_t hash = sim_hash(scene->sim);
    ck_assert_uint_eq(edit_apply(scene, RELOADED(DEAR_QUERY), GO_AND_STAY).kept, 8);
    ck_assert_uint_eq(sim_hash(scene->sim), hash);

    ck_assert_uint_eq(edit_apply(scene, DEAR_QUERY SEEKERS("12"), GO_AND_STAY).kept, 8);
    scene_run(scene, 100);
    ck_assert_uint_eq(spots_held_count(spots_of(scene)), 12);
    ck_assert_uint_eq(spots_of(scene)->stats.found, 12);

    static const char *const EDITS[] = {
        "queries: {q: {generator: grid, tests: [{exposure: '1;0;0', from: 20, to: 0}]}}\n" SEEKERS("12"),
        "queries: {q: {generator: grid, tests: [{distance: '1;0;0', from: 20, to: 0}]}}\n" SEEKERS("12"),
        "queries: {q: {generator: grid, tests: [{distance: '1;0;0', from: 21, to: 0}]}}\n" SEEKERS("12"),
        "queries: {q: {generator: grid, step: 3, tests: [{distance: '1;0;0', from: 21, to: 0}]}}\n" SEEKERS("12"),
    };
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        ck_assert_uint_eq(edit_apply(scene, EDITS[i], GO_AND_STAY).restarted, 12);
        ck_assert_uint_eq(spots_held_count(spots_of(scene)), 0);
        scene_run(scene, 150);
        ck_assert_uint_eq(spots_held_count(spots_of(scene)), 12);
    }

    edit_apply(scene, SEEKERS("12"), TREE("<Wander/>"));
    scene_run(scene, 5);
    ck_assert_uint_eq(spots_of(scene)->held.table.rows, 0);
    edit_apply(scene, DEAR_QUERY SEEKERS("12"), GO_AND_STAY);
    scene_run(scene, 30);
    ck_assert_uint_eq(spots_held_count(spots_of(scene)), 12);
    scene_destroy(scene);
}

TEST(cover_that_an_obstacle_has_buried_is_not_chosen)
{
    static const char ROWS[] = "............\n............\n............\n............\n.....###....\n"
                               ".....###....\n............\n............\n............\n............\n";
    Scene *scene = stage_map(ROWS,
                             "obstacles: {cart: {at: [6.5, 0, 3.5], size: [5, 2, 1]}}\n"
                             "queries: {q: {generator: cover, against: [6.5, 0, 9]}}\n"
                             "archetypes: {npc: {brain: tree.xml}}\nspawns: [{archetype: npc, at: [1, 0, 1]}]",
                             KEEP_FINDING);
    scene_run(scene, 30);
    const SpotSearch *search = &spots_of(scene)->desks.desk->search;
    ck_assert_uint_gt(search->candidate_count, 0);
    ck_assert_uint_eq(search->candidates[0].fate, CANDIDATE_UNREACHABLE);
    ck_assert_uint_eq(spots_of(scene)->stats.found, 0);
    scene_destroy(scene);
}

/* The route is one straight leg, whose ends are in two valleys that the watcher cannot see into. */
TEST(a_route_is_exposed_where_it_crosses_a_ridge)
{
    Scene *scene = scene_create("v 0 0 0\nv 0 0 40\nv 10 4 40\nv 10 4 0\nv 20 0 40\nv 20 0 0\nf 1 2 3 4\nf 4 3 5 6\n"
                                "v 0 0 20\nv 20 0 20\nv 20 4.5 20\nv 0 4.5 20\nf 7 8 9 10\n",
                                "markers: {far: [19, 0.4, 5]}\n"
                                "queries: {q: {generator: markers, markers: far, "
                                "tests: [{exposure: [10, 4, 35], min: 7, max: 13}]}}\n"
                                "archetypes: {npc: {brain: tree.xml}}\nspawns: [{archetype: npc, at: [1, 0.4, 5]}]",
                                KEEP_FINDING);
    scene_run(scene, 5);
    ck_assert_uint_gt(spots_of(scene)->stats.found, 0);
    scene_destroy(scene);
}

static void expect_noted(const char *query, const char *expected)
{
    char world[512], text[256] = "";
    snprintf(world, sizeof world,
             "markers: {a: [2, 0, 2], b: [6, 0, 2], c: [10, 0, 2]}\narchetypes: {npc: {brain: tree.xml}}\n"
             "spawns: [{archetype: npc, at: a}]\nqueries: {q: {generator: markers, markers: [a, b, c], %s}}",
             query);
    Scene *scene = stage_field(12, world, GO_AND_STAY);
    const Journal *journal = ai_keep_journal(scene->sim->ai, entities_id(&scene->sim->world->entities, 0));
    scene_run(scene, 3);
    for (uint32_t i = 0; journal_at(journal, i); i++) {
        if (journal_at(journal, i)->kind == DECISION_CHOSE)
            decision_describe(journal_at(journal, i), text, sizeof text);
    }
    ck_assert_str_eq(text, expected);
    scene_destroy(scene);
}

TEST(the_journal_says_why_a_spot_won_or_why_there_was_none)
{
    expect_noted("tests: [{distance: a, min: 1, from: 16, to: 0}]",
                 "chose q, as 6.0;0.0;2.0 scored 0.75, the best of 3: 1 failed distance (line 4)");
    expect_noted("tests: [{hidden_from: a},\n{distance: a, min: 1}]",
                 "chose no spot, as q had 3 candidates: 1 failed distance (line 5), 2 failed hidden_from (line 4)");
    expect_noted("around: threats", "chose no spot, as the `around` of q is nobody that it knows of, or nowhere");
}

TEST(a_mistake_in_a_query_is_refused_with_advice_even_if_nothing_runs_it)
{
    static const char *const CASES[][2] = {
        {"{}", "2:14: a query needs 'generator'"},
        {"{generator: grdi}", "generator must be"},
        {"{generator: grid, radius: 20, step: 1}",
         "2:50: this grid would have more than 256 candidates; raise its step"},
        {"{generator: ring, radius: 99999, step: 0.1}", "more than 256 candidates"},
        {"{generator: grid, radius: 3, inner_radius: 2.9, step: 2}", "no point of this grid lies between"},
        {"{generator: ring, inner_radius: 11}", "inner_radius is more than radius, which is 10"},
        {"{generator: ring, height: low}",
         "the generator 'ring' has no height; remove it, or write 'generator: cover'"},
        {"{generator: markers}", "this query names no markers"},
        {"{generator: grid, around: reserved}", "only `distance` can be 'reserved'"},
        {"{generator: grid, around: [1, 2]}", "around must be"},
        {"{generator: grid, around: '{1 + 2}'}", "cannot be a number"},
        {"{generator: grid, tests: {sees: self}}", "tests must be a list"},
        {"{generator: grid, tests: [hidden_from]}", "a test says what it measures"},
        {"{generator: grid, tests: [{hiden_from: threats}]}", "no test 'hiden_from'; did you mean 'hidden_from'?"},
        {"{generator: grid, tests: [{sees: self, distance: self}]}", "'sees' and 'distance' are two tests"},
        {"{generator: grid, tests: [{sees: }]}", "`sees` needs a subject"},
        {"{generator: grid, tests: [{sees: self, versus: self}]}", "has no key 'versus'"},
        {"{generator: grid, tests: [{distance: self}]}", "this test does nothing"},
        {"{generator: grid, tests: [{distance: self, weight: 2}]}", "say what is worst and what is best"},
        {"{generator: grid, tests: [{distance: self, min: 3, max: 2}]}", "min is more than max"},
        {"{generator: grid, tests: [{distance: self, to: 5, exponent: 3}]}", "a linear curve has no exponent"},
        {"{generator: grid, tests: [{expression: 'a := 1'}]}", "remove the assignment"},
        {"{generator: grid, tests: [{expression: candidate > 1}]}", "use distance()"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char world[256];
        snprintf(world, sizeof world, "level: a.obj\nqueries: {q: %s}", CASES[i][0]);
        loaded_level_expect_refused(&(LoadedLevel){0}, world, CASES[i][1]);
    }
    loaded_level_expect_refused(
        &(LoadedLevel){0},
        "level: a.obj\nqueries: {hide: {generator: cover}}\nmachines: {m: {states: {s: {do: {GoToSpot: hid}}}}}",
        "3:44: there is no query 'hid'; did you mean 'hide'?");
    loaded_level_expect_refused(&(LoadedLevel){0},
                                "level: a.obj\nqueries: {q: {generator: grid, to_stand: false}}\nmachines: {m: "
                                "{states: {s: {do: {GoToSpot: q}}}}}",
                                "3:44: 'q' finds no place to stand, so GoToSpot cannot reserve one; use FindSpot");
}
