#include "tests/unit/loaded_level.h"

#include "world/core/angle.h"

#define LEVEL "level: a.obj\n"
#define CORNERS "v 0 0 0\nv 0 0 20\nv 20 0 20\n"
#define FACE "f 1 2 3\n"

static LoadedLevel with_obj(const char *obj)
{
    LoadedLevel loaded = {0};
    bundle_add(&loaded.bundle, "a.obj", bytes_of(obj));
    return loaded;
}

TEST(a_world_file_places_points_and_routes)
{
    LoadedLevel loaded = with_obj(CORNERS FACE);
    loaded_level_read(&loaded, "level: {file: a.obj, scale: 2}\n"
                               "markers: {well: [1, 2, 3], post: {at: [4, 0, 4], yaw: 270}}\n"
                               "spawn_points: {well: {at: [5, 0, 5], radius: 3}}\n"
                               "lights: {torch: {at: [1, 2, 1], range: 6, on: false}, moon: [0, 9, 0]}\n"
                               "routes:\n"
                               "  round: {points: [[1, 0, 1], {at: [9, 0, 1], wait: 500ms}, [9, 0, 9]]}\n"
                               "  errand: {points: [[2, 0, 1], [3, 0, 1]], loop: false}\n");
    ck_assert_str_eq(loaded.messages, "");
    EXPECT_POINT(loaded_level_place(&loaded, PLACE_MARKER, "well")->volume.base, 1, 2, 3);
    ck_assert_float_eq_tol(loaded_level_place(&loaded, PLACE_MARKER, "post")->volume.yaw, -PI / 2, 1e-4f);
    ck_assert_float_eq(loaded_level_place(&loaded, PLACE_SPAWN_POINT, "well")->volume.radius_m, 3);
    const Place *torch = loaded_level_place(&loaded, PLACE_LIGHT, "torch");
    ck_assert(torch->volume.radius_m == 6 && torch->light.intensity == 1 && !torch->light.is_on);
    ck_assert(loaded_level_place(&loaded, PLACE_LIGHT, "moon")->light.is_on);

    const Place *round = loaded_level_place(&loaded, PLACE_ROUTE, "round");
    ck_assert(round->route.is_loop && round->route.count == 3);
    ck_assert(round->route.points[1].wait_s == 0.5f && round->route.points[2].wait_s == 0);
    EXPECT_POINT(round->volume.base, 1, 0, 1);
    EXPECT_POINT(round->route.points[1].position, 9, 0, 1);
    ck_assert(!loaded_level_place(&loaded, PLACE_ROUTE, "errand")->route.is_loop);
    loaded_level_release(&loaded);
}

TEST(a_world_file_places_shapes_and_links)
{
    LoadedLevel loaded = with_obj(CORNERS FACE);
    loaded_level_read(&loaded, LEVEL "doors:\n"
                                     "  hatch: {at: [1, 0, 1], size: [1, 2, 0.2]}\n"
                                     "  gate: {at: [5, 0, 1], size: [3, 2, 0.2], state: locked, keys: [guards, staff],"
                                     " closes_after: 3s}\n"
                                     "links:\n"
                                     "  down: {kind: drop, from: [1, 3, 1], to: [2, 0, 1]}\n"
                                     "  both: {kind: drop, from: [1, 3, 1], to: [2, 0, 1], one_way: false}\n"
                                     "  up: {kind: ladder, from: [1, 0, 1], to: [1, 3, 1], duration: 4s}\n"
                                     "areas:\n"
                                     "  mud: {at: [1, 0, 1], radius: 2, height: 1}\n"
                                     "  bog: {type: mud, at: [9, 0, 9], size: [2, 1, 2]}\n"
                                     "obstacles: {cart: {at: [3, 0, 3], size: [1, 1, 2], present: false}}\n"
                                     "triggers: {porch: {at: [3, 0, 3], radius: 4, height: 2}}\n");
    ck_assert_str_eq(loaded.messages, "");
    ck_assert_int_eq(loaded_level_place(&loaded, PLACE_DOOR, "hatch")->door.state, DOOR_CLOSED);
    const Place *gate = loaded_level_place(&loaded, PLACE_DOOR, "gate");
    ck_assert(gate->door.state == DOOR_LOCKED && gate->door.key_count == 2 && gate->door.closes_after_s == 3);
    ck_assert_str_eq(gate->door.keys[1], "staff");
    ck_assert(loaded_level_place(&loaded, PLACE_LINK, "down")->link.is_one_way);
    ck_assert(!loaded_level_place(&loaded, PLACE_LINK, "both")->link.is_one_way);
    const Place *up = loaded_level_place(&loaded, PLACE_LINK, "up");
    ck_assert(!up->link.is_one_way && up->link.kind == LINK_LADDER && up->link.duration_s == 4);
    ck_assert_uint_eq(loaded.level.places.area_types.count, 1);
    ck_assert_str_eq(loaded_level_place(&loaded, PLACE_AREA, "mud")->area.type, "mud");
    ck_assert(!loaded_level_place(&loaded, PLACE_OBSTACLE, "cart")->obstacle.is_present);
    const Volume *porch = &loaded_level_place(&loaded, PLACE_TRIGGER, "porch")->volume;
    ck_assert(volume_contains(porch, (Vec3){6.5f, 1.9f, 3}) && !volume_contains(porch, (Vec3){6.5f, 2.1f, 3}));
    loaded_level_release(&loaded);
}

