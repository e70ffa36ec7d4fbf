/* Levels, in each format that we read ourselves. FBX is read by assimp alone. */
#include "server/store/baked_level.h"
#include "server/store/level.pb-c.h"
#include "server/store/level_file.h"
#include "server/store/little_endian.h"
#include "tests/fuzz/project.h"
#include "tests/fuzz/yard.h"
#include "tests/support/scenes.h"
#include "world/nav/mesh.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { TICKS = 10, VERSION_AT = 8, SIZE_AT = 12, CHECKSUM_AT = 20 };

static const char WORLD[] = "settings: {max_players: 1, max_spawned: 0, max_mirrored: 0}\n"
                            "factions: {watch: {enemies: player}}\n"
                            "machines: {roam: {states: {run: {do: {Wander: {gait: run}}}}}}\n"
                            "archetypes: {walker: {brain: roam, faction: watch, sight: {range: 20}}}\n"
                            "spawns: [{archetype: walker, count: 3}]\n";

static bool walk_on(Content *content, Bundle *bundle, Diagnostics *diagnostics)
{
    Level level = {0};
    bool is_ready = level_load(&content->level, bundle, NULL, NULL, &level, diagnostics) &&
                    content_bind(content, &level, diagnostics);
    Sim *sim = is_ready ? sim_create(content, &level, diagnostics) : NULL;
    bool has_run = sim != NULL;
    if (sim)
        yard_exercise(sim, TICKS);
    yard_finish(sim);
    level_release(&level);
    return has_run;
}

static bool is_readable_and_small(const LevelDef *def, Bundle *bundle, Bytes file, Diagnostics *diagnostics)
{
    Level level = {0};
    BakedLevel baked = {0};
    bool is_read = level_is_baked(bundle, def->path) ? baked_level_read(file, &baked, &level, &(Problem){0})
                                                     : level_read(def, bundle, &level, diagnostics);
    bool is_small = is_read && level_is_small(&level);
    level_release(&level);
    baked_level_release(&baked);
    return is_small;
}

