#include "server/store/baked_level.h"

#include "server/store/baked_places.h"
#include "world/core/angle.h"

#include <stdio.h>
#include <string.h>

#define MAX_AGENT_M 1000.0f
#define MIN_TILE_M 0.01f
#define MAX_LAYOUT_M 1e6f

enum {
    VERTEX_NUMBERS = 3,
    TRIANGLE_NUMBERS = 4,
    COVER_NUMBERS = 4,
    KNOWN_FLAGS = TRIANGLE_UNWALKABLE | TRIANGLE_NO_NAV | TRIANGLE_NO_SIGHT,
    MAX_LAYOUT_SQUARES = 1 << 22,
};

static_assert(sizeof(Vec3) == VERTEX_NUMBERS * sizeof(float), "a vertex is stored as its floats");
static_assert(sizeof(Triangle) == TRIANGLE_NUMBERS * sizeof(uint32_t), "a triangle is stored as its numbers");

const StoredFormat BAKED_LEVEL_FORMAT = {
    .magic = "\x89NPCDLVL",
    .version = 1,
    .message = &npcd__store__level__descriptor,
    .noun = "baked level",
    .remedy = "bake the level again",
};

static void describe_cover(const Cover *cover, Npcd__Store__Size *saved, Arena *arena)
{
    saved->n_cover_flags = cover->points.count;
    saved->n_cover_points = saved->n_cover_flags * COVER_NUMBERS;
    saved->cover_flags = arena_alloc(arena, saved->n_cover_flags, sizeof *saved->cover_flags);
    saved->cover_points = arena_alloc(arena, saved->n_cover_points, sizeof *saved->cover_points);
    for (size_t i = 0; i < cover->points.count; i++) {
        const CoverPoint *point = &cover->points.items[i];
        float numbers[COVER_NUMBERS] = {point->position.x, point->position.y, point->position.z, point->yaw};
        memcpy(&saved->cover_points[i * COVER_NUMBERS], numbers, sizeof numbers);
        saved->cover_flags[i] = point->flags;
    }
}

static Npcd__Store__Size *describe_size(const LevelSize *size, Arena *arena)
{
    const NavMesh *mesh = size->mesh;
    Npcd__Store__Size *saved = arena_alloc(arena, 1, sizeof *saved);
    npcd__store__size__init(saved);
    saved->name = (char *)size->name;
    saved->radius = size->agent.radius_m;
    saved->height = size->agent.height_m;
    saved->step = size->agent.step_m;
    saved->slope_degrees = size->agent.slope_degrees;
    saved->origin_x = mesh->layout.origin.x;
    saved->origin_z = mesh->layout.origin.z;
    saved->tile_width = mesh->layout.tile_m;
    saved->columns = mesh->layout.columns;
    saved->rows = mesh->layout.rows;

    saved->n_tiles = mesh->tile_count;
    saved->tiles = arena_alloc(arena, mesh->tile_count, sizeof *saved->tiles);
    for (uint32_t t = 0; t < mesh->tile_count; t++) {
        Bytes bytes = mesh->tiles[t].source.bytes;
        saved->tiles[t] = (ProtobufCBinaryData){bytes.size, (uint8_t *)bytes.data};
    }
    describe_cover(&size->cover, saved, arena);
    return saved;
}

bool baked_level_write(const Level *level, const LevelImport *import, Bytes *file, Problem *problem)
{
    Npcd__Store__Import saved_import = NPCD__STORE__IMPORT__INIT;
    saved_import.up = import->up;
    saved_import.scale = import->scale;
    saved_import.patterns_hash = import->patterns_hash;

    Arena arena = {0};
    Npcd__Store__Size *sizes[MAX_AGENT_SIZES];
    for (uint32_t i = 0; i < level->size_count; i++)
        sizes[i] = describe_size(&level->sizes[i], &arena);

    Npcd__Store__Level saved = NPCD__STORE__LEVEL__INIT;
    saved.import = &saved_import;
    saved.n_vertices = (size_t)level->geometry.vertices.count * VERTEX_NUMBERS;
    saved.vertices = (float *)level->geometry.vertices.items;
    saved.n_triangles = (size_t)level->geometry.triangles.count * TRIANGLE_NUMBERS;
    saved.triangles = (uint32_t *)level->geometry.triangles.items;
    saved.n_sizes = level->size_count;
    saved.sizes = sizes;
    baked_places_describe(&level->places, &saved, &arena);

    bool is_packed = envelope_pack(&BAKED_LEVEL_FORMAT, &saved.base, file, problem);
    arena_release(&arena);
    return is_packed;
}

