/*
 * Each wall of the navmesh is sampled closely, and short rays are cast out over it. A sample that is hidden across a
 * body's width is cover. The samples of a tile are then thinned out, and those that can peek are kept first, since
 * the places beside a corner or a doorway are the ones worth fighting from.
 */
#include "world/cover.h"

#include "world/core/angle.h"
#include "world/nav/surface.h"

#define SAMPLE_EVERY_M 0.4f
#define LEAST_APART_M 1.5f
#define INSET_M 0.05f /* from the edge, so that the point is surely on the mesh */
#define CELL_M 4.0f

/* As shares of the agent's height: a little above its eyes when it crouches, and when it stands. */
#define CROUCHED_SHARE 0.52f
#define STANDING_SHARE 0.92f

#define HALF_WIDTH_SHARE 0.75f /* of its radius */
#define GAP_M 0.7f             /* the most that may lie between its body and what it hides behind */
#define PEEK_MARGIN_M 0.35f    /* the view must be clear this far short of where it peeks from */
#define PEEK_AHEAD_M 2.5f
#define PEEK_SLACK_M 0.25f
#define SAME_WAY_COSINE 0.7f

enum { TILES_PER_CHUNK = 16 };

typedef ARRAY_OF(CoverPoint) CoverPoints;

typedef struct {
    const NavMesh *mesh;
    const NavAgent *agent;
    const Sight *sight;
    CoverPoints *found; /* by chunk */
} Finder;

/* The left hand of someone who faces this way. A yaw turns the other way from what vec.h calls left. */
static Vec2 hand_of(Vec2 facing, uint32_t side)
{
    return vec2_scale(vec2_left(facing), side == COVER_PEEKS_LEFT ? -1.0f : 1.0f);
}

static Vec3 moved(Vec3 point, Vec2 direction, float distance_m)
{
    return vec3_add(point, vec3_at_height(vec2_scale(direction, distance_m), 0.0f));
}

Vec3 cover_peek_position(const CoverPoint *point, uint32_t side)
{
    return moved(point->position, hand_of(yaw_direction(point->yaw), side), COVER_PEEK_M);
}

static bool is_blocked(const Finder *finder, Vec3 feet, float height_share, Vec2 facing, float ahead_m)
{
    feet.y += height_share * finder->agent->height_m;
    return !sight_is_clear(finder->sight, feet, moved(feet, facing, finder->agent->radius_m + ahead_m));
}

static bool hides_a_body(const Finder *finder, Vec3 feet, float height_share, Vec2 facing)
{
    float half_width_m = HALF_WIDTH_SHARE * finder->agent->radius_m;
    return is_blocked(finder, feet, height_share, facing, GAP_M) &&
           is_blocked(finder, moved(feet, vec2_left(facing), half_width_m), height_share, facing, GAP_M) &&
           is_blocked(finder, moved(feet, vec2_left(facing), -half_width_m), height_share, facing, GAP_M);
}

static bool can_peek(const Finder *finder, NavPoint from, Vec2 facing, uint32_t side)
{
    Vec3 nearly = moved(from.position, hand_of(facing, side), COVER_PEEK_M - PEEK_MARGIN_M);
    Vec3 peek = moved(from.position, hand_of(facing, side), COVER_PEEK_M);
    if (is_blocked(finder, nearly, STANDING_SHARE, facing, PEEK_AHEAD_M) ||
        is_blocked(finder, peek, STANDING_SHARE, facing, PEEK_AHEAD_M))
        return false;
    NavCrossings crossings;
    NavPoint reached = nav_slide(finder->mesh, from, vec3_ground(peek), NULL, &crossings);
    return vec3_distance(reached.position, peek) <= PEEK_SLACK_M;
}

static void sample(const Finder *finder, NavPoint at, Vec2 facing, CoverPoints *samples)
{
    if (!hides_a_body(finder, at.position, CROUCHED_SHARE, facing))
        return;
    uint32_t flags = 0;
    if (is_blocked(finder, at.position, STANDING_SHARE, facing, GAP_M)) {
        flags = COVER_HIGH;
        flags |= can_peek(finder, at, facing, COVER_PEEKS_LEFT) ? COVER_PEEKS_LEFT : 0;
        flags |= can_peek(finder, at, facing, COVER_PEEKS_RIGHT) ? COVER_PEEKS_RIGHT : 0;
    }
    ARRAY_PUSH(samples, ((CoverPoint){at.position, yaw_of(facing), flags}));
}

