#include "tests/unit/loaded_level.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define WORLD "level: a.FBX"

/* In centimetres with Z up, as 3ds Max writes it: an L-shaped floor of one face, and a door that is an empty. */
static const char FBX[] = "; FBX 7.4.0 project file\n"
                          "FBXHeaderExtension: {\n FBXHeaderVersion: 1003\n FBXVersion: 7400\n}\n"
                          "GlobalSettings: {\n Version: 1000\n Properties70: {\n"
                          "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
                          "  P: \"UpAxisSign\", \"int\", \"Integer\", \"\",1\n"
                          "  P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
                          "  P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
                          "  P: \"CoordAxis\", \"int\", \"Integer\", \"\",0\n"
                          "  P: \"CoordAxisSign\", \"int\", \"Integer\", \"\",1\n"
                          "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n"
                          " }\n}\n"
                          "Objects: {\n"
                          " Geometry: 1, \"Geometry::Slab\", \"Mesh\" {\n"
                          "  Vertices: *18 {\n   a: 2000,0,0,2000,1000,0,1000,1000,0,1000,2000,0,0,2000,0,0,0,0\n  }\n"
                          "  PolygonVertexIndex: *6 {\n   a: 0,1,2,3,4,-6\n  }\n"
                          " }\n"
                          " Model: 2, \"Model::Floor_nosight\", \"Mesh\" {\n  Version: 232\n  Properties70: {\n"
                          "   P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,0,300\n"
                          "  }\n }\n"
                          " Model: 3, \"Model::Door_gate\", \"Null\" {\n  Version: 232\n  Properties70: {\n"
                          "   P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",500,200,400\n"
                          "   P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",50,10,100\n"
                          "   P: \"ScalingOffset\", \"Vector3D\", \"Vector\", \"\",100,0,0\n"
                          "   P: \"state\", \"KString\", \"\", \"U\", \"open\"\n"
                          "   P: \"closes_after\", \"double\", \"Number\", \"U\",1.5\n"
                          "  }\n }\n"
                          "}\n"
                          "Connections: {\n C: \"OO\",3,0\n C: \"OO\",2,0\n C: \"OO\",1,2\n}\n";

static LoadedLevel with_change(const char *from, const char *to)
{
    LoadedLevel loaded = {0};
    char *text = text_replaced(FBX, from, to);
    bundle_add(&loaded.bundle, "a.FBX", bytes_of(text));
    free(text);
    return loaded;
}

TEST(an_fbx_comes_in_metres_with_y_up_and_with_its_places)
{
    LoadedLevel loaded = with_change("", "");
    loaded_level_read(&loaded, WORLD);
    ck_assert_str_eq(loaded.messages, "");
    Bounds bounds = geometry_bounds(&loaded.level.geometry);
    EXPECT_POINT(bounds.min, 0, 3, -20);
    EXPECT_POINT(bounds.max, 20, 3, 0);
    ck_assert_float_eq_tol(loaded_level_floor_m2(&loaded), 300, 0.01f);
    ck_assert_uint_eq(loaded.level.geometry.triangles.items[0].flags, TRIANGLE_NO_SIGHT);

    const Place *gate = loaded_level_place(&loaded, PLACE_DOOR, "gate");
    EXPECT_POINT(gate->volume.base, 6, 3, -2);
    EXPECT_POINT(gate->volume.size, 1, 2, 0.2f);
    ck_assert(gate->door.state == DOOR_OPEN && gate->door.closes_after_s == 1.5f);
    loaded_level_release(&loaded);
}

TEST(an_fbx_in_inches_is_scaled_by_its_unit_and_then_by_the_option)
{
    LoadedLevel loaded = with_change("\"Number\", \"\",1\n", "\"Number\", \"\",2.54\n");
    loaded_level_read(&loaded, "level: {file: a.FBX, scale: 0.5}");
    EXPECT_POINT(geometry_bounds(&loaded.level.geometry).max, 25.4f, 3.81f, 0);
    loaded_level_release(&loaded);
}

TEST(a_bad_fbx_is_refused_by_cause)
{
    static const char *const CASES[][3] = {
        {"4,-6", "9,-6", "index out of range"},
        {"2000,0,0,", "nan,0,0,", "NaN"},
        {"7400", "6100", "as FBX 2011 or later"},
        {"\"\",2\n", "\"\",0\n", "its UpAxis is impossible"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        LoadedLevel loaded = with_change(CASES[i][0], CASES[i][1]);
        loaded_level_expect_refused(&loaded, WORLD, CASES[i][2]);
    }
}

TEST(an_fbx_is_refused_wherever_it_is_cut)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable(); /* assimp does not free what it had parsed when it meets a syntax error */
#endif
    for (size_t cut = 0; cut < strlen(FBX) - 1; cut++) {
        LoadedLevel loaded = {0};
        bundle_add(&loaded.bundle, "a.FBX", (Bytes){(const uint8_t *)FBX, cut});
        loaded_level_expect_refused(&loaded, WORLD, "a.FBX: ");
    }
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
}
