/* The influence map and its detours. What they mean for behaviour is in tests/scenarios/tactics. */
#include "tests/unit/edit.h"

#include "ai/tactics/influence/flood.h"
#include "server/store/state.h"
#include "world/nav/locate.h"
#include "world/nav/search.h"

#define ARMIES(settings, layers, count)                                           \
    "settings: {max_players: 1, " settings "}\n"                                  \
    "factions: {red: {enemies: blue}}\n"                                          \
    "influence: {" layers "}\n"                                                   \
    "archetypes: {red: {faction: red, brain: tree.xml}, blue: {faction: blue}}\n" \
    "spawns: [{archetype: red, at: [5, 0, 32], radius: 3, count: " #count "},\n"  \
    "         {archetype: blue, at: [32, 0, 32]}]\n"

#define THREAT "threat: {from: enemies, range: 12}"
#define CROSS ONCE("<GoTo goal='59;0;32' gait='run' avoid='threat' avoid_cost='20' arrive='3'/>")
#define READ_ABOUT TREE("<Script code=\"n := influence('threat', point(random(22, 42), 0, random(22, 42)))\"/>")

static const Vec3 MIDDLE = {32.0f, 0.0f, 32.0f};

static float route_m(Search *search, const NavMesh *mesh, NavPoint from, NavPoint to)
{
    uint32_t budget = UINT32_MAX;
    search_begin(search, from, to, &(SearchRules){0});
    if (search_continue(search, &budget) != SEARCH_FOUND)
        return INFINITY;
    Route route = search_route(search);
    return route_length_m(mesh, &route, from.position);
}

enum { MAX_CORNERS = 400 };

/* Whether a straight line stays on the mesh, which is flat. It may graze a corner. */
static bool is_straight_walk(const NavMesh *mesh, Vec3 from, Vec3 to)
{
    uint32_t count = 1 + (uint32_t)(vec3_distance(from, to) / 0.25f);
    for (uint32_t i = 1; i < count; i++) {
        if (!nav_locate(mesh, vec3_lerp(from, to, (float)i / (float)count), (Vec3){0.01f, 1.0f, 0.01f}, &(NavPoint){0}))
            return false;
    }
    return true;
}

/* The truly shortest walks, by Dijkstra's method over every straight line between the places. The first is the start.
 */
static void measure_plainly(const NavMesh *mesh, const NavPoint *places, uint32_t count, float *distances_m)
{
    bool is_done[MAX_CORNERS] = {0};
    for (uint32_t i = 0; i < count; i++)
        distances_m[i] = i == 0 ? 0.0f : INFINITY;
    for (uint32_t at = 0; at < count;) {
        is_done[at] = true;
        uint32_t next = count;
        for (uint32_t i = 0; i < count; i++) {
            float distance_m = distances_m[at] + vec3_distance(places[at].position, places[i].position);
            if (distance_m < distances_m[i] && is_straight_walk(mesh, places[at].position, places[i].position))
                distances_m[i] = distance_m;
            if (!is_done[i] && (next == count || distances_m[i] < distances_m[next]))
                next = i;
        }
        at = next;
    }
}

TEST(a_flood_measures_about_the_shortest_walk)
{
    enum { STARTS = 12 };
    char *town = scene_town(48);
    Level *level = scene_bake(town, 0.4f);
    const NavMesh *mesh = level->sizes[0].mesh;
    NavPoint places[MAX_CORNERS];
    uint32_t count = 1;
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        const NavEdge *edges = nav_edge(mesh, nav_poly(mesh, id)->first_edge);
        for (uint32_t i = 0; i < nav_poly(mesh, id)->edge_count && count < MAX_CORNERS; i++)
            places[count++] = (NavPoint){cell_point(mesh, id, vec3_ground(edges[i].a)), id};
    }
    ck_assert_uint_lt(count, MAX_CORNERS);

    NavSampler sampler;
    nav_sampler_init(&sampler, mesh, mesh->largest_island);
    Random random = {7};
    uint32_t bent = 0, close = 0;
    for (int start = 0; start < STARTS; start++) {
        float expected_m[MAX_CORNERS];
        Flood flood;
        places[0] = nav_sampler_draw(&sampler, mesh, &random);
        flood_run(&flood, mesh, NULL, places[0], 200.0f);
        measure_plainly(mesh, places, count, expected_m);
        for (uint32_t i = 1; i < count; i++) {
            float ratio = flood_distance_m(&flood, places[i]) / expected_m[i];
            EXPECT(ratio > 0.97f && ratio < 1.25f, "%g times the true %g m", ratio, expected_m[i]);
            bent += expected_m[i] > 1.1f * vec3_distance(places[0].position, places[i].position);
            close += fabsf(ratio - 1.0f) <= 0.03f;
        }
    }
    EXPECT(bent > count && close > 0.95 * STARTS * count, "of %u, %u were bent and %u close", STARTS * count, bent,
           close);
    nav_sampler_release(&sampler);
    scene_free_level(level);
    free(town);
}