/* False for NaN. */
static bool is_between(float value, float least, float most)
{
    return value >= least && value <= most;
}

static bool read_import(const Npcd__Store__Import *saved, LevelImport *import, Problem *problem)
{
    if (!saved || saved->up > UP_Z || !isfinite(saved->scale) || saved->scale <= 0.0f)
        return problem_set(problem, "its options are missing or out of range");
    *import = (LevelImport){saved->up, saved->scale, saved->patterns_hash};
    return true;
}

static bool is_valid_triangle(const Geometry *geometry, const Triangle *triangle)
{
    /* What is left out of the navmesh, such as a distant backdrop, is not bound by its reach. */
    float reach_m = triangle->flags & TRIANGLE_NO_NAV ? INFINITY : MAX_LEVEL_COORDINATE_M;
    for (int i = 0; i < 3; i++) {
        if (triangle->vertices[i] >= geometry->vertices.count)
            return false;
        Vec3 v = geometry->vertices.items[triangle->vertices[i]];
        if (!vec3_is_finite(v) || fabsf(v.x) > reach_m || fabsf(v.y) > reach_m || fabsf(v.z) > reach_m)
            return false;
    }
    return (triangle->flags & ~(uint32_t)KNOWN_FLAGS) == 0;
}

/* Takes the two arrays out of the message, as they can be most of the file. */
static bool take_geometry(Npcd__Store__Level *saved, Geometry *geometry, Problem *problem)
{
    if (saved->n_vertices % VERTEX_NUMBERS != 0 || saved->n_triangles % TRIANGLE_NUMBERS != 0)
        return problem_set(problem, "a vertex or a triangle is incomplete");
    uint32_t vertex_count = (uint32_t)(saved->n_vertices / VERTEX_NUMBERS);
    uint32_t triangle_count = (uint32_t)(saved->n_triangles / TRIANGLE_NUMBERS);
    *geometry = (Geometry){
        .vertices = {(Vec3 *)saved->vertices, vertex_count, vertex_count},
        .triangles = {(Triangle *)saved->triangles, triangle_count, triangle_count},
    };
    saved->vertices = NULL;
    saved->triangles = NULL;

    for (uint32_t t = 0; t < triangle_count; t++) {
        if (!is_valid_triangle(geometry, &geometry->triangles.items[t]))
            return problem_set(problem, "triangle %u has a vertex or a flag out of range", t);
    }
    return true;
}

/* With triangles, tiles can be baked again, so the agent must be one that the level options allow. */
static bool is_valid_agent(const NavAgent *agent, bool has_triangles)
{
    const LevelDef def = {.agent = *agent};
    for (const Field *field = LEVEL_FIELDS.items; field < LEVEL_FIELDS.items + LEVEL_FIELDS.count; field++) {
        if (field->offset < offsetof(LevelDef, agent) || field->offset >= offsetof(LevelDef, agent) + sizeof *agent)
            continue;
        float value;
        memcpy(&value, (const char *)&def + field->offset, sizeof value);
        if (!is_between(value, has_triangles ? (float)field->min : 0.0f,
                        has_triangles ? (float)field->max : MAX_AGENT_M))
            return false;
    }
    return true;
}

static bool is_valid_layout(const NavLayout *layout)
{
    uint64_t squares = (uint64_t)layout->columns * layout->rows;
    return squares > 0 && squares <= MAX_LAYOUT_SQUARES && is_between(layout->tile_m, MIN_TILE_M, MAX_LAYOUT_M) &&
           is_between(layout->origin.x, -MAX_LAYOUT_M, MAX_LAYOUT_M) &&
           is_between(layout->origin.z, -MAX_LAYOUT_M, MAX_LAYOUT_M);
}

