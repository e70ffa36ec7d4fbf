#include "tests/unit/drill.h"

#include "tests/unit/wire.h"
#include "world/change/rebuild.h"

#define ONE_NPC(at) "archetypes: {npc: , dropper: {brain: tree.xml}}\nspawns: [{archetype: npc, at: " at "}]\n"

static EntityId add(Scene *scene, Volume volume)
{
    EntityId id;
    ck_assert_int_eq(obstacles_add(scene->sim->world, &volume, 0.0f, &id), OBSTACLE_ADDED);
    return id;
}

static Volume box(float x, float z, float width_x, float width_z)
{
    return (Volume){.base = {x, 0.0f, z}, .size = {width_x, 2.0f, width_z}};
}

TEST(a_walker_goes_round_a_wall_that_appears_across_its_way_and_never_enters_it)
{
    Scene *scene = drill_create(scene_field(80), ONE_NPC("[5, 0, 40]"));
    drill_send(scene, 0, 75, 0, 40);
    scene_run(scene, 60);
    Volume wall = {.base = {40, 0, 40}, .size = {0.05f, 2, 30}, .yaw = 0.3f};
    add(scene, wall);
    Volume with_body = volume_grown(&wall, 0.2f);
    while (scene->sim->world->movers.status[0] == MOVE_RUNNING) {
        scene_run(scene, 1);
        EXPECT(!volume_contains(&with_body, vec3_add(stage_position(scene, 0), (Vec3){0, 1, 0})), "it walked into it");
        EXPECT(scene->sim->world->movers.status[0] != MOVE_RUNNING ||
                   vec2_length(scene->sim->world->entities.velocity[0]) > 0.5f,
               "it stopped to think");
    }
    ck_assert_int_eq(scene->sim->world->movers.status[0], MOVE_ARRIVED);
    scene_destroy(scene);
}

TEST(an_obstacle_pushes_out_whoever_it_lands_on_and_fails_a_move_to_beneath_it)
{
    Scene *scene = drill_create(scene_field(40), ONE_NPC("[10, 0, 10]"));
    drill_send(scene, 0, 30, 0, 30);
    add(scene, (Volume){.base = {10.5f, 0, 10}, .size.y = 2, .radius_m = 2});
    add(scene, box(30, 30, 3, 3));
    drill_settle(scene);
    ck_assert_float_eq_tol(vec3_distance(stage_position(scene, 0), (Vec3){10.5f, 0, 10}), 2.5f, 0.3f);
    ck_assert_int_eq(scene->sim->world->movers.status[0], MOVE_UNREACHABLE);
    scene_destroy(scene);
}

TEST(an_obstacle_can_cut_an_island_in_two_and_its_going_joins_them_again)
{
    Scene *scene =
        drill_create(scene_field(60), ONE_NPC("[5, 0, 30]") "obstacles: {rubble: {at: [30, 0, 30], size: [1, 2, 70]}}");
    World *world = scene->sim->world;
    ck_assert_uint_eq(world->meshes[0]->islands.count, 2);
    ck_assert(!world_sight_is_clear(world, (Vec3){5, 1.6f, 30}, (Vec3){55, 1.6f, 30}));
    ck_assert(world_sight_is_clear(world, (Vec3){5, 2.5f, 30}, (Vec3){55, 2.5f, 30}));
    drill_send(scene, 0, 55, 0, 30);
    ck_assert_int_eq(world->movers.status[0], MOVE_UNREACHABLE);

    obstacles_set_named(world, 0, false);
    ck_assert(world_sight_is_clear(world, (Vec3){5, 1.6f, 30}, (Vec3){55, 1.6f, 30}));
    drill_settle(scene);
    drill_send(scene, 0, 55, 0, 30);
    ck_assert_int_eq(drill_finish_move(scene, 0, 35), MOVE_ARRIVED);
    scene_destroy(scene);
}

TEST(an_obstacle_leaves_the_floors_above_and_below_alone)
{
    Scene *scene = drill_create(strdup(SCENE_TWO_FLOORS), ONE_NPC("[2, 0, 2]"));
    add(scene, (Volume){.base = {6, 0, 10}, .size = {1, 3, 8}});
    add(scene, (Volume){.base = {14, 3, 10}, .size = {1, 3, 8}});
    drill_settle(scene);
    ck_assert_float_gt(drill_route_m(scene, 0, (Vec3){3, 0, 10}, (Vec3){9, 0, 10}), 10.0f);
    ck_assert_float_eq_tol(drill_route_m(scene, 0, (Vec3){3, 3, 10}, (Vec3){9, 3, 10}), 6.0f, 0.01f);
    ck_assert_float_eq_tol(drill_route_m(scene, 0, (Vec3){11, 0, 10}, (Vec3){17, 0, 10}), 6.0f, 0.01f);
    scene_destroy(scene);
}

