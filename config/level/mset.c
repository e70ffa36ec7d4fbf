#include "config/level/mset.h"

#include "config/level/place.h"

#include <stdio.h>
#include <string.h>

/* Each is a 32-bit number in the file, so its letters come backwards. */
#define SET_MAGIC "TESM"
#define CACHE_MAGIC "TEST"
#define BIG_ENDIAN_SET_MAGIC "MSET"
#define TILE_MAGIC "VAND"

/* Recast rounds a level's bounds to whole cells, so a tile may reach a little past its square. */
#define OVERHANG_M 1.0f

#define SAVE_AGAIN "save it again from RecastDemo's Solo Mesh or Tile Mesh sample"

enum { MAGIC_BYTES = 4, MIN_TILE_BYTES = 100, SET_VERSION = 1, MAX_SQUARES = 1 << 22 };

typedef struct {
    char magic[MAGIC_BYTES];
    int32_t version;
    int32_t tile_count;
    float origin[3];
    float tile_width_m, tile_depth_m;
    int32_t max_tiles, max_polygons;
} SetHeader;

/* What comes before each tile: a reference, a 32-bit size and perhaps padding. */
typedef struct {
    size_t reference_bytes, total_bytes;
} Prefix;

typedef ARRAY_OF(DetourTile) Tiles;

static bool has_magic(Bytes bytes, size_t offset, const char *magic)
{
    return bytes.size >= offset + MAGIC_BYTES && memcmp(bytes.data + offset, magic, MAGIC_BYTES) == 0;
}

bool mset_is_one(Bytes bytes)
{
    return has_magic(bytes, 0, SET_MAGIC) || has_magic(bytes, 0, CACHE_MAGIC) ||
           has_magic(bytes, 0, BIG_ENDIAN_SET_MAGIC);
}

static bool read_header(Bytes bytes, SetHeader *header, Problem *problem)
{
    if (has_magic(bytes, 0, CACHE_MAGIC))
        return problem_set(problem, "this is a tile cache (TSET), which holds no polygons; give npcd the level's "
                                    "triangles, or " SAVE_AGAIN);
    if (has_magic(bytes, 0, BIG_ENDIAN_SET_MAGIC))
        return problem_set(problem, "the navmesh is big-endian; save it little-endian, as RecastDemo does");
    if (!has_magic(bytes, 0, SET_MAGIC))
        return problem_set(problem, "this is not a navmesh set (MSET); name the level's own file, or " SAVE_AGAIN);
    if (bytes.size < sizeof *header)
        return problem_set(problem, "the navmesh ends inside its header; the file may have been cut short");

    memcpy(header, bytes.data, sizeof *header);
    if (header->version != SET_VERSION)
        return problem_set(problem, "the navmesh set has version %d, not %d; " SAVE_AGAIN, header->version,
                           SET_VERSION);
    if (header->tile_count <= 0)
        return problem_set(problem, "the navmesh has no tiles; build them, then " SAVE_AGAIN);
    Vec3 sides = {header->tile_width_m, 0.0f, header->tile_depth_m};
    if (!vec3_is_finite((Vec3){header->origin[0], header->origin[1], header->origin[2]}) || !vec3_is_finite(sides) ||
        min_f32(sides.x, sides.z) < 0.01f)
        return problem_set(problem, "the navmesh's origin or tile size is impossible; " SAVE_AGAIN);
    return true;
}

/* Only where the first tile starts tells the kinds of reference apart. */
static Prefix find_prefix(Bytes bytes)
{
    static const Prefix PREFIXES[] = {{4, 8}, {8, 16}, {8, 12}};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        if (has_magic(bytes, sizeof(SetHeader) + PREFIXES[i].total_bytes, TILE_MAGIC))
            return PREFIXES[i];
    }
    return PREFIXES[0];
}

