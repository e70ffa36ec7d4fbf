#include "config/level/level.h"

#include "config/level/grid_map.h"
#include "config/level/obj.h"
#include "config/level/place.h"

#include <stdio.h>

static const char *const UP_NAMES[] = {[UP_Y] = "y", [UP_Z] = "z", NULL};

static const Field FIELDS[] = {
    {"up", FIELD_CHOICE, offsetof(LevelDef, up), "y", 0, 0, "the axis that is up in the level's file", UP_NAMES},
    {"scale", FIELD_REAL, offsetof(LevelDef, scale), "1", 1e-6, 1e6, "metres in one unit of the level's file"},
    {"agent_radius", FIELD_REAL, offsetof(LevelDef, agent.radius_m), "0.4", 0.05, 10,
     "how far agents' centres keep from walls, in metres"},
    {"agent_height", FIELD_REAL, offsetof(LevelDef, agent.height_m), "1.8", 0.3, 20, "the headroom needed, in metres"},
    {"agent_step", FIELD_REAL, offsetof(LevelDef, agent.step_m), "0.5", 0.1, 10, "the highest step, in metres"},
    {"agent_slope", FIELD_REAL, offsetof(LevelDef, agent.slope_degrees), "45", 1, 85, "the steepest slope, in degrees"},
};
const Fields LEVEL_FIELDS = FIELDS_OF(FIELDS);

typedef struct {
    const char *extension;
    bool (*read)(const char *path, Bytes bytes, Geometry *geometry, Diagnostics *diagnostics);
} Format;

static const Format FORMATS[] = {
    {".obj", obj_read},
    {".map", grid_map_read},
};

static const Format *format_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (path_has_extension(path, FORMATS[i].extension))
            return &FORMATS[i];
    }
    return NULL;
}

bool level_format_is_known(const char *path)
{
    return format_of(path) != NULL;
}

static void transform(const LevelDef *def, Geometry *geometry)
{
    for (uint32_t i = 0; i < geometry->vertices.count; i++) {
        Vec3 v = geometry->vertices.items[i];
        geometry->vertices.items[i] = vec3_scale(def->up == UP_Z ? (Vec3){v.x, v.z, -v.y} : v, def->scale);
    }
}

bool level_read(const LevelDef *def, Bundle *bundle, Level *level, Diagnostics *diagnostics)
{
    Geometry *geometry = &level->geometry;
    Location file = {.file = def->path};
    const Format *format = format_of(def->path);
    Bytes bytes;
    Problem problem;
    if (!bundle_get(bundle, def->path, &bytes, &problem))
        return diagnostics_error(diagnostics, file, "cannot read the level: %s; check the path", problem.text);
    if (!format)
        return diagnostics_error(diagnostics, file, "this kind of level is not known; use an .obj file or a .map grid");
    if (!format->read(def->path, bytes, geometry, diagnostics))
        return false;
    if (geometry->triangles.count == 0)
        return diagnostics_error(diagnostics, file,
                                 "the level has no faces; export it again, with its meshes selected");
    transform(def, geometry);

    level->sizes[level->size_count++] = (LevelSize){.name = "default", .agent = def->agent};
    for (uint32_t i = 0; i < def->other_size_count; i++) {
        LevelSize *size = &level->sizes[level->size_count++];
        snprintf(size->name, sizeof size->name, "%s", def->other_sizes[i].name);
        size->agent = def->other_sizes[i].agent;
    }
    return level_merge_places(def, level, diagnostics);
}

static bool merge_kind(const LevelDef *def, const Places *own, PlaceKind kind, Places *merged, Diagnostics *diagnostics)
{
    const Places *given = &def->places;
    Location file = {.file = def->path};
    for (uint32_t i = 0; i < own->of[kind].count; i++) {
        const Place *place = &own->of[kind].items[i];
        uint16_t replacement = places_find(given, kind, place->name);
        if (replacement != PLACE_NONE)
            place = &given->of[kind].items[replacement];
        if (!place_add(merged, kind, place, file, diagnostics))
            return false;
    }
    for (uint32_t i = 0; i < given->of[kind].count; i++) {
        const Place *place = &given->of[kind].items[i];
        if (places_find(own, kind, place->name) == PLACE_NONE && !place_add(merged, kind, place, file, diagnostics))
            return false;
    }
    return true;
}

bool level_merge_places(const LevelDef *def, Level *level, Diagnostics *diagnostics)
{
    Places merged = {0};
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        if (!merge_kind(def, &level->places, kind, &merged, diagnostics)) {
            places_release(&merged);
            return false;
        }
    }
    places_release(&level->places);
    level->places = merged;
    return true;
}
