#include "tests/unit/drill.h"

#include "tests/support/measure.h"
#include "tests/support/tower.h"
#include "world/crowd/planner.h"

static uint32_t steps_taken(Search *search, NavPoint start, NavPoint goal, const SearchRules *rules,
                            SearchStatus expected)
{
    uint32_t budget = UINT32_MAX;
    search_begin(search, start, goal, rules);
    EXPECT(search_continue(search, &budget) == expected, "the search ended otherwise");
    return UINT32_MAX - budget;
}

TEST(landmarks_save_most_of_the_steps_and_cost_no_length)
{
    char *town = scene_town(256);
    Level *level = scene_bake(town, 0.4f);
    const NavMesh *guided = level->sizes[0].mesh;
    NavMesh *plain = nav_mesh_copy(guided);
    plain->landmark_unit_m = 1e-9f;
    const NavMesh *meshes[] = {plain, guided, guided};
    const float weights[] = {1.0f, 1.0f, 1.5f};

    NavSampler sampler;
    nav_sampler_init(&sampler, guided, guided->largest_island);
    uint32_t steps[3] = {0};
    float lengths_m[3] = {0};
    for (int m = 0; m < 3; m++) {
        Search *search = search_create(meshes[m]);
        Random random = {1};
        for (int i = 0; i < 200; i++) {
            NavPoint start = nav_sampler_draw(&sampler, guided, &random);
            NavPoint goal = nav_sampler_draw(&sampler, guided, &random);
            steps[m] += steps_taken(search, start, goal, &(SearchRules){weights[m]}, SEARCH_FOUND);
            Route route = search_route(search);
            lengths_m[m] += route_length_m(meshes[m], &route, start.position);
        }
        search_destroy(search);
    }
    EXPECT(steps[1] < steps[0] / 2 && steps[2] < steps[1], "%u, %u and %u steps", steps[0], steps[1], steps[2]);
    ck_assert_float_eq_tol(lengths_m[1] / lengths_m[0], 1.0f, 0.001f);
    ck_assert_float_lt(lengths_m[2] / lengths_m[0], 1.1f);
    nav_sampler_release(&sampler);
    nav_mesh_destroy(plain);
    scene_free_level(level);
    free(town);
}

TEST(the_regions_find_a_goal_behind_a_locked_door_unreachable_without_flooding_the_level)
{
    Scene *scene = drill_create(scene_town(384), "doors: {vault: {at: [16, 0, 16], size: [40, 2, 0.2], state: locked},"
                                                 " side: {at: [32, 0, 6], size: [0.2, 2, 21], state: locked}}\n"
                                                 "archetypes: {npc: }\nspawns: [{archetype: npc}]");
    const NavMesh *mesh = scene->sim->world->meshes[0];
    SearchRules rules = world_search_rules(scene->sim->world, 0);
    Search *search = search_create(mesh);
    NavPoint far = scene_point(mesh, 383, 0, 383);
    uint32_t steps = steps_taken(search, far, scene_point(mesh, 1, 0, 1), &rules, SEARCH_UNREACHABLE);
    EXPECT(steps < mesh->portal_count / 3, "%u steps, of %u portals", steps, mesh->portal_count);
    doors_set(scene->sim->world, 0, DOOR_CLOSED);
    steps_taken(search, far, scene_point(mesh, 1, 0, 1), &rules, SEARCH_FOUND);
    search_destroy(search);
    scene_destroy(scene);
}

TEST(a_long_way_round_a_locked_door_is_still_found_and_is_still_short)
{
    Scene *scene =
        drill_create(scene_field(400), "doors: {wall: {at: [200, 0, 175], size: [0.2, 2, 360], state: locked}}\n"
                                       "archetypes: {npc: }\nspawns: [{archetype: npc}]");
    float ideal_m = 2.0f * vec2_distance((Vec2){150, 10}, (Vec2){200, 355.4f});
    ck_assert_float_eq_tol(drill_route_m(scene, 0, (Vec3){150, 0, 10}, (Vec3){250, 0, 10}), ideal_m, 2.0f);
    scene_destroy(scene);
}