enum { PROBES = 40 };

static void probe_routes(const Scene *scene, float lengths_m[PROBES])
{
    Random random = {4};
    for (int i = 0; i < PROBES; i++) {
        Vec3 from = {16.0f * (float)random_below(&random, 8) + 1.0f, 0, random_between(&random, 1, 127)};
        Vec3 to = {random_between(&random, 1, 127), 0, 16.0f * (float)random_below(&random, 8) + 1.0f};
        lengths_m[i] = drill_route_m(scene, 0, from, to);
    }
}

static uint32_t rows_taken(const World *world)
{
    const ObstacleTable *state = &world->obstacles.state;
    uint32_t count = 0;
    for (uint32_t row = 0; row < state->table.rows; row++)
        count += state->is_present[row] || state->is_in_batch[row] || state->is_in_mesh[row];
    return count;
}

TEST(two_hundred_obstacles_in_one_tick_all_apply_within_the_budget_and_leave_no_trace)
{
    enum { COUNT = 200 };
    Scene *scene = drill_create(scene_town(128), "settings: {max_obstacles: 200}\n" ONE_NPC("[1, 0, 1]"));
    World *world = scene->sim->world;
    const NavMesh *mesh = world->meshes[0];
    float before_m[PROBES], after_m[PROBES];
    probe_routes(scene, before_m);
    uint32_t polygons = mesh->poly_count;
    uint32_t portals = mesh->portal_count;

    EntityId ids[COUNT] = {add(scene, box(64, 64, 40, 40))};
    Random random = {1};
    for (int i = 1; i < COUNT; i++)
        ids[i] = add(scene, box(random_between(&random, 3, 125), random_between(&random, 3, 125), 1, 1));
    ck_assert_int_eq(obstacles_add(world, &(Volume){.size.y = 1, .radius_m = 1}, 0, NULL), OBSTACLE_NO_ROOM);
    ck_assert_uint_eq(drill_settle(scene), divide_round_up(mesh->tile_count, world->def.tile_budget));
    for (int i = 0; i < COUNT; i++)
        EXPECT(
            !nav_locate(mesh, world->obstacles.state.volume[ids[i].slot].base, (Vec3){0.6f, 1, 0.6f}, &(NavPoint){0}),
            "obstacle %d is not in the navmesh", i);

    Volume outside = box(-500, 0, 1, 1);
    for (int i = 0; i < 10000; i++) {
        EntityId id = NOBODY;
        EXPECT(obstacles_add(world, &outside, 0, &id) == OBSTACLE_OUTSIDE_LEVEL, "it was not refused by name");
        obstacles_remove(world, id);
    }
    ck_assert_uint_eq(rows_taken(world), COUNT);

    for (int i = 0; i < COUNT; i++)
        obstacles_remove(world, ids[i]);
    drill_settle(scene);
    probe_routes(scene, after_m);
    for (int i = 0; i < PROBES; i++)
        ck_assert_float_eq(after_m[i], before_m[i]);
    ck_assert_uint_eq(rows_taken(world), 0);
    ck_assert_uint_eq(mesh->poly_count, polygons);
    ck_assert_uint_eq(mesh->portal_count - mesh->free_portals.count, portals);
    ck_assert_uint_eq(rebuild_tiles_failed(world->obstacles.rebuild), 0);
    scene_destroy(scene);
}

TEST(routes_among_obstacles_are_as_good_as_on_a_level_baked_with_them)
{
    Scene *changed = drill_create(scene_town(128), ONE_NPC("[1, 0, 1]"));
    Random random = {2};
    for (int i = 0; i < 40; i++)
        add(changed, box(16.0f * (float)random_below(&random, 8), random_between(&random, 3, 125), 9, 1));
    drill_settle(changed);

    /* The same tiles, with landmarks of their own. */
    const NavMesh *mesh = changed->sim->world->meshes[0];
    Bytes tiles[25];
    for (uint32_t t = 0; t < COUNT_OF(tiles); t++)
        tiles[t] = mesh->tiles[t].source.bytes;
    NavMesh *fresh = nav_mesh_create(&mesh->layout, tiles, COUNT_OF(tiles), mesh->places, &(Problem){0});
    float changed_m[PROBES], fresh_m[PROBES];
    probe_routes(changed, changed_m);
    changed->sim->world->meshes[0] = fresh;
    probe_routes(changed, fresh_m);
    for (int i = 0; i < PROBES; i++)
        EXPECT(fabsf(changed_m[i] - fresh_m[i]) <= 0.1f * fabsf(fresh_m[i]), "%g m against %g", changed_m[i],
               fresh_m[i]);
    nav_mesh_destroy(fresh);
    scene_destroy(changed);
}

