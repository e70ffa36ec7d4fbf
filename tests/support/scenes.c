#include "tests/support/scenes.h"

#include "server/store/level_file.h"

#include <stdio.h>
#include <string.h>

enum { LOT = 16, BUILDING = 10, HEADER_BYTES = 64 };

const char SCENE_TWO_FLOORS[] = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf -4 -3 -2 -1\n"
                                "v 0 3 0\nv 0 3 20\nv 20 3 20\nv 20 3 0\nf -4 -3 -2 -1\n"
                                "v 0 0 20\nv 0 0 24\nv 4 0 24\nv 4 0 20\nf -4 -3 -2 -1\n"
                                "v 4 0 21\nv 4 0 24\nv 16 3 24\nv 16 3 21\nf -4 -3 -2 -1\n"
                                "v 16 3 20\nv 16 3 24\nv 20 3 24\nv 20 3 20\nf -4 -3 -2 -1\n";

char *scene_map(const char *rows)
{
    size_t width = strcspn(rows, "\n");
    size_t size = HEADER_BYTES + strlen(rows);
    char *text = memory_alloc(size, 1);
    snprintf(text, size, "type octile\nheight %zu\nwidth %zu\nmap\n%s", strlen(rows) / (width + 1), width, rows);
    return text;
}

static char *open_rows(uint32_t side)
{
    char *rows = memory_alloc((size_t)side * (side + 1) + 1, 1);
    memset(rows, '.', (size_t)side * (side + 1));
    for (size_t row = 0; row < side; row++)
        rows[row * (side + 1) + side] = '\n';
    return rows;
}

static char *map_taking(char *rows)
{
    char *text = scene_map(rows);
    free(rows);
    return text;
}

char *scene_field(uint32_t side)
{
    return map_taking(open_rows(side));
}

char *scene_town(uint32_t side)
{
    char *rows = open_rows(side);
    Random random = {side};
    for (uint32_t z = 0; z + LOT <= side; z += LOT) {
        for (uint32_t x = 0; x + LOT <= side; x += LOT) {
            if (random_below(&random, 5) == 0)
                continue;
            size_t left = x + 2 + random_below(&random, 3);
            size_t top = z + 2 + random_below(&random, 3);
            for (size_t row = top; row < top + BUILDING; row++)
                memset(&rows[row * (side + 1) + left], '@', BUILDING);
        }
    }
    return map_taking(rows);
}

Bytes bytes_of(const char *text)
{
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

Bundle scene_town_file(const char *path, uint32_t side)
{
    char *town = scene_town(side);
    Bundle files = {0};
    bundle_add(&files, path, bytes_of(town));
    free(town);
    return files;
}

static void require(bool holds, Diagnostics *diagnostics)
{
    for (uint32_t i = 0; !holds && i < diagnostics->lines.count; i++)
        fprintf(stderr, "%s\n", diagnostics->lines.items[i]);
    assert(holds);
    diagnostics_release(diagnostics);
}

static const char *add_level(Bundle *bundle, const char *level)
{
    const char *path = strncmp(level, "type", 4) == 0 ? "level.map" : "level.obj";
    bundle_add(bundle, path, bytes_of(level));
    return path;
}

Level *scene_bake_with(const char *text, float agent_radius_m, Places *places)
{
    Bundle bundle = {0};
    LevelDef def = {.path = add_level(&bundle, text), .places = *places};
    fields_set_initial(LEVEL_FIELDS, &def);
    def.agent.radius_m = agent_radius_m;
    Diagnostics diagnostics = {0};
    Level *level = memory_alloc(1, sizeof *level);
    require(level_load(&def, &bundle, NULL, NULL, level, &diagnostics), &diagnostics);
    bundle_release(&bundle);
    places_release(places);
    return level;
}

Level *scene_bake(const char *text, float agent_radius_m)
{
    return scene_bake_with(text, agent_radius_m, &(Places){0});
}

void scene_free_level(Level *level)
{
    level_release(level);
    free(level);
}

NavPoint scene_point(const NavMesh *mesh, float x, float y, float z)
{
    NavPoint point;
    bool is_on_mesh = nav_locate(mesh, (Vec3){x, y, z}, (Vec3){0.5f, 1.0f, 0.5f}, &point);
    assert(is_on_mesh);
    return point;
}

Scene *scene_create(const char *level, const char *world, const char *tree)
{
    Bundle files = {0};
    if (tree)
        bundle_add(&files, "tree.xml", bytes_of(tree));
    return scene_create_with(level, world, &files);
}

Scene *scene_create_with(const char *level, const char *world, const Bundle *files)
{
    Scene *scene = memory_alloc(1, sizeof *scene);
    scene->bundle = *files;
    ContentRequest request = {.world_path = "world.yaml", .level_path = add_level(&scene->bundle, level)};
    bundle_add(&scene->bundle, "world.yaml", bytes_of(world));

    Diagnostics diagnostics = {0};
    scene->content = content_load(&request, &scene->bundle, &diagnostics);
    require(scene->content != NULL, &diagnostics);
    require(level_load(&scene->content->level, &scene->bundle, NULL, NULL, &scene->level, &diagnostics), &diagnostics);
    require(content_bind(scene->content, &scene->level, &diagnostics), &diagnostics);
    scene->sim = sim_create(scene->content, &scene->level, &diagnostics);
    require(scene->sim != NULL, &diagnostics);
    return scene;
}

void scene_destroy(Scene *scene)
{
    sim_destroy(scene->sim);
    if (scene->reloaded)
        edition_destroy(scene->reloaded);
    else
        content_destroy(scene->content);
    level_release(&scene->level);
    bundle_release(&scene->bundle);
    free(scene);
}

void scene_run(Scene *scene, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++)
        sim_step(scene->sim, (Inputs){0}, NULL);
}

void scene_step_world(World *world, Executor *executor)
{
    world_begin_tick(world, executor);
    world_plan_paths(world, executor);
    world_move(world, executor);
    world_finish_tick(world);
}
