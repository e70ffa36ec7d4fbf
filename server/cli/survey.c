#include "server/cli/survey.h"

#include "world/nav/locate.h"

/* A navmesh only roughly follows the floor, and a volume that lies on the floor may be very flat. */
#define HEIGHT_TOLERANCE_M 0.5f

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
    NavPoint found;
    return nav_locate(mesh, point, NAV_SNAP_REACH, &found);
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
