#include "world/survey.h"

#include "world/core/angle.h"
#include "world/nav/locate.h"
#include "world/nav/surface.h"

#include <stdio.h>
#include <string.h>

/* A navmesh only roughly follows the floor, and a volume that lies on the floor may be very flat. */
#define HEIGHT_TOLERANCE_M 0.5f

/* A door's polygons end on the bake's cells, so a gap is looked for at several steps beyond its end. */
#define GAP_STEP_M 0.1f
#define WIDEST_DOORWAY_M 12.0f

/* Tried first, since a search with no limit goes through every polygon. */
#define NEARBY ((Vec3){20.0f, 20.0f, 20.0f})

enum { GAP_STEPS = 8, MAX_FLOORS_ADVISED = 6 };

Vec3 survey_poly_middle(const NavMesh *mesh, PolyId id)
{
    const NavPoly *poly = nav_poly(mesh, id);
    Vec2 sum = {0};
    for (uint32_t i = 0; i < poly->edge_count; i++)
        sum = vec2_add(sum, vec3_ground(nav_edge(mesh, poly->first_edge + i)->a));
    Vec2 middle = vec2_scale(sum, 1.0f / (float)poly->edge_count);
    return vec3_at_height(middle, nav_height(mesh, id, middle));
}

static int compare_islands(const void *one, const void *other)
{
    const SurveyIsland *a = one;
    const SurveyIsland *b = other;
    if (a->area_m2 != b->area_m2)
        return a->area_m2 > b->area_m2 ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void find_points(SurveyIsland *islands, const NavMesh *mesh)
{
    float *largest_m2 = memory_alloc(mesh->islands.count, sizeof(float));
    for (PolyId id = nav_next_poly(mesh, NAV_NONE); id != NAV_NONE; id = nav_next_poly(mesh, id)) {
        uint32_t number = nav_island(mesh, id);
        float area_m2 = nav_poly_area_m2(mesh, id);
        if (area_m2 >= largest_m2[number]) {
            largest_m2[number] = area_m2;
            islands[number].point = survey_poly_middle(mesh, id);
        }
    }
    free(largest_m2);
}

void survey_init(Survey *survey, const NavMesh *mesh)
{
    uint32_t count = mesh->islands.count;
    *survey = (Survey){
        .islands = memory_alloc(count, sizeof(SurveyIsland)),
        .island_count = count,
        .ranks = memory_alloc(count, sizeof(uint32_t)),
    };
    for (uint32_t i = 0; i < count; i++) {
        survey->islands[i] = (SurveyIsland){.area_m2 = mesh->islands.items[i].area_m2, .number = i};
        survey->area_m2 += (double)survey->islands[i].area_m2;
    }
    find_points(survey->islands, mesh);
    qsort(survey->islands, count, sizeof(SurveyIsland), compare_islands);
    for (uint32_t i = 0; i < count; i++)
        survey->ranks[survey->islands[i].number] = i;
}

void survey_release(Survey *survey)
{
    free(survey->islands);
    free(survey->ranks);
}

bool survey_reaches(const NavMesh *mesh, Vec3 point)
{
    return survey_island_at(mesh, point) != NAV_NONE;
}

uint32_t survey_island_at(const NavMesh *mesh, Vec3 point)
{
    NavPoint found;
    return nav_locate(mesh, point, NAV_SNAP_REACH, &found) ? nav_island(mesh, found.poly) : NAV_NONE;
}

static bool poly_enters(const NavMesh *mesh, PolyId id, const Volume *volume)
{
    const NavPoly *poly = nav_poly(mesh, id);
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        const NavEdge *edge = nav_edge(mesh, poly->first_edge + i);
        if (volume_blocks(volume, edge->a, edge->b))
            return true;
    }
    Vec2 middle = vec3_ground(volume->base);
    return nav_poly_contains(mesh, id, middle) &&
           volume_contains(volume, vec3_at_height(middle, nav_height(mesh, id, middle)));
}

static uint32_t square_along(float offset_m, float tile_m, uint32_t count)
{
    return (uint32_t)clamp_f32(offset_m / tile_m, 0.0f, (float)(count - 1));
}

