/* The generators of a query's candidates. */
#include "ai/tactics/spot_search.h"
#include "world/core/angle.h"
#include "world/core/heap.h"
#include "world/nav/locate.h"

/* How far above or below the centre the ground may be, for each metre away from it. */
#define STEEPEST_RISE 0.5f

#define LONGEST_NUDGE_M 1.0f

/* Cover is against someone who is within 60 degrees of the way that it faces. */
#define COVERED_COSINE 0.5f

/* So that a radius of a whole number of steps takes in the last of them, however it was rounded. */
#define SLACK_M 0.001f

enum { POINTS_SCANNED_PER_WORK = 16 };

static bool is_within(const SpotQuery *query, float distance_sq)
{
    return distance_sq <= square(query->radius_m + SLACK_M) &&
           distance_sq >= square(max_f32(query->inner_radius_m - SLACK_M, 0.0f));
}

typedef void (*OffsetVisitor)(void *context, Vec2 offset);

static void lay_out_grid(const SpotQuery *query, OffsetVisitor visit, void *context)
{
    int reach = (int)((query->radius_m + SLACK_M) / query->step_m);
    for (int row = -reach; row <= reach; row++) {
        for (int column = -reach; column <= reach; column++) {
            Vec2 offset = {(float)column * query->step_m, (float)row * query->step_m};
            if (is_within(query, vec2_length_sq(offset)))
                visit(context, offset);
        }
    }
}

static void lay_out_rings(const SpotQuery *query, OffsetVisitor visit, void *context)
{
    uint32_t ring_count = 1 + (uint32_t)((query->radius_m - query->inner_radius_m + SLACK_M) / query->step_m);
    for (uint32_t ring = 0; ring < ring_count; ring++) {
        float radius_m = query->radius_m - (float)ring * query->step_m;
        uint32_t count = max_u32((uint32_t)(2.0f * PI * max_f32(radius_m, 0.0f) / query->step_m + 0.5f), 1);
        for (uint32_t i = 0; i < count; i++)
            visit(context, vec2_scale(yaw_direction(2.0f * PI * (float)i / (float)count), radius_m));
    }
}

static void lay_out(const SpotQuery *query, OffsetVisitor visit, void *context)
{
    if (query->generator == GENERATOR_GRID)
        lay_out_grid(query, visit, context);
    else
        lay_out_rings(query, visit, context);
}

static void count_offset(void *context, Vec2 offset)
{
    (void)offset;
    ++*(uint32_t *)context;
}

uint32_t query_pattern_size(const SpotQuery *query)
{
    if (query->radius_m > MAX_CANDIDATES_OF_QUERY * query->step_m)
        return MAX_CANDIDATES_OF_QUERY + 1;
    uint32_t count = 0;
    lay_out(query, count_offset, &count);
    return count;
}

static void add_point(Inquiry *inquiry, CoverPoint point)
{
    SpotSearch *search = inquiry->search;
    assert(search->candidate_count < MAX_CANDIDATES_OF_QUERY);
    point.flags |= inquiry->query->crouches ? SPOT_CROUCHES : 0;
    search->candidates[search->candidate_count++] = (Candidate){point};
}

/* Nobody is sent to stand in a door. */
static void add_ground_near(Inquiry *inquiry, Vec3 point, Vec3 reach)
{
    const NavMesh *mesh = mind_mesh(inquiry->mind);
    NavPoint ground;
    inquiry->work += WORK_TO_LOCATE;
    if (nav_locate(mesh, point, reach, &ground) &&
        (inquiry->query->generator == GENERATOR_MARKERS || nav_poly(mesh, ground.poly)->door == PLACE_NONE))
        add_point(inquiry, (CoverPoint){ground.position});
}

typedef struct {
    Inquiry *inquiry;
    Vec3 centre;
} Pattern;

static void add_offset(void *context, Vec2 offset)
{
    const Pattern *pattern = context;
    float nudge_m = min_f32(0.5f * pattern->inquiry->query->step_m, LONGEST_NUDGE_M);
    Vec3 reach = {nudge_m, NAV_SNAP_REACH.y + STEEPEST_RISE * vec2_length(offset), nudge_m};
    add_ground_near(pattern->inquiry, vec3_add(pattern->centre, vec3_at_height(offset, 0.0f)), reach);
}