TEST(a_size_takes_what_it_leaves_out_from_the_default_agent)
{
    LoadedLevel loaded = with_obj(CORNERS FACE);
    loaded_level_read(&loaded, "level: {file: a.obj, sizes: {large: {radius: 1.2}}, agent_step: 0.3}\n");
    ck_assert_uint_eq(loaded.level.size_count, 2);
    ck_assert_str_eq(loaded.level.sizes[1].name, "large");
    ck_assert(loaded.level.sizes[1].agent.radius_m == 1.2f && loaded.level.sizes[1].agent.step_m == 0.3f);
    loaded_level_release(&loaded);
}

TEST(a_bad_place_or_size_is_refused_with_its_line)
{
    static const struct {
        const char *world, *error;
    } CASES[] = {
        {LEVEL "marker: {}", "w.yaml:2:1: a world has no key 'marker'; did you mean 'markers'?"},
        {LEVEL "markers: [[1, 2, 3]]", "w.yaml:2:10: markers must be"},
        {LEVEL "markers: {a: [1, 2]}", "w.yaml:2:14: at must be a point"},
        {LEVEL "markers: {a: {yaw: 3}}", "the marker 'a' needs 'at'"},
        {LEVEL "markers: {'': [1, 2, 3]}", "a name must have 1 to 63 bytes"},
        {LEVEL "routes: {a: {points: [[1, 2, 3]]}}", "w.yaml:2:22: the route 'a' needs 2 to 1024 points and has 1"},
        {LEVEL "routes: {a: {points: [[1, 2, 3], {at: [1, 2, 4], wiat: 2}]}}", "did you mean 'wait'?"},
        {LEVEL "doors: {a: {at: [1, 2, 3]}}", "the door 'a' needs 'size'"},
        {LEVEL "doors: {a: {at: [1, 2, 3], size: [1, 2, 0]}}", "w.yaml:2:34: the door 'a' has an impossible size"},
        {LEVEL "doors: {a: {at: [1, 2, 3], size: [1, 2, 1], state: ajar}}", "must be open, closed or locked"},
        {LEVEL "doors: {a: {at: [1, 2, 3], size: [1, 2, 1], keys: [[b]]}}", "keys must be a list of names"},
        {LEVEL "links: {a: {from: [1, 2, 3], to: [1, 2, 3]}}", "the link 'a' ends where it starts"},
        {LEVEL "areas: {a: {at: [1, 2, 3], radius: 2}}", "the area 'a' needs one shape"},
        {LEVEL "triggers: {a: {at: [1, 2, 3], radius: 2, size: [1, 1, 1]}}", "the trigger 'a' needs one shape"},
        {"level: {file: a.obj, sizes: {default: {}}}", "the size 'default' is always there"},
        {"level: {file: a.obj, sizes: {a: {radius: 0}}}", "w.yaml:1:42: radius must be a number from 0.05"},
        {"level: {file: a.obj, sizes: {a: {}, b: {}, c: {}, d: {}}}", "w.yaml:1:51: there can be 3 sizes"},
        {"level: {file: a.obj, no_nav: {a: b}}", "no_nav must be"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        LoadedLevel loaded = with_obj(CORNERS FACE);
        loaded_level_expect_refused(&loaded, CASES[i].world, CASES[i].error);
    }
}

TEST(one_type_of_area_too_many_is_refused)
{
    char world[4096] = LEVEL "areas:\n";
    for (int i = 0; i <= MAX_AREA_TYPES; i++)
        snprintf(world + strlen(world), sizeof world - strlen(world), "  a%d: {at: [0, 0, 0], size: [1, 1, 1]}\n", i);
    LoadedLevel loaded = with_obj(CORNERS FACE);
    loaded_level_expect_refused(&loaded, world, "w.yaml:34:3: 'a31' makes over 31 types of area");
}

TEST(names_in_an_obj_flag_the_faces_that_follow)
{
    static const struct {
        const char *lines;
        uint32_t flags;
    } CASES[] = {
        {"o Floor\n", 0},
        {"o Roof_NoWalk.001\n", TRIANGLE_UNWALKABLE},
        {"o net-nosight_nonav\n", TRIANGLE_NO_SIGHT | TRIANGLE_NO_NAV},
        {"o old_nonavigable\n", 0},
        {"o Tall Grass.002\n", TRIANGLE_NO_NAV},
        {"o tall grasses\n", 0},
        {"g walls pane7\n", TRIANGLE_NO_SIGHT},
        {"g pane77\n", 0},
        {"o a_nowalk\ng b_nonav\ng c\n", TRIANGLE_UNWALKABLE},
        {"g b_nonav\no c\n", 0},
        {"o a_nowalk\no\n", 0},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char obj[256];
        snprintf(obj, sizeof obj, CORNERS FACE "%s" FACE, CASES[i].lines);
        LoadedLevel loaded = with_obj(obj);
        loaded_level_read(&loaded, "level: {file: a.obj, no_nav: ['*l g*ss', fern], no_sight: 'pane?'}");
        ck_assert_str_eq(loaded.messages, "");
        const Triangle *triangles = loaded.level.geometry.triangles.items;
        EXPECT(triangles[0].flags == 0 && triangles[1].flags == CASES[i].flags, "%s gives %u", CASES[i].lines,
               triangles[1].flags);
        loaded_level_release(&loaded);
    }
}
