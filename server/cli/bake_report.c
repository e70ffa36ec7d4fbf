#include "server/cli/bake_report.h"

#include "server/cli/command.h"
#include "world/survey.h"

#include <stdio.h>

enum { MAX_ISLANDS_PRINTED = 10 };

static json_t *describe_islands(const Survey *survey)
{
    json_t *list = json_array();
    for (const SurveyIsland *island = survey->islands; island < survey->islands + survey->island_count; island++)
        json_array_append_new(list, json_pack("{so so}", "area", json_of_real((double)island->area_m2), "point",
                                              json_of_point(island->point)));
    return list;
}

static json_t *describe_dead_links(const Places *places, const NavMesh *mesh)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < places->of[PLACE_LINK].count; i++) {
        const Place *link = &places->of[PLACE_LINK].items[i];
        Vec3 where;
        if (survey_is_off_mesh(mesh, PLACE_LINK, link, &where))
            json_array_append_new(list, json_of_text(link->name));
    }
    return list;
}

static json_t *describe_agent(const NavAgent *agent)
{
    return json_pack("{so so so so}", "radius", json_of_real((double)agent->radius_m), "height",
                     json_of_real((double)agent->height_m), "step", json_of_real((double)agent->step_m), "slope",
                     json_of_real((double)agent->slope_degrees));
}

typedef struct {
    uint32_t high, low;
    uint32_t peeking; /* of the high ones */
} CoverCounts;

static CoverCounts count_cover(const Cover *cover)
{
    CoverCounts counts = {0};
    for (uint32_t i = 0; i < cover->points.count; i++) {
        uint32_t flags = cover->points.items[i].flags;
        counts.high += (flags & COVER_HIGH) != 0;
        counts.peeking += (flags & (COVER_PEEKS_LEFT | COVER_PEEKS_RIGHT)) != 0;
    }
    counts.low = cover->points.count - counts.high;
    return counts;
}

static json_t *describe_cover(const Cover *cover)
{
    CoverCounts counts = count_cover(cover);
    return json_pack("{sI sI sI}", "high", (json_int_t)counts.high, "low", (json_int_t)counts.low, "peeking",
                     (json_int_t)counts.peeking);
}

static json_t *describe_size(const Level *level, const LevelSize *size)
{
    Survey survey;
    survey_init(&survey, size->mesh);
    json_t *object = json_object();
    json_object_set_new(object, "name", json_of_text(size->name));
    json_object_set_new(object, "agent", describe_agent(&size->agent));
    json_object_set_new(object, "tiles", json_integer(size->mesh->tile_count));
    json_object_set_new(object, "polygons", json_integer(size->mesh->poly_count));
    json_object_set_new(object, "walkable_area", json_of_real(survey.area_m2));
    json_object_set_new(object, "islands", describe_islands(&survey));
    json_object_set_new(object, "dead_links", describe_dead_links(&level->places, size->mesh));
    json_object_set_new(object, "cover_points", describe_cover(&size->cover));
    survey_release(&survey);
    return object;
}

/* Of the default size, counting from 1 as the report does. 0 for a light, and where there is no ground. */
static uint32_t island_of_place(const Level *level, const Survey *survey, PlaceKind kind, const Place *place)
{
    uint32_t island = survey_island_at(level->sizes[0].mesh, place->volume.base);
    return kind == PLACE_LIGHT || island == NAV_NONE ? 0 : survey->ranks[island] + 1;
}

static json_t *describe_place(const Level *level, const Survey *survey, PlaceKind kind, const Place *place)
{
    json_t *misses = json_array();
    for (const LevelSize *size = level->sizes; size < level->sizes + level->size_count; size++) {
        Vec3 where;
        if (survey_is_off_mesh(size->mesh, kind, place, &where))
            json_array_append_new(
                misses, json_pack("{so so}", "size", json_of_text(size->name), "point", json_of_point(where)));
    }
    uint32_t island = island_of_place(level, survey, kind, place);
    return json_pack("{ss so so so so}", "kind", PLACE_KIND_NAMES[kind], "name", json_of_text(place->name), "position",
                     json_of_point(place->volume.base), "island", island > 0 ? json_integer(island) : json_null(),
                     "off_mesh", misses);
}

