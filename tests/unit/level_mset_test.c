#include "tests/unit/loaded_level.h"

#include "world/nav/mesh.h"

#define WORLD "level: a.navmesh\n"
#define TILE_M 10.0f

enum { FIRST_TILE = 48, BORDER = 0x8000 };

/* The format is written out here a word at a time, so that the test shares nothing with the reader. */
typedef struct {
    uint32_t words[512];
    uint32_t count;
} Words;

typedef struct {
    int32_t column, row, layer;
    float y;
    bool has_connection;
} Square;

/* Out of order: a row of two, a storey above the first, and one behind the first. */
static const Square SQUARES[] = {{0, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 5, true}, {0, 0, 0, 0}};

static void put(Words *file, const void *words, size_t size)
{
    memcpy(&file->words[file->count], words, size);
    file->count += (uint32_t)(size / sizeof(uint32_t));
}

#define PUT(file, Type, ...) put(file, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

/* One polygon that fills the tile, and perhaps a one-way connection from it to the ground. */
static void put_tile(Words *file, const Square *square, bool is_64)
{
    int32_t connections = square->has_connection;
    float x = (float)square->column * TILE_M;
    float y = square->y;
    float z = (float)square->row * TILE_M;
    PUT(file, int32_t, 0x444E4156, 7, square->column, square->row, square->layer, 0, 1 + connections, 4, 4, 1, 0, 2, 0,
        connections, 1);
    PUT(file, float, 2.0f, 0.6f, 0.9f, x, y, z, x + TILE_M, y, z + TILE_M, 1.0f);
    PUT(file, float, x, y, z, x, y, z + TILE_M, x + TILE_M, y, z + TILE_M, x + TILE_M, y, z);
    PUT(file, uint16_t, 0, 0, 0, 1, 2, 3, 0, 0, BORDER | 4, BORDER | 2, BORDER | 0, BORDER | 6, 0, 0, 1, 4);
    file->count += 8 * (uint32_t)connections + 4 * (is_64 ? 4u : 3u); /* the connection's polygon, and room for links */
    PUT(file, uint32_t, 0, 0, 2 << 8);
    PUT(file, uint8_t, 0, 1, 2, 0, 0, 2, 3, 0);
    if (connections) {
        PUT(file, float, 9.0f, y, 5.0f, 12.0f, 0.0f, 5.0f, 0.6f);
        PUT(file, uint32_t, 1, 0);
    }
}

static Words write_set(const Square *squares, uint32_t count, bool is_64)
{
    Words file = {0};
    PUT(&file, uint32_t, 0x4D534554, 1, count);
    PUT(&file, float, 0, 0, 0, TILE_M, TILE_M);
    PUT(&file, uint32_t, 16, 16);
    for (uint32_t i = 0; i < count; i++) {
        file.words[file.count] = i + 1;
        uint32_t *size = &file.words[file.count + (is_64 ? 2 : 1)];
        file.count += is_64 ? 4 : 2;
        uint32_t start = file.count;
        put_tile(&file, &squares[i], is_64);
        *size = (file.count - start) * 4;
    }
    return file;
}

static LoadedLevel with_file(const Words *file, size_t size)
{
    LoadedLevel loaded = {0};
    bundle_add(&loaded.bundle, "a.navmesh", (Bytes){(const uint8_t *)file->words, size});
    return loaded;
}

static void expect_refused(const Words *file, const char *world, const char *message)
{
    LoadedLevel loaded = with_file(file, file->count * 4);
    loaded_level_expect_refused(&loaded, world, message);
}

TEST(a_navmesh_is_whole_with_32_bit_or_64_bit_references)
{
    for (int is_64 = 0; is_64 <= 1; is_64++) {
        Words file = write_set(SQUARES, COUNT_OF(SQUARES), is_64);
        LoadedLevel loaded = with_file(&file, file.count * 4);
        loaded_level_read(&loaded, WORLD "markers: {a: [1, 0, 1]}");
        ck_assert_str_eq(loaded.messages, "");
        ck_assert_uint_eq(loaded.level.geometry.triangles.count, 0);
        ck_assert_float_eq(loaded.level.sizes[0].agent.radius_m, 0.6f);
        const Place *link = loaded_level_place(&loaded, PLACE_LINK, "connection_1");
        EXPECT_POINT(link->volume.base, 9, 5, 5);
        EXPECT_POINT(link->link.to, 12, 0, 5);
        ck_assert(link->link.is_one_way);
        loaded_level_place(&loaded, PLACE_MARKER, "a");

        ck_assert(level_prepare(&loaded.level, NULL, NULL, &(Problem){0}));
        const NavMesh *mesh = loaded.level.sizes[0].mesh;
        ck_assert_uint_eq(mesh->poly_count, 4);
        ck_assert_float_ge(mesh->islands.items[mesh->largest_island].area_m2, 300);
        EXPECT_POINT(scene_point(mesh, 5, 5.2f, 5).position, 5, 5, 5);
        EXPECT_POINT(scene_point(mesh, 5, 0, 15).position, 5, 0, 15);
        loaded_level_release(&loaded);
    }
}