TEST(each_archetype_weighs_an_area_by_its_own_cost)
{
    Scene *scene = drill_create(scene_field(60),
                                "areas: {bog: {type: mud, at: [30, 0, 30], size: [10, 1, 20]}}\n"
                                "archetypes: {pig: , lady: {costs: {mud: 5}}}\n"
                                "spawns: [{archetype: pig, at: [10, 0, 28]}, {archetype: lady, at: [10, 0, 30]}]");
    ck_assert_float_eq_tol(drill_route_m(scene, 0, (Vec3){10, 0, 30}, (Vec3){50, 0, 30}), 40.0f, 0.01f);
    ck_assert_float_eq_tol(drill_route_m(scene, 1, (Vec3){10, 0, 30}, (Vec3){50, 0, 30}), 46.1f, 0.5f);

    Volume bog = volume_grown(&scene->level.places.of[PLACE_AREA].items[0].volume, -0.3f);
    drill_send(scene, 1, 50, 0, 30);
    while (scene->sim->world->movers.status[1] == MOVE_RUNNING) {
        scene_run(scene, 1);
        EXPECT(!volume_contains(&bog, stage_position(scene, 1)), "she stepped in the mud");
    }
    drill_send(scene, 1, 30, 0, 30);
    ck_assert_int_eq(drill_finish_move(scene, 1, 30), MOVE_ARRIVED);
    scene_destroy(scene);
}

TEST(a_large_agent_goes_round_by_the_gap_that_fits_it)
{
    char *map = scene_map("..........@..........\n..........@..........\n.....................\n.....................\n"
                          "..........@..........\n..........@..........\n..........@..........\n..........@..........\n"
                          ".....................\n.....................\n.....................\n.....................\n"
                          ".....................\n");
    Scene *scene =
        drill_create(map, "level: {sizes: {large: {radius: 1.2}}}\narchetypes: {man: , ogre: {size: large}}\n"
                          "spawns: [{archetype: man, at: [1, 0, 3]}, {archetype: ogre, at: [4, 0, 3]}]");
    ck_assert_float_eq_tol(drill_route_m(scene, 0, (Vec3){4, 0, 3}, (Vec3){17, 0, 3}), 13.0f, 0.01f);
    ck_assert_float_gt(drill_route_m(scene, 1, (Vec3){4, 0, 3}, (Vec3){17, 0, 3}), 17.0f);
    drill_send(scene, 1, 17, 0, 3);
    ck_assert_int_eq(drill_finish_move(scene, 1, 20), MOVE_ARRIVED);
    scene_destroy(scene);
}

TEST(every_floor_of_a_hundred_storeys_is_walkable_and_joined)
{
    enum { STOREYS = 100 };
    char *obj = tower_obj(STOREYS);
    Level *level = scene_bake(obj, 0.4f);
    const NavMesh *mesh = level->sizes[0].mesh;
    ck_assert_uint_eq(mesh->islands.count, 1);
    ck_assert_uint_lt(mesh->regions.count, mesh->poly_count / 3);

    Search *search = search_create(mesh);
    NavPoint below = scene_point(mesh, 2, 0, 22);
    for (int storey = 1; storey < STOREYS; storey++) {
        NavPoint above = scene_point(mesh, 2, (float)storey * TOWER_STOREY_M, 22);
        ck_assert_float_eq_tol(above.position.y, (float)storey * TOWER_STOREY_M, 0.11f);
        ck_assert_float_eq_tol(measure_route_m(search, mesh, below, above), 16.0f, 2.0f);
        below = above;
    }
    search_destroy(search);
    scene_free_level(level);
    free(obj);
}

