/* Sight on levels made by other people. Skipped where they are absent; sight_test.c covers the same code. */
#include "tests/unit/test.h"

#include "server/host/files.h"
#include "tests/support/brute_sight.h"
#include "world/sight/sight.h"

#define DOUBT 1e-4

enum { LINES_PER_LEVEL = 3000 };

/* Above a random triangle, where someone's eyes might be. */
static Vec3 random_eyes(const Geometry *geometry, Random *random, float height_m)
{
    const Triangle *triangle = &geometry->triangles.items[random_below(random, geometry->triangles.count)];
    const Vec3 *vertices = geometry->vertices.items;
    Vec3 on_edge = vec3_lerp(vertices[triangle->vertices[0]], vertices[triangle->vertices[1]], random_unit(random));
    Vec3 point = vec3_lerp(on_edge, vertices[triangle->vertices[2]], random_unit(random));
    float x = random_between(random, -0.3f, 0.3f);
    return vec3_add(point, (Vec3){x, height_m, random_between(random, -0.3f, 0.3f)});
}

/* A line that ends all but on a surface is let through on purpose, so the ends are moved to see if it matters. */
static bool is_close_call(const Geometry *geometry, Vec3 from, Vec3 to, double depth)
{
    float margin = 2.0f * SIGHT_END_MARGIN_M / vec3_distance(from, to);
    return fabs(depth) < DOUBT || (depth > 0.0 && brute_sight_depth(geometry, vec3_lerp(from, to, margin),
                                                                    vec3_lerp(to, from, margin)) < DOUBT);
}

static void compare_on(const Geometry *geometry, const char *name)
{
    Sight *sight = sight_create(geometry);
    Random random = {11};
    uint32_t answers[2] = {0};
    for (uint32_t i = 0; i < LINES_PER_LEVEL; i++) {
        Vec3 from = random_eyes(geometry, &random, 1.6f);
        Vec3 to = random_eyes(geometry, &random, i % 2 ? 1.6f : 0.3f);
        double depth = brute_sight_depth(geometry, from, to);
        bool is_clear = sight_is_clear(sight, from, to);
        EXPECT(is_clear == (depth < 0.0) || is_close_call(geometry, from, to, depth), "%s: line %u, at depth %g", name,
               i, depth);
        answers[is_clear] += is_clear == (depth < 0.0);
    }
    printf("%s: %u triangles; of %d lines, %u agree as clear and %u as blocked\n", name, geometry->triangles.count,
           LINES_PER_LEVEL, answers[true], answers[false]);
    EXPECT(min_u32(answers[0], answers[1]) > 50 && answers[0] + answers[1] > LINES_PER_LEVEL * 99 / 100, "%s", name);
    sight_destroy(sight);
}

TEST(rays_agree_with_a_test_of_every_triangle_on_real_levels)
{
    static const char *const LEVELS[] = {"dungeon.obj",    "nav_test.obj",      "house.obj",      "stair3.obj",
                                         "undulating.obj", "threejs_level.glb", "godot_room.glb", "zdm2.glb"};
    for (size_t i = 0; i < COUNT_OF(LEVELS); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/levels/%s", TEST_DATA, LEVELS[i]);
        Bundle bundle = {.source = file_read};
        if (!bundle_get(&bundle, path, &(Bytes){0}, &(Problem){0})) {
            printf("skipped: there is no %s\n", path);
            bundle_release(&bundle);
            return;
        }

        LevelDef def = {path};
        Level level = {0};
        Diagnostics diagnostics = {0};
        fields_set_initial(LEVEL_FIELDS, &def);
        EXPECT(level_read(&def, &bundle, &level, &diagnostics), "%s", diagnostics.lines.items[0]);
        compare_on(&level.geometry, LEVELS[i]);
        level_release(&level);
        diagnostics_release(&diagnostics);
        bundle_release(&bundle);
    }
}
