#include "config/level/model.h"

#include "config/level/import.h"
#include "config/level/node_places.h"

#include <string.h>

/* A node takes its parent's flags, so that one name can cover a whole group of meshes. */
static void set_flags(Model *model, const MeshPatterns *patterns, uint32_t index, uint32_t inherited)
{
    const ModelNode *node = &model->nodes.items[index];
    inherited |= patterns_flags(patterns, node->name, strlen(node->name));
    uint32_t flags = inherited | patterns_flags(patterns, node->mesh_name, strlen(node->mesh_name));
    for (uint32_t i = 0; i < node->triangle_count; i++)
        model->geometry.triangles.items[node->first_triangle + i].flags = flags;
    for (uint32_t child = index + 1; child < node->end; child = model->nodes.items[child].end)
        set_flags(model, patterns, child, inherited);
}

static void keep_scenery(Model *model, const bool *is_stand_in)
{
    Triangle *triangles = model->geometry.triangles.items;
    uint32_t kept = 0;
    for (uint32_t n = 0; n < model->nodes.count; n++) {
        const ModelNode *node = &model->nodes.items[n];
        for (uint32_t i = 0; i < node->triangle_count && !is_stand_in[n]; i++)
            triangles[kept++] = triangles[node->first_triangle + i];
    }
    model->geometry.triangles.count = kept;
}

bool model_read(const LevelDef *def, Bundle *bundle, Bytes bytes, Level *level, Diagnostics *diagnostics)
{
    Model model = {0};
    bool is_read = import_model(def, bundle, bytes, &model, diagnostics);
    if (is_read) {
        for (uint32_t root = 0; root < model.nodes.count; root = model.nodes.items[root].end)
            set_flags(&model, &def->patterns, root, 0);
        bool *is_stand_in = arena_alloc(&model.arena, model.nodes.count, sizeof(bool));
        is_read = node_places_read(&model, def->path, &level->places, is_stand_in, diagnostics);
        keep_scenery(&model, is_stand_in);
    }
    level->geometry = model.geometry;
    free(model.nodes.items);
    arena_release(&model.arena);
    return is_read;
}