static bool read_tiles(Bytes bytes, const SetHeader *header, Tiles *tiles, Problem *problem)
{
    Prefix prefix = find_prefix(bytes);
    size_t offset = sizeof *header;
    for (int32_t i = 0; i < header->tile_count; i++) {
        uint32_t size = 0;
        if (bytes.size - offset >= prefix.total_bytes)
            memcpy(&size, bytes.data + offset + prefix.reference_bytes, sizeof size);
        /* A file cut before its first tile's magic has not shown which prefix it has. */
        if (bytes.size - offset < prefix.total_bytes + max_u32(size, MIN_TILE_BYTES))
            return problem_set(problem, "the navmesh ends after %d of its %d tiles; the file may have been cut short",
                               i, header->tile_count);

        offset += prefix.total_bytes;
        DetourTile tile;
        Problem cause;
        if (!detour_tile_open((Bytes){bytes.data + offset, size}, &tile, &cause))
            return problem_set(problem, "navmesh tile %d is damaged: %s; " SAVE_AGAIN, i, cause.text);
        if (tile.column < 0 || tile.row < 0)
            return problem_set(problem,
                               "navmesh tile %d is in column %d, row %d; build the navmesh with its origin at the "
                               "level's lowest corner, so that neither is negative",
                               i, tile.column, tile.row);
        ARRAY_PUSH(tiles, tile);
        offset += size;
    }
    if (offset < bytes.size)
        return problem_set(problem, "there are %zu bytes after the navmesh's %d tiles; " SAVE_AGAIN,
                           bytes.size - offset, header->tile_count);
    return true;
}

static int compare_tiles(const void *one, const void *other)
{
    const DetourTile *a = one;
    const DetourTile *b = other;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->layer > b->layer) - (a->layer < b->layer);
}

static bool find_layout(const SetHeader *header, const Tiles *tiles, NavLayout *layout, Problem *problem)
{
    *layout = (NavLayout){{header->origin[0], header->origin[2]}, max_f32(header->tile_width_m, header->tile_depth_m)};
    uint64_t polygon_count = 0;
    for (const DetourTile *tile = tiles->items; tile < tiles->items + tiles->count; tile++) {
        if (tile > tiles->items && compare_tiles(tile - 1, tile) == 0)
            return problem_set(problem, "two navmesh tiles are in column %d, row %d, layer %d; " SAVE_AGAIN,
                               tile->column, tile->row, tile->layer);
        layout->columns = max_u32(layout->columns, (uint32_t)tile->column + 1);
        layout->rows = max_u32(layout->rows, (uint32_t)tile->row + 1);
        polygon_count += tile->polygon_count;
    }

    uint64_t squares = (uint64_t)layout->columns * layout->rows;
    if (polygon_count == 0)
        return problem_set(problem, "the navmesh has no polygons; build it, then " SAVE_AGAIN);
    if (squares > MAX_SQUARES)
        return problem_set(problem, "the navmesh spans %u by %u tiles, and the most is %d in all; use larger tiles",
                           layout->columns, layout->rows, MAX_SQUARES);
    /* A solo mesh is one tile as large as the level, so it need not be square. */
    if (squares > 1 && header->tile_width_m != header->tile_depth_m)
        return problem_set(problem, "the navmesh's tiles are not square; build it with square ones");
    return true;
}

static Vec3 vec3_from(const float xyz[3])
{
    return (Vec3){xyz[0], xyz[1], xyz[2]};
}

static bool is_in_square(const NavLayout *layout, const DetourTile *tile, const float xyz[3])
{
    float reach_m = layout->tile_m / 2.0f + OVERHANG_M;
    return fabsf(xyz[0] - layout->origin.x - ((float)tile->column + 0.5f) * layout->tile_m) <= reach_m &&
           fabsf(xyz[2] - layout->origin.z - ((float)tile->row + 0.5f) * layout->tile_m) <= reach_m;
}

static bool is_near_origin(const float xyz[3])
{
    return max_f32(max_f32(fabsf(xyz[0]), fabsf(xyz[1])), fabsf(xyz[2])) <= MAX_LEVEL_COORDINATE_M;
}

static bool check_corner(const NavLayout *layout, const DetourTile *tile, const float xyz[3], Problem *problem)
{
    if (!is_near_origin(xyz))
        return problem_set(problem, "the navmesh reaches over %g m from the origin; build it in metres, and nearer",
                           (double)MAX_LEVEL_COORDINATE_M);
    /* Polygons are looked up by square, so one outside its own would be a hole. */
    if (!is_in_square(layout, tile, xyz))
        return problem_set(problem, "the navmesh tile in column %d, row %d has a corner outside it; " SAVE_AGAIN,
                           tile->column, tile->row);
    return true;
}

