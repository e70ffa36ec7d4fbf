#include "config/level/level.h"

#include "config/level/grid_map.h"
#include "config/level/model.h"
#include "config/level/mset.h"
#include "config/level/obj.h"
#include "config/level/place.h"
#include "config/text.h"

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

typedef enum { FORMAT_UNKNOWN, FORMAT_OBJ, FORMAT_GRID_MAP, FORMAT_MODEL, FORMAT_NAVMESH } Format;

static const struct {
    const char *extension;
    Format format;
} EXTENSIONS[] = {
    {".obj", FORMAT_OBJ},   {".map", FORMAT_GRID_MAP}, {".gltf", FORMAT_MODEL},      {".glb", FORMAT_MODEL},
    {".fbx", FORMAT_MODEL}, {".bin", FORMAT_NAVMESH},  {".navmesh", FORMAT_NAVMESH},
};

static Format format_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        if (path_has_extension(path, EXTENSIONS[i].extension))
            return EXTENSIONS[i].format;
    }
    return FORMAT_UNKNOWN;
}

bool level_format_is_known(const char *path)
{
    return format_of(path) != FORMAT_UNKNOWN;
}

Vec3 level_turn_and_scale(const LevelDef *def, Vec3 point)
{
    return vec3_scale(def->up == UP_Z ? (Vec3){point.x, point.z, -point.y} : point, def->scale);
}

static bool read_text(const LevelDef *def, Format format, Bytes bytes, Geometry *geometry, Diagnostics *diagnostics)
{
    bool is_read = format == FORMAT_OBJ ? obj_read(def->path, bytes, &def->patterns, geometry, diagnostics)
                                        : grid_map_read(def->path, bytes, geometry, diagnostics);
    for (uint32_t i = 0; i < geometry->vertices.count; i++)
        geometry->vertices.items[i] = level_turn_and_scale(def, geometry->vertices.items[i]);
    return is_read;
}

static void add_sizes(const LevelDef *def, Level *level)
{
    level->sizes[level->size_count++] = (LevelSize){.name = "default", .agent = def->agent};
    for (uint32_t i = 0; i < def->other_size_count; i++) {
        LevelSize *size = &level->sizes[level->size_count++];
        snprintf(size->name, sizeof size->name, "%s", def->other_sizes[i].name);
        size->agent = def->other_sizes[i].agent;
    }
}

/* glTF and FBX each have a binary form and one of text. */
static bool is_binary(const char *path, Bytes bytes)
{
    return path_has_extension(path, ".glb") || bytes_start_with(bytes, "glTF") || bytes_start_with(bytes, "Kaydara");
}

static bool read_triangles(const LevelDef *def, Bundle *bundle, Bytes bytes, Level *level, Diagnostics *diagnostics)
{
    Format format = format_of(def->path);
    if (format == FORMAT_MODEL && is_binary(def->path, bytes))
        return model_read(def, bundle, bytes, level, diagnostics);

    Arena scratch = {0};
    Bytes text;
    bool is_read = text_decode(def->path, bytes, &scratch, &text, diagnostics) &&
                   (!path_has_extension(def->path, ".gltf") || text_check_utf8(def->path, text, diagnostics)) &&
                   (format == FORMAT_MODEL ? model_read(def, bundle, text, level, diagnostics)
                                           : read_text(def, format, text, &level->geometry, diagnostics));
    arena_release(&scratch);
    return is_read;
}

bool level_read(const LevelDef *def, Bundle *bundle, Level *level, Diagnostics *diagnostics)
{
    Location file = {.file = def->path};
    Format format = format_of(def->path);
    Bytes bytes;
    Problem problem;
    if (!bundle_get(bundle, def->path, &bytes, &problem))
        return diagnostics_error(diagnostics, file, "cannot read the level: %s; check the path", problem.text);
    if (bytes_start_with(bytes, "version https://git-lfs"))
        return diagnostics_error(diagnostics, file, "this is a Git LFS pointer, not the level; run 'git lfs pull'");
    if (format == FORMAT_NAVMESH || (format == FORMAT_UNKNOWN && mset_is_one(bytes)))
        return mset_read(def, bytes, level, diagnostics) && level_merge_places(def, level, diagnostics);
    if (format == FORMAT_UNKNOWN)
        return diagnostics_error(diagnostics, file,
                                 "this kind of level is not known; use .obj, .gltf, .glb, .fbx, a .map grid or a "
                                 "navmesh from RecastDemo");

    if (!read_triangles(def, bundle, bytes, level, diagnostics))
        return false;
    if (level->geometry.triangles.count == 0)
        return diagnostics_error(diagnostics, file,
                                 "the level has no faces; export it again, with its meshes selected");
    add_sizes(def, level);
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

static bool merge(const LevelDef *def, const Places *own, Places *merged, Diagnostics *diagnostics)
{
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        if (!merge_kind(def, own, kind, merged, diagnostics)) {
            places_release(merged);
            return false;
        }
    }
    return true;
}

bool level_merge_places(const LevelDef *def, Level *level, Diagnostics *diagnostics)
{
    Places merged = {0};
    if (!merge(def, &level->places, &merged, diagnostics))
        return false;
    places_release(&level->file_places);
    level->file_places = level->places;
    level->places = merged;
    return true;
}

bool level_share(const LevelDef *def, const Level *baked, Level *level, Diagnostics *diagnostics)
{
    *level = *baked;
    level->is_shared = true;
    level->places = (Places){0};
    return merge(def, &baked->file_places, &level->places, diagnostics);
}
