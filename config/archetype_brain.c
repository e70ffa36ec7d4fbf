/* The keys of an archetype that say how it thinks. */
#include "ai/catalog.h"
#include "config/brain/brain.h"

static void check_steering(const Loader *loader, const YamlNode *node, const Program *program)
{
    const YamlNode *steering = yaml_find(node, "steering");
    bool steers = task_uses(program->root, catalog_find("Steer"));
    if (steers && !steering)
        diagnostics_error(loader->diagnostics, yaml_find(node, "brain")->at,
                          "this brain has a Steer node, but '%s' has no steering; add that key", node->key);
    else if (steering && !steers)
        diagnostics_warning(loader->diagnostics, steering->key_at,
                            "'%s' will never steer, as its brain has no Steer node; add one", node->key);
}

void brain_read(const Loader *loader, const YamlNode *node, BrainDef *brain)
{
    const YamlNode *named = yaml_find(node, "brain");
    const YamlNode *steering = yaml_find(node, "steering");
    const YamlNode *first_values = yaml_find(node, "blackboard");
    if (steering)
        brain->steering = steering_read(loader, steering);
    if (first_values)
        brain->initial_keys = first_values_read(loader, first_values);

    if (named && named->kind == NODE_SCALAR && named->text[0]) {
        Excerpt name = {named->text, named->at};
        const XmlElement *root = detail_brain_node(loader, node);
        brain->program = root->children ? brain_of_node(loader, root) : brain_load(loader, &name);
    } else if (steering) {
        XmlElement steer = {"Steer", steering->key_at, .is_implied = true};
        brain->program = brain_of_node(loader, arena_copy(&loader->content->arena, &steer, 1, sizeof steer));
    }
    if (brain->program) {
        check_steering(loader, node, brain->program);
        loader->content->drops_obstacles |= task_uses(brain->program->root, catalog_find("DropObstacle"));
    }
}
