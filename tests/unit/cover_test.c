#include "tests/unit/test.h"

#include "server/host/thread_pool.h"
#include "tests/support/brute_sight.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"

enum { TOWN_SIDE = 64 };

/* A field, with one wall along x = 10 from z = 5 to 15. */
static Level *bake_wall(float height_m)
{
    char text[512];
    snprintf(
        text, sizeof text,
        "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\nv 10 0 5\nv 10 0 15\nv 10 %g 15\nv 10 %g 5\nf 5 6 7 8\n",
        height_m, height_m);
    return scene_bake(text, 0.4f);
}

static uint32_t count_with(const Cover *cover, uint32_t flags)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < cover->points.count; i++)
        count += (cover->points.items[i].flags & flags) != 0;
    return count;
}

TEST(a_wall_gives_no_cover_or_low_or_high_by_its_height)
{
    Level *kerb = bake_wall(0.8f), *parapet = bake_wall(1.2f), *wall = bake_wall(2.0f);
    const Cover *low = &parapet->sizes[0].cover, *high = &wall->sizes[0].cover;
    ck_assert_uint_eq(kerb->sizes[0].cover.points.count, 0);
    ck_assert(low->points.count >= 10 && low->points.count <= 16);
    ck_assert_uint_eq(count_with(low, COVER_ALL_FLAGS), 0);
    ck_assert_uint_ge(high->points.count, 10);
    ck_assert_uint_eq(count_with(high, COVER_HIGH), high->points.count);
    scene_free_level(kerb);
    scene_free_level(parapet);
    scene_free_level(wall);
}

TEST(each_face_of_a_high_wall_can_peek_at_both_ends_and_left_is_the_left_hand)
{
    Level *level = bake_wall(2.0f);
    const Cover *cover = &level->sizes[0].cover;
    ck_assert_uint_eq(count_with(cover, COVER_PEEKS_LEFT), 2);
    ck_assert_uint_eq(count_with(cover, COVER_PEEKS_RIGHT), 2);
    for (const CoverPoint *point = cover->points.items; point < cover->points.items + cover->points.count; point++) {
        bool is_west = point->position.x < 10.0f;
        ck_assert(yaw_direction(point->yaw).x * (is_west ? 1.0f : -1.0f) > 0.9f);

        /* Facing +X with Y up, the left hand is towards -Z. */
        if (point->flags & COVER_PEEKS_LEFT) {
            float z = cover_peek_position(point, COVER_PEEKS_LEFT).z;
            ck_assert(is_west ? z < 5.0f : z > 15.0f);
        }
    }
    scene_free_level(level);
}

static bool is_blocked_ahead(const Level *level, Vec3 feet, float yaw, float distance_m)
{
    Vec3 eyes = {feet.x, feet.y + 1.6f, feet.z};
    Vec3 ahead = vec3_at_height(vec2_scale(yaw_direction(yaw), distance_m), 0.0f);
    return brute_sight_depth(&level->geometry, eyes, vec3_add(eyes, ahead)) >= 0.0;
}

TEST(in_a_town_each_point_is_on_the_mesh_behind_a_wall_and_peeks_past_it)
{
    char *town = scene_town(TOWN_SIDE);
    Level *level = scene_bake(town, 0.4f);
    const LevelSize *size = &level->sizes[0];
    ck_assert_uint_gt(count_with(&size->cover, COVER_PEEKS_LEFT), 30);
    for (uint32_t i = 0; i < size->cover.points.count; i++) {
        const CoverPoint *point = &size->cover.points.items[i];
        NavPoint ground;
        EXPECT(nav_locate(size->mesh, point->position, (Vec3){0.05f, 0.2f, 0.05f}, &ground), "%u is off the mesh", i);
        EXPECT(is_blocked_ahead(level, point->position, point->yaw, 1.2f), "%u is in the open", i);
        for (uint32_t side = COVER_PEEKS_LEFT; side <= COVER_PEEKS_RIGHT; side *= 2) {
            if (point->flags & side)
                EXPECT(!is_blocked_ahead(level, cover_peek_position(point, side), point->yaw, 2.5f), "%u is blind", i);
        }
    }
    scene_free_level(level);
    free(town);
}

TEST(the_points_are_the_same_on_several_threads)
{
    char *town = scene_town(3 * TOWN_SIDE);
    Level *level = scene_bake(town, 0.4f);
    const LevelSize *size = &level->sizes[0];
    Executor *pool = thread_pool_create(3);
    Cover again = {0};
    cover_find(&again, size->mesh, &size->agent, level->sight, pool);
    ck_assert_uint_eq(again.points.count, size->cover.points.count);
    ck_assert_mem_eq(again.points.items, size->cover.points.items, again.points.count * sizeof(CoverPoint));
    cover_release(&again);
    thread_pool_destroy(pool);
    scene_free_level(level);
    free(town);
}
