#include "world/level.h"

#include "world/sight/from_mesh.h"

static bool prepare_size(const Level *level, LevelSize *size, Executor *executor, const BakeProgress *progress,
                         Problem *problem)
{
    bool is_baked = size->given_tiles.count > 0;
    if (level->geometry.triangles.count > 0) {
        size->baker =
            nav_baker_create(&level->geometry, &level->places, &size->agent, is_baked ? &size->layout : NULL, problem);
        if (!size->baker)
            return false;
    }
    if (is_baked)
        size->mesh =
            nav_mesh_create(&size->layout, size->given_tiles.items, size->given_tiles.count, &level->places, problem);
    else
        size->mesh = nav_bake(size->baker, &level->places, executor, progress, problem);
    return size->mesh != NULL;
}

static void prepare_cover(const Level *level, LevelSize *size, Executor *executor)
{
    if (!size->is_cover_given || size->given_tiles.count == 0) {
        cover_release(&size->cover);
        cover_find(&size->cover, size->mesh, &size->agent, level->sight, executor);
    }
    cover_index(&size->cover, &size->mesh->bounds);
}

bool level_prepare(Level *level, Executor *executor, const BakeProgress *progress, Problem *problem)
{
    for (uint32_t i = 0; i < level->size_count; i++) {
        Problem cause;
        if (prepare_size(level, &level->sizes[i], executor, progress, &cause))
            continue;
        if (i == 0)
            return problem_set(problem, "%s", cause.text);
        return problem_set(problem, "for the size '%s', %s", level->sizes[i].name, cause.text);
    }
    if (level->geometry.triangles.count > 0)
        level->sight = sight_create(&level->geometry);
    else
        level->sight = sight_create_from_mesh(level->sizes[0].mesh, level->sizes[0].agent.height_m);
    for (uint32_t i = 0; i < level->size_count; i++)
        prepare_cover(level, &level->sizes[i], executor);
    return true;
}

static void release_bake(Level *level)
{
    for (uint32_t i = 0; i < level->size_count; i++) {
        nav_mesh_destroy(level->sizes[i].mesh);
        nav_baker_destroy(level->sizes[i].baker);
        free(level->sizes[i].given_tiles.items);
        cover_release(&level->sizes[i].cover);
    }
    sight_destroy(level->sight);
    geometry_release(&level->geometry);
    places_release(&level->file_places);
}

void level_release(Level *level)
{
    if (!level->is_shared)
        release_bake(level);
    places_release(&level->places);
    *level = (Level){0};
}