TEST(obstacles_of_no_shape_are_refused_and_one_over_everything_leaves_the_ground)
{
    Scene *scene = drill_create(scene_field(30), ONE_NPC("[5, 0, 5]"));
    World *world = scene->sim->world;
    const Volume bad[] = {
        box(NAN, 5, 1, 1), box(5, 5, 0, 1), box(5, 5, 1, 1e6f), {.radius_m = 1}, {.size.y = 1, .radius_m = NAN}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_int_eq(obstacles_add(world, &bad[i], 0, NULL), OBSTACLE_BAD_SHAPE);

    EntityId half = add(scene, box(25, 15, 10, 40));
    drill_settle(scene);
    EntityId all = add(scene, box(15, 15, 100, 100));
    drill_settle(scene);
    ck_assert_uint_gt(rebuild_tiles_failed(world->obstacles.rebuild), 0);
    obstacles_remove(world, all);
    drill_settle(scene);
    ck_assert_float_eq(drill_route_m(scene, 0, (Vec3){5, 0, 5}, (Vec3){28, 0, 5}), -1.0f);
    obstacles_remove(world, half);
    drill_settle(scene);
    ck_assert_float_eq_tol(drill_route_m(scene, 0, (Vec3){5, 0, 5}, (Vec3){28, 0, 5}), 23.0f, 0.01f);
    scene_destroy(scene);
}

TEST(clients_see_an_obstacle_come_and_go_when_its_time_is_up)
{
    Wire *wire =
        wire_create(scene_field(30), "obstacles: {cart: {at: [5, 0, 5], radius: 1, height: 2, present: false}}", 1);
    NpcdSession *session = wire_join(wire, 0, 1372);
    wire_run(wire, 2);
    uint32_t count;
    const NpcdFixture *cart = npcd_session_fixtures(session, NPCD_OBSTACLES, &count);
    ck_assert(count == 1 && cart->state == 0 && cart->radius == 1.0f && strcmp(cart->name, "cart") == 0);
    obstacles_set_named(wire->scene->sim->world, 0, true);
    wire_run(wire, 1);
    ck_assert_uint_eq(npcd_session_fixtures(session, NPCD_OBSTACLES, &count)->state, 1);
    wire_destroy(wire);

    Scene *scene = drill_create(scene_field(30), ONE_NPC("[5, 0, 5]"));
    Volume crate = box(15, 15, 2, 2);
    obstacles_add(scene->sim->world, &crate, 1.0f, NULL);
    scene_run(scene, 29);
    ck_assert_uint_eq(scene->sim->published.fixtures[NPCD_OBSTACLES].items[0].state, 1);
    scene_run(scene, 2);
    ck_assert_uint_eq(scene->sim->published.fixtures[NPCD_OBSTACLES].items[0].state, 0);
    scene_destroy(scene);
}

TEST(nobody_is_pushed_through_a_wall_by_an_obstacle)
{
    char *map = scene_map("....................\n....................\n....................\n@@@@@@@@@@@@@@@@@@@@\n"
                          "....................\n....................\n....................\n");
    Scene *scene = drill_create(map, ONE_NPC("[10, 0, 2.4]"));
    add(scene, box(10, 1.5f, 6, 3));
    drill_settle(scene);
    ck_assert_float_lt(stage_position(scene, 0).z, 3.0f);
    ck_assert_float_eq_tol(fabsf(stage_position(scene, 0).x - 10.0f), 4.0f, 0.7f);
    scene_destroy(scene);
}

TEST(a_long_search_ends_though_obstacles_never_stop_changing)
{
    Scene *scene = drill_create(scene_town(192),
                                "settings: {path_budget: 100, tile_budget: 4}\n"
                                "obstacles: {post: {at: [16, 0, 176], radius: 0.3, height: 1}}\n" ONE_NPC("[1, 0, 1]"));
    drill_send(scene, 0, 191, 0, 191);
    for (int tick = 0; tick < 20; tick++) {
        obstacles_set_named(scene->sim->world, 0, tick % 2);
        scene_run(scene, 1);
    }
    ck_assert_float_gt(vec3_distance(stage_position(scene, 0), (Vec3){1, 0, 1}), 0.3f);
    scene_destroy(scene);
}