static bool mesh_enters(const NavMesh *mesh, Volume volume)
{
    volume.base.y -= HEIGHT_TOLERANCE_M;
    volume.size.y += 2.0f * HEIGHT_TOLERANCE_M;
    Bounds box = volume_bounds(&volume);
    const NavLayout *layout = &mesh->layout;
    uint32_t min_column = square_along(box.min.x - layout->origin.x, layout->tile_m, layout->columns);
    uint32_t max_column = square_along(box.max.x - layout->origin.x, layout->tile_m, layout->columns);
    uint32_t min_row = square_along(box.min.z - layout->origin.z, layout->tile_m, layout->rows);
    uint32_t max_row = square_along(box.max.z - layout->origin.z, layout->tile_m, layout->rows);

    for (uint32_t row = min_row; row <= max_row; row++) {
        const uint32_t *first_tile = &mesh->first_tile[(size_t)row * layout->columns];
        for (uint32_t t = first_tile[min_column]; t < first_tile[max_column + 1]; t++) {
            for (uint32_t p = 0; p < mesh->tiles[t].source.polygon_count; p++) {
                PolyId id = nav_id(mesh, t, p);
                if (bounds_overlap(&box, &nav_poly(mesh, id)->bounds) && poly_enters(mesh, id, &volume))
                    return true;
            }
        }
    }
    return false;
}

static bool misses(const NavMesh *mesh, Vec3 point, Vec3 *where)
{
    *where = point;
    return !survey_reaches(mesh, point);
}

bool survey_is_off_mesh(const NavMesh *mesh, PlaceKind kind, const Place *place, Vec3 *where)
{
    switch (kind) {
    case PLACE_MARKER:
    case PLACE_SPAWN_POINT:
        return misses(mesh, place->volume.base, where);
    case PLACE_LINK:
        return misses(mesh, place->volume.base, where) || misses(mesh, place->link.to, where);
    case PLACE_ROUTE:
        for (uint32_t i = 0; i < place->route.count; i++) {
            if (misses(mesh, place->route.points[i].position, where))
                return true;
        }
        return false;
    case PLACE_LIGHT:
        return false;
    default:
        *where = place->volume.base;
        return !mesh_enters(mesh, place->volume);
    }
}

/* A point on an edge is in the polygons on both sides, which are one floor. */
static uint32_t insert_floor(NavPoint *floors, uint32_t count, uint32_t capacity, NavPoint floor)
{
    uint32_t at = 0;
    while (at < count && floors[at].position.y < floor.position.y - HEIGHT_TOLERANCE_M)
        at++;
    if (at == capacity || (at < count && floors[at].position.y < floor.position.y + HEIGHT_TOLERANCE_M))
        return count;
    count = min_u32(count + 1, capacity);
    memmove(&floors[at + 1], &floors[at], (count - 1 - at) * sizeof *floors);
    floors[at] = floor;
    return count;
}

uint32_t survey_floors(const NavMesh *mesh, Vec2 point, NavPoint *floors, uint32_t capacity)
{
    const NavLayout *layout = &mesh->layout;
    uint32_t column = square_along(point.x - layout->origin.x, layout->tile_m, layout->columns);
    uint32_t row = square_along(point.z - layout->origin.z, layout->tile_m, layout->rows);
    const uint32_t *first_tile = &mesh->first_tile[(size_t)row * layout->columns + column];
    uint32_t count = 0;
    for (uint32_t t = first_tile[0]; t < first_tile[1]; t++) {
        for (uint32_t p = 0; p < mesh->tiles[t].source.polygon_count; p++) {
            PolyId id = nav_id(mesh, t, p);
            if (nav_poly_contains(mesh, id, point))
                count = insert_floor(floors, count, capacity,
                                     (NavPoint){vec3_at_height(point, nav_height(mesh, id, point)), id});
        }
    }
    return count;
}

void survey_advise(const NavMesh *mesh, Vec3 point, Problem *advice)
{
    NavPoint floors[MAX_FLOORS_ADVISED];
    uint32_t count = survey_floors(mesh, vec3_ground(point), floors, COUNT_OF(floors));
    if (count > 0)
        problem_set(advice, "the ground there is at y =");
    else if (nav_locate(mesh, point, NEARBY, &floors[0]) || nav_locate(mesh, point, NAV_ANY_REACH, &floors[0]))
        problem_set(advice, "the nearest ground is at " POINT_FORMAT, POINT_ARGUMENTS(floors[0].position));
    else
        problem_set(advice, "there is no ground anywhere near");

    for (uint32_t i = 0; i < count; i++) {
        size_t used = strlen(advice->text);
        snprintf(advice->text + used, sizeof advice->text - used, "%s %.1f", i > 0 ? " or" : "",
                 (double)floors[i].position.y);
    }
}