static void sample_wall(const Finder *finder, PolyId poly, const NavEdge *wall, CoverPoints *samples)
{
    Vec2 a = vec3_ground(wall->a), b = vec3_ground(wall->b);
    Vec2 inward = vec2_with_length(vec2_left(vec2_sub(b, a)), 1.0f);
    uint32_t count = (uint32_t)(vec2_distance(a, b) / SAMPLE_EVERY_M + 0.5f);
    for (uint32_t i = 0; i < count; i++) {
        Vec2 point = vec2_add(vec2_lerp(a, b, ((float)i + 0.5f) / (float)count), vec2_scale(inward, INSET_M));
        NavPoint at = {vec3_at_height(point, nav_height(finder->mesh, poly, point)), poly};
        sample(finder, at, vec2_scale(inward, -1.0f), samples);
    }
}

/* The two faces of a corner, or of a thin wall, cover different ways, and so both are kept. */
static bool is_crowded(const CoverPoint *point, const CoverPoint *kept, uint32_t count)
{
    for (uint32_t i = count; i-- > 0;) {
        if (vec3_distance_sq(kept[i].position, point->position) < square(LEAST_APART_M) &&
            angle_cos(kept[i].yaw - point->yaw) > SAME_WAY_COSINE)
            return true;
    }
    return false;
}

static void thin_out(const CoverPoints *samples, CoverPoints *found)
{
    uint32_t first = found->count;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < samples->count; i++) {
            const CoverPoint *point = &samples->items[i];
            bool peeks = point->flags & (COVER_PEEKS_LEFT | COVER_PEEKS_RIGHT);
            bool has_rivals = found->count > first;
            if (peeks == (pass == 0) && !(has_rivals && is_crowded(point, &found->items[first], found->count - first)))
                ARRAY_PUSH(found, *point);
        }
    }
}

static void find_in_tiles(void *context, Chunk tiles)
{
    const Finder *finder = context;
    const NavMesh *mesh = finder->mesh;
    CoverPoints samples = {0};
    for (uint32_t tile = tiles.begin; tile < tiles.end; tile++) {
        samples.count = 0;
        for (uint32_t index = 0; index < mesh->tiles[tile].source.polygon_count; index++) {
            const NavPoly *poly = &mesh->tiles[tile].polys[index];
            const NavEdge *edges = nav_edge(mesh, poly->first_edge);
            for (uint32_t i = 0; i < poly->edge_count && poly->door == PLACE_NONE; i++) {
                if (edges[i].neighbour == NAV_NONE)
                    sample_wall(finder, nav_id(mesh, tile, index), &edges[i], &samples);
            }
        }
        thin_out(&samples, &finder->found[tiles.index]);
    }
    free(samples.items);
}

void cover_find(Cover *cover, const NavMesh *mesh, const NavAgent *agent, const Sight *sight, Executor *executor)
{
    uint32_t chunk_count = divide_round_up(mesh->tile_count, TILES_PER_CHUNK);
    Finder finder = {mesh, agent, sight, memory_alloc(chunk_count, sizeof(CoverPoints))};
    parallel_for(executor, mesh->tile_count, TILES_PER_CHUNK, find_in_tiles, &finder);
    for (CoverPoints *found = finder.found; found < finder.found + chunk_count; found++) {
        for (uint32_t i = 0; i < found->count; i++)
            ARRAY_PUSH(&cover->points, found->items[i]);
        free(found->items);
    }
    free(finder.found);
}

void cover_index(Cover *cover, const Bounds *bounds)
{
    uint32_t count = cover->points.count;
    Vec3 *positions = memory_alloc(count, sizeof *positions);
    uint8_t *present = memory_alloc(count, 1);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = cover->points.items[i].position;
        present[i] = true;
    }
    grid_init(&cover->grid, bounds, CELL_M, count);
    grid_build(&cover->grid, positions, present, count, NULL);
    free(positions);
    free(present);
}

void cover_release(Cover *cover)
{
    free(cover->points.items);
    grid_release(&cover->grid);
    *cover = (Cover){0};
}