void bake_print_json(const Level *level)
{
    json_t *sizes = json_array();
    for (uint32_t i = 0; i < level->size_count; i++)
        json_array_append_new(sizes, describe_size(level, &level->sizes[i]));
    Survey survey;
    survey_init(&survey, level->sizes[0].mesh);
    json_t *places = json_array();
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < level->places.of[kind].count; i++)
            json_array_append_new(places, describe_place(level, &survey, kind, &level->places.of[kind].items[i]));
    }
    survey_release(&survey);

    const json_t *default_size = json_array_get(sizes, 0);
    json_t *object = json_object();
    json_object_set_new(object, "triangles", json_integer(level->geometry.triangles.count));
    json_object_set(object, "polygons", json_object_get(default_size, "polygons"));
    json_object_set(object, "walkable_area", json_object_get(default_size, "walkable_area"));
    json_object_set_new(object, "islands", json_integer(level->sizes[0].mesh->islands.count));
    json_object_set_new(object, "sizes", sizes);
    json_object_set_new(object, "places", places);
    command_print_json(object);
}

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void print_islands(const Survey *survey)
{
    double rest_m2 = 0.0;
    for (uint32_t i = 0; i < survey->island_count; i++) {
        const SurveyIsland *island = &survey->islands[i];
        if (i < MAX_ISLANDS_PRINTED)
            printf("  island %-2u %10.1f m2  at " POINT_FORMAT "\n", i + 1, (double)island->area_m2,
                   POINT_ARGUMENTS(island->point));
        else
            rest_m2 += (double)island->area_m2;
    }
    if (survey->island_count > MAX_ISLANDS_PRINTED)
        printf("  and %u more, of %.1f m2 in all; --json lists them\n", survey->island_count - MAX_ISLANDS_PRINTED,
               rest_m2);
}

static void print_size(const Level *level, const LevelSize *size)
{
    const NavAgent *agent = &size->agent;
    const NavMesh *mesh = size->mesh;
    Survey survey;
    survey_init(&survey, mesh);
    printf("\nSize %s: radius %g m, height %g m, step %g m, slope %g degrees\n", size->name, (double)agent->radius_m,
           (double)agent->height_m, (double)agent->step_m, (double)agent->slope_degrees);
    printf("  %u polygon%s in %u tile%s, %.0f m2 walkable, %u island%s\n", mesh->poly_count, plural(mesh->poly_count),
           mesh->tile_count, plural(mesh->tile_count), survey.area_m2, survey.island_count,
           plural(survey.island_count));
    print_islands(&survey);
    survey_release(&survey);
    CoverCounts cover = count_cover(&size->cover);
    printf("  cover points: %u low and %u high, of which %u can peek\n", cover.low, cover.high, cover.peeking);

    for (uint32_t i = 0; i < level->places.of[PLACE_LINK].count; i++) {
        const Place *link = &level->places.of[PLACE_LINK].items[i];
        Vec3 where;
        if (survey_is_off_mesh(mesh, PLACE_LINK, link, &where))
            printf("  dead link %s: there is no mesh near " POINT_FORMAT "\n", link->name, POINT_ARGUMENTS(where));
    }
}

/* Returns whether it is off any mesh. */
static bool print_place(const Level *level, const Survey *survey, PlaceKind kind, const Place *place)
{
    bool is_off = false;
    printf("  %-12s %-24s " POINT_FORMAT, PLACE_KIND_NAMES[kind], place->name, POINT_ARGUMENTS(place->volume.base));
    uint32_t island = island_of_place(level, survey, kind, place);
    if (island > 0 && survey->island_count > 1)
        printf("  on island %u", island);
    for (const LevelSize *size = level->sizes; size < level->sizes + level->size_count; size++) {
        Vec3 where;
        if (!survey_is_off_mesh(size->mesh, kind, place, &where))
            continue;
        fputs(is_off ? "," : "  OFF THE MESH", stdout);
        if (level->size_count > 1)
            printf(" for %s", size->name);
        if (kind == PLACE_ROUTE || kind == PLACE_LINK)
            printf(" at " POINT_FORMAT, POINT_ARGUMENTS(where));
        is_off = true;
    }
    putchar('\n');
    return is_off;
}

static void print_places(const Level *level)
{
    uint32_t count = 0;
    uint32_t off_count = 0;
    Survey survey;
    survey_init(&survey, level->sizes[0].mesh);
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < level->places.of[kind].count; i++) {
            if (count++ == 0)
                printf("\nPlaces\n");
            off_count += print_place(level, &survey, kind, &level->places.of[kind].items[i]);
        }
    }
    survey_release(&survey);
    if (count > 0)
        printf("  %u place%s, %u off the mesh\n", count, plural(count), off_count);
}

void bake_print_text(const Level *level, const char *path)
{
    uint32_t triangles = level->geometry.triangles.count;
    Bounds bounds = triangles > 0 ? geometry_bounds(&level->geometry) : level->sizes[0].mesh->bounds;
    printf("%s: %u triangle%s, from " POINT_FORMAT " to " POINT_FORMAT "\n", path, triangles, plural(triangles),
           POINT_ARGUMENTS(bounds.min), POINT_ARGUMENTS(bounds.max));
    for (uint32_t i = 0; i < level->size_count; i++)
        print_size(level, &level->sizes[i]);
    print_places(level);
}
