#include "tests/unit/test.h"

#include "tests/support/brute_sight.h"
#include "world/sight/sight.h"

#define DOUBT 1e-3

enum { HILL_SIDE = 24 };

static Vec3 random_point(Random *random, float reach_m)
{
    float x = random_between(random, -reach_m, reach_m);
    float y = random_between(random, -reach_m, reach_m);
    return (Vec3){x, y, random_between(random, -reach_m, reach_m)};
}

static void add_triangle(Geometry *geometry, Vec3 a, Vec3 b, Vec3 c, uint32_t flags)
{
    uint32_t first = geometry->vertices.count;
    ARRAY_PUSH(&geometry->vertices, a);
    ARRAY_PUSH(&geometry->vertices, b);
    ARRAY_PUSH(&geometry->vertices, c);
    ARRAY_PUSH(&geometry->triangles, ((Triangle){{first, first + 1, first + 2}, flags}));
}

TEST(the_tree_agrees_with_brute_force_and_allocates_nothing)
{
    Random random = {7};
    Geometry geometry = {0};
    for (uint32_t t = 0; t < 3000; t++) {
        Vec3 centre = random_point(&random, 30.0f);
        Vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = vec3_add(centre, random_point(&random, t % 200 == 1 ? 30.0f : 2.0f));
        add_triangle(&geometry, corners[0], corners[1], corners[2], t % 8);
    }
    Sight *sight = sight_create(&geometry);

    uint32_t answers[2] = {0};
    uint64_t allocations = test_allocations();
    for (uint32_t i = 0; i < 6000; i++) {
        Vec3 from = random_point(&random, 35.0f);
        Vec3 run = random_point(&random, 30.0f);
        Vec3 to = vec3_add(from, (Vec3){i % 3 ? run.x : 0.0f, i % 4 ? run.y : 0.0f, run.z});
        double depth = brute_sight_depth(&geometry, from, to);
        bool is_clear = sight_is_clear(sight, from, to);
        EXPECT(fabs(depth) < DOUBT || is_clear == (depth < 0.0), "line %u, at depth %g", i, depth);
        answers[is_clear]++;
    }
    ck_assert_uint_eq(test_allocations(), allocations);
    ck_assert_uint_gt(min_u32(answers[0], answers[1]), 1000);
    sight_destroy(sight);
    geometry_release(&geometry);
}

static Vec3 hill_point(Vec3 origin, uint32_t column, uint32_t row)
{
    Random random = {column * HILL_SIDE * 2 + row};
    return vec3_add(origin, (Vec3){(float)column * 1.1f, random_between(&random, 0.0f, 0.1f), (float)row * 0.7f});
}

static void expect_no_cracks(Vec3 origin)
{
    Geometry geometry = {0};
    for (uint32_t row = 0; row < HILL_SIDE; row++) {
        for (uint32_t column = 0; column < HILL_SIDE; column++) {
            Vec3 corners[4] = {hill_point(origin, column, row), hill_point(origin, column, row + 1),
                               hill_point(origin, column + 1, row + 1), hill_point(origin, column + 1, row)};
            geometry_add_quad(&geometry, corners, 0);
        }
    }
    Sight *sight = sight_create(&geometry);
    Random random = {3};
    for (uint32_t i = 0; i < 200000; i++) {
        uint32_t column = 1 + random_below(&random, HILL_SIDE - 2);
        uint32_t row = 1 + random_below(&random, HILL_SIDE - 2);
        Vec3 along = hill_point(origin, column + (i & 1), row + (i >> 1 & 1));
        Vec3 on_edge = vec3_lerp(hill_point(origin, column, row), along, random_unit(&random));
        Vec3 run = i % 5 ? random_point(&random, 4.0f) : (Vec3){0};
        run.y = 3.0f;
        EXPECT(!sight_is_clear(sight, vec3_add(on_edge, run), vec3_sub(on_edge, run)), "line %u slipped through", i);
    }
    sight_destroy(sight);
    geometry_release(&geometry);
}

TEST(no_line_slips_through_a_shared_edge_or_vertex)
{
    expect_no_cracks((Vec3){0});
    expect_no_cracks((Vec3){-16000.0f, 900.0f, 12345.0f});
}

