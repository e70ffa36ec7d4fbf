#include "tests/unit/test.h"

#include "server/store/baked_level.h"
#include "server/store/level.pb-c.h"
#include "server/store/level_file.h"

#define PLACES                                                                                                     \
    "markers: {well: {at: [3, 0, 4], yaw: 90}}\n"                                                                  \
    "spawn_points: {gate: {at: [5, 0, 5], radius: 2}}\n"                                                           \
    "routes: {round: {points: [[2, 0, 2], {at: [9, 0, 2], wait: 3s}]}}\n"                                          \
    "doors: {hatch: {at: [10, 0, 10], size: [2, 2, 0.4], state: locked, keys: [watch, cooks], closes_after: 4}}\n" \
    "links: {rope: {from: [2, 3, 2], to: [4, 0, 2], kind: drop, duration: 2}}\n"                                   \
    "areas: {bog: {at: [15, 0, 5], size: [3, 1, 3], type: mud}}\n"                                                 \
    "obstacles: {cart: {at: [15, 0, 15], radius: 1, height: 2}}\n"                                                 \
    "lights: {lamp: {at: [5, 2, 15], intensity: 7}}\n"                                                             \
    "triggers: {alarm: {at: [5, 0, 15], size: [2, 2, 2]}}\n"
#define WORLD "level: {sizes: {ogre: {radius: 0.8}}}\n" PLACES

#define DOOR "doors: {d: {at: [10, 0, 10], size: [2, 2, 0.4]}}\n"
#define AREA "areas: {a: {at: [5, 0, 5], size: [3, 1, 3], type: mud}}\n"
#define SIZES(text) "level: {sizes: {" text "}}\n"
#define OGRE SIZES("ogre: {radius: 0.8}")

typedef struct {
    Bundle bundle;
    Content *content;
    Level level;
    bool is_loaded;
    uint32_t tiles_baked;
    char messages[2048];
} Loaded;

static bool count_tile(void *context, uint32_t tile_count)
{
    (void)tile_count;
    ((Loaded *)context)->tiles_baked++;
    return true;
}

/* The level is called an OBJ file even when it is a baked one. */
static Loaded *load(Bytes level, const char *world)
{
    Loaded *loaded = memory_alloc(1, sizeof *loaded);
    Diagnostics diagnostics = {0};
    bundle_add(&loaded->bundle, "a.obj", level);
    bundle_add(&loaded->bundle, "world.yaml", bytes_of(world));
    loaded->content = content_load(&(ContentRequest){"world.yaml", "a.obj"}, &loaded->bundle, &diagnostics);
    EXPECT(loaded->content, "%s", diagnostics.lines.items[0]);
    loaded->is_loaded = level_load(&loaded->content->level, &loaded->bundle, NULL, &(BakeProgress){count_tile, loaded},
                                   &loaded->level, &diagnostics);
    for (uint32_t i = 0; i < diagnostics.lines.count; i++) {
        size_t used = strlen(loaded->messages);
        snprintf(loaded->messages + used, sizeof loaded->messages - used, "%s\n", diagnostics.lines.items[i]);
    }
    diagnostics_release(&diagnostics);
    return loaded;
}

static void unload(Loaded *loaded)
{
    level_release(&loaded->level);
    content_destroy(loaded->content);
    bundle_release(&loaded->bundle);
    free(loaded);
}

static Bytes save_and_unload(Loaded *loaded)
{
    Bytes file;
    EXPECT(loaded->is_loaded, "%s", loaded->messages);
    ck_assert(level_save(&loaded->content->level, &loaded->bundle, &loaded->level, &file, &(Problem){0}));
    unload(loaded);
    return file;
}

static Bytes bake(const char *world)
{
    return save_and_unload(load(bytes_of(SCENE_TWO_FLOORS), world));
}

/* Unloads it. */
static void expect_same_as_fresh_bake(Loaded *loaded, const char *world)
{
    Bytes saved = save_and_unload(loaded);
    Bytes fresh = bake(world);
    EXPECT(saved.size == fresh.size && memcmp(saved.data, fresh.data, saved.size) == 0, "differs for %s", world);
    free((void *)saved.data);
    free((void *)fresh.data);
}

static void expect_refusal(Bytes file, const char *world, const char *reason)
{
    Loaded *loaded = load(file, world);
    EXPECT(!loaded->is_loaded, "loaded, in spite of: %s", reason);
    EXPECT_CONTAINS(loaded->messages, reason);
    unload(loaded);
}

