#include "tests/unit/test.h"

#include "tests/support/measure.h"
#include "world/core/angle.h"

typedef struct {
    Level *level;
    const NavMesh *mesh;
    DetourPeer *detour;
    Search *search;
    NavSampler sampler;
    Random random;
} Fixture;

static Fixture open_level(const char *level)
{
    Fixture fixture = {.level = scene_bake(level, 0.4f), .random = {1}};
    fixture.mesh = fixture.level->sizes[0].mesh;
    fixture.detour = peer_of(fixture.mesh);
    fixture.search = search_create(fixture.mesh);
    nav_sampler_init(&fixture.sampler, fixture.mesh, fixture.mesh->largest_island);
    return fixture;
}

static Fixture open_and_free(char *level)
{
    Fixture fixture = open_level(level);
    free(level);
    return fixture;
}

static void close_level(Fixture *fixture)
{
    nav_sampler_release(&fixture->sampler);
    search_destroy(fixture->search);
    detour_peer_destroy(fixture->detour);
    scene_free_level(fixture->level);
}

static NavPoint anywhere(Fixture *fixture)
{
    return nav_sampler_draw(&fixture->sampler, fixture->mesh, &fixture->random);
}

static bool detour_has(const Fixture *fixture, Vec3 point)
{
    float height = INFINITY;
    return detour_peer_distance_to_mesh(fixture->detour, &point.x, &height) < 0.005f && fabsf(height - point.y) < 0.05f;
}

TEST(polygons_are_joined_as_detour_joins_them)
{
    Fixture town = open_and_free(scene_town(128));
    const NavMesh *mesh = town.mesh;
    ck_assert_uint_eq(mesh->tile_count, 25);
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        const NavPoly *poly = nav_poly(mesh, id);
        uint32_t portals = 0;
        for (EdgeId e = poly->first_edge; e < poly->first_edge + poly->edge_count; e++) {
            const NavEdge *edge = nav_edge(mesh, e);
            EXPECT(vec3_distance(edge->b, nav_edge(mesh, (EdgeId)((int64_t)e + edge->to_next))->a) == 0.0f,
                   "edge %x has a gap", e);
            if (edge->neighbour == NAV_NONE)
                continue;
            const NavEdge *twin = nav_edge(mesh, edge->twin);
            EXPECT(twin->twin == e && twin->neighbour == id && vec3_distance(twin->a, edge->b) < 0.001f, "edge %x", e);
            portals++;
        }
        EXPECT(portals == detour_peer_link_count(town.detour, peer_poly(mesh, id)), "polygon %x", id);
        EXPECT(nav_poly_area_m2(mesh, id) > 0.0f, "polygon %x is wound the wrong way", id);
    }
    close_level(&town);
}

static void expect_slides_stay_on_mesh(Fixture *fixture)
{
    const NavMesh *mesh = fixture->mesh;
    for (int walker = 0; walker < 100; walker++) {
        NavPoint at = anywhere(fixture);
        Vec2 step = vec2_scale(yaw_direction(random_between(&fixture->random, -PI, PI)), 0.3f);
        for (int i = 0; i < 100; i++) {
            NavCrossings crossings;
            NavPoint next = nav_slide(mesh, at, vec2_add(vec3_ground(at.position), step), NULL, &crossings);
            PolyId last = crossings.count ? nav_edge(mesh, crossings.portals[crossings.count - 1])->neighbour : at.poly;
            EXPECT(last == next.poly, "walker %d crossed into another polygon than it ended in", walker);
            EXPECT(vec2_distance(vec3_ground(at.position), vec3_ground(next.position)) < 0.305f, "walker %d jumped",
                   walker);
            EXPECT(detour_has(fixture, next.position), "walker %d left the mesh", walker);
            at = next;
        }
    }
    close_level(fixture);
}

TEST(a_slide_never_leaves_the_mesh)
{
    Fixture town = open_and_free(scene_town(64));
    expect_slides_stay_on_mesh(&town);
    Fixture floors = open_level(SCENE_TWO_FLOORS);
    expect_slides_stay_on_mesh(&floors);
}

TEST(a_slide_keeps_its_speed_along_a_wall_and_cannot_jump_it)
{
    Fixture rooms =
        open_and_free(scene_map("@@@@@@@@@\n@...@...@\n@...@...@\n@...@...@\n@.......@\n@.......@\n@@@@@@@@@\n"));
    NavCrossings crossings;
    NavPoint end =
        nav_slide(rooms.mesh, scene_point(rooms.mesh, 3.0f, 0.0f, 1.8f), (Vec2){5.6f, 2.2f}, NULL, &crossings);
    ck_assert_float_eq_tol(end.position.x, 3.6f, 0.1f);
    ck_assert_float_eq_tol(end.position.z, 2.2f, 0.2f);
    close_level(&rooms);
}

TEST(a_point_snaps_to_its_own_floor)
{
    Fixture floors = open_level(SCENE_TWO_FLOORS);
    NavPoint point;
    ck_assert(nav_locate(floors.mesh, (Vec3){10.0f, 1.0f, 10.0f}, NAV_SNAP_REACH, &point));
    ck_assert_float_eq_tol(point.position.y, 0.0f, 0.01f);
    ck_assert(nav_locate(floors.mesh, (Vec3){10.0f, 2.0f, 10.0f}, NAV_SNAP_REACH, &point));
    ck_assert_float_eq_tol(point.position.y, 3.0f, 0.01f);
    ck_assert(!nav_locate(floors.mesh, (Vec3){10.0f, 6.0f, 10.0f}, NAV_SNAP_REACH, &point));
    ck_assert(!nav_locate(floors.mesh, (Vec3){-3.0f, 0.0f, 10.0f}, NAV_SNAP_REACH, &point));
    close_level(&floors);
}