TEST(cells_that_were_kept_are_what_the_sources_give)
{
    Scene *scene = stage_field(64, ARMIES("", THREAT ", friendly: {from: allies, range: 40}", 1), READ_ABOUT);
    scene_run(scene, 2);
    Ai *ai = scene->sim->ai;
    const NavMesh *mesh = influence_mesh(scene->sim->world);
    CellNotes *notes = memory_alloc(1, sizeof *notes);
    for (uint32_t i = 0; i < 20000; i++) {
        Random random = {i % 5000};
        Vec2 middle = {(float)random_below(&random, 30) + 10.5f, (float)random_below(&random, 30) + 20.5f};
        NavPoint place = scene_point(mesh, middle.x, 0.0f, middle.z);
        uint32_t layer = random_below(&random, 2);
        MapReader reader = influence_reader(ai, scene->sim->world, 1 + random_below(&random, 2), notes);
        SpreadQuestion question = {reader.world, &ai->influence->sources, &reader.layers.items[layer], layer,
                                   reader.viewpoint};
        float plain =
            spread_value(&question, (NavPoint){cell_point(mesh, place.poly, middle), place.poly}, &(ReadCounts){0});
        EXPECT(influence_read(&reader, layer, place) == plain, "read %u differs", i);
        if (i % 500 == 0)
            influence_map_keep(ai->influence, notes);
    }
    ck_assert_uint_lt(ai->influence->stats.counts.cells, 4000);
    free(notes);
    scene_destroy(scene);
}

TEST(a_layer_that_nobody_reads_is_never_worked_out)
{
    Scene *scene = stage_field(64, ARMIES("", THREAT, 20), TREE("<Wander/>"));
    scene_run(scene, 120);
    ck_assert_uint_eq(scene->sim->ai->influence->stats.refreshes, 15);
    ck_assert_uint_eq(scene->sim->ai->influence->stats.counts.steps, 0);
    scene_destroy(scene);
}

TEST(readers_beyond_the_budget_slow_the_refresh_but_never_stop_it)
{
    Scene *scene = stage_field(64, ARMIES("influence_budget: 10", THREAT, 40), READ_ABOUT);
    scene_run(scene, 300);
    ck_assert_uint_eq(scene->sim->ai->influence->stats.refreshes, 5);
    ck_assert_uint_gt(scene->sim->ai->influence->stats.refreshes_deferred, 200);
    scene_destroy(scene);
}

TEST(searches_keep_to_the_budget_and_everyone_gets_a_turn)
{
    enum { BUDGET = 500, TICKS = 150 };
    Scene *scene = stage_field(64, ARMIES("influence_budget: 500", THREAT, 10), CROSS);
    const Detours *detours = scene->sim->ai->detours;
    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        scene_run(scene, 1);
        EXPECT(detours->stats.steps <= (tick + 4) * BUDGET, "%d steps by tick %d", (int)detours->stats.steps,
               (int)tick);
    }
    ck_assert_uint_gt(detours->stats.late, 0);
    ck_assert_uint_gt(detours->stats.steps, 40 * BUDGET);
    for (uint32_t slot = 0; slot < 10; slot++)
        EXPECT(detours->rows.waypoint_count[slot] > 0, "slot %u had no turn", slot);
    scene_destroy(scene);
}

