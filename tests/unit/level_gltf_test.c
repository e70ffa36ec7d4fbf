#include "tests/unit/gltf_fixture.h"

#define WORLD "level: a.gltf"

static char *floor_with(const char *from, const char *to)
{
    char *clean = gltf_text("0", GLTF_FLOOR);
    char *changed = text_replaced(clean, from, to);
    free(clean);
    return changed;
}

static void expect_floor(LoadedLevel *loaded, const char *world, float area_m2)
{
    loaded_level_read(loaded, world);
    ck_assert_str_eq(loaded->messages, "");
    ck_assert_float_eq_tol(loaded_level_floor_m2(loaded), area_m2, 0.01f);
    loaded_level_release(loaded);
}

/* Returns its size. */
static size_t write_glb(uint8_t glb[2048])
{
    LoadedLevel source = gltf_files(floor_with("'uri': 'square.bin', ", ""), &GLTF_SQUARE);
    Bytes text = source.bundle.files.items[0].bytes;
    uint32_t padded = ((uint32_t)text.size + 3) & ~3u;
    uint32_t header[] = {0x46546C67, 2, 28 + padded + (uint32_t)sizeof GLTF_SQUARE, padded, 0x4E4F534A};
    uint32_t binary_header[] = {sizeof GLTF_SQUARE, 0x004E4942};
    memset(glb, ' ', 2048);
    memcpy(glb, header, sizeof header);
    memcpy(glb + sizeof header, text.data, text.size);
    memcpy(glb + sizeof header + padded, binary_header, sizeof binary_header);
    memcpy(glb + sizeof header + padded + sizeof binary_header, &GLTF_SQUARE, sizeof GLTF_SQUARE);
    loaded_level_release(&source);
    return header[2];
}

TEST(a_mesh_is_moved_by_every_node_above_it_and_then_by_the_options)
{
    LoadedLevel loaded = gltf_files(gltf_text("0", "{'translation': [10, 0, 0], 'children': [1],"
                                                   " 'rotation': [0.70710678, 0, 0, 0.70710678]},"
                                                   "{'mesh': 0, 'translation': [0, 1, 0], 'scale': [2, 1, 3]}"),
                                    &GLTF_SQUARE);
    loaded_level_read(&loaded, "level: {file: a.gltf, up: z, scale: 2}");
    Bounds bounds = geometry_bounds(&loaded.level.geometry);
    EXPECT_POINT(bounds.min, 20, 2, 0);
    EXPECT_POINT(bounds.max, 24, 2, 6);
    ck_assert_float_eq_tol(loaded_level_floor_m2(&loaded), 24, 0.01f);
    loaded_level_release(&loaded);
}

TEST(a_mirrored_floor_is_still_a_floor)
{
    LoadedLevel loaded = gltf_files(gltf_text("0, 1, 2", GLTF_FLOOR ", {'mesh': 0, 'scale': [-10, 1, 10]},"
                                                                    "{'scale': [1, 1, -1], 'children': [3]},"
                                                                    "{'mesh': 0, 'scale': [-5, 1, 5]}"),
                                    &GLTF_SQUARE);
    expect_floor(&loaded, WORLD, 400 + 100 + 25);
}

TEST(a_gltf_is_the_same_however_it_was_saved)
{
    static const char *const CHANGES[][2] = {
        {"{'asset'", "\xEF\xBB\xBF{\r\n\t'asset'"},
        {"'scene': 0,", ""},
        {"'scene': 0,", "'images': [{'uri': 'gone.png'}], 'extensionsRequired': ['KHR_texture_basisu'],"},
        {"'scene': 0,", "'extensionsUsed': ['EXT_meshopt_compression'],"},
        {"'indices': 1}", "'indices': 1, 'material': 7}, {'attributes': {'POSITION': 0}, 'mode': 1}"},
        {"'indices': 1", "'mode': 6"},
        {"square.bin", "data:application/octet-stream;base64,"
                       "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAIA/AACAPwAAAAAAAAAAAAABAAIAAAACAAMA"},
    };
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        LoadedLevel loaded = gltf_files(floor_with(CHANGES[i][0], CHANGES[i][1]), &GLTF_SQUARE);
        expect_floor(&loaded, WORLD, 400);
    }
}

TEST(a_side_file_is_found_beside_the_level_whatever_its_name)
{
    static const char *const NAMES[][2] = {
        {"Caf%C3%a9%20floor.bin", "my maps/Caf\xC3\xA9 floor.bin"},
        {"Caf\xC3\xA9 floor.bin", "my maps/Caf\xC3\xA9 floor.bin"},
        {"data\\\\100%.bin", "my maps/data/100%.bin"},
        {"50%25.bin", "my maps/50%25.bin"},
    };
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        LoadedLevel loaded = {0};
        gltf_add_text(&loaded, "my maps/Caf\xC3\xA9.GLTF", floor_with("square.bin", NAMES[i][0]));
        bundle_add(&loaded.bundle, NAMES[i][1], (Bytes){(const uint8_t *)&GLTF_SQUARE, sizeof GLTF_SQUARE});
        expect_floor(&loaded, "level: my maps/Caf\xC3\xA9.GLTF", 400);
    }
}