TEST(a_line_that_grazes_an_edge_is_the_same_from_both_ends)
{
    Vec3 a = {0.3f, 0.1f, 0.7f};
    Vec3 b = {5.1f, 3.3f, 1.9f};
    Geometry geometry = {0};
    add_triangle(&geometry, a, b, (Vec3){4.0f, -3.0f, 1.0f}, 0);
    Sight *sight = sight_create(&geometry);
    Random random = {5};
    uint32_t answers[2] = {0};
    for (uint32_t i = 0; i < 10000; i++) {
        Vec3 on_edge = vec3_lerp(a, b, random_unit(&random));
        Vec3 run = random_point(&random, 9.0f);
        bool is_clear = sight_is_clear(sight, vec3_add(on_edge, run), vec3_sub(on_edge, run));
        EXPECT(is_clear == sight_is_clear(sight, vec3_sub(on_edge, run), vec3_add(on_edge, run)), "line %u", i);
        answers[is_clear]++;
    }
    ck_assert_uint_gt(min_u32(answers[0], answers[1]), 1000);
    sight_destroy(sight);
    geometry_release(&geometry);
}

TEST(nothing_but_glass_blocks_nothing_and_a_heap_of_copies_blocks_like_one)
{
    Geometry geometry = {0};
    for (int pass = 0; pass < 3; pass++) {
        Sight *sight = sight_create(&geometry);
        ck_assert(sight_is_clear(sight, (Vec3){1, 1, 1}, (Vec3){1, -1, 1}) == (pass < 2));
        ck_assert(sight_is_clear(sight, (Vec3){5, 1, 1}, (Vec3){5, -1, 1}));
        sight_destroy(sight);
        for (int i = 0; i < 5000; i++)
            geometry_add_floor(&geometry, (Vec3){0}, (Vec2){4, 4}, pass == 0 ? TRIANGLE_NO_SIGHT : 0);
    }
    geometry_release(&geometry);
}

static void expect_the_wall_and_floor_to_block(const Sight *sight, float wall_height_m)
{
    float below = wall_height_m - 0.1f;
    float above = wall_height_m + 0.1f;
    ck_assert(!sight_is_clear(sight, (Vec3){1.5f, below, 1}, (Vec3){7.5f, below, 1}));
    ck_assert(sight_is_clear(sight, (Vec3){1.5f, above, 1}, (Vec3){7.5f, above, 1}));
    ck_assert(sight_is_clear(sight, (Vec3){1.5f, 1, 4.5f}, (Vec3){7.5f, 1, 4.5f}));
    ck_assert(!sight_is_clear(sight, (Vec3){2, 1, 2}, (Vec3){2, -1, 2}));
}

static Level *bake_walled_yard(void)
{
    char *map = scene_map("....@....\n....@....\n....@....\n.........\n.........\n.........\n");
    Level *level = scene_bake(map, 0.4f);
    free(map);
    return level;
}

TEST(a_level_blocks_sight_with_its_walls_but_a_spot_on_its_floor_can_be_seen)
{
    Level *level = bake_walled_yard();
    expect_the_wall_and_floor_to_block(level->sight, 3.0f);
    ck_assert(sight_is_clear(level->sight, (Vec3){1, 1.6f, 1}, (Vec3){3.3f, 0, 2.7f}));
    ck_assert(sight_is_clear(level->sight, (Vec3){1, 0, 1}, (Vec3){1, 0, 1}));
    scene_free_level(level);
}

TEST(a_navmesh_alone_blocks_sight_up_to_the_height_of_its_agent)
{
    Level *baked = bake_walled_yard();
    const NavMesh *mesh = baked->sizes[0].mesh;
    Level level = {.sizes = {{"default", baked->sizes[0].agent, mesh->layout}}, .size_count = 1};
    for (uint32_t t = 0; t < mesh->tile_count; t++)
        ARRAY_PUSH(&level.sizes[0].given_tiles, mesh->tiles[t].source.bytes);
    ck_assert(level_prepare(&level, NULL, NULL, &(Problem){0}));
    expect_the_wall_and_floor_to_block(level.sight, 1.8f);
    level_release(&level);
    scene_free_level(baked);
}
