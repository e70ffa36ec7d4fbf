#include "tests/unit/gltf_fixture.h"

#include "world/core/angle.h"

#define WORLD "level: a.gltf\n"
#define QUARTER_TURN "'rotation': [0, 0.70710678, 0, 0.70710678]"

/* The floor is node 0, so `nodes` count from 1. */
static LoadedLevel with_nodes(const char *roots, const char *nodes)
{
    char all_roots[64];
    char all_nodes[2048];
    snprintf(all_roots, sizeof all_roots, "0, %s", roots);
    snprintf(all_nodes, sizeof all_nodes, GLTF_FLOOR ", %s", nodes);
    return gltf_files(gltf_text(all_roots, all_nodes), &GLTF_SQUARE);
}

static uint32_t count_places(const Level *level)
{
    uint32_t count = 0;
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++)
        count += level->places.of[kind].count;
    return count;
}

TEST(a_door_takes_its_shape_from_its_meshes_which_leave_the_level)
{
    LoadedLevel loaded =
        with_nodes("1", "{'name': 'Door_gate', 'translation': [5, 0, 5], 'children': [2], " QUARTER_TURN ","
                        " 'extras': {'state': 'locked', 'keys': 'guards, night watch', 'closes_after': 2.5, 'lod': 1}},"
                        "{'name': 'Door_leaf', 'mesh': 0, 'scale': [2, 1, 3],"
                        " 'rotation': [-0.70710678, 0, 0, 0.70710678]}");
    loaded_level_read(&loaded, WORLD);
    ck_assert_str_eq(loaded.messages, "");
    const Place *gate = loaded_level_place(&loaded, PLACE_DOOR, "gate");
    EXPECT_POINT(gate->volume.base, 5, 0, 4);
    EXPECT_POINT(gate->volume.size, 2, 3, 0.1f);
    ck_assert_float_eq_tol(gate->volume.yaw, PI / 2, 1e-3f);
    ck_assert(gate->door.state == DOOR_LOCKED && gate->door.closes_after_s == 2.5f && gate->door.key_count == 2);
    ck_assert_str_eq(gate->door.keys[1], "night watch");
    ck_assert_uint_eq(loaded.level.geometry.triangles.count, 2);
    loaded_level_release(&loaded);
}

TEST(an_empty_is_a_cube_and_a_flat_area_holds_what_stands_on_it)
{
    LoadedLevel loaded =
        with_nodes("1, 2, 3", "{'name': 'trigger.hall', 'translation': [5, 2, 5], 'scale': [3, 2, 1], 'children': [4]},"
                              "{'name': 'obstacle.well', 'extras': {'radius': 0.7, 'present': 0}},"
                              "{'name': 'area.mud.001', 'mesh': 0, 'scale': [4, 1, 4]},"
                              "{'name': 'Table', 'mesh': 0}");
    loaded_level_read(&loaded, "level: {file: a.gltf, scale: 2}");
    const Place *hall = loaded_level_place(&loaded, PLACE_TRIGGER, "hall");
    EXPECT_POINT(hall->volume.base, 10, 0, 10);
    EXPECT_POINT(hall->volume.size, 12, 8, 4);
    const Place *well = loaded_level_place(&loaded, PLACE_OBSTACLE, "well");
    ck_assert(well->volume.radius_m == 0.7f && well->volume.size.y == 4 && !well->obstacle.is_present);
    const Place *mud = loaded_level_place(&loaded, PLACE_AREA, "mud.001");
    ck_assert_str_eq(mud->area.type, "mud");
    ck_assert(volume_contains(&mud->volume, (Vec3){7, 0.5f, 7}) && !volume_contains(&mud->volume, (Vec3){9, 0, 7}));
    ck_assert_uint_eq(loaded.level.geometry.triangles.count, 4);
    loaded_level_release(&loaded);
}

TEST(children_give_a_route_its_points_and_a_link_its_end)
{
    LoadedLevel loaded = with_nodes(
        "1, 5", "{'name': 'route.walls', 'translation': [1, 0, 0], 'children': [2, 3, 4],"
                " 'extras': {'loop': false}},"
                "{'name': 'p10', 'translation': [0, 0, 10], 'mesh': 0},"
                "{'name': 'p2', 'translation': [0, 0, 2], 'extras': {'wait': '2s'}},"
                "{'name': 'p', 'translation': [0, 0, 1]},"
                "{'name': 'link.ledge', 'translation': [3, 4, 3], 'children': [6], 'extras': {'kind': 'drop'}},"
                "{'translation': [1, -4, 0]}");
    loaded_level_read(&loaded, WORLD);
    const Place *walls = loaded_level_place(&loaded, PLACE_ROUTE, "walls");
    ck_assert(walls->route.count == 3 && !walls->route.is_loop && walls->route.points[1].wait_s == 2);
    EXPECT_POINT(walls->route.points[0].position, 1, 0, 1);
    EXPECT_POINT(walls->route.points[2].position, 1, 0, 10);
    const Place *ledge = loaded_level_place(&loaded, PLACE_LINK, "ledge");
    EXPECT_POINT(ledge->volume.base, 3, 4, 3);
    EXPECT_POINT(ledge->link.to, 4, 0, 3);
    ck_assert(ledge->link.is_one_way);
    ck_assert_uint_eq(loaded.level.geometry.triangles.count, 2);
    loaded_level_release(&loaded);
}