static bool check_corners(const NavLayout *layout, const DetourTile *tile, Problem *problem)
{
    bool is_sound = true;
    for (uint32_t p = 0; p < tile->polygon_count && is_sound; p++) {
        DetourPolygon polygon;
        detour_tile_polygon(tile, p, &polygon);
        for (uint32_t i = 0; i < polygon.corner_count; i++)
            is_sound = is_sound && check_corner(layout, tile, polygon.corners[i], problem);
        for (uint32_t t = 0; t < polygon.triangle_count; t++) {
            float corners[3][3];
            detour_tile_triangle(tile, p, t, corners);
            for (int i = 0; i < 3; i++)
                is_sound = is_sound && check_corner(layout, tile, corners[i], problem);
        }
    }
    return is_sound;
}

static bool add_links(const DetourTile *tile, Places *places, Problem *problem)
{
    for (uint32_t i = 0; i < tile->connection_count; i++) {
        DetourConnection connection;
        detour_tile_connection(tile, i, &connection);
        if (!is_near_origin(connection.from) || !is_near_origin(connection.to))
            return problem_set(problem, "an off-mesh connection ends far outside the level; remove it");

        char name[MAX_PLACE_NAME_BYTES + 1];
        snprintf(name, sizeof name, "connection_%u", places->of[PLACE_LINK].count + 1);
        Place link = {.name = name,
                      .volume.base = vec3_from(connection.from),
                      .link = {LINK_JUMP, vec3_from(connection.to), connection.is_one_way}};
        if (!places_add(places, PLACE_LINK, &link))
            return problem_set(problem, "the navmesh has over %d off-mesh connections; use fewer", MAX_PLACES_OF_KIND);
    }
    return true;
}

/* These change how triangles are baked, and there are none. */
static bool check_options(const LevelDef *def, Problem *problem)
{
    static const PlaceKind BAKED_KINDS[] = {PLACE_DOOR, PLACE_AREA, PLACE_OBSTACLE};
    const char *unusable = NULL;
    for (size_t i = 0; i < COUNT_OF(BAKED_KINDS); i++) {
        if (def->places.of[BAKED_KINDS[i]].count > 0)
            unusable = PLACE_SYNTAX[BAKED_KINDS[i]].section;
    }
    if (def->other_size_count > 0)
        unusable = "sizes";
    if (def->up != UP_Y || def->scale != 1.0f)
        unusable = "--up or --scale";
    return !unusable || problem_set(problem,
                                    "a navmesh that is already baked cannot take %s; do without, or give npcd the "
                                    "level's triangles as OBJ, glTF or FBX",
                                    unusable);
}

static bool read_set(const LevelDef *def, Bytes bytes, Tiles *tiles, Level *level, Problem *problem)
{
    SetHeader header = {0};
    if (!read_header(bytes, &header, problem) || !check_options(def, problem) ||
        !read_tiles(bytes, &header, tiles, problem))
        return false;
    assert(tiles->count > 0);
    qsort(tiles->items, tiles->count, sizeof *tiles->items, compare_tiles);

    LevelSize *size = &level->sizes[level->size_count++];
    const DetourTile *first = tiles->items;
    *size = (LevelSize){"default", {first->radius_m, first->height_m, first->step_m, def->agent.slope_degrees}};
    if (!find_layout(&header, tiles, &size->layout, problem))
        return false;
    for (const DetourTile *tile = first; tile < first + tiles->count; tile++) {
        if (!check_corners(&size->layout, tile, problem) || !add_links(tile, &level->places, problem))
            return false;
        ARRAY_PUSH(&size->given_tiles, tile->bytes);
    }
    return true;
}

bool mset_read(const LevelDef *def, Bytes bytes, Level *level, Diagnostics *diagnostics)
{
    Location file = {.file = def->path};
    Tiles tiles = {0};
    Problem problem;
    bool is_read = read_set(def, bytes, &tiles, level, &problem);
    free(tiles.items);
    if (!is_read)
        return diagnostics_error(diagnostics, file, "%s", problem.text);

    float baked_m = level->sizes[0].agent.radius_m;
    if (def->agent.radius_m != NAV_DEFAULT_AGENT.radius_m && def->agent.radius_m != baked_m)
        diagnostics_warning(diagnostics, file,
                            "the navmesh keeps the radius that it was baked for, %g m; build it again for %g m",
                            (double)baked_m, (double)def->agent.radius_m);
    return true;
}