TEST(a_half_done_search_goes_on_the_same_after_a_load_or_an_empty_reload)
{
    static const char WORLD[] = ARMIES("influence_budget: 200", THREAT, 3);
    Scene *original = stage_field(64, WORLD, CROSS);
    Scene *reloaded = stage_field(64, WORLD, CROSS);
    Scene *loaded = stage_field(64, WORLD, CROSS);
    scene_run(original, 15);
    scene_run(reloaded, 15);
    ck_assert(*original->sim->ai->detours->desk.is_searching);

    edit_apply(reloaded, WORLD, CROSS);
    StateCopy saved = {0};
    state_copy_take(&saved, original->sim, NULL);
    ck_assert(state_load(loaded->sim, &saved.message));
    sim_restore(loaded->sim);
    Scene *scenes[] = {original, reloaded, loaded};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        scene_run(scenes[i], 200);
        ck_assert_uint_eq(sim_hash(scenes[i]->sim), sim_hash(original->sim));
    }
    ck_assert_uint_ge(original->sim->ai->detours->stats.searches, 3);
    state_copy_release(&saved);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        scene_destroy(scenes[i]);
}

TEST(a_move_goes_on_avoiding_its_layer_by_name_through_a_reload)
{
    Scene *scene = stage_field(64, ARMIES("", "threat: {from: enemies, range: 1, strength: 0}", 1), CROSS);
    scene_run(scene, 30);
    SwapCounts counts = edit_apply(scene, ARMIES("", "first: {from: allies}, " THREAT, 1), CROSS);
    ck_assert_uint_eq(counts.restarted, 0);
    for (int tick = 0; tick < 600 && strcmp(stage_state(scene, 0), "arrived") != 0; tick++) {
        scene_run(scene, 1);
        EXPECT(stage_distance(scene, 0, MIDDLE) > 9.0f, "it went through the threat at tick %d", tick);
    }
    ck_assert_str_eq(stage_state(scene, 0), "arrived");
    scene_destroy(scene);
}

TEST(a_detour_ends_with_its_move_and_a_slot_does_not_inherit_it)
{
    Scene *scene = stage_field(64, ARMIES("influence_budget: 100", THREAT, 2), CROSS);
    World *world = scene->sim->world;
    const Detours *detours = scene->sim->ai->detours;
    scene_run(scene, 10);
    ck_assert(*detours->desk.is_searching && detours->stats.waiting == 2);
    for (uint32_t slot = 0; slot < 2; slot++)
        sim_apply(scene->sim, &(Input){INPUT_REMOVE, .entity = entities_id(&world->entities, slot)});
    ck_assert_uint_lt(stage_join(scene), 2);
    ck_assert(!*detours->desk.is_searching && detours->stats.waiting == 0);
    ck_assert(detours->rows.ticket[0] == 0 && detours->rows.ticket[1] == 0);
    scene_destroy(scene);
}

TEST(with_nothing_to_avoid_a_detour_through_a_town_is_about_the_shortest_route)
{
    enum { TRIPS = 60 };
    char *town = scene_town(128);
    Scene *scene = scene_create(town, "influence: {" THREAT "}", NULL);
    const NavMesh *mesh = influence_mesh(scene->sim->world);
    Detours *detours = scene->sim->ai->detours;
    GroundCost ground = {influence_reader(scene->sim->ai, scene->sim->world, 0, &detours->notes), 0, 5.0f, mesh};
    Search *search = search_create(mesh);
    NavSampler sampler;
    nav_sampler_init(&sampler, mesh, mesh->largest_island);
    Random random = {3};
    float shortest_m = 0.0f, detours_m = 0.0f;
    for (int i = 0; i < TRIPS; i++) {
        NavPoint from = nav_sampler_draw(&sampler, mesh, &random);
        NavPoint goal = nav_sampler_draw(&sampler, mesh, &random);
        Waypoints found;
        LatticeStatus status = LATTICE_RUNNING;
        for (lattice_begin(&detours->lattice, &ground, from, goal, 0); status == LATTICE_RUNNING;)
            status = lattice_step(&detours->lattice, &ground, &found);
        EXPECT(status == LATTICE_FOUND, "trip %d failed", i);
        shortest_m += route_m(search, mesh, from, goal);
        for (uint32_t j = 0; j <= found.count; j++) {
            NavPoint to = j < found.count ? scene_point(mesh, found.points[j].x, 0.0f, found.points[j].z) : goal;
            detours_m += route_m(search, mesh, from, to);
            from = to;
        }
    }
    EXPECT(detours_m < 1.06f * shortest_m, "%g m, for %g m", detours_m, shortest_m);
    nav_sampler_release(&sampler);
    search_destroy(search);
    scene_destroy(scene);
    free(town);
}