TEST(ground_as_steep_as_the_slope_limit_is_walkable_whatever_the_radius_and_step)
{
    static const char *const AGENTS[] = {"agent_radius: 1", "agent_step: 0.2", "agent_radius: 0.6, agent_step: 0.3"};
    for (size_t i = 0; i < COUNT_OF(AGENTS); i++) {
        char world[128];
        snprintf(world, sizeof world, "level: {%s}", AGENTS[i]);
        Scene *scene = drill_create(strdup("v 0 0 0\nv 0 0 20\nv 20 18 20\nv 20 18 0\nf 1 2 3 4\n"), world);
        const NavMesh *mesh = scene->level.sizes[0].mesh;
        EXPECT(mesh->islands.count == 1 && mesh->islands.items[0].area_m2 > 280.0f, "with %s", AGENTS[i]);
        scene_destroy(scene);
    }
}

TEST(a_thousand_sent_across_the_map_in_one_tick_all_have_routes_within_two_seconds)
{
    Scene *scene =
        drill_create(scene_town(512), "archetypes: {npc: }\n"
                                      "spawns: [{archetype: npc, count: 1000, at: [48, 0, 48], radius: 45}]");
    World *world = scene->sim->world;
    for (uint32_t slot = 0; slot < 1000; slot++)
        drill_send(scene, slot, 496.0f, 0, 300.0f + 0.2f * (float)slot);
    for (int tick = 0; tick < 2 * YARD_TICK_RATE; tick++) {
        scene_run(scene, 1);
        EXPECT(planner_stats(world->planner).steps_last_tick <= world->def.path_budget, "the budget was overspent");
    }
    for (uint32_t slot = 0; slot < 1000; slot++)
        EXPECT(world->movers.drive[slot] == DRIVE_ROUTE, "slot %u has no route", slot);
    PlannerStats stats = planner_stats(world->planner);
    EXPECT(stats.longest_wait_ticks > 0 && stats.longest_wait_ticks < 60, "the longest wait is %d",
           (int)stats.longest_wait_ticks);
    scene_destroy(scene);
}

/* A hall of pillars in the first tile, and a pad in each of the others. */
static Level *bake_hall_and_pads(uint32_t tiles_across)
{
    const float tile_m = 25.6f;
    Level *level = memory_alloc(1, sizeof *level);
    level->sizes[level->size_count++] = (LevelSize){"default", NAV_DEFAULT_AGENT};
    for (uint32_t row = 0; row < tiles_across; row++) {
        for (uint32_t column = 0; column < tiles_across; column++) {
            Vec3 corner = {(float)column * tile_m, 0.0f, (float)row * tile_m};
            float side_m = row + column == 0 ? 25.0f : 5.0f;
            geometry_add_floor(&level->geometry, corner, (Vec2){corner.x + side_m, corner.z + side_m}, 0);
        }
    }
    for (int z = 1; z < 24; z += 2) {
        for (int x = 1; x < 24; x += 2)
            geometry_add_floor(&level->geometry, (Vec3){(float)x + 0.05f, 1, (float)z + 0.05f},
                               (Vec2){(float)x + 0.15f, (float)z + 0.15f}, TRIANGLE_UNWALKABLE);
    }
    ck_assert(level_prepare(level, NULL, NULL, &(Problem){0}));
    return level;
}

static uint32_t bits_for(uint32_t count)
{
    return 32 - (uint32_t)__builtin_clz(count - 1);
}

TEST(a_level_that_needs_more_than_detours_22_bits_has_no_holes)
{
    enum { ACROSS = 91 };
    Level *level = bake_hall_and_pads(ACROSS);
    const NavMesh *mesh = level->sizes[0].mesh;
    ck_assert_uint_gt(bits_for(mesh->tile_count) + bits_for(mesh->tiles[0].source.polygon_count), 22);
    ck_assert_uint_eq(mesh->islands.count, ACROSS * ACROSS);
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        NavPoint found;
        Vec3 on_edge = nav_edge_middle(nav_edge(mesh, nav_poly(mesh, id)->first_edge));
        EXPECT(nav_locate(mesh, on_edge, (Vec3){0.01f, 0.5f, 0.01f}, &found) &&
                   nav_island(mesh, found.poly) == nav_island(mesh, id),
               "polygon %x is lost", id);
    }
    Search *search = search_create(mesh);
    ck_assert_float_eq_tol(measure_route_m(search, mesh, scene_point(mesh, 2, 0, 2), scene_point(mesh, 22, 0, 22)),
                           31.0f, 2.8f);
    search_destroy(search);
    scene_free_level(level);
}