TEST(a_route_over_open_ground_is_straight_whatever_tiles_it_crosses)
{
    Fixture field = open_and_free(scene_field(160));
    for (int i = 0; i < 300; i++) {
        NavPoint start = anywhere(&field);
        NavPoint goal = anywhere(&field);
        float excess_m =
            measure_route_m(field.search, field.mesh, start, goal) - vec3_distance(start.position, goal.position);
        EXPECT(fabsf(excess_m) < 0.02f, "route %d is %g m too long", i, (double)excess_m);
    }
    close_level(&field);
}

static void expect_route_on_mesh(const Fixture *fixture, Vec3 from)
{
    Route route = search_route(fixture->search);
    for (uint32_t first = 0; first <= route.count;) {
        Corner corner = route_next_corner(fixture->mesh, &route, first, from);
        for (int i = 0; i <= 20; i++)
            EXPECT(detour_has(fixture, vec3_lerp(from, corner.position, (float)i / 20.0f)), "a leg crosses a wall");
        from = corner.position;
        first = corner.portal + 1;
    }
}

TEST(routes_cross_no_wall_and_are_no_longer_than_detours)
{
    Fixture town = open_and_free(scene_town(128));
    float ours_m = 0.0f;
    float theirs_m = 0.0f;
    for (int i = 0; i < 300; i++) {
        NavPoint start = anywhere(&town);
        NavPoint goal = anywhere(&town);
        float length_m = measure_route_m(town.search, town.mesh, start, goal);
        EXPECT(length_m >= vec3_distance(start.position, goal.position) - 0.01f, "route %d was not found", i);
        expect_route_on_mesh(&town, start.position);
        ours_m += length_m;
        theirs_m += detour_peer_path_length(town.detour, peer_poly(town.mesh, start.poly), &start.position.x,
                                            peer_poly(town.mesh, goal.poly), &goal.position.x);
    }
    ck_assert_float_le(ours_m, theirs_m);
    close_level(&town);
}

TEST(a_search_taken_a_step_at_a_time_finds_the_same_route)
{
    Fixture town = open_and_free(scene_town(96));
    for (int i = 0; i < 50; i++) {
        NavPoint start = anywhere(&town);
        NavPoint goal = anywhere(&town);
        float whole_m = measure_route_m(town.search, town.mesh, start, goal);
        search_begin(town.search, start, goal, &PLAIN_RULES);
        while (search_continue(town.search, &(uint32_t){1}) == SEARCH_RUNNING)
            continue;
        Route route = search_route(town.search);
        ck_assert_float_eq(route_length_m(town.mesh, &route, start.position), whole_m);
    }
    close_level(&town);
}

TEST(another_island_is_unreachable_at_no_cost)
{
    Fixture rooms = open_and_free(scene_map("....@....\n....@....\n....@....\n....@....\n"));
    search_begin(rooms.search, scene_point(rooms.mesh, 2, 0, 2), scene_point(rooms.mesh, 7, 0, 2), &PLAIN_RULES);
    uint32_t budget = 5;
    ck_assert_int_eq(search_continue(rooms.search, &budget), SEARCH_UNREACHABLE);
    ck_assert_uint_eq(budget, 5);
    close_level(&rooms);
}

TEST(random_goals_keep_their_distance_and_come_nearer_on_a_small_level)
{
    Fixture town = open_and_free(scene_town(192));
    Fixture floors = open_level(SCENE_TWO_FLOORS);
    int upstairs = 0;
    for (int i = 0; i < 300; i++) {
        NavPoint from = anywhere(&town);
        NavPoint goal;
        ck_assert(nav_random_around(town.mesh, NULL, from, 20.0f, 150.0f, &town.random, &goal));
        float distance_m = vec3_distance(from.position, goal.position);
        EXPECT(distance_m > 19.99f && distance_m < 150.01f && detour_has(&town, goal.position), "goal %d", i);

        ck_assert(nav_random_around(floors.mesh, NULL, scene_point(floors.mesh, 10, 0, 10), 20.0f, 150.0f,
                                    &floors.random, &goal));
        upstairs += goal.position.y > 2.9f;
    }
    EXPECT(upstairs > 100 && upstairs < 200, "%d of 300 goals are upstairs", upstairs);
    close_level(&town);
    close_level(&floors);
}

TEST(a_damaged_tile_is_refused_or_harmless)
{
    Level *baked = scene_bake(SCENE_TWO_FLOORS, 0.4f);
    const NavMesh *mesh = baked->sizes[0].mesh;
    Bytes whole = mesh->tiles[0].source.bytes;
    Problem problem;
    ck_assert_ptr_null(
        nav_mesh_create(&mesh->layout, &(Bytes){whole.data, whole.size - 4}, 1, &baked->places, &problem));
    EXPECT_CONTAINS(problem.text, "tile 0 is damaged");

    uint32_t refused = 0;
    for (size_t i = 0; i < whole.size; i++) {
        uint8_t *copy = memory_copy(whole.data, whole.size, 1);
        copy[i] ^= 0x95;
        NavMesh *damaged = nav_mesh_create(&mesh->layout, &(Bytes){copy, whole.size}, 1, &baked->places, &problem);
        refused += damaged == NULL;
        nav_mesh_destroy(damaged);
        free(copy);
    }
    ck_assert_uint_gt(refused, 100);
    scene_free_level(baked);
}