TEST(a_solo_mesh_need_not_be_square)
{
    Words file = write_set(&(Square){0}, 1, false);
    memcpy(&file.words[7], &(float){30.0f}, sizeof(float));
    LoadedLevel loaded = with_file(&file, file.count * 4);
    loaded_level_read(&loaded, "level: {file: a.navmesh, agent_radius: 1}");
    EXPECT_CONTAINS(loaded.messages, "warning: the navmesh keeps the radius that it was baked for, 0.6 m");
    ck_assert(level_prepare(&loaded.level, NULL, NULL, &(Problem){0}));
    ck_assert_float_eq(loaded.level.sizes[0].mesh->islands.items[0].area_m2, 100);
    loaded_level_release(&loaded);
}

TEST(what_needs_triangles_is_refused_with_a_navmesh)
{
    Words file = write_set(SQUARES, COUNT_OF(SQUARES), false);
    expect_refused(&file, WORLD "doors: {a: {at: [1, 0, 1], size: [1, 1, 1]}}", "cannot take doors");
    expect_refused(&file, WORLD "areas: {a: {at: [1, 0, 1], size: [1, 1, 1]}}", "cannot take areas");
    expect_refused(&file, WORLD "obstacles: {a: {at: [1, 0, 1], size: [1, 1, 1]}}", "cannot take obstacles");
    expect_refused(&file, "level: {file: a.navmesh, sizes: {large: {}}}", "cannot take sizes");
    expect_refused(&file, "level: {file: a.navmesh, up: z}", "cannot take --up or --scale");
    expect_refused(&file, "level: {file: a.navmesh, scale: 2}", "cannot take --up or --scale");
}

TEST(a_damaged_navmesh_is_refused_by_cause)
{
    static const struct {
        uint32_t offset, value;
        const char *error;
    } CASES[] = {
        {0, 0x54534554, "tile cache"},
        {0, 0x5445534D, "big-endian"},
        {0, 0, "not a navmesh set"},
        {4, 2, "version 2, not 1"},
        {8, 0, "no tiles"},
        {8, 3, "bytes after the navmesh's 3 tiles"},
        {8, INT32_MAX, "ends after 4 of its"},
        {12, 0x7FC00000, "origin or tile size is impossible"},
        {24, 0x41F00000, "not square"},
        {FIRST_TILE + 8, UINT32_MAX, "column -1"},
        {FIRST_TILE + 8, INT32_MAX, "use larger tiles"},
        {FIRST_TILE + 8, 2, "has a corner outside it"},
        {FIRST_TILE + 12, 0, "two navmesh tiles are in column 0, row 0, layer 0"},
        {FIRST_TILE + 28, 5, "where its header describes"},
        {FIRST_TILE + 104, 0x7F800000, "not a finite number"},
        {FIRST_TILE + 104, 0x4F000000, "from the origin"},
        {FIRST_TILE + 152, 4, "index out of range"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Words file = write_set(SQUARES, COUNT_OF(SQUARES), false);
        file.words[CASES[i].offset / 4] = CASES[i].value;
        expect_refused(&file, WORLD, CASES[i].error);
    }
}

TEST(a_navmesh_is_refused_wherever_it_is_cut)
{
    Words file = write_set(SQUARES, COUNT_OF(SQUARES), true);
    for (size_t cut = 4; cut < file.count * 4; cut++) {
        LoadedLevel loaded = with_file(&file, cut);
        loaded_level_read(&loaded, WORLD);
        EXPECT(!loaded.is_read && strstr(loaded.messages, "cut short"), "at %zu: %s", cut, loaded.messages);
        loaded_level_release(&loaded);
    }
}

TEST(a_navmesh_with_any_byte_changed_loads_or_says_why_not)
{
    Words file = write_set(SQUARES, COUNT_OF(SQUARES), false);
    uint8_t *bytes = (uint8_t *)file.words;
    for (size_t i = 0; i < file.count * 8; i++) {
        uint8_t change = i % 2 ? 0x01 : 0xC0;
        bytes[i / 2] ^= change;
        LoadedLevel loaded = with_file(&file, file.count * 4);
        bytes[i / 2] ^= change;
        loaded_level_read(&loaded, WORLD);
        Problem problem = {0};
        bool is_ready = loaded.is_read && level_prepare(&loaded.level, NULL, NULL, &problem);
        EXPECT(is_ready || loaded.messages[0] || problem.text[0], "byte %zu", i / 2);
        loaded_level_release(&loaded);
    }
}