TEST(a_baked_level_loads_whole_without_baking)
{
    Bytes file = bake(WORLD);
    Loaded *loaded = load(file, "{}");
    ck_assert_str_eq(loaded->messages, "");
    ck_assert_uint_eq(loaded->tiles_baked, 0);
    ck_assert_str_eq(loaded->level.sizes[1].name, "ogre");
    ck_assert_float_eq(loaded->level.sizes[1].agent.radius_m, 0.8f);

    const Places *places = &loaded->level.places;
    const Place *door = places->of[PLACE_DOOR].items;
    const Place *link = places->of[PLACE_LINK].items;
    const Place *route = places->of[PLACE_ROUTE].items;
    ck_assert(door->door.state == DOOR_LOCKED && door->door.closes_after_s == 4.0f && door->volume.size.z == 0.4f);
    ck_assert_str_eq(door->door.keys[1], "cooks");
    ck_assert(link->link.kind == LINK_DROP && link->link.is_one_way && link->link.duration_s == 2.0f);
    ck_assert(link->link.to.x == 4.0f && link->volume.base.y == 3.0f);
    ck_assert(route->route.is_loop && route->route.points[1].wait_s == 3.0f);
    ck_assert_float_eq_tol(places->of[PLACE_MARKER].items->volume.yaw, 1.5708f, 0.001f);
    ck_assert_float_eq(places->of[PLACE_SPAWN_POINT].items->volume.radius_m, 2.0f);
    ck_assert_str_eq(places->area_types.items[0], "mud");
    ck_assert(places->of[PLACE_OBSTACLE].items->obstacle.is_present);
    ck_assert(places->of[PLACE_LIGHT].items->light.is_on && places->of[PLACE_LIGHT].items->light.intensity == 7.0f);
    expect_same_as_fresh_bake(loaded, WORLD);
    free((void *)file.data);
}

TEST(a_world_file_is_baked_again_only_for_what_shapes_the_tiles)
{
    static const struct {
        const char *world;
        const char *warning;
    } CASES[] = {
        {OGRE DOOR AREA, NULL},
        {OGRE DOOR AREA "markers: {m: {at: [1, 0, 1]}}\nlinks: {l: {from: [2, 0, 2], to: [2, 3, 2]}}", NULL},
        {OGRE AREA "doors: {d: {at: [10, 0, 10], size: [2, 2, 0.4], state: open}}", NULL},
        {OGRE AREA "doors: {d: {at: [12, 0, 10], size: [2, 2, 0.4]}}", "the door 'd' is new or has changed"},
        {OGRE DOOR "areas: {a: {at: [5, 0, 5], size: [3, 1, 3], type: ice}}", "the area 'a' is new or has changed"},
        {SIZES("ogre: {radius: 0.7}") DOOR AREA, "no navmesh for the size 'ogre' with radius 0.7"},
        {SIZES("rat: {radius: 0.3}, ogre: {radius: 0.8}") DOOR AREA, "no navmesh for the size 'rat'"},
        {SIZES("a: {radius: 0.3}, b: {radius: 0.5}, c: {radius: 0.6}") DOOR AREA, "no navmesh for the size 'c'"},
        {"level: {agent_radius: 0.3, sizes: {ogre: {radius: 0.8}}}\n" DOOR AREA, "size 'default' with radius 0.3"},
    };
    Bytes file = bake(CASES[0].world);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Loaded *loaded = load(file, CASES[i].world);
        EXPECT((loaded->tiles_baked > 0) == (CASES[i].warning != NULL), "case %zu: %s", i, loaded->messages);
        EXPECT((loaded->messages[0] != '\0') == (CASES[i].warning != NULL), "case %zu: %s", i, loaded->messages);
        if (CASES[i].warning)
            EXPECT_CONTAINS(loaded->messages, CASES[i].warning);
        expect_same_as_fresh_bake(loaded, CASES[i].world);
    }
    free((void *)file.data);
}

TEST(options_that_were_baked_in_may_be_repeated_but_not_changed)
{
    const char *world = "level: {scale: 2, agent_radius: 0.5, no_sight: [glass*]}";
    Bytes file = bake(world);
    Loaded *loaded = load(file, world);
    ck_assert_str_eq(loaded->messages, "");
    expect_same_as_fresh_bake(loaded, world);

    loaded = load(file, "{}");
    EXPECT_CONTAINS(loaded->messages, "overrides the agent's defaults, giving radius 0.5");
    ck_assert_uint_eq(loaded->tiles_baked, 0);
    expect_same_as_fresh_bake(loaded, world);

    expect_refusal(file, "level: {scale: 3}", "the scale of a baked level cannot be changed");
    expect_refusal(file, "level: {up: z}", "the up axis of a baked level cannot be changed");
    expect_refusal(file, "level: {no_sight: [pane*]}", "the patterns for meshes' names of a baked level");
    free((void *)file.data);
}

TEST(a_level_without_triangles_loads_but_refuses_what_would_need_a_bake)
{
    Loaded *loaded = load(bytes_of(SCENE_TWO_FLOORS), "{}");
    geometry_release(&loaded->level.geometry);
    Bytes file = save_and_unload(loaded);
    loaded = load(file, "markers: {m: {at: [1, 0, 1]}}");
    EXPECT(loaded->is_loaded, "%s", loaded->messages);
    unload(loaded);
    expect_refusal(file, "level: {agent_radius: 0.3}", "no triangles to bake one from");
    expect_refusal(file, DOOR, "cannot take doors, areas or obstacles");
    free((void *)file.data);
}