enum { ROOMS_SIDE = 128, ROOM = 16 };

/* Rooms as large as tiles, with a narrow door in most walls. */
static char *many_rooms(Random *random)
{
    char rows[ROOMS_SIDE][ROOMS_SIDE + 1];
    for (int z = 0; z < ROOMS_SIDE; z++) {
        for (int x = 0; x < ROOMS_SIDE; x++)
            rows[z][x] = x % ROOM == 0 || z % ROOM == 0 ? '@' : '.';
        rows[z][ROOMS_SIDE] = '\n';
    }
    for (uint32_t z = 0; z < ROOMS_SIDE; z += ROOM) {
        for (uint32_t x = 0; x < ROOMS_SIDE; x += ROOM) {
            rows[z][x + 1 + random_below(random, ROOM - 1)] = '.';
            rows[z + 1 + random_below(random, ROOM - 1)][x] = '.';
        }
    }
    char text[sizeof rows + 1] = "";
    memcpy(text, rows, sizeof rows);
    return scene_map(text);
}

/* By the triangle inequality, no stop on the way can make a shortest route shorter. */
TEST(a_short_route_through_rooms_is_not_much_beaten_by_one_with_a_stop_on_the_way)
{
    Random random = {1};
    char *map = many_rooms(&random);
    Level *level = scene_bake(map, 0.25f);
    const NavMesh *mesh = level->sizes[0].mesh;
    NavSampler sampler;
    nav_sampler_init(&sampler, mesh, mesh->largest_island);
    Search *search = search_create(mesh);
    for (int i = 0; i < 1000; i++) {
        NavPoint start = nav_sampler_draw(&sampler, mesh, &random);
        NavPoint goal, stop;
        ck_assert(nav_random_around(mesh, NULL, start, 15.0f, 30.0f, &random, &goal));
        float direct_m = measure_route_m(search, mesh, start, goal);
        for (int j = 0; j < 20 && nav_random_around(mesh, NULL, start, 3.0f, 20.0f, &random, &stop); j++) {
            float with_stop_m = measure_route_m(search, mesh, start, stop) + measure_route_m(search, mesh, stop, goal);
            EXPECT(direct_m < 1.15f * with_stop_m, "route %d is %g m, and %g m with a stop", i, direct_m, with_stop_m);
        }
    }
    search_destroy(search);
    nav_sampler_release(&sampler);
    scene_free_level(level);
    free(map);
}

#define TOWN_WITH_PLACES                                                   \
    "links: {gate: {kind: teleport, from: [1, 0, 1], to: [113, 0, 97]},"   \
    " hatch: {kind: teleport, from: [17, 0, 113], to: [97, 0, 17]}}\n"     \
    "doors: {bar: {at: [64, 0, 64], size: [40, 2, 0.2], state: locked}}\n" \
    "areas: {bog: {type: mud, at: [32, 0, 48], size: [20, 1, 20]}}\n"      \
    "archetypes: {npc: {costs: {mud: 3}}}\nspawns: [{archetype: npc, at: [1, 0, 30]}]\n"