static bool is_valid_size_name(const Level *level, const char *name)
{
    for (uint32_t i = 0; i < level->size_count; i++) {
        if (strcmp(level->sizes[i].name, name) == 0)
            return false;
    }
    return baked_name_is_valid(name) && strlen(name) < sizeof level->sizes[0].name &&
           (level->size_count > 0 || strcmp(name, "default") == 0);
}

static bool read_cover(const Npcd__Store__Size *saved, LevelSize *size, Problem *problem)
{
    if (saved->n_cover_points != saved->n_cover_flags * COVER_NUMBERS)
        return problem_set(problem, "the size '%s' has an incomplete cover point", size->name);
    for (size_t i = 0; i < saved->n_cover_flags; i++) {
        const float *numbers = &saved->cover_points[i * COVER_NUMBERS];
        CoverPoint point = {{numbers[0], numbers[1], numbers[2]}, numbers[3], saved->cover_flags[i]};
        if (!vec3_is_finite(point.position) || !is_between(point.yaw, -2.0f * PI, 2.0f * PI) ||
            point.flags > COVER_ALL_FLAGS)
            return problem_set(problem, "the size '%s' has a cover point out of range", size->name);
        ARRAY_PUSH(&size->cover.points, point);
    }
    size->is_cover_given = true;
    return true;
}

static bool read_size(const Npcd__Store__Size *saved, Level *level, Problem *problem)
{
    if (!is_valid_size_name(level, saved->name))
        return problem_set(problem, "size %u is wrongly named", level->size_count);
    LevelSize *size = &level->sizes[level->size_count++];
    snprintf(size->name, sizeof size->name, "%s", saved->name);
    size->agent = (NavAgent){saved->radius, saved->height, saved->step, saved->slope_degrees};
    size->layout = (NavLayout){{saved->origin_x, saved->origin_z}, saved->tile_width, saved->columns, saved->rows};
    if (!is_valid_agent(&size->agent, level->geometry.triangles.count > 0))
        return problem_set(problem, "the size '%s' has an agent out of range", size->name);
    if (!is_valid_layout(&size->layout))
        return problem_set(problem, "the size '%s' has a layout out of range", size->name);
    if (saved->n_tiles == 0)
        return problem_set(problem, "the size '%s' has no tiles", size->name);

    for (size_t t = 0; t < saved->n_tiles; t++) {
        if (saved->tiles[t].len == 0)
            return problem_set(problem, "the size '%s' has an empty tile", size->name);
        ARRAY_PUSH(&size->given_tiles, ((Bytes){saved->tiles[t].data, saved->tiles[t].len}));
    }
    return read_cover(saved, size, problem);
}

static bool read_sizes(const Npcd__Store__Level *saved, Level *level, Problem *problem)
{
    if (saved->n_sizes == 0 || saved->n_sizes > MAX_AGENT_SIZES)
        return problem_set(problem, "it has %zu sizes of agent", saved->n_sizes);
    for (size_t i = 0; i < saved->n_sizes; i++) {
        if (!read_size(saved->sizes[i], level, problem))
            return false;
    }
    return true;
}

bool baked_level_read(Bytes file, BakedLevel *baked, Level *level, Problem *problem)
{
    Npcd__Store__Level *saved = envelope_unpack(&BAKED_LEVEL_FORMAT, file, problem);
    *baked = (BakedLevel){.message = saved};
    if (!saved)
        return false;

    Problem fault;
    return (read_import(saved->import, &baked->import, &fault) && take_geometry(saved, &level->geometry, &fault) &&
            baked_places_read(saved, &level->places, &fault) && read_sizes(saved, level, &fault)) ||
           problem_set(problem, "the baked level is damaged: %s; %s", fault.text, BAKED_LEVEL_FORMAT.remedy);
}

void baked_level_release(BakedLevel *baked)
{
    envelope_free(baked->message);
    *baked = (BakedLevel){0};
}
