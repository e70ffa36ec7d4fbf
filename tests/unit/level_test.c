#include "tests/unit/test.h"

#include "server/store/level_file.h"

#define FLOOR_VERTICES "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\n"
#define FLOOR FLOOR_VERTICES "f 1 2 3\nf 1 3 4\n"
#define MAP_HEADER "type octile\nheight 2\nwidth 3\nmap\n"

typedef struct {
    float area_m2; /* of all islands; 0 after an error */
    uint32_t islands;
    Bounds bounds;
    char error[1024];
} Outcome;

static Outcome bake_with(const char *path, Bytes bytes, const char *option, const char *value)
{
    Bundle bundle = {0};
    bundle_add(&bundle, path, bytes);
    LevelDef def = {.path = path};
    fields_set_initial(LEVEL_FIELDS, &def);
    if (option)
        ck_assert(field_parse(fields_find(LEVEL_FIELDS, option), value, &def, &(Problem){0}));

    Diagnostics diagnostics = {0};
    Level level = {0};
    const NavMesh *mesh = level_load(&def, &bundle, NULL, NULL, &level, &diagnostics) ? level.sizes[0].mesh : NULL;
    Outcome outcome = {0};
    if (mesh) {
        outcome.islands = mesh->islands.count;
        outcome.bounds = mesh->bounds;
        for (uint32_t i = 0; i < mesh->islands.count; i++)
            outcome.area_m2 += mesh->islands.items[i].area_m2;
    } else {
        snprintf(outcome.error, sizeof outcome.error, "%s", diagnostics.lines.items[0]);
    }
    level_release(&level);
    diagnostics_release(&diagnostics);
    bundle_release(&bundle);
    return outcome;
}

static Outcome bake(const char *path, const char *text)
{
    return bake_with(path, bytes_of(text), NULL, NULL);
}

TEST(a_floor_is_shrunk_by_the_agent_and_keeps_its_height)
{
    Outcome outcome = bake("a.obj", FLOOR);
    ck_assert_float_eq_tol(outcome.area_m2, 18.8f * 18.8f, 1.0f);
    ck_assert_float_eq_tol(outcome.bounds.min.y, 0.0f, 0.005f);
    ck_assert_float_eq_tol(outcome.bounds.max.y, 0.0f, 0.005f);
}

TEST(an_obj_is_the_same_however_it_was_saved)
{
    static const char *const VARIANTS[] = {
        "\xEF\xBB\xBF" FLOOR,
        "v 0 0 0\r\nv 0 0 20\r\nv 20 0 20\r\nv 20 0 0\r\nf 1 2 3 4\r\n",
        "v 0 0 0\rv 0 0 20\rv 20 0 20\rv 20 0 0\rf 1 2 3 4",
        "\tv\t0\t0  0 \nv 0 0 2e1 1.0\nv 20 0 20 1 0 0\nv +20. -0 .0\nf 1 2 3 4 # all\n",
        FLOOR_VERTICES "f -4 -3 -2 -1\nv 99 9 9\n",
        "f 1/1/1 2//1 3/2 4\n" FLOOR_VERTICES,
        FLOOR_VERTICES "f 1 2 \\\n 3 4\n",
        "# floor\nmtllib gone.mtl\no Floor\nvn 0 1 0\nvt 0 0\nusemtl stone\ns off\n\n" FLOOR "l 1 2\n",
    };
    float clean_m2 = bake("a.obj", FLOOR).area_m2;
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        Outcome outcome = bake("Caf\xC3\xA9 level.OBJ", VARIANTS[i]);
        EXPECT(outcome.area_m2 == clean_m2, "variant %zu gives %g m2: %s", i, (double)outcome.area_m2, outcome.error);
    }
}

TEST(a_concave_face_leaves_its_notch_empty)
{
#define L_SHAPE "v 20 0 0\nv 0 0 0\nv 0 0 20\nv 6 0 20\nv 6 0 6\nv 20 0 6\n"
    float in_pieces_m2 = bake("a.obj", L_SHAPE "f 2 3 4 5\nf 2 5 6 1\n").area_m2;
    ck_assert_float_gt(in_pieces_m2, 100.0f);
    ck_assert_float_eq_tol(bake("a.obj", L_SHAPE "f 1 2 3 4 5 6\n").area_m2, in_pieces_m2, 0.5f);
    ck_assert_float_eq_tol(bake("a.obj", L_SHAPE "f 4 5 6 1 2 3\n").area_m2, in_pieces_m2, 0.5f);
}

TEST(up_and_scale_turn_and_size_the_level)
{
    static const char Z_UP[] = "v 0 0 2\nv 20 0 2\nv 20 20 2\nv 0 20 2\nf 1 2 3 4\n";
    EXPECT_CONTAINS(bake("a.obj", Z_UP).error, "--up z");
    Outcome turned = bake_with("a.obj", bytes_of(Z_UP), "up", "z");
    ck_assert_float_eq_tol(turned.bounds.min.y, 2.0f, 0.005f);
    ck_assert_float_eq_tol(turned.bounds.min.z, -19.4f, 0.21f);
    ck_assert_float_eq_tol(bake_with("a.obj", bytes_of(FLOOR), "scale", "2").bounds.max.x, 39.4f, 0.21f);
}