TEST(going_through_passages_and_leaving_out_dead_ends_saves_steps_and_costs_no_length)
{
    Scene *scene = drill_create(scene_town(128), TOWN_WITH_PLACES);
    const NavMesh *mesh = scene->sim->world->meshes[0];
    SearchRules rules = world_search_rules(scene->sim->world, 0);
    rules.weight = 1.0f;

    /* With no ground marked as plain, every polygon is read and expanded. */
    NavMesh *thorough = nav_mesh_copy(mesh);
    for (WayId way = 0; way < 2 * thorough->portal_count; way++)
        thorough->portals[way / 2].traits[way % 2] |= WAY_TO_PLACE;
    Search *searches[] = {search_create(mesh), search_create(thorough)};

    NavSampler sampler;
    nav_sampler_init(&sampler, mesh, mesh->largest_island);
    Random random = {1};
    uint32_t steps[2] = {0};
    float totals_m[2] = {0};
    for (int i = 0; i < 500; i++) {
        NavPoint start = nav_sampler_draw(&sampler, mesh, &random);
        NavPoint goal = nav_sampler_draw(&sampler, mesh, &random);
        for (int s = 0; s < 2 && !nav_is_behind(mesh, goal.poly, rules.barred_doors); s++) {
            steps[s] += steps_taken(searches[s], start, goal, &rules, SEARCH_FOUND);
            Route route = search_route(searches[s]);
            totals_m[s] += route_length_m(mesh, &route, start.position);
            PolyId at = start.poly;
            for (uint32_t p = 0; p < route.count; p++) {
                const NavEdge *edge = nav_edge(mesh, route.portals[p]);
                EXPECT(nav_edge(mesh, edge->twin)->neighbour == at, "route %d has a gap", i);
                at = edge->neighbour;
            }
            EXPECT(at == goal.poly, "route %d stops short", i);
        }
    }
    ck_assert_uint_lt(steps[0], steps[1]);
    ck_assert_float_lt(totals_m[0] / totals_m[1], 1.001f);
    nav_sampler_release(&sampler);
    search_destroy(searches[0]);
    search_destroy(searches[1]);
    nav_mesh_destroy(thorough);
    scene_destroy(scene);
}

static void expect_ways_match_edges(const NavMesh *mesh, PolyId id)
{
    const NavPoly *poly = nav_poly(mesh, id);
    EdgeId portals[64];
    uint32_t count = 0;
    for (EdgeId e = poly->first_edge; e < poly->first_edge + poly->edge_count && count < COUNT_OF(portals); e++) {
        if (nav_edge(mesh, e)->neighbour != NAV_NONE)
            portals[count++] = e;
    }
    for (uint32_t i = 0; i < count; i++) {
        WayId way = nav_way(mesh, portals[i]);
        uint32_t traits = nav_way_traits(mesh, way ^ 1);
        Vec3 middle = nav_edge_middle(nav_edge(mesh, nav_way_edge(mesh, way & ~1u)));
        EXPECT(nav_way_edge(mesh, way) == portals[i] &&
                   nav_way_edge(mesh, nav_way_beside(mesh, way)) == portals[(i + 1) % count] &&
                   vec3_distance(mesh->portals[way / 2].point, middle) == 0.0f,
               "the ring of polygon %x is stale", id);
        EXPECT(!(traits & WAY_TO_DEAD_END) == (count != 1) && !(traits & WAY_TO_PASSAGE) == (count != 2) &&
                   !(traits & WAY_TO_LINKS) == (poly->first_link == NAV_NONE),
               "the traits of polygon %x are stale", id);
    }
}

TEST(ways_keep_up_with_obstacles_even_where_one_covers_the_far_end_of_a_link)
{
    Scene *scene =
        drill_create(scene_town(128), TOWN_WITH_PLACES "obstacles: {lid: {at: [113, 0, 97], size: [6, 2, 6]},"
                                                       " cart: {at: [49, 0, 80], size: [1, 2, 9]}}");
    World *world = scene->sim->world;
    for (uint32_t change = 0; change < 6; change++) {
        obstacles_set_named(world, change % 2, change / 2 == 1);
        drill_settle(scene);
        const NavMesh *mesh = world->meshes[0];
        for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id))
            expect_ways_match_edges(mesh, id);
    }
    scene_destroy(scene);
}