TEST(an_artists_names_are_not_taken_for_places)
{
    static const struct {
        const char *node;
        uint32_t places, triangles;
        const char *warning;
    } CASES[] = {
        {"{'name': 'Door_01', 'mesh': 0}", 0, 4, ""},
        {"{'name': 'door.001', 'mesh': 0}", 0, 4, ""},
        {"{'name': 'Light.001'}", 0, 2, ""},
        {"{'name': 'Doorway', 'mesh': 0, 'extras': {'state': 'open'}}", 0, 4, ""},
        {"{'name': 'door.old', 'mesh': 0, 'extras': {'place': false}}", 0, 4, ""},
        {"{'name': 'Door_Frame', 'mesh': 0}", 0, 4, "'Door_Frame'; if it is a place, call it 'door.Frame'"},
        {"{'name': 'Marker_stone', 'mesh': 0}", 0, 4, "read as scenery"},
        {"{'name': 'Link_arm'}", 0, 2, "read as scenery"},
        {"{'name': 'SpawnPoint_north'}", 1, 2, ""},
        {"{'name': 'Door_01', 'mesh': 0, 'extras': {'place': true}}", 1, 2, ""},
        {"{'name': 'door.a', 'mesh': 0, 'extras': {'stat': 'open'}}", 1, 2, "did you mean 'state'?"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        LoadedLevel loaded = with_nodes("1", CASES[i].node);
        loaded_level_read(&loaded, WORLD);
        EXPECT(loaded.is_read && count_places(&loaded.level) == CASES[i].places &&
                   loaded.level.geometry.triangles.count == CASES[i].triangles &&
                   !loaded.messages[0] == !CASES[i].warning[0],
               "%s: %s", CASES[i].node, loaded.messages);
        EXPECT_CONTAINS(loaded.messages, CASES[i].warning);
        loaded_level_release(&loaded);
    }
}

TEST(a_bad_place_is_refused_by_its_node)
{
    static const char *const CASES[][3] = {
        {"1", "{'name': 'door.a', 'extras': {'state': 'ajar'}}", "a.gltf: node 'door.a': state must be open, closed"},
        {"1", "{'name': 'light.a', 'extras': {'range': {'far': 1}}}", "node 'light.a': range must be"},
        {"1", "{'name': 'route.a'}", "node 'route.a': a route needs 2 points or more"},
        {"1", "{'name': 'link.a'}", "node 'link.a': a link needs one child"},
        {"1", "{'name': 'marker.a', 'translation': [1e39, 0, 0]}", "node 'marker.a': at must be a point"},
        {"1, 2", "{'name': 'marker.a'}, {'name': 'Marker_a'}", "node 'Marker_a': another marker is called 'a'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        LoadedLevel loaded = with_nodes(CASES[i][0], CASES[i][1]);
        loaded_level_expect_refused(&loaded, WORLD, CASES[i][2]);
    }
}

TEST(a_world_files_place_replaces_the_levels_of_the_same_kind_and_name)
{
    LoadedLevel loaded = with_nodes("1, 2, 3", "{'name': 'area.mud'}, {'name': 'marker.mud', 'translation': [1, 2, 3]},"
                                               "{'name': 'marker.post'}");
    loaded_level_read(&loaded, WORLD "areas: {mud: {type: ice, at: [7, 0, 7], size: [1, 1, 1]}}\n"
                                     "markers: {new: [8, 0, 8], post: [9, 0, 9]}\n");
    ck_assert_uint_eq(count_places(&loaded.level), 4);
    EXPECT_POINT(loaded_level_place(&loaded, PLACE_AREA, "mud")->volume.base, 7, 0, 7);
    EXPECT_POINT(loaded_level_place(&loaded, PLACE_MARKER, "mud")->volume.base, 1, 2, 3);
    EXPECT_POINT(loaded_level_place(&loaded, PLACE_MARKER, "post")->volume.base, 9, 0, 9);
    ck_assert_uint_eq(places_find_area_type(&loaded.level.places, "mud"), PLACE_NONE);
    loaded_level_release(&loaded);
}