TEST(a_glb_loads_whole_and_is_refused_wherever_it_is_cut)
{
    uint8_t glb[2048];
    size_t size = write_glb(glb);
    LoadedLevel loaded = {0};
    bundle_add(&loaded.bundle, "a.glb", (Bytes){glb, size});
    expect_floor(&loaded, "level: a.glb", 400);
    for (size_t cut = 0; cut < size; cut++) {
        bundle_add(&loaded.bundle, "a.glb", (Bytes){glb, cut});
        loaded_level_expect_refused(&loaded, "level: a.glb", "cut short");
    }
}

TEST(a_glb_with_any_byte_changed_loads_or_says_why_not)
{
    uint8_t glb[2048];
    size_t size = write_glb(glb);
    for (size_t i = 0; i < size * 2; i++) {
        LoadedLevel loaded = {0};
        uint8_t change = i % 2 ? 1 : 8;
        glb[i / 2] ^= change;
        bundle_add(&loaded.bundle, "a.glb", (Bytes){glb, size});
        glb[i / 2] ^= change;
        loaded_level_read(&loaded, "level: a.glb");
        EXPECT(loaded.is_read || strncmp(loaded.messages, "a.glb:", 6) == 0, "byte %zu", i / 2);
        loaded_level_release(&loaded);
    }
}

TEST(a_gltf_that_cannot_be_read_is_refused_by_cause)
{
    static const char *const CASES[][3] = {
        {"'scene': 0,", "'extensionsRequired': ['EXT_meshopt_compression'],", "without meshopt compression"},
        {"'scene': 0,", "'extensionsUsed': ['EXT_mesh_gpu_instancing'],", "GPU instances turned off"},
        {"5126", "5122", "mesh 0 has quantized positions"},
        {"2.0", "1.0", "export it as glTF 2.0"},
        {"square.bin", "gone.bin", "cannot read its side file gone.bin: there is no such file; put it there"},
        {"'byteLength': 60", "'byteLength': 64", "square.bin has 60 of its 64 bytes"},
        {"'count': 4", "'count': 5", "the positions of mesh 0 lie outside their buffer"},
        {"'count': 4", "'count': 4, 'sparse': {'count': 9}", "the positions of mesh 0 lie outside their buffer"},
        {"'byteOffset': 48", "'byteOffset': -4", "the indices of mesh 0 lie outside their buffer"},
        {"'count': 4", "'count': 1", "index out of range"},
        {"'mesh': 0", "'mesh': 1", "the mesh index of node 0 is out of range"},
        {"'mesh': 0", "'mesh': 0, 'children': [0]", "node 0 is in the scene twice, or inside itself"},
        {"'mesh': 0", "'mesh': 0, 'children': [-1]", "node index -1 is out of range"},
        {"'mesh': 0, ", "", "its scene has no faces"},
        {"[20, 1, 20]", "[NaN, 1, 20]", "a.gltf:2:"},
        {"[20, 1, 20]", "[1e39, 1, 20]", "'Floor' has a coordinate that is NaN or infinite"},
        {"60}]}", "60", "cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        LoadedLevel loaded = gltf_files(floor_with(CASES[i][0], CASES[i][1]), &GLTF_SQUARE);
        loaded_level_expect_refused(&loaded, WORLD, CASES[i][2]);
    }
}

TEST(one_bad_number_in_a_buffer_is_refused_and_not_left_as_a_hole)
{
    GltfSquare square = GLTF_SQUARE;
    square.indices[5] = 4;
    LoadedLevel loaded = gltf_files(gltf_text("0", GLTF_FLOOR), &square);
    loaded_level_expect_refused(&loaded, WORLD, "the node 'Floor' has an index out of range");

    square = GLTF_SQUARE;
    square.corners[2][1] = NAN;
    loaded = gltf_files(gltf_text("0", GLTF_FLOOR), &square);
    loaded_level_expect_refused(&loaded, WORLD, "NaN");
}

TEST(a_name_flags_a_node_and_all_under_it)
{
    LoadedLevel loaded = gltf_files(gltf_text("0, 1", GLTF_FLOOR ", {'name': 'Plants.001', 'children': [2]},"
                                                                 "{'name': 'fern_nosight', 'mesh': 0}"),
                                    &GLTF_SQUARE);
    loaded_level_read(&loaded, "level: {file: a.gltf, no_nav: [plants], no_walk: [squ*]}");
    ck_assert_uint_eq(loaded.level.geometry.triangles.count, 4);
    const Triangle *triangles = loaded.level.geometry.triangles.items;
    ck_assert_uint_eq(triangles[1].flags, TRIANGLE_UNWALKABLE);
    ck_assert_uint_eq(triangles[2].flags, TRIANGLE_UNWALKABLE | TRIANGLE_NO_NAV | TRIANGLE_NO_SIGHT);
    loaded_level_release(&loaded);
}