TEST(a_grid_map_has_floor_only_in_its_floor_cells)
{
    char *map = scene_map("@@@@@@@@@@@@@@@\n"
                          "@..G.TTTTTT...@\n"
                          "@.S..TTTTTT...@\n"
                          "@....TTTTTW...@\n"
                          "@....TTTTTT...@\n"
                          "@@@@@@@@@@@@@@@\n");
    Outcome outcome = bake("a.map", map);
    ck_assert_uint_eq(outcome.islands, 2);
    ck_assert_float_eq_tol(outcome.area_m2, 3.2f * 3.2f + 2.2f * 3.2f, 0.1f);
    ck_assert_float_lt(outcome.bounds.max.y, 0.01f);
    ck_assert_float_eq_tol(outcome.bounds.min.x, 1.4f, 0.01f);
    free(map);
}

TEST(a_one_cell_gap_passes_a_narrow_agent_and_not_a_wide_one)
{
    char *map = scene_map("....@....@....@....\n"
                          "....@....@.........\n"
                          ".........@....@....\n"
                          "....@....@....@....\n"
                          "....@.........@....\n");
    ck_assert_uint_eq(bake_with("a.map", bytes_of(map), "agent_radius", "0.25").islands, 1);
    ck_assert_uint_eq(bake_with("a.map", bytes_of(map), "agent_radius", "0.6").islands, 4);
    free(map);
}

TEST(a_bad_level_is_refused_with_its_place_and_cause)
{
    static const struct {
        const char *path, *text, *error;
    } CASES[] = {
        {"a.obj", FLOOR "f 1 2 9\n", "a.obj:7:7: vertex index 9 is out of range"},
        {"a.obj", FLOOR "f 1 2 0\n", "a.obj:7:7: vertex index 0 is out of range"},
        {"a.obj", FLOOR "f 1 2 -5\n", "a.obj:7:7: vertex index -5 is out of range"},
        {"a.obj", FLOOR "f 1 2 x\n", "a.obj:7:7: 'x' is not a vertex's number"},
        {"a.obj", FLOOR "f 1 2", "a.obj:7:6: a face needs 3 corners"},
        {"a.obj", "v 0 0 0\nv 1 2", "a.obj:2:6: a coordinate is missing"},
        {"a.obj", "v nan 0 0\n", "a.obj:1:3: 'nan' is not a coordinate"},
        {"a.obj", "v 1e39 0 0\n", "a.obj:1:3: '1e39' is not a coordinate"},
        {"a.obj", "v 1,5 0 0\n", "write decimals with a point"},
        {"a.obj", "v 0 0 0\nv 0 0 2e7\nv 2e7 0 0\nf 1 2 3\n", "--scale"},
        {"a.obj", "v 0 0 0\nv 0 0 16000\nv 16000 0 0\nf 1 2 3\n", "the most for an agent of this radius"},
        {"a.obj", "v 0 0 0\nv 0 0 0.1\nv 0.1 0 0\nf 1 2 3\n", "nothing in the level is walkable"},
        {"a.obj", "v 0 0 0\nf 1 1 1\n", "nothing in the level is walkable"},
        {"a.obj", "", "a.obj: the level has no faces"},
        {"a.obj", "\xFF\xFEv", "UTF-16"},
        {"a.txt", FLOOR, "a.txt: this kind of level is not known"},
        {"a.glb", "version https://git-lfs.github.com/spec/v1\n", "a.glb: this is a Git LFS pointer"},
        {"a.map", "", "a.map: the header is incomplete"},
        {"a.map", "type octile\nheight 0\n", "a.map:2:8: a side must be a whole number"},
        {"a.map", "type octile\nheight 2\nmap\n", "a.map:3:1: 'map' is out of place"},
        {"a.map", MAP_HEADER "...\n", "a.map:5:1: the map ends after 1 of its 2 rows"},
        {"a.map", MAP_HEADER "...\n..", "a.map:6:1: this row has 2 cells and the width is 3"},
        {"a.map", MAP_HEADER "...\n...\n...\n", "a.map:7:1: there are more rows than the height"},
        {"a.map", MAP_HEADER "@@@\n@@@\n", "nothing in the level is walkable"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Outcome outcome = bake(CASES[i].path, CASES[i].text);
        EXPECT_CONTAINS(outcome.error, CASES[i].error);
    }
}

TEST(a_level_that_is_cut_anywhere_bakes_or_says_why_not)
{
    for (size_t size = 0; size <= strlen(SCENE_TWO_FLOORS); size += 3) {
        Outcome outcome = bake_with("a.obj", (Bytes){(const uint8_t *)SCENE_TWO_FLOORS, size}, "agent_radius", "1");
        EXPECT(outcome.area_m2 > 0.0f || strncmp(outcome.error, "a.obj:", 6) == 0, "cut at %zu", size);
    }
}