/* A door as the middle of an agent meets it, which is larger all round by the agent's radius. */
typedef struct {
    const LevelSize *size;
    NavPoint middle;
    Vec2 along, through;
    float half_width_m, half_depth_m;
    uint8_t others_shut[MAX_PLACES_OF_KIND];
} Doorway;

static bool is_under_obstacle(const LevelSize *size, Vec3 point)
{
    const Places *places = size->mesh->places;
    point.y += HEIGHT_TOLERANCE_M;
    for (uint32_t i = 0; i < places->of[PLACE_OBSTACLE].count; i++) {
        const Place *obstacle = &places->of[PLACE_OBSTACLE].items[i];
        Volume grown = volume_grown(&obstacle->volume, size->agent.radius_m);
        if (obstacle->obstacle.is_present && volume_contains(&grown, point))
            return true;
    }
    return false;
}

static float clear_distance(const Doorway *doorway, NavPoint from, Vec2 direction, float side, float max_m)
{
    return nav_clear_distance(doorway->size->mesh, from, vec2_scale(direction, side), max_m, doorway->others_shut);
}

/* `side` is 1 or -1, for one end or the other. */
static bool can_pass_end(const Doorway *doorway, float side, Vec3 *where)
{
    const NavMesh *mesh = doorway->size->mesh;
    float depth_m = doorway->half_depth_m + GAP_STEP_M;
    for (int step = 1; step <= GAP_STEPS; step++) {
        float offset_m = doorway->half_width_m + (float)step * GAP_STEP_M;
        if (clear_distance(doorway, doorway->middle, doorway->along, side, offset_m) < offset_m)
            return false;

        Vec2 beside = vec2_add(vec3_ground(doorway->middle.position), vec2_scale(doorway->along, side * offset_m));
        NavCrossings crossings;
        NavPoint place = nav_slide(mesh, doorway->middle, beside, doorway->others_shut, &crossings);
        *where = place.position;
        if (nav_poly(mesh, place.poly)->door == PLACE_NONE && !is_under_obstacle(doorway->size, place.position) &&
            clear_distance(doorway, place, doorway->through, 1.0f, depth_m) >= depth_m &&
            clear_distance(doorway, place, doorway->through, -1.0f, depth_m) >= depth_m)
            return true;
    }
    return false;
}

static void measure_doorway(const Doorway *doorway, SurveyGap *gap)
{
    float one_way_m = clear_distance(doorway, doorway->middle, doorway->along, 1.0f, WIDEST_DOORWAY_M);
    float other_way_m = clear_distance(doorway, doorway->middle, doorway->along, -1.0f, WIDEST_DOORWAY_M);
    bool has_walls = one_way_m + other_way_m < WIDEST_DOORWAY_M;
    Vec2 shift = vec2_scale(doorway->along, (one_way_m - other_way_m) / 2.0f);
    gap->width_m = has_walls ? one_way_m + other_way_m + 2.0f * doorway->size->agent.radius_m : 0.0f;
    gap->middle = vec3_add(doorway->middle.position, vec3_at_height(shift, 0.0f));
}

bool survey_finds_gap(const LevelSize *size, uint16_t door, SurveyGap *gap)
{
    const Volume *box = &size->mesh->places->of[PLACE_DOOR].items[door].volume;
    Vec2 facing = yaw_direction(box->yaw);
    Doorway doorway = {
        .size = size,
        .through = box->size.x >= box->size.z ? facing : vec2_left(facing),
        .half_width_m = max_f32(box->size.x, box->size.z) / 2.0f + size->agent.radius_m,
        .half_depth_m = min_f32(box->size.x, box->size.z) / 2.0f + size->agent.radius_m,
    };
    doorway.along = vec2_left(doorway.through);
    memset(doorway.others_shut, 1, sizeof doorway.others_shut);
    doorway.others_shut[door] = 0;

    if (!nav_locate(size->mesh, box->base, NAV_SNAP_REACH, &doorway.middle) ||
        nav_poly(size->mesh, doorway.middle.poly)->door != door)
        return false;
    if (!can_pass_end(&doorway, 1.0f, &gap->at) && !can_pass_end(&doorway, -1.0f, &gap->at))
        return false;
    measure_doorway(&doorway, gap);
    return true;
}