static void sample_navmesh(Inquiry *inquiry, Vec3 centre)
{
    const SpotQuery *query = inquiry->query;
    const NavMesh *mesh = mind_mesh(inquiry->mind);
    Random random = mind_random(inquiry->mind);
    NavPoint from, sample;
    if (!nav_locate(mesh, centre, NAV_SNAP_REACH, &from))
        return;
    for (uint32_t i = 0; i < query->count; i++) {
        inquiry->work += WORK_TO_LOCATE;
        if (nav_random_around(mesh, NULL, from, query->inner_radius_m, query->radius_m, &random, &sample) &&
            is_within(query, vec2_distance_sq(vec3_ground(sample.position), vec3_ground(centre))))
            add_point(inquiry, (CoverPoint){sample.position});
    }
}

/* Keys are kept inverted, so that the top of the heap is the farthest. */
static void keep_if_among_nearest(Heap *nearest, float distance_sq, uint32_t item)
{
    uint64_t key = ~heap_key(distance_sq, item);
    if (nearest->count == nearest->capacity) {
        if (key < nearest->keys[0])
            return;
        heap_pop(nearest);
    }
    heap_push(nearest, key);
}

static bool covers_against(const CoverPoint *point, const Sightings *against)
{
    Vec2 facing = yaw_direction(point->yaw);
    for (uint32_t i = 0; i < against->count; i++) {
        Vec2 towards = vec3_ground(vec3_sub(against->items[i].feet, point->position));
        if (vec2_dot(facing, towards) >= COVERED_COSINE * vec2_length(towards))
            return true;
    }
    return against->count == 0;
}

static bool has_height(const CoverPoint *point, CoverHeight height)
{
    return height == COVER_HEIGHT_ANY || (height == COVER_HEIGHT_HIGH) == ((point->flags & COVER_HIGH) != 0);
}

static void gather_cover(Inquiry *inquiry, Vec3 centre, const Sightings *against)
{
    const SpotQuery *query = inquiry->query;
    const Cover *cover = &inquiry->mind->world->def.level->sizes[mind_body(inquiry->mind)->size].cover;
    uint64_t keys[MAX_CANDIDATES_OF_QUERY];
    Heap nearest = {keys, 0, MAX_CANDIDATES_OF_QUERY};
    GridWindow window = grid_window(&cover->grid, vec3_ground(centre), query->radius_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(&cover->grid, &window, row);
        inquiry->work += divide_round_up(run.end - run.begin, POINTS_SCANNED_PER_WORK);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            const CoverPoint *point = &cover->points.items[cover->grid.slots[rank]];
            float distance_sq = vec3_distance_sq(point->position, centre);
            if (is_within(query, distance_sq) && has_height(point, query->height) && covers_against(point, against))
                keep_if_among_nearest(&nearest, distance_sq, cover->grid.slots[rank]);
        }
    }
    for (uint32_t i = 0; i < nearest.count; i++) {
        CoverPoint point = cover->points.items[heap_key_item(~keys[i])];
        point.flags |= SPOT_IS_COVER | (point.flags & COVER_HIGH ? 0 : SPOT_CROUCHES);
        add_point(inquiry, point);
    }
}

static void gather_markers(Inquiry *inquiry, Vec3 centre)
{
    const SpotQuery *query = inquiry->query;
    const Place *markers = inquiry->mind->world->def.level->places.of[PLACE_MARKER].items;
    uint64_t keys[MAX_CANDIDATES_OF_QUERY];
    Heap nearest = {keys, 0, MAX_CANDIDATES_OF_QUERY};
    for (const MarkerSet *set = query->marker_sets; set < query->marker_sets + query->marker_set_count; set++) {
        inquiry->work += divide_round_up(set->count, POINTS_SCANNED_PER_WORK);
        for (uint32_t i = 0; i < set->count; i++) {
            float distance_sq = vec3_distance_sq(markers[set->numbers[i]].volume.base, centre);
            if (is_within(query, distance_sq))
                keep_if_among_nearest(&nearest, distance_sq, set->numbers[i]);
        }
    }
    for (uint32_t i = 0; i < nearest.count; i++)
        add_ground_near(inquiry, markers[heap_key_item(~keys[i])].volume.base, NAV_SNAP_REACH);
}

void spot_generate(Inquiry *inquiry, Vec3 centre, const Sightings *against)
{
    switch (inquiry->query->generator) {
    case GENERATOR_GRID:
    case GENERATOR_RING:
        lay_out(inquiry->query, add_offset, &(Pattern){inquiry, centre});
        break;
    case GENERATOR_NAVMESH:
        sample_navmesh(inquiry, centre);
        break;
    case GENERATOR_COVER:
        gather_cover(inquiry, centre, against);
        break;
    case GENERATOR_MARKERS:
        gather_markers(inquiry, centre);
        break;
    }
}
