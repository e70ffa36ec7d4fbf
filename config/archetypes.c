/* The `archetypes:` section: what each kind of character is like. */
#include "config/sections.h"
#include "config/tree_file.h"

#include <string.h>

typedef struct {
    Body body;
    BrainDef brain;
    const char *brain_file;
} Archetype;

static const Field FIELDS[] = {
    {"brain", FIELD_TEXT, offsetof(Archetype, brain_file), NULL, 0, 0,
     "a behaviour tree's file; with none it stands still"},
    {"radius", FIELD_REAL, offsetof(Archetype, body.radius_m), NULL, 0.05, 10,
     "of its body, in metres; the level's agent_radius if left out"},
    {"speed.walk", FIELD_REAL, offsetof(Archetype, body.speed_m_s[GAIT_WALK]), "1.5", 0.01, 50, "in metres a second"},
    {"speed.run", FIELD_REAL, offsetof(Archetype, body.speed_m_s[GAIT_RUN]), "4.5", 0.01, 50, "in metres a second"},
    {"acceleration", FIELD_REAL, offsetof(Archetype, body.acceleration_m_s2), "8", 0.1, 1000,
     "the most that its velocity changes in a second, in metres a second"},
    {"turn_rate", FIELD_REAL, offsetof(Archetype, body.turn_rate_degrees_s), "360", 1, 100000,
     "how fast its facing turns, in degrees a second"},
    {"think_rate", FIELD_REAL, offsetof(Archetype, brain.think_rate_hz), "10", 0.01, 240,
     "how often a brain that must keep checking does so, each second"},
};
const Fields ARCHETYPE_FIELDS = FIELDS_OF(FIELDS);

/* Archetypes that name one file share its tasks, and its errors are reported once. */
typedef struct {
    const char *path;
    const Task *root;
    uint32_t memory_bytes;
} LoadedTree;

typedef ARRAY_OF(LoadedTree) LoadedTrees;

static LoadedTree load_tree(const Loader *loader, const char *named, Location at, LoadedTrees *loaded)
{
    LoadedTree tree = {.path = bundle_resolve(loader->bundle, loader->world_path, named)};
    for (uint32_t i = 0; i < loaded->count; i++) {
        if (strcmp(loaded->items[i].path, tree.path) == 0)
            return loaded->items[i];
    }

    Bytes bytes;
    if (loader_fetch(loader, tree.path, at, &bytes)) {
        Content *content = loader->content;
        Task *root = tree_file_read(tree.path, bytes, &content->arena, &content->states, loader->diagnostics);
        tree.root = root;
        tree.memory_bytes = root ? task_lay_out(root) : 0;
    }
    ARRAY_PUSH(loaded, tree);
    return tree;
}

static Archetype default_archetype(const Content *content)
{
    Archetype archetype = {.body.radius_m = content->level.agent.radius_m};
    fields_set_initial(ARCHETYPE_FIELDS, &archetype);
    return archetype;
}

static void read_archetype(const Loader *loader, const YamlNode *node, LoadedTrees *loaded)
{
    Content *content = loader->content;
    Diagnostics *diagnostics = loader->diagnostics;
    uint16_t number = names_add(&content->archetypes, node->key, "archetype", node->key_at, diagnostics);
    if (number == NAME_UNKNOWN)
        return;

    Archetype archetype = default_archetype(content);
    yaml_read_fields(node, "an archetype", ARCHETYPE_FIELDS, NULL, &archetype, diagnostics);
    if (archetype.body.radius_m > content->level.agent.radius_m)
        diagnostics_warning(diagnostics, yaml_find(node, "radius")->at,
                            "'%s' is wider than the level's agent_radius, %g, so it will overlap walls; raise that",
                            node->key, (double)content->level.agent.radius_m);

    if (number == PLAYER_ARCHETYPE) {
        if (archetype.brain_file)
            diagnostics_error(diagnostics, yaml_find(node, "brain")->key_at,
                              "players bring their own brains; remove this");
        content->bodies.items[PLAYER_ARCHETYPE] = archetype.body;
        return;
    }
    if (archetype.brain_file) {
        LoadedTree tree = load_tree(loader, archetype.brain_file, yaml_find(node, "brain")->at, loaded);
        archetype.brain.root = tree.root;
        archetype.brain.memory_bytes = tree.memory_bytes;
    }
    ARRAY_PUSH(&content->bodies, archetype.body);
    ARRAY_PUSH(&content->brains, archetype.brain);
}

void archetypes_read(const Loader *loader, const YamlNode *section)
{
    Content *content = loader->content;
    Archetype player = default_archetype(content);
    ARRAY_PUSH(&content->archetypes, "player");
    ARRAY_PUSH(&content->bodies, player.body);
    ARRAY_PUSH(&content->brains, player.brain);
    if (!section || !yaml_expect(section, NODE_MAPPING, "archetypes", loader->diagnostics))
        return;

    LoadedTrees loaded = {0};
    for (const YamlNode *node = section->children; node; node = node->next)
        read_archetype(loader, node, &loaded);
    free(loaded.items);
}