TEST(a_cut_altered_or_newer_file_is_refused_as_such)
{
    Bytes file = bake(WORLD);
    uint8_t *copy = memory_alloc(file.size + 1, 1);
    memcpy(copy, file.data, file.size);
    for (size_t size = ENVELOPE_MAGIC_BYTES; size < file.size; size += size < 64 ? 1 : 61)
        expect_refusal((Bytes){copy, size}, "{}", "is cut short");
    for (size_t at = ENVELOPE_HEADER_BYTES - sizeof(uint64_t); at < file.size; at += at < 64 ? 1 : 61) {
        copy[at] ^= 4;
        expect_refusal((Bytes){copy, file.size}, "{}", "has been altered");
        copy[at] ^= 4;
    }
    expect_refusal((Bytes){copy, file.size + 1}, "{}", "has been altered");
    copy[ENVELOPE_MAGIC_BYTES]++;
    expect_refusal((Bytes){copy, file.size}, "{}", "format version 2, and this npcd reads up to 1; use a newer npcd");
    free(copy);
    free((void *)file.data);
}

static Bytes bake_with_a_wall(void)
{
    char text[1024];
    snprintf(text, sizeof text, "%s\nv 8 0 14\nv 12 0 14\nv 12 2 14\nv 8 2 14\nf -4 -3 -2 -1\n", SCENE_TWO_FLOORS);
    return save_and_unload(load(bytes_of(text), WORLD));
}

TEST(cover_points_come_from_the_file_and_are_not_looked_for_again)
{
    Bytes file = bake_with_a_wall(), edited;
    Problem problem;
    Npcd__Store__Level *message = envelope_unpack(&BAKED_LEVEL_FORMAT, file, &problem);
    ck_assert_uint_gt(message->sizes[0]->n_cover_flags, 0);
    message->sizes[0]->cover_points[0] = 7.0f;
    ck_assert(envelope_pack(&BAKED_LEVEL_FORMAT, &message->base, &edited, &problem));
    Loaded *loaded = load(edited, "{}");
    ck_assert_float_eq(loaded->level.sizes[0].cover.points.items[0].position.x, 7.0f);
    unload(loaded);
    envelope_free(message);
    free((void *)edited.data);
    free((void *)file.data);
}

/* Spoils a message in one way, and returns what the error should say; NULL when there are no more ways. */
static const char *spoil(Npcd__Store__Level *level, int way)
{
    Npcd__Store__Size *size = level->sizes[0];
    Npcd__Store__Place **places = level->places;
    switch (way) {
    case 0:
        level->triangles[1] = (uint32_t)level->n_vertices / 3;
        return "triangle 0 has a vertex";
    case 1:
        level->vertices[0] = NAN;
        return "triangle 0 has a vertex";
    case 2:
        level->n_triangles--;
        return "incomplete";
    case 3:
        size->columns = size->rows = 1 << 16;
        return "layout out of range";
    case 4:
        size->tile_width = 0.0f;
        return "layout out of range";
    case 5:
        size->radius = 0.0f;
        return "agent out of range";
    case 6:
        size->tiles[0].len /= 2;
        return "tile 0 is damaged";
    case 7:
        size->name[0] = 'x';
        return "size 0 is wrongly named";
    case 8:
        places[PLACE_MARKER]->kind = PLACE_KIND_COUNT;
        return "place 0 is of an unknown kind";
    case 9:
        places[PLACE_ROUTE]->n_route_points = 4;
        return "too few or too many coordinates";
    case 10:
        places[PLACE_LINK]->link_to[2] = INFINITY;
        return "number out of range";
    case 11:
        places[PLACE_AREA]->area_type[0] = '\n';
        return "empty or not text";
    case 12:
        size->n_cover_points--;
        return "incomplete cover point";
    case 13:
        size->cover_points[3] = NAN;
        return "cover point out of range";
    case 14:
        size->cover_flags[0] = COVER_ALL_FLAGS + 1;
        return "cover point out of range";
    default:
        return NULL;
    }
}

TEST(a_good_checksum_does_not_excuse_bad_values)
{
    Bytes file = bake_with_a_wall();
    Problem problem;
    const char *reason = "";
    for (int way = 0; reason; way++) {
        Npcd__Store__Level *message = envelope_unpack(&BAKED_LEVEL_FORMAT, file, &problem);
        reason = spoil(message, way);
        Bytes spoilt;
        ck_assert(envelope_pack(&BAKED_LEVEL_FORMAT, &message->base, &spoilt, &problem));
        if (reason)
            expect_refusal(spoilt, "{}", reason);
        free((void *)spoilt.data);
        envelope_free(message);
    }
    free((void *)file.data);
}