/* The square's buffer is there for any glTF file that names it. */
static bool try_level(const char *path, Bytes file)
{
    static const struct {
        float corners[4][3];
        uint16_t indices[6];
    } SQUARE = {{{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}, {0, 1, 2, 0, 2, 3}};

    Bundle bundle = {0};
    bundle_add(&bundle, "world.yaml", bytes_of(WORLD));
    bundle_add(&bundle, "square.bin", (Bytes){(const uint8_t *)&SQUARE, sizeof SQUARE});
    bundle_add(&bundle, path, file);
    Diagnostics diagnostics = {0};
    Content *content = content_load(&(ContentRequest){"world.yaml", path}, &bundle, &diagnostics);
    assert(content);
    bool has_run =
        is_readable_and_small(&content->level, &bundle, file, &diagnostics) && walk_on(content, &bundle, &diagnostics);
    content_destroy(content);
    diagnostics_release(&diagnostics);
    bundle_release(&bundle);
    return has_run;
}

static bool run_obj(Bytes input)
{
    return try_level("level.obj", input);
}

static void sow_objs(Seeds *seeds)
{
    project_sow(seeds, ".obj", NULL);
    seeds_add(seeds, bytes_of(SCENE_TWO_FLOORS));
    seeds_add(seeds, bytes_of("o Room\ng floor a\nv 0 0 0\nv 0 0 6\nv 3 0 6\nv 3 0 3\nv 6 0 3\nv 6 0 0\nvt 0 0\n"
                              "f 1/1 2//1 3/1/1 \\\n 4 5 -1 # an L\n"));
}

const Target OBJ_TARGET = {"obj", run_obj, sow_objs, .is_text = true};

static bool run_grid_map(Bytes input)
{
    return try_level("level.map", input);
}

static void sow_grid_maps(Seeds *seeds)
{
    project_sow(seeds, ".map", NULL);
    seeds_add(seeds, bytes_of("type octile\nheight 4\nwidth 5\nmap\n..@..\n.....\nG.T.S\n.....\n"));
}

const Target GRID_MAP_TARGET = {"grid_map", run_grid_map, sow_grid_maps, .is_text = true};

static bool run_gltf(Bytes input)
{
    return try_level("level.gltf", input);
}

static void add_words(FILE *file, const uint32_t *words, size_t count)
{
    fwrite(words, sizeof *words, count, file);
}

static void sow_glb(Seeds *seeds, const char *json)
{
    char *data;
    size_t size;
    uint32_t length = (uint32_t)strlen(json);
    FILE *file = open_memstream(&data, &size);
    add_words(file, (uint32_t[]){0x46546C67, 2, 20 + length, length, 0x4E4F534A}, 5);
    fputs(json, file);
    fclose(file);
    seeds_add(seeds, (Bytes){(const uint8_t *)data, size});
    free(data);
}

static void sow_gltfs(Seeds *seeds)
{
    Bytes scene = project_file("tests/fuzz/yard/square.gltf");
    seeds_add(seeds, scene);
    sow_glb(seeds, text_of(scene, &seeds->arena));
}

const Target GLTF_TARGET = {"gltf", run_gltf, sow_gltfs, .is_text = true,
                            .pages = (const char *const[]){"levels", NULL}};

static bool run_navmesh(Bytes input)
{
    return try_level("level.navmesh", input);
}

/* As RecastDemo saves it, with references of 32 bits. */
static void sow_set_of(Seeds *seeds, const NavMesh *mesh)
{
    const NavLayout *layout = &mesh->layout;
    char *data;
    size_t size;
    FILE *file = open_memstream(&data, &size);
    add_words(file, (uint32_t[]){0x4D534554, 1, mesh->tile_count}, 3);
    fwrite((float[]){layout->origin.x, 0.0f, layout->origin.z, layout->tile_m, layout->tile_m}, sizeof(float), 5, file);
    add_words(file, (uint32_t[]){16, 1024}, 2);
    for (uint32_t i = 0; i < mesh->tile_count; i++) {
        Bytes tile = mesh->tiles[i].source.bytes;
        add_words(file, (uint32_t[]){i + 1, (uint32_t)tile.size}, 2);
        fwrite(tile.data, 1, tile.size, file);
    }
    fclose(file);
    seeds_add(seeds, (Bytes){(const uint8_t *)data, size});
    free(data);
}

static void sow_navmeshes(Seeds *seeds)
{
    Level *floors = scene_bake(SCENE_TWO_FLOORS, 0.4f);
    sow_set_of(seeds, floors->sizes[0].mesh);
    sow_set_of(seeds, yard_bake()->sizes[0].mesh);
    scene_free_level(floors);
}

const Target NAVMESH_TARGET = {"navmesh", run_navmesh, sow_navmeshes};

/* An input is the message, which is put in a good envelope. It is also tried as it is. */
static bool run_baked_level(Bytes input)
{
    envelope_free(envelope_unpack(&BAKED_LEVEL_FORMAT, input, &(Problem){0}));

    uint8_t *file = memory_alloc(ENVELOPE_HEADER_BYTES + input.size, 1);
    uint32_t version = BAKED_LEVEL_FORMAT.version;
    memcpy(file, BAKED_LEVEL_FORMAT.magic, ENVELOPE_MAGIC_BYTES);
    put_number(file + VERSION_AT, sizeof(uint32_t), version);
    put_number(file + SIZE_AT, sizeof(uint64_t), input.size);
    put_number(file + CHECKSUM_AT, sizeof(uint64_t), XXH3_64bits_withSeed(input.data, input.size, version));
    memcpy(file + ENVELOPE_HEADER_BYTES, input.data, input.size);
    bool has_run = try_level("level" BAKED_LEVEL_EXTENSION, (Bytes){file, ENVELOPE_HEADER_BYTES + input.size});
    free(file);
    return has_run;
}

static void sow_bake_of(Seeds *seeds, const Level *level)
{
    Bytes file;
    bool is_written = baked_level_write(level, &(LevelImport){UP_Y, 1.0f}, &file, &(Problem){0});
    assert(is_written);
    seeds_add(seeds, (Bytes){file.data + ENVELOPE_HEADER_BYTES, file.size - ENVELOPE_HEADER_BYTES});
    free((void *)file.data);
}

static void sow_baked_levels(Seeds *seeds)
{
    Level *floors = scene_bake(SCENE_TWO_FLOORS, 0.4f);
    sow_bake_of(seeds, floors);
    sow_bake_of(seeds, yard_bake());
    scene_free_level(floors);
}

const Target BAKED_LEVEL_TARGET = {"baked_level", run_baked_level, sow_baked_levels, &npcd__store__level__descriptor};
