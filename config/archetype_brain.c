/* The keys of an archetype that say how it thinks. */
#include "ai/catalog.h"
#include "config/sections.h"
#include "config/tree_file.h"

static void load_tree(const Loader *loader, const YamlNode *named, BrainDef *brain)
{
    const char *path = bundle_resolve(loader->bundle, loader->world_path, named->text);
    Content *content = loader->content;
    Bytes bytes;
    if (!loader_fetch(loader, path, named->at, &bytes))
        return;
    Task *root =
        tree_file_read(path, bytes, &content->arena, &content->states, &content->bindings, loader->diagnostics);
    brain->root = root;
    brain->memory_bytes = root ? task_lay_out(root) : 0;
    content->drops_obstacles |= root && task_uses(root, catalog_find("DropObstacle"));
}

/* The brain of an archetype that has steering and no tree. */
static void steer_always(const Loader *loader, Location at, BrainDef *brain)
{
    Content *content = loader->content;
    Task *root = arena_alloc(&content->arena, 1, sizeof *root);
    root->type = catalog_find("Steer");
    root->state = names_add(&content->states, root->type->name, "state", at, loader->diagnostics);
    brain->root = root;
    brain->memory_bytes = task_lay_out(root);
}

void brain_read(const Loader *loader, const YamlNode *node, BrainDef *brain)
{
    const YamlNode *named = yaml_find(node, "brain");
    const YamlNode *steering = yaml_find(node, "steering");
    if (steering)
        brain->steering = steering_read(loader, steering);
    if (!named || named->kind != NODE_SCALAR || !named->text[0]) {
        if (steering)
            steer_always(loader, steering->key_at, brain);
        return;
    }

    Location at = named->at;
    load_tree(loader, named, brain);
    if (!brain->root)
        return;
    bool steers = task_uses(brain->root, catalog_find("Steer"));
    if (steers && !steering)
        diagnostics_error(loader->diagnostics, at, "this tree has a Steer node, but '%s' has no steering; add that key",
                          node->key);
    else if (steering && !steers)
        diagnostics_warning(loader->diagnostics, steering->key_at,
                            "'%s' will never steer, as its tree has no Steer node; add one", node->key);
}
